import pytest

from helper.accounts.account import Server
from helper.api.reads import GetEmail, ListFolders, SearchEmails
from helper.api.writes import FlagMail, MoveMail, SaveDraft
from helper.changes.courier import deliver_journal
from helper.imap.quirks import setback_in
from helper.store.folders import folder_number
from helper.store.intake.entries import id_of
from helper.store.work import journal
from helper.store.work.reflecting import reflect_journal
from helper.store.work.tasks import Upload
from tests.support.maho import wait_for
from tests.support.mails import mail, note
from tests.support.scripted.dialects import SENT, Gmail, ICloud, NetEase, Outlook, Proton, Yahoo, Zoho
from tests.support.scripted.server import No
from tests.support.sessions import Stepper


@pytest.mark.parametrize(
    ("dialect", "trash"),
    [
        (Outlook, "Trash"),
        (ICloud, "Deleted Messages"),
        (Yahoo, "Trash"),
        (NetEase, "已删除"),
        (Zoho, "Trash"),
    ],
)
def test_mail_syncs_arrives_and_moves_under_its_own_id(play, desk, dialect, trash):
    server = play(dialect)
    mails = [server.store.deliver(mail(f"Number {number}")) for number in range(3)]
    desk.add(server)
    desk.synced()
    assert {"inbox", "sent", "trash"} <= {row.role for row in desk.ask(ListFolders()).folders}
    with server.lock:
        server.store.deliver(mail("Late"))
        mails[0].flags.add("\\Flagged")
        server.store.touch(mails[0])
    wait_for(lambda: desk.subjects("late") and desk.subjects("is:starred") == ["Number 0"])
    assert len(set(server.downloads)) == 4

    ids = {row.subject: row.id for row in desk.search()}
    assert desk.write(MoveMail(query="number", target="trash", confirm=True)).done == 3
    assert desk.write(FlagMail([ids["Number 2"]], read=True)).done == 1
    read = [held.raw for held in server.store.folders[trash].mails.values() if "\\Seen" in held.flags]
    assert (read, len(server.store.folders["INBOX"].mails)) == ([mails[2].raw], 1)
    assert {row.subject: row.id for row in desk.search()} == ids


def test_outlook_is_not_downloaded_again_when_it_corrects_a_size(play, tmp_path):
    server = play(Outlook)
    server.store.deliver(mail())
    sync = Stepper(tmp_path, server)
    assert (sync.run_pass().messages, sync.run_pass().messages, len(server.downloads)) == (1, 1, 1)


def test_outlook_that_signs_in_and_then_refuses_everything_is_an_error_that_passes(play, desk):
    server = play(Outlook)
    server.store.deliver(mail("Café"))
    desk.add(server)
    desk.synced()
    found = desk.ask(SearchEmails("café", deep=True))
    assert (len(found.emails), "BADCHARSET" in found.incomplete[0].reason) == (1, True)

    def refuse(command):
        if command.startswith(("LIST", "EXAMINE")):
            raise No("BAD User is authenticated but not connected.")

    server.check = refuse
    account = desk.account_once(lambda account: account.state == "error")
    assert ("IMAP may be turned off" in account.error, account.messages) == (True, 1)
    server.check = lambda _: None
    desk.synced()


@pytest.mark.parametrize(
    ("said", "rest_s"),
    [
        ("Request is throttled. Suggested Backoff Time: 92415 milliseconds", 93.415),
        ("[OVERQUOTA] Account exceeded command or bandwidth limits.", 3600),
        ("[ALERT] Too many simultaneous connections. (Failure)", 120),
    ],
)
def test_a_providers_request_for_a_pause_is_understood(said, rest_s):
    assert setback_in(said).rest_s == pytest.approx(rest_s)
    assert setback_in("[OVERQUOTA] The mailbox is full") is None


@pytest.mark.parametrize(
    ("dialect", "smtp", "sent", "appends"),
    [
        (Gmail, "smtp.gmail.com", SENT, 0),
        (Outlook, "smtp.office365.com", "Sent", 0),
        (Gmail, "relay.test", SENT, 1),
    ],
)
def test_sent_mail_is_left_to_an_smtp_server_that_files_it(
    play, tmp_path, monkeypatch, dialect, smtp, sent, appends
):
    monkeypatch.setattr("helper.changes.courier._FILING_GRACE_S", 0)
    server, raw = play(dialect), mail(message_id="<ours@example.test>")
    sync = Stepper(tmp_path, server, smtp=Server.parse(smtp, "smtp"))
    account = sync.copy.account
    sync.run_pass()
    folder = folder_number(account, sent.split("/"))
    with sync.copy.work.transaction() as connection:
        upload = Upload(id_of(account, raw), folder, 0, "ours@example.test", unless_filed=True)
        journal.append(connection, f"{journal.SEND_BATCH}1", [upload], raw)
    with sync.session() as session:
        reflect_journal(session.writer)
        deliver_journal(session)
    assert len(server.store.folders[sent].mails) == appends
    if not appends:
        server.store.deliver(raw.replace(b"ours@", b"theirs@"), sent)
    assert (sync.run_pass().messages, journal.pending(sync.copy.work)) == (1, [])


def test_yahoo_is_asked_for_no_more_than_it_answers_and_its_window_is_told_of(play, tmp_path):
    server = play(Yahoo)
    for number in range(250):
        server.store.deliver(note(number))
    sync = Stepper(tmp_path, server)
    state = sync.run_pass()
    assert (state.messages, state.folder_error, state.notice) == (250, None, None)
    sync.rows("UPDATE folders SET messages = 10000 WHERE path = 'INBOX'")
    assert "'INBOX' may hold older mail" in sync.run_pass().notice


def test_proton_shows_each_mail_once_and_labels_move_nothing(play, desk):
    server = play(Proton)
    offer = server.store.deliver(mail("Offer"), "Archive", "Labels/Work")
    desk.add(server)
    desk.synced()
    row = desk.one("label:work")
    assert (desk.subjects(), row.folder_id) == (["Offer"], desk.folder("Archive").id)
    assert desk.write(MoveMail(query="label:work", target="inbox")).done == 1
    assert server.store.homes(offer) == {"INBOX", "Labels/Work", "All Mail"}
    assert desk.write(FlagMail([row.id], add_labels=["Home"], remove_labels=["Work"])).done == 1
    assert server.store.homes(offer) == {"INBOX", "Labels/Home", "All Mail"}
    assert desk.ask(GetEmail(row.id)).labels == ["Home"]


def test_folder_names_that_are_not_in_utf7_sync_as_they_are(play, tmp_path):
    class Careless(ICloud):
        def spelt(self, name):
            return name

    server, names = play(Careless), ["R&D", "Q&A-2024", "Entwürfe alt", "2024"]
    for name in names:
        server.store.deliver(mail(name), name)
    sync = Stepper(tmp_path, server)
    assert (sync.run_pass().messages, sync.run_pass().folder_error) == (4, None)
    assert {path for (path,) in sync.rows("SELECT path FROM folders WHERE messages")} == set(names)


def test_an_upload_that_always_breaks_the_link_holds_up_no_other_change(play, desk):
    server = play(Zoho)
    offer = server.store.deliver(mail())
    desk.add(server)
    desk.synced()

    def hang_up(command):
        if command.startswith("APPEND"):
            raise ConnectionResetError

    server.check = hang_up
    desk.write(SaveDraft(to=["bob@example.org"], body="Hi"))
    desk.write(FlagMail(query="in:inbox", starred=True))
    wait_for(lambda: offer.flags)
    server.check = lambda _: None
    wait_for(lambda: server.store.folders["Drafts"].mails)
