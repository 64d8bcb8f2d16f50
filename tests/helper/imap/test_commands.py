"""Sets of UIDs, written and read back."""

from hypothesis import given
from hypothesis import strategies as st

from helper.imap.commands import read_copyuid, uid_set


@given(st.sets(st.integers(1, 40), min_size=1))
def test_copyuid_reads_back_a_uid_set(uids):
    answer = f"9 {uid_set(list(uids))} 101:{100 + len(uids)}".encode()
    assert read_copyuid(answer) == {uid: (9, 101 + n) for n, uid in enumerate(sorted(uids))}


def test_a_copyuid_that_does_not_add_up_is_ignored():
    assert read_copyuid(b"9 1:3 5") == read_copyuid(b"9 1:4000000000 1:4000000000") == {}
