"""A project file: the data with all its settings, which reopens to the same screen."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from pca_lens import __version__
from pca_lens.analysis import Study
from pca_lens.export.container import PROJECT_FORMAT
from pca_lens.export.resolution import resolve_options, resolve_views
from pca_lens.notes import Problem
from pca_lens.options import Options
from pca_lens.project import Project
from pca_lens.reading import Source

PROJECT_EXTENSION = "pcalens"
_NOTICE = "This file contains the data itself, as it was uploaded. Whoever has the file can read the data."


class _Manifest(msgspec.Struct, frozen=True):
    notice: str
    page: str
    settings: dict[str, Any]  # as the user set them
    resolved_options: dict[str, Any]  # with every default and every detected value filled in
    resolved_views: dict[str, Any]
    resolved_by: str  # the version of PCA Lens
    file_names: dict[str, list[str]]  # by role: "data", "metadata" or "new_rows"


@dataclass(frozen=True, eq=False)
class SavedProject:
    source: Source
    new_rows: Source | None
    page: str
    _manifest: _Manifest

    def build_project(self, get_study: Callable[[Options], Study]) -> Project:
        """Return the saved settings, plus each resolved value that today's defaults would not give.

        A default that is unchanged stays a default, so that its note and its one-click reversal remain.
        """
        manifest = self._manifest
        project = Project().update(manifest.settings)
        try:
            study = get_study(project.options)
            current = resolve_options(study)
            for name, value in manifest.resolved_options.items():
                if _differs(current, name, value):
                    project = project.update({name: value})
                    # One pinned value, such as the preset, may restore the defaults of those after it.
                    study = get_study(project.options)
                    current = resolve_options(study)
        except Problem:
            project = project.update(manifest.resolved_options)
            study = get_study(project.options)
        if manifest.resolved_by != __version__:  # resolving every view takes several fits
            current = resolve_views(study, project)
            for name, value in manifest.resolved_views.items():
                if _differs(current, name, value):
                    with suppress(Problem):  # the field no longer takes this value
                        project = project.update({name: value})
        return project


def encode_project(study: Study, project: Project, page: str = "", new_rows: Source | None = None) -> bytes:
    """Return the file for `study`, which was read from files, with the views of `project` and its `page`."""
    sources = {"data": study.source, "metadata": study.source.metadata, "new_rows": new_rows}
    files = {role: source.files for role, source in sources.items() if source}
    manifest = _Manifest(
        notice=_NOTICE,
        page=page,
        settings=project.to_dict() | study.options.to_dict(),
        resolved_options=resolve_options(study),
        resolved_views=resolve_views(study, project),
        resolved_by=__version__,
        file_names={role: [name for name, _ in entries] for role, entries in files.items()},
    )
    members = {
        f"{role}/{index}": content
        for role, entries in files.items()
        for index, (_, content) in enumerate(entries)
    }
    return PROJECT_FORMAT.encode(manifest, members)


def decode_project(content: bytes) -> SavedProject:
    """Read a project file, or raise a Problem if it is damaged or of a later version."""
    with PROJECT_FORMAT.open(content, _Manifest) as (manifest, read_member):
        sources = {
            role: Source(tuple((name, read_member(f"{role}/{index}")) for index, name in enumerate(names)))
            for role, names in manifest.file_names.items()
            if names
        }
        source = Source(sources["data"].files, metadata=sources.get("metadata"))
        Project().update(manifest.settings).update(manifest.resolved_options)
    return SavedProject(source, sources.get("new_rows"), manifest.page, manifest)


def _differs(current: Mapping[str, Any], name: str, stored_value: object) -> bool:
    """Compare as JSON, in which the stored tuples have become lists."""
    return name in current and msgspec.json.encode(current[name]) != msgspec.json.encode(stored_value)
