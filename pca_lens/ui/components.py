"""Mount the components that run in the browser. Their scripts are in web/."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
import streamlit as st

from pca_core.arrays import FloatArray
from pca_lens.paths import PACKAGE_DIRECTORY

type EventHandler = Callable[[Any], None]

_SHARED_SCRIPTS = {
    "chart": ["outputs/plot.js"],
    "editor": ["outputs/plot.js", "outputs/sheet.js", "ui/web/editor_form.js"],
    "player": ["ui/web/pixels.js"],
    "mixer": ["ui/web/pixels.js"],
    "decoder": ["ui/web/pixels.js", "ui/web/viewport.js"],
    "animation": ["ui/web/viewport.js"],
    "playground": ["ui/web/storage.js", "ui/web/viewport.js"],
    "browser_state": ["ui/web/storage.js"],
    "presentation": ["ui/web/storage.js"],
}


def mount_component(name: str, key: str, data: object, **handlers: EventHandler) -> None:
    """Run web/NAME.js on `data`. Each handler receives the values that the script sends under its name."""

    def create_callback(event: str) -> Callable[[], None]:
        def dispatch_event() -> None:
            if (value := st.session_state[key].get(event)) is not None:
                handlers[event](value)

        return dispatch_event

    callbacks: dict[str, Any] = {f"on_{event}_change": create_callback(event) for event in handlers}
    script, html = load_sources(name)
    # Without a shadow root, both Plotly's styles and web/style.css apply to the component.
    st.components.v2.component(
        name, html=html, css=_read_web_file(f"{name}.css"), js=script, isolate_styles=False
    )(key=key, data=data, **callbacks)


def pack_arrays(header: Mapping[str, object], **arrays: FloatArray) -> bytes:
    """Serialise a JSON header and float32 arrays in the format that web/pixels.js reads."""
    encoded = json.dumps({**header, "arrays": {name: array.size for name, array in arrays.items()}}).encode()
    encoded += b" " * (-len(encoded) % 4)
    buffers = (np.ascontiguousarray(array, dtype="<f4").tobytes() for array in arrays.values())
    return b"".join([len(encoded).to_bytes(4, "little"), encoded, *buffers])


@cache
def load_sources(name: str) -> tuple[str, str | None]:
    """Return the script of the component `name`, with the scripts that it shares, and its HTML."""
    paths = [*_SHARED_SCRIPTS.get(name, []), f"ui/web/{name}.js"]
    script = "\n".join((PACKAGE_DIRECTORY / path).read_text(encoding="utf-8") for path in paths)
    return script, _read_web_file(f"{name}.html")


@cache
def _read_web_file(file_name: str) -> str | None:
    path = PACKAGE_DIRECTORY / "ui" / "web" / file_name
    return path.read_text(encoding="utf-8") if path.exists() else None
