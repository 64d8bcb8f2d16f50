"""The browsing database's migrations. A released one never changes: add another."""

from typing import Final

MIGRATIONS: Final = (
    """
    CREATE TABLE history (
        address TEXT PRIMARY KEY,
        title TEXT NOT NULL,
        -- The address and title, folded for searching.
        words TEXT NOT NULL,
        visits INTEGER NOT NULL,
        visited REAL NOT NULL,
        rank REAL NOT NULL
    );
    -- They hold the words, so a search reads one index in order and stops when it has enough.
    CREATE INDEX history_by_time ON history (visited, words);
    CREATE INDEX history_by_rank ON history (rank, words);

    CREATE TABLE bookmarks (
        address TEXT PRIMARY KEY, title TEXT NOT NULL, words TEXT NOT NULL, added REAL NOT NULL
    );
    CREATE TABLE tabs (
        address TEXT NOT NULL,
        title TEXT NOT NULL,
        picture BLOB NOT NULL,
        trail BLOB NOT NULL,
        in_front INTEGER NOT NULL
    );
    CREATE TABLE zooms (host TEXT PRIMARY KEY, percent INTEGER NOT NULL);
    CREATE TABLE permissions (
        origin TEXT NOT NULL, ability TEXT NOT NULL, allowed INTEGER NOT NULL, PRIMARY KEY (origin, ability)
    );
    """,
    "CREATE TABLE window_shape (geometry BLOB NOT NULL);",
)
