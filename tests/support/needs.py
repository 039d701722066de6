"""Things that a machine may lack. CI installs them, and there a lack is a failure."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT.parent / "shared" / "samples"

DEBIAN_DOCS = {
    "python": Path("/usr/share/doc/python3.11/html"),
    "sqlite": Path("/usr/share/doc/sqlite3"),
    "postgresql": Path("/usr/share/doc/postgresql-doc-15/html"),
    "git": Path("/usr/share/doc/git-doc"),
    "debian-zh": Path("/usr/share/debian-reference"),
}


def lacking(reason):
    if os.environ.get("CLAIMWIKI_TEST_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


def samples(folder):
    """A folder of other people's sample files, which are never part of this repository."""
    if not (SAMPLES / folder).is_dir():
        pytest.skip("../shared/samples is not beside this checkout")
    return SAMPLES / folder


def debian_docs():
    if not all(any(folder.glob("*.html")) for folder in DEBIAN_DOCS.values()):
        lacking("Debian's documentation packages are not installed (.ci/run lists them)")
    return DEBIAN_DOCS


def chromium():
    return shutil.which("chromium") or lacking("chromium is not on PATH")


def python39():
    """The oldest Python that the verifier supports."""
    found = shutil.which(os.environ.get("CLAIMWIKI_TEST_PYTHON39", "python3.9"))
    if not found or subprocess.run([found, "-V"], capture_output=True).returncode:
        lacking("Python 3.9 is neither on PATH nor named by CLAIMWIKI_TEST_PYTHON39")
    return found
