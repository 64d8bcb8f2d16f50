"""How the Mail page spells people and dates."""

from PySide6.QtCore import QDate, QDateTime, QLocale, Qt

from helper.api.reads import EmailRow
from maho.ui.widgets.text import one_line
from maho.ui.widgets.untrusted import name_and_address


def short_name(person: str) -> str:
    name, address = name_and_address(person)
    # A name that looks like an address could pass for the real one.
    return one_line(name if name and "@" not in name else address)


def correspondent(mail: EmailRow) -> str:
    """The sender, or for the person's own mail those whom it is to."""
    if mail.to is None:
        return short_name(mail.sender) or "Unknown sender"
    return f"To: {', '.join(map(short_name, mail.to))}" if mail.to else "No recipients"


def subject_of(subject: str) -> str:
    return one_line(subject) or "(No subject)"


def short_date(iso: str) -> str:
    moment, today = _local(iso), QDate.currentDate()
    days = moment.date().daysTo(today)
    if days == 0:
        return _clock(moment)
    if days == 1:
        return "Yesterday"
    this_year = moment.date().year() == today.year()
    return QLocale().toString(moment, "dddd" if 0 < days < 7 else "d MMM" if this_year else "d MMM yyyy")


def long_date(iso: str) -> str:
    moment = _local(iso)
    return f"{QLocale().toString(moment, 'ddd d MMM yyyy')}, {_clock(moment)}"


def _local(iso: str) -> QDateTime:
    return QDateTime.fromString(iso, Qt.DateFormat.ISODate).toLocalTime()


def _clock(moment: QDateTime) -> str:
    twelve_hours = "a" in QLocale().timeFormat(QLocale.FormatType.ShortFormat).lower()
    return QLocale().toString(moment, "h:mm AP" if twelve_hours else "HH:mm")
