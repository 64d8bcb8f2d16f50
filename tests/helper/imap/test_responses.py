from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.flags import Flag
from helper.imap.responses import Fetched, read_fetches


def test_items_may_come_in_any_order_and_case():
    pieces = [
        (b'1 (internaldate " 1-Jan-2024 01:00:00 +0100" BODY[] {2}', b"hi"),
        b" UID 7 FLAGS (\\Seen \\Flagged))",
    ]
    assert list(read_fetches(pieces)) == [Fetched(7, (Flag.STARRED, ""), None, 1704067200, b"hi")]


def test_a_response_without_a_uid_is_nobodys():
    assert list(read_fetches([b"7 (FLAGS (\\Seen))", b"8 (FLAGS (UID 7))"])) == []


def test_a_quoted_body_cannot_pose_as_items():
    (fetched,) = read_fetches([b'1 (BODY[] "a \\" UID 9 " UID 3)'])
    assert (fetched.uid, fetched.body) == (3, b'a " UID 9 ')


def test_another_literal_is_no_body():
    pieces = [(b"1 (UID 3 BODY[] {2}", b"hi"), (b" X-GM-LABELS ({3}", b"Tax"), b"))"]
    assert [fetched.body for fetched in read_fetches(pieces)] == [b"hi"]


@pytest.mark.parametrize("time", [b"01-Jan-2024 99999999999999:00:00", b"01-Jan-2300 00:00:00"])
def test_an_impossible_time_of_arrival_is_none(time):
    (fetched,) = read_fetches([b'1 (UID 1 INTERNALDATE "%b +0000")' % time])
    assert fetched.received is None


@given(st.datetimes(datetime(1971, 1, 2), datetime(2099, 1, 1)), st.integers(-12 * 60, 14 * 60))  # noqa: DTZ001
def test_any_time_of_arrival_is_read_in_its_zone(local, offset_minutes):
    moment = local.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=offset_minutes)))
    (fetched,) = read_fetches([f'1 (UID 1 INTERNALDATE "{moment:%d-%b-%Y %H:%M:%S %z}")'.encode()])
    assert fetched.received == moment.timestamp()


def test_keywords_are_labels_unless_they_are_bookkeeping():
    (fetched,) = read_fetches([b"1 (UID 1 RFC822.SIZE 5 FLAGS (\\Recent NonJunk $Forwarded $label1 Taxes))"])
    assert (fetched.flags, fetched.size) == ((Flag.UNREAD, "$label1 Taxes"), 5)


ITEMS = [
    b"UID ",
    b"FLAGS (",
    b")",
    b'INTERNALDATE "',
    b'"',
    b"BODY[] ",
    b"7",
    b" ",
    b"1-Jan-",
    b"00:00:00",
    b"\\",
    b"\xff",
]


@given(st.lists(st.lists(st.sampled_from(ITEMS)).map(b" ".join)))
def test_any_lines_give_at_most_one_result_each(lines):
    assert len(list(read_fetches(lines))) <= len(lines)
