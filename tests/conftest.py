import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests.browser.helpers import find_chromium

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    """Skip a test whose program is not installed. In CI every program must be."""
    for mark in item.iter_markers("needs"):
        program = mark.args[0]
        if not (find_chromium() if program == "chromium" else shutil.which(program)):
            stop_test = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop_test(f"{program} is not installed")
