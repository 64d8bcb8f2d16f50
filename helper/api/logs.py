"""One log a profile, shared by its processes. It holds what happened and where, never data."""

import logging
import sys
import threading
import traceback
from pathlib import Path
from typing import Final

from helper.api.limits import MIB

_OURS: Final = ("maho", "helper")
_FRESH_LOG_AT: Final = 1 * MIB


class _Redacting(logging.Formatter):
    """Exceptions and other libraries' messages may quote mail, arguments or secrets, so both are dropped."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] in _OURS
        text = record.getMessage() if ours else f"at {record.filename}:{record.lineno}"
        line = f"{self.formatTime(record)} {record.process} {record.levelname} {record.name}: {text}"
        if record.exc_info and record.exc_info[0]:
            kind, _, stack = record.exc_info
            line += f"\n{''.join(traceback.format_tb(stack))}{kind.__name__}"
        return line


def log_to(file: Path) -> None:
    if file.exists() and file.stat().st_size > _FRESH_LOG_AT:
        file.replace(file.with_suffix(".old.log"))
    handler = logging.FileHandler(file, encoding="utf-8")
    handler.setFormatter(_Redacting())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel(logging.INFO)

    log = logging.getLogger(__name__)
    sys.excepthook = lambda *error: log.error("Uncaught", exc_info=error)
    threading.excepthook = lambda hook: log.error("Uncaught in a thread", exc_info=hook.exc_value)
