import time

import pytest

from helper.api.limits import LIMITS
from helper.imap.link import LinkDown
from tests.support.mails import mail, note
from tests.support.scripted.server import No, Session
from tests.support.sessions import Stepper


def passes_until_one_ends(sync):
    for broken in range(10):
        try:
            return broken, sync.run_pass()
        except LinkDown:
            pass
    pytest.fail("The link broke in every pass.")


def test_a_mail_that_breaks_the_link_is_found_and_holds_up_no_other(play, tmp_path, monkeypatch):
    server = play(Session)
    mails = [server.store.deliver(note(number)) for number in range(300)]
    server.store.deliver(mail(body="x" * LIMITS.large_mail_bytes), "Archive")

    def download(asked):
        if asked is mails[250]:
            raise ConnectionResetError

    server.download = download
    sync = Stepper(tmp_path, server)
    broken, state = passes_until_one_ends(sync)
    assert (broken, state.messages, state.unfinished) == (4, 300, 0)
    assert "1 mails that it doesn't hand over" in state.folder_error

    server.download = server.downloads.append
    assert (sync.run_pass().messages, server.downloads) == (300, [])
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    state = sync.run_pass()
    assert (state.messages, state.folder_error) == (301, None)


def test_a_mail_at_which_the_server_gives_up_holds_up_no_other(play, tmp_path):
    server = play(Session)
    mails = [server.store.deliver(note(number)) for number in range(300)]

    def download(asked):
        if asked is mails[50]:
            raise No("NO Some messages could not be fetched")

    server.download = download
    sync = Stepper(tmp_path, server)
    sync.run_pass()
    state = sync.run_pass()
    assert state.messages == 299
    assert "1 mails that it doesn't hand over" in state.folder_error


def test_a_server_that_refuses_all_mail_is_not_asked_for_each(play, tmp_path):
    server = play(Session)
    for number in range(1_000):
        server.store.deliver(note(number))

    def download(_):
        raise No("NO Some messages could not be fetched")

    server.download = download
    sync = Stepper(tmp_path, server)
    assert all(sync.run_pass().folder_error for _ in range(4))
    assert sum("BODY.PEEK" in command for command in server.commands) < 300


def test_a_literal_larger_than_any_mail_is_never_read(play, tmp_path):
    class Boasting(Session):
        def say(self, text):
            super().say(text.replace(b"{11}", b"{%d}" % 2**62) if isinstance(text, bytes) else text)

    server = play(Boasting)
    for raw in (b"Subject: 1\n", b"Subject: 22\n"):
        server.store.deliver(raw)
    _, state = passes_until_one_ends(Stepper(tmp_path, server))
    assert (state.messages, state.missing) == (1, 1)


def test_every_folder_is_looked_at_between_stretches_of_old_mail(play, tmp_path):
    server = play(Session)
    server.store.deliver(mail("Old"))
    sync = Stepper(tmp_path, server)
    assert sync.run_pass(backlog_s=-1).missing == 1
    assert sync.shared.pass_due.is_set()
    new = server.store.deliver(mail("New"), "Sent")
    assert (sync.run_pass(backlog_s=-1).missing, server.downloads) == (1, [new])
    assert sync.run_pass().missing == 0
