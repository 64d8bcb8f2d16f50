from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.limits import LIMITS
from helper.search.opening import opening
from helper.search.query import parse_query
from helper.search.snippet import Highlighter

FILLER = "Some other words go here. " * 40


def snippet(query, body):
    return Highlighter(parse_query(query, datetime.now(UTC))).snippet(body)


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("", ""),
        ("Hi Ann,\r\n\r\n  See you\tsoon.\r\n-- \r\nBob", "Hi Ann, See you soon."),
        ("On Monday, Ann wrote:\n\n> Lunch?\n\nYes.", "Yes."),
        ("Yes.\n\nOn 3 May 2025 at 10:30, Ann Lee <\nann@x.test> wrote:\n> Lunch?", "Yes."),
        ("Ja.\nAm 03.05.25 um 10:30 schrieb Ann:\n> Essen?", "Ja."),
        ("On Monday at 10:30 I'm free.\nOn Sunday, Ann wrote:\n> When?", "On Monday at 10:30 I'm free."),
        ("My answers:\n> Lunch?\nYes.", "My answers: Yes."),
        ("Yes.\n-----Original Message-----\nFrom: Ann", "Yes."),
        ("Yes.\n\n_____\nFrom: Ann <ann@example.org>\nSent: Monday\nTo: Bob\n\nLunch?", "Yes."),
        ("_____\nFrom: Ann\nSent: Monday\n\nLunch?", "From: Ann Sent: Monday Lunch?"),
        ("--- Original Message ---\nFrom: Ann\nSent: Monday", "Original Message From: Ann Sent: Monday"),
        ("Your trip\nFrom: Oslo\nTo: Rome", "Your trip From: Oslo To: Rome"),
        ("You don't often get email from Ann. <https://aka.ms/LearnAboutSenderIdentification>\n\nHi", "Hi"),
        ("You don't often... <https://aka.ms/LearnAboutSenderIdentification> Signed.\nAnn", "Signed. Ann"),
        ("[https://aka.ms/LearnAboutSenderIdentification をご覧ください。]\nHi", "Hi"),
        ("> Only\n> a quote", "> Only > a quote"),
        ("Read it (https://x.test/a) or this <https://x.test/b>\n=====\nnow", "Read it or this now"),
        ("https://x.test/only", "https://x.test/only"),
        ("Café" + "\u200c\xa0 " * 100 + "today", "Café today"),
        ("word " * 30, "word " * 15 + "word…"),
    ],
)
def test_opening(body, line):
    assert opening(body) == line


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("cafe", "CAFÉ"),
        ("strasse", "Straße"),
        ("invoice", "Invoice"),
        ("invoi*", "Invoices"),
        ('body:"pol 358"', "POL-358"),
        ("c++", "C++"),
        ("会议", "明天的会议取消了"),
        ("-(-needle) OR missing", "needle"),
    ],
)
@pytest.mark.parametrize("filler", [FILLER, "Größe #1 ﬁ 日本語。" * 100], ids=["ascii", "mixed"])
def test_the_match_is_shown_as_written(query, shown, filler):
    line = snippet(query, f"{filler}\n{shown}\n{filler}")
    assert shown in line
    assert line[0] == line[-1] == "…"


@pytest.mark.parametrize(
    "query", ["", "voice", "invoic", "-invoice", "subject:invoice", '"invoice the"', "c++"]
)
def test_no_match(query):
    assert snippet(query, "the invoice in C") is None


def test_the_earliest_whole_word_wins():
    assert "one cat" in snippet("dog cat", f"concatenate {FILLER} one cat {FILLER} dog")


def test_a_short_body_is_shown_whole():
    body = "This body is short enough to be shown\nwhole, right up to the invoice."
    assert snippet("invoice", body) == "This body is short enough to be shown whole, right up to the invoice."


def test_a_match_at_the_end_of_the_longest_body():
    assert snippet("needle", "é " * (LIMITS.body_chars // 2) + "needle").endswith("é needle")


RUNS = st.lists(st.tuples(st.sampled_from("ab \n>é会+\u200b-"), st.integers(1, 120)), max_size=8)
BODIES = st.text() | RUNS.map(lambda runs: "".join(character * count for character, count in runs))


@given(BODIES, BODIES)
def test_every_snippet_is_one_short_line(before, after):
    body = f"{before} Needle {after}"
    found = snippet("needle", body)
    assert "Needle" in found
    for line in (found, opening(body)):
        assert len(line) <= LIMITS.snippet_chars
        assert line.splitlines() == [line]


def test_a_phrase_is_found_wherever_it_stands_in_a_long_body():
    for words in range(0, 900, 7):
        body = "Café wörd " + "word " * words + "the quarterly tax return " + FILLER * 2
        assert "quarterly tax return" in snippet('"quarterly tax return"', body)
