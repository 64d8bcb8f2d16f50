import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.lines import LineReader, Overlong


@given(st.lists(st.text("ab\r\n", max_size=12).map(str.encode)))
def test_lines_do_not_depend_on_how_they_arrive(chunks):
    reader = LineReader(8)
    lines = [line for chunk in chunks for line in reader.feed(chunk)]
    whole = b"".join(chunks).split(b"\n")[:-1]
    assert lines == [line + b"\n" if len(line) <= 8 else Overlong(None) for line in whole]


@pytest.mark.parametrize(
    ("template", "request_id"),
    [
        (b'{"jsonrpc": "2.0", "id": 7, "method": "m", "params": {"id": 1, "text": "%b"}}', 7),
        (b'{"method":"m","params":{"id":1,"text":"%b"},"jsonrpc":"2.0","id":"seven"}', "seven"),
        (b'{"params":{"text":"%b"},"id":0,"jsonrpc":"2.0"}\r', 0),
        (b'{"method":"m","params":{"text":"%b","id":1}}', None),
        (b'{"id":007,"params":"%b"}', None),
    ],
)
def test_finds_the_id_of_an_overlong_request(template, request_id):
    assert list(LineReader(1000).feed(template % (b"x" * 2000) + b"\n")) == [Overlong(request_id)]


def test_an_endless_line_takes_bounded_memory():
    reader, chunk = LineReader(100_000), b"x" * 10_000
    tracemalloc.start()
    for _ in range(2000):
        assert not list(reader.feed(chunk))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000
