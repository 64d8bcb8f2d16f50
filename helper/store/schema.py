"""An account's local copy. A released migration never changes: add another."""

from typing import Final

from sqlite_utils import Database, Migrations

from helper.search.words import TOKENIZER
from helper.store.database import run_script

migrations: Final = Migrations("copy")


@migrations(name="001_mail")
def _mail(database: Database) -> None:
    run_script(database, _TABLES)
    run_script(database, _COUNTERS)


@migrations(name="002_dialects")
def _dialects(database: Database) -> None:
    run_script(database, _DIALECTS)


@migrations(name="003_body_first")
def _body_first(database: Database) -> None:
    """Words in the first column take a sixth less room. An index that is in use keeps its order."""
    if not database.execute("SELECT 1 FROM mails").fetchone():
        run_script(database, _WORDS_WITH_BODY_FIRST)
    weights = {"subject": 6, "sender": 4, "filename": 3, "recipients": 2, "cc": 1, "body": 1, "attached": 0.5}
    in_order = ", ".join(str(weights[column.name]) for column in database["words"].columns)
    database.execute("INSERT INTO words (words, rank) VALUES ('rank', ?)", [f"bm25({in_order})"])


@migrations(name="004_scrub")
def _scrub(database: Database) -> None:
    run_script(database, _SCRUB)


@migrations(name="005_tallies")
def _tallies(database: Database) -> None:
    run_script(database, _TALLIES)


@migrations(name="006_spare_journal")
def _spare_journal(database: Database) -> None:
    database.execute(
        """CREATE TABLE spare_journal (
            serial INTEGER PRIMARY KEY, batch TEXT NOT NULL, task BLOB NOT NULL
        ) STRICT"""
    )


_TABLES: Final = f"""
CREATE TABLE state (
    caught_up INTEGER NOT NULL DEFAULT 0,  -- a whole pass has ended since sync started
    error TEXT,
    needs_sign_in INTEGER NOT NULL DEFAULT 0,
    last_sync INTEGER,
    added INTEGER NOT NULL DEFAULT (CAST(strftime('%s') AS INTEGER)),
    messages INTEGER NOT NULL DEFAULT 0,
    unread INTEGER NOT NULL DEFAULT 0,
    unfinished INTEGER NOT NULL DEFAULT 0,
    backlog INTEGER NOT NULL DEFAULT 0
) STRICT

INSERT INTO state DEFAULT VALUES

CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    server_name TEXT,  -- NULL where it only holds other folders
    path TEXT NOT NULL,
    name TEXT NOT NULL,
    parent INTEGER,
    role TEXT,
    junk INTEGER NOT NULL,  -- Spam, Trash, or inside them
    uidvalidity INTEGER,  -- with modseq: as of the last whole listing
    modseq INTEGER,
    error TEXT,
    messages INTEGER NOT NULL DEFAULT 0,
    unread INTEGER NOT NULL DEFAULT 0,
    missing INTEGER NOT NULL DEFAULT 0
) STRICT

-- What the server says. A mail has any number of places.
CREATE TABLE places (
    folder INTEGER NOT NULL,
    uidvalidity INTEGER NOT NULL,
    uid INTEGER NOT NULL,
    flags INTEGER NOT NULL,
    keywords TEXT NOT NULL,
    size INTEGER NOT NULL,
    key INTEGER,  -- NULL until downloaded
    PRIMARY KEY (folder, uidvalidity, uid)
) STRICT, WITHOUT ROWID

CREATE INDEX places_by_key ON places (key)

-- Narrow, because searches scan it. folder, flags and visibility are derived from places.
CREATE TABLE mails (
    key INTEGER PRIMARY KEY,  -- seconds << 20 | counter: the order, never an id
    id INTEGER NOT NULL UNIQUE,
    content INTEGER NOT NULL,
    thread INTEGER NOT NULL,
    received INTEGER NOT NULL,
    size INTEGER NOT NULL,
    traits INTEGER NOT NULL,
    sender TEXT NOT NULL,
    sender_backwards TEXT NOT NULL,  -- so that a domain and its subdomains are a range
    list_id TEXT NOT NULL,
    folder INTEGER NOT NULL,
    flags INTEGER NOT NULL,
    visibility INTEGER NOT NULL
) STRICT

CREATE INDEX mails_by_thread ON mails (thread)

CREATE INDEX mails_by_arrival ON mails (received)

CREATE INDEX mails_by_sender ON mails (sender_backwards, received)

CREATE INDEX mails_unread ON mails (key) WHERE flags & 1

CREATE INDEX mails_starred ON mails (key) WHERE flags & 2

CREATE INDEX mails_with_attachment ON mails (key) WHERE traits & 1

CREATE INDEX mails_unfinished ON mails (key) WHERE traits & 4

CREATE INDEX mails_backlog ON mails (key) WHERE traits & 16

CREATE INDEX mails_gone ON mails (key) WHERE visibility = 0

-- In order of download, so that pages fill up. Small columns come first.
CREATE TABLE contents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    parser INTEGER NOT NULL,
    summary BLOB NOT NULL,
    parsed BLOB NOT NULL,
    raw BLOB NOT NULL
) STRICT

CREATE INDEX contents_by_parser ON contents (parser)

-- What was read of a mail's attachments. Apart, because changing a row of contents writes its source again.
CREATE TABLE extracts (
    content INTEGER PRIMARY KEY,
    warnings BLOB NOT NULL,
    texts BLOB NOT NULL
) STRICT

-- What is shown in each folder, derived from places.
CREATE TABLE shown (
    key INTEGER NOT NULL,
    folder INTEGER NOT NULL,
    unread INTEGER NOT NULL,
    PRIMARY KEY (key, folder)
) STRICT, WITHOUT ROWID

CREATE INDEX shown_by_folder ON shown (folder, key)

CREATE INDEX shown_unread ON shown (folder, key) WHERE unread

CREATE TABLE labels (
    key INTEGER NOT NULL,
    label TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (key, label)
) STRICT, WITHOUT ROWID

CREATE INDEX labels_by_name ON labels (label)

-- The hash of every Message-ID seen or referenced. A thread's id is one of its links,
-- so the id that loses a merge still leads to the thread.
CREATE TABLE links (link INTEGER PRIMARY KEY, thread INTEGER NOT NULL) STRICT

CREATE INDEX links_by_thread ON links (thread)

CREATE VIRTUAL TABLE words USING fts5 (
    subject, sender, recipients, cc, filename, body, attached, content='', tokenize="{TOKENIZER}"
)

-- Fewer, larger merges: a first sync indexes much faster, and searches hardly notice.
INSERT INTO words (words, rank) VALUES ('automerge', 8), ('hashsize', 8000000)
"""

_WORDS_WITH_BODY_FIRST: Final = f"""
DROP TABLE words

CREATE VIRTUAL TABLE words USING fts5 (
    body, subject, sender, recipients, cc, filename, attached, content='', tokenize="{TOKENIZER}"
)

INSERT INTO words (words, rank) VALUES ('automerge', 8), ('hashsize', 8000000)
"""

_COUNTERS: Final = """
CREATE TRIGGER shown_added AFTER INSERT ON shown BEGIN
    UPDATE folders SET messages = messages + 1, unread = unread + new.unread WHERE id = new.folder;
END

CREATE TRIGGER shown_removed AFTER DELETE ON shown BEGIN
    UPDATE folders SET messages = messages - 1, unread = unread - old.unread WHERE id = old.folder;
END

CREATE TRIGGER place_listed AFTER INSERT ON places WHEN new.key IS NULL BEGIN
    UPDATE folders SET missing = missing + 1 WHERE id = new.folder;
END

CREATE TRIGGER place_filled AFTER UPDATE OF key ON places WHEN old.key IS NULL BEGIN
    UPDATE folders SET missing = missing - 1 WHERE id = old.folder;
END

CREATE TRIGGER place_removed AFTER DELETE ON places WHEN old.key IS NULL BEGIN
    UPDATE folders SET missing = missing - 1 WHERE id = old.folder;
END

-- Mails are added and removed only while their visibility is 0, so updates are all there is to count.
CREATE TRIGGER mail_changed AFTER UPDATE OF flags, visibility, traits ON mails BEGIN
    UPDATE state SET
        messages = messages + (new.visibility > 0) - (old.visibility > 0),
        unread = unread + (new.visibility > 0 AND new.flags & 1) - (old.visibility > 0 AND old.flags & 1),
        unfinished = unfinished
            + (new.visibility > 0 AND new.traits & 4) - (old.visibility > 0 AND old.traits & 4),
        backlog = backlog
            + (new.visibility > 0 AND new.traits & 16) - (old.visibility > 0 AND old.traits & 16);
END
"""

_DIALECTS: Final = """
-- What keeps the copy from holding all of the account's mail, though nothing is wrong.
ALTER TABLE state ADD COLUMN notice TEXT

ALTER TABLE folders ADD COLUMN kind INTEGER NOT NULL DEFAULT 0

-- Every UID up to this one has been listed.
ALTER TABLE folders ADD COLUMN listed_to INTEGER

-- Gmail's X-GM-MSGID, by which a mail in several folders is downloaded once.
ALTER TABLE places ADD COLUMN server_id INTEGER

CREATE INDEX places_by_server_id ON places (server_id) WHERE server_id IS NOT NULL

-- Outlasts a mail's places, for when it has left one folder and isn't yet seen in the next.
CREATE TABLE server_ids (id INTEGER PRIMARY KEY, key INTEGER NOT NULL) STRICT

CREATE INDEX server_ids_by_key ON server_ids (key)

CREATE TRIGGER server_id_learnt AFTER UPDATE OF key, server_id ON places
WHEN new.server_id IS NOT NULL AND new.key IS NOT NULL BEGIN
    INSERT INTO server_ids VALUES (new.server_id, new.key) ON CONFLICT DO NOTHING;
    UPDATE places SET key = new.key WHERE server_id = new.server_id AND +key IS NULL;
END

CREATE TRIGGER server_id_forgotten AFTER DELETE ON mails BEGIN
    DELETE FROM server_ids WHERE key = old.key;
END

CREATE TABLE traffic (hour INTEGER PRIMARY KEY, bytes INTEGER NOT NULL) STRICT
"""

_SCRUB: Final = """
CREATE TABLE scrub (
    deletions INTEGER NOT NULL,
    covering INTEGER NOT NULL,  -- deletions when the latest scrub began
    scrubbed INTEGER NOT NULL,  -- and when the last whole one did
    next_page INTEGER  -- NULL while the index is being merged
) STRICT

INSERT INTO scrub VALUES (
    coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'contents'), 0) > (SELECT count(*) FROM mails),
    0, 0, NULL
)

CREATE TRIGGER mail_deleted AFTER DELETE ON mails BEGIN
    UPDATE scrub SET deletions = deletions + 1;
END

CREATE TRIGGER folder_deleted AFTER DELETE ON folders BEGIN
    UPDATE scrub SET deletions = deletions + 1;
END
"""

_TALLY: Final = "sender_backwards, sender, list_id, folder, visibility, flags, traits"
_OLD_TALLY: Final = f"""({_TALLY}) = (
    old.sender_backwards, old.sender, old.list_id, old.folder, old.visibility, old.flags & 1, old.traits & 2
)"""

_TALLIES: Final = f"""
-- How many shown mails are alike in these columns of `mails`. Of the bits, only unread and bulk are kept.
CREATE TABLE tallies (
    sender_backwards TEXT NOT NULL,
    sender TEXT NOT NULL,
    list_id TEXT NOT NULL,
    folder INTEGER NOT NULL,
    visibility INTEGER NOT NULL,
    flags INTEGER NOT NULL,
    traits INTEGER NOT NULL,
    mails INTEGER NOT NULL,
    PRIMARY KEY ({_TALLY})
) STRICT, WITHOUT ROWID

INSERT INTO tallies
SELECT sender_backwards, sender, list_id, folder, visibility, flags & 1, traits & 2, count(*)
FROM mails WHERE visibility > 0 GROUP BY 1, 2, 3, 4, 5, 6, 7

CREATE TRIGGER tally_left AFTER UPDATE OF {_TALLY} ON mails WHEN old.visibility > 0 BEGIN
    UPDATE tallies SET mails = mails - 1 WHERE {_OLD_TALLY};
    DELETE FROM tallies WHERE {_OLD_TALLY} AND mails = 0;
END

CREATE TRIGGER tally_joined AFTER UPDATE OF {_TALLY} ON mails WHEN new.visibility > 0 BEGIN
    INSERT INTO tallies VALUES (
        new.sender_backwards, new.sender, new.list_id, new.folder, new.visibility,
        new.flags & 1, new.traits & 2, 1
    ) ON CONFLICT DO UPDATE SET mails = mails + 1;
END

CREATE INDEX mails_by_list ON mails (list_id) WHERE list_id != ''

CREATE INDEX mails_not_bulk ON mails (key) WHERE NOT traits & 2

CREATE INDEX mails_large ON mails (key, size) WHERE size > 50000
"""
