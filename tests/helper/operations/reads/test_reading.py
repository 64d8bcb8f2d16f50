import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api import reads
from helper.message import notices
from helper.operations.paging import chars, text_that_fits
from tests.support.mails import mail


def pages(desk, request_type, **arguments):
    cursor = ""
    while cursor is not None:
        page = desk.ask(request_type(**arguments, cursor=cursor))
        assert chars(page) <= 8_000
        yield page
        cursor = page.next_cursor


@given(st.text(), st.integers(6, 50))
def test_text_is_cut_to_its_room_and_never_to_nothing(text, room):
    start = text_that_fits(text, room)
    assert text.startswith(start)
    assert chars(start) - 2 <= room
    assert start or not text


@pytest.mark.parametrize("form", ["text", "html"])
def test_the_pages_of_a_long_mail_join_up_to_the_whole(desk, form):
    html = "".join(f'<p>Line {number} says "日本語"</p>' for number in range(3_000))
    desk.load({"INBOX": [mail("Ticket", "See the HTML.", html=html)]})
    email_id = desk.one("ticket").id
    body, offset = "", 0
    while offset is not None:
        page = desk.ask(reads.GetEmail(email_id, offset, form))
        assert chars(page) <= 8_000
        assert page.truncated == (page.next_offset is not None)
        body, offset = body + page.body, page.next_offset
    assert all(body.count(f"Line {number} says") == 1 for number in range(3_000))
    assert ("<p>" in body) == (form == "html")
    assert "past the body" in desk.error(reads.GetEmail(email_id, 10**7))


def test_a_huge_envelope_is_cut_with_a_way_to_get_the_rest(desk):
    everyone = [f"person{number}@example.org" for number in range(1_000)]
    desk.load({"INBOX": [mail("word " * 1_000, "The body.", to=", ".join(everyone))]})
    row = desk.one("word")
    assert len(row.subject) <= 200
    email = desk.ask(reads.GetEmail(row.id))
    assert chars(email) <= 8_000
    assert (email.body.strip(), email.warnings) == (
        "The body.",
        ["Cut to fit: subject, to. Raise max_chars for more."],
    )
    whole = desk.ask(reads.GetEmail(row.id, max_chars=100_000))
    assert (whole.to, whole.subject.count("word"), whole.warnings) == (everyone, 1_000, [])


def test_lists_merge_accounts_and_page_within_the_size(desk):
    # Every date is taken in both accounts.
    for name in ("One", "Two"):
        mails = [(mail(f"{n} " + "long " * 40, "text " * 40, minute=n), "S" * (n % 2)) for n in range(30)]
        desk.load({"INBOX": mails} | {f"Folder {n}": [mail()] for n in range(60)}, name=name)
    rows = [row for page in pages(desk, reads.ListEmails) for row in page.emails]
    assert [int(row.subject.split()[0]) for row in rows] == [n for n in range(29, -1, -1) for _ in range(2)]
    assert len({row.id for row in rows}) == 60
    unread = desk.ask(reads.ListEmails(unread=True, limit=200))
    assert unread.total == len(unread.emails) == 30
    assert len({folder.id for page in pages(desk, reads.ListFolders) for folder in page.folders}) == 122


def test_a_long_thread_comes_in_pages_each_mail_once_without_its_quotes(desk):
    texts = [f"Answer number {n} is that " + f"point{n} " * 60 + "holds." for n in range(40)]
    mails = [
        mail(
            "Re: Plan",
            text + (f"\n\n> {texts[n - 1]}" if n else ""),
            message_id=f"<{n}@t>",
            in_reply_to=f"<{n - 1}@t>",
        )
        for n, text in enumerate(texts)
    ]
    desk.load({"INBOX": mails[::2], "Sent": mails[1::2], "Archive": mails[:5]})
    thread = list(pages(desk, reads.ListThread, thread_id=desk.search()[0].thread_id))
    assert {page.total for page in thread} == {40}
    assert [email.body.strip() for page in thread for email in page.emails] == texts


def test_a_thread_id_survives_a_merge(desk):
    desk.load({"INBOX": [mail("first", message_id="<a@t>"), mail("third", in_reply_to="<b@t>")]})
    thread_ids = {row.thread_id for row in desk.search()}
    assert len(thread_ids) == 2
    desk.load({"INBOX": [mail("second", message_id="<b@t>", in_reply_to="<a@t>")]})
    assert [desk.ask(reads.ListThread(thread_id)).total for thread_id in thread_ids] == [3, 3]


def test_sender_warnings_come_with_a_mail_and_its_thread(desk):
    forged = mail(
        "Forged",
        html='<a href="https://other.example/">www.bank.example</a>',
        sender='"help@bank.example" <x@other.example>',
        authentication_results="mx.example.net; dmarc=fail",
    )
    desk.load({"INBOX": [forged]})
    email_id = desk.one("forged").id
    expected = [notices.DMARC_FAILED, notices.NAME_POSES, notices.LINK_MISLEADS]
    assert desk.ask(reads.GetEmail(email_id)).warnings == expected
    assert desk.ask(reads.ListThread(email_id=email_id)).emails[0].warnings == expected


def test_damaged_mails_sync_with_the_rest_and_give_what_they_can(desk, mailbox):
    for raw in (
        b"Subject: base64\r\nContent-Transfer-Encoding: base64\r\n\r\nSGVs!bG8gd\r\n",
        b"Subject: charset\r\nContent-Type: text/plain; charset=x-none\r\n\r\nHello\r\n",
        mail("undated", "Hello", date=None),
        mail("nameless", "Hello", message_id=None),
        mail("sound", "Hello"),
    ):
        mailbox.append(raw)
    desk.add(mailbox)
    desk.synced()
    emails = [desk.ask(reads.GetEmail(row.id)) for row in desk.search("hello")]
    assert [email.body for email in emails] == ["Hello"] * 5
    assert {email.subject for email in emails if email.warnings} == {"base64", "charset"}


def test_a_thread_across_folders_has_each_mail_once(desk, mailbox):
    question = mail("Lunch", message_id="<lunch@example.org>")
    mailbox.append(mail("Re: Lunch", in_reply_to="<lunch@example.org>"), "Sent")
    mailbox.append(question)
    mailbox.append(question, "Archive")
    desk.add(mailbox)
    desk.synced()
    thread = desk.ask(reads.ListThread(email_id=desk.one("in:inbox").id))
    assert [email.subject for email in thread.emails] == ["Lunch", "Re: Lunch"]
