"""A mail as it would go out."""

from typing import Final

from PySide6.QtWidgets import QLayout, QTabWidget

from helper.api.previews import MessagePreview, OutgoingFile, Recipient
from maho.ui.approval.parts import Bounded, PreviewWidget, field, person, section
from maho.ui.widgets.layout import Card, Divider, Item, column, group, padded, row
from maho.ui.widgets.notices import Tag, callout
from maho.ui.widgets.reveal import reveal_line
from maho.ui.widgets.text import counted, file_size
from maho.ui.widgets.untrusted import Reader, name_and_address, value

_RECIPIENTS_IN_SIGHT: Final = 4
_TITLES: Final = {"save": "saving a draft", "update": "changing a draft", "send": "sending a mail"}


class MessageView(PreviewWidget):
    def __init__(self, message: MessagePreview) -> None:
        super().__init__()
        self.title = _TITLES[message.action]
        counts = {
            "recipient": len(message.recipients),
            "attachment": len(message.attachments),
            "link": len(message.links),
            "character": len(message.body),
        }
        self.summary = " · ".join(counted(count, noun) for noun, count in counts.items() if count)
        envelope = Card().fill(
            column(
                field("Account", value(message.account)),
                field("From", person(*name_and_address(message.sender))),
                field("Subject", value(message.subject, "strong") if message.subject else Tag("None")),
                spacing=6,
            ),
            Divider(),
            _recipients(message.recipients),
        )
        lists: list[Item] = []
        if files := message.attachments:
            heading = f"{counted(len(files), 'attachment')}, {file_size(sum(file.size for file in files))}"
            lists.append(section(heading, Bounded(map(_attachment, files), 92)))
        if links := message.links:
            heading = f"{counted(len(links), 'link')}, leading to"
            reader = Reader("Links", "\n".join(map(reveal_line, links)))
            lines = min(3, sum(1 + len(link) // 80 for link in links))
            reader.setFixedHeight(24 + reader.fontMetrics().lineSpacing() * lines)
            lists.append(section(heading, reader))
        warnings = [callout("warning", Bounded(map(value, message.warnings), 60))] if message.warnings else []
        texts = _texts(message)
        self.setLayout(column(*warnings, envelope, *lists, texts, spacing=10, grow=texts))


def _recipients(recipients: list[Recipient]) -> QLayout:
    tags = []
    if hidden := sum(recipient.field == "bcc" for recipient in recipients):
        tags.append(Tag(f"{hidden:,} in Bcc", "bad"))
    if new := sum(not recipient.known for recipient in recipients):
        tags.append(Tag(f"{new:,} new"))
    # Where the list scrolls, those who most need a look must not be the ones out of sight.
    if len(recipients) > _RECIPIENTS_IN_SIGHT:
        recipients = sorted(recipients, key=lambda recipient: (recipient.field != "bcc", recipient.known))
    return section(counted(len(recipients), "recipient"), Bounded(map(_recipient, recipients), 124), *tags)


def _recipient(recipient: Recipient) -> QLayout:
    tags = [Tag("Hidden from the others", "bad")] if recipient.field == "bcc" else []
    tags += [] if recipient.known else [Tag("Never written to")]
    return field(recipient.field.title(), person(recipient.name, recipient.address, *tags))


def _attachment(file: OutgoingFile) -> QLayout:
    name = value(file.filename, "strong")
    size = Tag(file_size(file.size), "quiet")
    return column(row(name, size, grow=name), value(file.source, "muted", 400), spacing=0)


def _texts(message: MessagePreview) -> Item:
    body = _text("Body", message.body)
    mails = [file.text for file in message.attachments if file.text]
    if not mails:
        return body
    tabs = QTabWidget()
    tabs.addTab(group(padded(column(body), 0, 4)), "Body")
    for number, text in enumerate(mails, 1):
        name = f"Attached mail {number} of {len(mails)}"
        tabs.addTab(group(padded(column(_text(name, text)), 0, 4)), name)
    return tabs


def _text(name: str, text: str) -> QLayout:
    reader = Reader(name, text)
    reader.setMinimumHeight(96)
    lines = len(text) and text.count("\n") + (not text.endswith("\n"))
    return section(f"{name}: {counted(lines, 'line')}, {counted(len(text), 'character')}", reader)
