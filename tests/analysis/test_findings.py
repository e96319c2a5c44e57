import pytest

from pca_lens import get_findings
from tests.samples import analyse_bundled, analyse_content, make_measurements


def test_findings_name_a_planted_outlier_feature_and_separation():
    frame = make_measurements(60)
    frame.loc[17, "mass"] *= 40
    text = " ".join(each.text for each in get_findings(analyse_content(frame, scale="none")))
    assert "“mass” alone holds" in text
    assert "would put any: row 18" in text
    assert "of PC1 comes from row 18 alone" in text
    assert any(
        "PC1 separates the groups of “species”" in each.text for each in get_findings(analyse_bundled("iris"))
    )


@pytest.mark.parametrize(("flip", "verb"), [((), "rises"), ((1,), "falls")])
def test_findings_state_the_direction_of_a_component(flip, verb):
    texts = [finding.text for finding in get_findings(analyse_bundled("iris", flip=flip))]
    assert any(text.startswith(f"PC1 (92.5%) {verb} mainly with “petal") for text in texts)
