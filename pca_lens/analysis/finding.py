"""One conclusion about a study."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    page: str  # the dashboard page with the details
    target: str = ""  # the component, label or feature that it is about, if it is about one
