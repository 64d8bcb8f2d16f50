import signal
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from tests.support.dovecot import Dovecot


@pytest.fixture(scope="module")
def server():
    with Dovecot() as server:
        yield server


def mail(number):
    return b"Subject: %d\r\n\r\nHello\r\n" % number


def contents(mailbox, folder="INBOX"):
    with mailbox.client() as client:
        client.select_folder(folder)
        fetched = client.fetch(client.search(), ["BODY.PEEK[]"])
    return [fetched[uid][b"BODY[]"] for uid in sorted(fetched)]


def test_each_user_has_its_own_password_and_mail(server):
    first, second = server.new_mailbox('pä"ss: \\wörd%u'), server.new_mailbox()
    first.append(mail(1))
    assert (contents(first), contents(second)) == ([mail(1)], [])
    second.password = first.password
    with pytest.raises(LoginError):
        contents(second)


def test_starttls_is_trusted_and_special_folders_are_flagged(server):
    mailbox = server.new_mailbox()
    with IMAPClient("localhost", server.starttls_port, ssl=False) as client:
        client.starttls(ssl.create_default_context(cafile=server.ca_file))
        client.login(mailbox.email, mailbox.password)
        flags = {name: flags for flags, _, name in client.list_folders()}
    assert set(flags) == {"INBOX", "Sent", "Drafts", "Archive", "Junk", "Trash"}
    assert b"\\Junk" in flags["Junk"]


@pytest.mark.parametrize("folder", ["INBOX", "Sent", "Büro/Pläne"])
def test_delivery_keeps_its_order(server, folder):
    mailbox = server.new_mailbox()
    mails = [mail(number) for number in range(300)]
    mailbox.deliver_many(mails, folder)
    assert contents(mailbox, folder) == mails


def test_idle_notices_a_delivery(server):
    mailbox = server.new_mailbox()
    with mailbox.client() as client:
        client.select_folder("INBOX")
        client.idle()
        mailbox.deliver_many([mail(1)])
        assert (1, b"EXISTS") in client.idle_check(20)
        client.idle_done()


def test_a_poorer_server():
    with (
        Dovecot("IMAP4rev1", special_use=False, separator=".") as poor,
        poor.new_mailbox().client() as client,
    ):
        assert not client.has_capability("MOVE")
        assert [folder[1:] for folder in client.list_folders()] == [(b".", "INBOX")]


def test_stop_drops_connections_and_start_brings_the_mail_back(server):
    mailbox = server.new_mailbox()
    mailbox.append(mail(1))
    with mailbox.client() as client:
        server.stop()
        with pytest.raises((IMAPClient.AbortError, OSError)):
            [client.noop() for _ in range(1000)]
    with pytest.raises(ConnectionRefusedError):
        contents(mailbox)
    server.start()
    assert contents(mailbox) == [mail(1)]


def test_nothing_outlives_a_killed_test_process():
    script = (
        "from tests.support.dovecot import Dovecot\n"
        "with Dovecot() as server, server.new_mailbox().client():\n"
        "    input(f'{server.log}\\n')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[2], **pipes) as owner:
        log = Path(owner.stdout.readline().decode().strip())
        family = psutil.Process(owner.pid).children(recursive=True)
        owner.send_signal(signal.SIGKILL)
    assert len(family) > 3
    for process in family:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                psutil.wait_procs([process], 0.01)
    assert not log.parent.exists()
