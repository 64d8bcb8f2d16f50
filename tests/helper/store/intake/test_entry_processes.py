import sys

import psutil
import pytest
from more_itertools import flatten

from helper.accounts.account import Account
from helper.store.intake import entry_processes, parser_process
from helper.store.intake.entries import EntryMaker, Source
from helper.store.intake.entry_processes import make_entries
from tests.support.mails import mail

ACCOUNT = Account(name="Test", email="me@example.net", id_key=b"key")


def tagged(*raws):
    return [(raw, Source(raw, 2**31)) for raw in raws]


def made_here(origin, batch):
    return [(tag, *EntryMaker(ACCOUNT).entries(origin, [source])) for tag, source in batch]


@pytest.mark.parametrize("origin", ["server", "archive"])
def test_other_processes_make_the_same_entries_in_order_and_then_end(origin):
    batches = [tagged(*[mail(f"Café {n}", "word " * 50_000 * (n % 3))] * 3) for n in range(8)]
    before = set(psutil.Process().children())
    made = make_entries(ACCOUNT, origin, batches, total_bytes=10**9)
    first = next(made)
    assert set(psutil.Process().children()) - before
    assert [*first, *flatten(made)] == made_here(origin, flatten(batches))
    assert set(psutil.Process().children()) <= before


def test_quick_batches_are_joined_up_to_a_bound_but_the_first_waits_for_none(monkeypatch):
    monkeypatch.setattr(entry_processes, "_JOINED_MAILS", 4)
    monkeypatch.setattr(entry_processes, "_JOINED_S", 3600)
    made = make_entries(ACCOUNT, "server", [tagged(mail(), mail()) for _ in range(6)], total_bytes=10**9)
    assert list(map(len, made)) == [2, 4, 4, 2]


def test_all_that_came_before_the_link_broke_is_given_out_before_the_error():
    batches = [tagged(mail(f"Number {n}")) for n in range(5)]

    def breaking():
        yield from batches
        raise ConnectionError

    given = []
    with pytest.raises(ConnectionError):
        given.extend(flatten(make_entries(ACCOUNT, "server", breaking(), total_bytes=10**9)))
    assert given == made_here("server", flatten(batches))


FAULTY_PARSER = """
from helper.store.intake import cpu_limit, entries, parser_process
cpu_limit.LIMITS = cpu_limit.LIMITS._replace(parsing_cpu_s=0.1)
def parse(raw, parse=entries.parse):
    while b"hangs" in raw:
        pass
    assert b"raises" not in raw
    return parse(raw)
entries.parse = parse
parse(b"")
parser_process._serve()
"""


def test_a_mail_that_the_parser_fails_on_keeps_its_id_and_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(entry_processes, "_MOST_PROCESSES", 1)
    monkeypatch.setattr(parser_process, "module_command", lambda _: [sys.executable, "-c", FAULTY_PARSER])
    batch = tagged(*map(mail, ("before", "hangs", "raises", "after")))
    (made,) = make_entries(ACCOUNT, "server", [batch], total_bytes=10**9)
    assert [entry.words[0] for _, entry in made] == ["before", "", "", "after"]
    assert [entry.id for _, entry in made] == [entry.id for _, entry in made_here("server", batch)]
