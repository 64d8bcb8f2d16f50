"""How much of the disk Maho may fill."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Final

from helper.api.limits import LIMITS, MIB
from helper.store.database import size_of

# More than a batch of mail takes.
_TRIAL_BYTES: Final = 16 * MIB


def has_room(directory: Path, for_bytes: int = 0) -> bool:
    """Whether that much can be stored, and the reserve still be left for the journal and the desktop."""
    disk = shutil.disk_usage(directory)
    return disk.free - for_bytes >= _reserve(disk.total)


def has_room_again(directory: Path) -> bool:
    """Asks for enough that sync won't stop again at once. Only a real write shows a quota or a size cap."""
    try:
        reserve = _reserve(shutil.disk_usage(directory).total)
        if not has_room(directory, reserve):
            return False
        with tempfile.TemporaryFile(dir=directory) as trial:
            trial.seek(max(map(size_of, directory.iterdir()), default=0))
            trial.write(os.urandom(min(reserve, _TRIAL_BYTES)))  # Some file systems compress.
    except OSError:
        return False
    return True


def _reserve(disk_bytes: int) -> int:
    return min(LIMITS.disk_reserve_bytes, disk_bytes // 10)
