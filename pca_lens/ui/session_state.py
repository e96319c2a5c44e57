"""One user's state: their source and a project for each data set. Everything else is derived from these."""

import os
import secrets
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st

from pca_lens.caching import ResultCache
from pca_lens.export.project_file import SavedProject
from pca_lens.notes import Problem, SuggestedAction, quote_text
from pca_lens.options import Options
from pca_lens.paths import FILE_VARIABLE
from pca_lens.project import Project
from pca_lens.reading import Source
from pca_lens.reading.bundled import DATASETS
from pca_lens.ui import datasets
from pca_lens.ui.history import History, describe_change, find_changed_settings
from pca_lens.ui.memory import MEMORY
from pca_lens.ui.reshaping import adapt_to_reading
from pca_lens.ui.workspace import Workspace, open_command_file
from pca_lens.views import Display

UPLOAD, COMMAND_FILE = "upload", "file"  # the data set names that are not bundled
DRAFT_KEY = "draft"  # in `Session.browser_storage`: the lesson that is being written
MAX_HISTORY_BYTE_COUNT = 2**28  # of the uploads that only undo can reach
_PRIVATE_CACHE_SIZE = 32

# Choosing a preset resets the options that would override it.
_PRESET_OVERRIDES = ("steps", "normalise", "transform", "top", "scale", "images")
# These describe one sheet, so they are detected again for another.
_SHEET_OPTIONS = ("encoding", "separator", "decimal", "skip_rows", "header_rows", "transpose", "pivot")


class FileIdentity(msgspec.Struct, frozen=True):
    """What identifies an upload, and holds none of its content."""

    name: str
    digest: str
    metadata_name: str = ""


@dataclass(frozen=True)
class Upload:
    identity: FileIdentity
    source: Source | None  # None once the server no longer has it

    @classmethod
    def of(cls, source: Source, name: str = "") -> Upload:
        """`name` is that of the uploaded file, if this was a project file that held `source`."""
        metadata_name = source.metadata.name if source.metadata else ""
        return cls(FileIdentity(name or source.name, source.digest, metadata_name), source)


@dataclass(frozen=True)
class PendingUpload:
    """An upload that replaces the current table once its analysis has succeeded."""

    name: str
    workspace: Workspace
    saved: SavedProject | None = None  # if it is a project file
    problem: Problem | None = None  # why the analysis failed


def get_default_dataset() -> str:
    return COMMAND_FILE if FILE_VARIABLE in os.environ else "iris"


@dataclass(frozen=True)
class State:
    """What undo restores."""

    dataset: str = field(default_factory=get_default_dataset)
    projects: frozendict[str, Project] = frozendict()  # by data set; only those that the user has changed
    upload: Upload | None = None
    previous: tuple[Upload, Project] | None = None  # the upload that `upload` replaced

    @property
    def project(self) -> Project:
        return self.get_project(self.dataset)

    @property
    def sources(self) -> set[Source]:
        uploads = (self.upload, self.previous[0] if self.previous else None)
        return {upload.source for upload in uploads if upload and upload.source}

    def get_project(self, dataset: str) -> Project:
        return self.projects.get(dataset) or _get_initial_project(dataset)

    def replace_project(self, project: Project) -> State:
        projects = {name: value for name, value in self.projects.items() if name != self.dataset}
        if project != _get_initial_project(self.dataset):
            projects[self.dataset] = project
        return replace(self, projects=frozendict(projects))

    def replace_upload(self, upload: Upload, project: Project) -> State:
        """Open `upload`. The one that it replaces becomes the previous one."""
        previous = (self.upload, self.get_project(UPLOAD)) if self.upload else None
        if self.upload and not self.upload.source and self.upload.identity.digest == upload.identity.digest:
            previous = self.previous
        return State(UPLOAD, self.projects, upload, previous).replace_project(project)


@dataclass(eq=False)
class Session:
    history: History[State] = field(default_factory=lambda: History(State()))
    pending_upload: PendingUpload | None = None
    upload_count: int = 0  # increases whenever the upload is another
    pending_settings: bytes | None = None  # a settings file, which the next run applies
    new_rows_source: Source | None = None
    model_source: Source | None = None  # a model file, which scores `batch_source` in place of the fit
    batch_source: Source | None = None
    declined_questions: set[str] = field(default_factory=set)
    # Each of these is shown once, on the next run: the former as warnings.
    messages: list[str] = field(default_factory=list)
    confirmations: list[str] = field(default_factory=list)
    page: str = ""
    previous_page: str = ""
    requested_page: str = ""  # which the next run switches to
    page_state: dict[str, Any] = field(default_factory=dict)  # zooms and selections, cleared with the page
    private_cache: ResultCache = field(default_factory=lambda: ResultCache(_PRIVATE_CACHE_SIZE))
    # The browser stores these two, and presents them to a later session that is to continue this one.
    browser_secret: str = field(default_factory=secrets.token_urlsafe, repr=False)
    tab_id: str = field(default_factory=secrets.token_urlsafe)
    # The browser's coursework: this session's changes, over what it had stored before.
    browser_storage: ChainMap[str, str] = field(default_factory=lambda: ChainMap({}, {}))
    navigation_id: int = 0  # of the last use of the browser's Back or Forward that was applied
    is_awaiting_browser: bool = False
    _upload_workspace: Workspace | None = None

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def dataset(self) -> str:
        return self.state.dataset

    @property
    def project(self) -> Project:
        return self.state.project

    @property
    def options(self) -> Options:
        """The project's options. A bundled data set may have its own default scaling."""
        options = self.project.options
        is_default = options.fitting.scale is None and options.preprocessing.preset in (None, "measurements")
        if self.dataset in DATASETS and is_default:
            return options.update({"scale": DATASETS[self.dataset].scale})
        return options

    @property
    def is_upload_missing(self) -> bool:
        return self.dataset == UPLOAD and not (self.state.upload and self.state.upload.source)

    @property
    def workspace(self) -> Workspace:
        if self.dataset == COMMAND_FILE:
            return open_command_file(os.environ[FILE_VARIABLE]).workspace
        if self.dataset != UPLOAD:
            return datasets.get_workspace(self.dataset)
        upload = self.state.upload
        if not (upload and upload.source):
            raise Problem(_describe_missing_upload(upload), SuggestedAction("Open iris", {"dataset": "iris"}))
        if not self._upload_workspace or self._upload_workspace.source is not upload.source:
            self._upload_workspace = Workspace(upload.source)
        return self._upload_workspace

    @property
    def private_sources(self) -> set[Source]:
        """Everything that the user has uploaded and that is still in memory."""
        pending_source = self.pending_upload.workspace.source if self.pending_upload else None
        sources = {source for state in self.history for source in state.sources}
        others = [self.new_rows_source, self.model_source, self.batch_source, pending_source]
        return sources | set(filter(None, others))

    def estimate_byte_count(self) -> int:
        """Return the size of the uploads and of the results that are cached for them."""
        workspaces = (self._upload_workspace, self.pending_upload.workspace if self.pending_upload else None)
        result_byte_count = sum(workspace.result_byte_count for workspace in workspaces if workspace)
        return _count_bytes(self.private_sources) + result_byte_count

    def get_dataset_title(self, dataset: str) -> str:
        if dataset == COMMAND_FILE:
            return Path(os.environ[FILE_VARIABLE]).name
        if dataset == UPLOAD:
            return self.state.upload.identity.name if self.state.upload else "upload it again"
        return datasets.get_titles()[dataset]

    def update(self, changes: Mapping[str, Any], description: str = "") -> None:
        """Change project settings. None restores a default, and "dataset" first opens that data set.

        `description` names the change for undo, and by default is derived from it.
        """
        self._change_project(changes, description, is_reset=False)

    def reset(self, changes: Mapping[str, Any] = frozendict(), description: str = "") -> None:
        """Restore all defaults, then apply `changes`."""
        self._change_project(changes, description or ("" if changes else "reset the settings"), is_reset=True)

    def amend_last_change(self, changes: Mapping[str, Any]) -> None:
        """Change project settings as part of the last change, so that one undo reverses both."""
        self.history.state = self.state.replace_project(self.project.update(changes))

    def commit(self, state: State, description: str) -> None:
        """Make `state` current, as one change that can be undone."""
        old_state = self.state
        self.history.push(state, description)
        self._handle_transition(old_state)

    def undo(self) -> None:
        old_state = self.state
        self.history.undo()
        self._handle_transition(old_state)

    def redo(self) -> None:
        old_state = self.state
        self.history.redo()
        self._handle_transition(old_state)

    def open_upload(self, source: Source | Workspace, project: Project | None = None, name: str = "") -> None:
        """Make `source` the current table, whether or not it can be analysed. See `Upload.of` for `name`."""
        workspace = source if isinstance(source, Workspace) else Workspace(source)
        upload = Upload.of(workspace.source, name)
        self.pending_upload = None
        self.commit(self.state.replace_upload(upload, project or Project()), f"open {upload.identity.name}")
        self._upload_workspace, self.declined_questions = workspace, set()
        self._trim_history()

    def open_previous_upload(self) -> None:
        if self.state.previous:
            upload, project = self.state.previous
            self.commit(self.state.replace_upload(upload, project), f"open {upload.identity.name}")

    def replace_metadata(self, metadata: Source | None) -> None:
        """Make the current table, with `metadata`, this session's upload.

        If the metadata cannot be joined, a Problem is raised and nothing changes.
        """
        workspace = Workspace(MEMORY.reserve_files(replace(self.workspace.source, metadata=metadata)))
        workspace.get_table(self.options)
        if self.dataset == UPLOAD:
            state = replace(self.state, upload=Upload.of(workspace.source, self.get_dataset_title(UPLOAD)))
        else:
            project = self.project.update(self.options.to_dict())
            state = self.state.replace_upload(Upload.of(workspace.source), project)
        self.commit(state, f"join {metadata.name}" if metadata else "remove the metadata")
        self._upload_workspace = workspace
        self._trim_history()

    def continue_from(self, other: Session) -> None:
        """Take over the work of `other`, which stays usable and independent."""
        self.history, self.pending_upload = other.history.copy(), other.pending_upload
        self.new_rows_source, self.declined_questions = other.new_rows_source, set(other.declined_questions)
        self.model_source, self.batch_source = other.model_source, other.batch_source
        self.page_state = dict(other.page_state) if other.page == self.page else {}
        self._upload_workspace, self.upload_count = other._upload_workspace, other.upload_count

    def discard_private_data(self) -> None:
        """Drop every upload with its settings and results, and the history, which refers to them."""
        projects = frozendict({name: value for name, value in self.state.projects.items() if name != UPLOAD})
        self.history = History(
            State(get_default_dataset() if self.dataset == UPLOAD else self.dataset, projects)
        )
        self.pending_upload, self.new_rows_source, self.declined_questions = None, None, set()
        self.pending_settings, self.model_source, self.batch_source = None, None, None
        self.browser_storage[DRAFT_KEY] = ""  # it names the upload and its columns
        self.discard_results()

    def discard_results(self) -> None:
        self._upload_workspace = None
        self._clear_page_results()

    def _change_project(self, changes: Mapping[str, Any], description: str, is_reset: bool) -> None:
        changes, state = dict(changes), self.state
        if (
            is_reset and state.project.get_view(Display).lesson
        ):  # a lesson that moves on ends on this data set
            state = state.replace_project(state.project.update({"lesson": None, "step": None}))
        state = replace(state, dataset=changes.pop("dataset", self.dataset))
        if "sheet" in changes:
            changes = dict.fromkeys(_SHEET_OPTIONS) | changes
        if "preset" in changes:
            changes = dict.fromkeys(_PRESET_OVERRIDES) | changes
        try:
            if not is_reset and state.dataset == self.dataset and not self.is_upload_missing:
                changes = adapt_to_reading(self.workspace, self.options, changes) | changes
            project = (Project() if is_reset else state.project).update(changes)
        except Problem as problem:
            self.messages.append(str(problem))
            return
        if state.dataset != self.dataset:
            description = description or f"open {self.get_dataset_title(state.dataset)}"
        elif all(name.endswith("_tab") for name in find_changed_settings(self.project, project)):
            self.history.state = state.replace_project(project)  # navigation, which undo does not stop at
            return
        self.commit(state.replace_project(project), description or describe_change(self.project, project))

    def _handle_transition(self, old_state: State) -> None:
        if self.pending_upload and self.pending_upload.problem:
            self.pending_upload, self.pending_settings = None, None
        if self.state.upload != old_state.upload:
            MEMORY.is_release_due |= self._upload_workspace is not None
            self._upload_workspace, self.upload_count = None, self.upload_count + 1
        if (self.dataset, self.state.upload) != (old_state.dataset, old_state.upload):
            self.new_rows_source = None
            self._clear_page_results()

    def _clear_page_results(self) -> None:
        self.page_state, self.private_cache = {}, ResultCache(_PRIVATE_CACHE_SIZE)

    def _trim_history(self) -> None:
        """Drop the oldest undo entries while the uploads that only they hold exceed the limit."""
        stack, current_byte_count = self.history.undo_stack, _count_bytes(self.state.sources)
        while stack and _count_bytes(self.private_sources) - current_byte_count > MAX_HISTORY_BYTE_COUNT:
            del stack[0]


def get_session() -> Session:
    if (session := st.session_state.get("session")) is None:
        session = st.session_state.session = Session()
    return session


def _get_initial_project(dataset: str) -> Project:
    if dataset != COMMAND_FILE:
        return datasets.get_initial_project(dataset)
    try:
        return open_command_file(os.environ[FILE_VARIABLE]).project
    except Problem:  # `Session.workspace` raises it again, where the page displays it
        return Project()


def _count_bytes(sources: Iterable[Source]) -> int:
    """Sum the sizes of the files in `sources` and their metadata. Sources may share a file."""
    parts = [part for source in sources for part in (source, source.metadata) if part]
    return sum({id(content): len(content) for part in parts for _, content in part.files}.values())


def _describe_missing_upload(upload: Upload | None) -> str:
    if upload is None:
        return "This address is that of an upload, which only its owner's browser can see. Upload it again."
    return (
        f"{quote_text(upload.identity.name)} is no longer in the server's memory, and uploads are never "
        "saved. Upload it again in the sidebar, and your work on it is reapplied."
    )
