"""The change that takes another back. It is worked out before that one is made, and journalled with it."""

from msgspec.structs import replace

from helper.store.reader import Reader
from helper.store.work.journal import Row
from helper.store.work.tasks import Change


def with_inverse(reader: Reader, change: Change) -> Change | None:
    """None if the mail isn't where it was shown to be."""
    key = reader.key_of(change.mail)
    homes = [] if key is None else reader.homes(key)
    folders = {home.id for home in homes}
    if key is None or not folders or change.source not in (None, *folders):
        return None
    flags = reader.mails([key])[0].flags
    labels = {label.lower() for label in reader.labels_of(key)}
    taken = [label for label in change.remove_labels if label.lower() in labels]
    if (destination := reader.folder(change.destination or 0)) and destination.junk:
        # There, a mail loses the labels that are folders.
        taken += [home.label for home in homes if home.label]
    inverse = Change(
        change.mail,
        set_flags=change.clear_flags & flags,
        clear_flags=change.set_flags & ~flags,
        add_labels=tuple(dict.fromkeys(taken)),
        remove_labels=tuple(label for label in change.add_labels if label.lower() not in labels),
        source=change.destination,
        destination=change.source,
        keeps_source=change.destination in folders,
    )
    return replace(change, inverse=None if inverse == Change(change.mail) else inverse)


def taking_back(row: Row) -> Change | None:
    inverse = row.task.inverse if isinstance(row.task, Change) else None
    if inverse and row.outcome == "failed":
        # Its flags may have been set before its move failed.
        return replace(inverse.flags_alone, mail=inverse.mail) if inverse.alters_flags else None
    return inverse
