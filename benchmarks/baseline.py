"""The release that benchmarks are run beside, installed once from this checkout's history."""

import subprocess
import sys
from pathlib import Path

import platformdirs

from benchmarks.nginx import CHECKOUT

TITLE, COMMIT = "1.0.0", "1483253"


def checkout() -> Path:
    """Its files, with a `.venv` made by this Python."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}-{Path(sys.base_prefix).name}"
    folder = platformdirs.user_cache_path("fiveaces") / f"baseline-{COMMIT}-{python}"
    if not folder.exists():
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", CHECKOUT, folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", COMMIT], cwd=folder, check=True)
    make = ["make", "--silent", ".venv/.runs", f"PYTHON={sys.executable}"]
    subprocess.run(make, cwd=folder, stdout=sys.stderr, check=True)
    return folder
