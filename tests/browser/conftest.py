from contextlib import contextmanager

import pytest

from tests.browser import helpers

LOCAL_PREFIXES = ("http://127.0.0.1:", "blob:", "data:", "file:")


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return browser_type_launch_args | helpers.get_launch_arguments()


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    return browser_context_args | {"viewport": helpers.VIEWPORT, "has_touch": True}


@pytest.fixture(scope="session")
def url():
    with helpers.run_server() as (server_url, _):
        yield server_url


@contextmanager
def check_page_errors(page):
    """Fail on a script error or a request to another host."""
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: request.url.startswith(LOCAL_PREFIXES) or errors.append(request.url))
    yield page
    assert errors == []


@pytest.fixture
def page(page):
    with check_page_errors(page):
        yield page


@pytest.fixture(scope="module")
def shared_page(browser, browser_context_args, url):
    """A loaded dashboard, for tests that open their own table. Loading one costs more than most tests."""
    with (
        browser.new_context(**browser_context_args) as context,
        check_page_errors(context.new_page()) as page,
    ):
        page.add_init_script(helpers.EXPOSE_SOCKET)
        helpers.open_url(page, f"{url}/projection?dataset=upload")
        yield page
