"""Files on their way into the downloads folder. Nothing here ever opens one."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs
from PySide6.QtCore import QObject, Signal

from helper.api.file_names import create_new, harmless

if TYPE_CHECKING:
    from PySide6.QtWebEngineCore import QWebEngineDownloadRequest


def name_of(request: "QWebEngineDownloadRequest") -> str:
    return harmless(request.downloadFileName(), "download")


class Download(QObject):
    """It arrives as NAME.part, and takes a free name only when whole: Chromium itself would overwrite."""

    changed = Signal()

    def __init__(self, request: "QWebEngineDownloadRequest", source: str, parent: QObject) -> None:
        super().__init__(parent)
        self._request = request
        self.source = source
        self.name = name_of(request)
        self.folder = platformdirs.user_downloads_path()
        self.received, self.size = 0, max(0, request.totalBytes())
        self.is_running = False
        # Why it ended without a file.
        self.problem = ""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._part = self._claim(f"{self.name}.part")
        except OSError as error:
            self.problem = self._disk_problem(error)
            return
        self.is_running = True
        request.setDownloadDirectory(str(self.folder))
        request.setDownloadFileName(self._part.name)
        request.receivedBytesChanged.connect(self._progressed)
        request.stateChanged.connect(self._state_changed)
        request.accept()

    def cancel(self) -> None:
        if self.is_running:
            self._end("Cancelled")
            self._request.cancel()

    def _progressed(self) -> None:
        self.received, self.size = self._request.receivedBytes(), max(0, self._request.totalBytes())
        self.changed.emit()

    def _state_changed(self) -> None:
        state, states = self._request.state(), self._request.DownloadState
        if not self.is_running:
            return
        if state == states.DownloadCompleted:
            try:
                self.received = self._part.stat().st_size
                self.name = self._part.replace(self._claim(self.name)).name
            except OSError as error:
                self._end(self._disk_problem(error))
            else:
                self._end("")
        elif state in (states.DownloadInterrupted, states.DownloadCancelled):
            self._end(f"Failed: {self._request.interruptReasonString()}. Download it again.")
            self._request.cancel()

    def _claim(self, name: str) -> Path:
        path, descriptor = create_new(self.folder, name)
        os.close(descriptor)
        return path

    def _disk_problem(self, error: OSError) -> str:
        return f"Can't save in {self.folder}: {error.strerror}. Check that folder, then download it again."

    def _end(self, problem: str) -> None:
        self.is_running, self.problem = False, problem
        if problem:
            self._part.unlink(missing_ok=True)
        self.changed.emit()


class Downloads(QObject):
    """Those since Maho started."""

    added = Signal(object)
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.all: list[Download] = []

    @property
    def percent(self) -> int | None:
        """Of those that are running and know their size. None if none is running."""
        running = [one for one in self.all if one.is_running]
        size = sum(one.size for one in running)
        return 100 * sum(one.received for one in running if one.size) // (size or 1) if running else None

    def start(self, request: "QWebEngineDownloadRequest", source: str) -> Download:
        self.all.append(download := Download(request, source, self))
        download.changed.connect(self.changed)
        self.added.emit(download)
        self.changed.emit()
        return download

    def cancel_all(self) -> None:
        for download in self.all:
            download.cancel()
