"""Threads: mails that share a Message-ID, seen or referenced, in whatever order they come."""

import sqlite3
from collections.abc import Sequence

from helper.store.binding import EACH, each, insert


def assign_threads(connection: sqlite3.Connection, links_of_mails: Sequence[Sequence[int]]) -> list[int]:
    """A thread for each new mail. Threads that the new mails tie together are merged."""
    links = {link for mail in links_of_mails for link in mail}
    known = dict(connection.execute(f"SELECT link, thread FROM links WHERE link IN {EACH}", [each(links)]))
    stored_threads = set(known.values())
    parent = {link: thread for link, thread in known.items() if link != thread}

    def root(link: int) -> int:
        while link in parent:
            grandparent = parent.get(parent[link], parent[link])
            parent[link] = grandparent
            link = grandparent
        return link

    for mail in links_of_mails:
        if len(mail) == 1:
            continue
        roots = [root(link) if link in parent else link for link in mail]
        # An id that an agent may already hold stays the thread's id.
        winner = next(filter(stored_threads.__contains__, roots), roots[0])
        for loser in roots:
            if loser != winner:
                parent[loser] = winner

    merges = [(root(thread), thread) for thread in stored_threads if thread in parent]
    connection.executemany("UPDATE mails SET thread = ? WHERE thread = ?", merges)
    connection.executemany("UPDATE links SET thread = ? WHERE thread = ?", merges)
    insert(connection, "links", [(link, root(link)) for link in sorted(links - known.keys())])
    return [root(mail[0]) for mail in links_of_mails]
