"""PCA from its textbook definitions. It shares no code with the product, so tests can compare the two."""

import numpy as np
import pandas as pd
from scipy import optimize, stats
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.samples import analyse_content, make_measurements

FEATURES = ["length", "width", "depth", "mass", "heat", "speed"]
SITES = ["east", "north", "south"]
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


class ReferencePCA:
    """The eigendecomposition of the scaled covariance matrix of the numeric DataFrame `data` (n, p).

    Results are labelled DataFrames with the columns PC1, PC2, ... `flip` counts components from 1.
    """

    def __init__(self, data, scale="standard", convention="r", flip=()):
        self.data = data
        deviations = data.std(ddof=1 if convention == "r" else 0)
        self.divisors = deviations ** {"standard": 1, "pareto": 0.5, "none": 0}[scale]
        self.scaled = (data - data.mean()) / self.divisors
        values, vectors = np.linalg.eigh(self.scaled.cov(ddof=0 if convention == "factominer" else 1))
        values, vectors = values[::-1], vectors[:, ::-1]
        vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), range(len(values))])
        vectors[:, [number - 1 for number in flip]] *= -1
        names = [f"PC{index + 1}" for index in range(len(values))]
        self.eigenvalues = pd.Series(values.clip(0), names)
        self.ratios = self.eigenvalues / self.eigenvalues.sum()
        self.eigenvectors = pd.DataFrame(vectors, data.columns, names)
        self.loadings = self.eigenvectors * np.sqrt(self.eigenvalues)
        self.scores = self.scaled @ self.eigenvectors

    @property
    def correlations(self):
        return self.scores.apply(self.data.corrwith)

    @property
    def cos2(self):
        return self.correlations**2

    @property
    def contributions(self):
        return 100 * self.loadings**2 / (self.loadings**2).sum()

    def compute_residuals(self, k):
        return self.scaled - self.scores.iloc[:, :k] @ self.eigenvectors.iloc[:, :k].T

    def reconstruct_data(self, k):
        return self.data - self.compute_residuals(k) * self.divisors

    def compute_distances(self, k):
        """Return Hotelling's T² (n,) and the squared residual Q (n,) for k components."""
        scores = self.scores.iloc[:, :k]
        return (scores**2 / scores.var()).sum(axis=1), (self.compute_residuals(k) ** 2).sum(axis=1)

    def compute_limits(self, k, level):
        """Return the beta quantile for T² and the moment-matched gamma quantile for Q."""
        n, (_, q) = len(self.data), self.compute_distances(k)
        return (
            (n - 1) ** 2 / n * stats.beta.ppf(level, k / 2, (n - k - 1) / 2),
            stats.gamma.ppf(level, q.mean() ** 2 / q.var(), scale=q.var() / q.mean()),
        )

    def rotate_two_loadings(self):
        """Return the varimax rotation (p, 2) of PC1 and PC2, by a search over the rotation angle."""
        loadings = self.loadings.iloc[:, :2]
        normalised = loadings.div(np.linalg.norm(loadings, axis=1), axis=0).to_numpy()

        def build_rotation(angle):
            return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])

        def compute_loss(angles):
            return -((normalised @ build_rotation(angles[0])) ** 2).var(axis=0).sum()

        angle = optimize.brute(compute_loss, [(0, np.pi / 2)], Ns=2000)[0]
        rotated = loadings @ build_rotation(angle)
        rotated = rotated[(rotated**2).sum().sort_values(ascending=False).index]
        return rotated * np.sign(rotated.max() + rotated.min())

    def bootstrap(self, k, draw_count=1000):
        """Return eigenvalues (draws, k) and loadings (draws, p, k) of resamples, matched to this fit."""
        rng, values = np.random.default_rng(1), self.data.to_numpy()
        eigenvalue_draws, loading_draws = [], []
        for _ in range(draw_count):
            eigenvalues, vectors = np.linalg.eigh(np.corrcoef(rng.choice(values, len(values)).T))
            cosines = self.eigenvectors.to_numpy()[:, :k].T @ vectors
            rows, matches = optimize.linear_sum_assignment(np.abs(cosines), maximize=True)
            eigenvalue_draws.append(eigenvalues[matches])
            signs = np.sign(cosines[rows, matches])
            loading_draws.append(vectors[:, matches] * signs * np.sqrt(eigenvalues[matches]))
        return np.array(eigenvalue_draws), np.array(loading_draws)


def make_plots(row_count=60):
    """Six features, a row name, a categorical label with unequal groups and a numeric label."""
    frame = make_measurements(row_count, 6)
    frame.loc[::12, "site"] = "south"
    frame["age"] = (frame["width"] + np.random.default_rng(1).normal(0, 5, row_count)).round(2)
    frame.insert(0, "name", [f"plot {index + 1}" for index in range(row_count)])
    return frame


def analyse_plots(frame, **options):
    return analyse_content(frame, labels=["site", "age"], row_names="name", **options)


def fit_reference(frame, **options):
    return ReferencePCA(frame.set_index("name")[FEATURES], **options)


def make_spectra():
    """Thirty smooth curves at 25 wavelengths, from 400 to 640."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(30, 25)).cumsum(axis=1) + rng.normal(0, 9, (30, 1))
    return pd.DataFrame(values, columns=[f"nm{400 + 10 * index}" for index in range(25)])


def make_classifier(component_count):
    return make_pipeline(StandardScaler(), PCA(component_count), LinearDiscriminantAnalysis())


def compute_associations(frame, scores):
    """Return η² of `site` and r² of `age` with each column of `scores`."""
    group_means = scores.groupby(frame["site"].to_numpy()).transform("mean")
    age = frame.set_index("name")["age"]
    return pd.DataFrame({"site": group_means.var() / scores.var(), "age": scores.corrwith(age) ** 2}).T


def assert_close(actual, expected, atol=1e-9):
    actual, expected = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    np.testing.assert_allclose(actual, expected, rtol=1e-7, atol=atol, strict=True)


def assert_table_close(actual, expected):
    assert (list(actual.index), list(actual.columns)) == (list(expected.index), list(expected.columns))
    assert_close(actual, expected)


def find_leading_names(table, count):
    """Return the `count` rows with the best rank in any column, the longest first."""
    ranks = table.abs().rank(ascending=False) + np.linspace(0, 0.5, table.shape[1])
    return list((table.loc[ranks.min(axis=1).nsmallest(count).index] ** 2).sum(axis=1).nlargest(count).index)
