import json

from maho.agents.tokens import Tokens
from maho.profile.lock import open_profile
from tests.support.mails import mail, write_maildir
from tests.support.transports import running_core


def listed(maho):
    return json.loads(maho.run("token", "list", "--json").stdout)["tokens"]


def test_create_list_and_revoke(maho, tmp_path):
    maho.run("import", write_maildir(tmp_path / "Work", {"INBOX": [mail()]}))
    (account,) = json.loads(maho.run("account", "list", "--json").stdout)["accounts"]
    arguments = ("token", "create", "--scopes", "mail:read", "--name", "cron")
    first = maho.run(*arguments, "--accounts", "work", "--days", "2").stdout
    maho.run(*arguments)
    assert "no account" in maho.run(*arguments, "--accounts", "work,typo@x", status=1).stderr
    assert "names no account" in maho.run(*arguments, "--accounts", "", status=2).stderr
    token = Tokens(maho.profile.tokens_file).use(first.removesuffix("\n"))
    assert (token.accounts, round((token.expires - token.created) / 86_400)) == ((account["id"],), 2)
    assert token.id in maho.run("token", "list").stdout
    assert maho.files_holding(first.strip()) == []
    assert "Several tokens" in maho.run("token", "revoke", "cron", status=1).stderr
    maho.run("token", "revoke", first.strip())
    maho.run("token", "revoke", "cron")
    assert listed(maho) == []
    assert first.strip() not in maho.run("token", "revoke", first.strip(), status=1).stderr
    assert "no scope" in maho.run("token", "create", "--scopes", "all", status=2).stderr


def test_a_running_browser_gains_no_token_and_shares_its_last_uses(maho):
    with open_profile(maho.profile), running_core(maho.profile) as core:
        refused = maho.run("token", "create", "--scopes", "mail:read", status=1)
        assert "Settings > Agents" in refused.stderr
        core.tokens.use(core.tokens.create("cron", ["mail:read"])[1])
        assert [bool(token["last_used"]) for token in listed(maho)] == [True]
