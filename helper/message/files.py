"""The files in a mail, with their bytes."""

from collections.abc import Iterator

from msgspec import Struct

from helper.message.content import list_attachments, shown_parts
from helper.message.mime import Part, read_tree
from helper.message.model import Attachment


class File(Struct, frozen=True):
    filename: str
    type: str
    content: bytes
    charset: str = ""


def attached_files(raw: bytes, listed: list[Attachment]) -> dict[str, File]:
    """The files of `listed`, which is the parsed mail's attachments, by id."""
    files = iter(every_file(raw))
    # They are in the same order, with the body's pictures between them.
    return {
        attachment.id: next(file for file in files if _is_described_by(file, attachment))
        for attachment in listed
    }


def every_file(raw: bytes) -> list[File]:
    """Attachments, and the pictures in the body too."""
    top = read_tree(raw, [])
    shown = shown_parts(top)
    listed = iter(list_attachments(top, shown, [], has_text=False))
    wanted, files = next(listed, None), []
    for part in leaves(top):
        if wanted and part not in shown and (file := _file(part)) and _is_described_by(file, wanted):
            files.append(file)
            wanted = next(listed, None)
    return files


def leaves(part: Part) -> Iterator[Part]:
    if not part.children:
        yield part
    for child in part.children:
        yield from leaves(child)


def _file(part: Part) -> File | None:
    for described in list_attachments(part, [], [], has_text=False):
        return File(described.filename, part.type, part.content(), part.parameter("charset"))
    return None


def _is_described_by(file: File, attachment: Attachment) -> bool:
    return (file.filename, file.type, len(file.content)) == (
        attachment.filename,
        attachment.type,
        attachment.size,
    )
