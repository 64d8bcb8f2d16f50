from helper.api.frames import Audience
from helper.api.previews import ImpossiblePreview
from helper.api.setup import EditAccount
from helper.api.writes import Commit, SaveDraft, Send, UpdateDraft
from tests.support.mails import mail
from tests.support.post import BOB, files_of, text_of


def test_an_update_keeps_what_it_does_not_change(post, pdf):
    post.desk.ask(EditAccount(post.account_id, signature="Me"))
    original = post.arrive(mail("Offer", "Well?", message_id="<offer@example.org>"))
    first = post.do(SaveDraft(in_reply_to=original, body="Yes.", attachment_paths=[str(pdf)]))
    content = pdf.read_bytes()
    pdf.unlink()

    second = post.do(UpdateDraft(first.draft_id, body="No.", cc=[BOB]))
    (draft,) = post.on_server("Drafts")
    assert text_of(draft) == first.preview.body.replace("Yes.", "No.")
    assert (draft["To"], draft["Cc"], draft["Subject"]) == ("Ann Lee <ann@example.org>", BOB, "Re: Offer")
    assert draft["In-Reply-To"] == "<offer@example.org>"
    assert files_of(draft) == {pdf.name: content}
    assert "replaced" in post.desk.error(Send(first.draft_id))

    edited = second.preview.body.replace("No.", "Maybe.")
    assert post.preview(UpdateDraft(second.draft_id, body=edited)).body == edited


def test_new_paths_replace_the_attached_files_but_not_the_forwarded(post, pdf):
    original = post.arrive(mail(attachments=[("theirs.pdf", b"one")]))
    draft_id = post.draft(forward=original, attachment_paths=[str(pdf)])
    preview = post.preview(UpdateDraft(draft_id, attachment_paths=[]))
    assert [file.filename for file in preview.attachments] == ["theirs.pdf"]
    assert preview.warnings == [f"The attachment {pdf.name} will be removed."]


def test_another_programs_draft_keeps_its_html_until_the_body_changes(post):
    raw = mail(body="Hi", html="<b>Hi</b>", attachments=[("a.pdf", b"one")], sender=post.mailbox.email)
    draft_id = post.do(UpdateDraft(post.arrive(raw, "Drafts"), subject="New")).draft_id
    (draft,) = post.on_server("Drafts")
    assert (draft["Subject"], text_of(draft, "html")) == ("New", "<b>Hi</b>")

    assert "formatting" in post.preview(UpdateDraft(draft_id, body="Bye")).warnings[0]
    post.do(UpdateDraft(draft_id, body="Bye"))
    (draft,) = post.on_server("Drafts")
    assert (text_of(draft), files_of(draft)) == ("Bye", {"a.pdf": b"one"})


def test_only_mail_in_drafts_is_a_draft(post):
    received = post.arrive(mail(sender=post.mailbox.email))
    assert "no draft" in post.desk.error(UpdateDraft(received, subject="Mine"))
    assert "no draft" in post.desk.error(Send(received))


def test_of_two_approved_updates_the_second_does_nothing(post):
    draft_id = post.draft()
    first, second = (post.desk.ask(UpdateDraft(draft_id, subject=subject)) for subject in ("One", "Two"))
    post.desk.ask(Commit(first.plan))
    assert "nothing was done" in post.desk.error(Commit(second.plan))
    assert [draft["Subject"] for draft in post.on_server("Drafts")] == ["One"]


def test_without_read_access_only_ones_own_drafts_can_be_changed_or_sent(post):
    blind = Audience(agent="one", may_read=False)
    theirs = post.draft(Audience(agent="other"))
    for request in (UpdateDraft(theirs, to=["eve@example.org"]), Send(theirs)):
        assert isinstance(post.preview(request, blind), ImpossiblePreview)
        while_reading = post.desk.ask(request, Audience(agent="one"))
        assert "only your own" in post.desk.error(Commit(while_reading.plan), blind)
    assert post.smtp.connections == 0

    own = post.do(UpdateDraft(post.draft(blind), subject="Mine"), blind).draft_id
    assert post.do(Send(own), blind).outcome == "sent"


def test_an_update_clears_the_subject_and_adds_a_file_to_another_programs_draft(post, pdf):
    draft_id = post.arrive(mail(attachments=[("a.pdf", b"one")], sender=post.mailbox.email), "Drafts")
    assert "Choose one" in post.desk.error(UpdateDraft(draft_id, subject="New", clear=["subject"]))
    remote = Audience(agent="remote", local_files=False)
    assert "local socket" in post.desk.error(UpdateDraft(draft_id, add_attachment_paths=[str(pdf)]), remote)

    post.do(UpdateDraft(draft_id, clear=["subject"], add_attachment_paths=[str(pdf)]))
    (draft,) = post.on_server("Drafts")
    assert (draft["Subject"], text_of(draft)) == (None, "Hello there.")
    assert files_of(draft) == {"a.pdf": b"one", pdf.name: pdf.read_bytes()}
