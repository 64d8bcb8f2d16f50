"""The programs that Maho is timed beside. Each has a HOME of its own, and knows only this Dovecot."""

import os
from pathlib import Path

# `make bench` installs here.
PEERS = Path(__file__).resolve().parents[2] / ".venv" / "peers"


def environment(home: Path) -> dict[str, str]:
    home.mkdir(exist_ok=True)
    return {"HOME": str(home), "PATH": os.environ["PATH"], "TZ": "UTC", "LC_ALL": "C"}
