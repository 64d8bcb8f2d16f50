"""A wrong answer must never be timed."""

import pytest

from benchmarks import corpus, results
from benchmarks.expecting import Failed, expect
from benchmarks.parts import PARTS
from benchmarks.timing import Call, measure
from benchmarks.truth import Match, Truth

# Of 100 mails, the even ones must match, and number 97 may.
EVEN = Match(lambda position: position % 2 == 0, lambda position: position % 2 == 0 or position == 97)
RIGHT = list(range(98, 58, -2))


def check(positions, **options):
    Truth(100, seed=0).check_page(list(map(corpus.date_of, positions)), EVEN, **options)


def test_programs_may_differ_where_a_match_is_in_doubt():
    check(RIGHT)
    check([98, 97, *RIGHT[1:-1]])
    check([98, 40], threads=True)


@pytest.mark.parametrize(
    "positions",
    [[], RIGHT[:-1], RIGHT[::-1], [*RIGHT[1:], 58], [99, *RIGHT[:-1]], [98, *RIGHT[:-1]], [*RIGHT, 58]],
    ids=["empty", "short", "oldest first", "one left out", "no match", "twice", "too many"],
)
def test_a_wrong_page_is_refused(positions):
    with pytest.raises(Failed):
        check(positions)


def test_threads_may_not_leave_out_the_newest_match():
    with pytest.raises(Failed):
        check([96, 40], threads=True)


def test_a_total_lies_between_what_must_match_and_what_may():
    for total in (50, 51):
        Truth(100, seed=0).check_total(total, EVEN)
    for total in (49, 52):
        with pytest.raises(Failed):
            Truth(100, seed=0).check_total(total, EVEN)


def test_no_question_is_drawn_between_timed_calls():
    events = []

    def calls():
        for _ in range(3):
            events.append("drawn")
            yield Call(lambda: events.append("asked"), lambda _: None)

    measure(calls())
    assert events == ["drawn"] * 3 + ["asked"] * 3


def test_one_wrong_answer_voids_its_row():
    def calls(answers):
        return [Call(lambda answer=answer: answer, lambda got: expect(got, "empty")) for answer in answers]

    assert measure(calls(["mail"] * 3))["calls"] == 3
    assert measure(calls(["mail", "mail", ""])) == {"failed": "empty"}


def test_only_the_sections_that_were_measured_are_rewritten():
    page = "Top\n<!-- bench a -->\nold\n<!-- end -->\nMiddle\n<!-- bench b -->\nold\n<!-- end -->\n"
    once = results.with_sections(page, {"a": "| \\1 |"})
    assert once == page.replace("old\n", "\n| \\1 |\n\n", 1)
    assert results.with_sections(once, {"a": "| \\1 |"}) == once


def test_every_part_has_its_place_in_the_docs():
    text = "".join(page.read_text() for page in results.PAGES)
    assert [name for name in PARTS if f"<!-- bench {name} -->" not in text] == []
