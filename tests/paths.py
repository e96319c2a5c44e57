from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).parents[1]
PAGE_NAMES = sorted(file.stem for file in PROJECT_DIRECTORY.glob("pages/*.py"))
