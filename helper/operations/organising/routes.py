"""What a move means where folders are labels."""

from collections.abc import Sequence

from msgspec.structs import replace

from helper.api.flags import Role
from helper.store.records import Folder, FolderKind
from helper.store.work.tasks import Change


def has_fixed_sent(folders: Sequence[Folder]) -> bool:
    """Whether Sent is a label that only Spam or Trash should take from a mail, as on Gmail."""
    return any(folder.kind in (FolderKind.LABEL, FolderKind.ALL) for folder in folders)


def moving(
    change: Change, homes: Sequence[Folder], source: Folder, destination: Folder, *, fixed_sent: bool
) -> Change:
    """`homes` are the mail's folders, the foremost first. It may turn out that there is nothing to move."""
    if source.kind == FolderKind.TAG:
        source = homes[0]
    if destination.kind == FolderKind.ALL:
        # To archive is to leave the inbox, and keep every label.
        source = next((home for home in homes if home.role == Role.INBOX or home.junk), destination)
    if source.id == destination.id:
        return change
    fixed = source.kind == FolderKind.ALL or (fixed_sent and source.role == Role.SENT)
    keeps_source = destination.kind == FolderKind.TAG or (fixed and not destination.junk)
    return replace(change, source=source.id, destination=destination.id, keeps_source=keeps_source)
