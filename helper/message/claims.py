"""Notes, while a mail is parsed, what `impostors` judges when it is read. Sync pays for this part alone."""

import re
import unicodedata

from helper.message.asides import without_asides

_DOMAIN = re.compile(r"(?<![\w@./-])(?:https?://)?(?:[\w-]++\.)+[^\W\d_][\w-]++(?![\w.-]{0,64}@)")
# Thai, Chinese and the like run straight into an address, with no space between.
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u109f\u2e80-\ud7ff]")
_DMARC_FAILED = re.compile(r"(?:^|;)\s*+dmarc\s*+=\s*+fail\b", re.IGNORECASE)


def comparable(text: str) -> str:
    """Text in which domains and addresses can be found and compared."""
    if text.isascii():
        return text.lower()
    return _UNSPACED_SCRIPT.sub(" ", unicodedata.normalize("NFKC", text).lower())


def domain_in(text: str) -> str:
    """The first thing like a domain in a link's text, with its scheme if it has one, or ""."""
    text = comparable(text)
    found = "." in text and _DOMAIN.search(text)
    return found[0] if found else ""


def reports_dmarc_failure(authentication_results: str) -> bool:
    if "fail" not in authentication_results.lower():
        return False
    return bool(_DMARC_FAILED.search(without_asides(authentication_results) or authentication_results))
