"""The outputs that the report and the workbook contain only for some studies and projects."""

from contextlib import suppress

from pca_lens.analysis import Study
from pca_lens.analysis.adequacy import compute_sampling_adequacy
from pca_lens.analysis.sensitivity import run_sensitivity
from pca_lens.notes import Problem
from pca_lens.outputs.figures.regression import ErrorCurve, PredictionPlot
from pca_lens.outputs.figures.rotated_loadings import RotatedLoadings
from pca_lens.outputs.figures.sensitivity import SensitivityPlot
from pca_lens.outputs.lead import get_lead_outputs
from pca_lens.outputs.spec import TableSpec
from pca_lens.outputs.tables.adequacy import Adequacy, FeatureAdequacy
from pca_lens.outputs.tables.regression import Predictions, RegressionCoefficients, RegressionErrors
from pca_lens.outputs.tables.rotation import get_rotation_tables
from pca_lens.outputs.tables.sensitivity import SensitivityChecks, SensitivitySummary
from pca_lens.outputs.tables.supplementary import get_supplementary_specs
from pca_lens.project import Project


def get_optional_figure_names(study: Study, project: Project) -> list[str]:
    names = [RotatedLoadings.get_name()] if _is_rotation_reported(study, project) else []
    if project.get_view(PredictionPlot).is_selected(study):
        names += [PredictionPlot.get_name(), ErrorCurve.get_name()]
    return names


def get_optional_tables(study: Study, project: Project) -> list[TableSpec]:
    """Return the tables on sensitivity, rotation, supplementary variables and regression that apply."""
    specs: list[TableSpec] = []
    if project.get_view(SensitivityPlot).in_report:
        with suppress(Problem):
            run_sensitivity(study)
            specs += [SensitivitySummary(), SensitivityChecks()]
    if _is_rotation_reported(study, project):
        with suppress(Problem):
            rotation = project.get_view(RotatedLoadings).resolve(study).validate(study)
            specs += get_rotation_tables(rotation, study)
            compute_sampling_adequacy(study)
            specs += [Adequacy(), FeatureAdequacy()]
    specs += get_supplementary_specs(study)
    if (regression := project.get_view(PredictionPlot)).is_selected(study):
        with suppress(Problem):
            regression = regression.resolve(study)
            regression.cross_validate(study)
            specs += [
                RegressionErrors(regression.response),
                regression.derive(Predictions),
                regression.derive(RegressionCoefficients),
            ]
    return [spec for spec in specs if study.variant.supports(*spec.requires)]


def _is_rotation_reported(study: Study, project: Project) -> bool:
    """Whether the study is rotated, its preset leads with a rotation, or the user has previewed one."""
    names = {*project.views, *(spec.get_name() for spec in get_lead_outputs(study))}
    return bool(study.components.rotated_count) or RotatedLoadings.get_name() in names
