"""The web server's own routes and start-up."""

import asyncio
import gc
import importlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from pca_lens.outputs.plotting.text import FONT_FILES
from pca_lens.ui.session_store import expire_sessions
from pca_lens.ui.streamlit_internals import disable_external_ip_lookup

# Relative to the page, so that it keeps any path prefix of a reverse proxy.
PLOTLY_PATH = f"plotly-{version('plotly')}.js"
FONT_PATHS = {weight: path.name for weight, path in FONT_FILES.items()}

# These are slow to import, and are first needed one click into a session.
_PRELOADED_MODULES = (
    "scipy.special",
    "scipy.cluster.hierarchy",
    "sklearn.discriminant_analysis",
    "sklearn.model_selection",
    "sklearn.neighbors",
)


async def _serve_plotly(_: Request) -> FileResponse:
    """Serve plotly.js from the installed package, so that no page requests it from another host."""
    path = str(files("plotly") / "package_data" / "plotly.min.js")
    return FileResponse(
        path, media_type="text/javascript", headers={"Cache-Control": "max-age=31536000, immutable"}
    )


def _create_font_route(path: Path) -> Route:
    """The editor's preview needs the font of saved figures, which the user's system may lack."""
    return Route("/{prefix:path}" + path.name, lambda _: FileResponse(path, media_type="font/ttf"))


ROUTES = [Route("/{prefix:path}" + PLOTLY_PATH, _serve_plotly), *map(_create_font_route, FONT_FILES.values())]
disable_external_ip_lookup()


@asynccontextmanager
async def manage_lifespan(_: object) -> AsyncIterator[None]:
    def preload_modules() -> None:
        for module in _PRELOADED_MODULES:
            importlib.import_module(module)

    # What is loaded by now is permanent, so the garbage collector need not traverse it again.
    gc.freeze()
    threading.Thread(target=preload_modules, daemon=True).start()
    expiry_task = asyncio.create_task(expire_sessions())
    yield
    expiry_task.cancel()
