"""Score a batch of new rows with the current fit or with an uploaded model."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

import streamlit as st

from pca_lens.analysis import Study
from pca_lens.analysis.scoring_model import ScoringModel
from pca_lens.export.container import MODEL_FORMAT
from pca_lens.export.model_file import decode_model
from pca_lens.export.spreadsheets import encode_csv
from pca_lens.notes import Problem, format_count, quote_text
from pca_lens.outputs.control_chart import ScoredBatch
from pca_lens.reading import Source
from pca_lens.ui import charts, messages
from pca_lens.ui.memory import MEMORY, RESULT_SIZE_FACTOR
from pca_lens.ui.results import compute_cached
from pca_lens.ui.session_state import Session, get_session
from pca_lens.ui.tables import show_frame
from pca_lens.ui.uploader import show_uploader

_MAX_LISTED_ROW_COUNT = 1000


def store_scoring_files(session: Session, files: Sequence[tuple[str, bytes]]) -> None:
    """Store the model file among `files`, and the others as the batch. An invalid model changes nothing."""
    model_source, batch_source = session.model_source, session.batch_source
    if models := [file for file in files if MODEL_FORMAT.matches(file[1])]:
        model_source = MEMORY.reserve_files(Source(tuple(models[:1])), RESULT_SIZE_FACTOR)
        decode_model(models[0][1])
    if tables := [file for file in files if file not in models]:
        batch_source = MEMORY.reserve_files(Source(tuple(sorted(tables))), RESULT_SIZE_FACTOR)
    session.model_source, session.batch_source = model_source, batch_source


def show_batch_scoring(study: Study) -> None:
    session = get_session()
    model_source, batch_source = session.model_source, session.batch_source

    def remove_model() -> None:
        session.model_source = None

    model_title = f"the model {quote_text(model_source.name)}" if model_source else "this fit"
    batch_title = quote_text(batch_source.name) if batch_source else "a batch"
    st.subheader(messages.escape_markdown(f"Score {batch_title} with {model_title}"))
    if model_source:
        st.button("Use the current fit", on_click=remove_model, type="tertiary")
    show_uploader(
        "A file of new rows with the same column names, a saved model, or both",
        "batch",
        partial(store_scoring_files, session),
        accept_multiple_files=True,
        width=520,
    )
    if batch_source:
        try:
            batch = compute_cached(_score_batch, study, model_source, batch_source, is_private=True)
        except Problem as problem:
            st.error(messages.escape_markdown(str(problem)))
            return
        _show_results(study, batch, f"{PurePath(batch_source.name).stem}-scores")


def _score_batch(study: Study, model_source: Source | None, batch_source: Source) -> ScoredBatch:
    model = decode_model(model_source.files[0][1]) if model_source else ScoringModel.from_study(study)
    batch = ScoredBatch.from_source(model, batch_source)
    MEMORY.reserve_bytes(
        batch_source, batch_source.byte_count + RESULT_SIZE_FACTOR * batch.row_names.table.numbers.nbytes
    )
    return batch


def _show_results(study: Study, batch: ScoredBatch, file_stem: str) -> None:
    for rejection in batch.rows.rejections:
        st.warning(messages.escape_markdown(rejection))
    (st.warning if len(batch.outlier_indices) else st.info)(
        messages.escape_markdown(batch.describe_verdict())
    )
    charts.show_chart(study, batch.chart, "control-chart")
    # A new key lets the columns take their widths from the new rows.
    show_frame(batch.build_summary(_MAX_LISTED_ROW_COUNT), "%.4f", key=f"batch-{id(batch)}")
    st.download_button(
        f"All scores of {format_count(batch.row_names.table.n_rows, 'row')}, as CSV",
        lambda: encode_csv(batch.table),
        f"{file_stem}.csv",
        on_click="ignore",
        icon=":material/download:",
    )
