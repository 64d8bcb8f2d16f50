"""Other MCP servers for mail, set up through the variables that they document, with TLS verified."""

import re
import subprocess
from abc import abstractmethod
from datetime import datetime
from typing import Any

from benchmarks.client import Stdio
from benchmarks.peers import PEERS, environment
from benchmarks.questions import Server
from benchmarks.stage import Stage
from benchmarks.truth import PAGE
from bridge.protocol import Json
from tests.support.dovecot import Mailbox

_DATE = r"\d{4}-\d\d-\d\dT[\d:.]+Z"


class _Peer(Server):
    program: str

    def __init__(self, stage: Stage, port: int | None = None) -> None:
        mailbox = stage.mailbox
        settings = self.settings(mailbox, str(port or mailbox.server.port))
        self._variables = environment(stage.scratch / f"{self.name}-{port}") | settings
        super().__init__()

    @abstractmethod
    def settings(self, mailbox: Mailbox, port: str) -> dict[str, str]: ...

    def start(self) -> Stdio:
        command = [str(PEERS / self.program), "stdio"]
        return Stdio(command, env=self._variables, cwd=self._variables["HOME"], stderr=subprocess.DEVNULL)

    def id_of(self, position: int) -> str:
        return str(position + 1)


class EmailMcp(_Peer):
    name = "email-mcp"
    program = "node_modules/.bin/email-mcp"

    def settings(self, mailbox: Mailbox, port: str) -> dict[str, str]:
        return {
            "NODE_EXTRA_CA_CERTS": str(mailbox.ca_file),
            "MCP_EMAIL_ADDRESS": mailbox.email,
            "MCP_EMAIL_PASSWORD": mailbox.password,
            "MCP_EMAIL_IMAP_HOST": "localhost",
            "MCP_EMAIL_IMAP_PORT": port,
            # Required, and never used.
            "MCP_EMAIL_SMTP_HOST": "localhost",
            "MCP_EMAIL_SMTP_PORT": port,
        }

    def folders(self) -> object:
        return self._text("list_mailboxes")

    def newest(self) -> object:
        return self._text("list_emails")

    def with_word(self, word: str) -> object:
        return self._text("search_emails", query=word)

    def from_sender(self, address: str) -> object:
        return self._text("list_emails", **{"from": address})

    def read(self, mail_id: str) -> object:
        return self._text("get_email", emailId=mail_id)

    def dates(self, answer: str) -> list[datetime]:
        return [datetime.fromisoformat(date) for date in re.findall(rf"\| ({_DATE})$", answer, re.MULTILINE)]

    def date_and_body(self, answer: Any) -> tuple[datetime, str]:
        return datetime.fromisoformat(re.findall(rf"\nDate: +({_DATE})", answer)[0]), answer

    def _text(self, tool: str, **arguments: object) -> str:
        return str(self.client.result(tool, account="default", **arguments)["content"][0]["text"])


class McpEmailServer(_Peer):
    name = "mcp-email-server"
    program = "python/bin/mcp-email-server"

    def settings(self, mailbox: Mailbox, port: str) -> dict[str, str]:
        return {
            "SSL_CERT_FILE": str(mailbox.ca_file),
            "MCP_EMAIL_SERVER_ACCOUNT_NAME": "default",
            "MCP_EMAIL_SERVER_EMAIL_ADDRESS": mailbox.email,
            "MCP_EMAIL_SERVER_PASSWORD": mailbox.password,
            "MCP_EMAIL_SERVER_IMAP_HOST": "localhost",
            "MCP_EMAIL_SERVER_IMAP_PORT": port,
        }

    def folders(self) -> object:
        return self._call("list_mailboxes")

    def newest(self, **filters: str) -> object:
        return self._call("list_emails_metadata", page_size=PAGE, **filters)

    def with_word(self, word: str) -> object:
        return self.newest(body=word)

    def from_sender(self, address: str) -> object:
        return self.newest(from_address=address)

    def read(self, mail_id: str) -> object:
        return self._call("get_emails_content", email_ids=[mail_id])

    def date_and_body(self, answer: Any) -> tuple[datetime, str]:
        return super().date_and_body(answer["emails"][0])

    def _call(self, tool: str, **arguments: object) -> Json:
        return self.client.call(tool, account_name="default", **arguments)
