import psutil

from helper.accounts.account import Account
from helper.store.entries import EntryMaker
from helper.store.entry_processes import entries_in_parallel
from tests.support.mails import mail

ACCOUNT = Account(name="Test", email="me@example.net", id_key=b"key")


def test_other_processes_make_the_same_entries_in_order_and_then_end():
    batches = [(n, [(mail(f"Café {n}", "word " * 50_000 * (n % 3)), 2**31)] * 3) for n in range(8)]
    before = set(psutil.Process().children())
    maker = EntryMaker(ACCOUNT)
    assert list(entries_in_parallel(ACCOUNT, batches)) == [
        (n, [maker.whole(*one) for one in batch]) for n, batch in batches
    ]
    assert set(psutil.Process().children()) <= before
