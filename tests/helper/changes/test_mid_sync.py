"""Changes that reach the server while the copy is behind it."""

from types import SimpleNamespace

import pytest

from helper.changes.courier import deliver_journal
from helper.store.folders import folder_number
from helper.store.intake.entries import id_of
from helper.store.work import journal
from helper.store.work.reflecting import reflect_journal
from helper.store.work.tasks import Change, Expunge, Upload
from tests.support.mails import mail, note
from tests.support.scripted.dialects import ALL_MAIL, DRAFTS, SENT, Gmail
from tests.support.scripted.server import No, ScriptedServer, Session
from tests.support.sessions import Stepper

BACKLOG = 400


class Terse(Session):
    """It doesn't say where mail has landed."""

    CAPABILITIES = "IMAP4rev1"

    def append(self, words):
        super().append(words)

    def uid_copy(self, words):
        super().uid_copy(words)


class Scene:
    def __init__(self, server, directory):
        self.server, self.store = server, server.store
        self.sync = Stepper(directory, server)
        self.account = self.sync.copy.account

    def folder(self, name):
        return folder_number(self.account, name.split("/"))

    def id_of(self, held):
        return id_of(self.account, held.raw)

    def with_only_the_inbox_synced(self, behind):
        """Returns the inbox's one mail."""
        for number in range(BACKLOG):
            self.store.deliver(note(number), behind)
        held = self.store.deliver(mail())
        with self.sync.session() as session:
            session.list_folders()
            session.survey(self.folder("INBOX")).download()
        return held

    def deliver(self, task, raw=None, *, tried=False, batch="batch"):
        """Returns its outcome."""
        work = self.sync.copy.work
        with work.transaction() as connection:
            journal.append(connection, batch, [task], raw)
        journal.count_try(work, journal.pending(work) * tried)
        with self.sync.session() as session:
            reflect_journal(session.writer)
            deliver_journal(session)
        return journal.batch_rows(work, batch)[-1].outcome


@pytest.fixture
def scene(request, tmp_path):
    with ScriptedServer(request.param, tmp_path) as server:
        yield Scene(server, tmp_path)


@pytest.mark.parametrize(
    ("scene", "archive", "tried"),
    [(Gmail, ALL_MAIL, True), (Terse, "Archive", True), (Terse, "Archive", False)],
    indirect=["scene"],
)
def test_a_move_does_not_wait_for_a_first_sync(scene, archive, tried):
    held = scene.with_only_the_inbox_synced(archive)
    if tried:  # The first try got as far as copying.
        scene.store.copy(held, scene.store.folders[archive])
    change = Change(scene.id_of(held), source=scene.folder("INBOX"), destination=scene.folder(archive))
    assert scene.deliver(change, tried=tried) == "done"
    assert len(scene.store.folders[archive].mails) == BACKLOG + 1
    assert len(scene.server.downloads) < BACKLOG


@pytest.mark.parametrize("scene", [Terse], indirect=True)
def test_a_sent_copy_does_not_wait_for_a_first_sync(scene, monkeypatch):
    monkeypatch.setattr("helper.changes.courier._FILING_GRACE_S", 0)
    scene.with_only_the_inbox_synced("Sent")
    raw = mail("Ours")
    upload = Upload(id_of(scene.account, raw), scene.folder("Sent"), 0, "", unless_filed=True)
    assert scene.deliver(upload, raw) == "done"
    assert scene.server.downloads[-1].raw == raw
    assert len(scene.server.downloads) < BACKLOG


@pytest.mark.parametrize("scene", [Session], indirect=True)
@pytest.mark.parametrize("verb", ["flag", "move", "expunge"])
def test_a_change_spares_the_mail_that_a_restored_server_has_under_the_same_uid(scene, verb):
    lost = scene.id_of(scene.store.deliver(mail("Lost"), "Drafts"))
    scene.sync.run_pass()
    drafts = scene.store.folders["Drafts"]
    drafts.mails, drafts.uidnext = {}, 1
    other = scene.store.deliver(mail("Newer than the backup"), "Drafts")
    task = {
        "flag": Change(lost, set_flags=2),
        "move": Change(lost, source=scene.folder("Drafts"), destination=scene.folder("Trash")),
        "expunge": Expunge(lost, scene.folder("Drafts")),
    }[verb]
    assert scene.deliver(task) == ("done" if verb == "expunge" else "failed")
    assert (scene.store.homes(other), other.flags) == ({"Drafts"}, set())
    scene.sync.run_pass()
    assert scene.sync.rows("SELECT id FROM mails") == [(scene.id_of(other),)]


@pytest.mark.parametrize("scene", [Gmail], indirect=True)
@pytest.mark.parametrize("seen_in_sent", [False, True])
def test_gmail_keeps_a_sent_mail_that_it_took_for_its_draft(scene, seen_in_sent):
    scene.sync.run_pass()
    raw = mail("Draft")
    draft = id_of(scene.account, raw)
    scene.deliver(Upload(draft, scene.folder(DRAFTS), 0, ""), raw)
    (held,) = scene.store.folders[DRAFTS].mails.values()
    held.raw = b"Received: by Gmail\r\n" + raw
    scene.store.put(held, scene.store.folders[SENT])
    if seen_in_sent:
        with scene.sync.session() as session:
            session.survey(scene.folder(SENT)).download()
    assert scene.deliver(Expunge(draft, scene.folder(DRAFTS))) == "done"
    assert scene.store.homes(held) == {SENT, ALL_MAIL}


@pytest.mark.parametrize("scene", [Gmail], indirect=True)
@pytest.mark.parametrize("left", ["INBOX", "Work"])
def test_gmail_labels_a_mail_that_has_left_a_folder_meanwhile(scene, left):
    held = scene.store.deliver(mail(), "INBOX", "Work")
    scene.sync.run_pass()
    scene.store.take(held, scene.store.folders[left])
    assert scene.deliver(Change(scene.id_of(held), add_labels=("Home",))) == "done"
    assert "Home" in scene.store.homes(held)


@pytest.mark.parametrize("scene", [Session], indirect=True)
def test_a_mail_that_the_server_refuses_to_take_is_an_error_until_it_does(scene):
    def over_quota(command):
        if command.startswith("APPEND"):
            raise No("NO [OVERQUOTA] The mailbox is full")

    def redeliver():
        with scene.sync.session() as session:
            deliver_journal(session)
        return scene.sync.shared.pass_due.is_set()

    scene.sync.run_pass()
    scene.server.check, raw = over_quota, mail()
    assert scene.deliver(Upload(id_of(scene.account, raw), scene.folder("Drafts"), 0, ""), raw) is None
    assert "mailbox is full" in scene.sync.run_pass().folder_error
    assert not redeliver()
    scene.server.check = lambda _: None
    assert redeliver()
    assert scene.sync.run_pass().folder_error is None


@pytest.mark.parametrize("scene", [Session], indirect=True)
def test_a_send_waits_for_the_servers_copy_only_while_it_may_file_one(scene, monkeypatch):
    pauses, sent = [], {}
    monkeypatch.setattr("helper.changes.courier.time", SimpleNamespace(sleep=pauses.append))

    def send(name):
        """Returns whether it waited."""
        pauses.clear()
        sent[name] = raw = mail(name, message_id=f"<{name}>")
        upload = Upload(id_of(scene.account, raw), scene.folder("Sent"), 0, name, unless_filed=True)
        assert scene.deliver(upload, raw, batch=journal.SEND_BATCH + name) == "done"
        return bool(pauses)

    scene.sync.run_pass()
    assert (send("first@x"), send("second@x")) == (True, False)
    scene.store.deliver(b"Received: by the server\r\n" + sent["second@x"], "Sent")
    assert send("third@x")
    scene.sync.run_pass()
    filed = [
        held.raw.removeprefix(b"Received: by the server\r\n")
        for held in scene.store.folders["Sent"].mails.values()
    ]
    assert filed == list(sent.values())
