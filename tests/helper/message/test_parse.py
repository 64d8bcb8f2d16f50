import base64
import unicodedata
from datetime import timedelta
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.headers import parsed_headers, raw_headers
from helper.message.model import Address, Attachment
from helper.message.parse import html_body, parse

PUBLIC_MAIL = Path(__file__).parents[4] / "shared/data/mime"


def part(content_type, content, *headers):
    return "\n".join([f"Content-Type: {content_type}", *headers, "", content])


def multipart(kind, *parts):
    return part(
        f"multipart/{kind}; boundary={kind}", "".join(f"--{kind}\n{p}\n" for p in parts) + f"--{kind}--"
    )


def pdf(name):
    return part(f'application/pdf; name="{name}"', "JVBERi0=", "Content-Transfer-Encoding: base64")


def read(source):
    return parse(source.encode())


WHOLE = (
    'FROM: =?utf-8?q?Zo=C3=AB?= <Zoe@Example.test>\nto: a@x.test, "Doe, J" <b@x.test>\nSubject: Two\n lines\n'
    "Date: Tue, 4 Mar 2025 10:00:00 +0530\nMessage-Id: <c@x>\nReferences: <a@x>\n <b@x>\nIn-Reply-To: <b@x>\n"
) + multipart(
    "mixed",
    multipart("alternative", part("text/plain", "Plain"), part("text/html", "<p>Rich</p>")),
    pdf("a.pdf"),
    part("text/plain", "Footer\nend"),
)


def test_reads_the_envelope_body_and_attachments():
    mail = read(WHOLE)
    assert mail.sender == Address("Zoë", "Zoe@Example.test")
    assert mail.to == [Address("", "a@x.test"), Address("Doe, J", "b@x.test")]
    assert (mail.subject, mail.message_id, mail.references) == ("Two lines", "c@x", ["a@x", "b@x"])
    assert (mail.date.hour, mail.date.utcoffset()) == (10, timedelta(hours=5, minutes=30))
    assert mail.body == "Rich\n\nFooter\nend"
    assert mail.attachments == [Attachment("1", "a.pdf", "application/pdf", 5)]
    assert (mail.bulk, mail.warnings) == (False, [])


@pytest.mark.parametrize(
    "saved",
    [
        WHOLE.replace("\n", "\r\n"),
        WHOLE.replace("\n", "\r"),
        "\ufeff" + WHOLE,
        "From a@x Tue Mar 4\n" + WHOLE,
    ],
    ids=["crlf", "cr", "bom", "mbox"],
)
def test_the_way_a_mail_was_saved_changes_nothing(saved):
    assert read(saved) == read(WHOLE)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("a@x.test (Ann Lee)", [Address("Ann Lee", "a@x.test")]),
        ("nobody, Bo <b@x.test>", [Address("Bo", "b@x.test")]),
        ("team: a@x.test, b@x.test;", [Address("", "a@x.test"), Address("", "b@x.test")]),
        ('"boss@x.test" <b@y.test>', [Address("boss@x.test", "b@y.test")]),
        ("undisclosed-recipients:;", []),
    ],
)
def test_odd_addresses(header, expected):
    assert read(f"To: {header}\n\n").to == expected


@pytest.mark.parametrize(
    "header", ["List-Id: News <n.x.test>", "precedence: Bulk", "Auto-Submitted: auto-replied"]
)
def test_list_and_automated_mail_is_bulk(header):
    assert read(f"{header}\n\n").bulk


@pytest.mark.parametrize("date", ["soon", "1 Jan 9999 00:00 +0000", "1 Jan 2020 00:00 +9999"])
def test_an_absurd_date_is_none(date):
    mail = read(f"Date: {date}\n\nHello")
    assert (mail.date, mail.body, mail.warnings) == (None, "Hello", [notices.UNREADABLE_DATE])


def test_html_wins_over_a_token_text_part():
    html = part("text/html", '<a href="https://x.test/t">Your ticket</a>')
    assert (
        read(multipart("alternative", part("text/plain", "See HTML"), html)).body
        == "Your ticket <https://x.test/t>"
    )


def test_the_text_part_stands_in_for_html_without_text_but_not_for_hidden_text():
    plain = part("text/plain", "Plain")
    mail = read(multipart("alternative", plain, part("text/html", "<img src=a.png>")))
    assert (mail.body, mail.warnings) == ("Plain", [notices.TEXT_ALTERNATIVE])
    assert read(multipart("alternative", plain, part("text/html", "<p hidden>Plain</p>"))).body == ""


def test_a_long_html_ticket_is_whole():
    lines = [f"Line {number} of the ticket" for number in range(4_000)]
    assert read(part("text/html", "".join(f"<div>{line}</div>" for line in lines))).body == "\n".join(lines)


def test_a_quoted_printable_link_is_decoded_once():
    source = part(
        "text/plain", "https://x.test/?id=3D24=\n7164", "Content-Transfer-Encoding: quoted-printable"
    )
    assert read(source).body == "https://x.test/?id=247164"


def test_flowed_text_is_joined():
    source = part("text/plain; format=flowed", "One \ntwo\n> three \n> four\n-- \nAnn")
    assert read(source).body == "One two\n> three four\n-- \nAnn"


def test_attachments_leave_out_only_the_pictures_that_the_html_shows():
    related = multipart(
        "related",
        part("text/html", '<img src="cid:logo">Hello'),
        part("image/png; name=logo.png", "x", "Content-ID: <logo>"),
        part("image/png; name=photo.png", "x", "Content-ID: <photo>"),
        pdf("a.pdf"),
    )
    accented = part(
        "text/plain", "x", "Content-Disposition: attachment; filename*=utf-8''r%C3%A9sum%C3%A9.txt"
    )
    forwarded = part("message/rfc822", "Subject: Old\n\nInner")
    mail = read(multipart("mixed", related, pdf("a.pdf"), pdf("b;c.pdf"), accented, forwarded))
    names = ["photo.png", "a.pdf", "a.pdf", "b;c.pdf", "résumé.txt", "Old.eml"]
    assert [(item.id, item.filename) for item in mail.attachments] == list(zip("123456", names, strict=True))
    assert mail.body == "Hello"


@pytest.mark.parametrize(
    ("damaged", "text", "warning"),
    [
        (
            part("text/plain", "SGVs!bG8gd", "Content-Transfer-Encoding: base64"),
            "Hello",
            notices.DAMAGED_ENCODING,
        ),
        (part("text/plain; charset=x-none", "Hello"), "Hello", notices.UNKNOWN_CHARSET),
        ("X-A: b\nstray\nContent-Type: text/html\n\n<b>Hello</b>", "Hello", notices.DAMAGED_HEADERS),
        (part("multipart/related; boundary=absent", "Hello"), "Hello", notices.DAMAGED_STRUCTURE),
    ],
)
def test_a_damaged_part_gives_what_it_can_and_spares_the_rest(damaged, text, warning):
    mail = read(multipart("mixed", damaged, part("text/plain", "Rest")))
    assert (mail.body, mail.warnings) == (f"{text}\n\nRest", [warning])


def test_a_legacy_character_set():
    content = base64.b64encode("会议".encode("gb18030")).decode()
    assert (
        read(part("text/plain; charset=gb2312", content, "Content-Transfer-Encoding: base64")).body == "会议"
    )


@pytest.mark.parametrize(
    ("source", "warning"),
    [
        (multipart("mixed", *["\nx"] * (LIMITS.mime_parts + 1)), notices.TOO_MANY_PARTS),
        (
            "".join(part(f"multipart/mixed; boundary={n}", f"--{n}\n") for n in range(1_000)),
            notices.TOO_MANY_PARTS,
        ),
        ("\n" + "x" * (LIMITS.body_chars + 1), notices.BODY_TOO_LONG),
        (part("text/html", "x" + " " * LIMITS.html_bytes), notices.HTML_TOO_LARGE),
        ("To: " + "=?utf-8?q?" * 50_000 + "\n\n", notices.HEADERS_TOO_LARGE),
        ("Subject: =?" + "?=x" * 50_000 + "\n\n", notices.HEADERS_TOO_LARGE),
    ],
    ids=["parts", "depth", "body", "html", "headers", "closes"],
)
def test_past_a_limit_the_mail_is_listed_with_a_warning(source, warning):
    mail = read("Subject: Big\n" + source)
    assert mail.subject == "Big"
    assert warning in mail.warnings
    assert len(mail.body) <= LIMITS.body_chars


def test_every_id_in_in_reply_to_is_a_reference():
    assert read("In-Reply-To: Your messages <a@x> of Monday and\n <b@x>\n\n").references == ["a@x", "b@x"]


def test_too_many_references_keep_the_first_and_the_latest():
    references = read("References: " + " ".join(f"<{n}@x>" for n in range(500)) + "\n\n").references
    assert (len(references), references[0], references[-1]) == (LIMITS.references, "0@x", "499@x")


def test_headers_as_written_and_decoded():
    raw = b"Received: a\r\nSubject: =?utf-8?q?caf=C3=A9?=\r\n time\r\nReceived: b\r\n\r\nBody"
    assert raw_headers(raw) == "Received: a\nSubject: =?utf-8?q?caf=C3=A9?=\n time\nReceived: b"
    assert parsed_headers(raw) == [("Received", "a"), ("Subject", "café time"), ("Received", "b")]


def test_a_plain_mail_has_no_html():
    assert html_body(b"\n<b>Hello</b>") == ""


def assert_reads_cleanly(raw):
    mail = parse(raw)
    assert msgspec.json.decode(msgspec.json.encode(mail), type=type(mail)).body == mail.body
    people = [*filter(None, [mail.sender]), *mail.to, *mail.cc]
    lines = [mail.subject, mail.message_id, *mail.references, *(item.filename for item in mail.attachments)]
    lines += [person.name + person.address for person in people]
    lines += [name + value for name, value in parsed_headers(raw)]
    lines += (mail.body + html_body(raw) + raw_headers(raw)).replace("\t", " ").split("\n")
    assert not {"Cc", "Cs"} & set(map(unicodedata.category, set("".join(lines))))


def test_a_mail_cut_anywhere_is_read():
    raw = WHOLE.encode()
    for end in range(len(raw)):
        assert_reads_cleanly(raw[:end])


SYNTAX = [
    b"\n",
    b"\r",
    b"\0",
    b":",
    b" ",
    b"<",
    b'"',
    b";",
    b"=?utf-8?q?=0A=00?=",
    b"\xed\xa0\x80",
    b"--mixed",
]


@given(st.binary(), st.lists(st.tuples(st.integers(0, len(WHOLE)), st.sampled_from(SYNTAX) | st.binary())))
def test_any_bytes_are_read(noise, insertions):
    raw = bytearray(WHOLE.encode())
    for position, inserted in insertions:
        raw[position:position] = inserted
    assert_reads_cleanly(bytes(raw))
    assert_reads_cleanly(noise)


@pytest.mark.skipif(not PUBLIC_MAIL.exists(), reason="needs the public test data")
def test_public_samples_are_read():
    for path in PUBLIC_MAIL.rglob("*.eml"):
        assert_reads_cleanly(path.read_bytes())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("header", [b"", b"Content-Type: text/plain; charset=US-ASCII\n"])
def test_text_that_names_no_true_character_set(header, encoding):
    assert parse(b"Subject: x\n%s\n%s" % (header, "café “ok”".encode(encoding))).body == "café “ok”"


def test_a_mail_that_is_only_a_picture_lists_it():
    picture = part("image/png", "x", "Content-ID: <p>")
    mail = parse(multipart("related", part("text/html", '<img src="cid:p">'), picture).encode())
    assert [attachment.type for attachment in mail.attachments] == ["image/png"]


def in_base64(content, charset="utf-8"):
    return read(part(f"text/plain; charset={charset}", content, "Content-Transfer-Encoding: base64"))


@pytest.mark.parametrize(
    ("charset", "text"), [("cp932", "会議"), ("CP949", "회의"), ("cp850", "café"), ("iso-2022-kr", "회의")]
)
def test_a_character_set_that_the_web_lacks(charset, text):
    mail = in_base64(base64.b64encode(text.encode(charset)).decode(), charset)
    assert (mail.body, mail.warnings) == (text, [])


@pytest.mark.parametrize("charset", ["unicode_escape", "rot13", "cp999"])
def test_only_character_sets_decode_text(charset):
    mail = read(part(f"text/plain; charset={charset}", r"a\x41"))
    assert (mail.body, mail.warnings) == (r"a\x41", [notices.UNKNOWN_CHARSET])


def test_base64_goes_on_after_padding_but_not_into_a_footer():
    chunks, footed = in_base64("T25lIA==\ndHdvIDM=IGZvdXIu\n"), in_base64("T25lIA==\nSent to the lis\n")
    assert (chunks.body, chunks.warnings) == ("One two 3 four.", [])
    assert (footed.body, footed.warnings) == ("One", [notices.DAMAGED_ENCODING])


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("Call \u202d+1 (555) 555\u20110100\u202c or \u202d555\xa00101\u202c", False),
        ("Call \u202e0010 555\u202c", True),
        ("Call \u202e\u202d555\u202c 0100", True),
        ("Call \u202d555 שלום\u202c", True),
        ("Call \u202d555 0100", True),
    ],
)
def test_an_override_warns_unless_it_changes_nothing(text, warns):
    assert read(part("text/plain", text)).warnings == [notices.INVISIBLE_CHARACTERS] * warns


@pytest.mark.parametrize(
    ("html", "content_type", "is_listed"),
    [
        ('<a href="cid:a">Plan</a>', "application/octet-stream", True),
        ("<a HREF=cid:a>Plan</a>", "image/png", True),
        ('<img src="cid:a">', "application/octet-stream; name=plan.xlsx", True),
        ('<img src="cid:a">', "application/octet-stream; name=logo.PNG", False),
        ('<img src="cid:a">', "application/octet-stream", False),
        ('<a href="cid:a"><img src="cid:a"></a>', "image/png", False),
    ],
)
def test_a_part_with_a_content_id_is_listed_unless_shown_as_a_picture(html, content_type, is_listed):
    file = part(content_type, "x", "Content-ID: <a>", "Content-Disposition: attachment")
    assert len(read(multipart("related", part("text/html", f"Hello {html}"), file)).attachments) == is_listed


@pytest.mark.parametrize(
    "source",
    [
        part("application/pkcs7-mime; smime-type=enveloped-data", "x"),
        part("application/x-pkcs7-mime; smime-type=signed-data", "x"),
        multipart(
            "encrypted",
            part("application/pgp-encrypted", "Version: 1"),
            part("application/octet-stream", "x"),
        ),
    ],
)
def test_sealed_mail_says_why_it_has_no_text(source):
    mail = read(source)
    assert (mail.body, mail.warnings) == ("", [notices.SEALED])
