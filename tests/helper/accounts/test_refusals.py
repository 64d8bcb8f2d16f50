import os

import pytest

from helper.accounts.account import Account, Server
from helper.accounts.credentials import Credentials
from helper.accounts.passwords import NeedsSignIn
from helper.accounts.refusals import IMAP_REFUSAL, Refusals
from helper.api import setup
from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.writes import ReconnectAccount
from helper.imap.connector import Connector
from helper.outbox.smtp import session_for
from tests.support.proxy import Proxy
from tests.support.smtp import SmtpServer

WRONG = setup.Secret("wrong")


def refused(desk):
    return desk.account_once(lambda account: "refused the user name" in (account.error or ""))


def test_a_wrong_password_is_tried_once_across_sync_processes(desk, dovecot, mailbox):
    with Proxy(dovecot.port) as proxy:
        account_id = desk.add(mailbox, imap=proxy.url, password=WRONG, check=False)
        refused(desk)
        desk.mailroom.restart_sync(desk.mailroom.copies[account_id])
        refused(desk)
        assert proxy.connections == 1

        desk.error(setup.SignIn(account_id, setup.Secret("also wrong")))
        refused(desk)
        assert proxy.connections == 2
        desk.ask(setup.SignIn(account_id, setup.Secret(mailbox.password)))
        desk.synced()


def test_it_is_tried_again_after_a_rest(mailbox, tmp_path):
    imap = Server.parse(mailbox.url, "imap")
    account = Account(name="", email="", user=mailbox.email, imap=imap, ca_file=str(mailbox.ca_file))
    right = setup.Secret(mailbox.password)
    for password in (WRONG, right):
        with pytest.raises(NeedsSignIn):
            Connector(account, password, tmp_path).connect()
    long_ago = (tmp_path / IMAP_REFUSAL).stat().st_mtime - LIMITS.refusal_rest_s
    os.utime(tmp_path / IMAP_REFUSAL, (long_ago, long_ago))
    with Connector(account, right, tmp_path).connect() as connection:
        assert connection.folders.list_all()


def test_smtp_rests_after_a_few_refusals_until_a_reconnect(desk, mailbox):
    with SmtpServer(mailbox) as server:
        account_id = desk.add(mailbox, smtp=server.url)
        copy = desk.mailroom.copies[account_id]
        server.password = "changed"
        for _ in range(LIMITS.smtp_refusals + 2):
            credentials = desk.mailroom.sign_ins.for_smtp(copy)
            with pytest.raises(NeedsSignIn, match="refused"), session_for(copy.account, credentials):
                pass
        assert server.connections == LIMITS.smtp_refusals
        server.password = mailbox.password
        assert desk.write(ReconnectAccount(account_id)).state != "error"


def test_only_a_refusal_counts_and_a_changed_password_is_picked_up(tmp_path):
    vault, tried = tmp_path / "password", []
    vault.write_text("old")
    account = Account(name="", email="", password_command=f"cat {vault}")
    credentials = Credentials(account, None, tmp_path, Refusals(1))

    def sign_in(accepted=None, error=NeedsSignIn):
        def attempt(secret):
            tried.append(secret.value)
            if secret.value != accepted:
                raise error("No.")

        credentials.sign_in(attempt)

    with pytest.raises(MailError):
        sign_in(error=MailError)
    sign_in("old")
    vault.write_text("new")
    sign_in("new")
    for _ in range(2):
        with pytest.raises(NeedsSignIn):
            sign_in()
    assert tried == ["old", "old", "old", "new", "new"]
