"""Servers that miscount, hang up or fall silent."""

import subprocess

import pytest

from helper.api import reads
from tests.support.dovecot import SERVERS, Dovecot
from tests.support.maho import wait_for
from tests.support.mails import mail, numbered
from tests.support.proxy import Proxy
from tests.support.tripwire import Tripwire

UIDNEXT = rb"\* OK \[UIDNEXT .*\n"


@pytest.fixture(scope="module")
def poor_server():
    with Dovecot(**SERVERS["poor"]) as server:
        yield server


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize(
    ("before", "after"),
    [(b"", b""), (rb"\g<0>", rb"* OK [UIDNEXT 1] Next\r\n")],
    ids=["missing", "backwards"],
)
def test_new_mail_arrives_whatever_uidnext_says(desk, poor_server, before, after):
    mailbox = poor_server.new_mailbox()
    mailbox.deliver_many(numbered(2), "Lists")
    with Tripwire(poor_server) as wire, mailbox.client() as client:
        wire.reply_edits = {UIDNEXT: before}
        desk.add(mailbox, imap=wire.url)
        assert desk.synced().messages == 2
        wire.reply_edits = {UIDNEXT: after}
        client.select_folder("Lists")
        client.delete_messages([1])
        client.expunge()
        for folder in ("Lists", "INBOX"):
            client.append(folder, mail(f"new in {folder}"))
        wait_for(lambda: desk.subjects() == ["new in INBOX", "new in Lists", "Number 1"], "the new mail")


def test_a_server_put_back_from_a_backup_gives_an_old_uid_to_new_mail(desk, mailbox):
    mailbox.append(mail("kept"))
    backup = mailbox.maildir.with_name("backup")
    subprocess.run(["cp", "-Rp", mailbox.maildir, backup], check=True)  # shutil doesn't keep owners.
    for subject in ("lost", "lost too"):
        mailbox.append(mail(subject))
    desk.add(mailbox)
    desk.synced()
    desk.mailroom.stop_sync()

    mailbox.maildir.rename(mailbox.maildir.with_name("broken"))
    backup.rename(mailbox.maildir)
    mailbox.append(mail("after the restore"))
    with mailbox.client() as client:
        assert client.select_folder("INBOX")[b"UIDNEXT"] == 3
    desk.restart()
    desk.synced()
    assert desk.subjects() == ["after the restore", "kept"]


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("withheld", [rb"RFC822\.SIZE", rb"BODY\.PEEK"], ids=["listing", "bodies"])
def test_a_server_that_counts_mail_but_gives_none_is_an_error_and_the_copy_stays(desk, poor_server, withheld):
    mailbox = poor_server.new_mailbox()
    mailbox.append(mail("kept"))
    with Tripwire(poor_server) as wire:
        desk.add(mailbox, imap=wire.url)
        desk.synced()
        wire.command_edits = {rb"(UID )?FETCH .*%b[^\r]*" % withheld: b"NOOP"}
        mailbox.append(mail("new"))
        assert "INBOX" in desk.account_once(lambda account: account.state == "error").error
        assert desk.subjects() == ["kept"]
        assert "can't be synced" in desk.ask(reads.ListEmails()).incomplete[0].reason

        wire.command_edits = {}
        wait_for(lambda: desk.subjects() == ["new", "kept"], "the mail")
        desk.synced()


def test_a_server_that_hangs_up_in_idle_is_reconnected_to_once(desk, dovecot, mailbox):
    with Tripwire(dovecot) as wire, Proxy(wire.port) as proxy:
        wire.arm(b"IDLE", lambda: None, after=False)
        idling = []
        wire.reply_edits = {rb"\+ idling": lambda found: idling.append(True) or found[0]}
        desk.add(mailbox, imap=proxy.url, check=False)
        wait_for(wire.sprung.is_set, "IDLE")
        wait_for(lambda: idling, "IDLE on a new connection")
        proxy.cut()
        mailbox.append(mail("afterwards"))
        wait_for(lambda: desk.search("afterwards"), "a new connection")
        desk.synced()
        assert proxy.connections <= 5


@pytest.mark.usefixtures("hurried")
def test_a_server_that_falls_silent_in_idle_is_given_up_on(desk, dovecot, mailbox, monkeypatch):
    monkeypatch.setenv("TEST_NETWORK_TIMEOUT_S", "2")
    idles = []

    def swallow_the_first(done):
        idles.append(done)
        return done[0] if len(idles) > 1 else b""

    with Tripwire(dovecot) as wire:
        wire.command_edits = {rb"^DONE\r\n": swallow_the_first}
        desk.add(mailbox, imap=wire.url, check=False)
        wait_for(lambda: len(idles) > 1, "IDLE on a new connection")
        assert "interrupted" in desk.log_file.read_text()
        assert desk.synced().error is None
