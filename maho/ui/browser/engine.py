"""Chromium, set up for one profile."""

import os
from functools import cache

from PySide6.QtCore import QObject
from PySide6.QtWebEngineCore import QWebEngineProfile, QWebEngineProfileBuilder, QWebEngineSettings

from maho.profile.paths import Profile


@cache
def prepare_chromium() -> None:
    """Must run before the first web profile of any kind is made."""
    if os.geteuid() == 0:
        # Chromium refuses to start its sandbox as root.
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"


def open_web_profile(profile: Profile, owner: QObject) -> QWebEngineProfile:
    """Its pages must be deleted before it is."""
    prepare_chromium()
    builder = QWebEngineProfileBuilder()
    builder.setPersistentStoragePath(str(profile.web_directory / "storage"))
    builder.setCachePath(str(profile.web_directory / "cache"))
    builder.setPersistentPermissionsPolicy(QWebEngineProfile.PersistentPermissionsPolicy.AskEveryTime)
    web_profile = builder.createProfile(profile.name, owner)

    settings = web_profile.settings()
    # No page may start another program, or read the files beside it.
    settings.setUnknownUrlSchemePolicy(QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes)
    settings.setAttribute(QWebEngineSettings.WebAttribute.LocalContentCanAccessFileUrls, False)
    return web_profile
