"""`maho doctor`: each link from an agent to the mail, and how to mend the broken ones."""

import argparse
import os
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from typing import Final, Literal, NamedTuple

import keyring
import msgspec

from bridge.endpoint import Endpoint, NotSent
from bridge.protocol import Json
from helper.api.errors import MailError
from helper.api.reads import ListAccounts
from maho import __version__
from maho.agents.identity import STATUS_TOOL
from maho.agents.tokens import PLACE as TOKENS_PLACE
from maho.cli.client import Away, Client, Unanswered, client_with
from maho.cli.offline import ask
from maho.cli.terminal import one_line
from maho.errors import MahoError
from maho.profile.login import chosen_login
from maho.profile.paths import Profile
from maho.profile.settings import HTTP_ENABLED, HTTP_PORT, MAIL_ENABLED, READ_ALLOWED, TOOL_POLICY, Settings
from maho.ui.display import has_display

_LOAD_LIBRARIES: Final = "import PySide6.QtWebEngineWidgets, qasync, mcp, helper.service"
# No import loads it, and it needs libraries that many desktops lack, such as libxcb-cursor.
_LOAD_X11_PLUGIN: Final = """
import ctypes
from PySide6.QtCore import QLibraryInfo
ctypes.CDLL(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath) + "/platforms/libqxcb.so")
"""
_NONE: Final = f"Agents have none. Add one in {MAIL_ENABLED.place}."
_NONE_FOR_TOKEN: Final = f"The token reaches none. Check its list of accounts in {TOKENS_PLACE}."


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "BROKEN"]
    link: str
    text: str


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It changes no setting and shows no mail. It exits 1 if a link is broken."


def run(profile: Profile, _: argparse.Namespace) -> int:
    print(f"maho {__version__}, profile {profile.name} in {profile.directory}")
    broken = False
    for verdict, link, text in chain(_libraries(), _connection(profile), _keyring()):
        print(f"{verdict:8}{link:11}{one_line(text)}", flush=True)
        broken |= verdict == "BROKEN"
    return int(broken)


def _libraries() -> Iterator[Finding]:
    on_x11 = sys.platform == "linux" and os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY")
    program = _LOAD_LIBRARIES + (_LOAD_X11_PLUGIN if on_x11 else "")
    # In a process of its own, since a broken Qt can crash the one that loads it.
    loaded = subprocess.run(
        [sys.executable, "-P", "-c", program], capture_output=True, text=True, errors="replace"
    )
    if loaded.returncode:
        cause = loaded.stderr.strip().rpartition("\n")[2] or "Loading them crashed"
        mend = "Install the system package that has this library" if ".so" in cause else "Install Maho again"
        yield Finding("BROKEN", "libraries", f"{cause}. {mend}.")
    else:
        yield Finding("ok", "libraries", "Qt and the mail libraries load.")
    with closing(sqlite3.connect(":memory:")) as database:
        if ("ENABLE_FTS5",) not in database.execute("pragma compile_options"):
            yield Finding("BROKEN", "libraries", "SQLite lacks FTS5. Install Maho with another Python.")
    if not has_display():
        yield Finding("note", "display", "None here, so a Maho started from here can't ask for approval.")


def _connection(profile: Profile) -> Iterator[Finding]:
    try:
        login = chosen_login(profile)
    except MahoError as error:
        yield Finding("BROKEN", "token", str(error))
        return
    client = client_with(profile, login)
    status = None
    try:
        status = client.call(STATUS_TOOL["name"], {})
        yield Finding("ok", "browser", f"It takes the token, at {login.url}." if login else "It is running.")
    except Away as error:
        yield Finding("BROKEN", "browser", str(error) if login else "It isn't running. Start it with `maho`.")
    except MahoError as error:
        refused = login and not isinstance(error, Unanswered)
        yield Finding("BROKEN", "token" if refused else "browser", str(error))
    if not login:
        yield from _on_this_machine(profile, client, status)
    elif status:
        yield from _through_token(client, status)


def _through_token(client: Client, status: Json) -> Iterator[Finding]:
    """That Maho may be on another machine, so nothing in the profile speaks for it."""
    yield _gate(status)
    if "mail_list_accounts" in status["tools"]:
        yield from _accounts(client.call("mail_list_accounts", {})["accounts"], if_none=_NONE_FOR_TOKEN)


def _on_this_machine(profile: Profile, client: Client, status: Json | None) -> Iterator[Finding]:
    settings = Settings(profile.settings_file)
    if settings.problem:
        yield Finding(
            "BROKEN", "settings", f"{settings.problem}. Mend or remove it, or reset it in Settings."
        )
    yield from _switches(settings)
    if status and status["closed_gate"] in ("mail_helper_starting", "mail_helper_unavailable"):
        yield _gate(status)
    if status and settings[HTTP_ENABLED]:
        url = f"http://localhost:{settings[HTTP_PORT]}"
        try:
            Endpoint(url).require_maho()
            yield Finding("ok", "http", f"{url} answers.")
        except NotSent as error:
            yield Finding("BROKEN", "http", f"No Maho at {url} ({error}). Try another {HTTP_PORT.place}.")
    try:
        if status and "mail_list_accounts" in status["tools"]:
            yield from _accounts(client.call("mail_list_accounts", {})["accounts"])
        elif profile.mail_directory.exists():
            yield from _accounts(msgspec.to_builtins(ask(profile, ListAccounts()).accounts))
        else:
            yield from _accounts([])
    except (MahoError, MailError) as error:
        yield Finding("BROKEN", "accounts", str(error))


def _switches(settings: Settings) -> Iterator[Finding]:
    """All that are closed, where the browser would name only the first."""
    switches = [
        (settings[MAIL_ENABLED], f"Mail is off. Turn on {MAIL_ENABLED.place}."),
        (settings[TOOL_POLICY] == "allow", f"Agent tools are blocked. Turn off {TOOL_POLICY.place}."),
        (settings[READ_ALLOWED], f"Agents may not read mail. Turn on {READ_ALLOWED.place}."),
    ]
    closed = [Finding("BROKEN", "gates", advice) for is_open, advice in switches if not is_open]
    yield from closed or [Finding("ok", "gates", "Mail is on, and agents may read it.")]


def _gate(status: Json) -> Finding:
    if status["closed_gate"]:
        return Finding("BROKEN", "gates", f"{status['closed_gate']}. {status['next_step']}")
    return Finding("ok", "gates", f"Open for {', '.join(status['tools'])}.")


def _accounts(accounts: list[Json], if_none: str = _NONE) -> Iterator[Finding]:
    if not accounts:
        yield Finding("BROKEN", "accounts", if_none)
    for account in accounts:
        if account["error"]:
            yield Finding("BROKEN", "accounts", f"{account['name']}: {account['error']}")
        else:
            yield Finding(
                "ok", "accounts", f"{account['name']}: {account['state']}, {account['messages']:,} mails."
            )


def _keyring() -> Iterator[Finding]:
    try:
        keyring.get_password("Maho", "doctor")
    except Exception:  # Each back end has errors of its own.
        yield Finding(
            "note",
            "keyring",
            "None, or it is locked, so passwords last only until Maho quits."
            " Unlock or install one (GNOME Keyring, KWallet), or add accounts with --password-command.",
        )
    else:
        yield Finding("ok", "keyring", f"{keyring.get_keyring().name} answers.")
