"""The cached tables, matrices and studies of one source.

All three are immutable and compare by identity, so a cache key neither goes stale nor costs a pass over
the data. Each source has its own workspace, so an upload's results are freed with the upload.
"""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache
from typing import Any

from pca_lens.analysis.rotation import apply_component_options
from pca_lens.analysis.study import Study, fit_study
from pca_lens.analysis.variants import parse_variant
from pca_lens.caching import ResultCache
from pca_lens.export.container import MODEL_FORMAT, PROJECT_FORMAT
from pca_lens.export.project_file import decode_project
from pca_lens.notes import Problem
from pca_lens.options import Options
from pca_lens.preprocessing import build_feature_matrix
from pca_lens.project import Project
from pca_lens.reading import Source, Table
from pca_lens.reading.bundled import load_bundled_source
from pca_lens.reading.metadata import read_labelled_table
from pca_lens.reading.options import ReadingOptions
from pca_lens.ui.memory import MEMORY, RESULT_SIZE_FACTOR

type ProgressContext = Callable[[], AbstractContextManager[Any]]  # entered while a result is computed


def call_cached[T](
    results: ResultCache, show_progress: ProgressContext, function: Callable[..., T], *arguments: Hashable
) -> T:
    key = (function, *arguments)
    with nullcontext() if key in results else show_progress():
        return results.get(key, lambda: function(*arguments))


class Workspace:
    def __init__(self, source: Source, is_shared: bool = False, is_upload: bool = True) -> None:
        """Only the results of an upload count against the memory limit."""
        self.source, self._is_upload = source, is_upload and not is_shared
        self.result_byte_count = 0  # an estimate for the cached results
        # Many users try many options on a shared table, which is small. One user's table may be large.
        self._tables, self._matrices, self._studies = map(
            ResultCache, (4, 24, 48) if is_shared else (1, 1, 2)
        )

    def get_table(self, options: Options, show_progress: ProgressContext = nullcontext) -> Table:
        with nullcontext() if options.reading in self._tables else show_progress():
            return self._tables.get(options.reading, lambda: self._read_table(options.reading))

    def get_study(self, options: Options, show_progress: ProgressContext = nullcontext) -> Study:
        table = self.get_table(options, show_progress)
        categorical = parse_variant(options.fitting.variant).get_categorical_columns()
        matrix = call_cached(
            self._matrices, show_progress, build_feature_matrix, table, options.preprocessing, categorical
        )
        fit_options = options.remove_component_options()
        study = call_cached(self._studies, show_progress, fit_study, self.source, matrix, fit_options)
        if options == fit_options:
            return study
        return call_cached(self._studies, show_progress, apply_component_options, study, options)

    def _read_table(self, options: ReadingOptions) -> Table:
        """Reserve memory by the size of the file while it is parsed, and then by the size of the table."""
        self._reserve_memory(max(self.result_byte_count, RESULT_SIZE_FACTOR * self.source.byte_count))
        try:
            table = read_labelled_table(self.source, options)
            self._reserve_memory(byte_count := RESULT_SIZE_FACTOR * table.numbers.nbytes)
            self.result_byte_count = byte_count
        finally:
            self._reserve_memory(self.result_byte_count)
        return table

    def _reserve_memory(self, byte_count: int) -> None:
        if self._is_upload:
            MEMORY.reserve_bytes(self, byte_count)


@cache
def get_bundled_workspace(name: str) -> Workspace:
    return Workspace(load_bundled_source(name), is_shared=True)


@dataclass(frozen=True)
class CommandFile:
    """The FILE of the command. A project file also gives the settings and the page to start from."""

    workspace: Workspace
    project: Project
    page: str = ""


@cache
def open_command_file(path: str) -> CommandFile:
    source = Source.at(path)
    if MODEL_FORMAT.matches(content := source.files[0][1]):
        raise Problem("This is a model file. Upload it in the sidebar, with a file of new rows to score.")
    if not PROJECT_FORMAT.matches(content):
        return CommandFile(Workspace(source, is_upload=False), Project())
    saved = decode_project(content)
    workspace = Workspace(saved.source, is_upload=False)
    return CommandFile(workspace, saved.build_project(workspace.get_study), saved.page)
