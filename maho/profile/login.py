"""Whether a command reaches Maho over HTTP, and with which token. The bridge imports this."""

import json
import os
import re
from typing import Final, NamedTuple

from helper.api.errors import quoted
from helper.api.files import write_whole
from maho.errors import MahoError, UsageError
from maho.profile.paths import Profile

DEFAULT_URL: Final = "http://localhost:8083"
VARIABLES: Final = ("MAHO_TOKEN", "MAHO_URL")
# The hosts that Maho answers to, and that plain http may carry a token to.
LOOPBACK: Final = r"(?:localhost|127\.0\.0\.1|\[::1\])"

_HOST: Final = r"[\w-]{1,63}(?:\.[\w-]{1,63})*|\[::1\]"
_URL: Final = rf"(https?)://({_HOST})(?::(\d{{1,5}}))?((?:/[\w.~-]+)*?)(?:/api/mcp)?/?"
_TOKEN: Final = r"[!-~]+"


class Login(NamedTuple):
    url: str
    token: str

    def is_for(self, port: int) -> bool:
        """Whether it leads straight to that port of this machine."""
        return bool(re.fullmatch(f"http://{LOOPBACK}:{port}", self.url))


def chosen_login(profile: Profile) -> Login | None:
    """None means the socket, which has every scope. So whatever asks for HTTP and can't have it raises."""
    url = checked_url(os.environ["MAHO_URL"]) if os.environ.get("MAHO_URL") else None
    if "MAHO_TOKEN" in os.environ:
        token = os.environ["MAHO_TOKEN"].strip()
        if not re.fullmatch(_TOKEN, token):
            raise UsageError("MAHO_TOKEN is empty, or holds no token. Set it to one, or unset it.")
        return Login(url or DEFAULT_URL, token)
    login = stored_login(profile)
    if url and (login is None or login.url != url):
        raise UsageError(
            f"There is no token for MAHO_URL ({url}). Set MAHO_TOKEN, run `maho mail login`, or unset it."
        )
    return login


def checked_url(text: str) -> str:
    """In one spelling, without the path that MCP clients are given."""
    found = re.fullmatch(_URL, text.strip(), re.ASCII | re.IGNORECASE)
    if not found or int(found[3] or 0) > 65535:
        raise UsageError(f"That is not an address of Maho. Give one like {DEFAULT_URL}.")
    scheme, host, port, path = found[1].lower(), found[2].lower(), found[3], found[4]
    if scheme == "http" and not re.fullmatch(LOOPBACK, host):
        raise UsageError(
            f"Plain http would show the token to the network on its way to {quoted(host)}."
            " Forward a loopback port (ssh -L), or use https."
        )
    return f"{scheme}://{host}{f':{port}' if port else ''}{path}"


def stored_login(profile: Profile) -> Login | None:
    try:
        stored = json.loads(profile.login_file.read_bytes())
        if not re.fullmatch(_TOKEN, stored["token"]):
            raise ValueError
        return Login(checked_url(str(stored["url"])), stored["token"])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError, TypeError, UsageError):
        raise MahoError(
            f"Can't read the login in {profile.login_file}. Run `maho mail logout --force`, and log in again."
        ) from None


def store_login(profile: Profile, login: Login) -> None:
    try:
        profile.login_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(profile.login_file, json.dumps(login._asdict()).encode())
    except OSError as error:
        raise MahoError(f"Can't save {profile.login_file}: {error.strerror}.") from None
