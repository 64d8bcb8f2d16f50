"""Large folders, whose changes are found without listing them, and many folders."""

import random

import pytest

from helper.api.flags import Flag
from helper.imap import survey
from helper.imap.connection import Connection
from tests.support.dovecot import Dovecot
from tests.support.mails import mail, note
from tests.support.scripted.dialects import ICloud
from tests.support.scripted.server import No, Session
from tests.support.sessions import Stepper

BITS = {b"\\Flagged": Flag.STARRED, b"\\Answered": Flag.ANSWERED, b"\\Deleted": Flag.DELETED}


@pytest.fixture
def listed(monkeypatch):
    """Makes 20 mails a large folder, and collects all that is listed."""
    for name, value in {
        "_SMALL_FOLDER": 20,
        "_PROBED_WINDOW": 5,
        "_PROBES_A_COMMAND": 7,
        "_SEARCH_WINDOW": 30,
    }.items():
        monkeypatch.setattr(survey, name, value)
    seen, listing = [], Connection._listing
    monkeypatch.setattr(Connection, "_listing", lambda *words: seen.extend(rows := listing(*words)) or rows)
    return seen


@pytest.mark.parametrize("capabilities", [None, "IMAP4rev1 UIDPLUS"], ids=["condstore", "plain"])
def test_one_pass_finds_any_mix_of_changes_from_a_few_rows(tmp_path, listed, capabilities):
    chance = random.Random(7)
    with Dovecot(capabilities=capabilities) as server, (mailbox := server.new_mailbox()).client() as client:
        mailbox.deliver_many(map(note, range(120)))
        sync = Stepper(tmp_path, mailbox)
        sync.run_pass()
        client.select_folder("INBOX")
        for round_ in range(12):
            for _ in range(chance.randrange(4)):
                uid = chance.choice(client.search())
                flag = chance.choice([*BITS, b"\\Seen", b"work"])
                match chance.randrange(4):
                    case 0:
                        client.append("INBOX", note(1000 + round_))
                    case 1:
                        client.delete_messages([uid])
                        client.uid_expunge([uid])
                    case _:
                        client.set_flags([uid], [flag])
            if round_ == 8:
                client.add_flags(client.search(), [b"\\Seen"])
                sync.run_pass()
            listed.clear()
            sync.run_pass()
            client.noop()
            assert sync.rows("SELECT uid, flags, keywords FROM places WHERE key ORDER BY uid") == [
                (
                    uid,
                    sum(BITS.get(f, 0) for f in flags) + (b"\\Seen" not in flags),
                    "work" * (b"work" in flags),
                )
                for uid, flags in sorted(client.get_flags(client.search()).items())
            ]
            assert len(listed) < 30


def test_unchanged_folders_are_not_opened(play, tmp_path):
    server = play(ICloud)
    for number in range(150):
        server.store.deliver(note(number), f"Projekte/Größe {number}")
    sync = Stepper(tmp_path, server)
    assert sync.run_pass().messages == 150
    server.commands.clear()
    sync.run_pass()
    assert not [command for command in server.commands if command.startswith("EXAMINE")]


def test_a_server_restored_from_a_backup_never_shows_one_mail_for_another(play, tmp_path):
    server = play(Session)
    inbox = server.store.folders["INBOX"]
    for subject in ("Kept", "Lost", "Lost too"):
        server.store.deliver(mail(subject))
    sync = Stepper(tmp_path, server)
    sync.run_pass()
    inbox.mails, inbox.uidnext = {1: inbox.mails[1]}, 2
    new = server.store.deliver(mail("Newer than the backup"))
    sync.run_pass()
    assert sync.rows("SELECT mails.size FROM places JOIN mails USING (key) WHERE uid = 2") == [
        (len(new.raw),)
    ]
    assert sync.run_pass().messages == 2


class Strict(Session):
    def uid_search(self, words):
        if words[1].endswith(":0"):
            raise No("BAD Invalid UID set")
        super().uid_search(words)


class Unsearchable(Session):
    def uid_search(self, _):
        raise No("NO Search is unavailable")


@pytest.mark.usefixtures("listed")
@pytest.mark.parametrize(("dialect", "before"), [(Strict, 0), (Unsearchable, 25)])
def test_a_folder_that_has_grown_large_syncs_though_its_flags_cannot_be_searched(
    play, tmp_path, dialect, before
):
    server = play(dialect)
    mails = [server.store.deliver(note(number)) for number in range(before)]
    sync = Stepper(tmp_path, server)
    sync.run_pass()
    mails += [server.store.deliver(note(number)) for number in range(before, 30)]
    mails[0].flags.add("\\Seen")
    state = sync.run_pass()
    assert (state.messages, state.unread, state.folder_error) == (30, 29, None)


def test_late_news_of_the_last_folder_is_not_taken_for_the_next_ones_count(play, tmp_path):
    class Late(Session):
        def examine(self, words):
            if self.folder:
                self.say(f"{len(self.folder.mails)} EXISTS")
            return self.select(words)

    server = play(Late)
    for number, folder in enumerate(["INBOX", "Sent", "Sent", "Sent"]):
        server.store.deliver(note(number), folder)
    state = Stepper(tmp_path, server).run_pass()
    assert (state.messages, state.folder_error) == (4, None)


def test_a_flood_of_mail_into_one_folder_keeps_no_other_waiting(play, tmp_path, monkeypatch):
    monkeypatch.setattr("helper.imap.session._URGENT_ARRIVALS", 5)
    server = play(Session)
    sync = Stepper(tmp_path, server)
    sync.run_pass()
    for number in range(20):
        server.store.deliver(note(number), "Sent")
    lone = server.store.deliver(mail(), "Archive")
    assert sync.run_pass().messages == 21
    assert server.downloads.index(lone) == 5


def test_a_large_folders_newest_mail_comes_before_it_is_listed(play, tmp_path, monkeypatch):
    monkeypatch.setattr("helper.imap.session._WORTH_A_GLANCE", 120)
    server = play(Session)
    for number in range(150):
        server.store.deliver(note(number))
    assert Stepper(tmp_path, server).run_pass().messages == 150
    fetches = [command.partition(" (")[0] for command in server.commands if "FETCH" in command]
    assert fetches[:3] == ["FETCH 51:150", "UID FETCH 51:150", "FETCH 1:150"]
