"""Shortens sync's pauses in the processes that a test starts, so that it needn't wait for a pass."""

import os
from pathlib import Path


def hurry(set_variable=os.environ.__setitem__):
    """Python imports `sitecustomize` from this folder as it starts."""
    paths = [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]
    set_variable("PYTHONPATH", os.pathsep.join(filter(None, paths)))
