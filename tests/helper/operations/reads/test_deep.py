import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api import reads, writes
from helper.api.frames import PERSON, Audience
from helper.api.limits import LIMITS
from helper.api.mail_page import IdsAt, ListOrder, Scope
from helper.imap.commands import with_literals
from helper.operations.reads import deep
from helper.search import criteria
from helper.search.query import parse_query
from helper.search.tree import Text
from helper.sync import jobs
from tests.support.maho import wait_for
from tests.support.mails import mail
from tests.support.proxy import Proxy
from tests.support.tripwire import Tripwire


def search(desk, query, audience=PERSON, **arguments):
    return desk.ask(reads.SearchEmails(query, deep=True, **arguments), audience)


def done(desk, query, audience=PERSON, **arguments):
    def attempt():
        result = search(desk, query, audience, **arguments)
        return result.status == "done" and result

    return wait_for(attempt, "the job")


def subjects(result):
    return [row.subject for row in result.emails]


@pytest.fixture
def proxy(desk, dovecot, mailbox, monkeypatch):
    """Before a synced account. Only its server finds `needle`, which is part of a word."""
    monkeypatch.setattr(deep, "LIMITS", LIMITS._replace(deep_wait_s=0.05))
    mailbox.append(mail("hay", "haystackneedles"))
    with Proxy(dovecot.port) as proxy:
        desk.add(mailbox, imap=proxy.url)
        desk.synced()
        wait_for(lambda: proxy.connections == 3, "the check, the pass and the watcher to connect")
        yield proxy


def later(monkeypatch, seconds):
    monkeypatch.setattr(jobs, "time", SimpleNamespace(time=lambda: time.time() + seconds))


def test_a_slow_search_runs_is_joined_and_then_comes_from_the_cache(desk, proxy, monkeypatch):
    proxy.stall()
    first, joined = search(desk, "needle"), search(desk, "needle")
    assert (first.status, joined.status, joined.job_id) == ("running", "running", first.job_id)
    proxy.resume()
    result = done(desk, "needle")
    assert (subjects(result), result.job_id, result.incomplete) == (["hay"], first.job_id, [])
    assert desk.search("needle") == []

    proxy.stall()
    assert search(desk, "needle") == result
    assert search(desk, "needle", Audience(agent="another")).status == "running"
    assert search(desk, "needle", Audience(accounts=())).emails == []
    later(monkeypatch, LIMITS.deep_cache_s + 1)
    assert search(desk, "needle").job_id != first.job_id


def test_the_mail_page_keeps_the_servers_answer_and_follows_the_copy(desk, proxy, monkeypatch):
    scope = Scope(query="needle", deep=True)
    first = desk.ask(ListOrder(scope))
    later(monkeypatch, LIMITS.deep_cache_s + 1)
    again = ListOrder(scope, job_id=first.job_id)
    assert desk.ask(again) == first

    (found,) = desk.ask(IdsAt(first.slots, first.accounts)).ids
    desk.write(writes.MoveMail([found], target="trash", confirm=True))
    assert (desk.ask(again).slots, desk.ask(again).job_id) == (b"", first.job_id)


def test_a_silent_server_times_out_and_a_caller_has_only_so_many_jobs(desk, proxy, monkeypatch):
    proxy.stall()
    for number in range(LIMITS.deep_searches_per_caller):
        assert search(desk, f"hay OR {number}").status == "running"
    assert "running already" in desk.error(reads.SearchEmails("more", deep=True))
    later(monkeypatch, LIMITS.deep_search_s + 1)
    result = search(desk, "hay OR 0")
    assert (result.status, subjects(result)) == ("done", ["hay"])
    assert "did not end" in result.incomplete[0].reason


def test_a_dead_server_is_incomplete_beside_a_live_one(desk, dovecot, mailbox):
    mailbox.append(mail("hay", "haystackneedles"))
    desk.add(mailbox)
    with Proxy(dovecot.port) as proxy:
        dead = desk.add(dovecot.new_mailbox(), imap=proxy.url)
        desk.synced()
    result = done(desk, "needle")
    assert subjects(result) == ["hay"]
    assert {gap.account_id for gap in result.incomplete} == {dead}
    assert "search on the server failed" in result.incomplete[0].reason
    assert "needle" not in desk.log_file.read_text()


def test_the_server_finds_words_and_the_copy_judges_the_rest(desk, dovecot, mailbox):
    mailbox.append(mail("one", "xxcaféxx xxприветxx"), flags=["\\Flagged"])
    mailbox.append(mail("two", "xxcaféxx", attachments=[("a.bin", b"x")]), "Archive")
    mailbox.append(mail("junk", "xxcaféxx"), "Trash")
    with Tripwire(dovecot) as tripwire:
        desk.add(mailbox, imap=tripwire.url)
        desk.synced()
        for query, expected in {
            "café": ["two", "one"],
            "café -(привет OR subject:nothing)": ["two"],
            "café has:attachment": ["two"],
            "café is:starred is:unread from:ann@example.org larger:1 after:2024-01-01 before:2025-01-01": [
                "one"
            ],
            "café in:trash": ["junk"],
            "café in:anywhere": ["junk", "two", "one"],
            '"x\r\nA1 DELETE Archive\r\n\\"': [],
            "": ["two", "one"],
        }.items():
            result = done(desk, query)
            assert (subjects(result), result.incomplete) == (expected, []), query
        assert subjects(done(desk, "café", folder_id=desk.folder("Archive").id)) == ["two"]

        assert "sort=relevance" in done(desk, "café", sort="relevance").incomplete[0].reason

        tripwire.refuse(b"CHARSET")
        assert "was not searched" in done(desk, "привет").incomplete[0].reason
        assert subjects(done(desk, "xxcaf")) == ["two", "one"]


def test_matches_that_sync_has_not_fetched_are_downloaded(desk, dovecot, mailbox):
    desk.add(mailbox)
    desk.synced()
    template = mail("Number NNN")
    many = (template.replace(b"NNN", b"%d." % number) for number in range(2_100))
    mailbox.deliver_many(many, "Unseen")
    assert subjects(done(desk, 'subject:"number 7." OR subject:"number 2099."')) == [
        "Number 2099.",
        "Number 7.",
    ]
    result = done(desk, "subject:umbe")
    assert (result.total, result.total_capped) == (LIMITS.search_total, True)
    assert "newest" in result.incomplete[0].reason


def test_a_change_does_not_wait_for_a_search_or_open_another_connection(desk, mailbox, proxy):
    with mailbox.client() as client:
        for number in range(40):
            client.create_folder(f"Folder {number}")
    mailbox.append(mail("last", "haystackneedles"), "Archive")
    email_id, before = desk.one("hay").id, proxy.connections
    proxy.delay_s = 0.1
    search(desk, "needle")
    wait_for(lambda: proxy.connections > before, "the search to connect")
    assert desk.write(writes.FlagMail(email_ids=[email_id], starred=True)).done == 1
    assert search(desk, "needle").status == "running"
    proxy.delay_s = 0
    assert subjects(done(desk, "needle")) == ["last", "hay"]
    assert proxy.connections == before + 1


def test_text_goes_to_the_server_as_it_was_typed():
    query = parse_query('from:Łódź -("C++ Straße" OR b*)', datetime.now(UTC))
    assert criteria.of_words(query) == '(FROM "Łódź" NOT OR TEXT "C++ Straße" TEXT "b")'


@given(st.text() | st.text('"\\\r\n\0é {1}'))
def test_no_text_ends_a_command_or_misstates_a_literal(text):
    first, *rest = with_literals(criteria.of_words(Text(None, "", typed=text)))
    assert not set(b"\r\n\0") & set(b"".join([first, *rest]))
    assert first.isascii()
    if rest:
        assert first == b"TEXT {%d}" % len(*rest)
