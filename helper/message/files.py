"""The files in a mail, with their bytes."""

from collections.abc import Iterator

from msgspec import Struct

from helper.api.errors import MailError
from helper.message.content import attached_parts, filename_of, shown_parts
from helper.message.mime import Part, read_tree
from helper.message.model import ParsedMail


class File(Struct, frozen=True):
    filename: str
    type: str
    content: bytes
    charset: str = ""


def attached_files(raw: bytes, mail: ParsedMail) -> dict[str, File]:
    """The files of the parsed mail's attachments, by id."""
    files = _files(raw, with_pictures=not mail.body)
    if len(files) != len(mail.attachments):  # An earlier release parsed it.
        raise MailError("Maho is reading this mail again after an upgrade. Try again once syncing has ended.")
    return {attachment.id: file for attachment, file in zip(mail.attachments, files, strict=True)}


def every_file(raw: bytes) -> list[File]:
    """Attachments, and the pictures in the body too."""
    return _files(raw, with_pictures=True)


def leaves(part: Part) -> Iterator[Part]:
    if not part.children:
        yield part
    for child in part.children:
        yield from leaves(child)


def _files(raw: bytes, *, with_pictures: bool) -> list[File]:
    top = read_tree(raw, [])
    return [
        File(filename_of(part, []), part.type, part.content(), part.parameter("charset"))
        for part in attached_parts(top, shown_parts(top), with_pictures=with_pictures)
    ]
