"""Searches, lists and counts agree with a plain model of two accounts, whatever is done to their mail."""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta

import pytest

from helper.api import reads, writes
from helper.api.flags import Flag
from helper.api.ids import Kind
from helper.store import conditions, places, subsets
from helper.store.intake.mails import drop_placeless
from helper.store.work import journal
from helper.store.work.reflecting import reflect_journal
from helper.store.work.tasks import Change
from tests.support.desk import Desk
from tests.support.mails import EPOCH, mail

ME = "me@example.net"
SENDERS = ["ann@example.org", "bob@example.org", "ann@sub.example.org", ME]
FOLDERS = ["INBOX", "INBOX", "Work", "Sent", "Archive", "Junk", "Trash"]
JUNK = {"Junk", "Trash"}
MAILS, ROUNDS, QUERIES = 40, 4, 25


@dataclass
class Fact:
    subject: str
    account: str
    day: int
    thread: int
    words: list
    sender: str
    list_id: str
    folders: set
    unread: bool
    starred: bool = False
    labels: set = field(default_factory=set)
    id: str = ""

    def raw(self):
        return mail(
            self.subject,
            " ".join(self.words),
            sender=self.sender,
            date=EPOCH + timedelta(days=self.day),
            references=f"<thread{self.thread}@example.org>",
            list_id=f"<{self.list_id}>" if self.list_id else None,
        )

    def group(self, grouping):
        month = f"{(EPOCH + timedelta(days=self.day)).astimezone():%Y-%m}"
        keys = {"sender": self.sender, "domain": self.sender.partition("@")[2], "list": self.list_id}
        return keys.get(grouping, month)


class World:
    def __init__(self, desk, draw):
        self.desk, self.draw, self.facts = desk, draw, []
        for name in ("one", "two"):
            self._load(name)
        self.folder_ids = {(f.account_id, f.name): f.id for f in desk.ask(reads.ListFolders()).folders}
        ids = {row.subject: row.id for row in desk.search()}
        for fact in self.facts:
            fact.id = ids[fact.subject]
        # These stay as they are, so that every name in a query is known.
        self.changeable = [fact for fact in self.facts if fact.day >= 2]
        self._relabel(self.facts[0], "later")

    def _load(self, name):
        draw, folders = self.draw, {folder: [] for folder in FOLDERS}
        # Both accounts have mail of the same second.
        facts = [
            Fact(
                f"{name}{day}",
                "",
                day,
                draw.randrange(12),
                draw.sample(["red", "green", "blue", "black"], 2),
                draw.choice(SENDERS),
                draw.choice(["", "", "dev.example.org"]) if day else "dev.example.org",
                set(draw.sample(FOLDERS, draw.choice([1, 1, 2]))) if day != 1 else set(FOLDERS),
                draw.random() < 0.5,
            )
            for day in range(MAILS)
        ]
        for fact in facts:
            raw = fact.raw()
            for folder in fact.folders:
                folders[folder].append((raw, "" if fact.unread else "S"))
        account = self.desk.load(folders, name, ME)
        for fact in facts:
            fact.account = account
        self.facts += facts

    def change(self, *, pending):
        """A pending change stays in the journal, as it does while a server is out of reach."""
        for fact in self.draw.sample([fact for fact in self.changeable if fact.folders], 8):
            source, to = self.draw.choice(sorted(fact.folders)), self.draw.choice(FOLDERS)
            match "pending" if pending else self.draw.choice(["flag", "label", "move", "delete"]):
                case "flag":
                    fact.unread, fact.starred = not fact.unread, not fact.starred
                    self.desk.write(writes.FlagMail([fact.id], read=not fact.unread, starred=fact.starred))
                case "label":
                    self._relabel(fact, self.draw.choice(["later", "work"]))
                case "move":
                    query = f"subject:{fact.subject} in:{source}"
                    self.desk.write(
                        writes.MoveMail([], query, self.folder_ids[fact.account, to], confirm=True)
                    )
                    fact.folders = fact.folders - {source} | {to}
                case "delete":
                    with self._copy(fact).writing() as writer:
                        places.remove(writer, self._folder(fact, source), 0, [Kind.EMAIL.read(fact.id)[1]])
                        if self.draw.random() < 0.5:
                            drop_placeless(writer)
                    fact.folders.remove(source)
                case "pending":
                    self._journal(fact, source, to)

    def _journal(self, fact, source, to):
        bits = {"clear_flags" if fact.unread else "set_flags": Flag.UNREAD.value}
        route = {"source": self._folder(fact, source), "destination": self._folder(fact, to)}
        with self._copy(fact).work.transaction() as connection:
            journal.append(connection, "test", [Change(Kind.EMAIL.read(fact.id)[1], **bits, **route)])
        with self._copy(fact).writing() as writer:
            reflect_journal(writer)
        fact.unread, fact.folders = not fact.unread, fact.folders - {source} | {to}

    def _relabel(self, fact, label):
        way = "remove_labels" if label in fact.labels else "add_labels"
        self.desk.write(writes.FlagMail([fact.id], **{way: [label]}))
        fact.labels ^= {label}

    def _copy(self, fact):
        return self.desk.mailroom.copies[fact.account]

    def _folder(self, fact, name):
        return Kind.FOLDER.read(self.folder_ids[fact.account, name])[1]

    def is_answered(self, fact):
        return any(
            (later.account, later.thread) == (fact.account, fact.thread)
            and later.day > fact.day
            and later.folders - {"Junk"}
            and later.folders != JUNK
            and (later.sender == ME or ("Sent" in later.folders and "INBOX" not in later.folders))
            for later in self.facts
        )

    def query(self, depth=2, wanted=True):
        """Its text, whether it holds of a mail, and the folders of junk that it reaches into."""
        shape = self.draw.choice(["term", "not", " ", " ", " OR "]) if depth else "term"
        if shape == "term":
            text, holds = self.draw.choice(list(self._terms().items()))
            reach = {"in:spam": {"Junk"}, "in:trash": {"Trash"}, "in:anywhere": JUNK}
            return text, holds, reach.get(text, set()) if wanted else set()
        if shape == "not":
            text, holds, reach = self.query(depth - 1, not wanted)
            return f"-({text})", lambda fact: not holds(fact), reach
        texts, tests, reaches = zip(*(self.query(depth - 1, wanted) for _ in range(2)), strict=True)
        join = all if shape == " " else any
        return f"({shape.join(texts)})", lambda fact: join(t(fact) for t in tests), set().union(*reaches)

    def _terms(self):
        middle = EPOCH + timedelta(days=MAILS // 2)
        return {
            "red": lambda f: "red" in f.words,
            "bl*": lambda f: bool({"blue", "black"} & set(f.words)),
            '"green blue"': lambda f: f.words == ["green", "blue"],
            "from:me": lambda f: f.sender == ME,
            "from:=ann%40example.org": lambda f: f.sender == SENDERS[0],
            "domain:example.org": lambda f: f.sender in SENDERS[:2],
            "list:dev.example.org": lambda f: bool(f.list_id),
            "is:bulk": lambda f: bool(f.list_id),
            "is:unread": lambda f: f.unread,
            "is:read": lambda f: not f.unread,
            "is:starred": lambda f: f.starred,
            "is:unanswered": lambda f: not self.is_answered(f),
            "in:inbox": lambda f: "INBOX" in f.folders,
            "in:sent": lambda f: "Sent" in f.folders,
            "in:spam": lambda f: "Junk" in f.folders,
            "in:trash": lambda f: "Trash" in f.folders,
            "in:anywhere": lambda f: True,
            "label:later": lambda f: "later" in f.labels,
            "label:work": lambda f: "work" in f.labels or "Work" in f.folders,
            f"after:{middle.timestamp():.0f}": lambda f: f.day >= MAILS // 2,
            f"before:{middle.timestamp():.0f}": lambda f: f.day < MAILS // 2,
        }

    def pages(self, request_type, rows="emails", **arguments):
        found, cursor, totals = [], "", set()
        while cursor is not None:
            page = self.desk.ask(request_type(**arguments, cursor=cursor, limit=self.draw.choice([3, 25])))
            found += getattr(page, rows)
            cursor = page.next_cursor
            totals.add(page.total)
        (total,) = totals
        return found, total


def check_rows(pages, facts):
    """Newest first, each once."""
    rows, total = pages
    by_id = {fact.id: fact for fact in facts}
    assert sorted(row.id for row in rows) == sorted(by_id)
    assert total == len(facts)
    assert [by_id[row.id].day for row in rows] == sorted((fact.day for fact in facts), reverse=True)
    assert ["unread" in row.flags for row in rows] == [by_id[row.id].unread for row in rows]
    return rows


def check_query(world):
    text, holds, reach = world.query()
    matches = [fact for fact in world.facts if fact.folders and holds(fact)]
    found = [fact for fact in matches if fact.folders - (JUNK - reach)]
    check_rows(world.pages(reads.SearchEmails, query=text), found)
    ranked, _ = world.pages(reads.SearchEmails, query=text, sort="relevance")
    assert sorted(row.id for row in ranked) == sorted(fact.id for fact in found)

    (account, name), folder_id = world.draw.choice(list(world.folder_ids.items()))
    within = [fact for fact in matches if fact.account == account and name in fact.folders]
    # Only the folder's own account is asked for the names.
    if "later" not in text:
        rows = check_rows(world.pages(reads.SearchEmails, query=text, folder_id=folder_id), within)
        assert {row.folder_id for row in rows} <= {folder_id}

    grouping = world.draw.choice(["sender", "domain", "list", "month"])
    groups, total = world.pages(reads.CountEmails, "groups", query=text, group_by=grouping)
    mails = Counter(fact.group(grouping) for fact in found if fact.group(grouping))
    unread = Counter(fact.group(grouping) for fact in found if fact.unread)
    assert total == len(found)
    assert {g.key: (g.count, g.unread) for g in groups} == {key: (mails[key], unread[key]) for key in mails}
    for group in groups[:1]:
        assert world.desk.ask(reads.CountEmails(group.query)).total == group.count


def check_lists(world):
    inboxes = [fact for fact in world.facts if "INBOX" in fact.folders]
    check_rows(world.pages(reads.ListEmails), inboxes)
    assert world.desk.ask(reads.InboxSummary()).total_unread == sum(fact.unread for fact in inboxes)
    for (account, name), folder_id in world.folder_ids.items():
        unread = [f for f in world.facts if f.account == account and name in f.folders and f.unread]
        check_rows(world.pages(reads.ListEmails, folder_id=folder_id, unread=True), unread)


# Past `FEW` mails, a folder or a sender is searched in another way.
@pytest.mark.parametrize(("seed", "few"), [(1, conditions.FEW), (2, 5)])
def test_reads_agree_with_the_model(tmp_path, monkeypatch, seed, few):
    monkeypatch.setattr(conditions, "FEW", few)
    monkeypatch.setattr(subsets, "FEW", few)
    with Desk(tmp_path) as desk:
        world = World(desk, random.Random(seed))
        for number in range(1, ROUNDS + 1):
            world.change(pending=number == ROUNDS)
            check_lists(world)
            for _ in range(QUERIES):
                check_query(world)
