import time

from helper.api.limits import LIMITS
from helper.api.reads import ListEmails
from maho.agents.callers import Caller
from maho.agents.gates import Conditions
from maho.agents.presence import Presence
from maho.supervisor.states import State
from maho.ui.indicator.overview import overview

SCRIPT = Caller("token:1", frozenset(), label="Nightly", token_id="1")


def headline(presence, *, later=0, tokens=("1",)):
    gates = Conditions(True, State.READY, False, True, frozenset(tokens))
    return overview(presence.snapshot(), gates, 0, {}, time.time() + later).headline


def test_a_token_shows_for_a_while_unless_it_is_revoked(tmp_path):
    presence = Presence(tmp_path / "met")
    presence.heard_from(SCRIPT)
    assert headline(presence) == "Nightly"
    assert headline(presence, later=LIMITS.token_shown_s) == "No agents"
    assert headline(presence, tokens=()) == "No agents"


def test_a_flood_of_calls_is_one_signal_and_a_few_lines(tmp_path):
    presence, signals = Presence(tmp_path / "met"), []
    presence.listeners.append(lambda: signals.append(1))
    for _ in range(1000):
        presence.end(presence.begin(SCRIPT, "List mail", ListEmails()), ListEmails(), b"{}")
    assert len(signals) == 1
    assert len(presence.snapshot().read) == LIMITS.reads_shown
    presence.heard_from(SCRIPT)
    assert len(signals) == 2
