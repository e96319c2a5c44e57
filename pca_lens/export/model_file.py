"""A model file: the fitted pipeline, components and outlier limits, which score new rows."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from pca_lens import __version__
from pca_lens.analysis import Study
from pca_lens.analysis.scoring_model import ScoringModel
from pca_lens.analysis.variants.kernel import KernelModel
from pca_lens.analysis.variants.robust import RobustModel
from pca_lens.export import serialisation
from pca_lens.export.container import MODEL_FORMAT
from pca_lens.notes import quote_items
from pca_lens.preprocessing.steps.remove_batch import RemoveBatch
from pca_lens.reading import Source

MODEL_EXTENSION = "pcamodel"
# The stored names are those of the fields under ScoringModel. Renaming one needs a new version.
_NOTICE = "This file contains column names, group names and fitted parameters, and no row of the data."


class _Manifest(msgspec.Struct, frozen=True):
    notice: str
    written_by: str  # the version of PCA Lens
    model: Any  # a ScoringModel; see serialisation.py


def save_model(study: Study, path: str | os.PathLike[str]) -> None:
    """Write the model of `study` to `path`. If it must contain training rows, a warning comes first."""
    if disclosure := describe_stored_rows(study):
        warnings.warn(disclosure, stacklevel=2)
    Path(path).write_bytes(encode_model(study))


def load_model(path: str | os.PathLike[str]) -> ScoringModel:
    """Read the model file at `path`, or raise a Problem if it is damaged or of a later version."""
    return decode_model(Source.at(path).files[0][1])


def describe_stored_rows(study: Study) -> str | None:
    """Return a sentence on the training rows that the model file would reveal, or None if it has none."""
    if isinstance(study.model, KernelModel):
        return (
            "A kernel model compares new rows with its training rows, so the file contains "
            f"{len(study.model.landmarks):,} rows of the data."
        )
    for step in study.matrix.pipeline.steps:
        if isinstance(step, RemoveBatch):
            batches = study.matrix.raw.labels[step.label]
            if names := batches.levels[batches.counts == 1].tolist():
                return (
                    "The mean of a batch of one row is that row, so the file contains the rows of "
                    f"{quote_items(names)}."
                )
    return None


def encode_model(study: Study) -> bytes:
    model, buffers = ScoringModel.from_study(study), list[bytes]()
    if isinstance(study.model, RobustModel):  # scoring does not need the verdicts on the training rows
        anonymous = replace(study.model, is_inlier=np.empty(0, dtype=bool))
        model = replace(model, components=replace(model.components, model=anonymous))
    encoded = serialisation.encode_value(model, buffers)
    manifest = _Manifest(describe_stored_rows(study) or _NOTICE, __version__, encoded)
    return MODEL_FORMAT.encode(manifest, {f"arrays/{index}": buffer for index, buffer in enumerate(buffers)})


def decode_model(content: bytes) -> ScoringModel:
    types = serialisation.find_reachable_types(ScoringModel)
    with MODEL_FORMAT.open(content, _Manifest) as (manifest, read_member):
        model = serialisation.decode_value(
            manifest.model, types, lambda index: read_member(f"arrays/{index}")
        )
        if not isinstance(model, ScoringModel):
            raise TypeError("it holds no model")
    return model
