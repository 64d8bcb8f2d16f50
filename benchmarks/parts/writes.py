"""Every write: until its prompt is ready, and for some, from approval until the server has it."""

import queue
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from benchmarks.client import Bridge, expect, wait_until_synced
from benchmarks.parts.tools import time_all
from benchmarks.tables import timings_by_size
from benchmarks.timing import Call, summary
from maho.core import Core
from maho.profile.lock import open_profile

TRIAGED = 1_000


class Person:
    """Answers prompts as the window would."""

    def __init__(self, core, bridge, threads):
        self._core, self._bridge, self._threads = core, bridge, threads
        self._prompts = queue.SimpleQueue()
        core.approvals.can_show = True
        core.approvals.listeners.append(lambda: self._prompts.put(core.approvals.queue))

    def prepare(self, tool, **arguments):
        """Timed until the prompt is there, which is then rejected."""

        def reject(asked):
            call, prompt = asked
            self._core.call_soon(partial(self._core.approvals.reject, prompt))
            expect("mail_typed_approval_denied" in str(call.exception()), call.exception())

        return partial(Call, partial(self._ask, tool, arguments), reject)

    def approve(self, tool, **arguments):
        """The result, and its figures from the approval on."""
        call, prompt = self._ask(tool, arguments)
        started = time.perf_counter()
        self._core.call_soon(partial(self._core.approvals.approve, prompt, prompt.word))
        return call.result(), summary([(time.perf_counter() - started) * 1000])

    def _ask(self, tool, arguments):
        call = self._threads.submit(self._bridge.call, tool, **arguments)
        while not call.done():
            try:
                if waiting := self._prompts.get(timeout=1):
                    return call, waiting[0]
            except queue.Empty:
                continue
        return expect(False, f"no prompt: {call.exception() or call.result()}")


def measure(stage):
    with _attended(stage.maho) as (bridge, person):
        ids = _newest(bridge, TRIAGED)
        tenth = TRIAGED // 10
        actions = [
            {"email_ids": ids[:tenth], "starred": True, "reason": "Needs you"},
            {"email_ids": ids[tenth:], "read": True, "target": "archive", "reason": "Old"},
        ]
        draft, saving = person.approve("mail_save_draft", to=["ann@example.org"], subject="Hi", body="Hello.")
        timings = time_all(_preparations(stage, bridge, person, ids, actions, draft["draft_id"]))
        sent, sending = person.approve("mail_send", draft_id=draft["draft_id"])
        triaged, triaging = person.approve("mail_triage", actions=actions)
    expect((sent["outcome"], triaged["done"]) == ("sent", TRIAGED), (sent, triaged))
    with stage.mailbox.client() as client:
        archive = client.folder_status("Archive", ["MESSAGES", "UNSEEN"])
    expect(archive == {b"MESSAGES": TRIAGED - tenth, b"UNSEEN": 0}, archive)
    return timings | {
        "Once approved, save a draft": saving,
        "Once approved, send it": sending,
        f"Once approved, triage {TRIAGED:,} mails": triaging,
    }


def report(by_size):
    return timings_by_size("Writes, ms", by_size)


def _preparations(stage, bridge, person, ids, actions, draft_id):
    account = bridge.account()
    with_file = bridge.call("mail_search_emails", query="has:attachment")["emails"][0]["id"]
    prepare = person.prepare
    return {
        "Prepare a reply": prepare("mail_save_draft", in_reply_to=ids[0], body="Thanks."),
        "Prepare a change to a draft": prepare("mail_update_draft", draft_id=draft_id, body="Goodbye."),
        "Prepare to send": prepare("mail_send", draft_id=draft_id),
        "Prepare to flag a mail": prepare("mail_flag", email_ids=ids[:1], add_labels=["later"]),
        "Prepare to move a query's mail": prepare("mail_move", query="is:starred", target="archive"),
        f"Prepare to triage {TRIAGED:,} mails": prepare("mail_triage", actions=actions),
        "Prepare a folder": prepare("mail_create_folder", name="Receipts"),
        "Prepare to save attachments": prepare("mail_save_attachment", email_ids=[with_file], filename="*"),
        "Prepare to add an account": prepare(
            "mail_add_account", email="other@example.test", imap=stage.mailbox.url
        ),
        "Prepare to reconnect one": prepare("mail_reconnect_account"),
        "Prepare to remove one": prepare("mail_delete_account", account_id=account["id"]),
    }


@contextmanager
def _attended(maho):
    """Runs the browser's core in this process, where its prompts can be answered."""
    maho.stop()
    with open_profile(maho.profile), ThreadPoolExecutor() as threads:
        core = Core(maho.profile)
        core.start()
        try:
            wait_until_synced(maho.profile)
            with Bridge(maho.profile.name) as bridge:
                yield bridge, Person(core, bridge, threads)
        finally:
            core.stop()


def _newest(bridge, count):
    """Every other one, so that the server gets no single range."""
    ids, cursor = [], ""
    while len(ids) < count:
        page = bridge.call("mail_list_emails", limit=200, cursor=cursor)
        ids += [row["id"] for row in page["emails"][::2]]
        cursor = page["next_cursor"]
    return ids[:count]
