import asyncio
from contextlib import suppress

import psutil
import pytest

from helper.api import reads, setup
from helper.api.frames import Audience
from helper.api.limits import LIMITS
from helper.api.writes import Commit, CreateFolder, FlagMail, MoveMail, OutcomeOf, Triage, TriageAction, Undo
from helper.changes.moves import GONE, Route, move
from helper.store.folders import folder_number
from maho.profile.paths import Profile
from maho.supervisor.process import HelperGone, HelperProcess
from tests.support.desk import adding
from tests.support.dovecot import Dovecot
from tests.support.maho import eventually, wait_for
from tests.support.mails import mail
from tests.support.sessions import Stepper
from tests.support.tripwire import Tripwire

DIALECTS = {"modern": None, "no MOVE": "IMAP4rev1 IDLE UIDPLUS", "bare": "IMAP4rev1 IDLE"}


@pytest.fixture(scope="module")
def servers():
    with Dovecot() as modern, Dovecot(DIALECTS["no MOVE"]) as no_move, Dovecot(DIALECTS["bare"]) as bare:
        yield {"modern": modern, "no MOVE": no_move, "bare": bare}


def on_server(mailbox, folder, criteria="UNDELETED"):
    with mailbox.client() as client:
        client.select_folder(folder, readonly=True)
        found = client.fetch(client.search(criteria), ["ENVELOPE"])
    return sorted(data[b"ENVELOPE"].subject.decode() for data in found.values())


def counts(result):
    return result.done, result.queued, result.failed, result.skipped


def synced_with(desk, mailbox, *subjects, **changes):
    for subject in subjects:
        mailbox.append(mail(subject))
    desk.add(mailbox, **changes)
    desk.synced()
    return [desk.one(f"subject:{subject}").id for subject in subjects]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_triage_reaches_the_server_less_its_unticked_rows_and_can_be_undone(desk, servers, dialect):
    mailbox = servers[dialect].new_mailbox()
    mailbox.append(mail("doomed"), flags=["\\Deleted"])
    a, b, _ = synced_with(desk, mailbox, "a", "b", "c")
    prepared = desk.ask(
        Triage(
            [
                TriageAction([a, b], read=True, target="archive", reason="Old"),
                TriageAction(query="subject:a OR subject:c", starred=True, add_labels=["Taxes"]),
            ]
        )
    )
    assert [
        (action.description, [m.subject for m in action.mails]) for action in prepared.preview.actions
    ] == [
        ("Move to Archive, mark as read", ["a", "b"]),
        ("Star, label Taxes", ["c", "a"]),
    ]
    assert on_server(mailbox, "Archive") == []

    assert counts(desk.ask(Commit(prepared.plan, unticked=(1,)))) == (2, 0, 0, 1)
    assert on_server(mailbox, "Archive", "SEEN FLAGGED KEYWORD Taxes") == ["a"]
    assert on_server(mailbox, "INBOX", "UNDELETED UNSEEN") == ["b", "c"]
    assert "doomed" in on_server(mailbox, "INBOX", "DELETED")
    assert desk.one("in:archive is:read label:Taxes").id == a
    assert "nothing was done" in desk.error(Commit(prepared.plan))

    assert counts(desk.ask(Undo(prepared.plan))) == (2, 0, 0, 0)
    assert on_server(mailbox, "INBOX", "UNDELETED UNSEEN UNFLAGGED UNKEYWORD Taxes") == ["a", "b", "c"]
    assert on_server(mailbox, "Archive") == []
    assert desk.subjects("in:inbox is:unread -is:starred") == ["c", "b", "a"]
    assert "already" in desk.error(Undo(prepared.plan))


def test_imported_mail_changes_in_place(desk):
    account_id = desk.load({"INBOX": [mail("a"), mail("b")]})
    folder_id = desk.write(CreateFolder("Kept", account_id)).folder_id
    prepared = desk.ask(Triage([TriageAction([desk.one("subject:a").id], starred=True, folder_id=folder_id)]))
    assert counts(desk.ask(Commit(prepared.plan))) == (1, 0, 0, 0)
    desk.restart()
    assert desk.subjects("in:Kept is:starred") == ["a"]
    desk.ask(Undo(prepared.plan))
    assert desk.subjects("in:inbox -is:starred") == ["b", "a"]


def test_what_cannot_be_moved_fails_with_the_cause(desk):
    with Dovecot(special_use=False) as server:
        mailbox = server.new_mailbox()
        mailbox.deliver_many([mail("gone")], "Old")
        mailbox.deliver_many([], "Vanishing")
        (kept,) = synced_with(desk, mailbox, "kept")
        for request, cause in [
            (MoveMail([kept], target="trash", confirm=True), "no trash folder"),
            (MoveMail([kept], folder_id="a000f1"), "no folder with the id"),
            (MoveMail(["a000m1"], target="inbox"), "no email with the id"),
        ]:
            assert cause in bytes(desk.ask(request).settled).decode()

        to_vanished = desk.ask(MoveMail([kept], folder_id=desk.folder("Vanishing").id))
        of_gone = desk.ask(MoveMail([desk.one("gone").id], target="inbox"))
        with mailbox.client() as client:
            client.delete_folder("Vanishing")
            client.select_folder("Old")
            client.delete_messages([1])
            client.expunge()
        for prepared, cause in ((to_vanished, "Vanishing"), (of_gone, "deleted")):
            result = desk.ask(Commit(prepared.plan))
            assert counts(result) == (0, 0, 1, 0)
            assert cause in result.problems[0].reason
        assert on_server(mailbox, "INBOX") == desk.subjects("in:inbox") == ["kept"]


def test_without_move_a_failed_copy_deletes_nothing(desk, servers):
    mailbox = servers["no MOVE"].new_mailbox()
    mailbox.append(mail("doomed"), flags=["\\Deleted"])
    with Tripwire(servers["no MOVE"]) as wire:
        ids = synced_with(desk, mailbox, "a", imap=wire.url)
        wire.refuse(b"UID COPY")
        result = desk.write(MoveMail(ids, target="archive"))
    assert (result.failed, "OVERQUOTA" in result.problems[0].reason) == (1, True)
    assert (on_server(mailbox, "INBOX"), on_server(mailbox, "INBOX", "DELETED")) == (["a"], ["doomed"])
    assert desk.subjects("in:inbox") == ["a"]


def test_after_a_new_uidvalidity_an_old_id_moves_the_same_mail(desk, mailbox):
    first, second = mail("first"), mail("second")
    with mailbox.client() as client:
        for order in ([first, second], [second, first]):
            client.create_folder("Work")
            for raw in order:
                client.append("Work", raw)
            if order[0] is first:
                synced_with(desk, mailbox)
                prepared = desk.ask(MoveMail([desk.one("first").id], target="archive"))
                client.delete_folder("Work")
    assert desk.ask(Commit(prepared.plan)).done == 1
    assert (on_server(mailbox, "Archive"), on_server(mailbox, "Work")) == (["first"], ["second"])


def test_offline_changes_show_at_once_survive_a_restart_and_arrive_later(desk):
    with Dovecot() as server:
        mailbox = server.new_mailbox()
        ids = synced_with(desk, mailbox, "a")
        server.stop()
        made = desk.write(CreateFolder("Später"))
        assert made.queued
        assert counts(desk.write(Triage([TriageAction(ids, read=True, folder_id=made.folder_id)]))) == (
            0,
            1,
            0,
            0,
        )
        assert desk.subjects("in:Später is:read") == ["a"]
        desk.restart()
        assert desk.subjects("in:Später is:read") == ["a"]
        assert desk.ask(setup.DescribeAccounts()).accounts[0].unsent == 2

        server.start()

        def delivered():
            assert desk.subjects("in:Später is:read") == ["a"], "sync undid a pending change"
            return not desk.ask(setup.DescribeAccounts()).accounts[0].unsent

        wait_for(delivered, "the journal to be delivered")
        assert (on_server(mailbox, "Später", "SEEN"), on_server(mailbox, "INBOX")) == (["a"], [])


@pytest.mark.anyio
@pytest.mark.parametrize("after", [False, True], ids=["before", "after"])
@pytest.mark.parametrize(
    ("dialect", "step"),
    [
        ("modern", b"\\Seen"),
        ("modern", b"UID MOVE"),
        ("no MOVE", b"UID COPY"),
        ("no MOVE", b"(\\Deleted)"),
        ("no MOVE", b"UID EXPUNGE"),
        ("bare", b"UID COPY"),
        ("bare", b"(\\Deleted)"),
    ],
)
async def test_a_helper_killed_at_any_step_of_a_move_finishes_it_once(servers, dialect, step, after):
    mailbox = servers[dialect].new_mailbox()
    for subject in "abc":
        mailbox.append(mail(subject))
    profile = Profile()
    profile.create()

    async def settled():
        (account,) = (await helper.ask(setup.DescribeAccounts())).accounts
        return account.row.state == "ok" and not account.unsent

    def kill():
        process = psutil.Process(helper._process.pid)
        for victim in (*process.children(), process):
            with suppress(psutil.NoSuchProcess):
                victim.kill()

    with Tripwire(servers[dialect]) as wire:
        helper = await HelperProcess.spawn(profile)
        await helper.ask(setup.StartSync({}))
        account_id = (await helper.ask(adding(mailbox, imap=wire.url))).account_id
        await eventually(settled)
        ids = [row.id for row in (await helper.ask(reads.ListEmails())).emails]
        prepared = await helper.ask(Triage([TriageAction(ids[:2], read=True, target="archive")]))
        wire.arm(step, kill, after=after)
        # Its sync process dies first, so the helper may just manage to say that the move is queued.
        with suppress(HelperGone):
            assert b'"queued":2' in await helper.submit(Commit(prepared.plan), Audience())
        assert await asyncio.to_thread(wire.sprung.wait, 60)
        await helper.close()

        helper = await HelperProcess.spawn(profile)
        await helper.ask(setup.StartSync({account_id: setup.Secret(mailbox.password)}))
        await eventually(settled)
        archived = (await helper.ask(reads.SearchEmails("in:archive is:read"))).emails
        inbox = (await helper.ask(reads.ListEmails())).emails
        await helper.close()
    assert ([row.id for row in archived], [row.id for row in inbox]) == (ids[:2], ids[2:])
    assert (on_server(mailbox, "Archive"), on_server(mailbox, "INBOX")) == (["b", "c"], ["a"])


def test_what_a_move_cannot_expunge_is_not_awaited_as_new_mail(servers, tmp_path):
    mailbox = servers["bare"].new_mailbox()
    mailbox.append(mail())
    sync = Stepper(tmp_path, mailbox)
    sync.run_pass()
    inbox, archive = (folder_number(sync.copy.account, [name]) for name in ("INBOX", "Archive"))
    ((key,),) = sync.rows("SELECT key FROM mails")
    with sync.session() as session:
        assert move(session, Route(inbox, archive, keeps_source=False), [key]) == {}
        session.survey(inbox)
        assert session.writer.reader.state().missing == 0
    assert sync.rows("SELECT folder FROM shown") == [(archive,)]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_mail_deleted_elsewhere_just_before_a_move_holds_up_no_other(servers, tmp_path, dialect):
    mailbox = servers[dialect].new_mailbox()
    for subject in "abc":
        mailbox.append(mail(subject))
    sync = Stepper(tmp_path, mailbox)
    sync.run_pass()
    inbox, archive = (folder_number(sync.copy.account, [name]) for name in ("INBOX", "Archive"))
    keys = [key for (key,) in sync.rows("SELECT key FROM places ORDER BY uid")]
    with sync.session() as session, mailbox.client() as other:
        transfer = session.connection.transfer

        def transfer_too_late(*arguments):
            other.select_folder("INBOX")
            other.delete_messages(other.search(["SUBJECT", "b"]))
            other.expunge()
            return transfer(*arguments)

        session.connection.transfer = transfer_too_late
        assert move(session, Route(inbox, archive, keeps_source=False), keys) == {keys[1]: GONE}
    assert (on_server(mailbox, "INBOX"), on_server(mailbox, "Archive")) == ([], ["a", "c"])


def test_bad_changes_are_refused_before_any_prompt_even_for_a_caller_who_may_not_read(desk):
    desk.load({"INBOX": [mail()], "Trash": [mail()], "Trash.Old": [mail()]})
    ids, blind = [desk.search("in:inbox")[0].id], Audience(agent="x", may_read=False)
    for request, cause in [
        (MoveMail(ids, target="trash"), "confirm=true"),
        (MoveMail(ids, folder_id=desk.folder("Trash").id), "confirm=true"),
        (MoveMail(ids, folder_id=desk.folder("Old").id), "confirm=true"),
        (MoveMail(ids), "nothing to change"),
        (FlagMail(read=True), "email_ids or query"),
        (FlagMail(ids, add_labels=["a b)\r\nx LOGOUT"]), "can't be a label"),
        (FlagMail(ids, add_labels=["\\Deleted"]), "can't be a label"),
        (Triage([TriageAction(ids * 6_000, read=True)] * 2), "10,000"),
        (CreateFolder("a/b"), "give it a parent"),
        (CreateFolder("a\r\nb"), "folder's name"),
    ]:
        assert cause in desk.error(request, blind)
    assert desk.ask(FlagMail(["a000m1"], read=True), blind).preview.problems
    assert "exists already" in desk.ask(CreateFolder("trash"), blind).preview.reason


def test_mail_that_cannot_be_changed_is_limited_too(desk, monkeypatch):
    monkeypatch.setattr("helper.operations.organising.triage_checks.LIMITS", LIMITS._replace(changed_mails=3))
    desk.load({"INBOX": [mail("a"), mail("b")]})
    to_nowhere = TriageAction(query="in:inbox", target="archive")
    assert "no archive folder" in bytes(desk.ask(Triage([to_nowhere])).settled).decode()
    assert "3 mails at most" in desk.error(Triage([to_nowhere] * 2))


def test_a_mail_that_moved_after_the_preview_is_left_alone(desk):
    desk.load({"INBOX": [mail("a")], "Archive": [mail("b")], "Junk": [mail("c")]})
    ids = [desk.one("subject:a").id]
    prepared = desk.ask(MoveMail(ids, target="spam"))
    desk.write(MoveMail(ids, target="archive"))
    assert desk.ask(Commit(prepared.plan)).failed == 1
    assert desk.subjects("in:archive") == ["b", "a"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_mail_in_two_folders_moves_from_the_one_named_and_undo_takes_no_other_copy(desk, servers, dialect):
    mailbox = servers[dialect].new_mailbox()
    raw = mail("twice")
    for folder, flags in (("INBOX", ["\\Seen"]), ("Archive", ["\\Seen"]), ("Junk", [])):
        mailbox.append(raw, folder, flags)
    synced_with(desk, mailbox)
    assert desk.subjects("is:read") == ["twice"]

    assert desk.write(MoveMail(query="in:spam", target="trash", confirm=True)).done == 1
    assert [on_server(mailbox, name) for name in ("INBOX", "Junk", "Trash")] == [["twice"], [], ["twice"]]

    prepared = desk.ask(MoveMail(query="in:inbox", target="archive"))
    assert (desk.ask(Commit(prepared.plan)).done, on_server(mailbox, "INBOX")) == (1, [])
    assert desk.ask(Undo(prepared.plan)).done == 1
    assert on_server(mailbox, "INBOX") == desk.subjects("in:archive") == ["twice"]
    assert on_server(mailbox, "Archive")


def test_a_read_only_folder_fails_its_own_change_and_holds_up_no_other(desk, mailbox):
    mailbox.deliver_many([mail("locked")], "Locked")
    ids = synced_with(desk, mailbox, "free")
    for part in ("cur", "new", "tmp"):
        (mailbox.maildir / ".Locked" / part).chmod(0o500)
    try:
        result = desk.write(FlagMail([desk.one("locked").id], starred=True))
    finally:
        for part in ("cur", "new", "tmp"):
            (mailbox.maildir / ".Locked" / part).chmod(0o700)
    assert (result.failed, desk.subjects("is:starred")) == (1, [])
    assert desk.write(MoveMail(ids, target="archive")).done == 1


def test_flags_set_before_a_move_failed_are_reported_and_can_be_undone(desk, mailbox):
    mailbox.deliver_many([], "Vanishing")
    ids = synced_with(desk, mailbox, "a")
    prepared = desk.ask(Triage([TriageAction(ids, read=True, folder_id=desk.folder("Vanishing").id)]))
    with mailbox.client() as client:
        client.delete_folder("Vanishing")
    assert "flags were set" in desk.ask(Commit(prepared.plan)).problems[0].reason
    assert counts(desk.ask(OutcomeOf(prepared.plan))) == (0, 0, 1, 0)
    desk.ask(Undo(prepared.plan))
    assert on_server(mailbox, "INBOX", "UNSEEN") == ["a"]


def test_importing_again_keeps_what_the_person_changed(desk):
    folders = {"INBOX": [(mail("a"), "")], "Archive": [mail("b")]}
    desk.load(folders)
    desk.write(Triage([TriageAction([desk.one("subject:a").id], read=True, target="archive")]))
    desk.load(folders)
    assert (desk.subjects("in:inbox"), desk.subjects("in:archive is:read")) == ([], ["b", "a"])
