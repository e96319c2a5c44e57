"""Tables as CSV, as Parquet or in one workbook, each with its index as the first column."""

import codecs
import io
from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from pca_lens.analysis import Study
from pca_lens.export import workbook
from pca_lens.export.methods import describe_methods
from pca_lens.export.optional_outputs import get_optional_tables
from pca_lens.outputs.figures.distance_map import DistanceMapPlot
from pca_lens.outputs.figures.outliers import OutlierPlot
from pca_lens.outputs.spec import TableSpec
from pca_lens.outputs.tables.categories import CategoryCoordinates, VariableAssociations
from pca_lens.outputs.tables.data import PreprocessedData, ReconstructedData
from pca_lens.outputs.tables.eigenvalues import Eigenvalues
from pca_lens.outputs.tables.loadings import FEATURE_QUANTITIES
from pca_lens.outputs.tables.outliers import Outliers
from pca_lens.outputs.tables.robust_distances import RobustDistances
from pca_lens.outputs.tables.scores import RowQuality, Scores
from pca_lens.project import Project
from pca_lens.reading.columns import make_unique_names
from pca_lens.specs import encode_json, format_spec
from pca_lens.views import ExportView

MAX_SHEET_CELL_COUNT = 2_000_000
# Text that a spreadsheet would evaluate as a formula, unless it is a signed number.
_FORMULA_PATTERN, _NUMBER_PATTERN = r"^\s*[=+\-@\t\r]", r"^[-+]\d+(?:\.\d+)?$"


def get_export_specs(study: Study, project: Project) -> list[TableSpec]:
    """Return the tables of the workbook and of the Export page, as `project` sets them up."""
    view = project.get_view(ExportView).resolve(study)
    specs = [
        view.derive(Scores, include_labels=True),
        Eigenvalues(),
        *(view.derive(quantity) for quantity in FEATURE_QUANTITIES),
        *get_optional_tables(study, project),
        view.derive(RowQuality, include_labels=True),
        project.get_view(OutlierPlot).resolve(study).derive(Outliers, include_labels=True),
        view.derive(CategoryCoordinates),
        view.derive(VariableAssociations),
        project.get_view(DistanceMapPlot).resolve(study).derive(RobustDistances, include_labels=True),
        PreprocessedData(include_labels=True),
        ReconstructedData(include_labels=True, n_components=view.reconstruction_components),
    ]
    return [spec for spec in specs if spec.requires <= study.variant.capabilities]


def encode_csv(table: pd.DataFrame, with_bom: bool = True) -> bytes:
    """Return UTF-8, with an apostrophe before formula-like text. Excel needs the BOM to keep accents."""
    table = _flatten_index(table)
    arrow_table = pa.Table.from_pandas(table, preserve_index=False)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        arrow_table = arrow_table.set_column(
            table.columns.get_loc(name), name, pa.array(_escape_formulas(table[name]))
        )
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8 if with_bom else b"")
    pyarrow.csv.write_csv(
        arrow_table.rename_columns(_escape_formulas(table.columns.to_series()).tolist()), file
    )
    return file.getvalue()


def encode_parquet(table: pd.DataFrame) -> bytes:
    return _flatten_index(table).to_parquet(index=False)


def build_workbook(study: Study, specs: Iterable[TableSpec]) -> bytes:
    """Return an xlsx file with a sheet of settings and notes, and a sheet for each of `specs`."""
    entries = [("File", study.source.name), ("Methods", describe_methods(study))]
    entries += [("Note", note.text) for note in study.notes]
    entries += [(name, encode_json(value)) for name, value in study.options.to_dict().items()]
    tables = {}
    for spec in specs:
        table = _flatten_index(spec.build(study))
        row_count, column_count = table.shape
        if (
            table.size > MAX_SHEET_CELL_COUNT
            or row_count > workbook.MAX_ROW_COUNT
            or column_count > workbook.MAX_COLUMN_COUNT
        ):
            entries.append(
                ("Not included", f"{spec.title} is too large for a sheet. Download it as CSV or Parquet.")
            )
        else:
            entries.append((spec.title, format_spec(spec)))
            tables[spec.title] = table
    return workbook.encode_workbook(entries, tables)


def _flatten_index(table: pd.DataFrame) -> pd.DataFrame:
    index_name = make_unique_names([*table.columns, table.index.name or "row"])[0][-1]
    return table.reset_index(names=index_name)


def _escape_formulas(texts: pd.Series) -> pd.Series:
    texts = texts.astype("str")
    return texts.mask(
        texts.str.contains(_FORMULA_PATTERN) & ~texts.str.contains(_NUMBER_PATTERN), "'" + texts
    )
