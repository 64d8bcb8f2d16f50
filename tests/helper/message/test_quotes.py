import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.message.quotes import QuoteRemover

EARLIER = (
    "Hi Bo,\n\nCan you send the report before Friday? The board wants it.\n\nAlso, who books the room?\n\nAnn"
)


def quoted(text, width=70):
    lines = (line for paragraph in text.split("\n") for line in textwrap.wrap(paragraph, width) or [""])
    return "\n".join(f"> {line}" for line in lines)


def strip(body, *earlier):
    remover = QuoteRemover()
    for text in earlier:
        remover.add(text)
    return remover.strip(body)


@pytest.mark.parametrize(
    "quote",
    [
        f"On Tue, 4 Mar 2025 at 10:00, Ann <a@x.test> wrote:\n{quoted(EARLIER, 20)}",
        f"On Tue, 4 Mar 2025 at 10:00, Ann Lee <\na@x.test> wrote:\n\n{quoted(EARLIER)}",
        f"Le mar. 4 mars 2025 à 10:00, Ann <a@x.test> a écrit :\n{quoted(EARLIER)}",
        f"Quoting Ann Lee <a@x.test>:\n{quoted(EARLIER)}",
        f"Am 04.03.25 um 10:00 schrieb Ann:\n{quoted(EARLIER)}",
        f"2025年3月4日(火) 10:00 Ann <a@x.test>:\n{quoted(EARLIER)}",
        quoted(f"-----Original Message-----\nFrom: Ann\nSent: Tuesday\nTo: Bo\n\n{EARLIER}"),
        f"On 4 March 2025, Ann wrote:\n\n{EARLIER}",
        f"-----Original Message-----\nFrom: Ann\nSent: Tuesday\nTo: Bo\nSubject: Report\n\n{EARLIER}",
        f"From: Ann\nSent: Tuesday\n    To: Bo\n    Subject: Report\n\n{EARLIER}",
        f"  On 4 March 2025, Ann wrote:\n\n{EARLIER}",
        f"________________\nVon: Ann\nGesendet: Dienstag\nAn: Bo\nBetreff: Report\n\n{EARLIER}",
    ],
)
def test_a_quote_goes_with_its_attribution(quote):
    assert strip(f"Will do.\n\n{quote}", EARLIER, "Something else") == "Will do."


def test_inline_answers_stay():
    body = "Ann wrote:\n> Can you send the report\n> before Friday?\n\nYes.\n\n> who books the room?\nI do."
    assert strip(body, EARLIER) == "Yes.\n\nI do."


def test_answers_inside_an_unmarked_tail_stay():
    tail = EARLIER.replace("room?", "room?\n[Bo] I do.")
    assert (
        strip(f"See below.\n\nFrom: Ann\nSent: Tuesday\nTo: Bo\n\n{tail}", EARLIER)
        == "See below.\n\n[Bo] I do."
    )


@pytest.mark.parametrize(
    "body",
    [
        "Look:\n\nCy wrote:\n> The budget is gone.\n>\n> Ann",
        "FYI\n\nFrom: Cy\nSent: Monday\nTo: Bo\n\nThe budget is gone.",
        "Can you send the report before Friday?",
    ],
)
def test_what_is_not_quoted_from_the_thread_stays(body):
    assert strip(body, EARLIER) == body


def test_an_altered_line_of_a_quote_stays():
    body = "Agreed.\n\n" + quoted(EARLIER.replace("Friday", "Monday"))
    assert strip(body, EARLIER) == "Agreed.\n\n> Can you send the report before Monday? The board wants it."


@pytest.mark.parametrize(
    "line",
    [
        "About this:",
        "Legal said no to this one:",
        "LEGAL SAID NO:",
        "Please send the answer to carol@example.org, not me:",
        "Ann, on Monday at 10:00 in 2027 we must fix this:",
        "On 4 March 2025 we refused what you wrote:",
        "On reflection I object to what you wrote:",
    ],
)
@pytest.mark.parametrize("mark", ["> ", ""])
def test_the_authors_own_lead_in_stays(line, mark):
    assert strip(f"{line}\n{mark}who books the room?", EARLIER).startswith(line)


@pytest.mark.parametrize("altered", ["15.00 EUR at 3.5%", "-1,500 EUR at 3.5%", "-15.00 EUR at 35%"])
def test_an_altered_number_stays(altered):
    body = f"Agreed.\n\n> The balance is {altered}."
    assert strip(body, "The balance is -15.00 EUR at 3.5%.") == body


@pytest.mark.parametrize("answer", [" ???", " :(", "\n\n+"])
def test_an_answer_of_punctuation_stays(answer):
    tail = EARLIER.replace("room?", f"room?{answer}")
    assert answer in strip(f"See below.\n\nFrom: Ann\nSent: Tuesday\nTo: Bo\n\n{tail}", EARLIER)


WORDS = st.lists(st.text("abcé会", min_size=1), min_size=1).map(" ".join)


@given(WORDS, WORDS, st.integers(1, 80))
def test_any_wrapping_of_a_quote_is_removed(earlier, answer, width):
    assert strip(f"{quoted(earlier, width)}\n\n{answer}", earlier) == answer


@given(st.lists(st.sampled_from(["\n", ">", " ", "a", "From: a\n", "Ann wrote:", "--"])).map("".join))
def test_an_unrelated_thread_changes_nothing(body):
    assert strip(body, "zzz") == body
