"""The reads that are timed. Words and mails are drawn from the mailbox."""

import random
import re

CALLS = 100
SLOW_CALLS = 10
COMMON_WORDS = ["the", "to", "and", "of", "is", "in", "that", "it", "for", "you"]


def cases(bridge, seed):
    """{name: (tool, the arguments of each call)}"""
    draw = random.Random(seed)
    rows, cursors, cursor = [], [], ""
    while cursor is not None:
        page = bridge.call("mail_list_emails", limit=200, cursor=cursor)
        rows += draw.sample(page["emails"], min(20, len(page["emails"])))
        cursors.append(cursor)
        cursor = page["next_cursor"]

    def sample():
        return draw.choices(rows, k=CALLS)

    def words(count):
        while True:
            body = bridge.call("mail_get_email", email_id=draw.choice(rows)["id"])["body"]
            if found := re.findall(" ".join([r"\b[a-z]{4,}\b"] * count), body):
                return draw.choice(found)

    def address(row):
        return re.findall(r"[\w.+-]+@[\w-]+\.[\w.-]+", f"nobody@example.org {row['from']}")[-1]

    def searches(query, **extra):
        return "mail_search_emails", [{"query": query(), **extra} for _ in range(CALLS)]

    def counts(grouping):
        return "mail_count_emails", [{"group_by": grouping}] * SLOW_CALLS

    arrival = bridge.call("mail_wait_for_email", wait_s=0)["next_cursor"]
    return {
        "List accounts": ("mail_list_accounts", [{}] * CALLS),
        "List folders": ("mail_list_folders", [{}] * CALLS),
        "List the newest 20": ("mail_list_emails", [{}] * CALLS),
        "List a deep page": ("mail_list_emails", [{"cursor": c} for c in draw.choices(cursors, k=CALLS)]),
        "Read a mail": ("mail_get_email", [{"email_id": row["id"]} for row in sample()]),
        "Read a mail with its headers": (
            "mail_get_email",
            [{"email_id": row["id"], "headers": "both"} for row in sample()],
        ),
        "Read a mail's source": ("mail_get_raw_email", [{"email_id": row["id"]} for row in sample()]),
        "Read a thread": ("mail_list_thread", [{"thread_id": row["thread_id"]} for row in sample()]),
        "Code from a sender": ("mail_extract_otp", [{"sender": address(row)} for row in sample()]),
        "Code from a mail": ("mail_extract_otp", [{"email_id": row["id"]} for row in sample()]),
        "Search a word": searches(lambda: words(1)),
        "Search two words": searches(lambda: words(2)),
        "Search a phrase": searches(lambda: f'"{words(2)}"'),
        "Search a very common word": searches(lambda: draw.choice(COMMON_WORDS)),
        "Search a prefix": searches(lambda: f"{words(1)[:4]}*"),
        "Search by sender": searches(lambda: f"from:{address(draw.choice(rows))}"),
        "Search with filters": searches(lambda: f"{words(1)} is:unread in:inbox -is:bulk"),
        "Search a negation alone": searches(lambda: f"-{words(1)}"),
        "Search by relevance": searches(lambda: words(1), sort="relevance"),
        "Count all mail": ("mail_count_emails", [{}] * CALLS),
        "Count a word by sender": (
            "mail_count_emails",
            [{"query": words(1), "group_by": "sender"} for _ in range(CALLS)],
        ),
        **{f"Count all mail by {name}": counts(name) for name in ("sender", "domain", "list", "month")},
        "Look for arrivals": ("mail_wait_for_email", [{"cursor": arrival, "wait_s": 0}] * CALLS),
    }
