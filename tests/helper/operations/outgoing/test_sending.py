from concurrent.futures import ThreadPoolExecutor
from email.utils import parsedate_to_datetime

import pytest

from helper.api.writes import Commit, SaveDraft, Send, UpdateDraft
from helper.store.work.outbox import is_sending
from tests.support.mails import EPOCH, mail
from tests.support.post import BOB, files_of, read, text_of
from tests.support.smtp import TIMEOUT_S


def counts(post):
    """Received by SMTP, in Drafts, and in Sent."""
    return len(post.smtp.received), len(post.on_server("Drafts")), len(post.on_server("Sent"))


@pytest.mark.parametrize("files_sent_copy", [False, True])
def test_a_send_delivers_the_pdf_and_the_bcc_and_leaves_one_copy(post, pdf, files_sent_copy):
    post.smtp.files_sent_copy = files_sent_copy
    draft_id = post.draft(bcc=["cy@example.org"], body=".\n..\nEnd", attachment_paths=[str(pdf)])
    result = post.send(draft_id)
    assert (result.outcome, result.accepted) == ("sent", [BOB, "cy@example.org"])

    (envelope,) = post.smtp.received
    assert (envelope.sender, envelope.recipients) == (post.mailbox.email, result.accepted)
    assert b"cy@example.org" not in envelope.content
    message = read(envelope.content)
    assert (text_of(message), files_of(message)) == (".\n..\nEnd", {pdf.name: pdf.read_bytes()})
    assert counts(post) == (1, 0, 1)
    assert post.on_server("Sent")[0]["Bcc"] == (None if files_sent_copy else "cy@example.org")
    assert post.desk.one("in:anywhere").folder_id == post.desk.folder("Sent").id

    post.desk.restart()
    assert post.settled(draft_id) == result
    assert "was sent" in post.desk.error(UpdateDraft(draft_id, subject="Again"))


def test_a_sent_reply_marks_the_original_answered(post):
    original = post.arrive(mail(message_id=None))
    post.send(post.do(SaveDraft(in_reply_to=original, body="Yes.")).draft_id)
    with post.mailbox.client() as client:
        client.select_folder("INBOX", readonly=True)
        assert len(client.search("ANSWERED")) == 1


def test_another_programs_draft_goes_out_dated_now_without_its_private_fields(post):
    post.arrive(mail(message_id="<offer@example.org>"))
    fields = {"message_id": None, "in_reply_to": "<offer@example.org>", "x_mozilla_draft_info": "private"}
    post.send(post.arrive(mail(sender=post.mailbox.email, to=BOB, date=EPOCH, **fields), "Drafts"))
    message = read(post.smtp.received[0].content)
    assert parsedate_to_datetime(message["Date"]) > EPOCH
    assert message["Message-ID"]
    assert "X-Mozilla-Draft-Info" not in message
    assert "answered" in post.desk.one("in:inbox").flags


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"sender": "boss@example.org"}, "Change who it is from"),
        ({"to": None}, "no recipients"),
        ({"cc": "a@b"}, "no email"),
    ],
)
def test_a_draft_that_cannot_go_says_what_to_update(post, fields, complaint):
    draft_id = post.arrive(mail(**{"sender": post.mailbox.email} | fields), "Drafts")
    assert complaint in post.desk.error(Send(draft_id))


def test_one_refused_recipient_of_three(post):
    post.smtp.refused_recipients = {"gone@example.org"}
    result = post.send(post.draft(to=[BOB, "gone@example.org", "cy@example.org"]))
    assert (result.outcome, result.refused) == ("sent", ["gone@example.org"])
    assert result.accepted == post.smtp.received[0].recipients == [BOB, "cy@example.org"]
    assert "1 of 3" in result.note
    assert "@" not in result.note


def test_a_failed_send_keeps_the_draft_for_another_try(post):
    draft_id = post.draft()
    for knob, step in [("drop_at", "rcpt"), ("drop_at", "data"), ("refuse_at", "message")]:
        setattr(post.smtp, knob, step)
        assert post.send(draft_id).outcome == "failed"
        assert counts(post) == (0, 1, 0)
        setattr(post.smtp, knob, None)
    assert post.send(draft_id).outcome == "sent"
    assert counts(post) == (1, 0, 1)


def test_a_link_that_drops_before_the_answer_is_unknown_for_good(post):
    draft_id = post.draft()
    spare = post.desk.ask(Send(draft_id))
    post.smtp.drop_at = "message"
    result = post.send(draft_id)
    post.smtp.drop_at = None
    assert result.outcome == "unknown"
    assert post.desk.ask(Commit(spare.plan)) == post.settled(draft_id) == result
    assert "may have been sent" in post.desk.error(UpdateDraft(draft_id, subject="Again"))
    assert counts(post) == (1, 1, 0)


def test_nothing_else_touches_a_draft_while_it_is_being_sent(post):
    draft_id, work = post.draft(), post.desk.mailroom.copies[post.account_id].work
    first, *others = (
        post.desk.ask(request).plan
        for request in (Send(draft_id), Send(draft_id), UpdateDraft(draft_id, subject="Late"))
    )
    post.smtp.pause_at = "data"
    with ThreadPoolExecutor() as threads:
        sending = threads.submit(post.desk.ask, Commit(first))
        assert post.smtp.paused.wait(TIMEOUT_S)
        errors, was_sending = [post.desk.error(Commit(plan)) for plan in others], is_sending(work)
        post.smtp.resume()
    assert all("is being sent" in error for error in errors)
    assert (sending.result().outcome, was_sending, is_sending(work)) == ("sent", True, False)
    assert counts(post) == (1, 0, 1)


def test_many_approved_plans_at_once_send_once(post):
    draft_id = post.draft()
    commits = [Commit(post.desk.ask(Send(draft_id)).plan) for _ in range(6)]
    with ThreadPoolExecutor(len(commits)) as threads:
        for commit in commits:
            threads.submit(post.desk.ask, commit)
    assert counts(post) == (1, 0, 1)


def test_a_draft_updated_during_the_prompt_is_not_sent(post):
    draft_id = post.draft()
    prepared = post.desk.ask(Send(draft_id))
    post.do(UpdateDraft(draft_id, to=["eve@example.org"]))
    assert "replaced" in post.desk.error(Commit(prepared.plan))
    assert post.smtp.connections == 0


def test_a_draft_that_another_program_trashed_during_the_prompt_is_not_sent(post):
    prepared = post.desk.ask(Send(post.draft()))
    with post.mailbox.client() as client:
        client.select_folder("Drafts")
        client.move(client.search(), "Trash")
    assert "nothing was done" in post.desk.error(Commit(prepared.plan))
    assert post.smtp.connections == 0


def test_a_large_draft_keeps_its_id_through_sync(post, tmp_path):
    (path := tmp_path / "large.bin").write_bytes(bytes(range(256)) * 8_000)
    draft_id = post.draft(attachment_paths=[str(path)])
    post.desk.restart()
    post.desk.synced()
    assert post.send(draft_id).outcome == "sent"
    assert files_of(read(post.smtp.received[0].content)) == {"large.bin": path.read_bytes()}
    assert counts(post) == (1, 0, 1)
