import pytest

from maho.ui.settings.servers import hosts_of, server_url


@pytest.mark.parametrize(
    ("scheme", "host", "port", "url"),
    [
        ("imaps", "mail.test", "", "imaps://mail.test:993"),
        ("imap", "mail.test", "", "imap://mail.test:143"),
        ("smtp", "mail.test", "2525", "smtp://mail.test:2525"),
        ("imaps", "mail.test:1993", "993", "imaps://mail.test:1993"),
        ("imaps", "imap://mail.test:1143", "993", "imap://mail.test:1143"),
        ("smtps", "::1", "", "smtps://[::1]:465"),
        ("imaps", "[::1]:1993", "", "imaps://[::1]:1993"),
        ("smtps", "", "465", ""),
    ],
)
def test_fields_become_a_url(scheme, host, port, url):
    assert server_url(scheme, host, port) == url


def test_each_host_is_named_once():
    assert hosts_of("imaps://a.test:993", "smtps://b.test") == "a.test and b.test"
    assert hosts_of("imaps://a.test:993", "smtps://a.test", "") == "a.test"
