"""Requests that the window makes for the person's eyes. No tool leads to them."""

from msgspec import Struct

from helper.api.frames import Request, Result
from helper.api.setup import Secret


class SiteCode(Struct, frozen=True):
    email_id: str
    # The address alone: a display name proves nothing.
    sender: str
    code: Secret


class FoundCode(Result):
    found: SiteCode | None = None


class FindSiteCode(Request[FoundCode], frozen=True):
    """The fresh code that a site's own domain has sent, in a mail that passed DMARC."""

    host: str
    # It waits this long for the answer to be another than the mail `known`, where "" is none.
    wait_s: int = 0
    known: str = ""


class Subjects(Result):
    # By email id. One that names no mail is left out.
    subjects: dict[str, str]


class SubjectsOf(Request[Subjects], frozen=True):
    email_ids: tuple[str, ...]
