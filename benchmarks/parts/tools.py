"""Every read tool, through the bridge."""

import base64
from datetime import datetime
from functools import partial

from benchmarks import corpus, searches, timing
from benchmarks.client import expect
from benchmarks.questions import dates_of, forever, row_at
from benchmarks.tables import timings_by_size
from benchmarks.timing import Call
from benchmarks.truth import EVERY, PAGE, check_mail, exactly, holding


def measure(stage):
    with stage.bridge() as bridge:
        return time_all(lists_and_searches(bridge, stage.truth()) | other_reads(bridge, stage.truth()))


def report(by_size):
    return timings_by_size("Through the bridge, ms", by_size)


def time_all(questions):
    return {name: timing.measure(forever(question)) for name, question in questions.items()}


def search(client, truth, draw, sort="newest"):
    query, match = draw()
    return Call(
        partial(client.call, "mail_search_emails", query=query, sort=sort, limit=PAGE),
        lambda page: truth.check_page(dates_of(page), match, newest_first=sort == "newest"),
    )


def listing(client, truth, match=EVERY, **arguments):
    ask = partial(client.call, "mail_list_emails", limit=PAGE, **arguments)
    return Call(ask, lambda page: truth.check_page(dates_of(page), match))


def lists_and_searches(client, truth):
    """{name: a function that draws a Call}"""
    queries = searches.queries(truth)

    def deep_cursor():
        """One from anywhere in the mailbox, and the mail that lies beyond it."""
        day = corpus.date_of(max(truth.position(), truth.messages // 4))
        page = client.call("mail_search_emails", query=f"before:{day:%Y-%m-%d}", limit=1)
        end = corpus.position_of(dates_of(page)[0])
        return page["next_cursor"], exactly(lambda position: position < end)

    def deep_list():
        cursor, beyond = deep_cursor()
        return listing(client, truth, beyond, cursor=cursor)

    def deep_search():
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


def other_reads(client, truth):
    def call(tool, holds, **arguments):
        return Call(partial(client.call, tool, **arguments), lambda answer: expect(holds(answer), answer))

    def of_a_mail(question):
        return lambda: question(row_at(client, truth.position()))

    def read(row, **arguments):
        position = corpus.position_of(datetime.fromisoformat(row["date"]))
        return Call(
            partial(client.call, "mail_get_email", email_id=row["id"], **arguments),
            lambda mail: check_mail(position, datetime.fromisoformat(mail["date"]), mail["body"]),
        )

    def source(row):
        def is_mail(page):
            return b":" in base64.b64decode(page["base64"])

        return call("mail_get_raw_email", is_mail, email_id=row["id"])

    def thread(row):
        def is_its(page):
            return {mail["thread_id"] for mail in page["emails"]} == {row["thread_id"]}

        return call("mail_list_thread", is_its, thread_id=row["thread_id"])

    def code(**arguments):
        def looked(answer):
            return answer["found"] or "No mail has arrived" not in answer["reason"]

        return call("mail_extract_otp", looked, max_age_s=10**9, **arguments)

    def count_all(**arguments):
        return call("mail_count_emails", lambda counts: counts["total"] == truth.messages, **arguments)

    def count_word():
        word = truth.words()

        def check(counts):
            expect(counts["groups"], "no groups")
            truth.check_total(counts["total"], holding(word))

        return Call(partial(client.call, "mail_count_emails", query=word, group_by="sender"), check)

    def has_all(rows):
        return rows[0]["messages"] == truth.messages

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
