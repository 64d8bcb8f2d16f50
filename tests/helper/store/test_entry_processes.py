import psutil
import pytest

from helper.accounts.account import Account
from helper.store.entries import EntryMaker
from helper.store.entry_processes import make_entries
from tests.support.mails import mail

ACCOUNT = Account(name="Test", email="me@example.net", id_key=b"key")


@pytest.mark.parametrize(("origin", "make"), [("server", EntryMaker.whole), ("archive", EntryMaker.imported)])
def test_other_processes_make_the_same_entries_in_order_and_then_end(origin, make):
    batches = [(n, [(mail(f"Café {n}", "word " * 50_000 * (n % 3)), 2**31)] * 3) for n in range(8)]
    before = set(psutil.Process().children())
    made = make_entries(ACCOUNT, origin, batches, total_bytes=10**9)
    first = next(made)
    assert set(psutil.Process().children()) - before
    assert [first, *made] == [(n, [make(EntryMaker(ACCOUNT), *one) for one in batch]) for n, batch in batches]
    assert set(psutil.Process().children()) <= before
