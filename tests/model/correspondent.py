"""An agent that saves, updates and sends drafts, and that repeats sends as agents do."""

import msgspec

from helper.api.errors import MailError
from helper.api.writes import Discard, DraftSaved, SaveDraft, Send, Sent, UpdateDraft
from maho.supervisor.process import HelperGone
from tests.model.draft_model import PREFIX, Draft, deliveries_at
from tests.support.post import BOB

# Enough for several packets, so that a cut can fall inside the mail.
BODIES = ("Shall we?", "A line of a long letter.\n" * 1_500)
REFILING = ("APPEND", "APPEND", "STORE", "EXPUNGE")


class Correspondent:
    def __init__(self, helper, answers, faults, smtp, random, log):
        self.drafts = []
        self._helper, self._answers, self._faults, self._smtp = helper, answers, faults, smtp
        self._random, self._log = random, log

    def save(self):
        draft = Draft(f"{PREFIX}{len(self.drafts) + 1}", server_files_copy=self._random.random() < 0.5)
        self.drafts.append(draft)
        subject, body = draft.next_version(), self._random.choices(BODIES, [5, 1])[0]
        self._store(draft, subject, SaveDraft(to=[BOB], subject=subject, body=body))

    def update(self):
        for draft, old in self._choose():
            subject = draft.next_version()
            self._store(draft, subject, UpdateDraft(draft.ids[old], subject=subject), old)

    def send(self):
        for draft, subject in self._choose():
            for _ in range(self._random.randint(1, 3)):
                self._send(draft, subject)

    def resolve_doubts(self):
        """Asks, without approving, what became of the sends that the helper died in."""
        for draft in self.drafts:
            for subject in sorted(draft.in_doubt):
                if prepared := self._prepare_send(draft, subject):
                    self._helper.ask(Discard(prepared.plan))
                    self._report(draft, subject, "failed")

    def _store(self, draft, subject, request, old=None):
        self._log(f"maho: save {subject}" + (f" in place of {old}" if old else ""))
        try:
            prepared = self._helper.ask(request)
            with self._faults.during_write(REFILING if old else ["APPEND"]):
                saved = self._helper.commit(prepared, DraftSaved)
        except HelperGone:
            draft.possible.add(subject)
        except MailError as error:
            self._log(f"  -> {error}")
            if not old or (draft.possible == {old} and not draft.outcome and not draft.in_doubt):
                raise
        else:
            assert old in draft.possible, f"{old} was replaced twice"
            draft.saved(subject, saved.draft_id)

    def _send(self, draft, subject):
        self._log(f"maho: send {subject}")
        if not (prepared := self._prepare_send(draft, subject)):
            return
        self._smtp.files_sent_copy = draft.server_files_copy
        try:
            with self._faults.during_write(REFILING, sending=True):
                outcome = self._helper.commit(prepared, Sent).outcome
        except HelperGone:
            draft.in_doubt.add(subject)
        else:
            self._report(draft, subject, outcome)

    def _prepare_send(self, draft, subject):
        """None if there is nothing to approve."""
        try:
            prepared = self._helper.ask(Send(draft.ids[subject]))
        except MailError as error:
            self._log(f"  -> {error}")
            if draft.possible == {subject}:
                raise
            draft.in_doubt.discard(subject)
            return None
        if prepared.preview:
            assert not draft.outcome, f"{subject} is offered again after {draft.outcome}"
            return prepared
        self._report(draft, subject, msgspec.json.decode(prepared.settled, type=Sent).outcome)
        return None

    def _report(self, draft, subject, outcome):
        self._log(f"  -> {subject}: {outcome}")
        draft.reported(subject, outcome, deliveries_at(self._smtp))

    def _choose(self):
        """Mostly the newest version of an unsent draft, but any will do."""
        if all(draft.outcome or draft.possible == {None} for draft in self.drafts):
            self.save()
        for row in self._answers.search(f"subject:{PREFIX}*"):
            for draft in self.drafts:
                if row.subject in draft.possible and not draft.outcome and not draft.in_doubt:
                    draft.ids.setdefault(row.subject, row.id)
        versions = [(draft, subject) for draft in self.drafts for subject in draft.ids]
        current = [(draft, s) for draft, s in versions if s in draft.possible and not draft.outcome]
        pool = versions if self._random.random() < 0.15 else current
        return self._random.sample(pool, min(1, len(pool)))
