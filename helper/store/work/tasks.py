"""What the journal can hold. Values are absolute, so doing a task twice is doing it once. They are stored."""

from msgspec import Struct


class Change(Struct, tag=True, omit_defaults=True, frozen=True):
    mail: int
    # Bits of Flag.
    set_flags: int = 0
    clear_flags: int = 0
    add_labels: tuple[str, ...] = ()
    remove_labels: tuple[str, ...] = ()
    # Both folders, or neither.
    source: int | None = None
    destination: int | None = None
    # A copy, not a move. It takes back a move to a folder that had the mail already.
    keeps_source: bool = False
    # The change that takes this one back.
    inverse: "Change | None" = None

    @property
    def flags_alone(self) -> "Change":
        """Equal for all mails whose flags and labels change alike."""
        return Change(0, self.set_flags, self.clear_flags, self.add_labels, self.remove_labels)

    @property
    def alters_flags(self) -> bool:
        return self.flags_alone != Change(0)

    def then(self, later: "Change") -> "Change":
        """Both in one. Where they disagree, the later holds."""
        settled = {label.lower() for label in (*later.add_labels, *later.remove_labels)}
        route = self if later.destination is None else later
        return Change(
            self.mail,
            self.set_flags & ~later.clear_flags | later.set_flags,
            self.clear_flags & ~later.set_flags | later.clear_flags,
            (*(label for label in self.add_labels if label.lower() not in settled), *later.add_labels),
            (*(label for label in self.remove_labels if label.lower() not in settled), *later.remove_labels),
            route.source,
            route.destination,
            route.keeps_source,
        )


class Upload(Struct, tag=True, omit_defaults=True):
    """Files a mail that Maho made. The journal holds its bytes."""

    mail: int
    folder: int
    flags: int
    message_id: str
    # The SMTP server may file a copy of its own, and there must be just one.
    unless_filed: bool = False


class Expunge(Struct, tag=True):
    """Removes a draft that was replaced or sent."""

    mail: int
    folder: int


class MakeFolder(Struct, tag=True):
    parts: tuple[str, ...]


Task = Change | Upload | Expunge | MakeFolder
