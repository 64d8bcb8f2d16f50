import traceback
from base64 import b64encode

import pytest
from msgspec.structs import replace

from helper.accounts.account import Account, Server
from helper.api.errors import MailError
from helper.api.setup import Secret
from helper.outbox import smtp
from helper.outbox.smtp_session import Unconfirmed
from tests.support.smtp import SmtpServer

PASSWORD = 'pässwörd 密码 "marked"'
RAW = b"Subject: Hi\r\n\r\n.Hello\r\n"


@pytest.fixture
def mailbox(dovecot):
    return dovecot.new_mailbox(PASSWORD)


@pytest.fixture
def server(mailbox):
    with SmtpServer(mailbox) as server:
        yield server


@pytest.fixture
def account(mailbox, server):
    return Account(
        name="Test",
        email=mailbox.email,
        user=mailbox.email,
        imap=Server.parse(mailbox.url, "imap"),
        smtp=Server.parse(server.url, "smtp"),
        ca_file=str(mailbox.ca_file),
    )


def send(account, to="bob@example.org", raw=RAW, before_final_dot=lambda: None):
    with smtp.signed_in(account, Secret(PASSWORD)) as session:
        return session.send(account.email, [to], raw, before_final_dot)


@pytest.mark.parametrize("mechanism", ["PLAIN", "LOGIN"])
@pytest.mark.parametrize("url", ["url", "starttls_url"])
def test_any_password_signs_in_over_either_kind_of_tls(account, server, url, mechanism):
    server.mechanisms = {mechanism}
    send(replace(account, smtp=Server.parse(getattr(server, url), "smtp")))
    assert [envelope.content for envelope in server.received] == [RAW]


def test_a_wrong_password_is_in_no_error(account, server):
    server.password = "another"
    with pytest.raises(MailError, match="refused the sign-in") as caught:
        send(account)
    assert "marked" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("form", [PASSWORD, b64encode(PASSWORD.encode()).decode()])
def test_a_password_that_the_server_repeats_later_is_in_no_error(account, server, form):
    async def repeat(*_):
        return f"550 Not for {form}".encode()

    server.handle_RCPT = repeat
    with pytest.raises(MailError, match="'550 Not for …'"):
        send(account)


@pytest.mark.parametrize("url", ["url", "starttls_url"])
def test_an_untrusted_certificate_is_refused(account, server, url):
    with pytest.raises(MailError, match="can't be trusted"):
        send(replace(account, ca_file="", smtp=Server.parse(getattr(server, url), "smtp")))


def test_starttls_is_required(account, server):
    server.hidden_extensions = {"STARTTLS"}
    with pytest.raises(MailError, match="doesn't offer STARTTLS"):
        send(replace(account, smtp=Server.parse(server.starttls_url, "smtp")))


@pytest.mark.parametrize("step", ["connect", "auth", "mail", "rcpt", "data", "message"])
@pytest.mark.parametrize("knob", ["drop_at", "refuse_at"])
def test_only_silence_after_the_final_dot_is_unconfirmed(account, server, knob, step):
    setattr(server, knob, step)
    with pytest.raises(MailError) as caught:
        send(account)
    arrived = (knob, step) == ("drop_at", "message")
    assert isinstance(caught.value, Unconfirmed) == bool(server.received) == arrived


def test_a_drop_after_the_answer_changes_nothing(account, server):
    server.drop_at = "quit"
    assert send(account).accepted == ["bob@example.org"]


def test_the_mail_does_not_go_if_its_release_cannot_be_recorded(account, server):
    with pytest.raises(ZeroDivisionError):
        send(account, before_final_dot=lambda: 1 / 0)
    assert server.received == []


@pytest.mark.parametrize(
    ("extension", "fields"),
    [("SMTPUTF8", {"to": "zoë@example.org"}), ("8BITMIME", {"raw": RAW + "ë\r\n".encode()})],
)
def test_extensions_are_used_where_needed_and_never_assumed(account, server, extension, fields):
    send(account, **fields)
    server.hidden_extensions = {extension}
    with pytest.raises(MailError, match=f"lacks {extension}"):
        send(account, **fields)
    (envelope,) = server.received
    assert extension in " ".join(envelope.options)
