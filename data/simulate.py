"""Write the simulated tables from fixed seeds: python data/simulate.py"""

from pathlib import Path

import numpy as np
import pandas as pd


def simulate_counts(seed: int = 1, gene_count: int = 2000) -> pd.DataFrame:
    """Return negative binomial counts of genes (rows) in 4 control and 4 treated samples of unequal depth."""
    rng = np.random.default_rng(seed)
    means = rng.lognormal(4, 2, (gene_count, 1))
    log2_fold_changes = rng.normal(0, 1.2, (gene_count, 1)) * (rng.random((gene_count, 1)) < 0.1)
    is_treated, depths = np.repeat([0, 1], 4), np.array([0.5, 1.9, 0.8, 1.3, 1.7, 0.6, 1.1, 0.9])
    dispersion = 0.03
    expected = means * 2 ** (log2_fold_changes * is_treated) * depths
    counts = rng.poisson(rng.gamma(1 / dispersion, expected * dispersion))
    samples = [f"{group}_{number}" for group in ("control", "treated") for number in range(1, 5)]
    genes = pd.Index([f"gene{number:04}" for number in range(1, gene_count + 1)], name="gene")
    return pd.DataFrame(counts, genes, samples).reset_index()


def simulate_spectra(seed: int = 2, row_count: int = 60) -> pd.DataFrame:
    """Return near-infrared absorbances of grain, with light scatter, and each sample's protein content."""
    rng = np.random.default_rng(seed)
    wavelengths = np.arange(1100, 2501, 10)

    def compute_band(centre: float, width: float) -> np.ndarray:
        return np.exp(-0.5 * ((wavelengths - centre) / width) ** 2)

    is_durum = np.arange(row_count) % 2 == 1
    protein, moisture = rng.normal(11.5 + 2.5 * is_durum, 1.0), rng.normal(12, 1.0, row_count)
    absorbances = (
        np.outer(protein, 0.006 * compute_band(1510, 35) + 0.012 * compute_band(2180, 45))
        + np.outer(moisture, 0.012 * compute_band(1450, 45) + 0.025 * compute_band(1940, 45))
        + np.outer(95 - protein - moisture, 0.002 * compute_band(1200, 35) + 0.004 * compute_band(2100, 60))
        + wavelengths / 4000
    )
    gains, offsets = rng.normal(1, 0.04, (row_count, 1)), rng.normal(0, 0.015, (row_count, 1))
    measured = gains * absorbances + offsets + rng.normal(0, 0.0005, absorbances.shape)
    descriptions = {
        "sample": [f"S{number:02}" for number in range(1, row_count + 1)],
        "variety": np.where(is_durum, "durum", "common"),
        "protein": protein.round(2),
    }
    return pd.DataFrame(descriptions).join(pd.DataFrame(measured.round(4), columns=wavelengths.astype(str)))


def simulate_questionnaire(seed: int = 3, row_count: int = 300) -> pd.DataFrame:
    """Return answers from 1 to 5 to four items on each of three correlated traits, with age and gender."""
    rng = np.random.default_rng(seed)
    age = rng.integers(18, 70, row_count)
    traits = rng.multivariate_normal(np.zeros(3), [[1, 0.3, -0.3], [0.3, 1, 0], [-0.3, 0, 1]], row_count)
    traits[:, 2] -= (age - age.mean()) / 40
    columns = {"age": age, "gender": rng.choice(["female", "male"], row_count)}
    for name, trait in zip(("sociable", "organised", "anxious"), traits.T, strict=True):
        for number, loading in enumerate((0.8, 0.75, 0.65, -0.7), 1):  # the last item is reverse-worded
            response = loading * trait + np.sqrt(1 - loading**2) * rng.normal(size=row_count)
            columns[f"{name}_{number}"] = 1 + np.digitize(response, [-1.3, -0.5, 0.3, 1.2])
    return pd.DataFrame(columns)


SIMULATIONS = {
    "counts": simulate_counts,
    "spectra": simulate_spectra,
    "questionnaire": simulate_questionnaire,
}

if __name__ == "__main__":
    for kind, simulate in SIMULATIONS.items():
        simulate().to_csv(Path(__file__).with_name(f"simulated-{kind}.csv"), index=False, lineterminator="\n")
