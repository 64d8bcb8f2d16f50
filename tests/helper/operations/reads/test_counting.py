import time
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api import reads
from helper.api.frames import Audience
from helper.search.groups import narrowed
from helper.search.query import parse_query
from helper.search.tree import Exactly, Mailbox, conjuncts
from tests.support.mails import mail

SENDERS = [
    "ann@example.org",
    "ANN@example.org",
    '"ann@example.org" <ann@mail.example.org>',
    "root@localhost",
    '"a) OR (b"@example.org',
    "none@none",
    "Only A Name",
]
LISTS = ["<dev.example.org>", "Dev <DEV.example.org>", "<x.dev.example.org>", "<none>", '<a"*%41@b>']


@pytest.fixture
def far_east(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EAST-13")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("far_east")
@pytest.mark.parametrize("grouping", ["sender", "domain", "list", "month"])
def test_each_groups_query_selects_exactly_that_group(desk, grouping):
    mails = [
        f"From: {sender}\r\nList-Id: {list_id}\r\n".encode()
        + mail(["tea or", "milk"][row % 2], sender=None, date=datetime(2022, 12, 31, 9 + column, tzinfo=UTC))
        for row, sender in enumerate(SENDERS)
        for column, list_id in enumerate(LISTS)
    ]
    desk.load({"INBOX": [(raw, "") for raw in mails[:9]] + mails[9:20], "Trash": mails[20:25]})
    desk.load({"INBOX": mails[25:]}, "Other", "other@example.net")
    for query in ("", "in:anywhere", "milk OR is:unread", "tea or", "-milk"):
        counts = desk.ask(reads.CountEmails(query, group_by=grouping))
        found = [desk.search(group.query) for group in counts.groups]
        assert len(found) > 1
        assert [(len(rows), sum("unread" in row.flags for row in rows)) for rows in found] == [
            (group.count, group.unread) for group in counts.groups
        ]
        assert sorted(row.id for rows in found for row in rows) == sorted(
            row.id for row in desk.search(query)
        )
        assert counts.total == sum(map(len, found))


def test_the_total_is_exact_and_groups_are_paged_largest_first(desk):
    template = mail("Number NNN", sender="sWHO@example.org")
    many = [template.replace(b"NNN", b"%d" % n).replace(b"WHO", b"%d" % min(n, 30)) for n in range(1_100)]
    desk.load({"INBOX": many})
    assert desk.ask(reads.CountEmails("number")).total == 1_100
    first = desk.ask(reads.CountEmails(group_by="sender"))
    rest = desk.ask(reads.CountEmails(group_by="sender", cursor=first.next_cursor))
    assert first.groups[0] == reads.Group("s30@example.org", 1_070, 0, "from:s30@example.org")
    assert (first.total_groups, len(first.groups), len(rest.groups), rest.next_cursor) == (31, 20, 11, None)
    assert desk.ask(reads.CountEmails(group_by="list")).groups == []
    assert desk.ask(reads.CountEmails(), Audience(accounts=())).total == 0


def test_lists_and_domains_are_matched_whole(desk):
    desk.load({"INBOX": [mail("list", list_id="<dev.example.org>"), mail("plain", sender="b@x.example.org")]})
    assert desk.subjects("list:Dev@example.org") == desk.subjects("domain:@example.org") == ["list"]
    assert desk.subjects("list:none") == ["plain"]
    assert "No mail has the List-Id" in desk.error(reads.CountEmails("list:dev"))
    assert "no *" in desk.error(reads.CountEmails("domain:*.org"))


@given(
    st.sampled_from(["", "a", "OR", "a or", "a and", "from:ann", '27"', "a :", "a -"]),
    st.sampled_from(["sender", "domain", "list"]),
    st.text(max_size=20).map(str.lower) | st.emails().map(str.lower),
)
def test_no_key_acts_as_syntax(query, grouping, key):
    now = datetime.now(UTC)
    *kept, added = conjuncts(parse_query(narrowed(query, grouping, key), now))
    assert kept == list(conjuncts(parse_query(query, now)))
    assert added in (Exactly(grouping, key), Mailbox("from", key))
