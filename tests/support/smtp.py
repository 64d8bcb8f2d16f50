"""A private SMTP server on loopback, which can refuse, drop or pause at each step of a send."""

import asyncio
import logging
import re
import ssl
import threading
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass

from aiosmtpd.smtp import SMTP, AuthResult

# `message` is after the final dot and before its answer. `quit` is after that answer.
STEPS = ("connect", "auth", "mail", "rcpt", "data", "message", "quit")
TIMEOUT_S = 30

# aiosmtpd warns of its own deprecated attribute at every sign-in.
logging.getLogger("mail.log").setLevel(logging.ERROR)


@dataclass
class Envelope:
    sender: str
    recipients: list[str]
    content: bytes
    options: list[str]


class SmtpServer:
    """Takes the password and certificate of a Dovecot mailbox. Every knob may be turned while it runs."""

    def __init__(self, mailbox):
        self.received: list[Envelope] = []
        self.connections = 0
        self.password = mailbox.password
        self.refused_recipients: set[str] = set()
        # Such as STARTTLS, SMTPUTF8 or 8BITMIME.
        self.hidden_extensions: set[str] = set()
        self.mechanisms = {"PLAIN", "LOGIN"}
        # Says whose an access token is. XOAUTH2 is offered once it is set.
        self.owner_of_token = None
        self.files_sent_copy = False
        # Each of these three names a step. A mail is received at `message` unless it is refused there.
        self.refuse_at: str | None = None
        self.drop_at: str | None = None
        self.pause_at: str | None = None
        self.paused = threading.Event()
        self._mailbox = mailbox
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._tls.load_cert_chain(mailbox.ca_file.with_name("server.pem"))
        self._transports = []

    def __enter__(self):
        started = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(started)), daemon=True)
        self._thread.start()
        assert started.wait(TIMEOUT_S)
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    @property
    def url(self):
        return f"smtps://localhost:{self.port}"

    @property
    def starttls_url(self):
        return f"smtp://localhost:{self.starttls_port}"

    def resume(self):
        self.pause_at = None
        self.paused.clear()

    async def _serve(self, started):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        listeners = [
            await self._loop.create_server(lambda: _Session(self, None), "127.0.0.1", 0, ssl=self._tls),
            await self._loop.create_server(lambda: _Session(self, self._tls), "127.0.0.1", 0),
        ]
        self.port, self.starttls_port = (listener.sockets[0].getsockname()[1] for listener in listeners)
        started.set()
        await self._stop.wait()
        for listener in listeners:
            listener.close()
        for transport in self._transports:
            with suppress(AttributeError):  # Python 3.11.2, for a TLS transport that was closed twice.
                transport.abort()
        await asyncio.sleep(0)

    async def handle_EHLO(self, _server, session, _envelope, hostname, responses):
        session.host_name = hostname
        return [line for line in responses if line[4:].split()[0] not in self.hidden_extensions]

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address in self.refused_recipients:
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, _session, envelope):
        if self.refuse_at != "message":
            content = envelope.original_content
            self.received.append(
                Envelope(envelope.mail_from, envelope.rcpt_tos, content, envelope.mail_options)
            )
            if self.files_sent_copy:
                filed = b"Received: by example.test\r\n" + content
                # Losing the connection cancels this handler, but a server files what it has taken.
                await asyncio.shield(asyncio.to_thread(self._mailbox.append, filed, "Sent", ["\\Seen"]))
        return "250 OK" if await server.passes("message") else "554 5.7.1 Refused"


def _step(name, command):
    async def run(self, *arguments):
        if await self.passes(name):
            await command(self, *arguments)
        else:
            await self.push("554 5.7.1 Refused")

    return run


class _Session(SMTP):
    def __init__(self, owner, starttls):
        super().__init__(
            owner,
            hostname="example.test",
            data_size_limit=0,
            enable_SMTPUTF8=True,
            tls_context=starttls,
            require_starttls=bool(starttls),
            # aiosmtpd counts only STARTTLS as encryption.
            auth_require_tls=bool(starttls),
            auth_exclude_mechanism={"PLAIN", "LOGIN"} - owner.mechanisms
            | (set() if owner.owner_of_token else {"XOAUTH2"}),
            authenticator=self._check_password,
        )
        self._auth_required = True
        self._owner = owner
        owner.connections += 1

    def connection_made(self, transport):
        self._owner._transports.append(transport)
        super().connection_made(transport)

    async def passes(self, step):
        while self._owner.pause_at == step:
            self._owner.paused.set()
            await asyncio.sleep(0.005)
        if self._owner.drop_at == step:
            self.transport.abort()
            await asyncio.Future()  # Losing the connection cancels this.
        return self._owner.refuse_at != step

    async def auth_XOAUTH2(self, _server, arguments):
        user, token = re.fullmatch(
            "user=(.+)\1auth=Bearer (.+)\1\1", b64decode(arguments[1]).decode()
        ).groups()
        if self._owner.owner_of_token(token) == user == self._owner._mailbox.email:
            return AuthResult(success=True)
        await self.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False)

    def _check_password(self, _server, _session, _envelope, _mechanism, login):
        expected = (self._owner._mailbox.email.encode(), self._owner.password.encode())
        return AuthResult(success=tuple(login) == expected, handled=False)

    _handle_client = _step("connect", SMTP._handle_client)
    smtp_AUTH = _step("auth", SMTP.smtp_AUTH)
    smtp_MAIL = _step("mail", SMTP.smtp_MAIL)
    smtp_RCPT = _step("rcpt", SMTP.smtp_RCPT)
    smtp_DATA = _step("data", SMTP.smtp_DATA)
    smtp_QUIT = _step("quit", SMTP.smtp_QUIT)
