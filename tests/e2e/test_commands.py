import json
import subprocess

import pytest

from tests.support.maho import MAHO, Maho
from tests.support.mails import mail, write_maildir


def accounts(maho):
    return json.loads(maho.run("account", "list", "--json").stdout)["accounts"]


def test_the_demo_runs_a_real_exchange_from_any_folder(maho, tmp_path):
    (tmp_path / "helper.py").write_text("raise SystemExit('the wrong helper ran')")
    printed = maho.run("demo", cwd=tmp_path).stdout
    for expected in ("mail_search_emails", "mail_get_email", "mail_list_thread", "Lisbon", "482916"):
        assert expected in printed
    assert "maho-demo" in json.loads(printed[printed.rindex("\n{") :])["mcpServers"]
    assert not maho.profile.directory.exists()
    assert "made-up mail" in Maho("demo").run("account", "add", "--email", "a@b.example", status=1).stderr


def test_the_demo_ends_when_nobody_reads_it():
    with subprocess.Popen([*MAHO, "demo"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as demo:
        assert demo.stdout.readline()
        demo.stdout.close()
        assert b"Traceback" not in demo.stderr.read()


def test_config(maho):
    assert maho.run("config", "get", "maho.mail.enabled").stdout == "false\n"
    maho.run("config", "set", "maho.mail.enabled", "True")
    assert maho.run("config", "get", "maho.mail.enabled").stdout == "true\n"
    assert maho.run("--profile", "other", "config", "get", "maho.mail.enabled").stdout == "false\n"
    assert "allow or deny" in maho.run("config", "set", "maho.ai.tool_policy", "maybe", status=1).stderr
    assert "maho.nope" in maho.run("config", "get", "maho.nope", status=1).stderr
    assert (
        "profile name" in maho.run("config", "get", "maho.mail.enabled", "--profile", "../x", status=1).stderr
    )
    maho.run("config", status=2)


def test_a_running_browser_is_widened_only_in_its_window(maho, tmp_path):
    maho.start()
    for command, place in [
        (("config", "set", "maho.ai.mail_read_allowed", "true"), "Settings > Agents"),
        (("account", "add", "--email", "a@b.example"), "Settings > Features > Mail"),
        (("account", "remove", "a@b.example"), "Settings > Features > Mail"),
        (("import", tmp_path), "Settings > Features > Mail"),
    ]:
        assert place in maho.run(*command, status=1).stderr
    assert maho.run("config", "get", "maho.ai.mail_read_allowed").stdout == "false\n"
    assert accounts(maho) == []
    maho.run("--headless")
    assert maho.browser.poll() is None


def test_accounts_come_and_go(maho, mailbox):
    add = (
        "account",
        "add",
        "--email",
        mailbox.email,
        "--imap",
        mailbox.starttls_url,
        "--ca-file",
        mailbox.ca_file,
    )
    added = maho.run(*add, stdin=f"{mailbox.password}\n")
    assert "no system keyring" in added.stderr
    assert maho.files_holding(mailbox.password) == []
    assert mailbox.email in maho.run("account", "list").stdout
    assert "already" in maho.run(*add, status=1).stderr

    maho.run("account", "remove", mailbox.email)
    assert accounts(maho) == []
    assert not (maho.profile.mail_directory / added.stdout.strip()).exists()
    assert "no account" in maho.run("account", "remove", mailbox.email, status=1).stderr


@pytest.mark.anyio
async def test_import(maho, tmp_path):
    maildir = write_maildir(
        tmp_path / "Old", {"INBOX": [mail(), mail()], "Sent": [mail(sender="me@example.net")]}
    )
    assert "3 added, 0 already" in maho.run("import", maildir).stdout
    assert "0 added, 3 already" in maho.run("import", "Old", cwd=tmp_path).stdout
    assert "missing.mbox" in maho.run("import", tmp_path / "missing.mbox", status=1).stderr
    (account,) = accounts(maho)
    assert (account["name"], account["email"], account["state"]) == ("Old", "me@example.net", "ok")

    maho.open_gates()
    maho.start()
    async with maho.agent() as agent:
        await agent.synced()
        assert (await agent("mail_list_emails"))["total"] == 2


@pytest.mark.anyio
async def test_each_profile_has_its_own_entry_in_the_keyring(mailbox, tmp_path, monkeypatch, request):
    keyring = tmp_path / "keyring"
    keyring.mkdir()
    monkeypatch.setenv("TEST_KEYRING", str(keyring))
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.support.folder_keyring.Keyring")
    add = ("account", "add", "--email", mailbox.email, "--imap", mailbox.url, "--ca-file", mailbox.ca_file)
    with Maho("one") as one, Maho("two") as two:
        for maho in (one, two):
            assert maho.run(*add, stdin=mailbox.password).stderr == ""
        assert [file.read_text() for file in keyring.iterdir()] == [mailbox.password] * 2
        one.run("account", "remove", mailbox.email)
        assert len(list(keyring.iterdir())) == 1

        two.open_gates()
        two.start()
        async with two.agent() as agent:
            await agent.synced()
        assert two.files_holding(mailbox.password) == []
