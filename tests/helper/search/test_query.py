import time
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.search.operators import OPERATORS
from helper.search.query import parse_query
from helper.search.tree import (
    And,
    Before,
    InFolder,
    Label,
    Larger,
    Mailbox,
    Not,
    Or,
    Since,
    Smaller,
    Text,
    Trait,
)
from helper.search.words import tokens

NOW = datetime(2025, 3, 31, 12, tzinfo=UTC)
A, B, C = (Text(None, word) for word in "abc")
ANN = Mailbox("from", "ann@x.test")


def parse(text):
    return parse_query(text, NOW)


def utc(*parts):
    return int(datetime(*parts, tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    ("query", "tree"),
    [
        (" \n", And(())),
        ("a AND b", And((A, B))),
        ("a b OR c", And((A, Or((B, C))))),
        ("(a b) OR(c)", Or((And((A, B)), C))),
        ("{a b} c", And((Or((A, B)), C))),
        ("-(a b)", Not(And((A, B)))),
        ("-a OR b", Or((Not(A), B))),
        ("a or b", And((A, Text(None, "or"), B))),
        (
            "is:bulk or is:starred and has:attachment",
            And((Or((Trait("bulk"), Trait("starred"))), Trait("attachment"))),
        ),
        ("a - b & c :) 🎉 ()", And((A, B, C))),
        ("+a", A),
        ("“Two  Words”", Text(None, "two words")),
        ('"two wor"*', Text(None, "two wor", prefix=True)),
        ("Café*", Text(None, "cafe", prefix=True)),
        ('"from:a OR"', Text(None, "from:a or")),
        ('27"', Text(None, "27")),
        ("C++", Text(None, "c + +")),
        ('SUBJECT:"two words"', Text("subject", "two words")),
        ("from:(a OR -b)", Or((Text("from", "a"), Not(Text("from", "b"))))),
        ("body:(a) b", And((Text("body", "a"), B))),
        ("filename:*.pdf", Text("filename", "*.pdf")),
        ("to:Me", Mailbox("to", None)),
        ("from:Ann@X.test", ANN),
        ("from:<ann@x.test>", ANN),
        ('from:"Lee, Ann <ann@x.test>"', ANN),
        ('from:"Lee, Ann" <ann@x.test>', ANN),
        ("from:Ann Lee <ann@x.test> a", And((ANN, A))),
        ("from:(me OR Ann <ann@x.test>)", Or((Mailbox("from", None), ANN))),
        ("from:ann@x.test,bob@x.test", Or((ANN, Mailbox("from", "bob@x.test")))),
        ("from:@x.test", Text("from", "@x.test")),
        ("from:ann@x.te*", Text("from", "ann@x.te", prefix=True)),
        ("Is:Read", Not(Trait("unread"))),
        ("in:Anywhere", InFolder(None)),
        ('in:"Work/Big Plans"', InFolder("Work/Big Plans")),
        ("label:$Todo", Label("$Todo")),
        ("larger:1.5MB smaller:200", And((Larger(1_572_864), Smaller(200)))),
        ("after:1700000000", Since(1_700_000_000)),
        ("newer_than:7d", Since(utc(2025, 3, 24, 12))),
        ("newer_than:12H", Since(utc(2025, 3, 31))),
        ("older_than:1m", Before(utc(2025, 2, 28, 12))),
        ("older_than:2y", Before(utc(2023, 3, 31, 12))),
    ],
)
def test_trees(query, tree):
    assert parse(query) == tree


@pytest.mark.parametrize(
    "word",
    [
        *("NOT", "ORDER", "don't", "POL-358", "a@b.com", "Re:", "10:30", "ticket:42", "Date:", "--force"),
        *("https://x.test/wiki/Tea_(meal)?a=1&from:b", "file:///tmp/a", "mailto:a@b.com", "main()"),
    ],
)
def test_plain_text(word):
    assert parse(word) == Text(None, word.lower())
    assert parse(f"(a OR {word})") == Or((A, Text(None, word.lower())))


def test_a_connective_alone_is_a_word():
    assert parse("OR") == Text(None, "or")


@pytest.fixture
def new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


def test_days_start_at_local_midnight_on_both_sides_of_a_clock_change(new_york):
    tree = parse_query("after:2025-03-09 before:2025/3/10", NOW.astimezone())
    assert tree == And((Since(utc(2025, 3, 9, 5)), Before(utc(2025, 3, 10, 4))))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("is:foo", "is:foo.*unread"),
        ("has:drive", "has:drive.*attachment"),
        ("before:yesterday", "yesterday.*YYYY-MM-DD"),
        ("after:01/02/2025", "01/02/2025"),
        ("after:2025-02-30", "2025-02-30"),
        ("after:0000-01-01", "0000-01-01"),
        ("newer_than:7", "7d"),
        ("newer_than:0d", "0d"),
        ("older_than:999999y", "999999y"),
        ("older_than:999999d", "999999d"),
        ("larger:x", "larger:x.*10M"),
        ("larger:99999999999G", "99999999999G"),
        ("from:", "from:.*no value"),
        ("from: ann", "from:.*no value"),
        ('in:""', "in:.*no value"),
        ("subject:()", "subject:.*no letters"),
        ("subject:!!", "!!.*no letters"),
        ('a "b c', "b c.*never closed"),
        ("(a OR b", "never closed"),
        ("{a b)", "never closed"),
        ("a b)", "closes nothing"),
        ("a OR", "OR needs"),
        ("AND a", "AND needs"),
        ("a OR OR b", "OR needs"),
        ("*", "empty query"),
        ('a "?"', "no letters"),
        ("a OR &", "&.*no letters"),
        ("a -🎉", "no letters"),
        ("from:a | from:b", "no letters"),
        ("bcc:ann", "bcc:.*to: or cc:"),
        ("-category:social", "category:.*is:bulk"),
        ("form:bob", "form:.*from:"),
        ("newer-than:7d", "newer_than:"),
        pytest.param("a" * (LIMITS.query_chars + 1), "characters", id="long"),
        pytest.param("a " * (LIMITS.query_terms + 1), "terms", id="wide"),
        pytest.param("(" * LIMITS.query_chars, "deep", id="deep"),
    ],
)
def test_errors_name_the_cause(query, message):
    with pytest.raises(MailError, match=message):
        parse(query)


def test_a_query_may_reach_the_limits():
    depth, terms = LIMITS.query_depth, LIMITS.query_terms
    assert parse("(" * depth + "a " * terms + ")" * depth) == And((A,) * terms)


def leaves(node):
    if isinstance(node, And | Or):
        return [leaf for operand in node.operands for leaf in leaves(operand)]
    return leaves(node.operand) if isinstance(node, Not) else [node]


PIECES = [*'(){}"“-+*:<>, \0\ud800é会', " ", "OR", "AND", "or", "me", "a", "a@x.test", "7d", "9999-12-31"]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(PIECES + [f"{name}:" for name in OPERATORS])).map("".join))
def test_any_string_gives_a_searchable_tree_or_an_error(query):
    try:
        tree = parse(query)
    except MailError:
        return
    for leaf in leaves(tree):
        if isinstance(leaf, Text):
            assert tokens(leaf.words)
            assert not set(leaf.words) & set('"\0')
