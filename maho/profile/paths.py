"""Where a profile keeps things. The bridge imports this, so it must load quickly."""

import hashlib
import os
import re
import stat
from functools import cached_property
from pathlib import Path
from typing import Final

from maho.errors import MahoError

DEFAULT: Final = "default"
DEMO: Final = "demo"


class Profile:
    def __init__(self, name: str | None = None) -> None:
        chosen = name if name is not None else os.environ.get("MAHO_PROFILE") or DEFAULT
        if not re.fullmatch(r"\w[\w.-]{0,63}", chosen):
            raise MahoError(f"{chosen!r} is no profile name. Use up to 64 letters, digits, dots and dashes.")
        # macOS file names ignore case, so two spellings must never be two profiles.
        self.name = chosen.lower()
        home = os.environ.get("MAHO_HOME")
        self.custom_home = Path(home).expanduser().resolve() if home else None

    @property
    def is_demo(self) -> bool:
        return self.name == DEMO

    @cached_property
    def directory(self) -> Path:
        import platformdirs

        return (self.custom_home or platformdirs.user_data_path("maho")) / "profiles" / self.name

    @property
    def lock_file(self) -> Path:
        return self.directory / "lock"

    @property
    def settings_file(self) -> Path:
        return self.directory / "settings.json"

    @property
    def tokens_file(self) -> Path:
        return self.directory / "tokens.json"

    @property
    def login_file(self) -> Path:
        # Found from HOME alone: a bridge that missed it would use the socket, with every scope.
        return (self.custom_home or Path.home() / ".config" / "maho") / "logins" / f"{self.name}.json"

    @property
    def log_file(self) -> Path:
        return self.directory / "maho.log"

    @property
    def activity_file(self) -> Path:
        return self.directory / "activity.db"

    @property
    def first_agent_file(self) -> Path:
        return self.directory / "agent-connected"

    @property
    def mail_directory(self) -> Path:
        return self.directory / "mail"

    @property
    def letters_directory(self) -> Path:
        return self.directory / "letters"

    @property
    def browsing_file(self) -> Path:
        return self.directory / "browsing.db"

    @property
    def web_directory(self) -> Path:
        return self.directory / "web"

    @property
    def agent_socket(self) -> Path:
        return self._socket("mcp")

    @property
    def window_socket(self) -> Path:
        return self._socket("window")

    @property
    def tokens_socket(self) -> Path:
        return self._socket("tokens")

    def create(self) -> None:
        try:
            self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise MahoError(f"Can't create {self.directory}: {error.strerror}. Check MAHO_HOME.") from None

    def _socket(self, purpose: str) -> Path:
        # Short, as socket paths must be, and found from HOME alone: some clients pass nothing else.
        whose = os.fsencode(f"{self.custom_home or Path.home().resolve()}\0{self.name}")
        return _socket_directory() / f"{hashlib.sha256(whose).hexdigest()[:16]}.{purpose}"


def _socket_directory() -> Path:
    directory = Path(f"/tmp/maho-{os.getuid()}")
    directory.mkdir(mode=0o700, exist_ok=True)
    found = directory.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise MahoError(f"{directory} is not a folder private to you. Remove it, then try again.")
    return directory
