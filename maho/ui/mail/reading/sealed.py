"""A web profile that holds one mail, runs no script and reaches nothing that the person didn't ask for."""

import asyncio
import ipaddress
import itertools
from typing import Final

import shiboken6
from PySide6.QtCore import QObject, QUrl
from PySide6.QtWebEngineCore import (
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
    QWebEngineUrlRequestJob,
    QWebEngineUrlSchemeHandler,
)

from helper.api.errors import MailError
from helper.api.mail_page import GetInlinePicture
from maho.ui.browser.engine import MAIL_SCHEMES, answer_job, prepare_chromium
from maho.ui.browser.identity import WEB_SCHEMES
from maho.ui.crossing import CoreLink

_POLICY: Final = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src cid: data: {remote}; base-uri 'none';"
    " form-action 'none'"
)
_LOCAL_NAMES: Final = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
_Attribute = QWebEngineSettings.WebAttribute
_Resource = QWebEngineUrlRequestInfo.ResourceType
_OFF: Final = (
    _Attribute.JavascriptEnabled,
    _Attribute.LocalStorageEnabled,
    _Attribute.DnsPrefetchEnabled,
    _Attribute.HyperlinkAuditingEnabled,
    _Attribute.AutoLoadIconsForPage,
    _Attribute.ErrorPageEnabled,
    _Attribute.FocusOnNavigationEnabled,
    _Attribute.NavigateOnDropEnabled,
    _Attribute.BackForwardCacheEnabled,
    _Attribute.PdfViewerEnabled,
)


class SealedProfile(QWebEngineUrlSchemeHandler):
    """The mail comes through a scheme of its own, since setHtml takes no more than 2 MB."""

    def __init__(self, link: CoreLink, parent: QObject) -> None:
        prepare_chromium()
        super().__init__(parent)
        self.url = QUrl()
        self.remote_pictures = False
        self._link = link
        self._email_id = ""
        self._document = b""
        self._numbers = itertools.count()
        # Each picture costs the helper a pass over the mail.
        self._one_picture = asyncio.Lock()
        self.profile = QWebEngineProfile(self)
        self.profile.setHttpCacheType(QWebEngineProfile.HttpCacheType.NoCache)
        self.profile.cookieStore().setCookieFilter(lambda _: False)
        self._guard = _Guard(self)
        self.profile.setUrlRequestInterceptor(self._guard)
        for scheme in MAIL_SCHEMES:
            self.profile.installUrlSchemeHandler(scheme, self)
        settings = self.profile.settings()
        settings.setUnknownUrlSchemePolicy(
            QWebEngineSettings.UnknownUrlSchemePolicy.AllowUnknownUrlSchemesFromUserInteraction
        )
        for attribute in _OFF:
            settings.setAttribute(attribute, False)

    def hold(self, email_id: str, markup: str, *, remote_pictures: bool) -> QUrl:
        """Returns the one address that can now be loaded."""
        policy = _POLICY.format(remote="http: https:" * remote_pictures)
        head = (
            f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{policy}">'
            '<meta http-equiv="x-dns-prefetch-control" content="off">'
            '<meta name="referrer" content="no-referrer">'
        )
        self._email_id, self._document = email_id, (head + markup).encode()
        self.remote_pictures = remote_pictures
        self.url = QUrl(f"maho-mail:{next(self._numbers)}")
        return self.url

    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        if job.requestUrl() == self.url:
            answer_job(job, "text/html;charset=utf-8", self._document)
        elif job.requestUrl().scheme() == "cid":
            self._link.spawn(
                self._serve_picture(job, GetInlinePicture(self._email_id, job.requestUrl().path()))
            )
        else:
            job.fail(QWebEngineUrlRequestJob.Error.UrlNotFound)

    async def _serve_picture(self, job: QWebEngineUrlRequestJob, request: GetInlinePicture) -> None:
        # Chromium deletes a job once it no longer wants the answer.
        async with self._one_picture:
            try:
                picture = await self._link.ask(request) if shiboken6.isValid(job) else None
            except MailError:
                picture = None
        if picture:
            answer_job(job, picture.type, picture.content)
        elif shiboken6.isValid(job):
            job.fail(QWebEngineUrlRequestJob.Error.UrlNotFound)


class _Guard(QWebEngineUrlRequestInterceptor):
    """Holds even if the sanitiser and the content security policy both fail."""

    def __init__(self, sealed: SealedProfile) -> None:
        super().__init__(sealed)
        self._sealed = sealed

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        url, sealed = info.requestUrl(), self._sealed
        within_reach = url.scheme() in ("cid", "data") or (sealed.remote_pictures and is_on_the_web(url))
        is_picture = info.resourceType() == _Resource.ResourceTypeImage
        info.block(not ((is_picture and within_reach) or url == sealed.url))


def is_on_the_web(url: QUrl) -> bool:
    """Going by its spelling. A mail must not send requests to this machine, a router or a printer."""
    if url.scheme() not in WEB_SCHEMES:
        return False
    host = url.host().rstrip(".")
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_LOCAL_NAMES)
