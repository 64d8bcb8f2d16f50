"""What the journal can hold. Values are absolute, so doing a task twice is doing it once. They are stored."""

from msgspec import Struct


class Change(Struct, tag=True, omit_defaults=True):
    mail: int
    # Bits of Flag.
    set_flags: int = 0
    clear_flags: int = 0
    add_labels: tuple[str, ...] = ()
    remove_labels: tuple[str, ...] = ()
    # Both folders, or neither.
    source: int | None = None
    destination: int | None = None
    # The change that takes this one back.
    inverse: "Change | None" = None


class Upload(Struct, tag=True, omit_defaults=True):
    """Files a mail that Maho made. The journal holds its bytes."""

    mail: int
    folder: int
    flags: int
    message_id: str
    # The SMTP server may file a copy of its own, and there must be just one.
    unless_filed: bool = False


class Expunge(Struct, tag=True):
    """Removes a draft that was replaced or sent. Nothing else is ever deleted."""

    mail: int
    folder: int


class MakeFolder(Struct, tag=True):
    parts: tuple[str, ...]


Task = Change | Upload | Expunge | MakeFolder
