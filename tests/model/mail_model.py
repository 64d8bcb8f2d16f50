"""What the server may hold of each mail, worked out from what was done to it. It shares no code with Maho.

A mail is known by its subject. Between two checkpoints it is held to an exact set of possible states,
unless Maho and the other client both got at it. Then either may win, but it is neither lost nor doubled.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple


class Copy(NamedTuple):
    folder: str
    # IMAP's flags and keywords, sorted.
    flags: tuple[str, ...]

    def changed(self, add=(), remove=()):
        return self._replace(flags=tuple(sorted({*self.flags, *add} - {*remove})))


class Write(NamedTuple):
    """What a preview said would happen to one mail."""

    subject: str
    add: frozenset[str]
    remove: frozenset[str]
    source: str
    destination: str | None

    @property
    def moves(self):
        return self.destination not in (None, self.source)

    def results(self, state):
        """Of a mail that a folder holds twice, or that the destination has already, one copy is enough."""
        copies = [copy.changed(self.add, self.remove) for copy in state]
        if not self.moves:
            return {_state(copies)}
        moved = [copy._replace(folder=self.destination) for copy in copies if copy.folder == self.source]
        others = [copy for copy in copies if copy.folder != self.source]
        if not moved:
            return set()
        arrivals = [moved, *([copy] for copy in moved)]
        if any(copy.folder == self.destination for copy in others):
            arrivals.append([])
        return {_state(others + arrived) for arrived in arrivals}

    def shows_in(self, copies):
        there = [copy for copy in copies if not self.moves or copy.folder == self.destination]
        return any(copy == copy.changed(self.add, self.remove) for copy in there)


@dataclass
class _Mail:
    possible: set[tuple[Copy, ...]] = field(default_factory=lambda: {()})
    most_copies: int = 0
    writes: list[Write] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    touched_elsewhere: bool = False
    deleted_elsewhere: bool = False


class MailModel:
    def __init__(self, moves_are_atomic):
        self.moves_are_atomic = moves_are_atomic
        self.begin({}, set())

    def begin(self, mails, folders):
        """From a state that has been checked."""
        self._mails = defaultdict(_Mail, {s: _Mail({_state(c)}, len(c)) for s, c in mails.items()})
        self._known_folders = set(folders)
        self._made_folders = set()
        self._disturbed = set()
        self._deleted_folders = set()

    def delivered(self, subject, copy):
        self._mails[subject] = _Mail({(copy,)}, 1)

    def replaced(self, subject, old, *new):
        """The other client made these of one copy: none, one or two."""
        mail = self._mails[subject]
        mail.touched_elsewhere = True
        mail.deleted_elsewhere |= not new
        mail.most_copies += len(new) > 1
        mail.possible = {_state([*_without(state, old), *new]) for state in mail.possible if old in state}

    def disturbed(self, folder, *, deleted=False):
        """The other client created, renamed or deleted it."""
        self._disturbed.add(folder)
        if deleted:
            self._deleted_folders.add(folder)

    def written(self, write, outcome, reason=""):
        mail = self._mails[write.subject]
        mail.writes.append(write)
        applied = {result for state in mail.possible for result in write.results(state)}
        if outcome == "failed":
            mail.refusals.append(reason)
        else:
            mail.possible = applied | mail.possible if outcome == "unknown" else applied

    def made_folder(self, path, outcome):
        self._known_folders.add(path)
        if outcome != "unknown":
            self._made_folders.add(path)

    def violations(self, mails, folders):
        for path in self._made_folders - folders:
            if self._is_steady(path):
                yield f"the folder {path} was not created"
        for subject in sorted(self._mails.keys() | mails.keys()):
            mail, found = self._mails[subject], _state(mails.get(subject, ()))
            if self._is_contested(mail):
                yield from self._lost_or_doubled(subject, mail, found)
            elif mail.refusals:
                yield f"a write to {subject} failed, though nobody interfered: {mail.refusals}"
            elif found not in mail.possible:
                yield f"the server holds {subject} as {found}, not as one of {mail.possible}"

    def _is_steady(self, path):
        hit = any(f"{path}/".startswith(f"{folder}/") for folder in self._disturbed)
        return path in self._known_folders and not hit

    def _is_contested(self, mail):
        named = {folder for write in mail.writes for folder in (write.source, write.destination) if folder}
        return bool(mail.writes) and (mail.touched_elsewhere or not all(map(self._is_steady, named)))

    def _lost_or_doubled(self, subject, mail, found):
        moves = [write for write in mail.writes if write.moves]
        doomed = mail.deleted_elsewhere or any(move.destination in self._deleted_folders for move in moves)
        if mail.most_copies and not found and not doomed:
            yield f"{subject} is lost"
        # Between COPY and STORE there are two copies, and the other client may carry one off.
        if len(found) > mail.most_copies + (0 if self.moves_are_atomic else len(moves)):
            yield f"{subject} is doubled: {found}"


def _state(copies):
    return tuple(sorted(copies))


def _without(state, copy):
    position = state.index(copy)
    return state[:position] + state[position + 1 :]
