"""Waits between tries."""

from hypothesis import given
from hypothesis import strategies as st

from helper.api.backoff import Backoff


@given(st.integers(1, 30))
def test_waits_grow_with_jitter_up_to_the_longest(failures):
    backoffs = Backoff(1, 60), Backoff(1, 60)
    waits = [[backoff.after_failure() for _ in range(failures)][-1] for backoff in backoffs]
    most = min(2 ** (failures - 1), 60)
    assert all(most / 2 <= wait <= most for wait in waits)
    assert waits[0] != waits[1]
