from hypothesis import given
from hypothesis import strategies as st

from helper.message.headers import parsed_headers, raw_headers

RAW = b"Received: a\r\nSubject: =?utf-8?q?Caf=C3=A9?=\r\n menu\r\nReceived: b\r\n\r\nBody: no"


def test_raw_headers_are_as_written():
    assert raw_headers(RAW) == "Received: a\nSubject: =?utf-8?q?Caf=C3=A9?=\n menu\nReceived: b"


def test_parsed_headers_are_decoded_and_in_order():
    assert parsed_headers(RAW) == [("Received", "a"), ("Subject", "Café menu"), ("Received", "b")]


@given(st.binary())
def test_any_value_stays_on_one_line(value):
    assert not any("\n" in name + text for name, text in parsed_headers(b"Subject: " + value))
