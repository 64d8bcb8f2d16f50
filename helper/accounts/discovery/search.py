"""Asks every source at once, and takes the answer of the most trusted that has one in time."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Final, Literal, TypeVar
from urllib.parse import urlencode

from helper.accounts import providers
from helper.accounts.account import Server, domain_of
from helper.accounts.discovery.autoconfig import read_autoconfig
from helper.accounts.discovery.finding import Finding
from helper.accounts.discovery.network import Network
from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.setup import Servers
from helper.message.domains import site_of

log = logging.getLogger(__name__)

T = TypeVar("T")

_ISPDB: Final = "https://autoconfig.thunderbird.net/v1.1/"
# RFC 8314's services, and then RFC 6186's, with the scheme of each.
_SERVICES: Final = {
    "imap": {"imaps": "imaps", "imap": "imap"},
    "smtp": {"submissions": "smtps", "submission": "smtp"},
}


def search(email: str, network: Network, seconds: float = LIMITS.discovery_s) -> Servers | None:
    if not (domain := domain_of(email)):
        return None
    deadline = time.monotonic() + seconds
    own = partial(_autoconfig, network, email, f"the settings that {domain} publishes")
    path = f"mail/config-v1.1.xml?{urlencode({'emailaddress': email})}"
    documents = [
        _begin(partial(own, f"https://autoconfig.{domain}/{path}")),
        _begin(partial(own, f"https://{domain}/.well-known/autoconfig/{path}")),
        _begin(partial(_from_ispdb, network, email, domain)),
    ]
    imap = _begin(partial(_from_srv, network, domain, "imap"))
    smtp = _begin(partial(_from_srv, network, domain, "smtp"))
    exchanger = _begin(partial(_from_mx, network, email))

    def answer(lookup: Future[T | None]) -> T | None:
        with suppress(TimeoutError):
            return lookup.result(max(0, deadline - time.monotonic()))
        return None

    found = next(filter(None, map(answer, documents)), None)
    if not found and (server := answer(imap)):
        found = Finding(server, answer(smtp), f"the SRV records of {domain}", by_dns=True)
    found = found or answer(exchanger)
    return found.offered_for(email) if found else None


def _begin(look_up: Callable[[], T | None]) -> Future[T | None]:
    """On a thread that nothing waits for: the system's resolver can't be interrupted."""
    lookup: Future[T | None] = Future()

    def run() -> None:
        try:
            lookup.set_result(look_up())
        except Exception:
            log.warning("A source of server settings failed", exc_info=True)
            lookup.set_result(None)

    threading.Thread(target=run, daemon=True).start()
    return lookup


def _autoconfig(network: Network, email: str, source: str, url: str) -> Finding | None:
    return read_autoconfig(network.document(url), email, source)


def _from_ispdb(network: Network, email: str, domain: str) -> Finding | None:
    return _autoconfig(network, email, f"Thunderbird's record of {domain}", _ISPDB + domain)


def _from_srv(network: Network, domain: str, protocol: Literal["imap", "smtp"]) -> Server | None:
    offers = []
    for service, scheme in _SERVICES[protocol].items():
        for record in network.records(f"_{service}._tcp.{domain}", "SRV"):
            # A target of "." says that there is no such service.
            if record.port and (host := record.target.to_text().rstrip(".")):
                with suppress(MailError):
                    server = Server.parse(f"{scheme}://{host}:{record.port}", protocol)
                    offers.append(((record.priority, server.starttls, -record.weight), server))
    return min(offers, key=lambda offer: offer[0])[1] if offers else None


def _from_mx(network: Network, email: str) -> Finding | None:
    """Whoever takes a domain's mail most likely keeps it too. A backup exchanger says nothing of that."""
    domain = domain_of(email)
    if not (records := network.records(domain, "MX")):
        return None
    host = min(records, key=lambda record: record.preference).exchange.to_text().rstrip(".").lower()
    found = None
    if provider := providers.by_exchanger(host):
        found = Finding.of(provider)
    elif (operator := site_of(host)) and operator != domain:
        found = _from_ispdb(network, email, operator)
    return found and found._replace(source=f"{found.source}, by the MX record of {domain}", by_dns=True)
