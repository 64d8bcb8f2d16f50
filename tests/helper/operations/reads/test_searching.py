import random
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api import reads
from tests.support.desk import Desk
from tests.support.mails import EPOCH, mail

WORDS = ["red", "green", "blue", "grey", "pink"]
FOLDERS = ["INBOX", "Archive", "Projects", "Trash"]


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    """Two accounts of random mail, and what is true of each mail, newest first."""
    draw = random.Random(7)
    facts = []
    with Desk(tmp_path_factory.mktemp("scanned")) as desk:
        for account in range(2):
            folders = {name: [] for name in FOLDERS}
            for number in range(account, 120, 2):
                fact = {
                    "number": number,
                    "subject": draw.choice(WORDS),
                    "body": draw.choices(WORDS, k=3),
                    "sender": draw.choice(["ann@example.org", "jo.ann@example.org", "me@example.net"]),
                    "folder": draw.choice(FOLDERS),
                    "flags": draw.choice(["", "S", "FS", "F"]),
                }
                facts.append(fact)
                subject, body = f"{fact['subject']} {number}", " ".join(fact["body"])
                raw = mail(subject, body, sender=fact["sender"], minute=number * 24 * 60)
                folders[fact["folder"]].append((raw, fact["flags"]))
            desk.load(folders, name=f"Account {account}")
        yield desk, sorted(facts, key=lambda fact: -fact["number"])


def day(number):
    return (EPOCH + timedelta(days=number)).astimezone().date().isoformat()


TERMS = st.sampled_from(
    [
        *((word, lambda f, word=word: word in (f["subject"], *f["body"])) for word in WORDS),
        ("subject:red", lambda f: f["subject"] == "red"),
        ("body:gre*", lambda f: bool({"green", "grey"} & {*f["body"]})),
        ('"red blue"', lambda f: "red blue" in " ".join(f["body"])),
        ("from:ann@example.org", lambda f: f["sender"] == "ann@example.org"),
        ("from:ann", lambda f: "ann" in f["sender"]),
        ("from:me", lambda f: f["sender"] == "me@example.net"),
        ("is:unread", lambda f: "S" not in f["flags"]),
        ("is:starred", lambda f: "F" in f["flags"]),
        ("in:inbox", lambda f: f["folder"] == "INBOX"),
        ("label:projects", lambda f: f["folder"] == "Projects"),
        (f"after:{day(40)}", lambda f: f["number"] >= 40),
        (f"before:{day(90)}", lambda f: f["number"] < 90),
        ("larger:1M", lambda f: False),
    ]
)
QUERIES = st.recursive(
    TERMS,
    lambda inner: (
        inner.map(lambda a: (f"-({a[0]})", lambda f: not a[1](f)))
        | st.tuples(inner, inner).map(
            lambda p: (f"({p[0][0]} {p[1][0]})", lambda f: p[0][1](f) and p[1][1](f))
        )
        | st.tuples(inner, inner).map(
            lambda p: (f"({p[0][0]} OR {p[1][0]})", lambda f: p[0][1](f) or p[1][1](f))
        )
    ),
    max_leaves=4,
).filter(lambda query: query[0].count("(") < 8)


@given(QUERIES, st.sampled_from(["newest", "relevance"]), st.integers(7, 60))
def test_pages_of_a_search_join_up_to_what_a_naive_scan_finds(scanned, query, sort, limit):
    desk, facts = scanned
    text, holds = query
    wanted = [fact["number"] for fact in facts if holds(fact) and fact["folder"] != "Trash"]
    found, cursor = [], ""
    while cursor is not None:
        page = desk.ask(reads.SearchEmails(text, sort=sort, limit=limit, cursor=cursor))
        assert page.total == len(wanted)
        found += [int(row.subject.split()[1]) for row in page.emails]
        cursor = page.next_cursor
    assert (found if sort == "newest" else sorted(found, reverse=True)) == wanted


@pytest.mark.parametrize(
    ("query", "body", "decoy"),
    [
        ("POL-358", "See pol-358 today", "POL-3589 and 358 POL"),
        ("a@b.com", "Write to A@B.com.", "a com b"),
        ("don't", "I don’t know", "I dont know"),
        ("NOT", "It is not so", "It is so"),
        ("会议", "明天的会议取消了", "开会。议程"),
        ("cafe", "At the Café", "At the cafeteria"),
        ("C++", "I like c++.", "I like C"),
        (
            "https://x.test/a?id=247164",
            "Open https://x.test/a?id=247164 now",
            "Open https://x.test/a?id=2 now",
        ),
    ],
)
def test_punctuation_is_text_and_scripts_and_accents_are_no_obstacle(desk, query, body, decoy):
    desk.load({"INBOX": [mail("hit", "Padding.\n" * 40 + body), mail("decoy", decoy)]})
    row = desk.one(query)
    assert row.subject == "hit"
    assert body.rstrip(".") in row.snippet


def test_spam_and_trash_are_left_out_unless_asked_for(desk):
    desk.load({name: [mail(name, "offer")] for name in ("INBOX", "Junk", "Trash", "Trash.Old")})
    assert desk.subjects("offer") == desk.subjects("offer -in:spam") == ["INBOX"]
    assert desk.subjects("offer in:spam") == ["Junk"]
    assert desk.subjects("offer OR in:spam") == ["Junk", "INBOX"]
    assert desk.subjects("offer", folder_id=desk.folder("Trash").id) == ["Trash"]
    assert len(desk.subjects("offer in:anywhere")) == 4


def test_a_display_name_cannot_pass_for_an_address(desk):
    desk.load({"INBOX": [mail("forged", sender='"Me <me@example.net>" <crook@example.com>')]})
    assert desk.subjects("from:me") == desk.subjects("from:me@example.net") == []
    assert desk.one("from:crook").sender == "Me ‹me@example.net› <crook@example.com>"


def test_traits(desk):
    me = "me@example.net"
    desk.load(
        {
            "INBOX": [
                mail("answered", message_id="<a@x>"),
                mail("only drafted", message_id="<b@x>", cc=me),
                mail("news", list_id="<news.example.org>", attachments=[("a.bin", b"x" * 5000)]),
            ],
            "Sent": [mail("reply", sender=me, in_reply_to="<a@x>")],
            "Drafts": [mail("draft", sender=me, in_reply_to="<b@x>")],
        }
    )
    assert desk.subjects("in:inbox is:unanswered") == ["news", "only drafted"]
    assert (
        desk.subjects("is:bulk") == desk.subjects("has:attachment") == desk.subjects("larger:4k") == ["news"]
    )
    assert desk.subjects("cc:me") == ["only drafted"]
    assert "Taxs" in desk.error(reads.SearchEmails("label:Taxs"))


def test_relevance_puts_a_subject_match_first(desk):
    others = [mail("other") for _ in range(5)]
    desk.load({"INBOX": [mail("Budget", "short"), mail("Notes", "budget " + "filler " * 200), *others]})
    assert desk.subjects("budget") == ["Notes", "Budget"]
    assert desk.subjects("budget", sort="relevance") == ["Budget", "Notes"]


def test_the_total_stops_at_a_thousand_but_paging_does_not(desk):
    template = mail("Number NNN")
    desk.load({"INBOX": [template.replace(b"NNN", b"%d" % number) for number in range(1_100)]})
    ids, cursor = set(), ""
    while cursor is not None:
        page = desk.ask(reads.SearchEmails("number", limit=200, cursor=cursor))
        assert (page.total, page.total_capped) == (1_000, True)
        ids |= {row.id for row in page.emails}
        cursor = page.next_cursor
    assert len(ids) == 1_100
    assert "ranked" in desk.ask(reads.SearchEmails("number", sort="relevance")).incomplete[0].reason
