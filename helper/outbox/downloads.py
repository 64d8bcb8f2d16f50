"""Writing strangers' files into the downloads folder."""

import itertools
import mimetypes
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from helper.api.errors import MailError
from helper.message.characters import single_line
from helper.message.files import File

# With a number between them, they fit the 255 bytes that file systems allow.
_STEM_BYTES: Final = 200
_SUFFIX: Final = re.compile(r"(?:\.tar)?\.\w{1,16}\Z", re.ASCII)
_RESERVED: Final = re.compile(r'[<>:"|?*]')


def safe_name(file: File) -> str:
    last = re.split(r"[/\\]", single_line(file.filename, []))[-1]
    name = _RESERVED.sub("_", "".join(filter(str.isprintable, last))).lstrip(".- ").rstrip(". ")
    stem, suffix = _split(name or f"attachment{mimetypes.guess_extension(file.type) or ''}")
    return stem.encode()[:_STEM_BYTES].decode(errors="ignore") + suffix


def free_names(directory: Path, files: Sequence[File]) -> list[str]:
    """The names that `save` will use, unless something else takes them first."""
    names: list[str] = []
    for file in files:
        free = (one for one in _names_for(file) if one not in names and not os.path.lexists(directory / one))
        names.append(next(free))
    return names


def save(directory: Path, files: Sequence[File]) -> list[Path]:
    """All of them, or none."""
    paths: list[Path] = []
    try:
        directory.mkdir(parents=True, exist_ok=True)
        for file in files:
            path, descriptor = _create(directory, file)
            paths.append(path)
            with os.fdopen(descriptor, "wb") as handle:
                handle.write(file.content)
    except OSError as error:
        for path in paths:
            path.unlink(missing_ok=True)
        raise MailError(f"Can't save in {directory}: {error.strerror}. Nothing was saved.") from None
    return paths


def _create(directory: Path, file: File) -> tuple[Path, int]:
    names = _names_for(file)
    while True:
        path = directory / next(names)
        try:
            # O_EXCL also refuses a link, even one that leads nowhere.
            return path, os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            continue


def _names_for(file: File) -> Iterator[str]:
    name = safe_name(file)
    stem, suffix = _split(name)
    return itertools.chain([name], (f"{stem} ({number}){suffix}" for number in itertools.count(2)))


def _split(name: str) -> tuple[str, str]:
    suffix = _SUFFIX.search(name)
    return (name[: suffix.start()], suffix[0]) if suffix else (name, "")
