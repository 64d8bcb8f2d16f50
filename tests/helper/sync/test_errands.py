from contextlib import contextmanager, suppress

import pytest

from helper.imap.link import Throttled
from helper.store import places
from helper.sync.errands import Errands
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
            errands.orders.put(Order(1, RefreshFolder(places.folder_number(sync.copy.account, [name]))))
        with suppress(Finished):
            errands.run()
    assert (answers, len(errors), len(seen_by_opener)) == ([b"true", b"", b"true"], 1, logins - 1)
    assert sum(command.startswith("LOGIN") for command in server.commands) == logins
