import argparse
import io
from pathlib import Path

import pytest

from maho.agents.catalogue import TOOLS
from maho.cli import mail
from maho.cli.mail import verbs
from maho.errors import UsageError

PARSER = argparse.ArgumentParser()
mail.configure(PARSER)


def sent(*line):
    options = PARSER.parse_args(line)
    return verbs.arguments_from(options, options.tool)


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_every_tool_has_a_verb_with_help(tool, capsys):
    with pytest.raises(SystemExit, match="0"):
        PARSER.parse_args([verbs.verb_for(tool).name, "--help"])
    assert tool.description.split()[0] in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        (["search", "--json", "from:ann", "lisbon"], {"query": "from:ann lisbon"}),
        (["search", "--account", "work", "--", "-is:read"], {"query": "-is:read", "account_id": "work"}),
        (["search", "a", "--limit", "1", "subject:x", "--", "--b"], {"query": "a subject:x --b"}),
        (["count", "-from:me", "OR", "--json", "-has:attachment"], {"query": "-from:me OR -has:attachment"}),
        (["flag", "a", "b", "--no-read"], {"email_ids": ["a", "b"], "read": False}),
        (["flag", "--add-labels", "x", "a"], {"email_ids": ["a"], "add_labels": ["x"]}),
        (["move", "--query", "is:bulk", "--target", "archive"], {"query": "is:bulk", "target": "archive"}),
        (["update-draft", "d", "--cc", ""], {"draft_id": "d", "cc": []}),
        (["draft", "--attachment-paths", "a.pdf"], {"attachment_paths": [str(Path.cwd() / "a.pdf")]}),
        (["triage", '[{"query": "x"}]'], {"actions": [{"query": "x"}]}),
        (["otp", "bank.example", "--wait-s", "5"], {"sender": "bank.example", "wait_s": 5}),
    ],
)
def test_a_line_becomes_arguments(line, arguments):
    assert sent(*line) == arguments


def test_a_body_comes_from_stdin(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("Olá\n".encode())))
    assert sent("draft", "a@example.org", "--body", "-") == {"to": ["a@example.org"], "body": "Olá\n"}


@pytest.mark.parametrize(
    "line", [["read"], ["read", "a", "--email-id", "b"], ["triage", "{"], ["triage", "{}"]]
)
def test_a_bad_line_is_a_usage_error(line):
    with pytest.raises(UsageError):
        sent(*line)


@pytest.mark.parametrize(
    ("result", "short"),
    [
        ({"outcome": "sent"}, False),
        ({"outcome": "unknown"}, True),
        ({"outcome": "failed"}, True),
        ({"done": 1, "queued": 1, "failed": 0}, False),
        ({"done": 1, "failed": 1}, True),
        ({"found": False}, True),
        ({"emails": []}, False),
    ],
)
def test_what_counts_as_failing(result, short):
    assert mail.fell_short(result) is short
