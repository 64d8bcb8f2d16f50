"""A triage, from the person's approval until Dovecot has it."""

import queue
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.client import Bridge
from maho.core import Core
from maho.profile.lock import open_profile


def triage_seconds(profile, mailbox, count):
    """Runs the browser's core here, to answer its prompt as the window would. The profile must be closed."""
    with open_profile(profile):
        core = Core(profile)
        prompts = queue.SimpleQueue()
        core.approvals.can_show = True
        core.approvals.listeners.append(lambda: prompts.put(core.approvals.queue))
        core.start()
        try:
            with closing(Bridge()) as bridge, ThreadPoolExecutor() as threads:
                actions = _clean_up(bridge, count)
                call = threads.submit(bridge.call, "mail_triage", actions=actions)
                (prompt,) = prompts.get(timeout=60)
                started = time.perf_counter()
                core.call_soon(lambda: core.approvals.approve(prompt, "triage"))
                result = call.result()
                seconds = time.perf_counter() - started
        finally:
            core.stop()
    assert result["done"] == count, result
    with mailbox.client() as client:
        assert client.folder_status("Archive", ["MESSAGES", "UNSEEN"]) == {
            b"MESSAGES": count * 9 // 10,
            b"UNSEEN": 0,
        }
    return seconds


def _clean_up(bridge, count):
    """Every other one of the newest mails: a tenth starred, the rest read and archived."""
    while bridge.call("mail_list_accounts")["accounts"][0]["state"] != "ok":
        time.sleep(0.1)
    ids, cursor = [], ""
    while len(ids) < count:
        page = bridge.call("mail_list_emails", limit=200, cursor=cursor)
        ids += [row["id"] for row in page["emails"][::2]]
        cursor = page["next_cursor"]
    tenth = count // 10
    return [
        {"email_ids": ids[:tenth], "starred": True, "reason": "Needs you"},
        {"email_ids": ids[tenth:count], "read": True, "target": "archive", "reason": "Old"},
    ]
