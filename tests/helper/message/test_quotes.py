import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.message.quotes import QuoteRemover

EARLIER = (
    "Shall we meet on Friday at the old harbour office, or would you rather come here?\n\nBring the plans."
)
QUOTE = textwrap.indent(EARLIER, "> ", lambda _: True)
HEADERS = "-----Original Message-----\nFrom: Ann\nSent: Monday\nTo: Bob\nSubject: Plans"


def strip(body, earlier=EARLIER):
    remover = QuoteRemover()
    remover.add(earlier)
    return remover.strip(body)


@pytest.mark.parametrize(
    "body",
    [
        f"Yes.\n\nOn Monday, Ann wrote:\n{QUOTE}",
        f"Am Montag schrieb Ann:\n\n{QUOTE}\n\nYes.",
        f"Yes.\n\nOn 4 May 2026 at 10:15, Ann <\nann@example.org> wrote:\n\n{QUOTE}",
        f"Yes.\n\n{HEADERS}\n\n{EARLIER}",
        "> Shall we meet on Friday at the old harbour office, or would you rather\ncome here?\nYes.",
    ],
)
def test_leaves_only_the_answer(body):
    assert strip(body) == "Yes."


def test_keeps_inline_answers():
    assert strip("> Shall we meet on Friday\nYes.\n\n> Bring the plans.\nI will.") == "Yes.\n\nI will."


@pytest.mark.parametrize(
    "body",
    [
        "Cy wrote:\n> The roof leaks.\n\nOh.",
        f"See below.\n\n{HEADERS}\n\nThe roof leaks.",
        "Bring the plans.",
        "> Bring the plans. And money.",
    ],
)
def test_keeps_what_is_not_a_quote_of_earlier_mail(body):
    assert strip(body) == body


def test_keeps_an_answer_written_into_a_tail():
    assert strip(f"Below.\n\n{HEADERS}\n\n{EARLIER}\n\nI will.") == f"Below.\n\n{HEADERS}\n\nI will."


@given(st.lists(st.text("abc", min_size=1, max_size=8), min_size=1), st.integers(10, 80))
def test_wrapping_makes_no_difference(words, width):
    earlier = " ".join(words)
    assert strip("Yes.\n" + textwrap.indent(textwrap.fill(earlier, width), "> "), earlier) == "Yes."


@given(st.lists(st.sampled_from([QUOTE, EARLIER, HEADERS, "", ">", "Ann wrote:", "novel", "> novel"])))
def test_new_words_are_never_lost(lines):
    body = "\n".join(lines)
    assert strip(body).count("novel") == body.count("novel")
