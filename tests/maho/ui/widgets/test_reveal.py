import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maho.ui.widgets.reveal import excerpt, reveal_line, reveal_text


@pytest.mark.parametrize(
    "text",
    [
        "مرحباً بالعالم",
        "می\u200cخواهم",
        "בְּרֵאשִׁ֖ית!\u200f",
        "क्\u200dष",
        "Tiếng Việt, 会议",
        "👩🏽\u200d💻 ❤\ufe0f 1\ufe0f\u20e3 🏳\ufe0f\u200d🌈",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    ],
)
def test_real_writing_is_untouched(text):
    assert reveal_line(text) == reveal_text(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\u202eb", "a⟦U+202E⟧b"),
        ("pay\u200dpal\u200f", "pay⟦U+200D⟧pal⟦U+200F⟧"),
        ("a" + "\u3164" * 9, "a⟦U+3164 ×9⟧"),
        ("😀\ufe0f\ufe01\ufe02", "😀\ufe0f⟦2 invisible characters⟧"),
        ("a\nb", "a⟦↵⟧b"),
        ("a" + "\u0301" * 50, "a⟦50 stacked marks⟧"),
        ("a" + "\u094d\u200d" * 50, "a⟦100 stacked marks⟧"),
        ("a" + " \u2003" * 50 + "b", "a ⟦100 spaces⟧ b"),
    ],
)
def test_tricks_are_spelt_out(text, shown):
    assert reveal_line(text) == shown


def test_a_body_keeps_its_shape_but_not_its_gaps():
    assert reveal_text("a\r\n\r\n    b\n" + " \n" * 300 + "c") == "a\n\n    b\n⟦300 blank lines⟧\nc"


@given(st.text())
def test_an_excerpt_is_one_short_line(text):
    line = excerpt(text, 20)
    assert len(line) < 200
    assert not {unicodedata.category(character) for character in line} & {"Cc", "Zl", "Zp"}
    assert line == reveal_line(text) or line.endswith("more characters⟧")
