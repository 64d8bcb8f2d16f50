"""Sync in this process, one step at a time, so that a test sees all that a pass asks of the server."""

from contextlib import closing, contextmanager

from helper.accounts.account import Account, Server
from helper.api.setup import Secret
from helper.imap.connection import Connection
from helper.imap.session import Session, Shared
from helper.store.copy import Copy
from helper.sync.passes import Pass


class Stepper:
    def __init__(self, directory, mailbox, url=None, **account):
        imap = Server.parse(url or mailbox.url, "imap")
        fields = {
            "name": "Test",
            "email": mailbox.email,
            "user": mailbox.email,
            "ca_file": str(mailbox.ca_file),
        }
        self.copy = Copy(
            Account(id="a000", imap=imap, **fields, **account), directory, lambda: None, lambda _: None
        )
        self.copy.create()
        self.shared = Shared()
        self._password = Secret(mailbox.password)

    @contextmanager
    def session(self):
        with (
            closing(Connection(self.copy.account, self._password)) as connection,
            self.copy.writing() as writer,
        ):
            yield Session(connection, writer, self.shared)

    def run_pass(self, backlog_s=600):
        """Returns the state after it."""
        self.shared.pass_due.clear()
        with self.session() as session:
            Pass(session, backlog_s, lambda _: None).run()
            return session.writer.reader.state()

    def rows(self, sql):
        with self.copy.writing() as writer:
            return writer.reader.connection.execute(sql).fetchall()
