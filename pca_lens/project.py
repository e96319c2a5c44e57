"""Everything that a user has set for one table, as one immutable value.

A setting is an option, by its name, or a field of a view, as "view.field". The field's name alone
stands for the first view that has it, among those of the current page if any has. A figure's style is
the setting "figure.style".
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, Self

import msgspec

from pca_lens.analysis import Study
from pca_lens.notes import Problem
from pca_lens.options import OPTION_TYPES, Options
from pca_lens.outputs.plotting.figure_style import DEFAULT_STYLE, FigureStyle
from pca_lens.outputs.spec import View
from pca_lens.specs import check_names, convert_values, get_field_types
from pca_lens.views import STYLED_NAMES, VIEWS, Display

_VIEW_TYPES = {view_type.get_name(): view_type for view_type in VIEWS}
SETTING_TYPES = (
    OPTION_TYPES
    | {
        f"{view_name}.{field}": field_type
        for view_name, view_type in _VIEW_TYPES.items()
        for field, field_type in get_field_types(view_type).items()
    }
    | {f"{name}.style": FigureStyle for name in STYLED_NAMES}
)


class Project(msgspec.Struct, frozen=True):
    options: Options = Options()
    views: frozendict[str, View] = frozendict()  # by name; only those that differ from their defaults
    styles: frozendict[str, FigureStyle] = frozendict()  # likewise

    def get_view[T: View](self, view_type: type[T]) -> T:
        """Return the view as the user set it up, with what it inherits, and not yet resolved."""
        values: dict[str, Any] = {}
        for source in (Display, view_type.parent, view_type):
            if source and (view := self.views.get(source.get_name())):
                values |= view.derive(view_type).to_dict()
        return view_type(**values)

    def get_style(self, name: str) -> FigureStyle:
        """Return the style of the figure `name`, with the groups and names that all figures share."""
        return self.styles.get(name, DEFAULT_STYLE).inherit_shared_fields(
            self.styles.get(Display.get_name(), DEFAULT_STYLE)
        )

    def update(self, changes: Mapping[str, object]) -> Self:
        """Return the project with these settings changed. None restores a default."""
        qualified = {qualify_name(name): value for name, value in changes.items()}
        check_names(qualified, SETTING_TYPES, "setting")
        grouped: dict[str, dict[str, object]] = defaultdict(dict)
        styles = dict(self.styles)
        for name, value in qualified.items():
            view_name, _, field = name.rpartition(".")
            if field == "style":
                styles |= convert_values({view_name: value or {}}, dict[str, FigureStyle])
            else:
                grouped[view_name][field] = value
        options, views = self.options.update(grouped.pop("", {})), dict(self.views)
        for view_name, fields in grouped.items():
            values = (views[view_name].to_dict() if view_name in views else {}) | fields
            given = {field: value for field, value in values.items() if value is not None}
            views[view_name] = _VIEW_TYPES[view_name].from_dict(given)
        return type(self)(
            options,
            frozendict({name: view for name, view in views.items() if view.to_dict()}),
            frozendict({name: style for name, style in styles.items() if style != DEFAULT_STYLE}),
        )

    def find_invalid_settings(self, study: Study) -> dict[str, Any]:
        """Return the view settings whose values `study` does not allow, with those values."""
        invalid: dict[str, Any] = {}
        for view_name, view in self.views.items():
            with suppress(Problem):  # its page explains why the view has nothing to show
                fields = self.get_view(type(view)).find_invalid_fields(study)
                invalid |= {
                    f"{view_name}.{field}": value
                    for field, value in view.to_dict().items()
                    if field in fields
                }
        return invalid

    def to_dict(self) -> dict[str, Any]:
        """Return the settings that differ from their defaults, as `update` takes them."""
        return (
            self.options.to_dict()
            | {
                f"{view_name}.{field}": value
                for view_name, view in self.views.items()
                for field, value in view.to_dict().items()
            }
            | {f"{name}.style": style for name, style in self.styles.items()}
        )


@cache
def _get_default_owners(page: str) -> dict[str, str]:
    """Map each field name to the view that it stands for on `page`."""
    by_priority = sorted(
        VIEWS, key=lambda view_type: (view_type is not Display, not page or view_type.page != page)
    )
    return {
        field: view_type.get_name()
        for view_type in reversed(by_priority)
        for field in view_type.__struct_fields__
    }


def qualify_name(name: str, page: str = "") -> str:
    """Return the full name of the setting that `name` stands for on `page`, or `name` if there is none."""
    view_name = None if name in OPTION_TYPES else _get_default_owners(page).get(name)
    return f"{view_name}.{name}" if view_name else name


def shorten_name(qualified_name: str, page: str) -> str:
    field = qualified_name.rpartition(".")[2]
    return field if qualify_name(field, page) == qualified_name else qualified_name
