"""Connecting to the profile's running browser. The bridge imports this, so it must load quickly."""

import socket
from pathlib import Path


def connect(path: Path) -> socket.socket:
    """Raises OSError while the browser is away."""
    link = socket.socket(socket.AF_UNIX)
    try:
        link.connect(str(path))
    except OSError:
        link.close()
        raise
    return link


def is_served(path: Path) -> bool:
    try:
        connect(path).close()
    except OSError:
        return False
    return True
