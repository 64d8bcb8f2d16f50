from contextlib import contextmanager, suppress

import pytest

from helper.imap.link import Throttled
from helper.store.folders import folder_number
from helper.store.work import journal
from helper.store.work.tasks import MakeFolder
from helper.sync.errands import UNASKED, Errands
from helper.sync.orders import Order, RefreshFolder
from tests.support.scripted.server import No, ScriptedServer, Session
from tests.support.sessions import Stepper


class Finished(BaseException):
    pass


@pytest.mark.parametrize(
    ("trouble", "logins"),
    [("NO Not now", 1), ("BAD Request is throttled. Suggested Backoff Time: 1 milliseconds", 2)],
)
def test_orders_that_wait_together_share_a_sign_in_while_it_lasts(tmp_path, trouble, logins):
    answers, errors, seen_by_opener = [], [], []

    def acknowledge(_, answer):
        answers.append(answer)
        if len(answers) == 3:
            raise Finished

    def check(command):
        if command == 'EXAMINE "Sent"':
            raise No(trouble)

    @contextmanager
    def open_session():
        try:
            with sync.session() as session:
                yield session
        except Throttled as error:
            seen_by_opener.append(error)
            raise

    with ScriptedServer(Session, tmp_path) as server:
        sync = Stepper(tmp_path, server)
        sync.run_pass()
        server.commands.clear()
        server.check = check
        errands = Errands(sync.copy.work, open_session, acknowledge, errors.append)
        for name in ("INBOX", "Sent", "Drafts"):
            errands.orders.put(Order(1, RefreshFolder(folder_number(sync.copy.account, [name]))))
        with suppress(Finished):
            errands.run()
    assert (answers, len(errors), len(seen_by_opener)) == ([b"true", b"", b"true"], 1, logins - 1)
    assert sum(command.startswith("LOGIN") for command in server.commands) == logins


@pytest.mark.timeout(100)  # Without a failure, the journal is next looked at after 120 s.
def test_the_journal_is_soon_tried_again_when_its_link_breaks(tmp_path):
    def acknowledge(_, answer):
        if answer:
            raise Finished

    def cut_once(command):
        if command.startswith("CREATE"):
            server.check = lambda _: None
            raise ConnectionResetError

    with ScriptedServer(Session, tmp_path) as server:
        sync, errors = Stepper(tmp_path, server), []
        server.check = cut_once
        with sync.copy.work.transaction() as connection:
            journal.append(connection, "batch", [MakeFolder(("Made",))])
        errands = Errands(sync.copy.work, sync.session, acknowledge, errors.append)
        errands.orders.put(UNASKED)
        with suppress(Finished):
            errands.run()
    assert ("Made" in server.store.folders, len(errors)) == (True, 1)
