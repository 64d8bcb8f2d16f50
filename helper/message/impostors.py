"""Signs that a mail, or a link in it, isn't from whom it seems to be."""

import re
from urllib.parse import unquote

from helper.message import notices
from helper.message.claims import comparable
from helper.message.domains import ascii_host, site_of
from helper.message.model import NamedLink, ParsedMail

_ADDRESS = re.compile(r"(?<![\w.+=&'-])'?+([\w.+=&'-]++@[\w-]++(?>(?:\.[\w-]++)+))")
# As a browser reads it: a backslash is a slash, and the host follows the last @.
_WEB_ADDRESS = re.compile(r"(?:https?:[/\\]*+|//)(?:[^/\\?#]*@)?([^/\\?#:]*+)(.*)", re.IGNORECASE)
# Mail services that pass every link through a check of their own. The destination follows.
_GATEWAY = re.compile(
    r"https://(?:\w+\.safelinks\.protection\.outlook\.com/[\w/-]*\?url=|urldefense\.com/v3/__"
    r"|www\.google\.com/url\?q=)([^&]+)"
)
# Proofpoint's older form writes % as - and / as _.
_PROOFPOINT_V2 = re.compile(r"https://urldefense\.(?:proofpoint\.)?com/v2/url\?u=([^&]+)")
_PROOFPOINT_V2_MARKS = str.maketrans("-_", "%/")
# Mimecast shows only the destination's domain.
_MIMECAST = re.compile(r"https://(?:[\w-]++\.)+mimecast(?:protect)?\.com/s/[\w-]++\?domain=([^&]+)")
_COUNTS_CLICKS = re.compile(
    r"click|track|redir|\b(?:links?|trk|lnk|clk|ct|url\d*)\b|/(?:[a-z]|go|out|cl0)[/?]"
    r"|[=/?]https?(?::|%3a)|(?=[a-z]{0,19}\d)\w{20}"
)
# Written bare, these end the name of a file or a technology more often than that of a site.
_NOT_A_SITE = re.compile(
    r"\.(?:md|py|sh|rs|pl|pm|cc|so|ps|tf|mk|am|ac|zip|mov|java|name)$|^(?:(?:asp|ado|vb)\.net|socket\.io)$"
)
_RESERVED_SUFFIXES = (".example", ".test")


def sender_warnings(mail: ParsedMail) -> list[str]:
    is_newsletter = bool(mail.named_links) and (mail.bulk or "unsubscribe" in mail.body.lower())
    signs = {
        notices.DMARC_FAILED: mail.dmarc_failed,
        notices.NAME_POSES: _name_poses(mail),
        notices.LINK_MISLEADS: any(_misleads(link, mail, is_newsletter) for link in mail.named_links),
    }
    return [notice for notice, is_seen in signs.items() if is_seen]


def _name_poses(mail: ParsedMail) -> bool:
    if mail.sender is None:
        return False
    name, address = comparable(mail.sender.name), mail.sender.address.lower()
    # A list that rewrites From moves the author into the name.
    if mail.list_id and (" via " in name or any(who.address.lower() == address for who in mail.to + mail.cc)):
        return False
    return any(_mailbox(named) != _mailbox(address) for named in _ADDRESS.findall(name))


def _mailbox(address: str) -> tuple[str, str]:
    user, _, host = address.rpartition("@")
    return user.partition("+")[0], _registrable(host)


def _misleads(link: NamedLink, mail: ParsedMail, is_newsletter: bool) -> bool:
    target = _WEB_ADDRESS.match(_destination(link.address))
    if target is None or not _is_site(link.domain):
        return False
    named = _registrable(link.domain.rpartition("/")[2])
    host, rest = unquote(target[1]).lower(), target[2].lower()
    if named == _registrable(host):
        return False
    is_own = mail.sender is not None and named == _mailbox(mail.sender.address.lower())[1]
    may_count_clicks = (is_newsletter or is_own) and not mail.dmarc_failed
    is_disguised = f"{named}." in host or host[-1:].isdigit()
    return is_disguised or not (may_count_clicks and _COUNTS_CLICKS.search(host + rest))


def _destination(address: str) -> str:
    if wrapped := _GATEWAY.match(address):
        return unquote(wrapped[1])
    if wrapped := _PROOFPOINT_V2.match(address):
        return unquote(wrapped[1].translate(_PROOFPOINT_V2_MARKS))
    if wrapped := _MIMECAST.match(address):
        return f"//{wrapped[1]}"
    return address


def _is_site(domain: str) -> bool:
    if domain.startswith(("http://", "https://", "www.")) or domain.endswith(_RESERVED_SUFFIXES):
        return True
    return not _NOT_A_SITE.search(domain) and bool(site_of(domain, known_suffix=True))


def _registrable(host: str) -> str:
    return site_of(host) or ascii_host(host)
