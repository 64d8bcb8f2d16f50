"""A web profile that holds one mail, runs no script and reaches no network."""

import asyncio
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
from helper.api.frames import Request
from helper.api.limits import LIMITS
from helper.api.mail_page import GetInlinePicture, GetRemotePicture, MailPicture
from maho.ui.browser.engine import MAIL_SCHEMES, answer_job, prepare_chromium
from maho.ui.browser.identity import WEB_SCHEMES
from maho.ui.crossing import CoreLink

_POLICY: Final = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src cid: data: {remote}; base-uri 'none';"
    " form-action 'none'"
)
_FETCHED: Final = "maho-picture"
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
        # Web addresses, by the names of their stand-ins.
        self._fetched: dict[str, str] = {}
        self._numbers = itertools.count()
        # Each inline picture costs the helper a pass over the mail.
        self._inline_turns = asyncio.Semaphore()
        self._remote_turns = asyncio.Semaphore(LIMITS.concurrent_remote_pictures)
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
        policy = _POLICY.format(remote=f"http: https: {_FETCHED}:" * remote_pictures)
        head = (
            f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{policy}">'
            '<meta http-equiv="x-dns-prefetch-control" content="off">'
            '<meta name="referrer" content="no-referrer">'
        )
        self._email_id, self._document = email_id, (head + markup).encode()
        self.remote_pictures, self._fetched = remote_pictures, {}
        self.url = QUrl(f"maho-mail:{next(self._numbers)}")
        return self.url

    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        url = job.requestUrl()
        if url == self.url:
            answer_job(job, "text/html;charset=utf-8", self._document)
        elif url.scheme() == "cid":
            self._link.spawn(
                self._serve(job, GetInlinePicture(self._email_id, url.path()), self._inline_turns)
            )
        elif url.scheme() == _FETCHED and (address := self._fetched.get(url.path())):
            self._link.spawn(self._serve(job, GetRemotePicture(address), self._remote_turns))
        else:
            job.fail(QWebEngineUrlRequestJob.Error.UrlNotFound)

    def stand_in_for(self, url: QUrl) -> QUrl:
        """An address at which the helper fetches that picture. Chromium can't be kept to public ones."""
        name = str(next(self._numbers))
        self._fetched[name] = url.toEncoded().toStdString()
        return QUrl(f"{_FETCHED}:{name}")

    async def _serve(
        self, job: QWebEngineUrlRequestJob, request: Request[MailPicture], turns: asyncio.Semaphore
    ) -> None:
        # Chromium deletes a job once it no longer wants the answer.
        async with turns:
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
        is_picture = info.resourceType() == _Resource.ResourceTypeImage
        if is_picture and sealed.remote_pictures and url.scheme() in WEB_SCHEMES:
            info.redirect(sealed.stand_in_for(url))
        else:
            info.block(not (url == sealed.url or (is_picture and url.scheme() in ("cid", "data", _FETCHED))))
