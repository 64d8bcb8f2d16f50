import errno
import os
import shutil

import pytest

from helper.api import reads, setup, writes
from helper.api.ids import Kind
from helper.store.database import PAGE_BYTES
from helper.store.work import Work, journal
from helper.store.work.tasks import Change
from tests.support.desk import Desk
from tests.support.disk import contents_of, overwrite, run_sql, spoil_table
from tests.support.maho import wait_for
from tests.support.mails import mail

MAILS = 60


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """An import of many pages with changes since, and another account."""
    directory = tmp_path_factory.mktemp("original")
    with Desk(directory) as desk:
        inbox = [mail(f"n{number}", os.urandom(1500).hex()) for number in range(MAILS - 1)]
        account_id = desk.load({"INBOX": inbox, "Work.Old": [(mail("filed"), "F")]})
        desk.write(writes.FlagMail([desk.one("n3").id], read=False, add_labels=["tax"]))
        desk.load({"INBOX": [mail("other")]}, name="Other")
        return directory, account_id, desk.search(account_id=account_id)


@pytest.fixture
def stored(original, tmp_path):
    directory, account_id, rows = original
    shutil.copytree(directory / "mail", tmp_path / "mail")
    return tmp_path / "mail" / account_id / "copy.db", account_id, rows


def page_of_mail(file, number):
    ((packed,),) = run_sql(file, "SELECT parsed FROM contents WHERE number = ?", number)
    return file.read_bytes().rindex(packed[-40:]) // PAGE_BYTES * PAGE_BYTES


def once_repaired(desk, account_id):
    """The first search is what meets damage deep in a file. It must answer all the same."""
    assert "other" in desk.subjects("in:anywhere is:read OR is:unread OR n1")
    wait_for(lambda: not desk.mailroom.copies[account_id].fault)
    return desk.search(account_id=account_id), desk.ask(reads.ListAccounts()).accounts[0]


@pytest.mark.parametrize(
    "harm",
    [
        lambda file: overwrite(file, 0, 100),
        lambda file: overwrite(file, 0, PAGE_BYTES),
        lambda file: spoil_table(file, "words_data"),
        lambda file: run_sql(file, "UPDATE contents SET summary = x'c1'"),
        lambda file: (spoil_table(file, "places_by_key"), overwrite(file, 0, 100)),
    ],
    ids=["header", "schema", "index", "blob", "places"],
)
def test_all_is_saved_where_the_sources_can_be_read(stored, tmp_path, harm):
    file, account_id, rows = stored
    harm(file)
    with Desk(tmp_path) as desk:
        after, account = once_repaired(desk, account_id)
        assert after == rows
        assert desk.subjects("label:tax") == ["n3"]
        assert account.state == "ok"
    assert not list(file.parent.glob("damaged*"))


def test_a_pending_change_outlasts_a_salvage(stored, tmp_path):
    file, account_id, rows = stored
    with Work(file.parent, lambda _: None).transaction() as connection:
        journal.append(connection, "late", [Change(Kind.EMAIL.read(rows[5].id)[1], add_labels=("late",))])
    overwrite(file, 0, 100)
    with Desk(tmp_path) as desk:
        wait_for(lambda: not desk.mailroom.copies[account_id].fault)
        wait_for(lambda: desk.ask(reads.GetEmail(rows[5].id)).labels == ["late"])


def test_a_bad_page_costs_only_its_mail_which_an_import_brings_back(original, stored, tmp_path):
    file, account_id, rows = stored
    overwrite(file, page_of_mail(file, 30), PAGE_BYTES)
    with Desk(tmp_path) as desk:
        after, account = once_repaired(desk, account_id)
        assert MAILS - 10 < len(after) < MAILS
        assert all(row in rows for row in after)
        assert account.state == "error"
        assert f"{MAILS - len(after)} of its {MAILS} mails" in account.error
        assert "import the same archive" in desk.ask(reads.ListEmails()).incomplete[0].reason
        assert len(list(file.parent.glob("damaged-import-*/copy.db"))) == 1

        desk.restart()
        assert desk.ask(reads.ListAccounts()).accounts[0].error == account.error
        desk.ask(setup.ImportMail(str(original[0] / "maildir0"), "Test"))
        desk.synced()
        assert {row.id for row in desk.search(account_id=account_id)} == {row.id for row in rows}


@pytest.mark.parametrize("least", [40, 0])
def test_a_file_cut_short_gives_what_it_has_and_says_so(stored, tmp_path, least):
    file, account_id, rows = stored
    os.truncate(file, least and page_of_mail(file, least + 10) + 100)
    with Desk(tmp_path) as desk:
        after, account = once_repaired(desk, account_id)
    assert least <= len(after) < MAILS
    assert {row.id for row in after} <= {row.id for row in rows}
    assert "import the same archive" in account.error


def test_mail_whose_rows_are_lost_keeps_its_id_in_a_folder_of_its_own(stored, tmp_path):
    file, account_id, rows = stored
    spoil_table(file, "mails")
    with Desk(tmp_path) as desk:
        after, account = once_repaired(desk, account_id)
        assert "is in Recovered. Some mails lost their flags or labels." in account.error
        assert {row.id for row in after} == {row.id for row in rows}
        assert desk.folder("Recovered").messages == MAILS


def test_damage_that_sqlite_takes_at_its_word_is_looked_into(stored, tmp_path):
    file, account_id, rows = stored
    ((root,),) = run_sql(file, "SELECT rootpage FROM sqlite_master WHERE name = 'mails'")
    with file.open("r+b") as opened:
        opened.seek((root - 1) * PAGE_BYTES + 3)
        opened.write((MAILS - 1).to_bytes(2))  # The page's count of rows.
    with Desk(tmp_path) as desk:
        with pytest.raises(LookupError):
            [desk.ask(reads.GetEmail(row.id)) for row in rows]
        desk.account_once(lambda _: any(f.name == "Recovered" for f in desk.ask(reads.ListFolders()).folders))
        assert {row.id for row in desk.search(account_id=account_id)} == {row.id for row in rows}


@pytest.mark.parametrize("name", ["copy.db", "work.db"])
def test_a_newer_file_is_refused_untouched_and_alone(stored, tmp_path, name):
    file, account_id, rows = stored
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
    _, account_id, rows = stored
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
