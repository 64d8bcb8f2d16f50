import base64
from urllib.parse import quote

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from helper.message.model import Address
from helper.message.parse import parse

SPLIT = "=?utf-8?q?Zo=C3?=\n =?UTF-8?b?qw==?="
JAPANESE = "会議の資料".encode("iso-2022-jp")


def word(content, charset="iso-2022-jp"):
    return f"=?{charset}?b?{base64.b64encode(content).decode()}?="


def read(header):
    return parse(f"{header}\n\nText".encode())


def filename(parameters):
    return (
        read(f"Content-Type: application/pdf\nContent-Disposition: attachment;\n {parameters}")
        .attachments[0]
        .filename
    )


@pytest.mark.parametrize(
    ("written", "subject"),
    [
        (f"For {SPLIT} today", "For Zoë today"),
        (f"{SPLIT} =?iso-8859-1?q?_caf=E9_?= =?utf-8?q?now?_Yes?=", "Zoë café now? Yes"),
        (f"{word(JAPANESE[:6])} {word(JAPANESE[6:])} {word(JAPANESE)}", "会議の資料会議の資料"),
        ("[EXT]=?utf-8?q?caf=C3=A9?=!", "[EXT]café!"),
        ("=?utf-8?b?Wm/Dqw?=", "Zoë"),
        (word("会議".encode("cp932"), "cp932"), "会議"),
        ("=?rot13?q?a?= =?rot13?q?b?= or =?utf-8?b?A?=", "=?rot13?q?a?= =?rot13?q?b?= or =?utf-8?b?A?="),
        ("Is é=? a sum?", "Is é=? a sum?"),
    ],
)
def test_subjects(written, subject):
    assert read(f"Subject: {written}").subject == subject


@pytest.mark.parametrize(
    "written", ["{} <zoe@example.org>", '"{}" <zoe@example.org>', "zoe@example.org ({})"]
)
def test_a_name_cut_inside_a_character(written):
    assert read("From: " + written.format(SPLIT)).sender == Address("Zoë", "zoe@example.org")


@pytest.mark.parametrize("rest", ["", ", junk"])
@pytest.mark.parametrize(
    "pose", ["=?utf-8?q?=3Cboss=40example.org=3E=2C?=", word(b"<boss@example.org>,", "utf-8")]
)
def test_a_decoded_name_is_never_an_address(pose, rest):
    mail = read(f"To: {SPLIT} {pose} <zoe@example.org>{rest}")
    assert mail.to == [Address("Zoë<boss@example.org>,", "zoe@example.org")]


def test_a_field_that_is_encoded_whole_keeps_its_address():
    assert read("To: " + word(b"Zoe <zoe@example.org>", "utf-8")).to == [Address("Zoe", "zoe@example.org")]


def test_an_item_or_address_that_is_encoded_whole_is_kept():
    zoe = word(b"Zoe <zoe@example.org>", "utf-8")
    mail = read(
        f"To: {zoe}, a@example.org\nCc: Zoe <=?utf-8?q?zoe=40example.org?=>\nFrom: {zoe}, a@example.org"
    )
    assert {who.address for who in mail.to} == {"a@example.org", "zoe@example.org"}
    assert (mail.cc, mail.sender.address) == ([Address("Zoe", "zoe@example.org")], "a@example.org")


@pytest.mark.parametrize("written", ['"a, b"@example.org', 'Ann <"a, b"@example.org (home)>'])
def test_an_address_keeps_its_quoted_part(written):
    assert [who.address for who in read(f"To: {written}").to] == ['"a, b"@example.org']


@pytest.mark.parametrize(
    "written",
    [
        "Team:a@example.org,b@example.org (B);",
        'Ann 5" <a@example.org>, "Bob" <b@example.org>',
        "=?utf-8?q?Ann_(HR?= <a@example.org>, =?utf-8?q?Bob_)?= <b@example.org>",
    ],
)
def test_no_recipient_is_lost_to_a_group_or_a_stray_mark(written):
    assert [who.address for who in read(f"To: {written}").to] == ["a@example.org", "b@example.org"]


def test_a_comment_inside_an_address_does_not_end_it():
    assert read("From: boss@example.org(c).example.net").sender.address == "boss@example.org.example.net"


def test_comments_are_not_repeated_for_each_address():
    assert sum(len(who.name) for who in read("To:" + " a@b (name)" * 1_000).to) < 10_000


POSES = ["<boss@example.org>", "boss@example.org", "=?utf-8?q?", "?=", ",", " ", "\\\\", '\\"', "\\(", "\\)"]
quoted = st.lists(st.sampled_from([*POSES, "(", ")"])).map(lambda pieces: f'"{"".join(pieces)}"')
comment = st.recursive(
    st.sampled_from([*POSES, '"']), lambda inner: st.lists(inner).map(lambda pieces: f"({''.join(pieces)})")
).map("({})".format)


@settings(max_examples=500)
@given(st.lists(quoted | comment, max_size=3), st.lists(comment, max_size=2))
@example(['"Boss =?utf-8?q?"'], ['(?=" <boss@example.org>)'])
@example(["(<boss@example.org>,)"], [])
@example(["Bo", '"<boss@example.org>,"'], [])
@example([], ["(a (b) <boss@example.org>)"])
def test_no_name_or_comment_displaces_the_sender(before, after):
    assert read(" ".join(["From:", *before, "<eve@example.net>", *after])).sender.address == "eve@example.net"


@pytest.mark.parametrize("charset", ["utf-8", "iso-2022-jp", "shift_jis"])
def test_a_file_name_cut_anywhere(charset):
    name = "会議の資料.pdf".encode(charset)
    for cut in range(1, len(name)):
        sections = f"filename*0*={charset}''{quote(name[:cut])};\n filename*1*={quote(name[cut:])}"
        assert filename(sections) == "会議の資料.pdf"


@pytest.mark.parametrize(
    "parameters",
    [
        "filename*1*=%AB; filename*0*=utf-8'en'Zo%C3; filename*2=\"%41.pdf\"",
        f'filename="{SPLIT}%41.pdf"',
    ],
)
def test_other_cut_file_names(parameters):
    assert filename(parameters) == "Zoë%41.pdf"


PIECES = [
    "=?utf-8?q?",
    "=?cp932?b?",
    "=?iso-2022-kr?q?",
    "?=",
    "=C3",
    "=1B",
    "%C3",
    "; name*0*=utf-8''",
    "\n ",
]


@given(st.lists(st.sampled_from([*PIECES, *"Aé?=\"'<>@,;() \1"])).map("".join))
def test_any_encoded_text_is_read(value):
    read(f"Subject: {value}\nFrom: {value}\nContent-Type: application/pdf; name={value}")
