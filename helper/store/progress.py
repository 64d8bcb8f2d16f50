"""Recording how far sync has come, and what stops it."""

import time

from helper.store.writer import Writer


def mark_syncing(writer: Writer) -> None:
    _update(writer, "UPDATE state SET caught_up = 0, error = NULL, needs_sign_in = 0")


def mark_caught_up(writer: Writer, notice: str | None = None) -> None:
    writer.shrink_log()
    _update(
        writer,
        "UPDATE state SET caught_up = 1, error = NULL, needs_sign_in = 0, last_sync = ?, notice = ?",
        int(time.time()),
        notice,
    )


def mark_error(writer: Writer, error: str, *, needs_sign_in: bool = False) -> None:
    _update(writer, "UPDATE state SET caught_up = 0, error = ?, needs_sign_in = ?", error, needs_sign_in)


def mark_import_cut_short(writer: Writer) -> None:
    mark_error(writer, "The import was cut short. Import the same mail again to finish it.")


def mark_listed(writer: Writer, folder: int, uidvalidity: int, modseq: int | None, uid: int | None) -> None:
    sql = "UPDATE folders SET uidvalidity = ?, modseq = ?, listed_to = ? WHERE id = ?"
    _update(writer, sql, uidvalidity, modseq, uid, folder)


def mark_folder_error(writer: Writer, folder: int, error: str | None) -> None:
    _update(writer, "UPDATE folders SET error = ? WHERE id = ?", error, folder)


def _update(writer: Writer, sql: str, *parameters: object) -> None:
    with writer.transaction() as connection:
        connection.execute(sql, parameters)
