"""What must have become of each draft, given the outcomes that Maho reported."""

from collections import Counter
from dataclasses import dataclass, field

from tests.support.post import read

PREFIX = "draft"


@dataclass
class Draft:
    """A draft through its updates. Each version has a subject of its own."""

    name: str
    versions: int = 0
    # The versions that may be the current one. None: it may never have been saved.
    possible: set[str | None] = field(default_factory=lambda: {None})
    # By subject, as far as Maho has told them.
    ids: dict[str, str] = field(default_factory=dict)
    # What Maho said of the send that has or may have gone out, and which version that was.
    outcome: str | None = None
    sent_version: str | None = None
    # Versions whose send was under way when the helper died.
    in_doubt: set[str] = field(default_factory=set)
    server_files_copy: bool = False

    def next_version(self):
        self.versions += 1
        return f"{self.name} v{self.versions}"

    def saved(self, subject, draft_id):
        assert not self.outcome, f"{self.name} was updated after it was {self.outcome}"
        self.possible = {subject}
        self.ids[subject] = draft_id

    def reported(self, subject, outcome, deliveries):
        self.in_doubt.discard(subject)
        assert subject in self.possible, f"{subject} was replaced, but its send says {outcome}"
        assert self.outcome in (None, outcome), f"{subject} was {self.outcome}, and now is {outcome}"
        expected = {"sent": [1], "failed": [0], "unknown": [0, 1]}[outcome]
        assert deliveries[subject] in expected, (
            f"{subject} is {outcome}, with {deliveries[subject]} deliveries"
        )
        if outcome != "failed":
            self.outcome, self.sent_version, self.possible = outcome, subject, {subject}

    def violations(self, mails, deliveries):
        own = f"{self.name} "
        delivered = [subject for subject in deliveries.elements() if subject.startswith(own)]
        found = sorted(
            (copy.folder, s) for s, copies in mails.items() if s.startswith(own) for copy in copies
        )
        if delivered not in ([], [self.sent_version]):
            yield f"{self.name} is {self.outcome or 'unsent'}, but these were delivered: {delivered}"
        if self.outcome == "sent":
            allowed = [[("Sent", self.sent_version)]]
        else:
            filed = [("Sent", subject) for subject in delivered if self.server_files_copy]
            allowed = [[("Drafts", subject), *filed] if subject else [] for subject in self.possible]
        if found not in allowed:
            yield f"{self.name} is {self.outcome or 'unsent'} and filed as {found}, not as in {allowed}"


def is_draft(subject):
    return subject.startswith(PREFIX)


def deliveries_at(smtp):
    return Counter(str(read(envelope.content)["Subject"]) for envelope in list(smtp.received))
