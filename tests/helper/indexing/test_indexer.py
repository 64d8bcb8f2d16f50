import threading
from contextlib import suppress

import psutil

from helper.api import reads, setup
from helper.api.limits import LIMITS, MIB
from helper.extraction import model
from helper.mailroom import Mailroom
from helper.message import notices
from helper.message.model import VERSION, ParsedMail
from helper.message.parse import parse
from helper.store.intake import backlog, entries, mails
from helper.store.intake.backlog import due, queue_outdated
from tests.support.documents import line, pdf, word_bomb
from tests.support.maho import wait_for
from tests.support.mails import mail


def stop_indexing(desk):
    """Leaves a helper like that of `maho import`."""
    desk.__exit__()
    desk.mailroom = Mailroom(desk.directory / "mail", desk.log_file)


def in_index(desk, word):
    """Asks the index itself: a search would hide the words of a mail that is gone."""
    (copy,) = desk.mailroom.copies.values()
    with copy.reading() as reader:
        return reader.column("SELECT rowid FROM words WHERE words MATCH ?", [word])


def workers():
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if {"helper.indexing", "helper.extraction"} & set(process.cmdline()):
                found.append(process)
    return found


def test_a_short_lived_helper_leaves_the_work_and_says_so(desk):
    stop_indexing(desk)
    desk.load({"INBOX": [mail("Bill", attachments=[("bill.pdf", pdf(line("walrus")))])]})
    found = desk.ask(reads.SearchEmails("walrus"))
    assert (found.emails, desk.ask(reads.ListAccounts()).accounts[0].state) == ([], "syncing")
    assert "being indexed" in found.incomplete[0].reason
    assert desk.ask(reads.GetAttachment(desk.one("bill").id, "1")).text == "walrus"

    desk.restart()
    desk.synced()
    found = desk.ask(reads.SearchEmails("walrus"))
    assert ([row.snippet for row in found.emails], found.incomplete) == (["walrus"], [])
    wait_for(lambda: not workers(), "the processes to end")


def test_a_picture_leaves_nothing_to_index(desk):
    stop_indexing(desk)
    desk.load({"INBOX": [mail(attachments=[("a.png", b"\x89PNG\r\n\0")])]})
    found = desk.ask(reads.SearchEmails("has:attachment"))
    assert (len(found.emails), found.incomplete) == (1, [])


def test_a_deleted_mail_leaves_no_words(desk, mailbox):
    mailbox.append(mail("Small", attachments=[("a.txt", b"walrus")]))
    mailbox.append(mail("Large", attachments=[("a.bin", bytes(2 * MIB)), ("b.txt", b"walrus narwhal")]))
    desk.add(mailbox)
    desk.synced()
    assert desk.subjects("walrus") == ["Large", "Small"]
    with mailbox.client() as client:
        client.select_folder("INBOX")
        client.delete_messages([2])
        client.expunge()
    wait_for(lambda: not in_index(desk, "narwhal"), "the mail to be dropped")
    assert len(in_index(desk, "walrus")) == 1


def test_mail_that_an_older_parser_read_is_read_again(desk, monkeypatch):
    def older_parse(raw):
        new = parse(raw)
        return ParsedMail(subject=new.subject, date=new.date, message_id=new.message_id, body="garbled")

    stop_indexing(desk)
    first = mail("First", "walrus", message_id="<first@example.org>", attachments=[("a.txt", b"narwhal")])
    with monkeypatch.context() as older:
        older.setattr(entries, "parse", older_parse)
        older.setattr(mails, "VERSION", VERSION - 1)
        desk.load({"INBOX": [(first, "F"), mail("Second", "walrus", in_reply_to="<first@example.org>")]})
    before = desk.search("garbled")
    assert len(before) == 2

    monkeypatch.setattr(backlog, "_QUEUED_AT_A_TIME", 1)  # The indexing process queues the other.
    desk.restart()
    desk.synced()
    after = desk.search("walrus from:ann")
    assert [(row.id, row.date) for row in after] == [(row.id, row.date) for row in before]
    assert [row.flags for row in after] == [[], ["unread", "starred", "attachment"]]
    assert [desk.ask(reads.ListThread(row.thread_id)).total for row in before] == [2, 2]
    assert (desk.subjects("narwhal"), in_index(desk, "garbled")) == (["First"], [])

    stop_indexing(desk)
    (copy,) = desk.mailroom.copies.values()
    with copy.writing() as writer:
        queue_outdated(writer)
        assert due(writer.reader, copy.account, 1) == []


def test_removing_an_account_ends_its_indexing(desk):
    account_id = desk.load({"INBOX": [mail(attachments=[("a.docx", word_bomb(20, b"<w:p/>"))])]})
    wait_for(lambda: len(workers()) == 2, "extraction")
    desk.ask(setup.RemoveAccount(account_id))
    assert workers() == []


def test_mail_past_the_limits_is_listed_with_a_warning_while_the_rest_sync(desk, mailbox):
    level = b"Content-Type: multipart/mixed; boundary=b%d\r\n\r\n--b%d\r\n"
    nested = b"Subject: Nested\r\n" + b"".join(level % (n, n) for n in range(1_000)) + b"\r\nDeep\r\n"
    bomb = mail("Bomb", attachments=[("bomb.docx", word_bomb(LIMITS.unpacked_bytes // MIB + 1))])
    huge = mail("Huge") + (b"x" * 998 + b"\r\n") * 150_000
    mailbox.deliver_many(
        [mail("Before", attachments=[("a.txt", b"walrus")]), huge, nested, bomb, mail("After")]
    )
    del huge

    peaks, ended = {}, threading.Event()

    def measure():
        while not ended.wait(0.05):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    if any(word.startswith("helper.") for word in process.cmdline()):
                        peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss)

    watcher = threading.Thread(target=measure)
    watcher.start()
    try:
        desk.add(mailbox)
        assert desk.synced().messages == 5
    finally:
        ended.set()
        watcher.join()
    assert max(peaks.values()) < 150 * MIB
    assert desk.subjects("walrus") == ["Before"]
    warnings = {row.subject: " ".join(desk.ask(reads.GetEmail(row.id)).warnings) for row in desk.search()}
    assert "larger than 100 MiB" in warnings["Huge"]
    assert notices.TOO_MANY_PARTS in warnings["Nested"]
    assert model.EXPANDS in warnings["Bomb"]
    assert warnings["Before"] == warnings["After"] == ""
    assert model.EXPANDS in desk.error(reads.GetAttachment(desk.one("subject:bomb").id, "1"))
