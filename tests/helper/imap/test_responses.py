import io
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.flags import Flag
from helper.imap.responses import Fetched, read_fetches


def read(said):
    """The mails, and the line at which reading stopped."""
    stream, mails = io.BytesIO(said), []
    return mails, read_fetches(stream.readline, stream.read, mails)


def mails_in(*responses):
    return read(b"".join(b"* 1 FETCH (%b)\r\n" % items for items in responses))[0]


def test_items_may_come_in_any_order_and_case():
    items = b'internaldate " 1-Jan-2024 01:00:00 +0100" BODY[] {2}\r\nhi UID 7 FLAGS (\\Seen \\Flagged)'
    assert mails_in(items) == [Fetched(7, (Flag.STARRED, ""), None, 1704067200, b"hi")]


def test_a_response_without_a_uid_is_nobodys():
    assert mails_in(b"FLAGS (\\Seen)", b"FLAGS (UID 7)") == []


@pytest.mark.parametrize(
    "other",
    [b'X-GM-LABELS (Tax UID 9 ")" UID 9)', b'X-NOTE "a \\" UID 9 "', b"X-UID 9", b"X-NOTE {7}\r\n UID 9 "],
)
def test_no_other_text_can_pose_as_an_item(other):
    assert mails_in(b"UID 3 %b" % other, b"%b UID 3" % other) == [Fetched(3, None, None, None, None)] * 2


@pytest.mark.parametrize(
    ("item", "body"),
    [
        (b'BODY[] "a \\" UID 9 "', b'a " UID 9 '),
        (b'BODY[] ""', b""),
        (b"BODY[] NIL", None),
        (b"BODY[]<0> {0}\r\n", b""),
        (b"RFC822 ~{2}\r\nhi", b"hi"),
        (b"BODY[] {2}\r\nhi\r\n", b"hi"),
        (b"BODY[] {2}\r\nhi X-GM-LABELS ({3}\r\nTax)", b"hi"),
        (b"BODY[] {19}\r\n* 2 FETCH (UID 9)\r\n", b"* 2 FETCH (UID 9)\r\n"),
    ],
)
def test_a_body_may_come_in_any_form(item, body):
    assert mails_in(b"%b UID 3" % item) == [Fetched(3, None, None, None, body)]


def test_reading_stops_at_a_line_of_another_kind():
    mails, line = read(b"* 1 FETCH (UID 3)\r\n* 1 EXPUNGE\r\n* 1 FETCH (UID 4)\r\n")
    assert ([mail.uid for mail in mails], line) == ([3], b"* 1 EXPUNGE\r\n")


def test_a_response_that_is_cut_anywhere_gives_no_mail():
    whole = b"* 1 FETCH (UID 3 BODY[] {6}\r\nhi\r\n\r\n)\r\n"
    for length in range(len(whole)):
        mails, line = read(whole[:length])
        assert not mails
        assert not line.endswith(b"\r\n")


@pytest.mark.parametrize("time", [b"01-Jan-2024 99999999999999:00:00", b"01-Jan-2300 00:00:00"])
def test_an_impossible_time_of_arrival_is_none(time):
    (fetched,) = mails_in(b'UID 1 INTERNALDATE "%b +0000"' % time)
    assert fetched.received is None


@given(st.datetimes(datetime(1971, 1, 2), datetime(2099, 1, 1)), st.integers(-12 * 60, 14 * 60))  # noqa: DTZ001
def test_any_time_of_arrival_is_read_in_its_zone(local, offset_minutes):
    moment = local.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=offset_minutes)))
    (fetched,) = mails_in(f'UID 1 INTERNALDATE "{moment:%d-%b-%Y %H:%M:%S %z}"'.encode())
    assert fetched.received == moment.timestamp()


def test_keywords_are_labels_unless_they_are_bookkeeping():
    (fetched,) = mails_in(b"UID 1 RFC822.SIZE 5 FLAGS (\\Recent NonJunk $Forwarded $label1 Taxes)")
    assert (fetched.flags, fetched.size) == ((Flag.UNREAD, "$label1 Taxes"), 5)


ITEMS = [
    b"UID ",
    b"FLAGS (",
    b")",
    b'INTERNALDATE "',
    b'"',
    b"BODY[] ",
    b"7",
    b"{1}\r\n",
    b" ",
    b"1-Jan-",
    b"00:00:00",
    b"\\",
    b"\xff",
]


@given(st.lists(st.lists(st.sampled_from(ITEMS)).map(b" ".join)))
def test_any_lines_give_at_most_one_result_each(lines):
    assert len(mails_in(*lines)) <= len(lines)
