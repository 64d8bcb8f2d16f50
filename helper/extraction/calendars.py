"""An ICS file's events and tasks, a field a line."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any, Final

from icalendar import Calendar, use_zoneinfo, vCalAddress, vDDDLists, vRecur

_ENTRIES: Final = {"VEVENT": "Event", "VTODO": "Task", "VJOURNAL": "Note"}
_FIELDS: Final = {
    "STATUS": "Status",
    "DTSTART": "Start",
    "DTEND": "End",
    "DURATION": "Lasts",
    "DUE": "Due",
    "RRULE": "Repeats",
    "EXDATE": "Except",
    "RECURRENCE-ID": "In place of",
    "LOCATION": "Location",
    "ORGANIZER": "Organiser",
    "ATTENDEE": "Attendee",
    "URL": "Link",
    "X-GOOGLE-CONFERENCE": "Call",
    "DESCRIPTION": "Description",
}


def calendar_text(source: str) -> str:
    # Forgets the zones that earlier files defined, which would win over this one's.
    use_zoneinfo()  # type: ignore[no-untyped-call]
    blocks = []
    # As bytes, since the library may take a string for the path of a file.
    for calendar in Calendar.from_ical(source.encode(), multiple=True):
        if method := calendar.get("METHOD"):
            blocks.append(f"Method: {method}")
        blocks += ["\n".join(_lines(entry)) for entry in calendar.subcomponents if entry.name in _ENTRIES]
    return "\n\n".join(blocks)


def _lines(entry: Any) -> Iterator[str]:
    yield f"{_ENTRIES[entry.name]}: {entry.get('SUMMARY', '')}"
    # The file names the day after the last, though some programs repeat the first.
    ends_later = getattr(entry.get("DTEND"), "dt", None) != getattr(entry.get("DTSTART"), "dt", None)
    for name, label in _FIELDS.items():
        values = entry.get(name, [])
        for value in values if isinstance(values, list) else [values]:
            if text := _spelt(value, is_day_after=name == "DTEND" and ends_later).strip():
                yield f"{label}: {text}"


def _spelt(value: Any, *, is_day_after: bool = False) -> str:
    if isinstance(value, vCalAddress):
        answer = value.params.get("PARTSTAT", "").lower()
        return f"{value.name} <{value.email}>" + f" ({answer})" * bool(answer)
    if isinstance(value, vRecur):
        return str(value.to_ical().decode())  # type: ignore[no-untyped-call]
    if isinstance(value, str):
        return value
    if isinstance(value, vDDDLists):
        return ", ".join(map(_spelt, value.dts))
    match getattr(value, "dt", value):
        case datetime() as moment:
            return f"{moment.isoformat()} {value.params.get('TZID', '')}"
        case date() as day:
            return f"{day - timedelta(days=is_day_after)} (all day)"
        case other:
            return str(other)
