"""Settings: each declared once, stored as one JSON object."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Generic, TypeVar, cast

from helper.api.errors import quoted
from helper.api.files import write_whole
from maho.errors import MahoError

T = TypeVar("T", bool, int, str)


@dataclass(frozen=True)
class Setting(Generic[T]):
    key: str
    default: T
    allowed: tuple[T, ...] | range
    page: str
    label: str

    @property
    def place(self) -> str:
        return f"Settings > {self.page} > {self.label}" if self.page else f"New tab > {self.label}"

    def check(self, value: object) -> T:
        if type(value) is type(self.default) and value in self.allowed:
            return value
        if isinstance(self.allowed, range):
            raise MahoError(f"{self.key} takes a whole number from {self.allowed[0]} to {self.allowed[-1]}.")
        raise MahoError(f"{self.key} takes {' or '.join(map(spell, self.allowed))}.")

    def parse(self, text: str) -> T:
        word = text.strip().lower()
        return self.check(int(word) if word.isdecimal() else {"true": True, "false": False}.get(word, word))


@dataclass(frozen=True)
class WordSetting(Setting[str]):
    """Takes any one word, or none."""

    def check(self, value: object) -> str:
        if isinstance(value, str) and re.fullmatch(r"[!-~]{0,300}", value):
            return value
        raise MahoError(f"{self.key} takes up to 300 ASCII characters, with no spaces.")

    def parse(self, text: str) -> str:
        return self.check(text.strip())


def spell(value: object) -> str:
    return value if isinstance(value, str) else str(value).lower()


_SWITCH: Final = (True, False)

MAIL_ENABLED: Final = Setting[bool]("maho.mail.enabled", False, _SWITCH, "Features", "Mail")
GOOGLE_CLIENT_ID: Final = WordSetting("maho.mail.google_client_id", "", (), "Features", "Google client ID")
GOOGLE_CLIENT_SECRET: Final = WordSetting(
    "maho.mail.google_client_secret", "", (), "Features", "Google client secret"
)
MICROSOFT_CLIENT_ID: Final = WordSetting(
    "maho.mail.microsoft_client_id", "", (), "Features", "Microsoft client ID"
)
READ_ALLOWED: Final = Setting[bool](
    "maho.ai.mail_read_allowed", False, _SWITCH, "Agents", "Allow AI to read Mail"
)
TOOL_POLICY: Final = Setting[str](
    "maho.ai.tool_policy", "allow", ("allow", "deny"), "Agents", "Block all agent tools"
)
APPROVAL_TIMEOUT_S: Final = Setting[int](
    "maho.ai.approval_timeout_s", 55, range(1, 3601), "Agents", "Time to approve"
)
HTTP_ENABLED: Final = Setting[bool]("maho.ai.http_enabled", False, _SWITCH, "Agents", "Allow HTTP")
HTTP_PORT: Final = Setting[int]("maho.ai.http_port", 8083, range(1, 65536), "Agents", "Port")
HTTP_RATE_PER_MINUTE: Final = Setting[int](
    "maho.ai.http_rate_per_minute", 600, range(1, 10_000_001), "Agents", "Requests a minute"
)
SEARCH_ENGINE: Final = Setting[str](
    "maho.browser.search_engine",
    "duckduckgo",
    ("duckduckgo", "bing", "brave", "ecosia", "google", "kagi", "startpage"),
    "Browser",
    "Search engine",
)
GUIDE_HIDDEN: Final = Setting[bool]("maho.start.guide_hidden", False, _SWITCH, "", "Hide this guide")

SETTINGS: Final[tuple[Setting[Any], ...]] = (
    MAIL_ENABLED,
    GOOGLE_CLIENT_ID,
    GOOGLE_CLIENT_SECRET,
    MICROSOFT_CLIENT_ID,
    READ_ALLOWED,
    TOOL_POLICY,
    APPROVAL_TIMEOUT_S,
    HTTP_ENABLED,
    HTTP_PORT,
    HTTP_RATE_PER_MINUTE,
    GUIDE_HIDDEN,
    SEARCH_ENGINE,
)


def setting_named(key: str) -> Setting[Any]:
    for setting in SETTINGS:
        if setting.key == key:
            return setting
    raise MahoError(f"There is no setting {quoted(key)}. Choose from {', '.join(s.key for s in SETTINGS)}.")


class Settings:
    """Any thread may read. Listeners run on the thread that made the change."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._listeners: list[Callable[[], None]] = []
        self._values: dict[str, object] = {}
        # Why the file can't be read. The defaults then hold, which keep Mail off.
        self.problem: str | None = None
        try:
            self._values = _read(file)
        except (OSError, ValueError, RecursionError, MahoError) as error:
            self.problem = f"Can't read {file}, so Mail is off: {error}"

    def __getitem__(self, setting: Setting[T]) -> T:
        return cast(T, self._values.get(setting.key, setting.default))

    def set(self, setting: Setting[T], value: T) -> None:
        self.require_readable()
        # In force before it is saved, so that a full disk can't keep a gate open.
        self._values = {**self._values, setting.key: setting.check(value)}
        self._announce()
        try:
            write_whole(self._file, json.dumps(self._values, indent=2).encode() + b"\n")
        except OSError as error:
            raise MahoError(f"Can't save {self._file}: {error.strerror}. The change won't last.") from None

    def require_readable(self) -> None:
        if self.problem:
            raise MahoError(f"{self.problem}\nMend or remove that file, or reset it in Settings.")

    def reset(self) -> Path:
        """Sets an unreadable file aside, and returns where it went."""
        kept = self._file.with_suffix(f".unreadable-{self._file.lstat().st_mtime_ns}.json")
        self._file.replace(kept)
        self.problem = None
        self._announce()
        return kept

    def watch(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def _announce(self) -> None:
        for listener in self._listeners:
            listener()


def _read(file: Path) -> dict[str, object]:
    try:
        values = json.loads(file.read_bytes())
    except FileNotFoundError:
        return {}
    if not isinstance(values, dict):
        raise ValueError("it is not a JSON object")
    # Keys that this release doesn't know are kept for the one that does.
    for setting in SETTINGS:
        setting.check(values.get(setting.key, setting.default))
    return values
