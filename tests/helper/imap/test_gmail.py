import time

import pytest

from helper.api.reads import GetEmail, ListFolders
from helper.api.writes import Commit, FlagMail, MoveMail, SaveDraft, Triage, TriageAction, Undo, UpdateDraft
from tests.support.maho import wait_for
from tests.support.mails import mail
from tests.support.scripted.dialects import ALL_MAIL, DRAFTS, IMPORTANT, SENT, SPAM, TRASH, Gmail
from tests.support.sessions import Stepper


class Account:
    """Three mails: one in the inbox under two labels, one only archived, and one sent."""

    def __init__(self, desk, server):
        self.desk, self.server = desk, server
        deliver = server.store.deliver
        self.mails = {
            "Offer": deliver(mail("Offer"), "INBOX", "Work", "Café/Big deals", IMPORTANT),
            "Old": deliver(mail("Old"), ALL_MAIL),
            "Mine": deliver(mail("Mine"), SENT, flags=["\\Seen"]),
        }
        desk.add(server)
        desk.synced()
        self.ids = {row.subject: row.id for row in desk.search()}

    def homes(self, subject):
        """Where Gmail has it, once the copy is seen to agree."""
        homes = self.server.store.homes(self.mails[subject]) - {IMPORTANT}
        names = {row.id: row.name for row in self.desk.ask(ListFolders()).folders}
        shown = {name for name in names.values() if subject in self.desk.subjects(f'in:"{name}"')}
        assert shown == {home.rpartition("/")[2] for home in homes}
        return homes

    def do(self, request):
        """Returns the plan, for undoing."""
        plan = self.desk.ask(request).plan
        result = self.desk.ask(Commit(plan))
        assert (result.done, result.problems) == (1, [])
        return plan

    def labels(self, subject):
        return sorted(self.desk.ask(GetEmail(self.ids[subject])).labels)


@pytest.fixture
def gmail(play, desk):
    return Account(desk, play(Gmail))


def test_each_mail_is_downloaded_and_shown_once_wherever_it_goes(gmail):
    desk, server = gmail.desk, gmail.server
    assert sorted(desk.subjects()) == ["Mine", "Offer", "Old"]
    assert desk.subjects('label:"Big deals"') == desk.subjects("label:work") == ["Offer"]
    assert gmail.labels("Offer") == ["Café/Big deals", "Work"]
    roles = {row.role: row.name for row in desk.ask(ListFolders()).folders}
    assert (roles["archive"], roles["sent"], roles["trash"]) == ("Alle Nachrichten", "Gesendet", "Papierkorb")

    with server.lock:
        server.store.put(gmail.mails["Offer"], server.store.folders[TRASH])
        server.store.put(gmail.mails["Old"], server.store.folders["INBOX"])
    wait_for(lambda: desk.subjects("in:trash") == ["Offer"] and desk.subjects("in:inbox") == ["Old"])
    assert {row.subject: row.id for row in desk.search()} == gmail.ids
    assert (desk.subjects("offer"), gmail.labels("Offer")) == ([], [])
    assert len(server.downloads) == 3


def test_archive_leaves_the_inbox_and_keeps_the_labels(gmail):
    before = gmail.homes("Offer")
    plan = gmail.do(MoveMail(query="label:Work", target="archive"))
    assert gmail.homes("Offer") == before - {"INBOX"}
    gmail.do(MoveMail([gmail.ids["Offer"]], target="archive"))
    gmail.do(MoveMail([gmail.ids["Mine"]], target="archive"))
    assert (gmail.homes("Offer"), gmail.homes("Mine")) == (before - {"INBOX"}, {SENT, ALL_MAIL})
    assert gmail.desk.ask(Undo(plan)).done == 1
    assert gmail.homes("Offer") == before

    gmail.do(MoveMail([gmail.ids["Old"]], target="inbox"))
    gmail.do(MoveMail([gmail.ids["Mine"]], folder_id=gmail.desk.folder("Work").id))
    assert (gmail.homes("Old"), gmail.homes("Mine")) == ({"INBOX", ALL_MAIL}, {SENT, "Work", ALL_MAIL})
    assert len(gmail.server.downloads) == 3


def test_trash_and_spam_take_mail_from_everywhere_and_undo_brings_its_labels_back(gmail):
    before = gmail.homes("Offer")
    plan = gmail.do(Triage([TriageAction([gmail.ids["Offer"]], target="trash", add_labels=["Late"])], True))
    assert gmail.homes("Offer") == {TRASH}
    refused = gmail.desk.write(FlagMail([gmail.ids["Offer"]], add_labels=["Work"]))
    assert "Move it out first" in refused.problems[0].reason
    assert gmail.desk.ask(Undo(plan)).done == 1
    assert gmail.homes("Offer") == before

    gmail.do(MoveMail([gmail.ids["Old"]], target="spam"))
    assert gmail.homes("Old") == {SPAM}
    gmail.do(MoveMail([gmail.ids["Old"]], target="archive"))
    assert gmail.homes("Old") == {ALL_MAIL}


def test_labels_are_added_made_and_removed(gmail):
    labelling = FlagMail([gmail.ids["Offer"]], add_labels=["Reçus 2024"], remove_labels=["work"], read=True)
    plan = gmail.do(labelling)
    assert gmail.homes("Offer") == {"INBOX", "Reçus 2024", "Café/Big deals", ALL_MAIL}
    assert gmail.labels("Offer") == ["Café/Big deals", "Reçus 2024"]
    assert gmail.mails["Offer"].flags == {"\\Seen"}
    gmail.desk.ask(Undo(plan))
    assert gmail.labels("Offer") == ["Café/Big deals", "Work"]

    # Or a label would be a way into Trash that needs no confirm.
    for name in (TRASH, "INBOX"):
        assert gmail.desk.write(FlagMail([gmail.ids["Old"]], add_labels=[name])).failed == 1
    assert gmail.homes("Old") == {ALL_MAIL}


def test_no_label_is_removed_while_gmail_might_delete_the_mail_for_it(play, desk):
    server = play(Gmail)
    del server.store.folders[ALL_MAIL]
    only = server.store.deliver(mail(), "Work")
    desk.add(server)
    desk.synced()
    result = desk.write(FlagMail(query="label:Work", remove_labels=["Work"]))
    assert "Show in IMAP" in result.problems[0].reason
    assert server.store.homes(only) == {"Work"}


def test_a_replaced_draft_is_left_nowhere(gmail):
    first = gmail.desk.write(SaveDraft(to=["bob@example.org"], subject="First", body="Hi")).draft_id
    second = gmail.desk.write(UpdateDraft(first, subject="Second")).draft_id
    folders = gmail.server.store.folders
    (draft,) = folders[DRAFTS].mails.values()
    assert (b"Second" in draft.raw, len(folders[ALL_MAIL].mails), folders[TRASH].mails) == (True, 4, {})
    assert [row.id for row in gmail.desk.search("in:anywhere to:bob")] == [second]


def test_flags_seen_in_one_folder_hold_for_all(play, tmp_path):
    server = play(Gmail)
    offer = server.store.deliver(mail(), "INBOX", "Work")
    sync = Stepper(tmp_path, server)
    assert sync.run_pass().unread == 1
    offer.flags = {"\\Seen"}
    server.store.touch(offer)
    with sync.session() as session:
        session.survey(session.writer.reader.folders()[0].id)
        assert session.writer.reader.state().unread == 0


def test_old_mail_waits_at_the_daily_cap_while_new_mail_still_comes(play, tmp_path):
    server = play(Gmail)
    server.store.deliver(mail("Old"))
    sync = Stepper(tmp_path, server)
    sync.rows(f"INSERT INTO traffic VALUES ({int(time.time()) // 3600 - 3}, 2000000000)")
    state = sync.run_pass()
    assert (state.messages, state.error, state.folder_error, server.downloads) == (0, None, None, [])
    assert "Gmail caps" in state.notice
    assert not sync.shared.pass_due.is_set()

    new = server.store.deliver(mail("New"), "Work")
    assert (sync.run_pass().messages, server.downloads) == (1, [new])

    sync.rows("UPDATE traffic SET hour = hour - 22")
    state = sync.run_pass()
    assert (state.messages, state.missing, state.notice) == (2, 0, None)


def test_sent_mail_stays_sent_when_it_is_moved_before_all_mail_has_it(play, desk):
    server = play(Gmail)
    del server.store.folders[ALL_MAIL]
    mine = server.store.deliver(mail("Mine"), SENT)
    server.store.deliver(mail("Other"), "Work")
    desk.add(server)
    desk.synced()
    assert desk.write(MoveMail(query="mine", folder_id=desk.folder("Work").id)).done == 1
    assert server.store.homes(mine) == {SENT, "Work"}
