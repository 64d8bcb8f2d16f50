"""One process at a time has a profile open."""

from typing import BinaryIO

from helper.api.files import lock
from maho.errors import MahoError
from maho.profile.paths import Profile


class ProfileInUse(MahoError):
    pass


def open_profile(profile: Profile, *, instead: str = "") -> BinaryIO:
    """Holds the profile until the result is closed. `instead` is the place in Settings to point to."""
    profile.create()
    try:
        return lock(profile.lock_file, wait=False)
    except BlockingIOError:
        advice = f"Use {instead} in its window, or quit it first." if instead else "Quit it first."
        raise ProfileInUse(f"Maho is running with the profile {profile.name!r}. {advice}") from None
