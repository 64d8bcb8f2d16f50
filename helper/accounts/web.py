"""HTTPS, for discovery, tokens and pictures."""

import httpx2

from helper.accounts.tls import trusting
from helper.api.limits import LIMITS


def new_client(ca_file: str = "") -> httpx2.Client:
    """Like IMAP and SMTP, it uses no proxy. It follows no redirect by itself."""
    return httpx2.Client(
        verify=trusting(ca_file),
        trust_env=False,
        timeout=LIMITS.network_timeout_s,
        headers={"User-Agent": "Maho", "Accept-Encoding": "identity"},
    )


def body_of(streamed: httpx2.Response, most: int = LIMITS.web_answer_bytes) -> bytes:
    """Empty if it is too long. Nothing is unpacked, so its size is what crosses the network."""
    body = bytearray()
    for chunk in streamed.iter_raw():
        body += chunk
        if len(body) > most:
            return b""
    return bytes(body)
