"""Harm that comes to files, and what is left in them."""

import resource
import sqlite3
import subprocess
import tarfile
from contextlib import closing, contextmanager
from pathlib import Path

from helper.store.database import PAGE_BYTES


@contextmanager
def files_capped_at(size):
    """A real failure to write, for this process and those that it starts meanwhile."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def run_sql(file, sql, *parameters):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(sql, parameters).fetchall()


def overwrite(file, offset, size):
    run_sql(file, "PRAGMA wal_checkpoint(TRUNCATE)")
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(b"\xff" * size)


def spoil_table(file, table):
    ((root,),) = run_sql(file, "SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    overwrite(file, (root - 1) * PAGE_BYTES, PAGE_BYTES)


def contents_of(directory):
    return {file.name: file.read_bytes() for file in directory.iterdir()}


def traces(directory, *marks):
    """Which of these bytes are in which files."""
    found = set()
    # Each log before its database, or a checkpoint between the two would hide what it moves.
    for file in sorted(filter(Path.is_file, directory.rglob("*")), reverse=True):
        # In another process, as closing a database's file here would drop this one's locks on it.
        content = subprocess.run(["cat", file], capture_output=True, check=False).stdout
        found.update((file.name, mark) for mark in marks if mark in content)
    return found


def unpack(archive, directory):
    with tarfile.open(archive) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)  # Python has it from 3.11.4.
        files.extractall(directory)
