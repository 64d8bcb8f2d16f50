"""Fetching an address that a stranger chose. It must not reach this machine, a router or a printer."""

import socket
import time
from contextlib import closing, suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Final

import httpx2
import psutil

from helper.accounts.deadline import Trace, hanging_up_at, time_left
from helper.accounts.web import body_of, new_client
from helper.api.limits import LIMITS

_Address = IPv4Address | IPv6Address

_IPV6_INTERNET: Final = IPv6Network("2000::/3")
# A gateway turns these into the IPv4 address that they end with.
_NAT64: Final = IPv6Network("64:ff9b::/96")


def fetch_picture(address: str) -> tuple[str, bytes]:
    """Its type and its bytes, which are empty after any failure."""
    deadline = time.monotonic() + LIMITS.remote_picture_s
    with suppress(httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError):
        url = httpx2.URL(address)
        for _ in range(1 + LIMITS.remote_picture_redirects):
            # A client for each hop, so that no cookie or connection is carried to the next.
            with (
                hanging_up_at(deadline) as trace,
                new_client() as client,
                closing(_get(client, url, deadline, trace)) as response,
            ):
                if response.status_code == httpx2.codes.OK:
                    content = body_of(response, LIMITS.remote_picture_bytes)
                    time_left(deadline)  # Where no length was given, being cut off looks like the end.
                    return response.headers.get("Content-Type", ""), content
                if not response.has_redirect_location:
                    break
                url = url.join(response.headers["Location"])
    return "", b""


def is_public(address: _Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _IPV6_INTERNET or address.sixtofour:
            return False
    return address.is_global and not address.is_multicast and not _is_neighbour(address)


def _get(client: httpx2.Client, url: httpx2.URL, deadline: float, trace: Trace) -> httpx2.Response:
    """Connects to the very numbers that were checked, as a name can change its answer."""
    name = url.raw_host.decode()
    found = [str(entry[4][0]) for entry in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)]
    if all(is_public(ip_address(number)) for number in found):
        for number in found:
            request = client.build_request(
                "GET",
                url.copy_with(host=number),
                headers={"Host": url.netloc.decode(), "Accept": "image/*"},
                timeout=min(LIMITS.remote_picture_silence_s, time_left(deadline)),
                extensions={"sni_hostname": name, "trace": trace},
            )
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return client.send(request, stream=True)
    raise ConnectionError("No public address answers to that name.")


def _is_neighbour(address: _Address) -> bool:
    """On a network of this machine's own, which under IPv6 usually has public addresses."""
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    return any(
        not (int(address) ^ int(ip_address(own.address))) & int(ip_address(own.netmask))
        for interface in psutil.net_if_addrs().values()
        for own in interface
        if own.family == family and own.netmask
    )
