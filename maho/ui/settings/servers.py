"""Mail servers: friendly fields for people, URLs for the helper."""

from typing import Final, Literal
from urllib.parse import urlsplit

from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QWidget

from maho.ui.widgets.controls import Field, labelled
from maho.ui.widgets.layout import row

_USUAL_PORTS: Final = {"imaps": 993, "imap": 143, "smtps": 465, "smtp": 587}


def server_url(scheme: str, host: str, port: str) -> str:
    """A pasted URL, or a port after the host, wins over the other fields. The helper judges the result."""
    if not host or "://" in host:
        return host
    if host.count(":") > 1 and not host.startswith("["):
        host = f"[{host}]"
    has_port = ":" in host.rpartition("]")[2]
    return f"{scheme}://{host}" if has_port else f"{scheme}://{host}:{port or _USUAL_PORTS[scheme]}"


def hosts_of(*urls: str) -> str:
    return " and ".join(dict.fromkeys(filter(None, (urlsplit(url).hostname for url in urls))))


class ServerFields(QWidget):
    changed = Signal()

    def __init__(self, protocol: Literal["imap", "smtp"], *, optional: bool = False) -> None:
        super().__init__()
        name = protocol.upper()
        self._host = Field(f"{name} server", f"{protocol}.example.com")
        self._port = Field(f"{name} port")
        self._port.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,5}"), self))
        self._port.setFixedWidth(76)
        self._security = QComboBox()
        self._security.setAccessibleName(f"{name} security")
        self._security.addItem("TLS", f"{protocol}s")
        self._security.addItem("STARTTLS", protocol)
        self._security.setFixedWidth(124)
        host = labelled(self._host, f"{name} server (optional)" if optional else "")
        self.setLayout(
            row(host, labelled(self._port, "Port"), labelled(self._security, "Security"), grow=host)
        )
        self._refresh()
        self.setFocusProxy(self._host)
        self._host.textChanged.connect(self._refresh)
        self._host.textChanged.connect(self.changed)
        self._security.currentIndexChanged.connect(self._refresh)

    @property
    def url(self) -> str:
        return server_url(self._security.currentData(), self._host.value, self._port.value)

    def show_url(self, url: str) -> None:
        parts = urlsplit(url)
        self._host.setText(parts.hostname or "")
        self._port.setText(str(parts.port or ""))
        self._security.setCurrentIndex(max(0, self._security.findData(parts.scheme)))

    def _refresh(self) -> None:
        scheme, is_url, _ = self._host.value.lower().partition("://")
        if is_url and (index := self._security.findData(scheme)) >= 0:
            self._security.setCurrentIndex(index)
        self._security.setEnabled(not is_url)
        self._port.setEnabled(not is_url)
        self._port.setPlaceholderText("" if is_url else str(_USUAL_PORTS[self._security.currentData()]))
