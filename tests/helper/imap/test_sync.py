import random
from datetime import UTC, datetime

import pytest

from helper.api import reads, setup
from tests.support.desk import adding
from tests.support.dovecot import Dovecot
from tests.support.maho import wait_for
from tests.support.mails import mail, numbered
from tests.support.proxy import Proxy
from tests.support.tripwire import Tripwire


@pytest.fixture(scope="module", params=[None, "IMAP4rev1 IDLE"], ids=["condstore", "plain"])
def any_mailbox_server(request):
    with Dovecot(capabilities=request.param) as server:
        yield server


def test_the_copy_follows_another_client(desk, any_mailbox_server):
    mailbox = any_mailbox_server.new_mailbox()
    for subject in ("moved", "deleted", "starred"):
        mailbox.append(mail(subject))
    desk.add(mailbox)
    desk.synced()
    moved, deleted = desk.one("moved"), desk.one("deleted")

    mailbox.append(mail("new"))
    wait_for(lambda: desk.search("new"), "new mail")
    with mailbox.client() as client:
        client.select_folder("INBOX")
        client.add_flags([3], ["\\Flagged", "\\Seen", "Taxes"])
        wait_for(lambda: desk.subjects("is:starred is:read") == ["starred"], "the flags")
        assert desk.subjects("label:taxes") == ["starred"]
        client.copy([1], "Archive")
        client.delete_messages([1, 2])
        client.expunge()

    wait_for(lambda: desk.subjects("in:archive") == ["moved"], "the move")
    assert desk.one("moved").id == moved.id
    wait_for(lambda: desk.subjects("in:inbox") == ["new", "starred"], "the inbox")
    inbox = desk.folder("INBOX")
    assert (inbox.messages, inbox.unread) == (2, 1)

    (copy,) = desk.mailroom.copies.values()

    def indexed():
        with copy.reading() as reader:
            return reader.column("SELECT rowid FROM words WHERE words MATCH 'deleted'", ())

    wait_for(lambda: not indexed(), "the deleted mail to be dropped")
    assert "no email" in desk.error(reads.GetEmail(deleted.id))
    assert desk.synced().messages == 3


@pytest.fixture
def stuck(dovecot, mailbox):
    """A way to the server on which a first sync gets only the newest 100 mails of Archive."""
    mailbox.deliver_many(numbered(300), "Archive")
    with Tripwire(dovecot) as wire:
        wire.hold(b"UID FETCH 1:200 ")
        yield wire


def test_new_mail_is_pushed_while_another_folder_is_still_downloading(desk, mailbox, stuck):
    with Proxy(stuck.port) as proxy:
        desk.add(mailbox, imap=proxy.url, check=False)
        wait_for(stuck.sprung.is_set, "the older mail to be asked for")
        mailbox.append(mail("urgent"))
        wait_for(lambda: desk.search("urgent"), "new mail")
        assert desk.folder("Archive").messages == 100
        assert desk.subjects("in:archive")[0] == "Number 299"
        assert proxy.connections == 2


@pytest.mark.usefixtures("hurried")
def test_a_server_without_idle_is_polled(desk):
    with Dovecot(capabilities="IMAP4rev1") as server, Tripwire(server) as wire:
        mailbox = server.new_mailbox()
        mailbox.deliver_many(numbered(1), "Lists")
        wire.hold(b'EXAMINE "Lists"')  # So that no pass can find the mail in the poll's stead.
        polls = []
        wire.command_edits = {rb" NOOP": lambda poll: polls.append(poll) or poll[0]}
        desk.add(mailbox, imap=wire.url)
        wait_for(lambda: wire.sprung.is_set() and polls, "a poll")
        mailbox.append(mail("new"))
        assert wait_for(lambda: desk.search("new"))
        assert "interrupted" not in desk.log_file.read_text()


def test_a_link_cut_in_the_middle_of_a_fetch_skips_nothing(desk, dovecot, mailbox):
    mailbox.deliver_many(numbered(2_500))
    with Proxy(dovecot.port) as proxy:
        proxy.cut_after(1_700_000)
        desk.add(mailbox, imap=proxy.url, check=False)
        assert desk.synced().messages == 2_500
        assert "interrupted" in desk.log_file.read_text()
        assert proxy.round_trips < 150

        proxy.cut()
        mailbox.append(mail("afterwards"))
        wait_for(lambda: desk.search("afterwards"), "a new connection")


def test_ids_survive_a_new_uidvalidity(desk, mailbox):
    first, second = mail("first"), mail("second")
    with mailbox.client() as client:
        client.create_folder("Projects")
        for raw in (first, second):
            client.append("Projects", raw)
        desk.add(mailbox)
        desk.synced()
        kept, lost = desk.one("second"), desk.one("first")
        desk.mailroom.stop_sync()
        client.delete_folder("Projects")
        client.create_folder("Projects")
        for raw in (second, mail("third")):
            client.append("Projects", raw)
    desk.restart()
    desk.synced()
    assert desk.subjects() == ["third", "second"]
    assert desk.ask(reads.GetEmail(kept.id)).subject == "second"
    assert "no email" in desk.error(reads.GetEmail(lost.id))


def test_folders_without_role_flags_get_their_names_tree_and_roles(desk):
    with Dovecot(special_use=False, separator=".") as server:
        mailbox = server.new_mailbox()
        with mailbox.client() as client:
            for name in ("Entwürfe", "Gelöschte Elemente", "INBOX.Sent", "2024", 'a "b" & c'):
                client.create_folder(name)
                client.append(name, mail(name))
        desk.add(mailbox)
        desk.synced()
    folders = desk.ask(reads.ListFolders()).folders
    assert {folder.name: (folder.role, folder.messages) for folder in folders} == {
        "INBOX": ("inbox", 0),
        "Entwürfe": ("drafts", 1),
        "Gelöschte Elemente": ("trash", 1),
        "Sent": ("sent", 1),
        "2024": (None, 1),
        'a "b" & c': (None, 1),
    }
    assert desk.folder("Sent").parent_id == desk.folder("INBOX").id


def test_one_mail_in_two_folders_is_one_and_two_with_one_message_id_are_two(desk, mailbox):
    twice = mail("twice")
    mailbox.append(twice)
    mailbox.append(twice, "Archive")
    for body in ("one", "other"):
        mailbox.append(mail("twins", body, message_id="<same@example.org>"))
    desk.add(mailbox)
    assert desk.synced().messages == 3
    assert desk.subjects() == ["twins", "twins", "twice"]
    archive = desk.folder("Archive").id
    assert [row.folder_id for row in desk.ask(reads.ListEmails(archive)).emails] == [archive]


def test_mail_dated_in_the_future_or_not_at_all_is_dated_by_arrival(desk, mailbox):
    mailbox.append(
        mail("future", date=datetime(2999, 1, 1, tzinfo=UTC)), received=datetime(2020, 1, 1, tzinfo=UTC)
    )
    mailbox.append(mail("undated", date=None, message_id=None), received=datetime(2021, 1, 1, tzinfo=UTC))
    desk.add(mailbox)
    desk.synced()
    assert [(row.subject, row.date[:10]) for row in desk.search()] == [
        ("undated", "2021-01-01"),
        ("future", "2020-01-01"),
    ]


def test_large_mail_is_listed_first_and_reading_it_fetches_it(desk, mailbox, stuck):
    content = random.Random(1).randbytes(1_500_000)
    mailbox.append(mail("large", "the opening words", attachments=[("a.bin", content), ("tail.txt", b"x")]))
    desk.add(mailbox, imap=stuck.url, check=False)
    wait_for(stuck.sprung.is_set, "the older mail to be asked for")
    row = desk.one("opening")
    assert desk.search("filename:tail") == []
    email = desk.ask(reads.GetEmail(row.id))
    assert [(a.filename, a.size) for a in email.attachments] == [("a.bin", len(content)), ("tail.txt", 1)]
    assert email.warnings == []
    assert desk.one("filename:tail opening").id == row.id
    assert desk.folder("Archive").messages == 100


def test_large_mail_is_whole_before_the_state_is_ok(desk, mailbox):
    mailbox.append(mail("large", "filler words\n" * 100_000 + "finally"))
    desk.add(mailbox)
    desk.synced()
    assert desk.subjects("finally") == ["large"]


@pytest.mark.parametrize("password", ['quo"te \\ back', "pässwörd 密码"])
def test_any_password_signs_in(desk, dovecot, password):
    mailbox = dovecot.new_mailbox(password)
    desk.add(mailbox, imap=mailbox.starttls_url)
    assert desk.synced().error is None


def test_a_wrong_password_is_tried_once_until_the_person_signs_in(desk, dovecot, mailbox):
    with Proxy(dovecot.port) as proxy:
        account_id = desk.add(mailbox, imap=proxy.url, password=setup.Secret("marked-wrong"), check=False)
        assert "refused the user name or password" in desk.account_once(lambda account: account.error).error
        wait_for(lambda: desk.log_file.read_text().count("interrupted") >= 3, "further rounds")
        assert proxy.connections == 1
        assert desk.ask(setup.DescribeAccounts()).accounts[0].needs_sign_in
        assert desk.ask(setup.SignIn(account_id, setup.Secret(mailbox.password))).memory_only
        desk.synced()
    assert "marked-wrong" not in desk.log_file.read_text()


def test_one_dead_server_leaves_its_copy_readable_and_other_accounts_well(desk, dovecot, mailbox):
    mailbox.append(mail("kept"))
    with Proxy(dovecot.port) as proxy:
        desk.add(mailbox, imap=proxy.url)
        desk.synced()
    desk.account_once(lambda account: account.state == "error")
    other = dovecot.new_mailbox()
    other.append(mail("fresh"))
    desk.add(other)
    wait_for(lambda: desk.subjects() == ["fresh", "kept"], "the other account")
    assert "Last synced: 20" in desk.ask(reads.ListEmails()).incomplete[0].reason


def test_a_server_that_cannot_be_trusted_or_reached_is_named(desk, dovecot, mailbox, tmp_path):
    (tmp_path / "empty.pem").touch()
    for changes, cause in [
        ({"ca_file": ""}, "can't be trusted"),
        ({"ca_file": "", "imap": mailbox.starttls_url}, "can't be trusted"),
        ({"ca_file": str(tmp_path / "empty.pem")}, "no PEM certificate"),
        ({"ca_file": str(tmp_path / "absent.pem")}, "No such file"),
        ({"imap": f"imaps://localhost:{dovecot.starttls_port}"}, "doesn't speak TLS"),
        ({"imap": "https://localhost"}, "no IMAP server address"),
        ({"imap": "imaps://me:secret@localhost"}, "no user name or password"),
        ({"email": "me"}, "no email address"),
        ({"password_command": "echo secret; exit 3"}, "status 3"),
        ({"password": setup.Secret("a\r\nb LOGOUT")}, "line break"),
    ]:
        error = desk.error(adding(mailbox, **changes))
        assert cause in error
        assert "secret" not in error
    assert desk.ask(reads.ListAccounts()).accounts == []


def test_a_damaged_copy_is_fetched_again_with_the_same_ids(desk, mailbox):
    mailbox.append(mail("kept"))
    account_id = desk.add(mailbox)
    desk.synced()
    before = desk.one("kept")
    desk.__exit__()
    for file in (desk.directory / "mail" / account_id).glob("copy.db*"):
        file.write_text("not a database " * 100)
    desk.restart()
    desk.synced()
    assert desk.one("kept") == before
