"""The code that a page's site has just sent, for the window to offer."""

import time

from helper.api.ids import Kind
from helper.api.limits import LIMITS
from helper.api.presence import FindSiteCode, FoundCode, SiteCode
from helper.api.setup import Secret
from helper.message.authentication import authenticated_sender
from helper.message.codes import find_code
from helper.message.domains import site_of, spellings
from helper.operations.context import Context
from helper.operations.reads.codes import newest_arrivals
from helper.operations.view import View
from helper.store.records import COUNTER_BITS, StoredMail


def find_site_code(context: Context, request: FindSiteCode) -> FoundCode:
    site, found = site_of(request.host), None
    for _ in context.attempts(min(request.wait_s, LIMITS.wait_s)):
        # An import's headers are whatever its files say.
        with context.views([copy for copy in context.copies() if copy.account.imap]) as views:
            found = _newest_code(views, site) if site else None
        if (found.email_id if found else "") != request.known:
            break
    return FoundCode(found=found)


def _newest_code(views: list[View], site: str) -> SiteCode | None:
    since = int(time.time()) - LIMITS.fill_code_age_s
    for view, mail in newest_arrivals(views, spellings(site), since):
        # By its Date too: a signed mail passes DMARC again whenever someone sends it again.
        if mail.key >> COUNTER_BITS < since or not _is_from_site(view, mail, site):
            continue
        parsed = view.reader.parsed(mail)
        finding = find_code(parsed.subject, parsed.body)
        if finding.code:
            return SiteCode(Kind.EMAIL.spell(view.account.id, mail.id), mail.sender, Secret(finding.code))
        if finding.link or finding.ambiguous:
            break  # It has replaced any older code.
    return None


def _is_from_site(view: View, mail: StoredMail, site: str) -> bool:
    assert view.account.imap
    return (
        site_of(mail.sender.rpartition("@")[2]) == site
        and view.own_folders.isdisjoint(home.id for home in view.reader.homes(mail.key))
        and authenticated_sender(view.reader.raw(mail), view.account.imap.host) == mail.sender
    )
