import pytest

from helper.accounts.roles import assign_roles


def roles(folders):
    found = assign_roles({tuple(name.split("/")): flags.split() for name, flags in folders.items()})
    return {"/".join(path): role for path, role in found.items()}


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("Inbox", "inbox"),
        ("Entwürfe", "drafts"),
        ("GELO\u0308SCHTE ELEMENTE", "trash"),
        ("INBOX/Sent", "sent"),
        ("sent-mail", "sent"),
        ("[Gmail]/Bin", "trash"),
        ("[Google Mail]/All Mail", "archive"),
        ("Junk E-mail", "spam"),
        ("已发送", "sent"),
        ("보낸 편지함", "sent"),
        ("Projects/Archive", None),
        ("INBOX/Old/Sent", None),
        ("Sent to Ann", None),
        ("_Archive", None),
        ("", None),
    ],
)
def test_names(name, role):
    assert roles({name: r"\HasNoChildren"}).get(name) == role


def test_flags_win_over_names():
    assert roles({"Deep/Out": r"\SENT", "Sent": "", "Trash": r"\junk"}) == {
        "Deep/Out": "sent",
        "Trash": "spam",
    }


def test_all_mail_is_the_archive_only_without_another():
    assert roles({"Everything": r"\All", "Archive": ""}) == {"Everything": "archive"}
    assert roles({"Everything": r"\All", "Kept": r"\Archive"}) == {"Kept": "archive"}
    assert roles({"All Mail": "", "Archive": ""}) == {"Archive": "archive"}


def test_guesses_may_share_a_role():
    assert roles({"Sent": "", "Sent Items": ""}) == {"Sent": "sent", "Sent Items": "sent"}


def test_only_inbox_is_the_inbox():
    assert roles({"INBOX": r"\Trash", "INBOX/Inbox": "", "Posteingang": ""}) == {"INBOX": "inbox"}


def test_a_folder_that_holds_no_mail_has_no_role():
    assert roles({"Archive": r"\Noselect"}) == {}
