"""Downloads: the report, tables, scripts, the project, the model, and a link or settings."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from pca_lens.analysis import Study
from pca_lens.export import scripts, spreadsheets
from pca_lens.export.combined_figure import build_combined_figure, format_panel
from pca_lens.export.methods import describe_methods
from pca_lens.export.model_file import MODEL_EXTENSION, describe_stored_rows, encode_model
from pca_lens.export.project_file import PROJECT_EXTENSION, encode_project
from pca_lens.export.report import build_report
from pca_lens.export.settings import Settings
from pca_lens.export.summary import build_file_stem
from pca_lens.outputs.figures import FIGURES
from pca_lens.outputs.spec import TableSpec
from pca_lens.ui import controls, datasets, figure_editor, messages, opening, query_params, scoring
from pca_lens.ui.results import compute_cached, compute_on_request, get_current_study
from pca_lens.ui.session_state import get_session
from pca_lens.ui.uploader import show_uploader
from pca_lens.views import MAX_PANEL_COUNT, CombinedFigure, ExportView

MIN_PARQUET_CELL_COUNT = 100_000
MAX_DIRECT_WORKBOOK_CELL_COUNT = 200_000

study, session = get_current_study(), get_session()
export = controls.ViewControls(ExportView, study)


def show_download(
    label: str, build: Callable[[], bytes | str], content_name: str, extension: str, is_primary: bool = False
) -> None:
    """`build` runs on the click."""
    file_name = f"{build_file_stem(study, content_name)}.{extension}"
    st.download_button(
        label,
        build,
        file_name,
        on_click="ignore",
        icon=":material/download:",
        type="primary" if is_primary else "secondary",
    )


def show_report() -> None:
    st.markdown(
        "One HTML file with the findings, the charts as you set them up, tables and notes. It works offline "
        "and prints well."
    )
    show_download("Report", partial(build_report, study, session.project), "report", "html", is_primary=True)
    st.subheader("Methods, for a paper")
    st.code(describe_methods(study), language=None, wrap_lines=True)
    st.caption("To save one chart as PDF, SVG or PNG, use “Edit and save” under it.")


def show_combined_figure() -> None:
    combined = controls.ViewControls(CombinedFigure, study)
    panels = list(combined.view.panels)
    names = [each.get_name() for each in FIGURES if each.requires <= study.variant.capabilities]
    with controls.create_row():
        st.multiselect(
            "Panels, in order",
            list(dict.fromkeys([*names, *panels])),
            panels,
            format_panel,
            max_selections=MAX_PANEL_COUNT,
            help="Each panel keeps the style that it has in its own editor.",
            **controls.bind_widget(
                "panels", panels, lambda texts: figure_editor.get_panel_changes(tuple(texts))
            ),
        )
        combined.show("column_count", width=130)
        combined.show("panel_titles")
    with messages.explain_unavailable():
        sheet, caption = compute_cached(build_combined_figure, study, session.project, is_private=True)
        figure_editor.show_combined_editor(study, sheet, caption)


def encode_table(encode: Callable[[pd.DataFrame], bytes], spec: TableSpec) -> bytes:
    return encode(spec.build(study))


def show_workbook(specs: tuple[TableSpec, ...]) -> None:
    """A large workbook is built in the page's run, which shows progress and can be cancelled."""
    label = "All in one workbook"
    if study.matrix.values.size <= MAX_DIRECT_WORKBOOK_CELL_COUNT:
        show_download(
            label, partial(spreadsheets.build_workbook, study, specs), "pca", "xlsx", is_primary=True
        )
    elif content := compute_on_request(
        "Build one workbook of all", spreadsheets.build_workbook, study, specs
    ):
        show_download(label, lambda: content, "pca", "xlsx", is_primary=True)


def show_tables() -> None:
    with controls.create_row():
        export.show("n_components", width=140)
        export.show("reconstruction_components", width=240)
    specs = spreadsheets.get_export_specs(study, session.project)
    show_workbook(tuple(specs))
    encoders: dict[str, Callable[[pd.DataFrame], bytes]] = {"CSV": spreadsheets.encode_csv}
    if study.matrix.values.size > MIN_PARQUET_CELL_COUNT:
        encoders["Parquet"] = spreadsheets.encode_parquet
    for format_name, encode in encoders.items():
        st.subheader(f"One at a time, as {format_name}")
        with st.container(horizontal=True, key=format_name):
            for spec in specs:
                show_download(
                    spec.title, partial(encode_table, encode, spec), spec.get_name(), format_name.lower()
                )
    st.caption(
        f"Each holds all {study.n_rows:,} rows. The outlier statistics follow the Outliers page. A workbook "
        "takes "
        f"tables of up to {spreadsheets.MAX_SHEET_CELL_COUNT:,} cells, and names any larger."
    )


def show_script(language: str, build: Callable[[Study, int], str], extension: str) -> None:
    with messages.explain_unavailable():
        code = compute_cached(build, study, export.view.n_components)
        with controls.create_row():
            export.show("n_components", width=140)
            show_download(f"{language} script", lambda: code, "pca", extension, is_primary=True)
            if datasets.is_shared(session.dataset):
                name, content = study.source.files[0]
                st.download_button(
                    "The data file", content, name, on_click="ignore", icon=":material/download:"
                )
        st.code(code[:20_000], language.lower())


def show_project() -> None:
    st.markdown(
        "A project file **contains the data**, with the metadata, options, named groups and every chart's "
        "settings. Upload it in the sidebar, or run `pca-lens FILE`, to reopen it on the page that you came "
        "from."
    )
    build = partial(encode_project, study, session.project, session.previous_page, session.new_rows_source)
    show_download("Project", build, "project", PROJECT_EXTENSION, is_primary=True)


def show_model_download() -> None:
    disclosure = describe_stored_rows(study)
    st.markdown(
        "A model file holds the fitted preprocessing, the components and the outlier limits"
        f"{'' if disclosure else ', and no row of the data'}. Score later batches with it here, with "
        "`pca-lens apply MODEL FILE`, or with `pca_lens.load_model`."
    )
    if disclosure:
        st.warning(messages.escape_markdown(disclosure))
    label = "Model, with rows of the data" if disclosure else "Model"
    show_download(label, partial(encode_model, study), "model", MODEL_EXTENSION, is_primary=True)


def show_model() -> None:
    if not session.model_source:  # the download is of the current fit, and would pass for the uploaded model
        show_model_download()
    scoring.show_batch_scoring(study)


def show_link_and_settings() -> None:
    if datasets.is_shared(session.dataset):
        st.markdown(
            "The address always holds the page and all settings, so copy it from any page to send that "
            "view. This one opens the Overview:"
        )
        url = query_params.build_url("overview", query_params.encode_query(session, "overview"))
        st.code(url, language=None, wrap_lines=True)
    settings = Settings.from_study(study, session.project)
    st.markdown(
        "A settings file holds your options, the column roles and the charts' settings. Apply it to this "
        "file or a later one, here or with `pca-lens report FILE --settings`."
    )
    messages.show_message(settings.describe_contents())
    show_download("Settings", settings.encode, "settings", "json")

    def queue_settings(files: list[tuple[str, bytes]]) -> None:
        Settings.decode(files[0][1])
        opening.queue_files(session, files)

    show_uploader(
        "Apply saved settings", "settings", queue_settings, type="json", max_upload_size=20, width=420
    )


controls.show_tabs(
    "export_tab",
    {
        "Report": show_report,
        "Combined figure": show_combined_figure,
        "Tables": show_tables,
        "Python": partial(show_script, "Python", scripts.build_python_script, "py"),
        "R": partial(show_script, "R", scripts.build_r_script, "R"),
        "Project": show_project,
        "Model": show_model,
        "Link and settings": show_link_and_settings,
    },
)
