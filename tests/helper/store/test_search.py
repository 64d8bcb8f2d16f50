"""Whichever index leads a search, it finds what a plain scan would, and does no more work than it must."""

import random
from collections import Counter
from contextlib import contextmanager
from typing import NamedTuple

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helper.api.flags import Flag, Role
from helper.operations.queries import read_query
from helper.store import places
from helper.store.folders import folder_number, remove_folder, save_folders
from helper.store.intake.entries import EntryMaker
from helper.store.intake.mails import add_mails, drop_placeless
from helper.store.records import COUNTER_BITS, FolderSpec, Listed, Place, Trait
from helper.store.search import Search
from tests.support.desk import Desk
from tests.support.mails import mail

ROLES = {"INBOX": Role.INBOX, "Work": None, "Archive": Role.ARCHIVE, "Junk": Role.SPAM}
SENDERS = ["ann@example.org", "bob@example.org", "ann@sub.example.org", "eve@anexample.org"]
PLAIN_MAILS = 3_000


class Fact(NamedTuple):
    folders: frozenset = frozenset({"INBOX"})
    body: str = "red"
    sender: str = SENDERS[0]
    list_id: str = ""
    size: int = 1_000
    flags: int = 0
    traits: int = 0


@contextmanager
def store(directory, facts):
    """A mail's number is its UID, and its second."""
    with Desk(directory) as desk:
        account_id = desk.load({"INBOX": [mail()]})
        desk.mailroom.stop_sync()  # A scrub would merge the index while its cost is counted.
        copy = desk.mailroom.copies[account_id]
        with copy.writing() as writer:
            for folder in writer.reader.folders():
                remove_folder(writer, folder.id)
            drop_placeless(writer)
            save_folders(writer, [FolderSpec((name,), name, role) for name, role in ROLES.items()])
            maker = EntryMaker(copy.account)
            models = {body: maker.own(mail(body=body), 0) for body in {f.body for f in facts.values()}}
            for name, folder in relist(writer, facts).items():
                held = [(n, fact) for n, fact in facts.items() if name in fact.folders]
                add_mails(writer, [(Place(folder, 1, n), entry(models[f.body], n, f)) for n, f in held])
        yield copy


def entry(model, number, fact):
    own = {name: getattr(fact, name) for name in ("sender", "list_id", "size", "traits")}
    return msgspec.structs.replace(model, id=number, seconds=number, links=[number], **own)


def relist(writer, facts):
    numbers = {name: folder_number(writer.account, [name]) for name in ROLES}
    for name, folder in numbers.items():
        listing = [Listed(n, fact.flags, "", fact.size) for n, fact in facts.items() if name in fact.folders]
        places.note_listing(writer, folder, 1, listing)
        places.remove(writer, folder, 1, set(range(PLAIN_MAILS)) - {row.uid for row in listing})
    return numbers


def search(reader, text, within=None):
    folders = reader.folders()
    named = next((folder for folder in folders if folder.name == within), None)
    return Search(reader, folders, read_query(text), me=(), within=named)


def numbers(keys):
    return [key >> COUNTER_BITS for key in keys]


@pytest.fixture(scope="module")
def lived_in(tmp_path_factory):
    """Mail in several folders at once, some of which has since been flagged, or has left some or all."""
    draw = random.Random(3)
    facts = {
        number: Fact(
            frozenset(draw.sample(list(ROLES), draw.choice([1, 1, 2]))),
            " ".join(draw.sample(["red", "green", "blue"], 2)),
            draw.choice(SENDERS),
            draw.choice(["", "dev.example.org", "news.example.org"]),
            draw.choice([1_000, 50_000, 50_001, 90_000]),
            draw.randrange(4),
            draw.randrange(4),
        )
        for number in range(1, 200)
    }
    with store(tmp_path_factory.mktemp("lived_in"), facts) as copy:
        for number in draw.sample(list(facts), 100):
            left = facts[number].folders - {draw.choice(list(ROLES))}
            facts[number] = facts[number]._replace(folders=left, flags=draw.randrange(4))
        with copy.writing() as writer:
            relist(writer, facts)
        with copy.reading() as reader:
            yield reader, facts


TERMS = {
    "red": lambda f: "red" in f.body,
    "blu*": lambda f: "blue" in f.body,
    "is:unread": lambda f: f.flags & Flag.UNREAD,
    "is:starred": lambda f: f.flags & Flag.STARRED,
    "is:bulk": lambda f: f.traits & Trait.BULK,
    "has:attachment": lambda f: f.traits & Trait.ATTACHMENT,
    "in:inbox": lambda f: "INBOX" in f.folders,
    "in:archive": lambda f: "Archive" in f.folders,
    "label:work": lambda f: "Work" in f.folders,
    "larger:49999": lambda f: f.size > 49_999,
    "larger:50000": lambda f: f.size > 50_000,
    "larger:1M": lambda f: False,
    "list:dev.example.org": lambda f: f.list_id == "dev.example.org",
    "list:none": lambda f: not f.list_id,
    "domain:example.org": lambda f: f.sender.endswith("@example.org"),
    "from:=ann%40example.org": lambda f: f.sender == SENDERS[0],
    "(is:unread OR in:inbox)": lambda f: f.flags & Flag.UNREAD or "INBOX" in f.folders,
}
REACHES = {
    ("", None): lambda f: f.folders - {"Junk"},
    ("in:anywhere", None): lambda f: f.folders,
    ("in:spam", None): lambda f: "Junk" in f.folders,
    ("", "Work"): lambda f: "Work" in f.folders,
}


@settings(max_examples=400)
@given(
    st.dictionaries(st.sampled_from(list(TERMS)), st.booleans(), min_size=1, max_size=6),
    st.sampled_from(list(REACHES)),
)
def test_pages_counts_and_ranks_agree_with_a_plain_scan(lived_in, terms, reach):
    reader, facts = lived_in
    wanted = [
        number
        for number, fact in reversed(facts.items())
        if REACHES[reach](fact) and all(bool(TERMS[term](fact)) == holds for term, holds in terms.items())
    ]
    text = " ".join([reach[0], *("-" * (not holds) + term for term, holds in terms.items())])
    found = search(reader, text, reach[1])

    assert numbers(found.newest(limit=500)) == wanted
    assert numbers(found.newest(limit=5, before=100 << COUNTER_BITS)) == [n for n in wanted if n < 100][:5]
    assert numbers(key for key, _ in found.scored(limit=7)) == wanted[:7]
    every_third = [n << COUNTER_BITS | n for n in range(30, 180, 3)]
    assert numbers(found.among(every_third)) == [n for n in wanted if n in range(30, 180, 3)]
    mails = Counter(facts[n].sender for n in wanted)
    unread = Counter(facts[n].sender for n in wanted if facts[n].flags & Flag.UNREAD)
    assert sorted(found.counted("sender")) == [(who, mails[who], unread[who]) for who in sorted(mails)]
    assert found.counted(None) == [("", mails.total(), unread.total())]


def test_a_query_may_have_more_indexed_terms_than_a_join_has_tables(lived_in):
    reader, _ = lived_in
    many = " ".join(f"larger:{60_000 + number}" for number in range(80))
    assert search(reader, many).newest(limit=9) == search(reader, "larger:60000").newest(limit=9) != []


def test_tallies_keep_nothing_of_mail_that_is_gone(tmp_path):
    with store(tmp_path, {1: Fact(), 2: Fact(sender=SENDERS[1])}) as copy, copy.writing() as writer:
        relist(writer, {1: Fact()})
        assert writer.reader.column("SELECT sender FROM tallies", ()) == [SENDERS[0]]


@pytest.fixture(scope="module")
def buried(tmp_path_factory):
    """A few odd mails, among many plain ones: spread out, oldest and newest."""
    odd = Fact(
        frozenset({"Work"}), "red green", "eve@rare.example", "dev.example.org", 90_000, Flag.STARRED.value
    )
    facts = {number: Fact(traits=Trait.BULK, flags=number % 2) for number in range(1, PLAIN_MAILS)}
    facts |= dict.fromkeys(range(1, PLAIN_MAILS, PLAIN_MAILS // 5), odd)
    facts |= dict.fromkeys(range(2, 7), Fact(frozenset({"Archive"})))
    facts |= dict.fromkeys(range(PLAIN_MAILS - 6, PLAIN_MAILS), Fact(body="blue"))
    with store(tmp_path_factory.mktemp("buried"), facts) as copy, copy.reading() as reader:
        yield reader


def with_steps(reader, work):
    """Its result, and how many instructions SQLite ran. A scan takes several for each mail."""
    tens = []
    reader.connection.set_progress_handler(lambda: tens.append(1), 10)
    try:
        return work(), len(tens) * 10
    finally:
        reader.connection.set_progress_handler(None, 0)


@pytest.mark.parametrize(
    "text",
    [
        "is:starred",
        "-is:bulk",
        "larger:60K",
        "list:dev.example.org",
        "domain:rare.example",
        "label:work",
        "red in:archive",
        "red is:unread in:inbox",
        "-red",
        "green is:starred in:work -is:bulk",
    ],
)
def test_a_page_costs_less_than_a_scan(buried, text):
    keys, steps = with_steps(buried, lambda: search(buried, text).newest(limit=5))
    assert len(keys) == 5
    assert steps < PLAIN_MAILS / 2


@pytest.mark.parametrize("text", ["", "in:inbox is:unread", "is:bulk OR domain:rare.example"])
def test_a_count_without_words_reads_no_mail(buried, text):
    groups, steps = with_steps(buried, lambda: search(buried, text).counted("domain"))
    assert sum(mails for _, mails, _ in groups) > PLAIN_MAILS / 3
    assert steps < PLAIN_MAILS / 2


def test_a_count_by_month_sorts_no_mail(buried):
    groups, steps = with_steps(buried, lambda: search(buried, "").counted("month"))
    _, steps_of_a_total = with_steps(buried, lambda: search(buried, "smaller:1G").counted(None))
    assert [mails for _, mails, _ in groups] == [PLAIN_MAILS - 1]
    assert steps < steps_of_a_total
