"""PCA stage by stage in NumPy. The displayed numbers come from executing the displayed code."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.analysis.study import Study

_MAX_FEATURE_COUNT, _MAX_CELL_COUNT = 500, 2_000_000


@dataclass(frozen=True)
class Stage:
    title: str
    text: str
    formula: str
    code: str
    displayed_variables: tuple[str, ...]


def get_stages(study: Study) -> list[Stage]:
    ddof = 1 if study.convention == "r" else 0
    scale_code = f"sd = X.std(axis=0, ddof={ddof})\nsd[np.ptp(X, axis=0) == 0] = 1  # a constant column\n"
    scaling = {
        "none": ("", r"z_{ij} = x_{ij} - \bar{x}_j", "Z = X - mean"),
        "standard": (
            " and scale",
            r"z_{ij} = (x_{ij} - \bar{x}_j) / s_j",
            scale_code + "Z = (X - mean) / sd",
        ),
        "pareto": (
            " and scale",
            r"z_{ij} = (x_{ij} - \bar{x}_j) / \sqrt{s_j}",
            scale_code + "Z = (X - mean) / np.sqrt(sd)",
        ),
    }[study.scale]
    return [
        Stage(
            "Means and variances",
            "X has a row for each observation. NumPy divides by n unless `ddof=1` asks for n − 1, which R "
            "and MATLAB use; that is the commonest reason why two answers differ a little.",
            r"\bar{x}_j = \frac{1}{n}\sum_i x_{ij} \qquad s_j^2 = \frac{1}{n-1}\sum_i (x_{ij} - \bar{x}_j)^2",
            "import numpy as np\n\nn, p = X.shape\nmean = X.mean(axis=0)\nvariance = X.var(axis=0, ddof=1)\n"
            "variance_over_n = X.var(axis=0)",
            ("mean", "variance", "variance_over_n"),
        ),
        Stage(
            f"Centre{scaling[0]}",
            "PCA describes spread around the mean, so the mean goes first.",
            *scaling[1:],
            ("Z",),
        ),
        Stage(
            "Product moment and covariance",
            "Without centring, the products mostly measure how far the mean is from zero. With it, they "
            "measure how two features vary together.",
            r"M = \frac{X^\top X}{n-1} \qquad C = \frac{Z^\top Z}{n-1}",
            "moment = X.T @ X / (n - 1)\nC = Z.T @ Z / (n - 1)",
            ("moment", "C"),
        ),
        Stage(
            "The same from np.cov",
            "`np.cov` takes each *row* for a variable. Without the transpose it compares observations, and "
            "gives an n × n matrix that is of no use here.",
            r"C_{jk} = \frac{1}{n-1}\sum_i z_{ij} z_{ik}",
            "from_cov = np.cov(Z.T)\n"
            "cov_difference = abs(from_cov - C).max()\n"
            "rows_compared = np.cov(Z[:3])  # wrong",
            ("from_cov", "cov_difference", "rows_compared"),
        ),
        Stage(
            "Eigenvectors",
            "Each eigenvector is a component and its eigenvalue the variance along it. `eigh`, like `eig`, "
            "puts them in *columns*, and not largest first. If v is an eigenvector so is −v: each tool "
            "picks its own sign. Here each one's largest entry is made positive, as in the charts.",
            r"C v_k = \lambda_k v_k",
            "eigenvalues, vectors = np.linalg.eigh(C)\n"
            "eigenvalues, vectors = eigenvalues[::-1], vectors[:, ::-1]\n"
            "vectors = vectors * np.sign(vectors[abs(vectors).round(9).argmax(axis=0), range(p)])\n"
            "variance_ratio = eigenvalues / eigenvalues.sum()",
            ("eigenvalues", "variance_ratio", "vectors"),
        ),
        Stage(
            "The SVD route",
            "The singular value decomposition of Z finds the same axes, in *rows* and with its own signs, "
            "without forming C.",
            r"Z = U \Sigma V^\top \qquad \lambda_k = \frac{\sigma_k^2}{n-1}",
            "U, singular_values, Vt = np.linalg.svd(Z, full_matrices=False)\n"
            "total_variation = (singular_values**2).sum()\n"
            "route_difference = abs(singular_values**2 / (n - 1) - eigenvalues[: len(Vt)]).max()",
            ("singular_values", "total_variation", "route_difference", "Vt"),
        ),
        Stage(
            "Scores",
            "Multiplying by the eigenvectors only rotates the cloud. The covariance of the scores has the "
            "eigenvalues on its diagonal and zeros elsewhere.",
            r"T = Z V",
            "scores = Z @ vectors\nscore_covariance = np.cov(scores.T)",
            ("scores", "score_covariance"),
        ),
        Stage(
            "scikit-learn's answer",
            "scikit-learn keeps its components in rows and makes each one's largest entry positive, as "
            "this app does. Up to those signs the scores are the same.",
            r"T_\text{sklearn} = T \cdot \operatorname{diag}(\pm 1)",
            "from sklearn.decomposition import PCA\n\nk = min(n - 1, p, 4)\n"
            'pca = PCA(k, svd_solver="full").fit(Z)\n'
            "components = pca.components_\nsigns = np.sign(np.diag(components @ vectors[:, :k]))\n"
            "score_difference = abs(pca.transform(Z) - scores[:, :k] * signs).max()",
            ("components", "signs", "score_difference"),
        ),
        Stage(
            "Not every matrix is a covariance",
            "A covariance matrix is symmetric, and that is why its eigenvectors are at right angles. This "
            "matrix is not: `eig` returns one direction twice, so their cosine is ±1 and not 0.",
            r"A = \begin{pmatrix} 1 & -2 \\ 2 & -3 \end{pmatrix} \ne A^\top",
            "A = np.array([[1, -2], [2, -3]])\nA_vectors = np.linalg.eig(A).eigenvectors.real\n"
            "cosine = A_vectors[:, 0] @ A_vectors[:, 1]",
            ("A_vectors", "cosine"),
        ),
    ]


def get_sample_matrix(study: Study) -> FloatArray:
    """Return the top left part of the table that plain NumPy processes within a second."""
    matrix = study.matrix.values[:, :_MAX_FEATURE_COUNT]
    return matrix[: _MAX_CELL_COUNT // matrix.shape[1]]


def run_walkthrough(study: Study, preview_size: int = 6) -> dict[str, tuple[FloatArray, tuple[int, ...]]]:
    """Run the stages, and return each displayed variable's first `preview_size` entries and shape."""
    variables: dict[str, Any] = {"X": get_sample_matrix(study)}
    previews = {}
    for stage in get_stages(study):
        with np.errstate(invalid="ignore"):  # a part of the table may be constant
            exec(stage.code, variables)
        for name in stage.displayed_variables:
            value = np.asarray(variables[name])
            previews[name] = np.array(value[(slice(preview_size),) * value.ndim]), value.shape
    return previews
