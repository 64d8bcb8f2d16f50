"""What an OAuth sign-in leaves behind. It is kept whole, as a secret, with the hosts that it is for."""

import time
from typing import Final, Self

import msgspec

from helper.accounts.passwords import NeedsSignIn
from helper.api.oauth import Client, Issuer
from helper.api.setup import Secret

# A token that is about to lapse could do so between the refresh and the server's look at it.
_MARGIN_S: Final = 120


class Token(Secret, frozen=True, kw_only=True):
    """An access token. `tls_context` sees to it that only its issuer's hosts get it."""

    issuer: Issuer


class Grant(msgspec.Struct, frozen=True):
    client: Client
    refresh_token: Secret
    access_token: Secret
    # By the wall clock, which runs on while the machine sleeps.
    issued_at: float
    lasts_s: int

    @classmethod
    def within(cls, secret: Secret) -> Self:
        try:
            return msgspec.json.decode(secret.value, type=cls)
        except msgspec.DecodeError:
            raise NeedsSignIn("The saved sign-in can't be read.") from None

    @property
    def secret(self) -> Secret:
        return Secret(msgspec.json.encode(self).decode(), is_grant=True)

    @property
    def token(self) -> Token:
        return Token(self.access_token.value, issuer=self.client.issuer)

    @property
    def is_fresh(self) -> bool:
        return 0 <= time.time() - self.issued_at < max(self.lasts_s - _MARGIN_S, self.lasts_s / 2)
