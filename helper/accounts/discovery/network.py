"""The questions that discovery asks of the network. Any failure is simply no answer."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final, NamedTuple

import dns.exception
import dns.resolver
import httpx2

from helper.accounts.web import body_of, new_client
from helper.api.limits import LIMITS

_REDIRECTS: Final = 3


class Network(NamedTuple):
    new_resolver: Callable[[], dns.resolver.Resolver]
    new_client: Callable[[], httpx2.Client]

    def records(self, name: str, kind: str) -> list[Any]:
        try:
            # With the final dot, the machine's search domains aren't tried.
            return list(self.new_resolver().resolve(f"{name}.", kind, lifetime=LIMITS.discovery_s))
        except (dns.exception.DNSException, OSError):
            return []

    def document(self, url: str) -> bytes:
        """Every hop is verified HTTPS, so whoever holds the first host's certificate vouches for it."""
        with (
            suppress(httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError),
            self.new_client() as client,
        ):
            request = client.build_request("GET", url, timeout=LIMITS.discovery_s)
            for _ in range(1 + _REDIRECTS):
                response = client.send(request, stream=True)
                if response.status_code == httpx2.codes.OK:
                    return body_of(response)
                response.close()
                if not response.next_request or response.next_request.url.scheme != "https":
                    break
                request = response.next_request
        return b""


INTERNET: Final = Network(dns.resolver.Resolver, new_client)
