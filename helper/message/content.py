"""Sorts a mail's parts into what a person is shown and what is attached."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from helper.message import notices
from helper.message.characters import single_line
from helper.message.mime import Part, read_top
from helper.message.model import Attachment

_BODY_TYPES = ("text/plain", "text/html", "text/enriched", "text/richtext")
_SEALED_TYPES = ("application/pkcs7-mime", "application/x-pkcs7-mime", "application/pgp-encrypted")
# A link to a part doesn't show it.
_EMBEDDED_CID = re.compile(r"""cid:(?<!href=cid:)(?<!href=["']cid:)([^\s"'<>)]+)""", re.IGNORECASE)
_OTHER_THAN_PICTURE = re.compile(
    r"\.(?!png|jpe?g|jfif|gif|bmp|webp|svg|tif|ico|heic|avif)[a-z0-9]{1,5}$", re.IGNORECASE
)


def shown_parts(part: Part, *, prefer: str = "text/html") -> list[Part]:
    """The text and HTML parts that make up the body, in order."""
    if not part.children:
        return [part] if part.type in _BODY_TYPES and not part.is_marked_attached else []
    if part.type == "multipart/related":
        return shown_parts(_related_root(part), prefer=prefer)
    groups = [shown for child in part.children if (shown := shown_parts(child, prefer=prefer))]
    if part.type == "multipart/alternative" and groups:
        return max(reversed(groups), key=lambda group: (_has(group, prefer), _has(group, "text/plain")))
    shown = [leaf for group in groups for leaf in group]
    # Text that has a file name and follows the body is a file.
    return shown[:1] + [leaf for leaf in shown[1:] if not leaf.filename()]


def list_attachments(
    top: Part, shown: list[Part], warnings: list[str], *, has_text: bool
) -> list[Attachment]:
    """The body's pictures count only when it has no text."""
    if shown == [top]:
        return []
    parts = attached_parts(top, shown, with_pictures=not has_text)
    if any(part.type in _SEALED_TYPES for part in parts):
        warnings.append(notices.SEALED)
    return [
        Attachment(str(number), filename_of(part, warnings), part.type, len(part.content()))
        for number, part in enumerate(parts, 1)
    ]


def attached_parts(top: Part, shown: list[Part], *, with_pictures: bool) -> list[Part]:
    """Every part but the body and its other versions."""
    parts = list(_unshown_leaves(top, set(shown), is_version=False))
    if not with_pictures and any(part.header("content-id") for part in parts):
        html = " ".join(part.text() for part in shown if part.type == "text/html")
        embedded = {unquote(cid) for cid in _EMBEDDED_CID.findall(html)}
        parts = [part for part in parts if not (part.content_id in embedded and _may_be_picture(part))]
    return parts


def _unshown_leaves(part: Part, shown: set[Part], *, is_version: bool) -> Iterator[Part]:
    for child in part.children:
        yield from _unshown_leaves(
            child, shown, is_version=is_version or part.type == "multipart/alternative"
        )
    if part in shown or part.type.startswith("multipart/"):
        return
    is_text = part.type in _BODY_TYPES or part.type.endswith("html")
    if not (is_version and is_text) or part.is_marked_attached or part.filename():
        yield part


def filename_of(part: Part, warnings: list[str]) -> str:
    filename = part.filename()
    if not filename and part.type == "message/rfc822":
        filename = (read_top(part.content(), []).subject or "mail") + ".eml"
    return single_line(filename, warnings)


def _related_root(related: Part) -> Part:
    """The part that `start` names, or else the first that can be shown."""
    start = related.parameter("start")
    return max(
        related.children,
        key=lambda part: (
            bool(start) and part.header("content-id") == start,
            part.type == "text/html" or bool(part.children),
            part.type in _BODY_TYPES,
        ),
    )


def _has(parts: list[Part], media_type: str) -> bool:
    return any(part.type == media_type for part in parts)


def _may_be_picture(part: Part) -> bool:
    if part.type == "application/octet-stream":
        return not _OTHER_THAN_PICTURE.search(part.filename())
    return part.type.startswith("image/")
