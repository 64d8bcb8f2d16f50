import socket
import ssl
from ipaddress import ip_address
from types import SimpleNamespace

import psutil
import pytest
import trustme

from helper.accounts import public_web, web
from helper.accounts.public_web import fetch_picture, is_public
from helper.api.limits import LIMITS
from tests.support import names
from tests.support.website import Website


@pytest.fixture(autouse=True)
def asked(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", names.resolver())
    return socket.getaddrinfo.asked


@pytest.fixture
def site():
    with Website() as website:
        yield website


def content_at(site, host, path="/picture", scheme="http"):
    return fetch_picture(f"{scheme}://{host}:{site.server_port}{path}")[1]


def redirect(site, path, address):
    site.pages[path] = lambda handler: handler.answer("", 302, {"Location": address, "Set-Cookie": "a=b"})


def test_redirects_are_followed_by_name_and_without_cookies(site):
    redirect(site, "/first", f"http://cdn.test:{site.server_port}/second")
    redirect(site, "/second", "third")
    site.pages["/third"] = lambda handler: handler.answer(handler.headers["Host"])
    assert content_at(site, "sender.test", "/first") == b"cdn.test:%d" % site.server_port
    assert site.requests == [("/first", None), ("/second", None), ("/third", None)]


@pytest.mark.parametrize("host", ["inward.test", "both.test", "localhost", "127.0.0.1", "unknown.test"])
def test_what_is_not_public_is_not_asked_even_after_a_redirect(site, host):
    redirect(site, "/first", f"http://{host}:{site.server_port}/picture")
    assert not content_at(site, host)
    assert not content_at(site, "sender.test", "/first")
    assert site.requests == [("/first", None)]


def test_a_name_cannot_change_its_answer_between_check_and_use(site, asked):
    assert content_at(site, "fickle.test")
    assert (asked["fickle.test"], asked[names.PUBLIC]) == (1, 1)
    assert not content_at(site, "fickle.test")


@pytest.mark.parametrize(
    "address", ["/loop", "file:///picture", "ftp://cdn.test/a", "http://[", "http://xn--a/"]
)
def test_a_redirect_to_nowhere_ends(site, address):
    redirect(site, "/loop", address)
    assert not content_at(site, "sender.test", "/loop")


def test_a_picture_has_a_largest_size(site, monkeypatch):
    monkeypatch.setattr(public_web, "LIMITS", LIMITS._replace(remote_picture_bytes=4))
    site.pages |= {"/fits": "1234", "/large": "12345"}
    assert [content_at(site, "sender.test", path) for path in site.pages] == [b"1234", b""]


@pytest.fixture
def tls(monkeypatch):
    authority, tls, trust = (
        trustme.CA(),
        *map(ssl.SSLContext, (ssl.PROTOCOL_TLS_SERVER, ssl.PROTOCOL_TLS_CLIENT)),
    )
    authority.issue_cert("sender.test", names.PUBLIC).configure_cert(tls)
    authority.configure_trust(trust)
    monkeypatch.setattr(web, "trusting", lambda _: trust)
    return tls


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nEndless: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_cut_off(monkeypatch, tls, scheme, start):
    def drip(handler):
        handler.wfile.write(start)
        for _ in range(400):
            if site.closing.wait(0.05):
                return
            handler.wfile.write(b".")
        finished.append(True)

    finished = []
    monkeypatch.setattr(public_web, "LIMITS", LIMITS._replace(remote_picture_s=0.3))
    with Website(tls if scheme == "https" else None) as site:
        site.pages["/picture"] = drip
        assert not content_at(site, "sender.test", scheme=scheme)
    assert not finished


def test_the_certificate_must_be_for_the_name(tls):
    with Website(tls) as site:
        assert content_at(site, "sender.test", scheme="https")
        assert not content_at(site, "cdn.test", scheme="https")


def test_which_addresses_are_public(monkeypatch):
    """They are only judged, and none is connected to."""
    own = SimpleNamespace(family=socket.AF_INET6, address="2a00:1:2:3::9", netmask="ffff:ffff:ffff:ffff::")
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"wifi": [own]})
    public = [names.PUBLIC, f"64:ff9b::{names.PUBLIC}", "2a00:1:2:4::1"]
    near = ["0.0.0.0", "10.0.0.1", "100.64.0.1", "169.254.0.7", "192.168.1.1", "224.0.0.1", "::", "::1"]
    near += ["fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::", "2a00:1:2:3::1"]
    assert [one for one in public + near if is_public(ip_address(one))] == public
