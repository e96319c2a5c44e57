"""The locations of the app's own files: inside the package once installed, beside it in a clone."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parent
_INSTALLED_APP_DIRECTORY = PACKAGE_DIRECTORY / "_app"
APP_DIRECTORY = _INSTALLED_APP_DIRECTORY if _INSTALLED_APP_DIRECTORY.is_dir() else PACKAGE_DIRECTORY.parent

# The command passes its FILE to the dashboard in this environment variable, which no URL can set.
FILE_VARIABLE = "PCA_LENS_FILE"
COURSE_VARIABLE = "PCA_LENS_COURSE"  # likewise, the directory of --course
MEMORY_VARIABLE, DEFAULT_MEMORY_LIMIT_GB = "PCA_LENS_MAX_MEMORY", 4  # likewise, --max-memory

LOOPBACK_ADDRESSES = ("127.0.0.1", "localhost", "::1")
