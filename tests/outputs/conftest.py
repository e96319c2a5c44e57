from types import SimpleNamespace

import pytest

from tests.outputs.reference import analyse_plots, fit_reference, make_plots

FIT_OPTIONS = {
    "default": {},
    "centred-factominer": {"scale": "none", "convention": "factominer"},
    "pareto-flipped": {"scale": "pareto", "flip": (2,)},
    "sklearn": {"convention": "sklearn"},
}


def build_case(**options):
    """A study and its reference. Row 4 is excluded, so that row numbers and indices differ."""
    frame = make_plots()
    study = analyse_plots(frame, leave_out="4", **options)
    frame = frame.drop(index=3)
    return SimpleNamespace(frame=frame, study=study, reference=fit_reference(frame, **options))


@pytest.fixture(scope="session", params=FIT_OPTIONS)
def case(request):
    """One case for each scale and convention."""
    return build_case(**FIT_OPTIONS[request.param])


@pytest.fixture(scope="session")
def default_case():
    return build_case()
