"""Each archive in mail/ has the mail files of a released format, and the answers that its Maho gave.

One account is imported. The other has no password, and a flag, a move and a draft pending.
"""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from helper.api import reads, setup
from helper.mailroom import Mailroom
from helper.message.model import VERSION
from helper.store.database import PAGE_BYTES
from helper.store.folders import remove_folder
from helper.store.intake.mails import drop_placeless
from helper.store.work import journal
from tests.support.desk import Desk
from tests.support.disk import overwrite, run_sql, unpack
from tests.support.maho import wait_for
from tests.support.mails import mail

KILLED_IN_MIGRATION = """
import os, sys
from pathlib import Path
from helper.store import database, schema
def run_script(file, script):
    database.run_script(file, script)
    if "tallies" in script:
        os.kill(os.getpid(), 9)
schema.run_script = run_script
database.migrate(Path(sys.argv[1]), schema.migrations)
"""


class Stored:
    def __init__(self, archive, directory):
        unpack(archive, directory)
        self.answers = json.loads((directory / "answers.json").read_text())
        sql = "SELECT id FROM accounts ORDER BY record ->> 'imap' IS NULL"
        (self.synced,), (self.imported,) = run_sql(directory / "mail" / "accounts.db", sql)
        self.import_file = directory / "mail" / self.imported / "copy.db"

    def answers_of(self, desk):
        return {
            "searches": {
                query: [[row.id, row.thread_id, row.folder_id, row.flags] for row in desk.search(query)]
                for query in self.answers["searches"]
            },
            "by_relevance": {
                query: [row.id for row in desk.search(query, sort="relevance", account_id=self.imported)]
                for query in self.answers["by_relevance"]
            },
            "sources": {row.id: desk.ask(reads.GetRawEmail(row.id)).base64 for row in desk.search()},
            "senders": [
                [group.key, group.count, group.unread]
                for group in desk.ask(reads.CountEmails(group_by="sender")).groups
            ],
        }


@pytest.fixture(params=sorted(Path(__file__).parent.glob("mail/*.tar.xz")), ids=lambda file: file.name)
def stored(request, tmp_path):
    return Stored(request.param, tmp_path)


@pytest.fixture
def no_processes(monkeypatch):
    """So that no mail is parsed again."""
    monkeypatch.setattr("helper.children.child.Child.repeat", lambda *_: None)


def words_left_when_emptied(copy):
    with copy.writing() as writer:
        for folder in writer.reader.folders():
            remove_folder(writer, folder.id)
        drop_placeless(writer)
        writer.reader.connection.execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, words, row)")
        return writer.reader.column("SELECT term FROM terms", ())


@pytest.mark.usefixtures("no_processes")
def test_the_answers_stay_though_the_upgrade_is_killed_and_old_mail_leaves_the_index(stored, tmp_path):
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_MIGRATION, stored.import_file], check=False)
    assert killed.returncode == -9
    with Desk(tmp_path) as desk:
        assert stored.answers_of(desk) == stored.answers
        assert len(journal.pending(desk.mailroom.copies[stored.synced].work)) == 3
        desk.load({"INBOX": [mail("Walrus", "Stored beside the old.")]}, name="Old mail")
        assert len(desk.search("subject:walrus", account_id=stored.imported)) == 2
        assert words_left_when_emptied(desk.mailroom.copies[stored.imported]) == []


def test_the_same_holds_once_the_mail_is_parsed_again(stored, tmp_path):
    with Desk(tmp_path) as desk:
        wait_for(lambda: run_sql(stored.import_file, "SELECT min(parser) FROM contents") == [(VERSION,)])
        assert stored.answers_of(desk) == stored.answers
        assert words_left_when_emptied(desk.mailroom.copies[stored.imported]) == []


@pytest.mark.usefixtures("no_processes")
def test_a_long_upgrade_holds_up_neither_the_helper_nor_another_account(stored, tmp_path, monkeypatch):
    monkeypatch.setattr("helper.mailroom._OPEN_WAIT_S", 0)
    monkeypatch.setattr("helper.mailroom._START_WAIT_S", 0)
    with closing(sqlite3.connect(stored.import_file)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        with Desk(tmp_path) as desk:
            try:
                wait_for(lambda: desk.subjects("in:drafts") == ["Held"])
                assert "up to date" in desk.ask(setup.DescribeAccounts()).accounts[1].row.error
            finally:
                blocker.rollback()
            wait_for(lambda: desk.subjects("tusk") == ["Filed"])


@pytest.mark.usefixtures("no_processes")
def test_files_are_not_read_before_they_are_opened_and_a_start_opens_them(stored, tmp_path, monkeypatch):
    with monkeypatch.context() as stalled:
        stalled.setattr(Mailroom, "_with_every_keeper", lambda *_: None)
        desk = Desk(tmp_path)
    with desk:
        assert desk.search() == []
        assert all("up to date" in account.error for account in desk.ask(reads.ListAccounts()).accounts)
        desk.ask(setup.StartSync({}))
        wait_for(lambda: not any(copy.stale for copy in desk.mailroom.copies.values()))
        assert stored.answers_of(desk) == stored.answers


@pytest.mark.usefixtures("no_processes")
@pytest.mark.parametrize("upgraded", [False, True])
def test_an_old_import_is_saved_whole_without_its_first_page(stored, tmp_path, upgraded):
    if upgraded:
        Desk(tmp_path).__exit__()
    overwrite(stored.import_file, 0, PAGE_BYTES)
    with Desk(tmp_path) as desk:
        desk.mailroom.mend(desk.mailroom.copies[stored.imported])
        assert stored.answers_of(desk)["sources"] == stored.answers["sources"]
        assert desk.subjects("label:tax in:old") == ["Filed"]
