"""Sequencing read counts, with one gene in each column."""

import re

import numpy as np

from pca_lens.preprocessing.preset import Evidence, Preset
from pca_lens.preprocessing.roles import is_integral
from pca_lens.preprocessing.steps.size_factors import SizeFactors
from pca_lens.preprocessing.steps.top import TopVariance
from pca_lens.preprocessing.steps.vst import VarianceStabilisation

_TAXON_NAME = re.compile(r"(?i)(z?otu|asv)[\W_]*\d|[kd]__")


class Counts(Preset, frozen=True, tag="counts"):
    title = "Sequencing counts"
    summary = (
        "Treated the table as sequencing counts: normalised by size factors, variance-stabilised, cut to the "
        "500 most variable genes and centred, so that sequencing depth does not pose as a difference."
    )
    steps = (SizeFactors(), VarianceStabilisation(), TopVariance(500))
    missing_method = "mean"
    lead_outputs = ("figure:scores", "figure:library_sizes")

    def matches(self, evidence: Evidence) -> bool:
        table, values = evidence.table, evidence.values
        if table.preset_hint:
            return table.preset_hint == "counts"
        if len(evidence.columns) <= table.n_rows or not _resembles_counts(evidence):
            return False
        # Rounded intensities have no small values, and shallow or sparse tables have no large ones.
        low, high = np.quantile(values[values > 0], [0.05, 0.99])
        return bool(low < 500 and high >= 100 and is_integral(values.ravel()))

    def build_question(self, evidence: Evidence) -> str | None:
        if evidence.table.preset_hint or len(evidence.columns) < 1000 or not _resembles_counts(evidence):
            return None
        if not (evidence.values == 0).any():
            return None
        return (
            "Are these sequencing counts, or estimates of them? Without size factors and a "
            "variance-stabilising transform, PC1 is usually sequencing depth."
        )


def _resembles_counts(evidence: Evidence) -> bool:
    """Whether there are hundreds of non-negative features, whose levels differ by orders of magnitude."""
    if len(evidence.columns) < (200 if evidence.table.dialect.transposed else 500):
        return False
    if _TAXON_NAME.match(evidence.columns[0]) or (evidence.values < 0).any():
        return False
    totals = np.nansum(evidence.values, axis=0)
    if len(totals := totals[totals > 0]) < 100:
        return False
    low, high = np.quantile(totals, [0.1, 0.99])
    return bool(high > 20 * low)
