import sqlite3
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from helper.store.intake.threads import assign_threads

LINKS = st.lists(st.integers(0, 25), min_size=1, max_size=4)


@given(st.lists(st.lists(LINKS, max_size=6), max_size=6))
def test_threads_are_the_connected_mails_in_any_order_and_old_ids_still_lead_there(batches):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript("CREATE TABLE mails (thread); CREATE TABLE links (link PRIMARY KEY, thread)")
        first_ids = []
        for batch in batches:
            threads = assign_threads(connection, batch)
            connection.executemany("INSERT INTO mails VALUES (?)", [[thread] for thread in threads])
            first_ids += threads
        threads = [thread for (thread,) in connection.execute("SELECT thread FROM mails ORDER BY rowid")]
        links = dict(connection.execute("SELECT * FROM links"))

    mails = [set(mail) for batch in batches for mail in batch]
    groups = []
    for mail in mails:
        groups = [g for g in groups if not g & mail] + [mail.union(*(g for g in groups if g & mail))]
    naive = [next(n for n, group in enumerate(groups) if mail <= group) for mail in mails]
    assert len(set(zip(threads, naive, strict=True))) == len(set(threads)) == len(groups)
    assert [links[first] for first in first_ids] == threads
