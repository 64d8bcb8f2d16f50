"""An account with a real IMAP and a real SMTP server, and short ways to write through it."""

import email
from email.policy import default

import msgspec

from helper.api.frames import PERSON
from helper.api.writes import SaveDraft, Send, Sent
from tests.support.maho import wait_for

BOB = "bob@example.org"


class Post:
    def __init__(self, desk, mailbox, smtp, **account):
        self.desk, self.mailbox, self.smtp = desk, mailbox, smtp
        self.account_id = desk.add(mailbox, smtp=smtp.url, **account)
        desk.synced()

    def do(self, request, audience=PERSON):
        return self.desk.write(request, audience)

    def preview(self, request, audience=PERSON):
        return self.desk.ask(request, audience).preview

    def draft(self, audience=PERSON, **fields):
        request = SaveDraft(**{"to": [BOB], "subject": "Plans", "body": "Shall we?"} | fields)
        return self.do(request, audience).draft_id

    def send(self, draft_id):
        return self.do(Send(draft_id))

    def settled(self, draft_id):
        prepared = self.desk.ask(Send(draft_id))
        assert prepared.preview is None
        return msgspec.json.decode(prepared.settled, type=Sent)

    def arrive(self, raw, folder="INBOX"):
        """The id of the mail, once the copy has it."""
        before = {row.id for row in self.desk.search()}
        self.mailbox.append(raw, folder)
        self.desk.restart()
        return wait_for(lambda: {row.id for row in self.desk.search()} - before).pop()

    def on_server(self, folder):
        return mails_in(self.mailbox, folder)


def mails_in(mailbox, folder):
    with mailbox.client() as client:
        client.select_folder(folder, readonly=True)
        rows = client.fetch(client.search(), ["BODY.PEEK[]"]).values()
    # A mail that leaves between the search and the fetch has no body.
    return [read(raw) for row in rows if (raw := row.get(b"BODY[]"))]


def read(raw):
    """By the standard library, which shares no code with the parser under test."""
    return email.message_from_bytes(raw, policy=default)


def text_of(message, kind="plain"):
    return message.get_body([kind]).get_content().replace("\r\n", "\n").rstrip()


def files_of(message):
    return {part.get_filename(): part.get_payload(decode=True) for part in message.iter_attachments()}
