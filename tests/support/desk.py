"""The helper's operations in this process, with real sync processes."""

import itertools

import msgspec
import pytest

from helper.api import reads, setup, writes
from helper.api.errors import MailError
from helper.api.frames import PERSON
from helper.mailroom import Mailroom
from helper.operations.context import Context
from helper.operations.table import perform
from tests.support.maho import wait_for
from tests.support.mails import write_maildir


class Desk:
    def __init__(self, directory):
        self.directory = directory
        self.log_file = directory / "maho.log"
        self._imports = itertools.count()
        self._start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.mailroom.stop_sync()
        for copy in self.mailroom.copies.values():
            copy.close()

    def restart(self):
        self.__exit__()
        self._start(self.mailroom.sign_ins.passwords)

    def ask(self, request, audience=PERSON):
        context = Context(self.mailroom, audience, lambda done, total: None)
        return perform(context, type(request).__name__, msgspec.json.encode(request))

    def error(self, request, audience=PERSON):
        with pytest.raises(MailError) as caught:
            self.ask(request, audience)
        return str(caught.value)

    def write(self, request, audience=PERSON, unticked=()):
        """Prepares and commits, as the browser does once the person approves."""
        prepared = self.ask(request, audience)
        return self.ask(writes.Commit(prepared.plan, unticked), audience)

    def add(self, mailbox, **changes):
        return self.ask(adding(mailbox, **changes)).account_id

    def load(self, folders, name="Test", email="me@example.net"):
        maildir = write_maildir(self.directory / f"maildir{next(self._imports)}", folders)
        return self.ask(setup.ImportMail(str(maildir), name, email)).account_id

    def account_once(self, holds):
        def attempt():
            accounts = self.ask(reads.ListAccounts()).accounts
            return all(map(holds, accounts)) and accounts[0]

        return wait_for(attempt, "the accounts")

    def synced(self):
        return self.account_once(lambda account: account.state == "ok")

    def search(self, query="in:anywhere", **arguments):
        return self.ask(reads.SearchEmails(query, **{"limit": 200} | arguments)).emails

    def subjects(self, query="in:anywhere", **arguments):
        return [row.subject for row in self.search(query, **arguments)]

    def one(self, query):
        (row,) = self.search(query)
        return row

    def folder(self, name):
        (folder,) = [row for row in self.ask(reads.ListFolders()).folders if row.name == name]
        return folder

    def _start(self, passwords=None):
        self.mailroom = Mailroom(self.directory / "mail", self.log_file)
        self.ask(setup.StartSync(passwords or {}))


def adding(mailbox, **changes):
    fields = {
        "email": mailbox.email,
        "imap": mailbox.url,
        "password": setup.Secret(mailbox.password),
        "ca_file": str(mailbox.ca_file),
    }
    return setup.AddAccount(**fields | changes)
