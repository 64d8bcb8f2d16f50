"""Letters that aren't in Drafts yet, each in a file. It needs no helper, so a crash loses no text."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import msgspec

from helper.api.files import write_whole
from helper.api.letters import Letter


class Keeper:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        # One thread keeps the writes in order, and the disk's delays away from the window.
        self._writer = ThreadPoolExecutor(1, "letters")
        # By name. They are here even if the disk refused them.
        self.letters: dict[str, Letter] = {}
        for file in sorted(directory.glob("*.json")):
            with suppress(OSError, msgspec.DecodeError):
                self.letters[file.stem] = msgspec.json.decode(file.read_bytes(), type=Letter)

    def keep(self, name: str, letter: Letter | None) -> Future[None]:
        """None forgets it."""
        if letter is None:
            self.letters.pop(name, None)
        else:
            self.letters[name] = letter
        return self._writer.submit(self._write, self._directory / f"{name}.json", letter)

    def _write(self, file: Path, letter: Letter | None) -> None:
        if letter is None:
            file.unlink(missing_ok=True)
        else:
            self._directory.mkdir(mode=0o700, exist_ok=True)
            write_whole(file, msgspec.json.encode(letter))
