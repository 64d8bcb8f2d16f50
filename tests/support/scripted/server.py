"""As much of IMAP as Maho speaks. A dialect overrides what its provider does differently."""

import re
import select
import shlex
import socket
import socketserver
import ssl
import threading
from contextlib import suppress

import trustme
from imapclient import imap_utf7

from tests.support.scripted.mailstore import Folder, Mailstore


class No(Exception):
    """Its text is the tagged answer."""


class Session:
    """One connection. Each command is the method of its name."""

    STORE = Mailstore
    GREETING = "ready"
    BEFORE_LOGIN = "IMAP4rev1"
    CAPABILITIES = "IMAP4rev1 IDLE MOVE UIDPLUS"

    def __init__(self, server, link):
        self.server = server
        self.store = server.store
        self.folder = None
        # The open folder's UIDs, as this connection has been told of them.
        self.known = []
        self._link = link
        self._lines = link.makefile("rb")
        self._signed_in = False
        self._answer = []

    def serve(self):
        self._link.sendall(f"* OK {self.GREETING}\r\n".encode())
        while line := self._lines.readline():
            line, self.literal = line.rstrip(b"\r\n"), None
            while size := re.search(rb" \{(\d+)\}$", line):
                self._link.sendall(b"+ go on\r\n")
                self.literal = self._lines.read(int(size[1]))
                line = line[: size.start()] + self._lines.readline().rstrip(b"\r\n")
            tag, _, command = line.decode().partition(" ")
            self.server.commands.append(command)
            if command == "IDLE":
                self._idle()
            with self.server.lock:
                try:
                    self.check(command)
                    ending = f"OK {self._run(command) or 'done'}"
                except No as refusal:
                    ending = str(refusal)
            self._flush(f"{tag} {ending}".encode())

    def check(self, command):
        self.server.check(command)

    def say(self, text):
        self._answer.append(b"* " + (text if isinstance(text, bytes) else text.encode()))

    def capability(self, _):
        self.say(f"CAPABILITY {self.CAPABILITIES if self._signed_in else self.BEFORE_LOGIN}")

    def login(self, _):
        self._signed_in = True

    def noop(self, _):
        self._tell_news()

    idle = subscribe = enable = id = noop

    def list(self, words):
        for folder in self.store.folders.values():
            if words[1] in ("*", folder.name):
                self.say(f'LIST ({folder.flags}) "/" "{self.spelt(folder.name)}"')

    def create(self, words):
        name = imap_utf7.decode(words[0].encode())
        if name.lower() in map(str.lower, self.store.folders):
            raise No("NO [ALREADYEXISTS] Duplicate folder name")
        self.store.folders[name] = Folder(name)

    def select(self, words):
        self.folder = self._named(words[0])
        self.known = self.visible(self.folder)
        self.say(f"{len(self.known)} EXISTS")
        for name, value in self.numbers(self.folder).items():
            self.say(f"OK [{name} {value}] noted")
        return "[READ-WRITE] open"

    examine = select

    def status(self, words):
        folder = self._named(words[0])
        numbers = {"MESSAGES": len(self.visible(folder))} | self.numbers(folder)
        self.say(f'STATUS "{words[0]}" ({" ".join(f"{name} {value}" for name, value in numbers.items())})')

    def append(self, words):
        folder = self._named(words[0])
        mail = self.store.deliver(self.literal, folder.name, flags=[f"\\{flag}" for flag in words[1:]])
        return f"[APPENDUID 1 {folder.uid_of(mail)}] done"

    def fetch(self, words):
        self._fetch(
            [self.known[number - 1] for number in _among(words[0], range(1, len(self.known) + 1))], words
        )

    def uid_fetch(self, words):
        self._fetch(self.chosen(words[0]), words)

    def uid_search(self, words):
        """By a range, and maybe one flag or word."""
        uids, tests = self.chosen(words[words.index("UID") + 1]), words[words.index("UID") + 2 :]
        mails = self.folder.mails
        if "TEXT" in tests:
            uids = [uid for uid in uids if (self.literal or tests[-1].encode()) in mails[uid].raw]
        else:
            flag = f"\\{tests[0].removeprefix('UN').title()}"
            uids = [uid for uid in uids if (flag in mails[uid].flags) != tests[0].startswith("UN")]
        self.say(" ".join(["SEARCH", *map(str, uids)]))

    def uid_store(self, words):
        flags = {f"\\{flag}" for flag in words[2:]}
        for uid in self.chosen(words[0]):
            mail = self.folder.mails[uid]
            if flags == {"\\Deleted"}:
                self.folder.deleted.add(uid)
            else:
                mail.flags = mail.flags | flags if words[1].startswith("+") else mail.flags - flags
            self.store.touch(mail)

    def uid_expunge(self, words):
        for uid in self.folder.deleted.intersection(self.chosen(words[0])):
            self.store.expunge(self.folder.mails[uid], self.folder)

    def uid_copy(self, words):
        uids, to = self.chosen(words[0]), self._named(words[1])
        landed = self.reported([self.store.copy(self.folder.mails[uid], to) for uid in uids])
        return f"[COPYUID 1 {','.join(map(str, uids))} {','.join(map(str, landed))}] done"

    def uid_move(self, words):
        if "MOVE" not in self.CAPABILITIES:
            raise No("BAD Unknown command")
        mails = [self.folder.mails[uid] for uid in self.chosen(words[0])]
        self.say(f"OK {self.uid_copy(words)}")
        for mail in mails:
            self.store.take(mail, self.folder)

    def visible(self, folder):
        return [*folder.mails]

    def chosen(self, uids):
        return [uid for uid in _among(uids, self.known) if uid in self.folder.mails]

    def numbers(self, folder):
        modseq = {"HIGHESTMODSEQ": self.store.modseq} if "CONDSTORE" in self.CAPABILITIES else {}
        return {"UIDVALIDITY": 1, "UIDNEXT": folder.uidnext} | modseq

    def spelt(self, name):
        return imap_utf7.encode(name).decode()

    def reported(self, landed):
        return landed

    def size(self, mail):
        return len(mail.raw)

    def _run(self, command):
        words = shlex.split(re.sub(r'("[^"]*")|[()]', lambda found: found[1] or " ", command))
        if words[0] == "UID":
            self._tell_news()
            words[:2] = [f"uid_{words[1]}"]
        return getattr(self, words[0].lower())(words[1:])

    def _fetch(self, uids, words):
        since = int(words[-1]) if "CHANGEDSINCE" in words else 0
        positions = {uid: position for position, uid in enumerate(self.known, 1)}
        for uid in uids:
            if not (mail := self.folder.mails.get(uid)) or mail.modseq <= since:
                continue
            flags = " ".join([*mail.flags, *["\\Deleted"] * (uid in self.folder.deleted)])
            items = {
                "UID": uid,
                "FLAGS": f"({flags})",
                "RFC822.SIZE": self.size(mail),
                "X-GM-MSGID": mail.number,
            }
            said = " ".join(f"{name} {value}" for name, value in items.items() if name in words).encode()
            if body := re.fullmatch(r"BODY.PEEK\[](?:<0.(\d+)>)?", words[-1]):
                self.server.download(mail)
                raw = mail.raw[: int(body[1] or len(mail.raw))]
                said += b" BODY[] {%d}\r\n%b" % (len(raw), raw)
            self.say(b"%d FETCH (%b)" % (positions[uid], said))

    def _tell_news(self):
        now = self.visible(self.folder) if self.folder else []
        gone = set(self.known) - set(now)
        for position in range(len(self.known), 0, -1):
            if self.known[position - 1] in gone:
                self.say(f"{position} EXPUNGE")
        if len(now) > len(self.known) - len(gone):
            self.say(f"{len(now)} EXISTS")
        self.known = now

    def _idle(self):
        self._link.sendall(b"+ idling\r\n")
        while not (select.select([self._link], [], [], 0.05)[0] or self.server.closing):
            with self.server.lock:
                self._tell_news()
            self._flush()
        self._lines.readline()

    def _flush(self, *last):
        lines, self._answer = [*self._answer, *last], []
        self._link.sendall(b"".join(line + b"\r\n" for line in lines))

    def _named(self, name):
        for folder in self.store.folders.values():
            if self.spelt(folder.name) == name:
                return folder
        raise No("NO [NONEXISTENT] No such folder")


def _among(spelt, numbers):
    last = str(max(numbers, default=0))
    ranges = [sorted(map(int, part.replace("*", last).split(":"))) for part in spelt.split(",")]
    return [number for number in numbers if any(ends[0] <= number <= ends[-1] for ends in ranges)]


class ScriptedServer(socketserver.ThreadingTCPServer):
    """It stands in for a Mailbox. A test changes `store` while it holds `lock`."""

    email = "me@example.test"
    password = "any"

    def __init__(self, dialect, directory):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.url = f"imaps://localhost:{self.server_address[1]}"
        self.ca_file = directory / "scripted-ca.pem"
        self.store = dialect.STORE()
        self.lock = threading.RLock()
        self.commands = []
        self.downloads = []
        # Called with each command. It may raise No, or OSError to drop the link.
        self.check = lambda command: None
        self.download = self.downloads.append
        self.closing = False
        self._dialect = dialect
        self._links = []
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        authority.issue_cert("localhost").configure_cert(self._tls)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02]).start()
        return self

    def __exit__(self, *_):
        self.closing = True
        self.shutdown()
        self.drop_links()
        self.server_close()

    def drop_links(self):
        for link in self._links:
            with suppress(OSError):
                socket.socket.shutdown(link, socket.SHUT_RDWR)

    def finish_request(self, request, _):
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError), self._tls.wrap_socket(request, server_side=True) as link:
            self._links.append(link)
            session = self._dialect(self, link)
            with session._lines:
                session.serve()
