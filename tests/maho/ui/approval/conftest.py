import time

import pytest

from maho.agents.approvals import Prompt
from tests.support.person import Person


@pytest.fixture
def browser(start_browser):
    return start_browser(headless=True)


@pytest.fixture
def person(browser):
    return Person(browser)


@pytest.fixture
def ask(browser):
    """Queues a prompt as a write would. The future holds the unticked rows, or the denial."""

    async def asking(word, preview, caller):
        return await browser.core.approvals.ask(Prompt(word, caller, preview, time.monotonic() + 600))

    return lambda word, preview, caller="Claude Code": browser.core.submit(asking(word, preview, caller))
