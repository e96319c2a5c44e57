"""What every entry of VARIANTS must satisfy. A new variant is tested here without any change."""

import numpy as np
import pytest

from pca_lens import analyse
from pca_lens.analysis.variants import VARIANTS, parse_variant
from pca_lens.specs import format_spec
from tests.samples import make_measurements

FRAME = make_measurements(60, 6)


@pytest.fixture(params=[variant_type.get_name() for variant_type in VARIANTS], scope="module")
def study(request):
    return analyse(FRAME, variant=request.param)


def test_text_form_round_trips(study):
    assert parse_variant(format_spec(study.variant)) == study.variant


def test_variance_ratios_are_decreasing_fractions(study):
    ratios = study.model.explained_variance_ratio
    assert (np.diff(ratios) <= 0).all()
    assert 0 <= ratios.min() <= ratios.sum() <= 1 + 1e-9


def test_fit_leaves_its_input_unchanged_and_limits_the_component_count(study):
    values = study.matrix.values.copy()
    values.setflags(write=False)
    assert study.variant.fit(values, "standard", "r", 2).n_components == 2


def test_refit_on_all_rows_reproduces_the_scores(study):
    np.testing.assert_allclose(
        study.refit(np.arange(60)).project(study.matrix.raw, 2), study.scores(2), atol=1e-8
    )


def test_fitted_rows_get_their_own_scores_as_new_rows(study):
    np.testing.assert_allclose(study.transform(FRAME[:5])[["PC1", "PC2"]], study.scores(2)[:5], atol=1e-8)


def test_flip_negates_only_its_component(study):
    flipped = analyse(FRAME, study.options, flip=[2])
    np.testing.assert_allclose(flipped.scores(2), study.scores(2) * [1, -1])
