import pytest

from helper.accounts.account import Account, Server
from helper.api.errors import MailError
from helper.api.flags import Role
from helper.operations.queries import check_names, read_query
from helper.operations.view import View
from helper.store import places, progress
from helper.store.copy import Copy
from helper.store.faults import Damaged
from helper.store.folders import folder_number, save_folders
from helper.store.records import FolderKind, FolderSpec, Listed


@pytest.fixture
def copy(tmp_path):
    account = Account(id="aaaa", name="Me", email="me@example.net", imap=Server("imaps", "localhost", 993))
    copy = Copy(account, tmp_path, lambda: None, lambda _: None)
    copy.create()
    return copy


def test_a_notice_is_a_gap_that_leaves_the_state_ok(copy):
    with copy.writing() as writer:
        progress.mark_caught_up(writer, "Older mail is hidden.")
        view = View(copy, writer.reader)
        assert (view.account_row().state, view.gap().reason) == ("ok", "Older mail is hidden.")


def test_after_sleep_the_copy_says_how_old_it_is(copy):
    with copy.writing() as writer:
        progress.mark_caught_up(writer)
        writer.reader.connection.execute("UPDATE state SET last_sync = last_sync - 600")
        view = View(copy, writer.reader)
        assert view.account_row().state == "syncing"
        assert view.account_row().last_sync in view.staleness()[0].reason


def test_a_mail_under_several_labels_is_one_to_download(copy):
    counts = {
        FolderSpec(("All",), "All", Role.ARCHIVE, FolderKind.ALL): 5,
        FolderSpec(("Work",), "Work", None, FolderKind.LABEL): 3,
        FolderSpec(("Spam",), "Spam", Role.SPAM, FolderKind.LABEL): 2,
    }
    with copy.writing() as writer:
        save_folders(writer, counts)
        for spec, count in counts.items():
            listing = [Listed(uid, 0, "", 1) for uid in range(1, count + 1)]
            places.note_listing(writer, folder_number(copy.account, spec.parts), 1, listing)
        progress.mark_caught_up(writer, "Older mail waits.")
        assert View(copy, writer.reader).gap().reason.endswith("7 mails to go. Older mail waits.")


@pytest.mark.parametrize("query", ["in:Work", "label:Work", "list:work.example"])
def test_a_name_is_said_not_to_exist_only_once_the_copy_is_whole(copy, query):
    def refusal():
        with pytest.raises(MailError) as caught:
            check_names(read_query(query), [View(copy, writer.reader)])
        return str(caught.value)

    with copy.writing() as writer:
        assert "may exist" in refusal()
        (inbox,) = save_folders(writer, [FolderSpec(("INBOX",), "INBOX", Role.INBOX)])
        progress.mark_caught_up(writer)
        assert "may exist" not in refusal()
        places.note_listing(writer, inbox, 1, [Listed(1, 0, "Work", 1)])
        assert "1 mails to go" in refusal()
        copy.door.fault = Damaged("copy.db")
        assert "rebuilding" in refusal()
