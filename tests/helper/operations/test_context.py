from threading import Event

from helper.api.frames import PERSON
from helper.api.limits import LIMITS
from helper.api.reads import WaitForEmail
from helper.api.writes import SaveDraft
from helper.operations.context import Context
from tests.support.mails import mail


def test_a_draft_is_saved_while_every_place_to_wait_is_taken(desk):
    desk.load({"INBOX": [mail()]})
    for _ in range(LIMITS.concurrent_waits):
        desk.mailroom.watchers.add(Event())
    assert "waiting for mail already" in desk.error(WaitForEmail())
    saved = desk.write(SaveDraft(to=["bob@example.org"]))
    assert desk.one("in:drafts").id == saved.draft_id


def test_a_change_during_the_first_attempt_brings_another(desk):
    attempts = Context(desk.mailroom, PERSON, lambda done, total: None).attempts(LIMITS.wait_s)
    next(attempts)
    desk.mailroom.watchers.tell_all()
    assert next(attempts, "the time ran out") is None
