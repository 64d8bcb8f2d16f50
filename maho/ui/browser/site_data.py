"""Clearing what Chromium keeps for sites."""

import shutil
from pathlib import Path

from maho.profile.paths import Profile


def storage_of(profile: Profile) -> Path:
    return profile.web_directory / "storage"


def cache_of(profile: Profile) -> Path:
    return profile.web_directory / "cache"


def doom_stores(profile: Profile) -> None:
    """Qt can clear cookies while it runs, but not local storage or IndexedDB. Those go afterwards."""
    storage_of(profile).mkdir(parents=True, exist_ok=True)
    _marker(profile).touch()


def remove_doomed_stores(profile: Profile) -> None:
    """Chromium must not be running. Cookies are a file, so any set since then stay."""
    if _marker(profile).exists():
        for store in filter(Path.is_dir, storage_of(profile).iterdir()):
            shutil.rmtree(store, ignore_errors=True)
        _marker(profile).unlink()


def _marker(profile: Profile) -> Path:
    return storage_of(profile) / "doomed"
