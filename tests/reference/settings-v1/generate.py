"""Write the settings files here, and the results under them. Run it with PCA Lens 0.1.0 on PYTHONPATH."""

import json
from pathlib import Path

import pca_lens
from pca_lens.analysis import analyse
from pca_lens.export import settings
from pca_lens.options import Options
from pca_lens.reading import Source

DIRECTORY = Path(__file__).parent
CASES = {
    "filters": (
        "plots.csv",
        {
            "separator": "comma",
            "labels": ["heat"],
            "exclude": ["speed"],
            "row_names": "name",
            "keep": [["site", ["east", "north"]]],
            "ranges": [["mass", 0, 1000]],
            "rows": "1-22",
            "leave_out": "4",
            "groups": [["first", "1-7"]],
            "missing": "mean",
            "missing_codes": [-999],
            "transform": "log",
            "scale": "pareto",
            "convention": "factominer",
            "flip": [2],
        },
    ),
    "transposed": (
        "counts.csv",
        {
            "encoding": "utf-8",
            "decimal": "comma",
            "skip_rows": 1,
            "header_rows": 1,
            "transpose": True,
            "keep_totals": True,
            "merge_case": True,
            "normalise": "total",
            "transform": "log2p1",
            "top": 12,
        },
    ),
    "defaults": ("counts.csv", {}),
    "images": ("../../../data/digits.csv", {"images": True, "image_width": 8}),
}

assert pca_lens.__version__ == "0.1.0"
expected = {}
for name, (file, choices) in CASES.items():
    study = analyse(Source.at(DIRECTORY / file), Options.of(choices))
    (DIRECTORY / f"{name}.json").write_bytes(settings.dump(study))
    expected[name] = {"file": file, "scores": study.scores(2)[:8].round(10).tolist()}
(DIRECTORY / "expected.json").write_text(json.dumps(expected) + "\n")
