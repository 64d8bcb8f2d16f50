"""Changes made elsewhere while Maho runs, outside the inbox, with every extension and with none."""

from types import SimpleNamespace

import pytest

from helper.api import reads
from helper.api.errors import MailError
from tests.support.desk import Desk
from tests.support.dovecot import SERVERS, Dovecot
from tests.support.hurry import hurry
from tests.support.maho import wait_for
from tests.support.mails import mail


@pytest.fixture(scope="module", params=SERVERS)
def shared(request, tmp_path_factory):
    with (
        pytest.MonkeyPatch.context() as patch,
        Dovecot(**SERVERS[request.param] | {"separator": "/"}) as server,
        Desk(tmp_path_factory.mktemp("convergence")) as desk,
    ):
        hurry(patch.setenv)
        mailbox = server.new_mailbox()
        desk.add(mailbox)
        yield SimpleNamespace(desk=desk, mailbox=mailbox)


@pytest.fixture
def desk(shared):
    return shared.desk


@pytest.fixture
def client(shared):
    with shared.mailbox.client() as client:
        yield client


@pytest.fixture
def fill(desk, client):
    """Makes folders with mails of these subjects. Returns the ids, once Maho has them."""

    def fill(folders):
        for folder, subjects in folders.items():
            client.create_folder(folder)
            for subject in subjects:
                client.append(folder, mail(subject))
        wanted = {subject for subjects in folders.values() for subject in subjects}
        wait_for(lambda: wanted <= set(desk.subjects()), "the mails")
        return {row.subject: row.id for row in desk.search()}

    return fill


def folder_names(desk):
    return {folder.name for folder in desk.ask(reads.ListFolders()).folders}


def ids_in(desk, name):
    """None unless just one folder has that name."""
    folders = [folder for folder in desk.ask(reads.ListFolders()).folders if folder.name == name]
    if len(folders) != 1:
        return None
    try:
        return {row.subject: row.id for row in desk.ask(reads.ListEmails(folders[0].id)).emails}
    except MailError as error:  # Sync may have removed it since it was listed.
        if "no folder" not in str(error):
            raise
        return None


def test_flags_and_keywords_come_and_go(desk, client, fill):
    fill({"Flags": ["plain", "flagged"]})
    client.select_folder("Flags")
    client.add_flags([2], ["\\Seen", "\\Flagged", "\\Answered", "Taxes"])
    wait_for(lambda: desk.one("subject:flagged").flags == ["starred", "answered"], "the flags")
    assert (desk.subjects("label:taxes"), desk.folder("Flags").unread) == (["flagged"], 1)

    client.set_flags([2], [])
    wait_for(lambda: desk.one("subject:flagged").flags == ["unread"], "the flags to go")
    assert desk.ask(reads.GetEmail(desk.one("subject:flagged").id)).labels == ["Flags"]
    assert desk.folder("Flags").unread == 2


def test_a_moved_mail_keeps_its_id_whichever_folder_is_synced_first(desk, client, fill):
    ids = fill({"Early": ["forth"], "Late": ["back"]})
    for source, destination in [("Early", "Late"), ("Late", "Early")]:
        client.select_folder(source)
        client.copy([1], destination)
        client.delete_messages([1])
        client.expunge()
    swapped = ({"back": ids["back"]}, {"forth": ids["forth"]})
    wait_for(lambda: (ids_in(desk, "Early"), ids_in(desk, "Late")) == swapped, "the moves")


def test_deleted_mail_goes_even_where_new_mail_keeps_the_count_the_same(desk, client, fill):
    fill({"Churn": ["marked", "purged", "staying"]})
    client.select_folder("Churn")
    client.delete_messages([2])
    client.expunge()
    client.append("Churn", mail("fresh"))
    client.delete_messages([1])
    wait_for(lambda: desk.subjects("in:Churn") == ["fresh", "staying"], "the deletions")
    assert desk.folder("Churn").messages == 2

    client.remove_flags([1], ["\\Deleted"])
    wait_for(lambda: desk.subjects("in:Churn") == ["fresh", "staying", "marked"], "the undeleted mail")


def test_a_renamed_folder_takes_its_children_and_their_ids_along(desk, client, fill):
    ids = fill({"Old": ["parent"], "Old/Child": ["child"]})
    client.rename_folder("Old", "New/Deep")
    wait_for(lambda: "Old" not in folder_names(desk), "the old name to go")
    wait_for(lambda: ids_in(desk, "Deep") == {"parent": ids["parent"]}, "the folder")
    wait_for(lambda: ids_in(desk, "Child") == {"child": ids["child"]}, "its child")
    assert desk.folder("Child").parent_id == desk.folder("Deep").id
    assert desk.folder("Deep").parent_id == desk.folder("New").id
    assert "no folder" in desk.error(reads.SearchEmails("in:Old"))


def test_a_deleted_folder_stays_only_while_it_has_children(desk, client, fill):
    ids = fill({"Outer": ["outer"], "Outer/Inner": ["inner"]})
    client.delete_folder("Outer")
    wait_for(lambda: ids_in(desk, "Outer") == {}, "the parent to empty")
    assert ids_in(desk, "Inner") == {"inner": ids["inner"]}
    assert desk.folder("Inner").parent_id == desk.folder("Outer").id

    client.delete_folder("Outer/Inner")
    wait_for(lambda: not {"Outer", "Inner"} & folder_names(desk), "both to go")
    assert not {"outer", "inner"} & set(desk.subjects())
    assert desk.synced().messages == len(desk.search())


def test_folders_that_swap_names_swap_uidvalidity_and_no_id_changes(desk, client, fill):
    ids = fill({"Left": ["port"], "Right": ["starboard"]})
    for old, new in [("Left", "Aside"), ("Right", "Left"), ("Aside", "Right")]:
        client.rename_folder(old, new)
    swapped = ({"starboard": ids["starboard"]}, {"port": ids["port"]})
    wait_for(lambda: (ids_in(desk, "Left"), ids_in(desk, "Right")) == swapped, "the swap")
    assert desk.ask(reads.GetEmail(ids["port"])).subject == "port"
