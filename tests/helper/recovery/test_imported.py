import errno
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

import pytest

from helper.api import reads, setup, writes
from helper.api.errors import MailError
from helper.api.ids import Kind
from helper.changes import local
from helper.store.database import PAGE_BYTES
from helper.store.folders import folder_number
from helper.store.intake.entries import id_of
from helper.store.upkeep import scrubbing
from helper.store.work import Work, journal
from helper.store.work.tasks import Change, MakeFolder, Upload
from tests.support.desk import Desk
from tests.support.disk import contents_of, files_capped_at, overwrite, run_sql, spoil_table, traces
from tests.support.maho import wait_for
from tests.support.mails import mail, write_maildir

MAILS = 40


class Seen(NamedTuple):
    rows: list
    folders: list
    labels: dict
    sources: list


def seen(desk, account_id):
    rows = desk.search(account_id=account_id)
    return Seen(
        rows,
        desk.ask(reads.ListFolders(account_id)).folders,
        {row.id: labels for row in rows if (labels := desk.ask(reads.GetEmail(row.id)).labels)},
        [desk.ask(reads.GetRawEmail(row.id)).base64 for row in rows],
    )


@pytest.fixture(scope="module", autouse=True)
def _no_processes():
    """So that nothing but the test touches the files."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("helper.children.child.Child.repeat", lambda *_: None)
        patch.setattr("helper.keeper._FIRST_WAIT_S", 0.01)
        yield


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """An import of many pages with changes of every kind since, and another account."""
    directory = tmp_path_factory.mktemp("original")
    with Desk(directory) as desk:
        inbox = [mail(f"n{number}", os.urandom(2000).hex()) for number in range(MAILS - 4)]
        inbox += [mail("page", html="<b>Quince</b> " * 2000), mail("undated", date=None)]
        account_id = desk.load({"INBOX": inbox, "Work.Old": [(mail("filed"), "F"), inbox[0]]})
        draft = desk.write(writes.SaveDraft(to=["bob@example.org"], subject="first try"))
        desk.write(writes.UpdateDraft(draft.draft_id, subject="second try"))
        desk.write(writes.CreateFolder(name="Empty"))
        desk.write(writes.FlagMail([desk.one("n3").id], read=False, add_labels=["tax"]))
        desk.write(writes.MoveMail([desk.one("n4").id], folder_id=desk.folder("Old").id))
        desk.load({"INBOX": [mail("other")]}, name="Other")
        return directory, account_id, seen(desk, account_id)


@pytest.fixture
def stored(original, tmp_path):
    directory, account_id, before = original
    shutil.copytree(directory / "mail", tmp_path / "mail")
    return tmp_path / "mail" / account_id / "copy.db", account_id, before


def spoil_mail(file, number):
    ((packed,),) = run_sql(file, "SELECT parsed FROM contents WHERE number = ?", number)
    overwrite(file, file.read_bytes().rindex(packed[-40:]) // PAGE_BYTES * PAGE_BYTES, PAGE_BYTES)


def once_repaired(desk, account_id):
    """Reading is what meets damage deep in a file. Other accounts must answer all the same."""
    copy = desk.mailroom.copies[account_id]

    def attempt():
        assert "other" in desk.subjects("in:anywhere is:read OR is:unread OR n1")
        with desk.mailroom._keepers[account_id]._lock, suppress(MailError):
            now = seen(desk, account_id), desk.ask(reads.ListAccounts()).accounts[0]
            return not (copy.fault or copy.stale) and now

    return wait_for(attempt)


def comes_back_without_its_copy(directory, account_id):
    (directory / "mail" / account_id / "copy.db").unlink()
    with Desk(directory) as desk:
        return once_repaired(desk, account_id)[0]


HARMS = {
    "header": lambda file: overwrite(file, 0, 100),
    "all": lambda file: overwrite(file, 0, file.stat().st_size),
    "missing": lambda file: file.unlink(),
    "cut short": lambda file: os.truncate(file, file.stat().st_size // 2),
    "a source": lambda file: spoil_mail(file, 20),
    "rows": lambda file: spoil_table(file, "mails"),
    "a row unnoticed": lambda file: run_sql(file, "DELETE FROM mails WHERE content = 7"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_all_comes_back_whatever_befalls_the_copy(stored, tmp_path, harm):
    file, account_id, before = stored
    HARMS[harm](file)
    with Desk(tmp_path) as desk:
        after, account = once_repaired(desk, account_id)
    assert len(before.rows) == MAILS
    assert ["tax"] in before.labels.values()
    assert after == before
    assert account.state == "ok"
    assert not list(file.parent.glob("damaged*"))


@pytest.mark.parametrize("harm", HARMS)
def test_a_spare_is_made_anew_whatever_befalls_it(stored, tmp_path, harm):
    file, account_id, before = stored
    run_sql(file.with_name("spare.db"), "UPDATE state SET checked = 0")
    HARMS[harm](file.with_name("spare.db"))
    with Desk(tmp_path) as desk:
        after, account = once_repaired(desk, account_id)
    assert (after, account.state) == (before, "ok")
    assert comes_back_without_its_copy(tmp_path, account_id) == before


@pytest.mark.parametrize("name", ["copy.db", "spare.db"])
def test_a_file_that_has_gone_back_in_time_follows_the_other(original, stored, tmp_path, name):
    file, account_id, before = stored
    with Desk(tmp_path) as desk:
        desk.write(writes.FlagMail([desk.one("n5").id], starred=True))
        desk.write(writes.UpdateDraft(desk.one("try").id, subject="third try"))
        latest = seen(desk, account_id)
    shutil.copy(original[0] / "mail" / account_id / name, file.with_name(name))
    with Desk(tmp_path) as desk:
        assert once_repaired(desk, account_id)[0] == latest != before
    assert comes_back_without_its_copy(tmp_path, account_id) == latest


@pytest.mark.parametrize("harm", ["header", "a source"])
def test_two_damaged_files_fill_each_others_holes(stored, tmp_path, harm):
    file, account_id, before = stored
    HARMS[harm](file.with_name("spare.db"))
    spoil_mail(file, 2) if harm == "a source" else overwrite(file, 0, PAGE_BYTES)
    with Desk(tmp_path) as desk:
        assert once_repaired(desk, account_id)[0] == before
    assert comes_back_without_its_copy(tmp_path, account_id) == before


def test_mail_that_both_have_lost_is_owned_up_to_and_an_import_brings_it_back(original, stored, tmp_path):
    file, account_id, before = stored
    spoil_mail(file, 20)
    spoil_mail(file.with_name("spare.db"), 20)
    with Desk(tmp_path) as desk:
        after, account = once_repaired(desk, account_id)
        assert MAILS - 10 < len(after.rows) < MAILS
        assert f"{MAILS - len(after.rows)} of its {MAILS} mails" in account.error
        assert "import the same archive" in desk.ask(reads.ListEmails()).incomplete[0].reason
        assert {kept.name for kept in file.parent.glob("damaged-import-*/*.db")} == {"copy.db", "spare.db"}

        desk.restart()
        assert desk.ask(reads.ListAccounts()).accounts[0].error == account.error
        desk.ask(setup.ImportMail(str(original[0] / "maildir0"), "Test"))
        desk.synced()
        assert seen(desk, account_id).sources == before.sources


def test_mail_whose_folder_both_have_lost_keeps_its_id_in_another(stored, tmp_path):
    file, account_id, before = stored
    file.unlink()
    spoil_table(file.with_name("spare.db"), "folders")
    with Desk(tmp_path) as desk:
        assert {row.id for row in once_repaired(desk, account_id)[0].rows} == {row.id for row in before.rows}
        assert desk.folder("Recovered").messages == MAILS


def test_a_pending_change_outlasts_the_copy(stored, tmp_path):
    file, account_id, before = stored
    late = before.rows[5].id
    with Work(file.parent, lambda _: None).transaction() as connection:
        journal.append(connection, "late", [Change(Kind.EMAIL.read(late)[1], add_labels=("late",))])
    assert comes_back_without_its_copy(tmp_path, account_id).labels[late] == ["late"]


@pytest.mark.parametrize("name", ["copy.db", "spare.db"])
def test_a_lost_file_comes_back_once_there_is_room(stored, tmp_path, name):
    file, account_id, before = stored
    file.with_name(name).unlink()
    with files_capped_at(150_000), Desk(tmp_path) as desk:
        wait_for(lambda: not desk.mailroom.copies[account_id].stale)
        desk.mailroom.mend(desk.mailroom.copies[account_id])
        assert len(desk.search(account_id=account_id)) == (0 if name == "copy.db" else MAILS)
    with Desk(tmp_path) as desk:
        assert once_repaired(desk, account_id)[0] == before
    assert comes_back_without_its_copy(tmp_path, account_id) == before


def test_an_import_that_fails_halfway_has_a_spare_of_what_came_in(stored, tmp_path, monkeypatch):
    _, account_id, _ = stored
    maildir = write_maildir(tmp_path / "more", {"INBOX": [mail("more"), mail("more")]})
    room = iter([True, False])
    monkeypatch.setattr("helper.store.intake.mails._BATCH_BYTES", 1)
    monkeypatch.setattr("helper.operations.accounts.importing.has_room", lambda _: next(room))
    with Desk(tmp_path) as desk:
        assert "is full" in desk.error(setup.ImportMail(str(maildir), "Test"))
    monkeypatch.undo()
    assert len(comes_back_without_its_copy(tmp_path, account_id).rows) == MAILS + 1
    with Desk(tmp_path) as desk:
        assert "cut short" in desk.ask(reads.ListAccounts()).accounts[0].error


def test_a_replaced_draft_leaves_no_trace_in_the_spare(stored, tmp_path):
    file, account_id, _ = stored
    spare = file.with_name("spare.db")
    ((frame,),) = run_sql(spare, "SELECT parsed FROM contents ORDER BY number DESC LIMIT 1")
    with Desk(tmp_path) as desk:
        desk.write(writes.UpdateDraft(desk.one("try").id, subject="third try", body="Other words."))
    # What SQLite leaves behind when it moves a row to another page.
    ((root,),) = run_sql(spare, "SELECT rootpage FROM sqlite_master WHERE name = 'contents'")
    with spare.open("r+b") as opened:
        opened.seek(root * PAGE_BYTES - PAGE_BYTES // 2)
        opened.write(frame)
    assert traces(file.parent, frame)
    scrubbing.scrub(desk.mailroom.copies[account_id])
    assert not traces(file.parent, frame)
    assert run_sql(spare, "PRAGMA integrity_check") == [("ok",)]


def test_a_draft_replaced_just_before_a_kill_goes_at_the_next_start(stored, tmp_path, monkeypatch):
    file, *_ = stored
    with Desk(tmp_path) as desk, monkeypatch.context() as killed:
        killed.setattr(local, "drop_placeless", lambda _: None)
        desk.write(writes.UpdateDraft(desk.one("try").id, subject="third try"))
    assert run_sql(file, "SELECT count(*) FROM contents") == [(MAILS + 1,)]
    with Desk(tmp_path):
        wait_for(lambda: run_sql(file, "SELECT count(*) FROM contents") == [(MAILS,)])


def test_work_that_is_journalled_during_other_work_is_not_lost(stored, tmp_path, monkeypatch):
    _, account_id, _ = stored
    draft = mail("late")
    with Desk(tmp_path) as desk:
        once_repaired(desk, account_id)
        copy, reflect = desk.mailroom.copies[account_id], local.reflect_journal
        upload = Upload(id_of(copy.account, draft), folder_number(copy.account, ["Late"]), 0, "")

        def reflect_and_be_overtaken(writer):
            monkeypatch.undo()
            reflect(writer)
            with copy.work.transaction() as connection:
                journal.append(connection, "late", [MakeFolder(("Late",)), upload], draft)

        monkeypatch.setattr(local, "reflect_journal", reflect_and_be_overtaken)
        assert desk.write(writes.FlagMail([desk.one("n5").id], starred=True)).done == 1
        local.carry_out_locally(copy)
        assert desk.subjects("subject:late") == ["late"]


def test_a_change_that_met_a_full_disk_ends_once_there_is_room(stored, tmp_path, monkeypatch):
    _, account_id, _ = stored

    def without_room(*_, **__):
        monkeypatch.undo()
        raise OSError(errno.ENOSPC, "No space left on device")

    with Desk(tmp_path) as desk:
        once_repaired(desk, account_id)
        monkeypatch.setattr(local, "keep", without_room)
        desk.write(writes.FlagMail([desk.one("n5").id], starred=True))
        wait_for(lambda: not journal.pending(desk.mailroom.copies[account_id].work))


@pytest.mark.parametrize("name", ["copy", "work"])
def test_a_rebuild_that_was_cut_short_starts_again_though_the_file_opens(stored, tmp_path, name):
    file, account_id, before = stored
    unfinished = shutil.copy(file.with_stem(name), file.with_stem(f"{name}.new"))
    with Desk(tmp_path) as desk:
        assert once_repaired(desk, account_id)[0] == before
    assert not unfinished.exists()


def test_the_weekly_check_finds_an_id_that_has_changed_in_the_spare(stored, tmp_path):
    file, account_id, before = stored
    spare = file.with_name("spare.db")
    run_sql(spare, "UPDATE state SET checked = 0")
    ((mail_id,),) = run_sql(spare, "SELECT max(id) FROM mails")
    spare.write_bytes(spare.read_bytes().replace(mail_id.to_bytes(8), (mail_id + 1).to_bytes(8), 1))
    with Desk(tmp_path) as desk:
        once_repaired(desk, account_id)
    assert comes_back_without_its_copy(tmp_path, account_id) == before


KILLS = """
import itertools, os, shutil, sys
from pathlib import Path
from helper.recovery.repair import open_files, repair
from helper.recovery.resuming import resume
from helper.store.copy import Copy
from helper.store.registry import Registry
directory = Path(sys.argv[1])
account = Registry(directory / "mail").accounts()[0]
for step in itertools.count(3, 5):
    mail = shutil.copytree(directory / "mail", directory / f"killed{step}" / "mail")
    if not os.fork():
        steps = itertools.count()
        events = ("sqlite3.connect", "os.rename", "os.remove")
        sys.addaudithook(lambda event, _: event in events and next(steps) == step and os.kill(os.getpid(), 9))
        copy = Copy(account, mail, lambda: None, lambda _: None)
        open_files(copy)
        repair(copy)
        resume(copy)
        os._exit(0)
    if os.waitstatus_to_exitcode(os.wait()[1]) != -9:
        break
"""


@pytest.mark.parametrize("name", ["copy.db", "spare.db"])
def test_a_kill_during_a_repair_or_the_change_after_it_loses_nothing(stored, tmp_path, name):
    file, account_id, before = stored
    late = before.rows[5].id
    with Work(file.parent, lambda _: None).transaction() as connection:
        journal.append(connection, "late", [Change(Kind.EMAIL.read(late)[1], add_labels=("late",))])
    overwrite(file.with_name(name), 0, 4 * PAGE_BYTES)
    subprocess.run([sys.executable, "-c", KILLS, tmp_path], check=True)
    killed = list(tmp_path.glob("killed*"))
    assert len(killed) > 3
    for directory in killed:
        with Desk(directory) as desk:
            once_repaired(desk, account_id)
        after = comes_back_without_its_copy(directory, account_id)
        assert after == before._replace(labels=before.labels | {late: ["late"]})


@pytest.mark.parametrize("name", ["copy.db", "work.db", "spare.db"])
def test_a_newer_file_is_refused_untouched_and_alone(stored, tmp_path, name):
    file, account_id, (rows, *_) = stored
    run_sql(
        file.with_name(name),
        "INSERT INTO _sqlite_migrations (migration_set, name) VALUES (?, '999_later')",
        name.removesuffix(".db"),
    )
    before = contents_of(file.parent)
    with Desk(tmp_path) as desk:
        refused, other = (details.row for details in desk.ask(setup.DescribeAccounts()).accounts)
        assert (refused.state, other.state) == ("error", "ok")
        found = desk.ask(reads.ListEmails())
        assert [row.subject for row in found.emails] == ["other"]
        assert "newer Maho" in found.incomplete[0].reason
        assert "newer Maho" in desk.error(reads.GetEmail(rows[0].id))
        assert "newer Maho" in desk.error(setup.RemoveAccount(account_id))
        assert desk.write(writes.FlagMail([found.emails[0].id], starred=True)).done == 1
    assert contents_of(file.parent) == before


@pytest.mark.parametrize(
    "harm",
    [
        lambda file: overwrite(file, 0, 100),
        lambda file: spoil_table(file, "accounts"),
        lambda file: file.unlink(),
        lambda file: (file.with_suffix(".spare.json").unlink(), overwrite(file, 0, 100)),
    ],
    ids=["header", "rows", "missing", "no spare"],
)
def test_the_list_of_accounts_is_restored(stored, tmp_path, harm):
    _, account_id, (rows, *_) = stored
    harm(tmp_path / "mail" / "accounts.db")
    with Desk(tmp_path) as desk:
        assert desk.search(account_id=account_id) == rows
        assert desk.subjects("other") == ["other"]


def test_a_spare_that_fell_behind_never_has_an_account_deleted(desk, monkeypatch):
    def without_room_for_records(file, content):
        if b"Test" in content:
            raise OSError(errno.ENOSPC, "No space left on device")
        file.write_bytes(content)

    with monkeypatch.context() as patch:
        patch.setattr("helper.store.registry.write_whole", without_room_for_records)
        desk.load({"INBOX": [mail("kept")]})
    overwrite(desk.directory / "mail" / "accounts.db", 0, 100)
    desk.restart()
    assert desk.subjects() == ["kept"]
