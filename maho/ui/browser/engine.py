"""Chromium, set up for one profile."""

import os
from functools import cache
from typing import Final

import shiboken6
from PySide6.QtCore import QBuffer, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWebEngineCore import (
    QWebEngineProfile,
    QWebEngineProfileBuilder,
    QWebEngineSettings,
    QWebEngineUrlRequestJob,
    QWebEngineUrlScheme,
)

from maho.profile.paths import Profile
from maho.ui.browser.site_data import cache_of, remove_doomed_stores, storage_of

DIALOG_SCHEME: Final = "maho-dialog"

_Attribute = QWebEngineSettings.WebAttribute

# Only the profile that shows a mail answers them.
MAIL_SCHEMES: Final = (b"maho-mail", b"maho-picture", b"cid")


@cache
def prepare_chromium() -> None:
    """Must run before the first web profile of any kind is made."""
    if os.geteuid() == 0:
        # Chromium refuses to start its sandbox as root.
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
    scheme, flag = QWebEngineUrlScheme(DIALOG_SCHEME.encode()), QWebEngineUrlScheme.Flag
    scheme.setFlags(flag.SecureScheme | flag.CorsEnabled | flag.ContentSecurityPolicyIgnored)
    QWebEngineUrlScheme.registerScheme(scheme)
    for name in MAIL_SCHEMES:
        QWebEngineUrlScheme.registerScheme(QWebEngineUrlScheme(name))


def open_web_profile(profile: Profile, owner: QObject) -> QWebEngineProfile:
    """Its pages must be deleted before it is."""
    prepare_chromium()
    remove_doomed_stores(profile)
    builder = QWebEngineProfileBuilder()
    builder.setPersistentStoragePath(str(storage_of(profile)))
    builder.setCachePath(str(cache_of(profile)))
    # Maho remembers the answers itself, as Qt would forget those about the camera and microphone.
    builder.setPersistentPermissionsPolicy(QWebEngineProfile.PersistentPermissionsPolicy.AskEveryTime)
    web_profile = builder.createProfile(profile.name, owner)

    settings = web_profile.settings()
    # No page may start another program, or read the files beside it.
    settings.setUnknownUrlSchemePolicy(QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes)
    settings.setAttribute(_Attribute.LocalContentCanAccessFileUrls, False)
    settings.setAttribute(_Attribute.FullScreenSupportEnabled, True)
    settings.setAttribute(_Attribute.ScrollAnimatorEnabled, True)
    _SchemeFollower(web_profile)
    return web_profile


def answer_job(job: QWebEngineUrlRequestJob, media_type: str, content: bytes) -> None:
    """For Maho's own schemes. Qt deletes a job once its page no longer wants the answer."""
    if shiboken6.isValid(job):
        buffer = QBuffer(job)
        buffer.setData(content)
        job.reply(media_type.encode(), buffer)


class _SchemeFollower(QObject):
    """Qt tells pages of light and dark only along with a setting, so one is set to what it already is."""

    def __init__(self, profile: QWebEngineProfile) -> None:
        super().__init__(profile)
        self._settings = profile.settings()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._nudge)

    def _nudge(self) -> None:
        self._settings.setAttribute(_Attribute.ForceDarkMode, False)
