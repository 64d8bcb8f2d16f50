"""Mail that the corpus lacks: a long thread, heavy HTML and attachments."""

import itertools
from collections.abc import Iterator
from functools import partial

from benchmarks.client import Bridge
from benchmarks.corpus import DATA
from benchmarks.expecting import expect
from benchmarks.stage import Stage
from benchmarks.tables import BySize, spread, table
from benchmarks.timing import Call, Question, time_all
from benchmarks.truth import Truth
from bridge.protocol import Json
from tests.support import documents
from tests.support.mails import mail

REPLIES = 300
QUOTED_REPLIES = 20


def measure(stage: Stage) -> Json:
    mailbox = stage.dovecot.new_mailbox()
    code = mail("Sign in", "Your verification code is 482913.", sender="login@shop.example")
    mailbox.deliver_many([*_thread(stage.truth()), *_newsletters(), _with_attachments(), code])
    with stage.new_maho("heavy", mailbox) as maho:
        maho.start()
        with Bridge(maho) as bridge:
            bridge.until_synced()
            return time_all(_questions(bridge))


def report(by_size: BySize) -> str:
    return table(["Through the bridge", "ms"], [[n, spread(t)] for n, t in by_size[max(by_size)].items()])


def _questions(bridge: Bridge) -> dict[str, Question]:
    def question(tool: str, wanted: str, **arguments: object) -> Question:
        ask = partial(bridge.call, tool, **arguments)
        return partial(Call, ask, lambda answer: expect(wanted in str(answer), f"no {wanted!r}"))

    def id_of(subject: str) -> str:
        return str(bridge.call("mail_search_emails", query=f"subject:{subject}")["emails"][0]["id"])

    def deep_search() -> Call:
        # The same query again would be answered from the last one's job.
        query = f"colophon -zq{next(searches)}"
        return question("mail_search_emails", newsletter, query=query, deep=True)()

    searches = itertools.count()
    thread, newsletter, files = id_of("planning"), id_of("newsletter"), id_of("files")
    cursor = ""
    while further := bridge.call("mail_list_thread", email_id=thread, cursor=cursor)["next_cursor"]:
        cursor = further
    attachments = {
        f"Read {row['filename']}": question(
            "mail_get_attachment", "Entry 0", email_id=files, attachment_id=row["id"]
        )
        for row in bridge.call("mail_get_email", email_id=files)["attachments"]
    }
    return {
        f"Read a thread of {REPLIES}, first page": question("mail_list_thread", "Reply 0.", email_id=thread),
        f"Read a thread of {REPLIES}, last page": question(
            "mail_list_thread", f"Reply {REPLIES - 1}.", email_id=thread, cursor=cursor
        ),
        "Read heavy HTML as text": question("mail_get_email", "Issue", email_id=newsletter),
        "Read heavy HTML as HTML": question("mail_get_email", "<td", email_id=newsletter, format="html"),
        "Search heavy HTML": question("mail_search_emails", "Colophon", query="colophon"),
        **attachments,
        "Search in attachments": question("mail_search_emails", files, query='"entry 42"'),
        "Get a code": question("mail_extract_otp", "482913", sender="shop.example"),
        "Search on the server": deep_search,
    }


def _thread(truth: Truth) -> Iterator[bytes]:
    """Each reply quotes those before it."""
    texts: list[str] = []
    for number in range(REPLIES):
        quotes = [f"{'>' * depth} {text}" for depth, text in enumerate(texts[: -QUOTED_REPLIES - 1 : -1], 1)]
        texts.append(f"Reply {number}. {' '.join(truth.words(2) for _ in range(20))}")
        yield mail(
            "Re: planning",
            "\n\n".join([texts[-1], *quotes]),
            message_id=f"<reply{number}@example.org>",
            in_reply_to=f"<reply{number - 1}@example.org>",
        )


def _newsletters() -> list[bytes]:
    """Each is every public template in a row, about 250 KB."""
    html = "".join(file.read_text() for file in sorted((DATA / "html").glob("*.html")))
    return [mail("Newsletter", "", html=f"<p>Issue {n}</p>{html}<p>Colophon</p>") for n in range(20)]


def _with_attachments() -> bytes:
    entries = [f"Entry {number}" for number in range(2_000)]
    files = {
        "a 50-page.pdf": documents.pdf(*map(documents.line, entries[:50])),
        "a 2000-line.docx": documents.word("\n".join(entries)),
        "a 2000-row.xlsx": documents.workbook(*([entry, 1.5] for entry in entries)),
    }
    return bytes(mail("Files", attachments=files.items()))
