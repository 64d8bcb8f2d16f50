"""The same questions, for any program. A subclass asks them in its own way, and reads its answers."""

import json
from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from functools import partial

from benchmarks import corpus
from benchmarks.client import Bridge, expect
from benchmarks.timing import Call, measure
from benchmarks.truth import EVERY, PAGE, check_mail, holding, sent_by
from tests.support.dovecot import SPECIAL_FOLDERS

NEWEST, BODIES, SENDER = "List the newest 20", "Search bodies", "Search by sender"
READ, FOLDERS, START = "Read one mail", "List folders", "Start, and list tools"


def dates_of(page):
    return [datetime.fromisoformat(row["date"]) for row in page["emails"]]


def forever(make):
    return iter(make, None)


class Program(ABC):
    name: str
    lists_threads = False
    dates = staticmethod(dates_of)

    @abstractmethod
    def newest(self): ...

    @abstractmethod
    def with_word(self, word): ...

    @abstractmethod
    def from_sender(self, address): ...

    def timings(self, stage, without=()):
        return {
            work: measure(forever(partial(question, stage.truth())))
            for work, question in self.questions().items()
            if work not in without
        }

    def questions(self):
        return {NEWEST: self._newest, BODIES: self._bodies, SENDER: self._sender}

    def _newest(self, truth):
        return self._page(truth, self.newest, EVERY)

    def _bodies(self, truth):
        word = truth.words()
        return self._page(truth, partial(self.with_word, word), holding(word))

    def _sender(self, truth):
        address = truth.sender()
        return self._page(truth, partial(self.from_sender, address), sent_by(address))

    def _page(self, truth, ask, match):
        return Call(ask, lambda page: truth.check_page(self.dates(page), match, threads=self.lists_threads))


class Server(Program):
    """One that speaks MCP over stdio."""

    def __init__(self):
        self.client = self.start()

    @abstractmethod
    def start(self): ...

    @abstractmethod
    def folders(self): ...

    @abstractmethod
    def id_of(self, position): ...

    @abstractmethod
    def read(self, mail_id): ...

    def close(self):
        self.client.close()

    def questions(self):
        # Folders first, so that no other row pays for signing in.
        return {FOLDERS: self._folders, **super().questions(), READ: self._read, START: self._start}

    def tool_list_chars(self):
        tools = self.client.request("tools/list")
        return {"tools": len(tools["tools"]), "chars": compact_chars(tools)}

    def date_and_body(self, answer):
        return datetime.fromisoformat(answer["date"]), answer["body"]

    def _folders(self, _):
        names = ("INBOX", *SPECIAL_FOLDERS)
        return Call(self.folders, lambda answer: expect(all(n in str(answer) for n in names), answer))

    def _read(self, truth):
        position = truth.position()
        ask = partial(self.read, self.id_of(position))
        return Call(ask, lambda answer: check_mail(position, *self.date_and_body(answer)))

    def _start(self, _):
        def ask():
            client = self.start()
            return client, client.request("tools/list")

        def check(answer):
            answer[0].close()
            expect(len(answer[1]["tools"]) > 1, "no mail tools")

        return Call(ask, check)


class MahoServer(Server):
    name = "Maho"

    def __init__(self, maho):
        self._profile_name = maho.profile.name
        super().__init__()

    def start(self):
        return Bridge(self._profile_name)

    def folders(self):
        return self.client.call("mail_list_folders")

    def newest(self):
        return self.client.call("mail_list_emails", limit=PAGE)

    def with_word(self, word):
        return self.client.call("mail_search_emails", query=word, limit=PAGE)

    def from_sender(self, address):
        return self.with_word(f"from:{address}")

    def read(self, mail_id):
        return self.client.call("mail_get_email", email_id=mail_id)

    def id_of(self, position):
        return row_at(self.client, position)["id"]


def row_at(client, position):
    date, cursor = corpus.date_of(position), ""
    while True:
        query = f"before:{date + timedelta(days=1):%Y-%m-%d}"
        page = client.call("mail_search_emails", query=query, limit=200, cursor=cursor)
        if date in (dates := dates_of(page)):
            return page["emails"][dates.index(date)]
        cursor = page["next_cursor"]
        expect(cursor, "a mail is missing")


def compact_chars(value):
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False))
