from array import array

from hypothesis import given
from hypothesis import strategies as st

from maho.ui.mail.listing.order import Order

slots = st.lists(st.integers(1, 40), unique=True)


@given(slots, slots, st.integers(0, 40), st.integers(0, 40), st.booleans())
def test_a_selection_keeps_its_mails_and_gains_none(before, after, start, stop, by_date):
    if by_date:
        before, after = sorted(before, reverse=True), sorted(after, reverse=True)
    old, new = (Order(array("q", some).tobytes(), descends=by_date) for some in (before, after))
    selected = range(len(before))[start:stop]
    carried = [after[row] for rows in new.carried(old, selected) for row in rows]
    assert carried == [slot for slot in before[start:stop] if slot in after]
