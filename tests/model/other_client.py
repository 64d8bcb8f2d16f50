"""Another mail program at work on the same account. It tells the model what it does."""

import itertools
from collections import defaultdict
from contextlib import contextmanager
from typing import NamedTuple

from tests.model.mail_model import Copy
from tests.support.maho import wait_for
from tests.support.mails import mail

LABELS = ("Work", "Taxes")
FLAGS = ("\\Seen", "\\Flagged", *LABELS)
DELETED = "\\Deleted"
LAST_WORD = "finis"
FIXED_FOLDERS = ("INBOX", "Archive", "Junk", "Trash")
OWN_MAIL_FOLDERS = ("Drafts", "Sent")
# Few, so that a name often comes back with other mail behind it.
FOLDER_NAMES = ("Bills", "Bills/Old", "Büro", "Büro/Old", "Lists", "Lists/Old")
FIRST_MAILS = 20


class Found(NamedTuple):
    uid: int
    subject: str
    copy: Copy


class OtherClient:
    def __init__(self, client, separator, model, random, log):
        # Dovecot has these even where it doesn't say so.
        client._cached_capabilities = (*client.capabilities(), b"MOVE", b"UIDPLUS", b"UNSELECT")
        self._client, self._separator = client, separator
        self._model, self._random, self._log = model, random, log
        self._serials = itertools.count(1)
        # Mail that it has marked deleted, which nobody else may purge.
        self.marked = set()

    def furnish(self):
        for folder in sorted({*FIXED_FOLDERS, "Sent", *FOLDER_NAMES[:3]} - self.folders()):
            self._client.create_folder(self._spelt(folder))
        for _ in range(FIRST_MAILS):
            self._deliver(self._random.choice(self._open_folders()))

    def act(self, near=()):
        """One change, in one of the folders `near` if that is possible."""
        folders = self._open_folders()
        folder = self._random.choice([each for each in folders if each in near] or folders)
        actions = {self._deliver: 5, self._flag: 4, self._move: 4, self._copy: 1, self._delete: 2}
        actions |= {self._mark_deleted: 1, self._expunge: 1, self._create_folder: 1}
        if folder not in FIXED_FOLDERS:
            actions |= {self._rename_folder: 2, self._delete_folder: 1, self._renumber: 3}
        self._random.choices(list(actions), list(actions.values()))[0](folder)

    def folders(self):
        return {
            name.replace(self._separator, "/")
            for flags, _, name in self._client.list_folders()
            if not {b"\\Noselect", b"\\NonExistent"} & set(flags)
        }

    def mails(self, *, marked=False):
        """Every mail's copies, by subject: those that are marked deleted, or those that aren't."""
        mails = defaultdict(list)
        for folder in self.folders():
            with self._opened(folder, marked=marked) as found:
                for _, subject, copy in found:
                    mails[subject].append(copy)
        return dict(mails)

    def _deliver(self, folder):
        serial, kind = next(self._serials), self._random.choices(["mail", "twin", "large"], [16, 3, 1])[0]
        subject = f"{kind}{serial}"
        body = f"{'filler' * 12}\n" * 15_000 + LAST_WORD if kind == "large" else "Hello."
        raw = mail(subject, body, message_id=f"<{kind if kind == 'twin' else subject}@example.org>")
        copy = Copy(folder, ()).changed(self._random.sample(FLAGS, self._random.randrange(2)))
        self._log(f"other: deliver {subject} as {copy}")
        self._model.delivered(subject, copy)
        self._client.append(self._spelt(folder), raw, copy.flags)

    def _flag(self, folder):
        flag = self._random.choice(FLAGS)
        for uid, subject, copy in self._some(folder, f"toggle {flag} of"):
            if flag in copy.flags:
                self._client.remove_flags([uid], [flag], silent=True)
                self._model.replaced(subject, copy, copy.changed(remove=[flag]))
            else:
                self._client.add_flags([uid], [flag], silent=True)
                self._model.replaced(subject, copy, copy.changed(add=[flag]))

    def _move(self, folder):
        target = self._random.choice([other for other in self._open_folders() if other != folder])
        for uid, subject, copy in self._some(folder, f"move to {target}"):
            self._client.move([uid], self._spelt(target))
            self._model.replaced(subject, copy, copy._replace(folder=target))

    def _copy(self, folder):
        target = self._random.choice(self._open_folders())
        for uid, subject, copy in self._some(folder, f"copy to {target}"):
            self._client.copy([uid], self._spelt(target))
            self._model.replaced(subject, copy, copy, copy._replace(folder=target))

    def _delete(self, folder):
        for uid, subject, copy in self._some(folder, "delete"):
            self._client.delete_messages([uid], silent=True)
            self._client.uid_expunge([uid])
            self._model.replaced(subject, copy)

    def _mark_deleted(self, folder):
        for uid, subject, copy in self._some(folder, "mark as deleted"):
            if self._client.delete_messages([uid]):
                self.marked.add(subject)
            self._model.replaced(subject, copy)

    def _expunge(self, folder):
        self._log(f"other: expunge {folder}")
        with self._opened(folder, marked=True) as found:
            self.marked -= {subject for _, subject, _ in found}
            self._client.expunge()

    def _create_folder(self, _):
        if name := self._free_name():
            self._log(f"other: create {name}")
            self._model.disturbed(name)
            self._client.create_folder(self._spelt(name))

    def _rename_folder(self, folder):
        if (name := self._free_name()) and not name.startswith(f"{folder}/"):
            self._log(f"other: rename {folder} to {name}")
            self._rename(folder, name)

    def _delete_folder(self, folder):
        if self._family(folder) == [folder]:
            self._log(f"other: delete {folder}")
            self._model.disturbed(folder, deleted=True)
            self._expunge(folder)
            with self._opened(folder) as found:
                for _, subject, copy in found:
                    self._model.replaced(subject, copy)
            self._client.delete_folder(self._spelt(folder))

    def _renumber(self, folder):
        """A new UIDVALIDITY, under which the old UIDs name other mails."""
        if self._family(folder) == [folder]:
            self._log(f"other: renumber {folder}")
            self._rename(folder, "Aside")
            self._client.create_folder(self._spelt(folder))
            with self._opened("Aside") as found:
                for uid, subject, copy in self._random.sample(found, len(found)):
                    self._client.move([uid], self._spelt(folder))
                    self._model.replaced(subject, copy, copy._replace(folder=folder))
            self._delete_folder("Aside")

    def _rename(self, old, new):
        self._model.disturbed(old)
        self._model.disturbed(new)
        self._client.rename_folder(self._spelt(old), self._spelt(new))
        for folder in self._family(new):
            with self._opened(folder) as found:
                for _, subject, copy in found:
                    self._model.replaced(subject, copy._replace(folder=old + folder[len(new) :]), copy)

    def _some(self, folder, verb):
        with self._opened(folder) as found:
            chosen = self._random.sample(found, min(len(found), self._random.randint(1, 2)))
            self._log(f"other: {verb} {[subject for _, subject, _ in chosen]} in {folder}")
            yield from chosen

    @contextmanager
    def _opened(self, folder, *, marked=False):
        count = wait_for(lambda: self._select(folder), f"{folder} to open")[b"EXISTS"]
        found = []
        rows = self._client.fetch(self._client.search(), ["FLAGS", "ENVELOPE"]) if count else {}
        for uid, row in sorted(rows.items()):
            flags = {flag.decode() for flag in row.get(b"FLAGS", ())} - {"\\Recent"}
            # A mail that Maho moves at this very moment has no subject.
            if (subject := getattr(row.get(b"ENVELOPE"), "subject", None)) and (DELETED in flags) == marked:
                found.append(Found(uid, subject.decode(), Copy(folder, tuple(sorted(flags)))))
        yield found
        self._client.unselect_folder()

    def _select(self, folder):
        """Dovecot trips over its own index files when a folder is renamed under another session."""
        try:
            return self._client.select_folder(self._spelt(folder))
        except self._client.Error as error:
            if "[SERVERBUG]" not in str(error):
                raise
            return None

    def _open_folders(self):
        return sorted(self.folders() - {*OWN_MAIL_FOLDERS})

    def _family(self, folder):
        return sorted(other for other in self.folders() if f"{other}/".startswith(f"{folder}/"))

    def _free_name(self):
        name = self._random.choice(FOLDER_NAMES)
        return None if self._family(name) else name

    def _spelt(self, folder):
        return folder.replace("/", self._separator)
