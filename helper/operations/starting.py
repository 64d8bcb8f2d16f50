"""What the supervisor asks: to start syncing, and whether the helper still answers."""

import sqlite3
from contextlib import suppress

from helper.api.frames import Done
from helper.api.setup import Health, StartSync
from helper.operations.context import Context
from helper.store import progress
from helper.store.copy import Copy


def start_sync(context: Context, request: StartSync) -> Done:
    context.mailroom.start_sync(request.passwords)
    for copy in context.mailroom.copies.values():
        say_if_awaiting_sign_in(copy)
    return Done()


def health(_context: Context, _request: Health) -> Done:
    return Done()


def say_if_awaiting_sign_in(copy: Copy) -> None:
    """It has no sync process to say so."""
    if copy.account.awaits_sign_in:
        text = "Nobody has signed in to this account yet. Sign in under Settings > Features > Mail in Maho."
        with suppress(sqlite3.Error, OSError), copy.writing() as writer:
            progress.mark_error(writer, text, needs_sign_in=True)
