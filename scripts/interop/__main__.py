"""Usage: python -m scripts.interop DIR. Runs the outside checkers in DIR against a throwaway profile."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

import httpx2

from helper.api.logs import log_to
from maho.agents.approvals import Prompt
from maho.agents.scopes import Scope
from maho.cli.demo_mail import write_demo_maildir
from maho.core import Core
from maho.profile import login
from maho.profile.settings import HTTP_PORT
from tests.support.maho import MAHO, Maho, wait_for
from tests.support.transports import SUMMARY, open_gates, running_core, url_of

OLD, NEW = "2025-11-25", "2026-07-28"
# The suite's other scenarios call tools and prompts that only its own sample server has.
SCENARIOS = {
    "server-initialize": [OLD],
    "ping": [OLD],
    "tools-list": [OLD, NEW],
    "resources-list": [OLD, NEW],
    "dns-rebinding-protection": [OLD, NEW],
    "http-header-validation": [NEW],
}
# Maho takes numbers spelt as strings, and refuses well-formed ids that name nothing. Both are meant.
NOT_FOR_MAHO = "negative_data_rejection,positive_data_acceptance"


class Checks:
    def __init__(self, tools: Path, core: Core) -> None:
        self._tools = tools
        self._core = core
        self._url = url_of(core.settings)
        _, secret = core.tokens.create("Interop", Scope)
        self._headers = {"Authorization": f"Bearer {secret}"}
        self._environment = os.environ | {"BEARER": secret}

    def all(self) -> Iterator[tuple[str, Callable[[], str | None]]]:
        for era in ("legacy", "modern"):
            for name, target in (("stdio", [*MAHO, "mcp"]), ("HTTP", [f"{self._url}/api/mcp"])):
                yield f"TypeScript SDK, {name}, {era}", partial(self._typescript, era, target)
                yield f"Inspector, {name}, {era}", partial(self._inspector, era, target)
        for scenario, versions in SCENARIOS.items():
            for version in versions:
                yield f"Conformance, {scenario}, {version}", partial(self._conformance, scenario, version)
        yield "schemathesis", self._schemathesis
        yield "No fault in the log", self._log

    def _typescript(self, era: str, target: list[str]) -> None:
        approvals = self._core.approvals
        approvals.can_show = True
        prompts: list[Prompt] = []
        approvals.listeners[:] = [lambda: prompts.extend(approvals.queue)]
        try:
            with self._node("client.mjs", era, *target) as client:
                assert _first_line(client) == "gave up\n"
                wait_for(lambda: not approvals.queue, "the prompt to close")
        finally:
            approvals.can_show = False
        assert (client.returncode, len(prompts)) == (0, 1)
        assert self._core.activity.latest(1)[0].outcome == "cancelled"

    def _inspector(self, era: str, target: list[str]) -> None:
        first, *rest = target
        if rest:
            server = {"command": first, "args": rest, "env": {"MAHO_HOME": os.environ["MAHO_HOME"]}}
        else:
            server = {"type": "http", "url": first, "headers": self._headers}
        Path("inspector.json").write_text(json.dumps({"mcpServers": {"maho": server}}))
        inspector = [str(self._tools / "node_modules/.bin/mcp-inspector"), "--cli", "--protocol-era", era]
        inspector += ["--config", "inspector.json", "--server", "maho", "--stored-auth-only", "--method"]
        assert "mail_send" in self._run(*inspector, "tools/list", "--strict")
        call = ["tools/call", "--tool-name", "mail_list_emails", "--tool-arg", "limit=2"]
        assert len(json.loads(self._run(*inspector, *call))["structuredContent"]["emails"]) == 2
        assert "total_unread" in self._run(*inspector, "resources/read", "--uri", SUMMARY)

    def _conformance(self, scenario: str, version: str) -> str:
        with self._node("proxy.mjs", str(self._core.settings[HTTP_PORT])) as proxy:
            url = f"http://127.0.0.1:{int(_first_line(proxy))}/api/mcp"
            suite = [str(self._tools / "node_modules/.bin/conformance"), "server", "--url", url]
            report = self._run(*suite, "--scenario", scenario, "--spec-version", version)
        return next(line for line in report.splitlines() if line.startswith("Passed"))

    def _schemathesis(self) -> str:
        page = httpx2.post(f"{self._url}/api/v1/mail_list_emails", headers=self._headers, trust_env=False)
        row = page.json()["emails"][0]
        ids = {name: row[name] for name in ("account_id", "folder_id", "thread_id")}
        ids |= dict.fromkeys(["email_id", "in_reply_to", "forward"], row["id"]) | {"email_ids": [row["id"]]}
        report = self._run(
            *(self._tools / "bin/schemathesis", "run", f"{self._url}/api/v1/openapi.json"),
            *(f"--header={name}: {value}" for name, value in self._headers.items()),
            *("--exclude-checks", NOT_FOR_MAHO),
            *("--max-examples", "100", "--seed", "1", "--no-color", "--continue-on-failure"),
            SCHEMATHESIS_HOOKS=str(Path(__file__).with_name("fuzz_hooks.py")),
            REAL_IDS=json.dumps(ids),
        )
        return str(re.findall(r"\d+ generated.*", report)[0])

    def _log(self) -> None:
        """A fault in the helper reaches the client as an ordinary failure, so no checker would see it."""
        log = self._core.profile.log_file.read_text()
        faults = {entry for entry in re.split(r"(?m)^\d{4}-\S+ \S+ \d+ ", log) if entry.startswith("ERROR")}
        assert not faults, "".join(sorted(faults))

    def _node(self, script: str, *arguments: str) -> subprocess.Popen[str]:
        command, pipe = ["node", str(self._tools / script), *arguments], subprocess.PIPE
        return subprocess.Popen(command, env=self._environment, stdin=pipe, stdout=pipe, text=True)

    def _run(self, *command: str | Path, **environment: str) -> str:
        ran = subprocess.run(command, env=self._environment | environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout


def _first_line(process: subprocess.Popen[str]) -> str:
    assert process.stdout
    return str(process.stdout.readline())


def main(tools: Path) -> int:
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        # The checkers keep state in the home and working folders.
        os.chdir(scratch)
        os.environ.update(HOME=scratch, MAHO_HOME=f"{scratch}/maho", MAHO_PROFILE="default")
        for name in login.VARIABLES:
            os.environ.pop(name, None)
        maho = Maho()
        write_demo_maildir(Path("Maildir"), datetime.now().astimezone())
        maho.run("import", "Maildir")
        log_to(maho.profile.log_file)
        sys.excepthook = sys.__excepthook__  # This script's own errors are for the terminal.
        with running_core(maho.profile) as core:
            open_gates(core)
            for name, check in Checks(tools, core).all():
                try:
                    print(f"ok      {name}  {check() or ''}".rstrip(), flush=True)
                except AssertionError as error:
                    failed += 1
                    print(f"FAILED  {name}\n{error}", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
