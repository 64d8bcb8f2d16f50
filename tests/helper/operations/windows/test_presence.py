from datetime import UTC, datetime, timedelta

import pytest

from helper.api.presence import FindSiteCode, SubjectsOf
from tests.support.desk import Desk
from tests.support.mails import delivered_code, mail

LONG_AGO = datetime.now(UTC) - timedelta(minutes=11)


@pytest.fixture(scope="module")
def desk(dovecot, tmp_path_factory):
    mailbox = dovecot.new_mailbox()
    for raw in (
        delivered_code("135791", "bank.example"),
        delivered_code("246802", "id.bank.example"),
        delivered_code("357913", "bank.example", dmarc="fail"),
        delivered_code("", "bank.example", body="You have signed in."),
        delivered_code("468024", "ann.github.io"),
        delivered_code("579135", "bucket.s3.amazonaws.com"),
        delivered_code("680246", "xn--bcher-kva.example"),
        delivered_code("791357", "replayed.example", date=LONG_AGO),
        delivered_code("802468", "link.example"),
        delivered_code(
            "",
            "link.example",
            body="Sign in with this link: https://link.example/login?token=a1b2c3d4e5f6g7h8",
        ),
        delivered_code("", "unclear.example", body="Your code is 913579. Your code is 124680."),
    ):
        mailbox.append(raw)
    mailbox.append(delivered_code("235791", "stale.example"), received=LONG_AGO)
    for folder in ("Junk", "Trash", "Sent", "Drafts"):
        mailbox.append(delivered_code("346802", f"{folder.lower()}.example"), folder)
    with Desk(tmp_path_factory.mktemp("desk")) as desk:
        desk.load({"INBOX": [delivered_code("457913", "imported.example"), mail("Lunch")]})
        desk.add(mailbox)
        desk.synced()
        yield desk


@pytest.mark.parametrize(
    ("host", "code"),
    [
        ("bank.example", "246802"),
        ("www.bank.example", "246802"),
        ("ann.github.io", "468024"),
        ("xn--bcher-kva.example", "680246"),
    ],
)
def test_a_site_gets_its_newest_code_that_passed(desk, host, code):
    assert desk.ask(FindSiteCode(host)).found.code.value == code


@pytest.mark.parametrize(
    "host",
    [
        *("notbank.example", "bank.example.crook.test", "bаnk.example", "bucher.example", "example", ""),
        *("bob.github.io", "github.io", "amazonaws.com"),
        *(f"{name}.example" for name in ("replayed", "stale", "link", "unclear", "imported")),
        *(f"{name}.example" for name in ("junk", "trash", "sent", "drafts")),
    ],
)
def test_others_get_none(desk, host):
    assert desk.ask(FindSiteCode(host)).found is None


def test_subjects_are_looked_up_by_id(desk):
    lunch = desk.one("Lunch").id
    assert desk.ask(SubjectsOf((lunch, "nonsense"))).subjects == {lunch: "Lunch"}
