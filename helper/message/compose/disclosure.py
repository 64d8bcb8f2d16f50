"""All that a mail's bytes would tell a recipient. Reading shows one version of a mail; this shows each."""

import re
from typing import Final, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.characters import single_line, visible_text
from helper.message.compose.content import MAIL_TYPE
from helper.message.content import shown_parts
from helper.message.files import File, every_file, leaves
from helper.message.html.text import html_to_text
from helper.message.mime import Part, read_tree
from helper.message.model import ParsedMail
from helper.message.parse import parse
from helper.message.spelling import envelope_text, spelled

_CUT_SHORT: Final = {
    notices.MAIL_TOO_LARGE,
    notices.HEADERS_TOO_LARGE,
    notices.TOO_MANY_PARTS,
    notices.BODY_TOO_LONG,
    notices.HTML_TOO_LARGE,
}
_UNSEEN: Final = {notices.HIDDEN_TEXT, notices.INVISIBLE_CHARACTERS, notices.STYLES_TOO_LARGE}
_PARTED_WORDS: Final = 200
_WORD: Final = re.compile(r"\w+")


class Disclosure(NamedTuple):
    mail: ParsedMail
    body: str
    links: list[str]
    # Each with all that it says, if it is a mail.
    files: list[tuple[File, str]]
    warnings: list[str]


def disclose(raw: bytes, *, composed_here: bool) -> Disclosure:
    """Our own HTML is rendered from the plain version, so that one says it all."""
    return _disclose(raw, composed_here, depth=0)


def _disclose(raw: bytes, composed_here: bool, depth: int) -> Disclosure:
    mail, top = parse(raw), read_tree(raw, [])
    if _CUT_SHORT.intersection(mail.warnings) or depth > LIMITS.nested_mails:
        raise _too_much()
    warnings = [notice for notice in mail.warnings if notice not in _UNSEEN]
    versions = _versions(top)
    body = (
        _text(shown_parts(top, prefer="text/plain")[0]) if composed_here else _all_told(mail.body, versions)
    )
    if len(body) > LIMITS.body_chars:
        raise _too_much()
    if _UNSEEN.intersection(mail.warnings) or not (composed_here or _says_all(body, versions)):
        warnings.append("It holds hidden text or invisible characters, which go out but aren't shown here.")
    files = [(file, _attached_mail(file, warnings, depth)) for file in every_file(raw)]
    links = [link for part in versions if part.type == "text/html" for link in _links(part.text())]
    return Disclosure(mail, body, list(dict.fromkeys(links)), files, list(dict.fromkeys(warnings)))


def _versions(top: Part) -> list[Part]:
    shown = shown_parts(top)
    return [
        part
        for part in leaves(top)
        if part in shown
        or (
            (part.type.startswith("text/") or part.type.endswith("html"))
            and not part.filename()
            and not part.is_marked_attached
        )
    ]


def _all_told(body: str, versions: list[Part]) -> str:
    texts, said = [body], " ".join(_WORD.findall(body))
    for text in map(_text, versions):
        if " ".join(_WORD.findall(text)) not in said:
            texts.append(f"[Some mail programs show this version instead:]\n{text}")
    return "\n\n".join(texts)


def _says_all(body: str, versions: list[Part]) -> bool:
    """Stricter than reading, which passes over a preheader without a word."""
    shown = set(_WORD.findall(body.casefold()))
    for part in versions:
        if part.type.endswith("html"):
            document = LexborHTMLParser(part.text()[: LIMITS.html_bytes])
            document.strip_tags(["head", "style", "script"])
            alts = [node.attrs.sget("alt") for node in document.css("[alt]")]
            words = set(_WORD.findall(" ".join([document.text(separator=" "), *alts]).casefold()))
            # Markup can part a word, so a piece of a shown word counts as shown.
            joined = " ".join(shown)
            if len(words := words - shown) > _PARTED_WORDS or any(word not in joined for word in words):
                return False
    return True


def _text(part: Part) -> str:
    if part.type.endswith("html"):
        return html_to_text(part.text()[: LIMITS.html_bytes], [])
    return visible_text(part.text(), []).rstrip()


def _links(html: str) -> list[str]:
    nodes = LexborHTMLParser(html[: LIMITS.html_bytes]).css("[href], [src]")
    addresses = (single_line(node.attrs.sget("href") or node.attrs.sget("src"), []) for node in nodes)
    return [address for address in addresses if address and not address.startswith(("cid:", "data:", "#"))]


def _attached_mail(file: File, warnings: list[str], depth: int) -> str:
    if file.type != MAIL_TYPE and not file.filename.lower().endswith(".eml"):
        return ""
    inner = _disclose(file.content, False, depth + 1)
    warnings += [f"In an attached mail: {warning}" for warning in inner.warnings]
    bcc = f"\nBcc: {spelled(inner.mail.bcc)}" if inner.mail.bcc else ""
    attached = [f"[Attached: {one.filename or one.type}]\n{text}".rstrip() for one, text in inner.files]
    return "\n\n".join([envelope_text(inner.mail) + bcc, inner.body, *attached])


def _too_much() -> MailError:
    return MailError(
        "This mail is too long or too deeply nested to be shown whole for approval. Shorten it, or leave out"
        " what it includes."
    )
