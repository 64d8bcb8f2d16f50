import pytest

from helper.api.errors import BadRequest
from helper.api.frames import Audience
from helper.api.limits import LIMITS
from helper.api.previews import ImpossiblePreview
from helper.api.setup import EditAccount
from helper.api.writes import SaveDraft, Send
from helper.operations.paging import chars
from tests.support.dovecot import Dovecot
from tests.support.mails import mail
from tests.support.post import BOB, Post, files_of, text_of
from tests.support.smtp import SmtpServer

BLIND = Audience(agent="blind", may_read=False)


def addresses(preview):
    return [(who.field, who.address) for who in preview.recipients]


def test_a_draft_reaches_the_server_as_previewed_and_only_on_commit(post, pdf):
    post.desk.ask(EditAccount(post.account_id, display_name="Zoë Müller", signature="Zoë"))
    request = SaveDraft(
        to=["山田 太郎 <taro@bücher.example>"],
        bcc=[BOB],
        subject="Grüße – 会议",
        body="Hi.",
        attachment_paths=[str(pdf)],
    )
    preview = post.preview(request)
    assert post.on_server("Drafts") == []
    assert addresses(preview) == [("to", "taro@xn--bcher-kva.example"), ("bcc", BOB)]
    assert [(file.filename, file.source) for file in preview.attachments] == [(pdf.name, str(pdf.resolve()))]

    saved = post.do(request)
    (draft,) = post.on_server("Drafts")
    assert draft["Subject"] == preview.subject == saved.preview.subject == "Grüße – 会议"
    assert draft["From"] == preview.sender == f"Zoë Müller <{post.mailbox.email}>"
    assert draft["To"].addresses[0].display_name == "山田 太郎"
    assert text_of(draft) == preview.body == saved.preview.body == "Hi.\n\n-- \nZoë"
    assert files_of(draft) == {pdf.name: pdf.read_bytes()}
    row = post.desk.one("in:drafts")
    assert (row.id, row.flags) == (saved.draft_id, ["draft", "attachment"])
    assert post.smtp.connections == 0


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"to": []}, "Give to"),
        ({"subject": "Hi\nBcc: eve@example.org"}, "line break"),
        ({"subject": "x" * 1_000_000}, "longer than"),
        ({"cc": ["bob"]}, "no email address"),
        ({"sender": "Me\r\n<me@example.net>"}, "line break"),
        ({"reply_all": True}, "needs in_reply_to"),
        ({"as_eml": True}, "needs forward"),
        ({"in_reply_to": "a", "forward": "b"}, "not both"),
        ({"attachment_paths": ["notes.txt"]}, "no full path"),
    ],
)
def test_bad_arguments_are_refused_before_any_prompt(desk, fields, complaint):
    with pytest.raises(BadRequest, match=complaint):
        desk.ask(SaveDraft(**{"to": [BOB]} | fields), BLIND)


def test_paths_need_a_local_caller_and_never_reach_the_profile(post, pdf):
    request = SaveDraft(to=[BOB], attachment_paths=[str(pdf)])
    assert "local socket" in post.desk.error(request, Audience(agent="far", local_files=False))
    work = post.desk.directory / "mail" / post.account_id / "work.db"
    assert "out of reach" in post.desk.error(SaveDraft(to=[BOB], attachment_paths=[str(work)]))


def test_without_read_access_errors_about_mail_and_files_wait_for_the_prompt(post):
    for fields in ({"in_reply_to": f"{post.account_id}m1"}, {"attachment_paths": ["/no/such/file"]}):
        assert isinstance(post.preview(SaveDraft(to=[BOB], **fields), BLIND), ImpossiblePreview)


@pytest.mark.parametrize("field", [b"Delivered-To", b"X-Original-To"])
def test_a_reply_to_a_list_is_from_the_alias_that_it_was_delivered_to(post, field):
    post.desk.ask(EditAccount(post.account_id, aliases=("lists@example.test",)))
    stamps = b"Return-Path: <list@example.org>\r\n%b: lists@example.test\r\n" % field
    post.do(SaveDraft(in_reply_to=post.arrive(stamps + mail(to="list@example.org")), body="Yes."))
    assert [draft["From"] for draft in post.on_server("Drafts")] == ["lists@example.test"]


def test_a_reply_to_all_is_threaded_quoted_and_from_the_address_written_to(post):
    post.desk.ask(EditAccount(post.account_id, aliases=("sales@example.test",)))
    long_id = f"<{'x' * 80}@example.org>"
    original = post.arrive(
        mail(
            "Offer",
            "One\n\nTwo",
            to=f"Sales@example.test, {BOB}",
            cc=f"cy@example.org, {post.mailbox.email}",
            reply_to="desk@example.org",
            message_id=long_id,
            references="<first@example.org>",
        )
    )
    assert addresses(post.preview(SaveDraft(in_reply_to=original))) == [("to", "desk@example.org")]

    post.do(SaveDraft(in_reply_to=original, reply_all=True, body="Yes."))
    (draft,) = post.on_server("Drafts")
    assert (draft["From"], draft["To"]) == ("sales@example.test", "desk@example.org")
    assert draft["Cc"] == f"{BOB}, cy@example.org"
    assert draft["Subject"] == "Re: Offer"
    assert dict(draft.raw_items())["In-Reply-To"] == long_id
    assert draft["References"].split() == ["<first@example.org>", long_id]
    assert text_of(draft).endswith("Ann Lee <ann@example.org> wrote:\n> One\n>\n> Two")
    assert post.desk.one("in:drafts").thread_id == post.desk.one("in:inbox").thread_id


def test_a_reply_to_own_mail_goes_to_its_recipients_who_are_known(post):
    sent = post.arrive(mail("Re: Hi", sender=post.mailbox.email, to=BOB), "Sent")
    preview = post.preview(SaveDraft(in_reply_to=sent, cc=["ann@example.org", post.mailbox.email]))
    known = [(who.address, who.known) for who in preview.recipients]
    assert known == [(BOB, True), ("ann@example.org", False), (post.mailbox.email, True)]
    assert preview.subject == "Re: Hi"


def test_an_inline_forward_carries_the_text_and_the_files(post):
    original = post.arrive(mail("Bill", "Pay soon.", attachments=[("a.pdf", b"one"), ("b.pdf", b"two")]))
    post.do(SaveDraft(to=[BOB], forward=original, body="See below."))
    (draft,) = post.on_server("Drafts")
    assert (draft["Subject"], draft["In-Reply-To"]) == ("Fwd: Bill", None)
    assert text_of(draft).startswith("See below.\n\n---")
    assert text_of(draft).endswith("Pay soon.")
    assert files_of(draft) == {"a.pdf": b"one", "b.pdf": b"two"}


def test_a_forward_as_eml_is_shown_whole_and_hides_its_bcc(post):
    raw = mail("Bill", "Zahl bald, schön?", attachments=[("a.pdf", b"one")])
    original = post.arrive(b"Bcc: secret@example.org\r\n" + raw)
    draft_id = post.draft(forward=original, as_eml=True)
    (attached,) = post.preview(Send(draft_id)).attachments
    assert (attached.filename, attached.type) == ("Bill.eml", "message/rfc822")
    assert "Zahl bald, schön?\n\n[Attached: a.pdf]" in attached.text

    assert post.send(draft_id).outcome == "sent"
    (envelope,) = post.smtp.received
    assert raw in envelope.content
    assert b"secret@" not in envelope.content
    assert "BODY=8BITMIME" in envelope.options


def test_from_picks_the_account_and_must_be_the_persons(post):
    post.desk.load({"INBOX": [mail()]})
    assert "from or account_id" in post.desk.error(SaveDraft(to=[BOB]))
    assert "isn't one of" in post.desk.error(SaveDraft(to=[BOB], sender="boss@example.test"))
    assert post.draft(sender=post.mailbox.email.upper()).startswith(post.account_id)


def test_an_import_holds_drafts_but_cannot_send(post):
    imported = post.desk.load({"INBOX": [mail()]})
    draft_id = post.draft(account_id=imported)
    assert post.desk.one("in:drafts").id == draft_id
    assert "can't send" in post.desk.error(Send(draft_id))


def test_the_result_fits_while_the_prompt_shows_everything(post):
    many = [f"person{number}@example.org" for number in range(LIMITS.recipients)]
    request = SaveDraft(to=many, body='"word" ' * 20_000 + "end")
    preview, saved = post.preview(request), post.do(request)
    assert (len(preview.recipients), preview.body) == (len(many), request.body)
    assert saved.preview.truncated
    assert chars(saved) <= LIMITS.result_chars


def test_drafts_and_sent_are_made_where_the_server_has_none(desk):
    with Dovecot(special_use=False) as server, SmtpServer(mailbox := server.new_mailbox()) as smtp:
        post = Post(desk, mailbox, smtp)
        assert post.send(post.draft()).outcome == "sent"
        assert (len(post.on_server("Drafts")), len(post.on_server("Sent"))) == (0, 1)
