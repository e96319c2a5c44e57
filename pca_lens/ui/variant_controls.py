"""The folded sidebar control for the variant and its parameters."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from pca_lens.analysis import Study
from pca_lens.analysis.components import REMOVE_ROTATION
from pca_lens.analysis.finding import Finding
from pca_lens.analysis.variant import USE_ROBUST, Variant
from pca_lens.analysis.variants import VARIANTS, parse_variant
from pca_lens.analysis.variants.kernel import KernelModel, KernelPca
from pca_lens.analysis.variants.mixed import MixedPca
from pca_lens.analysis.variants.robust import RobustPca
from pca_lens.analysis.variants.sparse import MAX_SPARSITY, SparsePca
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.notes import Problem
from pca_lens.outputs.parameters import MultiChoice
from pca_lens.preprocessing.categorical import find_categorical_columns
from pca_lens.specs import format_spec
from pca_lens.ui import controls, messages
from pca_lens.ui.results import compute_cached
from pca_lens.ui.session_state import get_session

_KERNEL_TITLES = frozendict(rbf="RBF", polynomial="Polynomial")


def show_variant_controls(study: Study | None) -> None:
    """`study` is None if the options give no fit, which another variant or parameter may mend."""
    try:
        variant = parse_variant(get_session().options.fitting.variant)
    except Problem:  # from a link; the page displays it
        variant = StandardPca()
    types = {variant_type.get_name(): variant_type for variant_type in VARIANTS}
    with st.expander("Variant", expanded=variant != StandardPca(), type="compact"):
        st.selectbox(
            "Variant",
            list(types),
            list(types).index(variant.get_name()),
            lambda name: types[name].short_title,
            label_visibility="collapsed",
            **controls.bind_widget("variant", variant.get_name(), _select_variant),
        )
        st.caption(variant.purpose)
        match variant:
            case SparsePca():
                _show_sparse_controls(variant)
            case KernelPca():
                _show_kernel_controls(variant, study)
            case MixedPca() if study:
                _show_mixed_controls(variant, study)


def offer_robust_variant(study: Study, findings: Iterable[Finding]) -> None:
    """Show a button for robust PCA if `findings` report outliers that took part in an ordinary fit."""
    if study.variant == StandardPca() and any(finding.kind == "outliers" for finding in findings):
        messages.show_action(USE_ROBUST, help=RobustPca.purpose)


def _select_variant(name: str) -> dict[str, object]:
    """Return the changes that choose the variant `name`, and remove a rotation that it does not allow."""
    is_rotated = get_session().options.fitting.rotation != "none"
    removes_rotation = is_rotated and not parse_variant(name).supports("rotation")
    return {"variant": name, **(REMOVE_ROTATION.changes if removes_rotation else {})}


def _bind_field(variant: Variant, field: str, convert: Callable[[Any], Any] = lambda value: value) -> Any:
    def to_changes(value: Any) -> dict[str, str]:
        return {"variant": format_spec(variant.replace(**{field: convert(value)}))}

    return controls.bind_widget(f"variant-{field}", getattr(variant, field), to_changes)


def _show_sparse_controls(variant: SparsePca) -> None:
    st.slider(
        "Sparsity",
        0.0,
        MAX_SPARSITY,
        variant.sparsity,
        0.05,
        help="A feature enters a component if it is at least this strong, relative to the strongest. "
        "0 is ordinary PCA.",
        **_bind_field(variant, "sparsity"),
    )


def _show_kernel_controls(variant: KernelPca, study: Study | None) -> None:
    names = list(_KERNEL_TITLES)
    st.selectbox(
        "Kernel",
        names,
        names.index(variant.kernel),
        _KERNEL_TITLES.__getitem__,
        **_bind_field(variant, "kernel"),
    )
    model = study.model if study else None
    st.number_input(
        "Gamma",
        min_value=0.0,
        value=variant.gamma,
        format="%g",
        placeholder=f"Automatic: {model.kernel.gamma:.3g}" if isinstance(model, KernelModel) else "Automatic",
        help="A larger γ follows finer structure. Empty or 0 chooses it from the data.",
        **_bind_field(variant, "gamma", lambda gamma: gamma or None),
    )
    if variant.kernel == "polynomial":
        st.number_input("Degree", 1, 10, variant.degree, **_bind_field(variant, "degree"))


def _show_mixed_controls(variant: MixedPca, study: Study) -> None:
    active = list(study.matrix.pipeline.category_levels)
    if names := list(dict.fromkeys([*active, *compute_cached(_find_candidates, study)])):
        controls.show_multiselect(
            "variant-categorical",
            MultiChoice("Active categorical columns", names),
            active,
            lambda selected: {"variant": format_spec(variant.replace(categorical=selected))},
            help="The others stay labels, which can be tested. A column of integer codes is a category here.",
        )


def _find_candidates(study: Study) -> list[str]:
    roles = study.matrix.roles
    return find_categorical_columns(
        study.matrix.table, [*roles.labels, *roles.features[: controls.MAX_OPTION_COUNT]]
    )
