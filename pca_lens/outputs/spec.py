"""The protocols of tables and figures."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

lazy import pandas as pd

from pca_lens.analysis import Study
from pca_lens.analysis.downsampling import AxisRange
from pca_lens.analysis.new_rows import NewRows
from pca_lens.analysis.variant import Capability
from pca_lens.notes import Problem, quote_text
from pca_lens.outputs.parameters import Parameter
from pca_lens.reading.columns import make_unique_names
from pca_lens.specs import Spec
lazy from pca_lens.outputs.plotting.chart import Chart
lazy from pca_lens.outputs.plotting.images import ImageRenderer


class View(Spec, frozen=True):
    """The parameters of something that is shown. A field left at its default is filled in by `resolve`."""

    page: ClassVar[str] = ""  # the dashboard page that has its controls
    parent: ClassVar[type[View] | None] = None  # in a project, the view that supplies its unset fields
    requires: ClassVar[frozenset[Capability]] = frozenset()

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        """Return the domain of each field that has a control or depends on `study`."""
        return {}

    def find_invalid_fields(self, study: Study) -> dict[str, Parameter]:
        """Return the fields whose values `study` does not allow, with their domains."""
        parameters = self.get_parameters(study)
        return {
            name: parameters[name]
            for name, value in self.to_dict().items()
            if name in parameters and not parameters[name].allows(value)
        }

    def resolve(self, study: Study) -> Self:
        """Return this view with each unset or invalid field replaced by its default for `study`."""
        given, values = self.to_dict(), {}
        for name, parameter in self.get_parameters(study).items():
            if name not in given or not parameter.allows(given[name]):
                values[name] = getattr(type(self)(), name) if parameter.default is None else parameter.default
        return self.replace(**values)

    def validate(self, study: Study) -> Self:
        """Like `resolve`, but raise a Problem for an invalid field or an unsupported variant."""
        name = quote_text(self.get_name())
        study.variant.check_capabilities(self.requires)
        for field, parameter in self.find_invalid_fields(study).items():
            raise Problem(
                f"{field} of {name} must be {parameter.describe_domain()}, not {getattr(self, field)!r}."
            )
        return self.resolve(study)

    def derive[T: View](self, view_type: type[T], **changes: object) -> T:
        """Return a `view_type` with this view's values for the fields that both have, and `changes`."""
        shared = {
            name: value for name, value in self.to_dict().items() if name in view_type.__struct_fields__
        }
        return view_type(**shared | changes)


class TableSpec(View, frozen=True):
    title: ClassVar[str]  # also its sheet name, so at most 31 characters
    column_titles: ClassVar[Mapping[str, str]] = frozendict()  # for display; also of the index name

    def compute(self, study: Study) -> pd.DataFrame:
        """Return the table of this resolved spec. Its index is named."""
        raise NotImplementedError

    def build(self, study: Study) -> pd.DataFrame:
        return self.validate(study).compute(study)

    def format_for_display(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return `table` as pages and the report show it: with titles for names, and no index."""
        flat = table.reset_index(allow_duplicates=True)
        flat.columns = make_unique_names([self.column_titles.get(name, name) for name in flat.columns])[0]
        return flat


@dataclass(frozen=True)
class DrawingContext:
    """What a chart shows beside its spec, and what is not stored with it."""

    height: int | None = None  # in pixels; None for the chart's own
    axis_ranges: tuple[AxisRange, ...] = ()  # of the current zoom
    new_rows: NewRows | None = None
    thumbnails: ImageRenderer | None = None  # draws each row's image on hover
    selection: str = ""  # the row numbers to highlight


DEFAULT_CONTEXT = DrawingContext()


class FigureSpec(View, frozen=True):
    def draw(self, study: Study, context: DrawingContext) -> Chart:
        """Return the chart of this resolved spec, or raise a Problem if `study` has nothing to show."""
        raise NotImplementedError

    def build(self, study: Study, context: DrawingContext = DEFAULT_CONTEXT) -> Chart:
        return self.validate(study).draw(study, context)
