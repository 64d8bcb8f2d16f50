"""Drafts and sends while IMAP fails, lags, or is used by another program."""

import os
import signal
import sqlite3

import pytest

from helper.api import setup
from helper.api.frames import Audience
from helper.api.writes import Commit, FlagMail, SaveDraft, UpdateDraft
from helper.store.work import drafts
from tests.support.maho import wait_for
from tests.support.mails import mail
from tests.support.post import BOB, Post, text_of
from tests.support.tripwire import Tripwire


@pytest.fixture
def wire(dovecot):
    with Tripwire(dovecot) as wire:
        yield wire


@pytest.fixture
def post(desk, mailbox, smtp, wire):
    return Post(desk, mailbox, smtp, imap=wire.url)


def subjects(post, folder):
    return [message["Subject"] for message in post.on_server(folder)]


def delivered(post):
    post.desk.restart()
    wait_for(lambda: not post.desk.ask(setup.DescribeAccounts()).accounts[0].unsent, "the journal")


@pytest.mark.parametrize("after", [False, True], ids=["before", "after"])
@pytest.mark.parametrize(
    "step", [b"From: ", b"(\\Deleted)", b"UID EXPUNGE"], ids=["append", "mark", "expunge"]
)
def test_a_kill_while_a_sent_mail_is_filed_leaves_one_copy(post, wire, step, after):
    draft_id = post.draft()
    (keeper,) = post.desk.mailroom._keepers.values()
    wire.arm(step, lambda: os.kill(keeper._worker.child.pid, signal.SIGKILL), after=after)
    assert post.send(draft_id).outcome == "sent"
    assert wire.sprung.wait(60)
    delivered(post)
    with post.mailbox.client() as client:
        client.select_folder("Drafts")
        assert client.search("UNDELETED") == []
    assert (len(post.smtp.received), subjects(post, "Sent")) == (1, ["Plans"])


def test_a_draft_that_cannot_be_checked_is_not_sent(post, wire):
    draft_id = post.draft()
    wire.refuse(b"EXAMINE")
    assert post.send(draft_id).outcome == "failed"
    assert post.smtp.received == []
    wire.refuse(None)
    assert post.send(draft_id).outcome == "sent"


def test_an_update_notices_that_another_program_took_the_draft(post):
    prepared = post.desk.ask(UpdateDraft(post.draft(), subject="The agent's"))
    with post.mailbox.client() as client:
        client.select_folder("Drafts")
        client.move([1], "Trash")
    assert "nothing was done" in post.desk.error(Commit(prepared.plan))
    assert subjects(post, "Drafts") == []


def test_the_old_draft_stays_on_the_server_until_it_takes_the_new_one(post, wire):
    old = post.draft()
    wire.refuse(b"APPEND")
    new = post.do(UpdateDraft(old, subject="Better"))
    assert "holds the draft" in new.note
    assert post.do(FlagMail([new.draft_id], starred=True)).queued == 1
    assert (subjects(post, "Drafts"), post.desk.subjects("in:drafts")) == (["Plans"], ["Better"])
    wire.refuse(None)
    delivered(post)
    assert subjects(post, "Drafts") == post.desk.subjects("in:drafts is:starred") == ["Better"]


def test_a_copy_that_the_server_files_late_ends_up_the_only_one(post):
    post.send(post.draft())
    post.mailbox.append(b"Received: by the server\r\n" + post.smtp.received[0].content, "Sent")
    post.desk.restart()
    post.desk.synced()
    assert [message["Received"] for message in post.on_server("Sent")] == ["by the server"]


def test_an_older_mail_with_the_drafts_message_id_is_not_taken_for_its_copy(post):
    fields = {"sender": post.mailbox.email, "to": BOB, "message_id": "<reused@example.org>"}
    post.mailbox.append(mail("First", **fields), "Sent")
    post.arrive(mail("Second", **fields), "Drafts")
    post.desk.synced()
    post.send(post.desk.one("second").id)
    assert subjects(post, "Sent") == ["First", "Second"]


def test_a_mail_that_went_out_is_reported_so_even_if_the_disk_then_fails(post, monkeypatch):
    def full(*_, **__):
        raise sqlite3.OperationalError("database or disk is full")

    draft_id = post.draft()
    monkeypatch.setattr(drafts, "retire", full)
    assert post.send(draft_id).outcome == post.settled(draft_id).outcome == "sent"
    assert len(post.smtp.received) == 1


def test_a_forward_stops_when_the_account_that_it_draws_on_is_hidden(post):
    imported = post.desk.load({"INBOX": [mail("Private")]})
    agent = Audience(agent="agent")
    prepared = post.desk.ask(SaveDraft([BOB], forward=post.desk.one("private").id), agent)
    assert prepared.preview.account == post.mailbox.email
    post.desk.ask(setup.EditAccount(imported, hidden=True))
    assert "no account" in post.desk.error(Commit(prepared.plan), agent)


def test_an_edited_preview_keeps_one_signature_and_recipients_stay_as_meant(post):
    post.desk.ask(setup.EditAccount(post.account_id, signature="Robin"))
    original = post.arrive(mail(cc="cy@example.org"))
    saved = post.do(SaveDraft(["dee@example.org"], body="Yes.", in_reply_to=original, reply_all=True))
    assert "Ann Lee <ann@example.org>" in saved.preview.cc
    edited = saved.preview.body.replace("Yes.", "No.").replace("-- ", "--")[:-4]
    updated = post.do(UpdateDraft(saved.draft_id, body=edited, bcc=["cy@example.org"]))
    assert "cy@example.org" not in updated.preview.cc
    assert text_of(post.on_server("Drafts")[0]) == saved.preview.body.replace("Yes.", "No.")
