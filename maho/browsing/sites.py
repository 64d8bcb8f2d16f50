"""What the person has chosen for particular sites. It is held in memory, as pages ask and can't wait."""

from collections.abc import Callable
from typing import Final

from maho.browsing.database import Database

NORMAL_ZOOM: Final = 100


class Zooms:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._percents: dict[str, int] = dict(database.rows("SELECT host, percent FROM zooms"))

    def of(self, host: str) -> int:
        return self._percents.get(host, NORMAL_ZOOM)

    def set(self, host: str, percent: int) -> None:
        self._percents[host] = percent
        if percent == NORMAL_ZOOM:
            del self._percents[host]
        self._database.replace_all("zooms", self._percents.items())

    def clear(self) -> None:
        self._percents.clear()
        self._database.replace_all("zooms", [])


class Permissions:
    def __init__(self, database: Database) -> None:
        self._database = database
        rows = database.rows("SELECT origin, ability, allowed FROM permissions")
        # Whether it is allowed, by origin and ability.
        self.answers: dict[tuple[str, str], bool] = {(row[0], row[1]): bool(row[2]) for row in rows}
        self.on_forgotten: Callable[[], None] = lambda: None

    def remember(self, origin: str, ability: str, allowed: bool) -> None:
        self.answers[origin, ability] = allowed
        self._save()

    def forget(self, origin: str, ability: str) -> None:
        self.answers.pop((origin, ability), None)
        self._save()
        self.on_forgotten()

    def clear(self) -> None:
        self.answers.clear()
        self._save()
        self.on_forgotten()

    def _save(self) -> None:
        self._database.replace_all("permissions", ((*key, allowed) for key, allowed in self.answers.items()))
