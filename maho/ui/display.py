"""Whether windows can be shown. It imports no Qt."""

import os
import sys
from typing import Final

_UNSEEN_PLATFORMS: Final = ("offscreen", "minimal")


def has_display() -> bool:
    """Qt has somewhere to put a window. Whoever names a platform is taken at their word."""
    names = ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
    return sys.platform == "darwin" or any(map(os.environ.get, names))


def has_real_display() -> bool:
    """A person could see that window."""
    return has_display() and not os.environ.get("QT_QPA_PLATFORM", "").startswith(_UNSEEN_PLATFORMS)
