import base64
import random

import pytest

from helper.api import reads
from helper.api.frames import Audience
from helper.api.limits import LIMITS
from helper.operations.paging import chars
from helper.store import progress
from helper.store.records import Trait
from tests.support.mails import mail


def test_pages_join_up_to_the_exact_source(desk):
    raw = mail("Café", attachments=[("a.bin", random.Random(1).randbytes(20_000))]) + b"\xff\r\n"
    desk.load({"INBOX": [raw]})
    email_id, pages, offset = desk.one("cafe").id, [], 0
    while offset is not None:
        pages.append(desk.ask(reads.GetRawEmail(email_id, offset)))
        offset = pages[-1].next_offset
    assert base64.b64decode("".join(page.base64 for page in pages), validate=True) == raw
    assert [page.truncated for page in pages] == [True] * (len(pages) - 1) + [False]
    assert all(page.size == len(raw) and chars(page) <= LIMITS.result_chars for page in pages)
    assert "past the mail" in desk.error(reads.GetRawEmail(email_id, len(raw) + 1))
    assert "no email" in desk.error(reads.GetRawEmail(email_id), Audience(accounts=()))


def test_pages_get_on_when_an_error_takes_all_their_room(desk):
    account_id = desk.load({"INBOX": [mail(body="word " * 500)]})
    with desk.mailroom.copies[account_id].writing() as writer:
        progress.mark_error(writer, "Much is wrong. " * 70)
    page = desk.ask(reads.GetRawEmail(desk.one("hello").id, max_chars=1_000))
    assert page.next_offset == len(base64.b64decode(page.base64)) > 0


@pytest.mark.parametrize(
    ("trait", "said"), [(Trait.UNFINISHED, "not been downloaded"), (Trait.OVERSIZED, "larger")]
)
def test_the_start_of_a_large_mail_is_not_given_as_its_source(desk, trait, said):
    account_id = desk.load({"INBOX": [mail()]})
    with desk.mailroom.copies[account_id].writing() as writer, writer.transaction() as connection:
        connection.execute("UPDATE mails SET traits = ?", [trait])
    assert said in desk.error(reads.GetRawEmail(desk.one("hello").id))


def test_headers_come_in_the_form_asked_for(desk):
    desk.load({"INBOX": [mail("Café")]})
    none, raw, parsed, both = (
        desk.ask(reads.GetEmail(desk.one("cafe").id, **asked))
        for asked in ({}, {"headers": "raw"}, {"headers": "parsed"}, {"headers": "both"})
    )
    assert none.headers is none.raw_headers is raw.headers is parsed.raw_headers is None
    assert raw.raw_headers.startswith("Subject: =?utf-8?")
    assert parsed.headers[0] == reads.Header("Subject", "Café")
    assert (both.headers, both.raw_headers, both.headers_truncated) == (
        parsed.headers,
        raw.raw_headers,
        False,
    )


@pytest.mark.parametrize("form", ["raw", "parsed", "both"])
def test_long_headers_are_cut_with_a_flag_and_leave_room_for_the_body(desk, form):
    desk.load({"INBOX": [b'X-Hop: "by" a relay far away\r\n' * 400 + mail(body="word " * 5_000)]})
    email_id = desk.one("hello").id
    email = desk.ask(reads.GetEmail(email_id, headers=form))
    assert chars(email) <= LIMITS.result_chars
    assert email.headers_truncated
    assert len(email.body) > 1_000
    assert not desk.ask(reads.GetEmail(email_id, headers=form, max_chars=100_000)).headers_truncated
