"""Writing strangers' files into the downloads folder."""

import mimetypes
import os
from collections.abc import Sequence
from pathlib import Path

from helper.api.errors import MailError
from helper.api.file_names import create_new, harmless, numbered
from helper.message.characters import single_line
from helper.message.files import File


def safe_name(file: File) -> str:
    return harmless(single_line(file.filename, []), f"attachment{mimetypes.guess_extension(file.type) or ''}")


def free_names(directory: Path, files: Sequence[File]) -> list[str]:
    """The names that `save` will use, unless something else takes them first."""
    names: list[str] = []
    for file in files:
        free = (
            one
            for one in numbered(safe_name(file))
            if one not in names and not os.path.lexists(directory / one)
        )
        names.append(next(free))
    return names


def save(directory: Path, files: Sequence[File]) -> list[Path]:
    """All of them, or none."""
    paths: list[Path] = []
    try:
        directory.mkdir(parents=True, exist_ok=True)
        for file in files:
            path, descriptor = create_new(directory, safe_name(file))
            paths.append(path)
            with os.fdopen(descriptor, "wb") as handle:
                handle.write(file.content)
    except OSError as error:
        for path in paths:
            path.unlink(missing_ok=True)
        raise MailError(f"Can't save in {directory}: {error.strerror}. Nothing was saved.") from None
    return paths
