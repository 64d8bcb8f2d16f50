from hypothesis import given
from hypothesis import strategies as st

from helper.imap.commands import read_copyuid, uid_set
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


@given(st.sets(st.integers(1, 40), min_size=1))
def test_copyuid_reads_back_a_uid_set(uids):
    answer = f"9 {uid_set(list(uids))} 101:{100 + len(uids)}".encode()
    assert read_copyuid(answer) == {uid: (9, 101 + n) for n, uid in enumerate(sorted(uids))}


def test_a_copyuid_that_does_not_add_up_is_ignored():
    assert read_copyuid(b"9 1:3 5") == read_copyuid(b"9 1:4000000000 1:4000000000") == {}
