from helper.api.mail_page import ListOutbox
from helper.store.faults import Fault
from helper.store.work import journal
from helper.store.work.tasks import MakeFolder
from tests.support.desk import Desk
from tests.support.mails import mail


def test_an_account_that_cannot_be_opened_hides_no_other_accounts_work(tmp_path):
    with Desk(tmp_path) as desk:
        sick, well = (desk.mailroom.copies[id_] for id_ in [desk.load({"INBOX": [mail()]}, n) for n in "AB"])
        desk.mailroom.stop_sync()
        sick.work.door.fault = Fault("Written by a newer Maho.")
        with well.work.transaction() as connection:
            journal.append(connection, "batch", [MakeFolder(("Receipts",))])
        assert [work.description for work in desk.ask(ListOutbox()).queued] == ["Create the folder Receipts"]
