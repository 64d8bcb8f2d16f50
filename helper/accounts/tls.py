"""TLS is always verified, and a failure to connect says why."""

import socket
import ssl

import truststore

from helper.accounts.account import Account, Server
from helper.api.errors import MailError


def tls_context(account: Account) -> ssl.SSLContext:
    if not account.ca_file:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=account.ca_file)
    except ssl.SSLError:
        raise MailError(f"The CA file {account.ca_file} holds no PEM certificate.") from None
    except OSError as error:
        raise MailError(f"Can't read the CA file {account.ca_file}: {error.strerror}.") from None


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
