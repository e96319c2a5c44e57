"""Write the bundled tables from scikit-learn's copies: python data/export.py"""

from pathlib import Path

import pandas as pd
from sklearn import datasets
from sklearn.utils import Bunch

TEN_POINTS = {
    "x1": [0.9, 2.4, 1.2, 0.5, 0.3, 1.8, 0.5, 0.3, 2.5, 1.3],
    "x2": [1.0, 2.6, 1.7, 0.7, 0.7, 1.4, 0.6, 0.6, 2.6, 1.1],
}


def labelled(bunch: Bunch, label: str) -> pd.DataFrame:
    table = pd.DataFrame(bunch.data, columns=bunch.feature_names)
    table[label] = bunch.target_names[bunch.target]
    return table


def simulate_rings() -> pd.DataFrame:
    points, codes = datasets.make_circles(400, noise=0.05, factor=0.3, random_state=0)
    table = pd.DataFrame(points.round(4), columns=["x", "y"])
    return table.assign(ring=["inner" if code else "outer" for code in codes])


def tables() -> dict[str, pd.DataFrame]:
    iris = labelled(datasets.load_iris(), "species")
    uci_iris = iris.copy()
    uci_iris.iloc[[34, 37], :4] = [4.9, 3.1, 1.5, 0.1]
    return {
        "iris": iris,
        "iris-uci": uci_iris,
        "breast-cancer": labelled(datasets.load_breast_cancer(), "diagnosis"),
        "digits": labelled(datasets.load_digits(), "digit").astype(int),
        "wine": labelled(datasets.load_wine(), "cultivar"),
        "rings": simulate_rings(),
        "ten-points": pd.DataFrame(TEN_POINTS),
    }


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(Path(__file__).with_name(f"{name}.csv"), index=False, lineterminator="\n")
