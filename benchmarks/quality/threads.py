"""Threads of `ham`, imported into a real store, against notmuch."""

import json
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.corpus import ham
from helper.api import reads, setup
from tests.support.desk import Desk
from tests.support.mails import write_maildir


def report() -> Iterator[str]:
    # The header tells which file a stored mail came from.
    numbered = [b"X-Number: %d\n%b" % item for item in enumerate(ham())]
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        maildir = write_maildir(scratch / "ham", {"INBOX": numbered})
        ours, theirs = _maho_threads(maildir, scratch), _notmuch_threads(maildir, scratch)
    same = sum(len(thread) for thread in ours & theirs)
    total = len(set().union(*ours, *theirs))
    yield f"{same:,} of {total:,} mails ({same / total:.2%}) have exactly the same mails in their thread."
    yield f"Maho has {len(ours):,} threads, and notmuch {len(theirs):,}."


def _maho_threads(maildir: Path, scratch: Path) -> set[frozenset[int]]:
    threads = defaultdict(set)
    cursor: str | None = ""
    with Desk(scratch) as desk:
        desk.ask(setup.ImportMail(str(maildir), "Ham", ""))
        while cursor is not None:
            page = desk.ask(reads.ListEmails(limit=200, cursor=cursor))
            for row in page.emails:
                threads[row.thread_id].add(_number(desk, row))
            cursor = page.next_cursor
    return set(map(frozenset, threads.values()))


def _number(desk: Desk, row: reads.EmailRow) -> int:
    email = desk.ask(reads.GetEmail(row.id, headers="raw"))
    return int(re.findall(r"^X-Number: (\d+)", email.raw_headers)[0])


def _notmuch_threads(maildir: Path, scratch: Path) -> set[frozenset[int]]:
    config = scratch / "notmuch-config"
    config.write_text(f"[database]\npath={maildir}\n")

    def notmuch(*arguments: str) -> bytes:
        command = ["notmuch", f"--config={config}", *arguments]
        return subprocess.run(command, check=True, capture_output=True).stdout

    notmuch("new", "--quiet")
    threads = json.loads(notmuch("show", "--format=json", "--body=false", "--exclude=false", "*"))
    return {frozenset(_file_numbers(thread)) for thread in threads}


def _file_numbers(tree: list[Any]) -> Iterator[int]:
    for node in tree:
        if isinstance(node, list):
            yield from _file_numbers(node)
        else:
            yield from (int(Path(file).name.split(".")[1]) for file in node["filename"])
