"""An agent that flags, moves and makes folders, each write prepared and committed as an approval does."""

import itertools

from helper.api.errors import MailError
from helper.api.writes import Changed, CreateFolder, FlagMail, FolderMade, MoveMail, Triage, TriageAction
from maho.supervisor.process import HelperGone
from tests.model.draft_model import is_draft
from tests.model.mail_model import Write
from tests.model.other_client import LABELS, OWN_MAIL_FOLDERS


class Organiser:
    def __init__(self, helper, answers, faults, other, model, random, log):
        self._helper, self._answers, self._faults, self._other = helper, answers, faults, other
        self._model, self._random, self._log = model, random, log
        self._serials = itertools.count(1)

    def flag(self):
        for rows in self._choose(1):
            self._change(FlagMail, [(rows, self._flags(), None)])

    def move(self):
        for rows in self._choose(1):
            self._change(MoveMail, [(rows, {}, self._folder())])

    def triage(self):
        if groups := self._choose(3):
            maybe = self._random.choice
            self._change(Triage, [(rows, self._flags(), maybe([None, self._folder()])) for rows in groups])

    def create_folder(self):
        name, (parent, parent_id) = (
            f"Made{next(self._serials)}",
            self._random.choice([("", ""), self._folder()]),
        )
        path = f"{parent}/{name}".lstrip("/")
        self._log(f"maho: create {path}")
        try:
            prepared = self._helper.ask(CreateFolder(name, parent_id=parent_id))
            with self._faults.during_write(["CREATE"]):
                outcome = "queued" if self._helper.commit(prepared, FolderMade).queued else "done"
        except HelperGone:
            outcome = "unknown"
        except MailError as error:
            outcome = f"failed: {error}"
        self._log(f"  -> {outcome}")
        self._model.made_folder(path, outcome)

    def _change(self, kind, actions):
        prepared = self._helper.ask(_request(kind, actions))
        if not prepared.preview:
            return
        sources = {mail.subject: mail.folder for action in prepared.preview.actions for mail in action.mails}
        writes = {
            row.id: Write(row.subject, *_imap_flags(flags), sources[row.subject], folder and folder[0])
            for rows, flags, folder in actions
            for row in rows
            if row.subject in sources
        }
        for write in writes.values():
            self._log(f"maho: {write}")
        near = {folder for write in writes.values() for folder in (write.source, write.destination)}
        commands = ["STORE"]
        if any(write.moves for write in writes.values()):
            commands = ["MOVE"] if self._model.moves_are_atomic else ["COPY", "COPY", "STORE"]
        raced = self._random.random() < 0.25
        try:
            with self._faults.interference(near) if raced else self._faults.during_write(commands):
                result = self._helper.commit(prepared, Changed)
        except HelperGone:
            self._log("  -> unknown")
            for write in writes.values():
                self._model.written(write, "unknown")
        else:
            self._log(f"  -> {result}")
            self._record(writes, result, raced)

    def _record(self, writes, result, raced):
        problems = {problem.id: problem.reason for problem in result.problems}
        assert result.done + result.queued == len(writes.keys() - problems.keys())
        on_server = None if raced or result.queued else self._other.mails()
        for email_id, write in writes.items():
            if email_id in problems:
                self._model.written(write, "failed", problems[email_id])
                continue
            self._model.written(write, "accepted")
            if on_server is not None and (write.moves or write.add or write.remove):
                copies = on_server.get(write.subject, [])
                assert write.shows_in(copies), f"{write} is done, but the server has {copies}"

    def _choose(self, groups):
        rows = sorted((r for r in self._answers.search() if not is_draft(r.subject)), key=lambda r: r.subject)
        rows = self._random.sample(rows, min(len(rows), groups * self._random.randint(1, 3)))
        return [rows[start::groups] for start in range(min(groups, len(rows)))]

    def _folder(self):
        folders = self._answers.folders()
        path = self._random.choice(sorted(folders.keys() - {*OWN_MAIL_FOLDERS}))
        return path, folders[path].id

    def _flags(self):
        choice = self._random.choice
        options = {"read": choice([True, False]), "starred": choice([True, False])}
        options[choice(["add_labels", "remove_labels"])] = [choice(LABELS)]
        return dict(self._random.sample(list(options.items()), self._random.randint(1, 2)))


def _request(kind, actions):
    fields = [
        {"email_ids": [row.id for row in rows], **flags, **({"folder_id": folder[1]} if folder else {})}
        for rows, flags, folder in actions
    ]
    if kind is Triage:
        return Triage([TriageAction(**each) for each in fields], confirm=True)
    return FlagMail(**fields[0]) if kind is FlagMail else MoveMail(**fields[0], confirm=True)


def _imap_flags(flags):
    """Those to add, and those to remove."""
    wanted = {"\\Seen": flags.get("read"), "\\Flagged": flags.get("starred")}
    wanted |= dict.fromkeys(flags.get("add_labels", ()), True)
    wanted |= dict.fromkeys(flags.get("remove_labels", ()), False)
    return (frozenset(flag for flag in wanted if wanted[flag] is value) for value in (True, False))
