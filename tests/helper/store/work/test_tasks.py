from hypothesis import given
from hypothesis import strategies as st

from helper.store.showing import Shown
from helper.store.work.tasks import Change

LABELS = st.lists(st.sampled_from("abc"), unique=True)


@st.composite
def changes(draw):
    on, add = draw(st.integers(0, 3)), draw(LABELS)
    remove = [label for label in draw(LABELS) if label not in add]
    return Change(1, on, draw(st.integers(0, 3)) & ~on, tuple(add), tuple(remove))


def after(flags, labels, *tasks):
    mail = Shown({1}, flags, list(labels))
    for task in tasks:
        mail.apply(task)
    return mail.flags, sorted(mail.labels)


@given(st.integers(0, 3), LABELS, changes(), changes())
def test_two_changes_in_one_are_one_after_the_other_and_repeating_is_harmless(flags, labels, first, second):
    both = first.then(second)
    assert (
        after(flags, labels, first, second) == after(flags, labels, both) == after(flags, labels, both, both)
    )
