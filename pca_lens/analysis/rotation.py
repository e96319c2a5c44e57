"""Rotate, flip and name the components of a study, none of which needs a new fit."""

from collections import Counter
from dataclasses import replace

from pca_lens.analysis import retention
from pca_lens.analysis.components import Components
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.notes import Problem, SuggestedAction, format_count, quote_items
from pca_lens.options import Options, Rotation

_MAX_DEFAULT_COUNT = 15
# Columns that tables put beside the components.
_RESERVED_NAMES = ("t2", "q", "p_value", "is_outlier", "communality", "uniqueness")


def apply_component_options(study: Study, options: Options) -> Study:
    """Return `study`, which was fitted without `COMPONENT_OPTIONS`, with their values in `options`."""
    if options == study.options:
        return study
    fitting, numbers = options.fitting, tuple(sorted(set(options.fitting.flip)))
    if fitting.rotation == "none":
        components = study.components
    else:
        count = fitting.n_rotated or get_default_rotated_count(study)
        components = _rotate_model(study, fitting.rotation, count)
    _check_flips(numbers, study.model.n_components)
    components = replace(
        components.flip_signs(number - 1 for number in numbers),
        custom_names=tuple(name.strip() for name in fitting.component_names),
    )
    _check_names(components)
    return replace(
        study,
        options=options.update({"flip": numbers}),
        model=components.model,
        _unflipped=study,
        _components=components,
    )


def rotate_components(study: Study, rotation: Rotation, count: int) -> Components:
    """Return the first `count` components under `rotation`, with the study's flips and names if its own."""
    if rotation == "none":
        return study.components.unrotated
    if (rotation, count) == (study.components.rotation, study.components.rotated_count):
        return study.components
    return _rotate_model(study.unflipped, rotation, count)


def get_default_rotated_count(study: Study) -> int:
    """Return the count that the study rotates, or else the recommended count, but at least 2."""
    if count := study.components.rotated_count:
        return count
    null = retention.get_default_null_spectrum(study)
    recommended_count = retention.recommend_component_count(study.model, null).n_components
    return min(max(2, recommended_count), _MAX_DEFAULT_COUNT)


@cache_per_study
def _rotate_model(study: Study, rotation: Rotation, count: int) -> Components:
    study.variant.check_capabilities(["rotation"])
    return Components.from_rotation(study.model, rotation, count)


def _check_flips(numbers: tuple[int, ...], count: int) -> None:
    if numbers and numbers[-1] > count:
        valid_numbers = tuple(number for number in numbers if number <= count)
        raise Problem(
            f"Cannot flip PC{numbers[-1]}: the fit has {format_count(count, 'component')}.",
            SuggestedAction("Remove that flip", {"flip": valid_numbers}),
        )


def _check_names(components: Components) -> None:
    action, count = (
        SuggestedAction("Remove the names", {"component_names": None}),
        components.model.n_components,
    )
    if any(components.custom_names[count:]):
        raise Problem(
            f"component_names has {len(components.custom_names)} entries, but the fit has "
            f"{format_count(count, 'component')}.",
            action,
        )
    frequencies = Counter([*components.get_names(count), *_RESERVED_NAMES])
    if duplicates := [name for name, frequency in frequencies.items() if frequency > 1]:
        raise Problem(
            f"Another component or result column is already named {quote_items(duplicates)}.", action
        )
