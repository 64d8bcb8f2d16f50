import sys

import pytest
from PySide6.QtNetwork import QNetworkProxy, QNetworkProxyFactory

from maho.ui.mail.reading.system_proxy import has_proxy

pytestmark = pytest.mark.usefixtures("no_proxy")


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("https_proxy", "http://localhost:1", True),
        ("ALL_PROXY", "socks5://localhost:1", True),
        ("auto_proxy", "http://localhost:1/script.pac", True),
        ("SOCKS_SERVER", "localhost:1", True),
        ("QTWEBENGINE_CHROMIUM_FLAGS", "--proxy-server=localhost:1", True),
        ("QTWEBENGINE_CHROMIUM_FLAGS", "--no-proxy-server", False),
        ("no_proxy", "localhost", False),
    ],
)
def test_the_environment(monkeypatch, name, value, expected):
    monkeypatch.setenv(name, value)
    assert has_proxy() == expected


@pytest.mark.skipif(sys.platform != "linux", reason="KDE's settings are in an XDG folder")
@pytest.mark.parametrize("kind", [0, 1])
def test_kde(tmp_path, kind):
    (tmp_path / "kioslaverc").write_text(f"[Proxy Settings]\nProxyType={kind}\nsocksProxy=localhost 1\n")
    assert has_proxy() == bool(kind)


def test_what_only_qt_knows(monkeypatch):
    proxy = QNetworkProxy(QNetworkProxy.ProxyType.Socks5Proxy, "localhost", 1)
    monkeypatch.setattr(QNetworkProxyFactory, "systemProxyForQuery", lambda _: [proxy])
    assert has_proxy()
