"""Every read tool, through the bridge."""

import base64
from collections.abc import Callable
from datetime import datetime
from functools import partial

from benchmarks import corpus, searches
from benchmarks.client import Caller
from benchmarks.expecting import expect
from benchmarks.questions import dates_of, row_at
from benchmarks.stage import Stage
from benchmarks.tables import BySize, timings_by_size
from benchmarks.timing import Call, Question, time_all
from benchmarks.truth import EVERY, PAGE, Match, Truth, check_mail, exactly, holding
from bridge.protocol import Json


def measure(stage: Stage) -> Json:
    with stage.bridge() as bridge:
        return time_all(lists_and_searches(bridge, stage.truth()) | other_reads(bridge, stage.truth()))


def report(by_size: BySize) -> str:
    return timings_by_size("Through the bridge, ms", by_size)


def search(client: Caller, truth: Truth, draw: searches.Draw, sort: str = "newest") -> Call:
    query, match = draw()
    return Call(
        partial(client.call, "mail_search_emails", query=query, sort=sort, limit=PAGE),
        lambda page: truth.check_page(dates_of(page), match, newest_first=sort == "newest"),
    )


def listing(client: Caller, truth: Truth, match: Match = EVERY, **arguments: object) -> Call:
    ask = partial(client.call, "mail_list_emails", limit=PAGE, **arguments)
    return Call(ask, lambda page: truth.check_page(dates_of(page), match))


def lists_and_searches(client: Caller, truth: Truth) -> dict[str, Question]:
    queries = searches.queries(truth)

    def deep_cursor() -> tuple[str, Match]:
        """One from anywhere in the mailbox, and the mail that lies beyond it."""
        day = corpus.date_of(max(truth.position(), truth.messages // 4))
        page = client.call("mail_search_emails", query=f"before:{day:%Y-%m-%d}", limit=1)
        end = corpus.position_of(dates_of(page)[0])
        return page["next_cursor"], exactly(lambda position: position < end)

    def deep_list() -> Call:
        cursor, beyond = deep_cursor()
        return listing(client, truth, beyond, cursor=cursor)

    def deep_search() -> Call:
        (cursor, beyond), (query, match) = deep_cursor(), queries["a word"]()
        ask = partial(client.call, "mail_search_emails", query=query, cursor=cursor, limit=PAGE)
        return Call(ask, lambda page: truth.check_page(dates_of(page), beyond & match))

    return {
        "List the newest 20": partial(listing, client, truth),
        "List unread mail": partial(listing, client, truth, exactly(corpus.is_unread), unread=True),
        "List a deep page": deep_list,
        **{f"Search for {name}": partial(search, client, truth, draw) for name, draw in queries.items()},
        "Search a deep page": deep_search,
        "Rank a word by relevance": partial(search, client, truth, queries["a word"], "relevance"),
        "Rank a very common word": partial(search, client, truth, queries["a very common word"], "relevance"),
    }


def other_reads(client: Caller, truth: Truth) -> dict[str, Question]:
    def call(tool: str, holds: Callable[[Json], object], **arguments: object) -> Call:
        return Call(partial(client.call, tool, **arguments), lambda answer: expect(holds(answer), answer))

    def of_a_mail(question: Callable[[Json], Call]) -> Question:
        return lambda: question(row_at(client, truth.position()))

    def read(row: Json, **arguments: object) -> Call:
        position = corpus.position_of(datetime.fromisoformat(row["date"]))
        return Call(
            partial(client.call, "mail_get_email", email_id=row["id"], **arguments),
            lambda mail: check_mail(position, datetime.fromisoformat(mail["date"]), mail["body"]),
        )

    def source(row: Json) -> Call:
        def is_mail(page: Json) -> bool:
            return b":" in base64.b64decode(page["base64"])

        return call("mail_get_raw_email", is_mail, email_id=row["id"])

    def thread(row: Json) -> Call:
        def is_its(page: Json) -> bool:
            return {mail["thread_id"] for mail in page["emails"]} == {row["thread_id"]}

        return call("mail_list_thread", is_its, thread_id=row["thread_id"])

    def code(**arguments: object) -> Call:
        def looked(answer: Json) -> bool:
            return answer["found"] or "No mail has arrived" not in answer["reason"]

        return call("mail_extract_otp", looked, max_age_s=10**9, **arguments)

    def count_all(**arguments: object) -> Call:
        return call("mail_count_emails", lambda counts: counts["total"] == truth.messages, **arguments)

    def count_word() -> Call:
        word = truth.words()

        def check(counts: Json) -> None:
            expect(counts["groups"], "no groups")
            truth.check_total(counts["total"], holding(word))

        return Call(partial(client.call, "mail_count_emails", query=word, group_by="sender"), check)

    def has_all(rows: list[Json]) -> bool:
        return bool(rows[0]["messages"] == truth.messages)

    cursor = client.call("mail_wait_for_email", wait_s=0)["next_cursor"]
    return {
        "List accounts": partial(call, "mail_list_accounts", lambda answer: has_all(answer["accounts"])),
        "List folders": partial(call, "mail_list_folders", lambda answer: has_all(answer["folders"])),
        "Read a mail": of_a_mail(read),
        "Read a mail with its headers": of_a_mail(partial(read, headers="both", max_chars=20_000)),
        "Read a mail's source": of_a_mail(source),
        "Read a thread": of_a_mail(thread),
        "Look for a code in a mail": of_a_mail(lambda row: code(email_id=row["id"])),
        "Look for a code in a sender's mail": lambda: code(sender=truth.sender()),
        "Look for arrivals": partial(
            call, "mail_wait_for_email", lambda answer: not answer["emails"], cursor=cursor, wait_s=0
        ),
        "Count all mail": count_all,
        **{
            f"Count all mail by {grouping}": partial(count_all, group_by=grouping)
            for grouping in ("sender", "domain", "list", "month")
        },
        "Count a word by sender": count_word,
    }
