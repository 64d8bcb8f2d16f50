"""Talking to an issuer: the authorisation code flow with PKCE, and refreshing. Import it only to use it."""

import re
import secrets
import time
from typing import Annotated, Final

import httpx2
import msgspec
from oauthlib.oauth2 import WebApplicationClient

from helper.accounts.grants import Grant
from helper.accounts.passwords import NeedsSignIn
from helper.accounts.web import body_of, new_client
from helper.api.errors import MailError
from helper.api.oauth import BeginOAuth, Client, FinishOAuth, Invitation
from helper.api.setup import Secret

_CLIENT_AT_FAULT: Final = "Check the OAuth client under Settings > Features > OAuth clients."
# The errors that asking again won't mend. Only these words of an answer are ever repeated.
_REFUSALS: Final = {
    "invalid_grant": "The permission was revoked, or has lapsed.",
    "interaction_required": "It wants to see you again.",
    "consent_required": "It wants your consent again.",
    "access_denied": "The account's administrator may have to allow Maho.",
    "admin_policy_enforced": "The account's administrator has to allow Maho.",
    "invalid_client": _CLIENT_AT_FAULT,
    "deleted_client": _CLIENT_AT_FAULT,
    "disabled_client": _CLIENT_AT_FAULT,
    "unauthorized_client": _CLIENT_AT_FAULT,
    "unsupported_grant_type": _CLIENT_AT_FAULT,
    "invalid_request": _CLIENT_AT_FAULT,
    "invalid_scope": _CLIENT_AT_FAULT,
}


class _Answer(msgspec.Struct):
    # It goes between SASL's separators.
    access_token: Annotated[str, msgspec.Meta(pattern=r"\A[!-~]*\Z")] = ""
    refresh_token: str | None = None
    expires_in: int = 3600
    error: str = ""
    error_description: str = ""


def invite(request: BeginOAuth) -> Invitation:
    issuer, protocol = request.client.issuer, WebApplicationClient(request.client.id)
    state, verifier = secrets.token_urlsafe(32), secrets.token_urlsafe(64)
    url = protocol.prepare_request_uri(
        issuer.authorisation_url,
        redirect_uri=request.redirect_uri,
        scope=list(issuer.scopes),
        state=state,
        code_challenge=protocol.create_code_challenge(verifier, "S256"),
        code_challenge_method="S256",
        login_hint=request.email,
        **issuer.parameters,
    )
    return Invitation(url, state, Secret(verifier))


def redeem(request: FinishOAuth) -> Grant:
    client = request.client
    form = WebApplicationClient(client.id).prepare_request_body(
        code=request.code.value,
        redirect_uri=request.redirect_uri,
        code_verifier=request.verifier.value,
        client_secret=client.secret or None,
    )
    return _ask(client, form, None)


def refresh(grant: Grant) -> Grant:
    client = grant.client
    form = WebApplicationClient(client.id).prepare_refresh_body(
        refresh_token=grant.refresh_token.value, client_id=client.id, client_secret=client.secret or None
    )
    return _ask(client, form, grant.refresh_token)


def _ask(client: Client, form: str, refresh_token: Secret | None) -> Grant:
    """Raises NeedsSignIn if the issuer says no, and a plain MailError if it may yet say yes."""
    issuer, asked_at = client.issuer, time.time()
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"}
    try:
        with (
            new_client(issuer.ca_file) as web,
            web.stream("POST", issuer.token_url, content=form, headers=headers) as response,
        ):
            answer = msgspec.json.decode(body_of(response), type=_Answer, strict=False)
    except (httpx2.HTTPError, OSError):
        raise MailError(f"Can't reach {issuer.name}'s sign-in service. Check the network.") from None
    except (msgspec.DecodeError, UnicodeError):
        answer = _Answer()
    if response.status_code in (400, 401, 403) and answer.error in _REFUSALS:
        # Microsoft's help is indexed by these numbers.
        codes = ", ".join([answer.error, *re.findall(r"AADSTS\d{1,9}", answer.error_description)[:1]])
        raise NeedsSignIn(f"{issuer.name} refused the sign-in ({codes}). {_REFUSALS[answer.error]}")
    if not (response.is_success and answer.access_token):
        raise MailError(f"{issuer.name}'s sign-in service gave no token (HTTP {response.status_code}).")
    if answer.refresh_token:
        refresh_token = Secret(answer.refresh_token)
    if not refresh_token:
        raise NeedsSignIn(f"{issuer.name} gave no lasting permission. {_CLIENT_AT_FAULT}")
    return Grant(client, refresh_token, Secret(answer.access_token), asked_at, answer.expires_in)
