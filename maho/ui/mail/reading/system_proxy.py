"""Whether the person has set a proxy, in any of the places where the web engine looks for one."""

import os
from typing import Final
from urllib.request import getproxies

from PySide6.QtCore import QSettings, QStandardPaths, QUrl
from PySide6.QtNetwork import QNetworkProxy, QNetworkProxyFactory, QNetworkProxyQuery

_KINDS: Final = {"http", "https", "all", "socks", "auto"}
# Only asked about, never connected to.
_ANY_SITES: Final = ("http://example.com", "https://example.com")


def has_proxy() -> bool:
    """It can block: on macOS, Qt fetches and runs the system's proxy script."""
    return _in_environment() or _in_kde() or any(map(_qt_has_proxy_for, _ANY_SITES))


def _in_environment() -> bool:
    return bool(
        _KINDS & getproxies().keys()
        or os.environ.get("SOCKS_SERVER")
        or "--proxy-" in os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "")
    )


def _in_kde() -> bool:
    return any(
        QSettings(path, QSettings.Format.IniFormat).value("Proxy Settings/ProxyType", "0") != "0"
        for path in QStandardPaths.locateAll(QStandardPaths.StandardLocation.ConfigLocation, "kioslaverc")
    )


def _qt_has_proxy_for(site: str) -> bool:
    proxies = QNetworkProxyFactory.systemProxyForQuery(QNetworkProxyQuery(QUrl(site)))
    return any(proxy.type() != QNetworkProxy.ProxyType.NoProxy for proxy in proxies)
