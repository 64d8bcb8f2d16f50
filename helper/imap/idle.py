"""Waiting for news of the open folder."""

import select
import ssl
import time
from contextlib import suppress
from typing import Final

from helper.api.limits import LIMITS
from helper.imap.link import Link, Refused

_POLL_WITHOUT_IDLE_S: Final = 10


def wait_for_news(link: Link, seconds: float) -> bool:
    """Whether the open folder changed. It ends with a round trip, so a dead link shows."""
    with link.talking():
        if _has_news(link):
            return True
        if not link.offers("IDLE"):
            return _poll(link)
        # imapclient's IDLE fails on news before the go-ahead, misses news sent with it, and spins at EOF.
        tag = link.begin("IDLE")
        if not link.may_go_on(tag):
            with suppress(Refused):  # Signing in again would only be refused it again.
                link.finish(tag)
            return _poll(link)
        news = _has_news(link) or _take_buffered_line(link)
        if not news:
            select.select([link.client.socket()], [], [], seconds)
        link.imap.send(b"DONE\r\n")
        link.finish(tag)
        return news or _has_news(link)


def _poll(link: Link) -> bool:
    time.sleep(_POLL_WITHOUT_IDLE_S)
    link.imap.noop()
    return _has_news(link)


def _has_news(link: Link) -> bool:
    return not link.imap.untagged_responses.keys().isdisjoint(("EXISTS", "EXPUNGE", "FETCH"))


def _take_buffered_line(link: Link) -> bool:
    socket = link.client.socket()
    socket.setblocking(False)
    try:
        return bool(link.imap.readline())
    except ssl.SSLWantReadError:
        return False
    finally:
        socket.settimeout(LIMITS.network_timeout_s)
