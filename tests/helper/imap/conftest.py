from contextlib import ExitStack

import pytest

from tests.support.scripted.server import ScriptedServer


@pytest.fixture
def play(tmp_path, hurried):
    """Starts a scripted server that speaks a dialect."""
    with ExitStack() as stack:
        yield lambda dialect: stack.enter_context(ScriptedServer(dialect, tmp_path))
