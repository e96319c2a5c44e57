"""Genotypes, coded as 0, 1 or 2 copies of an allele."""

import re

import numpy as np

from pca_lens.preprocessing.preset import Evidence, Preset
from pca_lens.preprocessing.steps.impute import Impute

_MARKER_NAME = re.compile(r"(?i)(rs|snp|chr|marker|locus)[\W_]*\d|\w+:\d+")


class Genotypes(Preset, frozen=True, tag="genotypes"):
    title = "Genotypes"
    summary = (
        "Treated the table as genotypes: missing calls get the marker's mean, so that no individual is lost, "
        "and markers are standardised, so that rare and common alleles weigh the same."
    )
    steps = (Impute("mean"),)
    scale = "standard"

    def matches(self, evidence: Evidence) -> bool:
        values, marker_count = evidence.values, len(evidence.columns)
        if marker_count < 20 or np.fmax.reduce(values, axis=None) != 2:
            return False
        is_called = ~np.isnan(values)
        if not np.isin(values[is_called], (0, 1, 2)).all():
            return False
        if all(map(_MARKER_NAME.match, evidence.columns[:: marker_count // 10])):
            return True
        # Without marker names, the heterozygotes must be about as frequent as Hardy-Weinberg predicts.
        allele_counts = 2 * is_called.sum(axis=0)
        alternative_counts = np.nansum(values, axis=0)
        expected = alternative_counts * (allele_counts - alternative_counts) / (allele_counts - 1).clip(1)
        # Inbred lines and distinct populations have fewer. Unlike noise, their markers differ in frequency.
        is_structured = marker_count >= 200 and (alternative_counts / allele_counts.clip(1)).std() > 0.12
        min_ratio = 0 if is_structured else 0.75
        return bool(marker_count >= 100 and min_ratio <= (values == 1).sum() / expected.sum().clip(1) < 1.1)
