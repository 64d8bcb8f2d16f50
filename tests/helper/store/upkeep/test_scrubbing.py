import os
import sqlite3
from contextlib import closing

import pytest

from helper.api import setup, writes
from helper.store.database import PAGE_BYTES
from helper.store.upkeep import scrubbing, tidying
from helper.store.upkeep.page_gaps import PageGaps
from tests.support.disk import run_sql, traces
from tests.support.maho import wait_for
from tests.support.mails import mail
from tests.support.post import Post
from tests.support.smtp import SmtpServer


def is_scrubbed(copy):
    with copy.reading() as reader:
        return not scrubbing.is_needed(reader)


def empty(mailbox, *folders):
    with mailbox.client() as client:
        for folder in folders:
            client.select_folder(folder)
            client.delete_messages(client.search())
            client.expunge()


def test_deleted_mail_leaves_no_text_in_any_file(desk, mailbox, monkeypatch):
    # A scrub that a restart cut short is finished first, and only the next covers what was deleted since.
    monkeypatch.setattr(scrubbing, "pause_s", lambda _: 0)
    # Each starts unlike any other word, as the index leaves out what a word shares with the one before.
    marks = [b"0subject", b"1body", b"2sender", b"3label", b"4folder", b"5file", b"6draft", b"7recipient"]
    mailbox.deliver_many([mail("kept") for _ in range(30)])
    doomed = mail("0subject", "1body", sender="2sender@example.org", attachments=[("a.txt", b"5file")])
    mailbox.deliver_many([doomed], "4folder")
    with SmtpServer(mailbox) as smtp:
        post = Post(desk, mailbox, smtp)
        post.do(writes.FlagMail([desk.one("0subject").id], add_labels=["3label"]))
        post.draft(body="6draft")
        assert post.send(post.draft(to=["7recipient@example.org"])).outcome == "sent"
    desk.synced()
    copy = desk.mailroom.copies[post.account_id]
    with copy.reading() as reader:
        sql = "SELECT parsed FROM contents JOIN mails ON content = number WHERE sender LIKE '2sender%'"
        marks.append(reader.column(sql, ())[0][-24:])
    # Sending deleted a draft, so a scrub may be rewriting the files.
    wait_for(lambda: {mark for _, mark in traces(copy.directory, *marks)} == set(marks))

    desk.__exit__()
    empty(mailbox, "Drafts", "Sent")
    with mailbox.client() as client:
        client.delete_folder("4folder")
    desk.restart()
    wait_for(lambda: run_sql(copy.door.file, "SELECT count(*) FROM mails") == [(30,)])
    # The next day's few minutes.
    desk.__exit__()
    run_sql(copy.work.door.file, "UPDATE journal SET at = at - 86400")
    desk.restart()
    wait_for(lambda: is_scrubbed(desk.mailroom.copies[post.account_id]))
    wait_for(lambda: not traces(desk.directory / "mail", *marks))
    assert len(desk.subjects("kept")) == 30
    assert run_sql(copy.door.file, "PRAGMA integrity_check") == [("ok",)]


def test_a_removed_account_leaves_no_text(desk):
    desk.load({"INBOX": [mail("stays")]})
    account_id = desk.load({"INBOX": [mail("0subject")]}, name="1name", email="2owner@example.net")
    marks = b"0subject", b"1name", b"2owner"
    assert {mark for _, mark in traces(desk.directory / "mail", *marks)} == set(marks)
    desk.ask(setup.RemoveAccount(account_id))
    assert not traces(desk.directory / "mail", *marks)


def test_with_nothing_deleted_a_start_runs_no_process_and_writes_nothing(desk, monkeypatch):
    account_id = desk.load({"INBOX": [mail()]})
    desk.__exit__()
    files = list((desk.directory / "mail" / account_id).glob("*.db"))
    before = [file.stat().st_mtime_ns for file in files]
    started, looked = [], []
    monkeypatch.setattr("helper.children.child.Child.run", lambda *call: started.append(call))
    is_needed = scrubbing.is_needed
    monkeypatch.setattr(scrubbing, "is_needed", lambda reader: looked.append(1) or is_needed(reader))
    desk.restart()
    wait_for(lambda: looked)
    desk.__exit__()
    assert not started
    assert [file.stat().st_mtime_ns for file in files] == before


def test_a_damaged_work_file_is_kept_for_less_than_a_day(desk):
    account_id = desk.load({"INBOX": [mail()]})
    desk.__exit__()
    (desk.directory / "mail" / account_id / "work.db").write_text("0draft" * 100)
    desk.restart()
    desk.account_once(lambda account: "unfinished work" in (account.error or ""))
    copy = desk.mailroom.copies[account_id]
    wait_for(lambda: not copy.fault)
    tidying.tidy(copy)
    assert traces(copy.directory, b"0draft")

    os.utime(copy.directory / "damaged-work", (0, 0))
    tidying.tidy(copy)
    assert not traces(copy.directory, b"0draft")
    desk.synced()


@pytest.mark.parametrize("auto_vacuum", [False, True])
def test_wiping_gaps_takes_stale_rows_alone_and_only_from_a_plain_file(tmp_path, auto_vacuum):
    file = tmp_path / "any.db"
    rows = [(os.urandom(size),) for size in (10, 3_000, 50_000) * 30]
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.executescript(
            f"""PRAGMA page_size = {PAGE_BYTES}; PRAGMA auto_vacuum = {auto_vacuum:d};
            PRAGMA secure_delete = OFF; PRAGMA synchronous = OFF;
            CREATE TABLE things (value); CREATE INDEX by_value ON things (value)"""
        )
        connection.executemany("INSERT INTO things VALUES (?)", rows)
        connection.executescript(
            "CREATE TABLE t (v); INSERT INTO t VALUES (1), ('is ' || 'stale'); DELETE FROM t WHERE v != 1"
        )
    with PageGaps(file) as gaps:
        assert gaps.wipe(1, 10_000)
    assert (b"stale" in file.read_bytes()) == auto_vacuum
    assert run_sql(file, "PRAGMA integrity_check") == [("ok",)]
    assert run_sql(file, "SELECT value FROM things ORDER BY rowid") == rows
