"""A page's zoom, remembered by site."""

from typing import Final

from PySide6.QtCore import QObject
from PySide6.QtWebEngineCore import QWebEnginePage

from maho.browsing.sites import NORMAL_ZOOM, Zooms

_STEPS: Final = (30, 50, 67, 80, 90, 100, 110, 125, 150, 175, 200, 250, 300, 400, 500)


class Zoom(QObject):
    def __init__(self, page: QWebEnginePage, zooms: Zooms) -> None:
        super().__init__(page)
        self._page = page
        self._zooms = zooms
        page.urlChanged.connect(self.follow_site)
        page.loadFinished.connect(self.follow_site)
        # Chromium zooms by itself for Ctrl and the wheel.
        page.zoomFactorChanged.connect(self._remember)

    @property
    def percent(self) -> int:
        return self._zooms.of(self._page.url().host())

    def step(self, by: int) -> None:
        beyond = [percent for percent in _STEPS[::by] if (percent - self.percent) * by > 0]
        if beyond:
            self._page.setZoomFactor(beyond[0] / 100)

    def reset(self) -> None:
        self._page.setZoomFactor(NORMAL_ZOOM / 100)

    def follow_site(self) -> None:
        self._page.setZoomFactor(self.percent / 100)

    def _remember(self, factor: float) -> None:
        if (percent := round(factor * 100)) != self.percent:
            self._zooms.set(self._page.url().host(), percent)
