"""What the scripted server holds. One mail may be in several folders, as on Gmail."""

import itertools
from dataclasses import dataclass, field


@dataclass(eq=False)
class Mail:
    raw: bytes
    number: int
    flags: set[str] = field(default_factory=set)
    modseq: int = 0


@dataclass(eq=False)
class Folder:
    name: str
    flags: str = ""
    uidnext: int = 1
    mails: dict[int, Mail] = field(default_factory=dict)
    # \Deleted belongs to the place, not to the mail.
    deleted: set[int] = field(default_factory=set)

    def uid_of(self, mail):
        return next((uid for uid, held in self.mails.items() if held is mail), None)


class Mailstore:
    FOLDERS = (
        ("INBOX", ""),
        ("Sent", "\\Sent"),
        ("Drafts", "\\Drafts"),
        ("Archive", "\\Archive"),
        ("Junk", "\\Junk"),
        ("Trash", "\\Trash"),
    )

    def __init__(self):
        self.folders = {name: Folder(name, flags) for name, flags in self.FOLDERS}
        self.modseq = 1
        self._numbers = itertools.count(2**63 + 1)

    def deliver(self, raw, *folders, flags=()):
        mail = Mail(raw, next(self._numbers), set(flags))
        for name in folders or ["INBOX"]:
            self.put(mail, self.folders.setdefault(name, Folder(name)))
        return mail

    def homes(self, mail):
        return {folder.name for folder in self.folders.values() if folder.uid_of(mail)}

    def touch(self, mail):
        mail.modseq = self.modseq = self.modseq + 1

    def put(self, mail, folder):
        self.touch(mail)
        if not (uid := folder.uid_of(mail)):
            uid, folder.uidnext = folder.uidnext, folder.uidnext + 1
            folder.mails[uid] = mail
        return uid

    def take(self, mail, folder):
        self.touch(mail)
        folder.mails.pop(folder.uid_of(mail), None)

    def copy(self, mail, folder):
        return self.put(Mail(mail.raw, next(self._numbers), set(mail.flags)), folder)

    def expunge(self, mail, folder):
        self.take(mail, folder)
