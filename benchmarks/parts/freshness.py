"""How fresh the copy stays, and what that costs."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks import following
from benchmarks.expecting import until
from benchmarks.following import FOLDERS
from benchmarks.parts.link import ROUND_TRIP_S
from benchmarks.stage import Stage
from benchmarks.tables import BySize, Row, number, table, verdict
from bridge.protocol import Json
from tests.support.dovecot import Dovecot

TARGET_ARRIVAL_S = 1
TARGET_CHANGE_S = 60
TARGET_RESTART_S = 2
TARGET_IDLE_PERCENT = 0.5
CHANGED_FOLDER_MAILS = 10_000
# Long enough for the window to finish opening, and then for two passes.
_OPENING_S, _IDLE_S = 10, 100
_RESTARTS = 3


def measure(stage: Stage) -> Json:
    maho, folder_mails = stage.maho, min(stage.messages, CHANGED_FOLDER_MAILS)
    result: Json = {"folder mails": folder_mails}
    with Dovecot("IMAP4rev1 IDLE") as plain:
        servers = {"with": stage.dovecot, "without": plain}
        many = {kind: following.with_many_folders(server) for kind, server in servers.items()}
        large = {
            kind: following.with_large_folder(stage, f"changes-{kind}", server, folder_mails)
            for kind, server in servers.items()
        }
        result["folders, near"] = {
            kind: following.folder_seconds(stage, f"near-{kind}", many[kind], 0) for kind in servers
        }
        for name, window in (("restart", False), ("restart with window", True)):
            timings = [following.restart_seconds(maho, window=window) for _ in range(_RESTARTS)]
            result[name] = statistics.median(timings)

        # These mostly wait, each with a Maho of its own, so they can share the time.
        with ThreadPoolExecutor(2 * len(servers)) as threads:
            changes = {kind: threads.submit(following.change_seconds, *large[kind]) for kind in servers}
            far = {
                kind: threads.submit(following.folder_seconds, stage, f"far-{kind}", many[kind], ROUND_TRIP_S)
                for kind in servers
            }
            time.sleep(_OPENING_S)
            # Drafts that another part has deleted are scrubbed from the files after a start.
            until(lambda: not maho.process_running("helper.indexing"), every_s=1)
            result["idle percent"] = following.idle_percent(maho, _IDLE_S)
        result["changes"] = {kind: future.result() for kind, future in changes.items()}
        result["folders, far"] = {kind: future.result() for kind, future in far.items()}
    result["arrivals"] = following.arrival_seconds(maho, stage.mailbox)
    return result


def report(by_size: BySize) -> str:
    size = max(by_size)
    result = by_size[size]

    def row(name: str, value: float, target: float = 0, unit: str = " s") -> Row:
        return [name, f"{number(value)}{unit}", verdict(f"{target}{unit}", value <= target) if target else ""]

    rows = [
        row("New inbox mail is searchable: median", statistics.median(result["arrivals"])),
        row(f"The slowest of {len(result['arrivals'])}", max(result["arrivals"]), TARGET_ARRIVAL_S),
        row("From launch to `ok`, headless", result["restart"], TARGET_RESTART_S),
        row("From launch to `ok`, with the window", result["restart with window"], TARGET_RESTART_S),
        row("Idle, with the window: share of a core", result["idle percent"], TARGET_IDLE_PERCENT, "%"),
    ]

    def pair(name: str, figures: Json, step: str, target: float = 0) -> Row:
        values = [figures[kind][step] for kind in ("with", "without")]
        met = verdict(f"{target} s", max(values) <= target) if target else ""
        return [name, *(f"{number(value)} s" for value in values), met]

    folder = f"in a folder of {result['folder mails']:,}, just after a pass"
    pairs = [
        pair(f"{change.capitalize()} {folder}", result["changes"], change, TARGET_CHANGE_S)
        for change in ("new mail", "flag", "deletion")
    ]
    for link, figures in (("", "folders, near"), (f", {ROUND_TRIP_S * 1000:.0f} ms away", "folders, far")):
        pairs += [pair(f"{FOLDERS} folders{link}: {s}", result[figures], s) for s in ("first sync", "pass")]
    return "\n\n".join(
        [
            table([f"{size:,} messages", "Maho", "Target"], rows),
            table(["Other accounts", "With CONDSTORE", "Without", "Target"], pairs),
        ]
    )
