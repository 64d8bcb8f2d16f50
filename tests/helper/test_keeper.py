"""A full disk, a server that is away, and one account's trouble beside another."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

from helper.api import reads, setup, writes
from helper.api.files import lock
from helper.api.limits import KIB, MIB
from helper.store.upkeep import room
from helper.store.work import journal
from helper.sync.orders import DeliverJournal
from tests.support.disk import files_capped_at
from tests.support.maho import wait_for
from tests.support.mails import mail
from tests.support.post import BOB
from tests.support.proxy import Proxy


def is_paused(account):
    return "disk that holds Maho's mail is full" in (account.error or "")


def test_a_full_disk_pauses_sync_until_there_is_room(desk, mailbox, monkeypatch):
    looks = []
    has_room_again = room.has_room_again
    monkeypatch.setattr(room, "has_room_again", lambda path: looks.append(1) or has_room_again(path))
    mailbox.append(mail("old"))
    with Proxy(mailbox.server.port) as proxy:
        account_id = desk.add(mailbox, imap=proxy.url)
        desk.synced()
        desk.__exit__()
        mailbox.deliver_many(mail("new", os.urandom(150 * KIB).hex()) for _ in range(10))
        with files_capped_at(MIB):
            desk.restart()
            assert desk.account_once(is_paused).state == "error"
            assert is_paused(desk.ask(setup.DescribeAccounts()).accounts[0].row)
            found = desk.ask(reads.SearchEmails("old"))
            assert (found.total, "paused" in found.incomplete[0].reason) == (1, True)

            wait_for(lambda: looks)
            connections = proxy.connections
            error = desk.error(writes.Commit(desk.ask(writes.SaveDraft([BOB], body="word\n" * 300_000)).plan))
            assert "is full" in error
            assert not journal.pending(desk.mailroom.copies[account_id].work)
            wait_for(lambda: len(looks) > 1)
            assert proxy.connections == connections
        assert desk.synced().messages == 11


def test_sync_leaves_a_reserve_in_which_writes_go_on(desk, mailbox, monkeypatch):
    mailbox.append(mail("old"))
    desk.add(mailbox)
    desk.synced()
    desk.__exit__()
    mailbox.append(mail("new"), "Sent")
    with monkeypatch.context() as patch:
        patch.setattr(room, "_reserve", lambda disk_bytes: disk_bytes)
        desk.restart()
        assert desk.write(writes.FlagMail([desk.one("old").id], starred=True)).done == 1
        assert desk.account_once(is_paused).messages == 1
    assert desk.synced().messages == 2


def test_every_read_works_offline_and_says_how_old_the_copy_is(desk, mailbox):
    mailbox.append(mail("Sign in", "Your code is 481516.", attachments=[("a.txt", b"notes")]))
    with Proxy(mailbox.server.port) as proxy:
        desk.add(mailbox, imap=proxy.url)
        desk.synced()
    account, row = desk.account_once(lambda account: account.state == "error"), desk.one("code")
    (attachment,) = desk.ask(reads.GetEmail(row.id)).attachments
    for request, expected in [
        (reads.ListFolders(), "INBOX"),
        (reads.ListEmails(), row.id),
        (reads.SearchEmails("notes"), row.id),
        (reads.SearchEmails("code", deep=True), row.id),
        (reads.CountEmails(), "total=1"),
        (reads.GetEmail(row.id), "481516"),
        (reads.GetRawEmail(row.id), "truncated=False"),
        (reads.GetAttachment(row.id, attachment.id), "notes"),
        (reads.ListThread(row.thread_id), "481516"),
        (reads.ExtractOtp(), "481516"),
        (reads.ExtractOtp(row.id), "481516"),
        (reads.WaitForEmail(wait_s=0), "next_cursor"),
        (reads.InboxSummary(), row.id),
    ]:
        result = desk.ask(request)
        assert expected in repr(result)
        assert f"Last synced: {account.last_sync}" in result.incomplete[-1].reason, request


def test_an_account_that_hangs_holds_up_no_other(desk, dovecot):
    sick, well = dovecot.new_mailbox(), dovecot.new_mailbox()
    sick_id, well_id = desk.add(sick), desk.add(well)
    desk.synced()
    keeper = desk.mailroom._keepers[sick_id]

    def all_goes_on(subject):
        well.append(mail(subject))
        (row,) = wait_for(lambda: desk.search(subject))
        assert desk.write(writes.FlagMail([row.id], starred=True)).done == 1
        desk.ask(setup.EditAccount(well_id, signature=subject))
        desk.ask(setup.RemoveAccount(desk.load({"INBOX": [mail()]})))

    # Its process hangs, with more orders than a pipe holds.
    os.kill(keeper._worker.child.pid, signal.SIGSTOP)
    for _ in range(5_000):
        desk.mailroom.order(keeper.copy.account, DeliverJournal(), lambda _: None)
    all_goes_on("one")

    # Its disk doesn't answer, so not even its start comes to an end.
    desk.__exit__()
    with ThreadPoolExecutor() as threads, lock(keeper.copy.directory / "copy.lock"):
        desk.restart()
        restarting = threads.submit(desk.mailroom.restart_sync, desk.mailroom.copies[sick_id])
        all_goes_on("two")
        assert desk.ask(reads.ListAccounts()).accounts[0].state == "syncing"
        assert not restarting.done()
    desk.synced()
