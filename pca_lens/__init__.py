"""PCA Lens: from a table to an explained principal component analysis."""

lazy from pca_lens.analysis import Study, analyse
lazy from pca_lens.analysis.findings import get_findings
lazy from pca_lens.export.model_file import load_model, save_model
lazy from pca_lens.outputs import get_figure, get_table
lazy from pca_lens.outputs.prediction import predict_response

__all__ = [
    "Study",
    "analyse",
    "get_figure",
    "get_findings",
    "get_table",
    "load_model",
    "predict_response",
    "save_model",
]
__version__ = "0.2.0.dev0"
