from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QUrl

from maho.profile.settings import SEARCH_ENGINE
from maho.ui.browser.address import ENGINES, destination
from maho.ui.browser.identity import origin_of, shown

ENGINE = ENGINES[SEARCH_ENGINE.default]


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.test", "https://example.test"),
        (" example.test/a?b=c#d ", "https://example.test/a?b=c#d"),
        ("bücher.example", "https://bücher.example"),
        ("example.test/@ann", "https://example.test/@ann"),
        ("example.test:443", "https://example.test:443"),
        ("HTTP://example.test/a b", "HTTP://example.test/a b"),
        ("localhost", "http://localhost"),
        ("localhost:8080/a", "http://localhost:8080/a"),
        ("app.localhost", "http://app.localhost"),
        ("nas:5000", "http://nas:5000"),
        ("127.0.0.1:3000", "http://127.0.0.1:3000"),
        ("[::1]:3000", "http://[::1]:3000"),
        ("/tmp/a b.html", "file:///tmp/a%20b.html"),
        ("about:blank", "about:blank"),
    ],
)
def test_addresses(typed, url):
    assert destination(typed, ENGINE) == url


@pytest.mark.parametrize(
    "typed",
    [
        "weather",
        "what is example.test",
        "3.14",
        "12:30",
        "e.g.",
        "c++ & rust?",
        "ann@example.test",
        "site:example.test",
        "[unclosed",
        "javascript:alert(1)",
        "JavaScript://example.test/%0Aalert(1)",
        "java\nscript:alert(1)",
        "data:text/html,hello",
    ],
)
def test_anything_else_is_a_search(typed):
    url = destination(typed, ENGINE)
    assert url.startswith(ENGINE.url)
    assert parse_qs(urlsplit(url).query) == {"q": [typed]}


@given(st.sampled_from(["", "javascript:", " javascript://", "\x01javascript:", "http:", "/"]), st.text())
def test_no_text_leads_to_another_scheme(prefix, text):
    assert (
        destination(prefix + text, ENGINE)
        .lower()
        .startswith(("http://", "https://", "file://", "about:blank", "mailto:"))
    )


def test_the_setting_names_every_engine():
    assert tuple(ENGINES) == SEARCH_ENGINE.allowed


@pytest.mark.parametrize(
    ("url", "address", "origin"),
    [
        ("https://аpple.com/", "https://xn--pple-43d.com/", "https://xn--pple-43d.com"),
        ("https://bank.test:x@evil.test:8/a", "https://evil.test:8/a", "https://evil.test:8"),
        ("https://evil.test?@bank.test/", "https://evil.test?@bank.test/", "https://evil.test"),
        ("http://evil.test/\u202egro", "http://evil.test/%E2%80%AEgro", "http://evil.test"),
        ("file:///tmp/a", "file:///tmp/a", ""),
    ],
)
def test_an_address_cannot_pose_as_another(url, address, origin):
    assert (shown(QUrl(url)), origin_of(QUrl(url))) == (address, origin)
