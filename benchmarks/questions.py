"""The same questions, for any program. A subclass asks them in its own way, and reads its answers."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from benchmarks import corpus
from benchmarks.client import Bridge, Caller, Client
from benchmarks.expecting import expect
from benchmarks.timing import Call, Timings, time_all
from benchmarks.truth import EVERY, PAGE, Match, Truth, check_mail, holding, sent_by
from bridge.protocol import Json
from tests.support.dovecot import SPECIAL_FOLDERS
from tests.support.maho import Maho

NEWEST, BODIES, SENDER = "List the newest 20", "Search bodies", "Search by sender"
READ, FOLDERS, START = "Read one mail", "List folders", "Start, and list tools"
# Its tags, which a bare word matches too, and an operator.
_SPECIAL_TO_NOTMUCH = ("inbox", "unread", "attachment", "signed", "encrypted", "near")


def dates_of(page: Json) -> list[datetime]:
    return [datetime.fromisoformat(row["date"]) for row in page["emails"]]


class Program(ABC):
    name: str
    lists_threads = False

    @abstractmethod
    def newest(self) -> object: ...

    @abstractmethod
    def with_word(self, word: str) -> object: ...

    @abstractmethod
    def from_sender(self, address: str) -> object: ...

    def dates(self, answer: Any) -> list[datetime]:
        return dates_of(answer)

    def timings(self, truth: Callable[[], Truth], without: Collection[str] = ()) -> Timings:
        asked = {work: question for work, question in self.questions().items() if work not in without}
        return time_all({work: partial(question, truth()) for work, question in asked.items()})

    def questions(self) -> dict[str, Callable[[Truth], Call]]:
        return {NEWEST: self._newest, BODIES: self._bodies, SENDER: self._sender}

    def _newest(self, truth: Truth) -> Call:
        return self._page(truth, self.newest, EVERY)

    def _bodies(self, truth: Truth) -> Call:
        word = next(word for word in iter(truth.words, None) if word not in _SPECIAL_TO_NOTMUCH)
        return self._page(truth, partial(self.with_word, word), holding(word))

    def _sender(self, truth: Truth) -> Call:
        address = truth.sender()
        return self._page(truth, partial(self.from_sender, address), sent_by(address))

    def _page(self, truth: Truth, ask: Callable[[], object], match: Match) -> Call:
        return Call(ask, lambda page: truth.check_page(self.dates(page), match, threads=self.lists_threads))


class Server(Program):
    """One that speaks MCP over stdio."""

    def __init__(self) -> None:
        self.client = self.start()

    @abstractmethod
    def start(self) -> Client: ...

    @abstractmethod
    def folders(self) -> object: ...

    @abstractmethod
    def id_of(self, position: int) -> str: ...

    @abstractmethod
    def read(self, mail_id: str) -> object: ...

    def close(self) -> None:
        self.client.close()

    def questions(self) -> dict[str, Callable[[Truth], Call]]:
        # Folders first, so that no other row pays for signing in.
        return {FOLDERS: self._folders, **super().questions(), READ: self._read, START: self._start}

    def tool_list_chars(self) -> dict[str, int]:
        tools = self.client.request("tools/list")
        return {"tools": len(tools["tools"]), "chars": compact_chars(tools)}

    def date_and_body(self, answer: Any) -> tuple[datetime, str]:
        return datetime.fromisoformat(answer["date"]), answer["body"]

    def _folders(self, _: Truth) -> Call:
        names = ("INBOX", *SPECIAL_FOLDERS)
        return Call(self.folders, lambda answer: expect(all(n in str(answer) for n in names), answer))

    def _read(self, truth: Truth) -> Call:
        position = truth.position()
        ask = partial(self.read, self.id_of(position))
        return Call(ask, lambda answer: check_mail(position, *self.date_and_body(answer)))

    def _start(self, _: Truth) -> Call:
        def ask() -> tuple[Client, Json]:
            client = self.start()
            return client, client.request("tools/list")

        def check(answer: tuple[Client, Json]) -> None:
            answer[0].close()
            expect(len(answer[1]["tools"]) > 1, "no mail tools")

        return Call(ask, check)


class MahoServer(Server):
    name = "Maho"

    def __init__(self, maho: Maho) -> None:
        self._maho = maho
        super().__init__()

    def start(self) -> Client:
        return Bridge(self._maho)

    def folders(self) -> object:
        return self.client.call("mail_list_folders")

    def newest(self) -> object:
        return self.client.call("mail_list_emails", limit=PAGE)

    def with_word(self, word: str) -> object:
        return self.client.call("mail_search_emails", query=word, limit=PAGE)

    def from_sender(self, address: str) -> object:
        return self.with_word(f"from:{address}")

    def read(self, mail_id: str) -> object:
        return self.client.call("mail_get_email", email_id=mail_id)

    def id_of(self, position: int) -> str:
        return str(row_at(self.client, position)["id"])


def row_at(client: Caller, position: int) -> Json:
    date, cursor = corpus.date_of(position), ""
    while True:
        query = f"before:{date + timedelta(days=1):%Y-%m-%d}"
        page = client.call("mail_search_emails", query=query, limit=200, cursor=cursor)
        if date in (dates := dates_of(page)):
            row: Json = page["emails"][dates.index(date)]
            return row
        cursor = page["next_cursor"]
        expect(cursor, "a mail is missing")


def compact_chars(value: Json) -> int:
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False))
