"""Which preset a table gets, what is only suggested, and what each preset computes."""

import numpy as np
import pandas as pd
import pytest

from data.simulate import SIMULATIONS, simulate_counts, simulate_questionnaire, simulate_spectra
from pca_lens import analyse
from pca_lens.export.methods import describe_methods
from pca_lens.notes import Problem
from pca_lens.preprocessing.presets import PRESETS
from pca_lens.reading.bundled import DATASETS, load_bundled_source
from pca_lens.specs import format_spec
from tests.samples import convert_to_bytes, get_note_text, make_measurements

RNG = np.random.default_rng(0)
COUNTS = simulate_counts().set_index("gene").T
SPECTRA = simulate_spectra()
CURVES = SPECTRA.iloc[:, 3:].to_numpy()
ANSWERS = simulate_questionnaire()
GENOTYPES = RNG.binomial(2, RNG.uniform(0.05, 0.9, 150), (40, 150))
ABUNDANCES = RNG.poisson(RNG.lognormal(size=(25, 20)) * 3) * (
    RNG.random((25, 20)) > np.linspace(0.1, 0.8, 20)
)


def make_frame(values, template="x{}", start=1, step=1):
    return pd.DataFrame(values).rename(columns=lambda index: template.format(start + step * index))


def get_preset_name(study):
    return study.matrix.preset.get_name()


def get_suggestions(study):
    changes = [note.action.changes for note in study.notes if note.is_question]
    return [change for change in changes if change.keys() & {"preset", "transform"}]


DETECTED = {
    "counts": ("counts", COUNTS),
    "wavelengths": ("spectra", SPECTRA),
    "descending wavenumbers": ("spectra", make_frame(CURVES, "{} cm-1", 4000, -3.5)),
    "names from R": ("spectra", make_frame(CURVES, "X{}", 900, 2)),
    "channel numbers": ("spectra", make_frame(CURVES, "{}")),
    "unnamed markers": ("genotypes", make_frame(GENOTYPES)),
    "named markers": ("genotypes", make_frame(GENOTYPES[:, :30], "rs{}", 100, 17)),
    "inbred lines": ("genotypes", make_frame(2 * (GENOTYPES[:, np.arange(300) // 2] > 0))),
    "ratings": ("questionnaire", ANSWERS),
}
ORDINARY = {
    "normal noise": make_frame(RNG.normal(size=(30, 600))),
    "noise under wavelengths": make_frame(RNG.normal(5, 1, (30, 100)), "{}", 1100, 2),
    "uniform integers": make_frame(RNG.integers(0, 1000, (20, 1200))),
    "Poisson noise": make_frame(RNG.poisson(50, (20, 1200))),
    "uniform 0 to 2": make_frame(RNG.integers(0, 3, (100, 120))),
    "uncorrelated ratings": make_frame(RNG.integers(1, 6, (200, 12))),
    "one-hot columns": make_frame(np.eye(12)[RNG.integers(0, 12, 200)]),
    "correlated features": make_measurements(50, 80),
    "random walks": make_frame(RNG.normal(size=(60, 50)).cumsum(axis=1)),
    "years": make_frame(CURVES[:, :60], "{}", 1960),
    "days": make_frame(CURVES, "day_{}"),
    "dates": make_frame(CURVES[:, :31], "{}", 20240101),
    "rounded intensities": make_frame(RNG.lognormal(RNG.normal(16, 2, 600), 0.3, (8, 600)).round()),
}
SUGGESTED = {
    "abundances": ({"preset": "community"}, make_frame(ABUNDANCES)),
    "percentages": ({"preset": "composition"}, make_frame(100 * RNG.dirichlet([2, 5, 9, 3], 30)).round(1)),
    "concentrations": ({"transform": "log10"}, make_frame(RNG.lognormal(2, 1.2, (80, 6)))),
    "estimated counts": ({"preset": "counts"}, COUNTS * 0.93),
}


@pytest.mark.parametrize("name", DETECTED)
def test_clear_evidence_applies_a_preset_that_one_click_reverses(name):
    expected, data = DETECTED[name]
    study = analyse(data)
    assert (get_preset_name(study), study.notes[0].text) == (expected, study.matrix.preset.summary)
    reversed_study = analyse(data, **study.notes[0].action.changes)
    assert (reversed_study.matrix.steps, reversed_study.scale) == ((), "standard")


@pytest.mark.parametrize("name", ORDINARY)
def test_noise_and_ordinary_tables_get_no_preset_and_no_suggestion(name):
    study = analyse(ORDINARY[name])
    assert (get_preset_name(study), get_suggestions(study)) == ("measurements", [])


@pytest.mark.parametrize("name", SUGGESTED)
def test_weak_evidence_is_only_a_suggestion(name):
    expected, data = SUGGESTED[name]
    study = analyse(data)
    assert (get_preset_name(study), get_suggestions(study)) == ("measurements", [expected])
    assert get_suggestions(analyse(data, **expected)) == []


@pytest.mark.parametrize("name", DATASETS)
def test_bundled_table_gets_its_preset_and_no_question(name):
    study = analyse(load_bundled_source(name))
    expected = name.partition("simulated-")[2] or ("images" if name == "digits" else "measurements")
    assert (get_preset_name(study), [note for note in study.notes if note.is_question]) == (expected, [])


@pytest.mark.parametrize("kind", SIMULATIONS)
def test_simulated_table_is_what_its_script_writes(kind):
    assert load_bundled_source(f"simulated-{kind}").files[0][1] == convert_to_bytes(SIMULATIONS[kind]())


def test_counts_split_by_treatment_and_not_by_depth():
    study = analyse(COUNTS)
    scores = study.scores(1)[:, 0]
    assert abs(np.corrcoef(scores, np.repeat([0, 1], 4))[0, 1]) > 0.99
    assert len(study.features) == 500
    assert "size factor" in describe_methods(study)


@pytest.mark.parametrize(("is_logged", "level"), [(False, 24), (True, 24), (False, -4), (True, 0)])
def test_intensities_match_their_definition(is_logged, level):
    rng = np.random.default_rng(1)
    logs = make_frame(rng.normal(level, 2, 60) + rng.normal(0, 0.5, (6, 60)) + rng.normal(size=(6, 1)))
    logs = logs.mask(rng.random(logs.shape) < 0.3)
    expected = logs.sub(logs.median(axis=1), axis=0) + logs.median(axis=1).mean()
    expected = expected.loc[:, expected.count() >= 3]
    expected = expected.fillna(expected.min() - 1)
    study = analyse((logs if is_logged else 2**logs).fillna(0), preset="intensities")
    assert (study.features, study.scale) == (tuple(expected), "none")
    np.testing.assert_allclose(study.matrix.values, expected)


def test_missing_genotypes_get_the_marker_mean_unless_a_method_is_chosen():
    data = make_frame(GENOTYPES, "rs{}").astype(float)
    data.iloc[[3, 8], 5] = np.nan
    np.testing.assert_allclose(analyse(data).matrix.get_column("rs6"), data.rs6.fillna(data.rs6.mean()))
    assert analyse(data, missing="drop").n_rows == 38
    assert "iterative PCA" in get_note_text(analyse(data, missing="pca"))


def test_responses_beside_a_spectrum_are_numeric_labels():
    data = SPECTRA.assign(day2=CURVES[:, 0] * 3)
    study = analyse(data)
    assert study.features == tuple(SPECTRA.columns[3:])
    np.testing.assert_array_equal(study.matrix.labels["protein"], SPECTRA.protein)
    assert "protein" in analyse(data, features=["protein"]).features


def test_demographics_are_labels_and_items_on_another_scale_are_not():
    data = ANSWERS.assign(
        education=ANSWERS.age % 5 + 1, overall=2 * ANSWERS.anxious_1, weight=ANSWERS.age / 7
    )
    study = analyse(data)
    assert study.features == (*ANSWERS.columns[2:], "overall")


@pytest.mark.parametrize(
    ("options", "steps", "scale"),
    [
        ({}, ["size_factors", "vst", "top"], "none"),
        ({"scale": "pareto"}, ["size_factors", "vst", "top"], "pareto"),
        ({"transform": "log2p1"}, ["log2p1"], "none"),
        ({"steps": []}, [], "none"),
        ({"preset": "community"}, ["hellinger"], "none"),
    ],
)
def test_options_override_the_preset(options, steps, scale):
    study = analyse(COUNTS, **options)
    assert (list(map(format_spec, study.matrix.steps)), study.scale) == (steps, scale)
    assert (study.matrix.preset.summary in get_note_text(study)) == (options.keys() <= {"preset"})


@pytest.mark.parametrize("preset", [preset.get_name() for preset in PRESETS])
def test_preset_accepts_constant_and_all_zero_features_and_scores_new_rows(preset):
    data = make_frame(ABUNDANCES + np.eye(25, 20)).assign(x21=0, x22=7, x23=np.arange(25) % 4 + 1, x24=2)
    study = analyse(data, preset=preset)
    assert study.n_rows == 25
    np.testing.assert_allclose(study.transform(data[:3])[["PC1", "PC2"]], study.scores(2)[:3], atol=1e-9)


def test_an_empty_library_is_named_and_one_click_excludes_it():
    data = COUNTS.mul(np.arange(8) != 2, axis=0)
    with pytest.raises(Problem, match="control_3") as error:
        analyse(data)
    assert analyse(data, **error.value.action.changes).n_rows == 7
