"""How long the command takes to start."""

import sys
from pathlib import Path

from benchmarks.measure import Row, process


def best(*command):
    return min(process(*command)[0] for _ in range(15)) * 1000


def run(scratch, quick):
    ours = best(Path(sys.executable).with_name("claimwiki"), "--help")
    bare = best(sys.executable, "-c", "import click")
    yield Row("`claimwiki --help`", ours, "`import click`", bare, "ms", "ratio", 2)
