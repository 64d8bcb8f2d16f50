import pytest

from maho.agents.scopes import Scope
from tests.support.transports import http_client, running_core


@pytest.fixture
def core(maho):
    with running_core(maho.profile) as core:
        yield core


@pytest.fixture
async def http(core):
    """A client with a token of every scope."""
    async with http_client(core, core.tokens.create("Test token", Scope)[1]) as client:
        yield client


@pytest.fixture
async def stranger(core):
    async with http_client(core) as client:
        yield client
