import sys

import psutil
import pytest

from helper.accounts.account import Account
from helper.store.intake import entry_processes
from helper.store.intake.entries import EntryMaker
from helper.store.intake.entry_processes import make_entries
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


FAULTY_PARSER = """
from helper.store.intake import cpu_limit, entries, entry_processes
cpu_limit.LIMITS = cpu_limit.LIMITS._replace(parsing_cpu_s=0.1)
def parse(raw, parse=entries.parse):
    while b"hangs" in raw:
        pass
    assert b"raises" not in raw
    return parse(raw)
entries.parse = parse
parse(b"")
entry_processes._serve()
"""


def test_a_mail_that_the_parser_fails_on_keeps_its_id_and_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(entry_processes, "_MOST_PROCESSES", 1)
    monkeypatch.setattr(entry_processes, "module_command", lambda _: [sys.executable, "-c", FAULTY_PARSER])
    batch = [(mail(subject), 2**31) for subject in ("before", "hangs", "raises", "after")]
    ((_, made),) = make_entries(ACCOUNT, "server", [(0, batch)], total_bytes=10**9)
    assert [entry.words[0] for entry in made] == ["before", "", "", "after"]
    assert [entry.id for entry in made] == [EntryMaker(ACCOUNT).whole(*one).id for one in batch]
