import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.errors import BadRequest
from helper.message.compose.typed import as_typed, read_typed
from helper.message.model import Address

names = st.text('ab é,;"\\<>@.').map(lambda name: " ".join(name.split()))


@given(st.lists(names, max_size=4))
def test_recipients_come_back_as_they_were_spelled(spelled):
    people = [Address(name, f"user{number}@example.org") for number, name in enumerate(spelled)]
    assert read_typed(as_typed(people) + ", ", "To") == people


@pytest.mark.parametrize("line", ["ann", "a@example.org b@example.org", "Lee, Ann <ann@example.org>"])
def test_what_could_be_read_in_two_ways_is_refused(line):
    with pytest.raises(BadRequest, match="in To is no email address"):
        read_typed(line, "To")
