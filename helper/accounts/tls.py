"""TLS is always verified, and a failure to connect says why."""

import socket
import ssl

import truststore

from helper.accounts.account import Account, Server
from helper.accounts.grants import Token
from helper.api.errors import MailError
from helper.api.oauth import Issuer
from helper.api.setup import Secret


def tls_context(account: Account, server: Server, secret: Secret) -> ssl.SSLContext:
    """For a connection that will carry `secret`. Every sign-in needs one, so tokens are fenced here."""
    assert not secret.is_grant
    if not isinstance(secret, Token):
        return trusting(account.ca_file)
    refuse_stranger(secret.issuer, server)
    # Not the account's CA file, which could vouch for anyone under the issuer's names.
    return trusting(secret.issuer.ca_file)


def refuse_stranger(issuer: Issuer, server: Server) -> None:
    if server.host not in issuer.hosts:
        raise MailError(
            f"A sign-in with {issuer.name} is only for {', '.join(issuer.hosts)}, so Maho won't use it at"
            f" {server.host}. Change the server, or sign in with a password."
        )


def trusting(ca_file: str) -> ssl.SSLContext:
    """With no file, the system's authorities."""
    if not ca_file:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError:
        raise MailError(f"The CA file {ca_file} holds no PEM certificate.") from None
    except OSError as error:
        raise MailError(f"Can't read the CA file {ca_file}: {error.strerror}.") from None


def explain(error: Exception, server: Server) -> str:
    where = f"{server.host}:{server.port}"
    match error:
        case ssl.SSLCertVerificationError():
            why = getattr(error, "verify_message", None) or error
            return (
                f"The certificate of {where} can't be trusted ({why}). Check the host, or give its CA file."
            )
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            return f"{where} doesn't speak TLS. Check the port, or choose STARTTLS."
        case socket.gaierror():
            return f"Can't find the host {server.host}. Check its name and the network."
        case ConnectionRefusedError():
            return f"{where} refused the connection. Check the host and port."
        case TimeoutError():
            return f"{where} did not answer in time. Check the network, and the port and its kind of TLS."
    return f"The connection to {where} failed ({getattr(error, 'strerror', None) or 'it was closed'})."
