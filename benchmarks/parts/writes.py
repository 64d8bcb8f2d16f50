"""Every write: until its prompt is ready, and for some, from approval until the server has it."""

import queue
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from more_itertools import chunked

from benchmarks.client import Bridge
from benchmarks.expecting import Failed, expect
from benchmarks.stage import Stage
from benchmarks.tables import BySize, timings_by_size
from benchmarks.timing import Call, Question, Timing, summary, time_all
from bridge.protocol import Json
from maho.agents.approvals import Prompt
from maho.core import Core
from maho.profile.lock import open_profile
from tests.support.maho import Maho

APPROVALS = 5
TRIAGED = 1_000
STARRED = 100

Asked = tuple[Future[Json], Prompt]


class Person:
    """Answers prompts as the window would."""

    def __init__(self, core: Core, bridge: Bridge, threads: ThreadPoolExecutor) -> None:
        self._core, self._bridge, self._threads = core, bridge, threads
        self._prompts: queue.SimpleQueue[tuple[Prompt, ...]] = queue.SimpleQueue()
        core.approvals.can_show = True
        core.approvals.listeners.append(lambda: self._prompts.put(core.approvals.queue))

    def prepare(self, tool: str, **arguments: object) -> Question:
        """Timed until the prompt is there, which is then rejected."""

        def reject(asked: Asked) -> None:
            call, prompt = asked
            self._core.call_soon(partial(self._core.approvals.reject, prompt))
            expect("mail_typed_approval_denied" in str(call.exception()), call.exception())

        return partial(Call, partial(self._ask, tool, arguments), reject)

    def approve(self, tool: str, calls: list[Json]) -> tuple[list[Json], Timing]:
        """Each call's result, and their figures from the approval on."""
        results, timings = [], []
        for arguments in calls:
            call, prompt = self._ask(tool, arguments)
            started = time.perf_counter()
            self._core.call_soon(partial(self._core.approvals.approve, prompt, prompt.word))
            results.append(call.result())
            timings.append((time.perf_counter() - started) * 1000)
        return results, summary(timings)

    def _ask(self, tool: str, arguments: Json) -> Asked:
        call = self._threads.submit(self._bridge.call, tool, **arguments)
        while not call.done():
            try:
                if waiting := self._prompts.get(timeout=1):
                    return call, waiting[0]
            except queue.Empty:
                continue
        raise Failed(f"no prompt: {call.exception() or call.result()}")


def measure(stage: Stage) -> Json:
    # Each triage needs mail of its own.
    triages = min(APPROVALS, stage.messages // (2 * TRIAGED))
    letter = {"to": ["ann@example.org"], "subject": "Hi", "body": "Hello."}
    with _attended(stage.maho) as (bridge, person):
        batches = list(chunked(_newest(bridge, triages * TRIAGED), TRIAGED))
        drafts, saving = person.approve("mail_save_draft", [letter] * APPROVALS)
        timings = time_all(_preparations(stage, bridge, person, batches[0], drafts[0]["draft_id"]))
        sends = [{"draft_id": draft["draft_id"]} for draft in drafts]
        # Only the first waits, to learn whether the server files its own copy in Sent.
        first, first_sending = person.approve("mail_send", sends[:1])
        later, sending = person.approve("mail_send", sends[1:])
        triaged, triaging = person.approve("mail_triage", [{"actions": _actions(ids)} for ids in batches])
    expect(all(result["outcome"] == "sent" for result in first + later), first + later)
    expect(all(result["done"] == TRIAGED for result in triaged), triaged)
    with stage.mailbox.client() as client:
        archive = client.folder_status("Archive", ["MESSAGES", "UNSEEN"])
    expect(archive == {b"MESSAGES": triages * (TRIAGED - STARRED), b"UNSEEN": 0}, archive)
    return timings | {
        "Once approved, save a draft": saving,
        "Once approved, send the first mail": first_sending,
        "Once approved, send a later one": sending,
        f"Once approved, triage {TRIAGED:,} mails": triaging,
    }


def report(by_size: BySize) -> str:
    return timings_by_size("Writes, ms", by_size)


def _preparations(
    stage: Stage, bridge: Bridge, person: Person, ids: list[str], draft_id: str
) -> dict[str, Question]:
    account = bridge.account()
    with_file = bridge.call("mail_search_emails", query="has:attachment")["emails"][0]["id"]
    prepare = person.prepare
    return {
        "Prepare a reply": prepare("mail_save_draft", in_reply_to=ids[0], body="Thanks."),
        "Prepare a change to a draft": prepare("mail_update_draft", draft_id=draft_id, body="Goodbye."),
        "Prepare to send": prepare("mail_send", draft_id=draft_id),
        "Prepare to flag a mail": prepare("mail_flag", email_ids=ids[:1], add_labels=["later"]),
        "Prepare to move a query's mail": prepare("mail_move", query="is:starred", target="archive"),
        f"Prepare to triage {TRIAGED:,} mails": prepare("mail_triage", actions=_actions(ids)),
        "Prepare a folder": prepare("mail_create_folder", name="Receipts"),
        "Prepare to save attachments": prepare("mail_save_attachment", email_ids=[with_file], filename="*"),
        "Prepare to add an account": prepare(
            "mail_add_account", email="other@example.test", imap=stage.mailbox.url
        ),
        "Prepare to reconnect one": prepare("mail_reconnect_account"),
        "Prepare to remove one": prepare("mail_delete_account", account_id=account["id"]),
    }


def _actions(ids: list[str]) -> list[Json]:
    return [
        {"email_ids": ids[:STARRED], "starred": True, "reason": "Needs you"},
        {"email_ids": ids[STARRED:], "read": True, "target": "archive", "reason": "Old"},
    ]


@contextmanager
def _attended(maho: Maho) -> Iterator[tuple[Bridge, Person]]:
    """Runs the browser's core in this process, where its prompts can be answered."""
    maho.stop()
    with open_profile(maho.profile), ThreadPoolExecutor() as threads:
        core = Core(maho.profile)
        core.start()
        try:
            with Bridge(maho) as bridge:
                bridge.until_synced()
                yield bridge, Person(core, bridge, threads)
        finally:
            core.stop()


def _newest(bridge: Bridge, count: int) -> list[str]:
    """Every other one, so that the server gets no single range."""
    ids: list[str] = []
    cursor = ""
    while len(ids) < count:
        page = bridge.call("mail_list_emails", limit=200, cursor=cursor)
        ids += [row["id"] for row in page["emails"][::2]]
        cursor = page["next_cursor"]
    return ids[:count]
