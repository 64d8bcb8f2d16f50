import shutil
from contextlib import suppress

import pytest

from helper.api import reads, setup, writes
from helper.store.work import journal
from tests.support.disk import overwrite, run_sql, spoil_table
from tests.support.maho import wait_for
from tests.support.mails import mail
from tests.support.post import BOB, Post
from tests.support.proxy import Proxy
from tests.support.smtp import SmtpServer


@pytest.fixture
def proxy(mailbox):
    with Proxy(mailbox.server.port) as proxy:
        yield proxy


@pytest.fixture
def post(desk, mailbox, proxy):
    mailbox.deliver_many([mail("first"), mail("second")])
    mailbox.deliver_many([mail("filed")], "Work")
    with SmtpServer(mailbox) as smtp:
        yield Post(desk, mailbox, smtp, imap=proxy.url)


def copy_of(post):
    return post.desk.mailroom.copies[post.account_id]


def inode_of(file):
    """None at the moment when a repair has taken it away."""
    with suppress(FileNotFoundError):
        return file.stat().st_ino


def without_sync(post, *requests):
    """As if the server were away, and with no wait for it."""
    with post.desk.mailroom._keepers[post.account_id].suspended():
        return [post.do(request) for request in requests]


def test_pending_work_waits_for_a_rebuilt_copy_to_hold_its_mail(post, desk, proxy):
    before = {row.id for row in desk.search()}
    moved, flagged, draft = without_sync(
        post,
        writes.MoveMail([desk.one("filed").id], target="inbox"),
        writes.FlagMail([desk.one("first").id], starred=True),
        writes.SaveDraft(to=[BOB], subject="held", body="Only here."),
    )
    assert (moved.queued, flagged.queued) == (1, 1)
    desk.__exit__()
    overwrite(copy_of(post).door.file, 0, 100)
    proxy.stall()
    desk.restart()
    wait_for(lambda: desk.subjects("in:drafts") == ["held"])

    proxy.resume()
    wait_for(lambda: not journal.pending(copy_of(post).work))
    desk.synced()
    assert run_sql(copy_of(post).work.door.file, "SELECT outcome FROM journal") == [("done",)] * 3
    assert {row.id for row in desk.search()} == before | {draft.draft_id}
    assert {message["Subject"] for message in post.on_server("INBOX")} == {"first", "second", "filed"}
    assert desk.subjects("is:starred") == ["first"]
    assert [message["Subject"] for message in post.on_server("Drafts")] == ["held"]
    assert not list(copy_of(post).directory.glob("damaged*"))


def test_damage_that_a_read_sync_or_the_indexer_meets_is_mended(post, desk, mailbox):
    first, file = desk.one("first"), copy_of(post).door.file
    cursor = desk.ask(reads.WaitForEmail(wait_s=0)).next_cursor

    def rebuilt_after(harm, meet):
        desk.__exit__()
        inode = inode_of(file)
        harm()
        desk.restart()
        meet()
        wait_for(lambda: inode_of(file) not in (None, inode))
        desk.synced()
        assert desk.one("first") == first

    def read():
        assert "incomplete" in desk.error(reads.GetEmail(first.id))

    rebuilt_after(lambda: run_sql(file, "UPDATE contents SET parsed = substr(parsed, 1, 20)"), read)
    rebuilt_after(lambda: spoil_table(file, "links"), lambda: mailbox.append(mail("third")))
    rebuilt_after(lambda: run_sql(file, "UPDATE contents SET parser = 0, raw = x'00'"), lambda: None)
    assert "third" in [row.subject for row in desk.ask(reads.WaitForEmail(cursor=cursor, wait_s=0)).emails]


def test_a_damaged_journal_costs_no_pending_work_and_keeps_the_outbox(post, desk):
    sent, old = post.draft(subject="sent"), post.draft(subject="old")
    assert post.send(sent).outcome == "sent"
    draft, *_ = without_sync(
        post,
        writes.UpdateDraft(old, subject="held"),
        writes.FlagMail([desk.one("first").id], starred=True),
        writes.MoveMail([desk.one("filed").id], target="inbox"),
    )
    desk.__exit__()
    spoil_table(copy_of(post).work.door.file, "journal")
    desk.restart()

    desk.account_once(lambda account: "were restored" in (account.error or "") and not copy_of(post).fault)
    wait_for(lambda: not journal.unshown(copy_of(post).work))
    assert [message["Subject"] for message in post.on_server("Drafts")] == ["held"]
    assert len(post.on_server("INBOX")) == 3
    assert desk.subjects("is:starred") == ["first"]
    assert post.settled(sent).outcome == "sent"
    assert post.send(draft.draft_id).outcome == "sent"


@pytest.mark.parametrize(
    "harm",
    [lambda copy: spoil_table(copy.work.door.file, "outbox"), lambda copy: shutil.rmtree(copy.directory)],
    ids=["outbox", "both files"],
)
def test_a_draft_whose_send_may_be_among_the_lost_never_goes_out(post, desk, harm):
    draft_id = post.draft()
    desk.__exit__()
    harm(copy_of(post))
    desk.restart()
    desk.ask(setup.DescribeAccounts())

    desk.account_once(lambda account: "can't be sent" in (account.error or ""))
    wait_for(lambda: desk.subjects("in:drafts"))
    assert post.settled(draft_id).outcome == "unknown"
    assert desk.ask(reads.GetEmail(draft_id)).body.startswith("Shall we?")
    assert post.send(post.draft(subject="anew")).outcome == "sent"
