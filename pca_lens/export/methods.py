"""A methods paragraph for a paper."""

from contextlib import suppress

import numpy as np

from pca_core import Convention, Scale
from pca_lens import __version__
from pca_lens.analysis import Study, pairwise
from pca_lens.analysis.adequacy import compute_sampling_adequacy
from pca_lens.analysis.components import ROTATION_DESCRIPTIONS
from pca_lens.notes import Problem, format_count, format_percent, join_items
from pca_lens.preprocessing.filters import evaluate_conditions

_MAX_NAMED_ROW_COUNT = 30
_CONVENTIONS: dict[Convention, str] = {
    "r": "n − 1 throughout, as in R's prcomp and MATLAB",
    "sklearn": "n for scaling and n − 1 for variances, as in scikit-learn",
    "factominer": "n throughout, as in FactoMineR",
}
SCALINGS: dict[Scale, str] = {
    "none": "centred and not scaled",
    "standard": "centred and scaled to unit variance",
    "pareto": "centred and Pareto-scaled",
}


def describe_methods(study: Study) -> str:
    matrix, table_row_count = study.matrix, study.matrix.table.n_rows
    excluded_count = table_row_count - study.n_rows
    excluded = (
        f" ({excluded_count:,} of the table's {table_row_count:,} were excluded)" if excluded_count else ""
    )
    sentences = [
        f"{study.variant.get_title(study.model)} was run on {format_count(study.n_rows, 'row')}{excluded} "
        "and "
        f"{format_count(len(study.features), 'feature')} with PCA Lens {__version__}."
    ]
    sentences += _describe_row_selection(study)
    if matrix.missing_codes:
        codes = join_items(f"{code:.10g}" for code in matrix.missing_codes)
        sentences.append(f"The value {codes} was treated as missing.")
    if matrix.incomplete_row_count:
        sentences.append(f"Rows with missing values ({matrix.incomplete_row_count:,}) were excluded.")
    elif not any(fitted.step.imputes and fitted.describe() for fitted in matrix.pipeline.fitted_steps):
        sentences.append("No values were missing in the features used.")
    sentences += matrix.pipeline.describe()
    if pairwise.is_pairwise(matrix):
        sentences.append(pairwise.describe_pairwise_fit(study.model).text)
    if matrix.pipeline.preserves_units:
        sentences.append("No transform was applied.")
    flipped = join_items(study.components.get_name(number - 1) for number in study.options.fitting.flip)
    first_ratio, second_ratio = study.model.explained_variance_ratio[:2]
    sentences += [
        f"Features were {SCALINGS[study.scale]}; the divisor was {_CONVENTIONS[study.convention]}.",
        *filter(None, [study.variant.describe(study.model)]),
        f"{study.variant.sign_rule}{f', and then {flipped} reversed' if flipped else ''}.",
        f"The first two components explained {format_percent(first_ratio, 1)} and {second_ratio:.1%} of the "
        "variance.",
        *_describe_rotation(study),
    ]
    sentences += [
        note.text for note in matrix.notes if note.action and "keep_clusters" in note.action.changes
    ]
    return " ".join(sentences)


def _describe_rotation(study: Study) -> list[str]:
    components, sentences = study.components, []
    count = components.rotated_count
    if count or "table:adequacy" in study.matrix.preset.lead_outputs:
        with suppress(Problem):
            sentences.append(compute_sampling_adequacy(study).describe())
    if count:
        titles = join_items(map(components.get_axis_title, range(count)), max_count=count)
        sentences.append(
            f"The first {count} components, with {study.get_explained_ratio(range(count)):.1%} of the "
            f"variance, were rotated by {ROTATION_DESCRIPTIONS[components.rotation]}, which gave {titles}. "
            "Their scores were standardised."
        )
    return sentences


def _describe_row_selection(study: Study) -> list[str]:
    row_names, options = study.matrix.row_names, study.options.preprocessing
    is_kept, conditions = evaluate_conditions(row_names, options)
    sentences = [f"Only rows where {' and '.join(conditions)} were used."] if conditions else []
    if len(excluded := np.flatnonzero(is_kept & row_names.find_rows(options.leave_out))):
        verb = "was" if len(excluded) == 1 else "were"
        sentences.append(f"{row_names.summarise(excluded, _MAX_NAMED_ROW_COUNT)} {verb} excluded manually.")
    return sentences
