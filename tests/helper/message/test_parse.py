from datetime import UTC, datetime
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.message import notices
from helper.message.model import Address, Attachment
from helper.message.parse import html_body, parse


def alternative(text, html):
    mail = EmailMessage()
    mail.set_content(text)
    mail.add_alternative(html, subtype="html")
    return mail.as_bytes()


def with_picture(html):
    mail = EmailMessage()
    mail.set_content(html, subtype="html")
    mail.add_related(b"png", "image", "png", cid="<p@test>")
    return mail


def test_envelope():
    mail = parse(
        b"From: =?utf-8?q?Zo=C3=AB?= <zoe@a.test>\r\nTo: b@a.test, C <c@a.test>\r\nSubject: Tea\r\n"
        b"Date: Mon, 2 Mar 2026 10:00:00 +0100\r\nReferences: <1@a>\r\nIn-Reply-To: <2@a>\r\n\r\nHello\r\n"
    )
    assert mail.sender == Address("Zoë", "zoe@a.test")
    assert mail.to == [Address("", "b@a.test"), Address("C", "c@a.test")]
    assert mail.date == datetime(2026, 3, 2, 9, tzinfo=UTC)
    assert (mail.subject, mail.references, mail.body, mail.warnings) == ("Tea", ["1@a", "2@a"], "Hello", [])


def test_html_wins_over_a_token_text_part():
    raw = alternative("See the HTML.", '<a href="https://a.test/t">Your ticket</a>')
    assert parse(raw).body == "Your ticket (https://a.test/t)"
    assert html_body(raw) == '<a href="https://a.test/t">Your ticket</a>'


def test_text_stands_in_for_empty_html():
    mail = parse(alternative("Hello", "<p></p>"))
    assert (mail.body, mail.warnings) == ("Hello", [notices.TEXT_ALTERNATIVE])


def test_a_large_html_mail_is_read_whole():
    lines = [f"Seat {number} is reserved for you" for number in range(3000)]
    raw = "Content-Type: text/html\n\n" + "".join(f"<div>{line}</div>" for line in lines)
    assert parse(raw.encode()).body.splitlines() == lines


@pytest.mark.parametrize(
    ("encoding", "written"), [(b"quoted-printable", b"?id=3D24=\r\n7164"), (b"7bit", b"?id=247164")]
)
def test_links_are_decoded_exactly_once(encoding, written):
    raw = b"Content-Transfer-Encoding: %s\r\n\r\nhttps://a.test/%s" % (encoding, written)
    assert parse(raw).body == "https://a.test/?id=247164"


def test_attachments_that_share_an_accented_name():
    mail = EmailMessage()
    mail.set_content("Both")
    for content in (b"a", b"bb"):
        mail.add_attachment(content, "application", "pdf", filename="reçu.pdf")
    assert parse(mail.as_bytes()).attachments == [
        Attachment("1", "reçu.pdf", "application/pdf", 1),
        Attachment("2", "reçu.pdf", "application/pdf", 2),
    ]


def test_a_related_pdf_is_listed_but_an_illustration_is_not():
    mail = with_picture('Hello <img src="cid:p@test">')
    mail.add_related(b"%PDF", "application", "pdf", cid="<d@test>")
    assert [item.type for item in parse(mail.as_bytes()).attachments] == ["application/pdf"]


def test_a_picture_that_is_the_whole_mail_is_listed():
    mail = parse(with_picture('<img src="cid:p@test">').as_bytes())
    assert (mail.body, mail.attachments) == ("", [Attachment("1", "", "image/png", 3)])


@pytest.mark.parametrize(
    ("raw", "warning"),
    [
        (b"Content-Transfer-Encoding: base64\n\nSGVs*bG8", notices.DAMAGED_ENCODING),
        (b"Content-Type: text/plain; charset=x-none\n\nHello", notices.UNKNOWN_CHARSET),
        (b"Date: soon\n\nHello", notices.UNREADABLE_DATE),
        (b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHello", notices.DAMAGED_STRUCTURE),
    ],
)
def test_damaged_mail_gives_what_it_can(raw, warning):
    mail = parse(raw)
    assert (mail.body, mail.warnings, mail.date, mail.message_id) == ("Hello", [warning], None, "")


FRAGMENTS = [
    *(b"Content-Type: text/html\n", b"Content-Type: multipart/related; boundary=b\n", b"\n--b\n"),
    *(b"Content-Transfer-Encoding: base64\n", b"Content-Type: a/b; name=", b"From: ", b"Date: "),
    *(b"\n", b"\r", b"=?utf-8?b?", b"<p style=", b"<frameset>"),
]


@given(st.lists(st.binary() | st.sampled_from(FRAGMENTS)).map(b"".join))
def test_any_bytes_parse(raw):
    mail = parse(raw)
    assert b"\0" not in (mail.subject + mail.body + html_body(raw)).encode()
