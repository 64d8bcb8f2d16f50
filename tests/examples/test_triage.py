"""The example as a process, between a scripted model and the real product on a real IMAP server."""

import json
import os
import subprocess
import sys
import threading
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from helper.api.reads import ListAccounts
from maho.agents.scopes import Scope
from maho.core import Core
from maho.profile.settings import HTTP_ENABLED, HTTP_PORT
from tests.support.maho import free_port, wait_for
from tests.support.mails import mail

EXAMPLE = [sys.executable, Path(__file__).parents[2] / "examples" / "triage.py"]


class Model(HTTPServer):
    """Its script yields a tool and its arguments and is sent the result, or its last words, or None."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), Completions)
        self.script = script
        self.requests = []

    def answer(self, request):
        self.requests.append(request)
        last = request["messages"][-1]
        step = self.script.send(last["content"] if last["role"] == "tool" else None)
        if step is None:
            return None
        if isinstance(step, str):
            return {"role": "assistant", "content": step}
        name, arguments = step
        function = {
            "name": name,
            "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
        }
        call = {"id": f"call{len(self.requests)}", "type": "function", "function": function}
        return {"role": "assistant", "content": None, "tool_calls": [call]}

    @property
    def results(self):
        return [message["content"] for message in self.requests[-1]["messages"] if message["role"] == "tool"]


class Completions(BaseHTTPRequestHandler):
    def do_POST(self):
        assert (self.path, self.headers["Authorization"]) == ("/v1/chat/completions", "Bearer model-key")
        message = self.server.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode() if message else b"<html>")

    def log_message(self, *_):
        pass


@pytest.fixture
def core(maho, mailbox):
    mailbox.append(mail("Sign the lease", to=mailbox.email))
    mailbox.append(mail("Weekly news", sender="news@example.org", to=mailbox.email))
    mailbox.append(mail("Lunch at noon?", sender="bob@example.org", to=mailbox.email))
    maho.open_gates()
    maho.add(mailbox)
    core = Core(maho.profile)
    core.approvals.can_show = True
    core.settings.set(HTTP_PORT, free_port())
    core.settings.set(HTTP_ENABLED, True)
    core.start()

    async def synced():
        return (await core.supervisor.helper.ask(ListAccounts())).accounts[0].state == "ok"

    try:
        wait_for(lambda: core.supervisor.state == "ready" and core.submit(synced()).result(), "the sync")
        yield core
    finally:
        core.stop()


def answer_prompts(core, *, approve):
    """Returns the words of the prompts, as they come."""
    words = []

    def answer():
        for prompt in core.approvals.queue:
            words.append(prompt.word)
            core.approvals.approve(prompt, prompt.word) if approve else core.approvals.reject(prompt)

    core.approvals.listeners.append(answer)
    return words


def run(script, port, token, host="localhost"):
    with Model(script) as model:
        threading.Thread(target=model.serve_forever, args=(0.02,), daemon=True).start()
        environment = {
            "MAHO_URL": f"http://{host}:{port}/api/mcp",
            "MAHO_TOKEN": token,
            "OPENAI_BASE_URL": f"http://127.0.0.1:{model.server_port}/v1",
            "OPENAI_API_KEY": "model-key",
            "no_proxy": "127.0.0.1",
        }
        ran = subprocess.run(EXAMPLE, env=os.environ | environment, capture_output=True, text=True)
        model.shutdown()
    assert "Traceback" not in ran.stderr
    return ran, model


def tidying():
    rows = json.loads((yield "mail_list_emails", {"unread": True}))["emails"]
    ids = {row["subject"]: row["id"] for row in rows}
    yield "mail_get_email", {"email_id": ids["Lunch at noon?"]}
    star = {"email_ids": [ids["Sign the lease"]], "starred": True, "reason": "Needs you"}
    archive = {"email_ids": [ids["Weekly news"]], "target": "archive", "reason": "A newsletter"}
    yield "mail_triage", {"actions": [star, archive]}
    draft = yield "mail_save_draft", {"in_reply_to": ids["Lunch at noon?"], "body": "Noon suits me."}
    yield "mail_send", {"draft_id": json.loads(draft)["draft_id"]}
    yield "All tidy.\x1b[2J"


def on_server(mailbox, folder):
    """Flags by subject."""
    with mailbox.client() as imap:
        imap.select_folder(folder, readonly=True)
        mails = imap.fetch(imap.search(), ["FLAGS", "BODY.PEEK[]"]).values()
    return {message_from_bytes(m[b"BODY[]"])["Subject"]: set(m[b"FLAGS"]) - {b"\\Recent"} for m in mails}


def test_it_stars_archives_and_drafts_but_never_sends(core, mailbox):
    words = answer_prompts(core, approve=True)
    # This token could send.
    _, token = core.tokens.create("triage", frozenset(Scope))
    ran, model = run(tidying(), core.settings[HTTP_PORT], token)

    assert (ran.returncode, ran.stdout) == (0, "All tidy.[2J\n"), ran.stderr
    assert words == ["triage", "draft"]
    assert on_server(mailbox, "INBOX") == {"Sign the lease": {b"\\Flagged"}, "Lunch at noon?": set()}
    assert list(on_server(mailbox, "Archive")) == ["Weekly news"]
    assert list(wait_for(lambda: on_server(mailbox, "Drafts"), "the draft")) == ["Re: Lunch at noon?"]

    assert not any(
        tool["function"]["name"] == "mail_send" for sent in model.requests for tool in sent["tools"]
    )
    assert model.results[-1] == "There is no such tool."
    assert "mail_send" not in {entry.tool for entry in core.activity.latest(50, without_reads=False)}
    assert token not in json.dumps(model.requests)


def test_the_model_hears_of_rejections_and_its_own_mistakes(core, mailbox):
    def stumbling():
        yield "mail_list_emails", "{not json"
        yield "mail_get_email", {"email_id": "made-up"}
        yield "mail_triage", {"actions": [{"query": "is:unread", "target": "archive"}]}
        yield "Nothing changed."

    answer_prompts(core, approve=False)
    _, token = core.tokens.create("triage", frozenset([Scope.MAIL_READ, Scope.MAIL_MODIFY, Scope.MAIL_DRAFT]))
    ran, model = run(stumbling(), core.settings[HTTP_PORT], token)

    assert ran.returncode == 0, ran.stderr
    not_json, made_up, rejected = model.results
    assert not_json.startswith("Not done")
    assert "made-up" in made_up
    assert rejected == "Not done: mail_typed_approval_denied"
    assert len(on_server(mailbox, "INBOX")) == 3


def test_a_model_that_answers_no_json_is_reported(core):
    _, token = core.tokens.create("triage", frozenset(Scope))
    ran, _ = run((step for step in [None]), core.settings[HTTP_PORT], token)
    assert (ran.returncode, ran.stderr) == (1, "The model answered 200: '<html>'\n")


def test_the_token_goes_over_plain_http_only_to_localhost():
    # This machine too, but not by a name that Maho answers to.
    ran, _ = run(tidying(), free_port(), "maho_pat_x", host="127.1")
    assert "must be https" in ran.stderr


def test_a_bad_setup_is_explained_before_the_model_is_asked(core):
    port = core.settings[HTTP_PORT]
    _, reading = core.tokens.create("reading", frozenset([Scope.MAIL_READ]))
    for at, token, advice in (
        (port, reading, "No mail_save_draft, mail_triage"),
        (port, "maho_pat_wrong", "doesn't accept MAHO_TOKEN"),
        (free_port(), reading, "Is it running?"),
    ):
        ran, model = run(tidying(), at, token)
        assert (ran.returncode, model.requests) == (1, [])
        assert advice in ran.stderr
