import pytest

from tests.model.run import run
from tests.support.dovecot import SERVERS


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("server", SERVERS)
def test_nothing_is_lost_doubled_or_sent_twice(server):
    """`make soak` is the long one."""
    run(seed=1, server=server, faults=8)
