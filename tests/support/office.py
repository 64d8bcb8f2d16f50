"""Everything at once: Maho with its windows, mail servers, and agents that come through the real bridge."""

import json
from contextlib import ExitStack

from anyio.from_thread import start_blocking_portal
from mcp import MCPError
from mcp_types import Implementation

from tests.support.person import Person


class Call:
    """A tool call under way. The windows stay alive while a test waits for it."""

    def __init__(self, future, wait):
        self.future = future
        self._wait = wait

    def result(self):
        answer = self._answer()
        assert not answer.is_error, answer.content[0].text
        assert json.loads(answer.content[0].text) == answer.structured_content
        return answer.structured_content

    def error(self):
        answer = self._answer()
        assert answer.is_error, answer.structured_content
        return answer.content[0].text

    def denial(self):
        self._wait(self.future.done)
        error = self.future.exception()
        assert isinstance(error, MCPError), error or self.future.result()
        assert error.code == -32008
        return error.message

    def _answer(self):
        self._wait(self.future.done)
        return self.future.result()


class Office(ExitStack):
    def __init__(self, maho, browser, mailbox, smtp):
        super().__init__()
        self.browser = browser
        self.person = Person(browser)
        self.mailbox = mailbox
        self.smtp = smtp
        self._maho = maho
        self._portal = self.enter_context(start_blocking_portal())

    def connect(self, *options, name="Test agent"):
        """Returns a function that starts a call. Closing its `link` disconnects."""
        link = self.enter_context(ExitStack())
        connecting = self._maho.agent(*options, client_info=Implementation(name=name, version="1"))
        agent = link.enter_context(self._portal.wrap_async_context_manager(connecting))
        self._portal.call(agent.ready)

        def call(tool, **arguments):
            future = self._portal.start_task_soon(agent.client.call_tool, tool, arguments)
            return Call(future, self.browser.wait)

        call.link = link
        return call

    def approved(self, call, word):
        self.person.prompt().approve(word)
        return call.result()

    def on_server(self):
        """Every folder's mails, as their subjects with their flags."""
        state = {}
        with self.mailbox.client() as client:
            for _, _, folder in client.list_folders():
                client.select_folder(folder, readonly=True)
                mails = client.fetch(client.search(), ["ENVELOPE", "FLAGS"]).values()
                state[folder] = sorted(
                    (
                        mail[b"ENVELOPE"].subject.decode(),
                        *sorted(set(map(bytes.decode, mail[b"FLAGS"])) - {"\\Recent"}),
                    )
                    for mail in mails
                    # A mail that leaves between the search and the fetch has no subject.
                    if mail[b"ENVELOPE"].subject
                )
        return state
