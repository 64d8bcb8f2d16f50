"""`maho mail`, `doctor` and `completion`, as processes."""

import json
import signal
import subprocess
import sys

import pytest

from maho.agents.scopes import Scope
from maho.profile.settings import HTTP_RATE_PER_MINUTE, READ_ALLOWED
from tests.support.maho import MAHO, Maho, free_port, wait_for
from tests.support.mails import mail, write_maildir
from tests.support.shell import logged_in_profile
from tests.support.smtp import SmtpServer
from tests.support.transports import running_core, url_of

LONG_BODY = "".join(f"Line {number} of the café's log.\n" for number in range(6000))
LONG = mail("Logbook", LONG_BODY, minute=10**6)
HOSTILE = mail(
    "=?utf-8?q?Trick=1B[2J=E2=80=AE?=",
    "Before\x1b]0;title\x07 after.",
    sender="eve@example.com",
    minute=10**6 + 1,
)


@pytest.fixture
def core(maho):
    maho.open_gates()
    with running_core(maho.profile) as core:
        wait_for(lambda: core.supervisor.state == "ready", "the helper")
        yield core


@pytest.fixture
def archive(maho, tmp_path):
    mails = [*(mail(f"Note {number}") for number in range(230)), LONG, HOSTILE]
    maho.run("import", write_maildir(tmp_path / "Old", {"INBOX": mails}))


def data(maho, *line, **expectations):
    return json.loads(maho.run("mail", *line, "--json", **expectations).stdout)


def with_token(core, *scopes):
    return Maho(logged_in_profile(url_of(core.settings), core.tokens.create("Shell", scopes)[1]).name)


@pytest.mark.usefixtures("archive")
@pytest.mark.parametrize("transport", ["socket", "http"])
def test_reading(maho, core, transport):
    shell = maho if transport == "socket" else with_token(core, *Scope)
    some = data(shell, "list", "--limit", 210)
    rest = data(shell, "list", "--all", f"--cursor={some['next_cursor']}")
    assert len(some["emails"]) == 210
    assert len({row["id"] for row in some["emails"] + rest["emails"]}) == 232
    hostile, long = some["emails"][:2]

    assert data(shell, "read", long["id"])["body"].split() == LONG_BODY.split()
    raw = [*MAHO, "mail", "raw", long["id"], "--profile", shell.profile.name]
    assert subprocess.check_output(raw) == LONG
    assert shell.run("mail", "count", "note").stdout == "230\n"
    assert "eve@example.com" in shell.run("mail", "count", "--group-by", "sender").stdout

    table = shell.run("mail", "list")
    assert len(table.stdout.splitlines()) == 51
    assert "50 of 232" in table.stderr
    for shown in (table, *(shell.run("mail", "thread", hostile[key]) for key in ("id", "thread_id"))):
        assert "Trick" in shown.stdout
        assert not {"\x1b", "\x07", "\u202e"} & set(shown.stdout)

    assert not shell.run("mail", "otp", "bank.example", status=1).stdout
    assert "There is no email" in shell.run("mail", "read", "nonsense", status=1).stderr
    core.settings.set(READ_ALLOWED, False)
    assert "mail_read_consent_required" in shell.run("mail", "search", "note", status=3).stderr


@pytest.mark.usefixtures("archive")
def test_a_write_waits_for_the_person(maho, core):
    (row,) = data(maho, "search", "logbook")["emails"]
    line = ["mail", "flag", row["id"], "--starred"]
    assert "mail_typed_approval_required" in maho.run(*line, status=3).stderr

    core.approvals.can_show = True
    with subprocess.Popen([*MAHO, *line]) as interrupted:
        assert wait_for(lambda: core.approvals.queue)[0].caller == "maho mail"
        interrupted.send_signal(signal.SIGINT)
    wait_for(lambda: not core.approvals.queue, "the prompt to close")
    assert data(maho, "search", "is:starred")["emails"] == []

    core.approvals.listeners.append(lambda: [core.approvals.approve(p, "flag") for p in core.approvals.queue])
    assert "Done: 1" in maho.run(*line).stdout
    result = data(maho, "flag", row["id"], "nonsense", "--no-starred", status=1)
    assert (result["done"], result["failed"]) == (1, 1)


def test_a_draft_is_sent_by_a_later_run_without_read_consent(maho, mailbox, tmp_path):
    (tmp_path / "minutes.txt").write_text("Agreed.")
    with SmtpServer(mailbox) as smtp:
        maho.add(mailbox, "--smtp", smtp.url)
        maho.open_gates()
        with running_core(maho.profile) as core:
            approvals = core.approvals
            approvals.can_show = True
            approvals.listeners.append(lambda: [approvals.approve(p, p.word) for p in approvals.queue])
            wait_for(lambda: core.supervisor.state == "ready", "the helper")
            wait_for(lambda: data(maho, "accounts", "--launch")["accounts"][0]["state"] == "ok", "the sync")
            assert data(maho, "search", "minutes", "--deep")["status"] == "done"
            assert "To: cy@example.org" in maho.run("mail", "draft", "cy@example.org", "--body", "Hi").stdout
            core.settings.set(READ_ALLOWED, False)

            line = ["ann@example.org", "--body", "-", "--attachment-paths", "minutes.txt"]
            saved = maho.run("mail", "draft", *line, stdin="See the file.", cwd=tmp_path)
            draft_id = saved.stderr.split()[-1]
            smtp.drop_at = "message"
            assert "Outcome: unknown" in maho.run("mail", "send", draft_id, status=1).stdout
            smtp.drop_at = None
            draft_id = data(maho, "draft", "bo@example.org", "--body", "Hello.")["draft_id"]
            assert "Outcome: sent" in maho.run("mail", "send", draft_id).stdout
    assert [envelope.recipients for envelope in smtp.received] == [["ann@example.org"], ["bo@example.org"]]
    assert b"minutes.txt" in smtp.received[0].content


def test_login_and_logout(core):
    shell, url = Maho("remote"), url_of(core.settings)
    line = [*MAHO, "mail", "login", url, "--profile", "remote"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as login:
        code = login.stdout.readline().removeprefix("Your code: ")
        core.logins.grant(code, core.logins.find(code).name, [Scope.ACCOUNTS_READ])
        assert "maho_pat_" not in login.stdout.read()
    assert login.returncode == 0
    assert data(shell, "accounts") == {"accounts": []}
    assert "mail_tool_unknown" in shell.run("mail", "list", status=3).stderr
    assert "takes the token" in shell.run("doctor", status=1).stdout
    assert "--scopes and --accounts" in shell.run("mcp", "--scopes", "mail:read", status=2).stderr

    shell.run("mail", "logout")
    assert (core.tokens.all(), shell.profile.login_file.exists()) == ([], False)


def test_a_refused_token_says_why(core):
    core.settings.set(HTTP_RATE_PER_MINUTE, 1)
    shell = with_token(core, Scope.ACCOUNTS_READ)
    shell.run("mail", "accounts")
    assert "Try again in" in shell.run("mail", "accounts", status=1).stderr
    core.tokens.revoke(core.tokens.all()[0].id)
    assert "expired or revoked" in shell.run("mail", "accounts", status=3).stderr


def test_a_login_whose_browser_is_away_is_kept_until_forced():
    shell = Maho(logged_in_profile(f"http://127.0.0.1:{free_port()}", "maho_pat_x").name)
    assert "No Maho answers" in shell.run("mail", "list", status=1).stderr
    assert "Still logged in" in shell.run("mail", "logout", status=1).stderr
    shell.run("mail", "logout", "--force")
    assert "isn't running" in shell.run("mail", "list", status=1).stderr


@pytest.mark.parametrize("command", [["mcp"], ["mail", "list"]])
def test_an_empty_token_is_a_usage_error(command, monkeypatch):
    monkeypatch.setenv("MAHO_TOKEN", "")
    assert "MAHO_TOKEN is empty" in Maho().run(*command, status=2).stderr


@pytest.fixture
def patient(hurried, monkeypatch):
    """A busy machine may take longer to start a browser than `--launch` waits."""
    monkeypatch.setenv("TEST_LAUNCH_WAIT_S", "60")


@pytest.mark.usefixtures("patient", "archive")
def test_doctor_names_each_broken_link_and_launch_mends_one(maho):
    report = maho.run("doctor", status=1).stdout
    assert [line.split()[1] for line in report.splitlines() if "BROKEN" in line] == [
        "browser",
        "gates",
        "gates",
    ]
    assert READ_ALLOWED.place in report
    maho.open_gates()
    try:
        assert data(maho, "accounts", "--launch")["accounts"][0]["messages"] == 232
    finally:
        maho.browser = wait_for(maho.launched_browser, "the browser")
    assert "Old: ok, 232 mails" in maho.run("doctor").stdout


def test_a_search_loads_nothing_heavy(maho):
    script = "import sys, maho.cli; maho.cli.main(['mail', 'search', 'x']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "maho.cli.mail" in loaded
    assert not {"mcp", "rich", "asyncio", "PySide6", "sqlite3", "http.client"} & set(loaded)


def test_completion(maho, tmp_path):
    for shell in ("zsh", "fish", "bash"):
        script = maho.run("completion", shell).stdout
        assert "group-by" in script
    (tmp_path / "maho.bash").write_text(script)
    typing = "COMP_WORDS=(maho mail search --so); COMP_CWORD=3; _shtab_maho; echo ${COMPREPLY[@]}"
    offered = subprocess.run(["bash", "-c", f"source maho.bash; {typing}"], cwd=tmp_path, capture_output=True)
    assert offered.stdout == b"--sort\n"
