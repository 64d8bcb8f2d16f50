"""Names for strangers' files."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final

# With a number between them, they fit the 255 bytes that file systems allow.
_STEM_BYTES: Final = 200
_SUFFIX: Final = re.compile(r"(?:\.tar)?\.\w{1,16}\Z", re.ASCII)
_RESERVED: Final = re.compile(r'[<>:"|?*]')


def harmless(name: str, fallback: str) -> str:
    """Names no other folder, no hidden file and no option, and reads as what it is."""
    last = re.split(r"[/\\]", name)[-1]
    plain = _RESERVED.sub("_", "".join(filter(str.isprintable, last))).lstrip(".- ").rstrip(". ")
    stem, suffix = _split(plain or fallback)
    return stem.encode()[:_STEM_BYTES].decode(errors="ignore") + suffix


def numbered(name: str) -> Iterator[str]:
    stem, suffix = _split(name)
    return itertools.chain([name], (f"{stem} ({number}){suffix}" for number in itertools.count(2)))


def create_new(directory: Path, name: str) -> tuple[Path, int]:
    """Creates a private file under the first free name, and returns its path and descriptor."""
    names = numbered(name)
    while True:
        path = directory / next(names)
        try:
            # O_EXCL also refuses a link, even one that leads nowhere.
            return path, os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            continue


def _split(name: str) -> tuple[str, str]:
    suffix = _SUFFIX.search(name)
    return (name[: suffix.start()], suffix[0]) if suffix else (name, "")
