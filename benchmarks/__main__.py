"""python -m benchmarks [--messages N] [--no-peers]. Prints Markdown."""

import argparse
import os
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks import corpus, peers, reads, writes
from benchmarks.client import Bridge
from benchmarks.interfaces import Interfaces
from tests.support.dovecot import Dovecot
from tests.support.maho import Maho


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--no-peers", action="store_true", help="leave out mbsync and mu")
    parser.add_argument(
        "--seed", type=int, default=int(time.time()), help="picks the words and mails to read"
    )
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as directory, Dovecot() as dovecot:
        scratch = Path(directory)
        os.environ.update(
            MAHO_HOME=str(scratch / "home"), PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring"
        )
        mailbox = dovecot.new_mailbox()
        mailbox.deliver_many(corpus.mails(options.messages))
        raw_bytes = size_of(mailbox.maildir)
        warm_up(mailbox)
        print(f"{options.messages:,} messages, {raw_bytes / 1e6:.0f} MB,", end=" ")
        print(f"{os.cpu_count()} cores, seed {options.seed}")

        with Maho() as maho:
            maho.open_gates()
            maho.add(mailbox)
            interfaces = Interfaces(maho)
            started = time.perf_counter()
            maho.start()
            with closing(Bridge()) as bridge:
                during_sync = read_until_synced(bridge, options.messages)
                sync_s = time.perf_counter() - started
                print_heading("Through the bridge")
                print_timings(
                    f"Lists and searches during the first sync ({len(during_sync)} calls)", during_sync
                )
                cases = reads.cases(bridge, options.seed)
                for name, (tool, calls) in cases.items():
                    print_timings(name, [bridge.milliseconds(tool, **arguments) for arguments in calls])
            print_heading("Each way in")
            for name, timings in interfaces.timings(cases["Search a word"][1]).items():
                print_timings(name, timings)
            print(
                f"\nThe store is {size_of(maho.profile.mail_directory) / raw_bytes:.2f} times the raw mail."
            )

        print("\n| First sync | Seconds | Times Maho's |\n| --- | --- | --- |")
        syncs = {"Maho, from launch until all is searchable": sync_s}
        if not options.no_peers:
            download_s = syncs["mbsync alone"] = peers.mbsync(mailbox, scratch)
            assert sum(1 for _ in (scratch / "maildir").glob("*/*/*")) == options.messages
            syncs["mbsync, then `mu index`"] = download_s + peers.mu_index(scratch)
        for name, seconds in syncs.items():
            print(f"| {name} | {seconds:.1f} | {seconds / sync_s:.2f} |")

        triage_s = writes.triage_seconds(maho.profile, mailbox, 1_000)
        print(f"\nA triage of 1,000 mails reached Dovecot {triage_s:.2f} s after approval.")


def warm_up(mailbox):
    """Dovecot indexes a new Maildir for its first client. Nobody who is timed should pay for that."""
    with mailbox.client() as client:
        client.select_folder("INBOX")
        client.search(["LARGER", 1 << 30, "BEFORE", "01-Jan-2100"])
        client.search(["BEFORE", "01-Jan-1990"])
    os.sync()


def read_until_synced(bridge, messages):
    timings = []
    while (account := bridge.call("mail_list_accounts")["accounts"][0])["state"] == "syncing":
        timings.append(bridge.milliseconds("mail_list_emails"))
        timings.append(bridge.milliseconds("mail_search_emails", query="linux"))
        time.sleep(0.1)
    assert (account["state"], account["messages"]) == ("ok", messages), account
    return timings


def print_heading(title):
    print(f"\n| {title} | Median ms | 99th percentile ms |\n| --- | --- | --- |")


def print_timings(name, timings):
    worst = statistics.quantiles(timings, n=100, method="inclusive")[-1]
    print(f"| {name} | {statistics.median(timings):.1f} | {worst:.1f} |", flush=True)


def size_of(directory):
    return sum(file.stat().st_size for file in directory.rglob("*") if file.is_file())


main()
