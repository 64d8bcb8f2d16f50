import threading
import traceback
from contextlib import closing
from functools import partial

import keyring
import pytest
import trustme
from msgspec.structs import replace

from helper.accounts import passwords
from helper.accounts.account import Account, Server
from helper.accounts.credentials import Credentials
from helper.accounts.grants import Grant
from helper.accounts.passwords import NeedsSignIn
from helper.accounts.refusals import Refusals
from helper.api import setup
from helper.api.errors import MailError
from helper.api.frames import Audience
from helper.api.oauth import BeginOAuth, FinishOAuth
from helper.api.writes import ProposeAccount, ReconnectAccount
from helper.imap.connection import Connection
from helper.imap.connector import Connector
from helper.outbox import smtp
from maho.errors import MahoError
from tests.support import folder_keyring
from tests.support.disk import traces
from tests.support.mails import mail
from tests.support.oidc import visit
from tests.support.proxy import Proxy
from tests.support.smtp import SmtpServer


@pytest.fixture
def mailbox(oidc):
    return oidc.dovecot.new_mailbox()


@pytest.fixture
def outgoing(oidc, mailbox):
    with SmtpServer(mailbox) as server:
        server.owner_of_token = oidc.owner_of
        yield server


@pytest.fixture
def vault(tmp_path, monkeypatch):
    folder = tmp_path / "keyring"
    folder.mkdir()
    monkeypatch.setenv("TEST_KEYRING", str(folder))
    before = keyring.get_keyring()
    keyring.set_keyring(folder_keyring.Keyring())
    yield folder
    keyring.set_keyring(before)


@pytest.fixture
def account(mailbox, outgoing):
    imap, smtp = Server.parse(mailbox.url, "imap"), Server.parse(outgoing.url, "smtp")
    return Account(name="", email=mailbox.email, user=mailbox.email, imap=imap, smtp=smtp, uses_oauth=True)


@pytest.fixture
def grant(oidc, desk, mailbox):
    return Grant.within(oidc.grant(desk, mailbox.email))


def aged(grant, seconds=3550):
    return replace(grant, issued_at=grant.issued_at - seconds)


def connect(connector):
    with connector.connect():
        pass


def send(account, credentials):
    with smtp.session_for(account, credentials) as session:
        session.send(account.email, ["bob@example.test"], b"Subject: Hi\r\n\r\nHi\r\n", lambda: None)


def test_an_agent_added_account_signs_in_syncs_and_leaves_no_token_in_files(oidc, desk, mailbox, outgoing):
    mailbox.append(mail("Through"))
    agent = Audience(agent="agent")
    account_id = desk.write(
        ProposeAccount(mailbox.email, mailbox.url, outgoing.starttls_url), agent
    ).account_id
    oidc.lifetime_s = 0  # So that the sync process must refresh.
    grant = oidc.grant(desk, mailbox.email)
    oidc.lifetime_s = 3600
    assert desk.ask(setup.SignIn(account_id, grant)).memory_only
    desk.synced()
    assert (desk.subjects(), oidc.refreshes) == (["Through"], 1)
    assert desk.ask(setup.DescribeAccounts()).accounts[0].uses_oauth
    assert not traces(desk.directory, *map(str.encode, oidc.tokens))


def test_reconnecting_tests_smtp_with_the_token(desk, mailbox, outgoing, grant):
    account_id = desk.add(mailbox, password=grant.secret, smtp=outgoing.url)
    assert desk.write(ReconnectAccount(account_id)).state != "error"
    outgoing.owner_of_token = None
    assert "no sign-in by OAuth" in desk.write(ReconnectAccount(account_id)).error


def test_imap_and_smtp_share_one_refresh_and_save_the_rotated_token(oidc, account, grant, vault, tmp_path):
    passwords.remember(account, aged(grant).secret)
    for_smtp = Credentials(account, None, tmp_path, Refusals(1))
    threads = [
        threading.Thread(target=connect, args=[Connector(account, None, tmp_path)]),
        threading.Thread(target=send, args=[account, for_smtp]),
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert oidc.refreshes == 1
    saved = Grant.within(passwords.password_for(account, None))
    assert saved.refresh_token != grant.refresh_token

    passwords.remember(account, aged(saved).secret)
    connect(Connector(account, None, tmp_path))
    assert oidc.refreshes == 2


@pytest.mark.parametrize("protocol", ["imap", "smtp"])
def test_a_refused_token_is_refreshed_once(oidc, account, grant, tmp_path, protocol):
    withdrawn = replace(grant, access_token=setup.Secret("withdrawn")).secret
    credentials = Credentials(account, withdrawn, tmp_path, Refusals(1))
    for _ in range(2):
        if protocol == "imap":
            credentials.sign_in(partial(Connection, account)).close()
        else:
            send(account, credentials)
    assert oidc.refreshes == 1


def test_a_revoked_grant_is_tried_once_even_by_the_next_process(oidc, account, grant, tmp_path):
    oidc.revoke(account.email)
    first = Connector(account, grant.secret, tmp_path)
    for make in (lambda: first, lambda: first, lambda: Connector(account, grant.secret, tmp_path)):
        with pytest.raises(NeedsSignIn, match="revoked") as caught:
            connect(make())
    assert oidc.refreshes == 1
    assert not any(token in "".join(traceback.format_exception(caught.value)) for token in oidc.tokens)


@pytest.mark.parametrize("status", [429, 503, 400, 200])
def test_an_outage_of_the_issuer_is_just_tried_again(oidc, account, grant, tmp_path, status):
    connector = Connector(account, aged(grant).secret, tmp_path)
    oidc.outage = status
    with pytest.raises(MailError, match=f"HTTP {status}") as caught:
        connect(connector)
    assert not isinstance(caught.value, NeedsSignIn)
    oidc.outage = None
    connect(connector)


def test_an_issuer_that_cannot_be_verified_gets_no_refresh_token(oidc, account, grant, tmp_path):
    client = replace(oidc.client, issuer=replace(oidc.issuer, ca_file=""))
    with pytest.raises(MailError, match="Can't reach") as caught:
        connect(Connector(account, aged(replace(grant, client=client)).secret, tmp_path))
    assert (isinstance(caught.value, NeedsSignIn), oidc.refreshes) == (False, 0)


def test_a_token_goes_to_no_other_host(oidc, desk, mailbox, account, outgoing, grant, tmp_path):
    """The certificate is good for 127.0.0.1 too, but the issuer names only localhost."""
    other_smtp = f"smtps://127.0.0.1:{outgoing.port}"
    with Proxy(oidc.dovecot.port) as proxy:
        other_imap = f"imaps://127.0.0.1:{proxy.port}"
        moved = replace(account, imap=Server.parse(other_imap, "imap"), smtp=Server.parse(other_smtp, "smtp"))
        with pytest.raises(MailError, match="only for localhost"):
            connect(Connector(moved, grant.secret, tmp_path))
        with pytest.raises(MailError, match="only for localhost"):
            send(moved, Credentials(moved, grant.secret, tmp_path, Refusals(1)))
        for servers in ((other_imap, ""), (mailbox.url, other_smtp)):
            adding = setup.AddAccount(mailbox.email, *servers, password=grant.secret, check=False)
            assert "only for localhost" in desk.error(adding)
        assert (proxy.connections, outgoing.connections) == (0, 0)


def test_an_edit_to_another_smtp_host_is_refused_at_once(oidc, desk, mailbox, grant, monkeypatch):
    monkeypatch.setattr("helper.api.oauth.ISSUERS", [oidc.issuer])
    account_id = desk.add(mailbox, password=grant.secret)
    assert "only for localhost" in desk.error(setup.EditAccount(account_id, smtp="smtps://127.0.0.1:1"))


def test_the_accounts_ca_file_does_not_vouch_for_an_issuers_hosts(oidc, mailbox, account, grant, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "real.pem")
    token = replace(grant.token, issuer=replace(oidc.issuer, ca_file=str(tmp_path / "real.pem")))
    account = replace(account, ca_file=str(mailbox.ca_file))
    with pytest.raises(MailError, match="can't be trusted"), closing(Connection(account, token)):
        pass
    with pytest.raises(MailError, match="can't be trusted"), smtp.signed_in(account, token):
        pass


def test_another_persons_grant_is_refused_with_advice(oidc, desk, mailbox):
    grant = oidc.grant(desk, oidc.dovecot.new_mailbox().email)
    error = desk.error(setup.AddAccount(mailbox.email, mailbox.url, password=grant))
    assert f"Choose {mailbox.email} there" in error


def test_the_keyring_holds_one_secret_an_account_and_none_after_removal(desk, mailbox, grant, vault):
    desk.mailroom.stop_sync()
    account_id = desk.add(mailbox)
    assert not desk.ask(setup.SignIn(account_id, grant.secret)).memory_only
    assert [file.read_text() for file in vault.iterdir()] == [grant.secret.value]
    desk.ask(setup.RemoveAccount(account_id))
    assert list(vault.iterdir()) == []


def test_a_redirect_without_the_state_is_turned_away_and_the_wait_goes_on(oidc, desk, mailbox):
    statuses = []

    def browse(url):
        back = oidc.consent(url, mailbox.email)
        for wrong in (
            back.replace("state=", "state=é"),
            back.replace("state=", "other="),
            back.split("?")[0],
        ):
            statuses.append(visit(wrong).status_code)
        visit(back)

    grant = oidc.grant(desk, mailbox.email, lambda url: threading.Thread(target=browse, args=[url]).start())
    assert (grant.is_grant, statuses) == (True, [400, 400, 400])


def test_declining_says_so(oidc, desk, mailbox):
    def decline(url):
        # The mock leaves the state out of a denial.
        state = next(part for part in url.split("&") if part.startswith("state="))
        back = f"{oidc.consent(url, mailbox.email, 'deny')}&{state}"
        threading.Thread(target=visit, args=[back]).start()

    with pytest.raises(MahoError, match="access_denied"):
        oidc.grant(desk, mailbox.email, decline)


def test_a_code_is_no_use_without_its_verifier(oidc, desk, mailbox):
    begin = BeginOAuth(oidc.client, mailbox.email, "http://127.0.0.1:1")
    first, second = desk.ask(begin), desk.ask(begin)
    code = oidc.consent(first.url, mailbox.email).partition("code=")[2].partition("&")[0]
    finish = FinishOAuth(oidc.client, begin.redirect_uri, setup.Secret(code), second.verifier)
    assert "invalid_grant" in desk.error(finish)
    assert desk.ask(replace(finish, verifier=first.verifier)).grant.is_grant
