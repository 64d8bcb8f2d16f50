from hypothesis import given
from hypothesis import strategies as st

from maho.ui.widgets.text import one_line


def test_breaks_and_overrides_go_and_other_scripts_stay():
    assert one_line("a\r\n\tb\u2028c\u202e\x00 שלום 会议") == "a b c שלום 会议"


@given(st.text())
def test_any_text_becomes_one_short_line(text):
    line = one_line(text, 20)
    assert len(line) <= 21
    assert len(line.splitlines()) <= 1
