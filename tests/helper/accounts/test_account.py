import pytest

from helper.accounts.account import Server, checked_email
from helper.api.errors import MailError


@pytest.mark.parametrize(
    "typed",
    [
        "me@example.com",
        " me@example.com.",
        "mailto:me@example.com",
        "<me@example.com>",
        "Me <me@example.com>",
    ],
)
def test_an_address_is_taken_as_people_paste_it(typed):
    assert checked_email(typed) == "me@example.com"


@pytest.mark.parametrize(
    "typed",
    ["me@example..com", "me@example.com/", "(me@example.com)", "a@x.test, B <b@x.test>", "me:secret@x.test"],
)
def test_what_is_no_single_address_is_refused(typed):
    with pytest.raises(MailError, match="no email address"):
        checked_email(typed)


@pytest.mark.parametrize(
    ("typed", "host"),
    [("imap.straße.test", "imap.xn--strae-oqa.test"), ("imaps://[::1]", "::1"), ("My_Box", "my_box")],
)
def test_a_host_is_never_turned_into_another(typed, host):
    assert Server.parse(typed, "imap").host == host
