"""Finds a link that signs in, verifies an address or resets a password."""

import re
import unicodedata
from itertools import islice

from helper.api.limits import LIMITS
from helper.message.codes import words

_LEAD_CHARS = 300

_LINK = re.compile(r"https?://[!#-;=?-~]++")
_ACTION_IN_ADDRESS = re.compile(
    r"verif|confirm|activat|validat|reset|recover|magic|passw|sign.?in|log.?in|auth\b"
)
_PIECE = re.compile(r"(?:[?&]([\w-]{1,30})=)?([\w%.~+-]+)")
_SECRET_NAME = re.compile(r"token|code|key|otp|ticket|secret|nonce", re.IGNORECASE)
_TRACKING_NAME = re.compile(r"utm_|mc_|_hs|mkt_|ck_|ml_|vero_|trk|\w+clid$")
_ARTICLE = re.compile(r"/(?:articles?|help|hc|faqs?|kb|blog|docs)/")
_SENTENCE = re.compile(r"(?<=[.!])\s|。")
_RANDOM = re.compile(r"\d[A-Za-z]|[a-z][A-Z]+[a-z]{1,2}[A-Z]")


def sign_in_link(text: str) -> str:
    """The likeliest such link in `text`, whose first line is the subject, or ""."""
    subject = _folded(text.partition("\n")[0])
    subject_asks = bool(words.SIGN_IN_ACTION.search(subject)) and not words.NOT_SIGN_IN.search(subject)
    if not subject_asks and words.OTHER_BUSINESS.search(subject):
        return ""
    best, best_score, previous_end = "", 1, 0
    for match in islice(_LINK.finditer(text), LIMITS.otp_links):
        lead = text[max(previous_end, len(subject), match.start() - _LEAD_CHARS) : match.start()]
        link, previous_end = match[0].rstrip(".,;:!?)]'*"), match.end()
        path = "/" + link.split("/", 3)[-1] if link.count("/") > 2 else ""
        in_address = bool(_ACTION_IN_ADDRESS.search(path.lower()))
        if not ((subject_asks or in_address) and _carries_secret(path)):
            continue
        lead = _folded(lead).rstrip(" \n<([")
        label = lead.rpartition("\n\n")[2] if text[match.start() - 1] == "\n" else lead.rpartition("\n")[2]
        if words.NOT_SIGN_IN.search(f"{_after_advice_to_ignore(label)[-80:]} {path.lower()}"):
            continue
        # Any two of the three: a newsletter's tracked "Log in" link has only the one.
        in_label = bool(words.SIGN_IN_ACTION.search(label))
        score = subject_asks + in_label + in_address
        if score > best_score:
            best, best_score = link, score
    return best


def _carries_secret(path: str) -> bool:
    """Whether the address holds something that only this mail's reader has."""
    # The long name of an article is the same for everyone.
    is_article = _ARTICLE.search(path)
    return any(
        (len(value) >= 6 and _SECRET_NAME.search(name))
        or (len(value) >= 12 and not is_article and _RANDOM.search(value))
        for name, value in _PIECE.findall(path)
        if not _TRACKING_NAME.match(name)
    )


def _after_advice_to_ignore(label: str) -> str:
    """Drops "If you didn't ask for this, ignore it.", where another sentence leads to the link."""
    *earlier, last = _SENTENCE.split(label)
    return " ".join([*(sentence for sentence in earlier if not words.IGNORE_THIS.search(sentence)), last])


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
