import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.errors import BadRequest
from helper.message.characters import single_line
from helper.message.compose import head
from helper.message.compose.addresses import read_address
from helper.message.model import Address
from helper.message.parse import parse
from tests.support.post import read

TRICKY = ["=?utf-8?q?a=0D=0ABcc:_eve@example.org?=", *'"\\,;:<>()@ .é会', "word", "x" * 90]
lines = st.lists(st.sampled_from(TRICKY) | st.text(max_size=5), max_size=12).map(
    lambda pieces: single_line("".join(pieces), [])
)


@pytest.mark.parametrize(
    ("text", "name", "address"),
    [
        (" a+b@Example.ORG ", "", "a+b@example.org"),
        ("Lee, Ann <ann@example.org>", "Lee, Ann", "ann@example.org"),
        ('"Ann \\"A\\" <Lee>" <ann@example.org>', 'Ann "A" <Lee>', "ann@example.org"),
        ("zoë@straße.example", "", "zoë@xn--strae-oqa.example"),
    ],
)
def test_addresses(text, name, address):
    assert read_address(text, "to") == Address(name, address)


@pytest.mark.parametrize(
    "text",
    [
        *("", "bob", "bob@", "@example.org", "bob@gmail", "a b@example.org", "a..b@example.org", "a@-x.org"),
        *("a@x.test, b@x.test", "a@x.test, B <b@x.test>", "<a@x.test> <b@x.test>", "a@x.test>\r\nDATA"),
        *("a\u202e@x.test", "a@[127.0.0.1]", "=?utf-8?q?a?=@x.test", "A\u2028B <a@x.test>", "a@x.test."),
    ],
)
def test_what_is_no_address(text):
    with pytest.raises(BadRequest):
        read_address(text, "to")


@given(lines)
def test_any_subject_comes_back_intact_and_alone(subject):
    raw = head.with_fields(b"", {"Subject": head.subject(subject)})
    assert set(read(raw).keys()) <= {"Subject"}
    assert parse(raw).subject == read(raw).get("Subject", "") == subject
    assert max(map(len, raw.splitlines())) <= head.LINE_BYTES


@given(lines.filter(lambda name: len(name) <= 120), st.sampled_from(["a@x.test", "ë@x.test"]))
def test_any_name_comes_back_intact_and_adds_no_recipient(name, address):
    people = [Address(name, address), Address("", "b@x.test")]
    raw = head.with_fields(b"", {"To": head.people(people)})
    assert parse(raw).to == people
    assert max(map(len, raw.splitlines())) <= head.LINE_BYTES


def test_a_draft_is_made_fit_to_send():
    raw = b"To: a@x.test\nTo: b@x.test\nResent-Bcc: c@x.test\nSubject: One\n two\n\nA\r.\rB"
    assert head.fit_to_send(raw) == b"To: a@x.test\r\nSubject: One\r\n two\r\n\r\nA\r\n.\r\nB\r\n"
