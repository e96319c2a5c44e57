"""Print every measurement as a Markdown table, or those of the parts named on the command line."""

import compileall
import importlib
import os
import platform
import sys

MODULES = [
    "fits",
    "uploads",
    "clicks",
    "pages",
    "command",
    "methods",
    "classroom",
    "frames",
    "limits",
    "growth",
]

# As after an installation, and as the peers have it, no process should spend time on compiling.
for package in ("pca_core", "pca_lens"):
    compileall.compile_dir(package, quiet=1)

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or MODULES:
    module = importlib.import_module(f"benchmarks.{name}")
    print(
        f"\n{module.__doc__.splitlines()[0]}\n\n| Work | Times | Result | Target | |\n|---|---|---|---|---|"
    )
    for result in module.run_benchmark():
        print(result, flush=True)
