import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from bridge import protocol
from bridge.session import Session
from tests.bridge.small_bridge import OFFLINE

CLIENT = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
TOOLS = [{"name": "read", "annotations": {"readOnlyHint": True}}, {"name": "write"}]
RESULTS = {"tools/list": {"tools": TOOLS}, "initialize": {"capabilities": {"tools": {"listChanged": True}}}}


def line(**fields):
    return json.dumps({"jsonrpc": "2.0", **fields}).encode() + b"\n"


def take(buffer):
    messages = [json.loads(text) for text in buffer.splitlines()]
    buffer.clear()
    return messages


@pytest.fixture
def session():
    return Session(lambda: OFFLINE)


class Conversation(RuleBasedStateMachine):
    """A client, and a browser that answers in any order and comes and goes at any moment."""

    @initialize(modern=st.booleans(), linked=st.booleans())
    def begin(self, modern, linked):
        self.session = Session(lambda: OFFLINE)
        self.envelope = {"_meta": {protocol.REVISION_KEY: "2026-07-28"}} if modern else {}
        self.linked = self.closed = False
        self.asked, self.unanswered = {}, []
        self.cancelled = set()
        self.replies, self.acknowledgements, self.deliveries = Counter(), Counter(), Counter()
        if linked:
            self.toggle_link()
        if not modern:
            self.ask("initialize", **CLIENT)

    def ask(self, method, **params):
        request_id = len(self.asked)
        self.asked[request_id] = (method, params.get("name"))
        self.session.client_said(line(id=request_id, method=method, params=params | self.envelope))

    @precondition(lambda self: not self.closed)
    @rule(name=st.sampled_from(["read", "write", "unlisted", "maho_status"]))
    def call(self, name):
        self.ask("tools/call", name=name)

    @precondition(lambda self: not self.closed)
    @rule(method=st.sampled_from(["tools/list", "ping", "resources/read"]))
    def ask_something_else(self, method):
        self.ask(method)

    @precondition(lambda self: not self.closed and self.envelope)
    @rule()
    def listen(self):
        self.ask(protocol.LISTEN, notifications={"toolsListChanged": True})

    @precondition(lambda self: not self.closed)
    @rule(request_id=st.integers(1, 10))
    def cancel(self, request_id):
        self.cancelled |= {request_id} & self.asked.keys()
        self.session.client_said(line(method=protocol.CANCELLED, params={"requestId": request_id}))

    @precondition(lambda self: len(self.asked) > 4 and not self.closed)
    @rule()
    def close_stdin(self):
        self.closed = True
        self.session.client_closed()

    @precondition(lambda self: self.unanswered)
    @rule(data=st.data())
    def serve(self, data):
        request = self.unanswered.pop(data.draw(st.integers(0, len(self.unanswered) - 1)))
        if request["method"] == protocol.LISTEN:
            params = {"_meta": {protocol.SUBSCRIPTION_KEY: request["id"]}}
            self.session.server_said(line(method=protocol.ACKNOWLEDGED, params=params))
        else:
            self.session.server_said(line(id=request["id"], result=RESULTS.get(request["method"], {})))

    @rule()
    def toggle_link(self):
        self.linked = not self.linked
        self.unanswered.clear()
        self.opened_with = None
        (self.session.link_opened if self.linked else self.session.link_lost)()

    @invariant()
    def no_call_is_sent_twice(self):
        for message in take(self.session.to_server):
            assert self.linked
            if message["method"] == protocol.CANCELLED:
                request_id = message["params"]["requestId"]
                if self.closed:
                    assert self.asked[request_id] == ("tools/call", "write")
                    self.cancelled.add(request_id)
                continue
            self.opened_with = self.opened_with or message["method"]
            assert self.envelope or self.opened_with == "initialize"
            self.unanswered.append(message)
            self.deliveries[message["id"]] += 1
            assert self.deliveries[message["id"]] == 1 or message["method"] in ("initialize", protocol.LISTEN)

    @invariant()
    def no_request_is_answered_twice_and_no_sent_write_is_denied(self):
        for message in take(self.session.to_client):
            if "id" in message:
                self.replies[message["id"]] += 1
                if "error" in message and self.asked[message["id"]][1] in ("write", "unlisted"):
                    assert not self.deliveries[message["id"]]
            elif message["method"] == protocol.ACKNOWLEDGED:
                self.acknowledgements[message["params"]["_meta"][protocol.SUBSCRIPTION_KEY]] += 1
        assert set((self.replies + self.acknowledgements).values()) <= {1}

    @invariant()
    def only_the_browser_keeps_a_request_waiting(self):
        waiting = self.asked.keys() - self.replies.keys() - self.acknowledgements.keys() - self.cancelled
        assert waiting <= {request["id"] for request in self.unanswered}
        owed = [request_id for request_id in waiting if self.asked[request_id][0] != protocol.LISTEN]
        assert self.session.finished == (self.closed and not owed)


TestConversation = Conversation.TestCase
TestConversation.settings = settings(max_examples=150, stateful_step_count=30)

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["_meta", "name", "requestId", protocol.REVISION_KEY, *CLIENT]), inner
        )
    ),
    max_leaves=6,
)
methods = st.sampled_from(["initialize", "tools/call", protocol.LISTEN, protocol.CANCELLED])


@given(st.fixed_dictionaries({"method": methods | values}, optional={"id": values, "params": values}))
def test_any_request_gets_one_answer(fields):
    session = Session(lambda: OFFLINE)
    session.client_said(line(**fields))
    answers = take(session.to_client)
    assert len(answers) == 1 if "id" in fields else len(answers) <= 1


@pytest.mark.parametrize(
    ("text", "code"),
    [(b"{", -32700), (b'"\xff"', -32700), (b"[" * 100_000, -32700), (b"[]", -32600), (b'{"id":1}', -32600)],
    ids=["cut short", "not UTF-8", "too deep", "batch", "no method"],
)
def test_a_malformed_line_is_answered_and_not_relayed(session, text, code):
    session.link_opened()
    session.client_said(text + b"\n")
    assert [reply["error"]["code"] for reply in take(session.to_client)] == [code]
    assert not session.to_server


def test_an_open_id_cannot_be_used_again(session):
    session.link_opened()
    for _ in range(2):
        session.client_said(line(id=1, method="tools/list"))
    assert (len(take(session.to_server)), take(session.to_client)[0]["error"]["code"]) == (1, -32600)


def test_an_unknown_revision_is_told_the_known_ones(session):
    session.client_said(
        line(id=1, method="server/discover", params={"_meta": {protocol.REVISION_KEY: "2099"}})
    )
    session.client_said(line(id=2, method="initialize", params=CLIENT | {"protocolVersion": "2099"}))
    refusal, greeting = take(session.to_client)
    assert refusal["error"]["data"] == {"supported": ["2026-07-28"], "requested": "2099"}
    assert greeting["result"]["protocolVersion"] == "2025-11-25"


def test_a_link_that_closes_without_a_word_announces_nothing(session):
    session.client_said(line(id=1, method="initialize", params=CLIENT))
    take(session.to_client)
    session.link_opened()
    session.link_lost()
    assert not session.to_client


def test_a_write_that_is_recognised_after_stdin_closed_is_cancelled(session):
    session.link_opened()
    session.client_said(line(id=1, method="tools/list"))
    session.client_said(line(id=2, method="tools/call", params={"name": "write"}))
    session.client_closed()
    session.server_said(line(id=1, result={"tools": TOOLS}))
    assert take(session.to_server)[-1]["params"] == {"requestId": 2}
    assert session.finished


def test_a_write_that_the_client_never_listed_is_cancelled_too(session):
    session.link_opened()
    session.client_said(line(id=1, method="tools/call", params={"name": "write"}))
    session.client_closed()
    _, listing = take(session.to_server)
    session.server_said(line(id=listing["id"], result=RESULTS["tools/list"]))
    assert [message["params"] for message in take(session.to_server)] == [{"requestId": 1}]
    assert session.finished
    assert not session.to_client
