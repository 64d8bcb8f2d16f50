from helper.api import reads, setup
from helper.api.frames import Audience
from helper.api.writes import Commit, DeleteAccount, FlagMail, ProposeAccount, ReconnectAccount
from tests.support.mails import mail
from tests.support.proxy import Proxy

AGENT = Audience(agent="agent")


def test_an_added_account_touches_no_server_until_the_person_signs_in(desk, dovecot, mailbox):
    with Proxy(dovecot.port) as proxy:
        account_id = desk.write(ProposeAccount(mailbox.email, proxy.url), AGENT).account_id
        assert "Sign in" in desk.account_once(lambda account: account.error).error
        assert proxy.connections == 0
        desk.ask(setup.SignIn(account_id, setup.Secret(mailbox.password), str(mailbox.ca_file)))
        desk.synced()
        assert desk.write(ReconnectAccount(account_id), AGENT).state in ("ok", "syncing")
    result = desk.write(ReconnectAccount(account_id), AGENT)
    assert (result.state, "refused the connection" in result.error) == ("error", True)


def test_a_hidden_account_does_not_exist_for_agents(desk, mailbox):
    mailbox.append(mail())
    account_id = desk.add(mailbox)
    desk.synced()
    email_id = desk.search()[0].id
    prepared = desk.ask(FlagMail([email_id], read=True), AGENT)
    desk.ask(setup.EditAccount(account_id, hidden=True))
    desk.restart()
    assert desk.ask(reads.ListAccounts(), AGENT).accounts == []
    assert desk.ask(reads.SearchEmails(""), AGENT).total == desk.ask(reads.ListEmails(), AGENT).total == 0
    assert "no email" in desk.error(reads.GetEmail(email_id), AGENT)
    assert "no account" in desk.error(Commit(prepared.plan), AGENT)
    assert "no account" in desk.error(DeleteAccount(account_id), AGENT)
    assert "already" in desk.ask(ProposeAccount(mailbox.email, mailbox.url), AGENT).preview.reason
    assert desk.subjects("is:unread") == ["Hello"]


def test_deleting_refuses_an_import_and_unsent_work(desk, dovecot, mailbox):
    assert "imported" in desk.error(DeleteAccount(desk.load({"INBOX": [mail("old")]})), AGENT)
    mailbox.append(mail("new"))
    with Proxy(dovecot.port) as proxy:
        account_id = desk.add(mailbox, imap=proxy.url)
        desk.synced()
        prepared = desk.ask(DeleteAccount(account_id), AGENT)
    assert desk.write(FlagMail([desk.one("new").id], read=True)).queued == 1
    assert "hasn't got" in desk.error(Commit(prepared.plan), AGENT)
    assert "hasn't got" in desk.error(DeleteAccount(account_id), AGENT)
