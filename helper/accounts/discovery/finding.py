"""What one source says of an address's servers, and how far to believe it."""

from typing import NamedTuple, Self

from helper.accounts import providers
from helper.accounts.account import Server, domain_of
from helper.api.setup import Servers
from helper.message.hosts import is_within


class Finding(NamedTuple):
    imap: Server
    smtp: Server | None
    # Ends the sentence "Found in ...".
    source: str
    user: str = ""
    # Anyone on the network's path can forge DNS.
    by_dns: bool = False

    @classmethod
    def of(cls, provider: providers.Provider) -> Self:
        imap, smtp = Server.parse(provider.imap, "imap"), Server.parse(provider.smtp, "smtp")
        return cls(imap, smtp, f"Maho's record of {provider.name}")

    def offered_for(self, email: str) -> Servers:
        # A forged host within the domain gains nothing, as it must still show that host's certificate.
        hosts = dict.fromkeys(server.host for server in (self.imap, self.smtp) if server)
        return Servers(
            imap=str(self.imap),
            smtp=str(self.smtp or ""),
            user="" if self.user == email else self.user,
            source=self.source,
            doubtful_hosts=[host for host in hosts if self.by_dns and not is_within(host, domain_of(email))],
            advice=providers.advice_for(self.imap),
        )


def known_servers(email: str) -> Servers | None:
    """Without the network."""
    provider = providers.by_domain(domain_of(email))
    return Finding.of(provider).offered_for(email) if provider else None
