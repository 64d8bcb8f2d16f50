"""Passwords and grants: from the account's command, the system keyring, or memory. Never in our files."""

import logging
import subprocess

import keyring
from keyring.errors import PasswordDeleteError

from helper.accounts.account import Account
from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.setup import Secret

log = logging.getLogger(__name__)

_SERVICE = "Maho"


class NeedsSignIn(MailError):
    """Trying again is no use until the person acts."""


def password_for(account: Account, in_memory: Secret | None) -> Secret:
    if in_memory:
        return in_memory
    if account.password_command:
        return _from_command(account.password_command)
    what = "sign-in" if account.uses_oauth else "password"
    try:
        stored = keyring.get_password(_SERVICE, _entry(account, account.uses_oauth))
    except Exception:  # Each back end has errors of its own.
        log.warning("The keyring can't be read", exc_info=True)
        raise NeedsSignIn(f"There is no system keyring to hold the {what}, or it is locked.") from None
    if stored is None:
        raise NeedsSignIn(f"The system keyring holds no {what} for this account.")
    return Secret(stored, is_grant=account.uses_oauth)


def remember(account: Account, password: Secret) -> bool:
    """Whether a keyring took it."""
    entry = _entry(account, password.is_grant)
    try:
        keyring.set_password(_SERVICE, entry, password.value)
        return keyring.get_password(_SERVICE, entry) == password.value
    except Exception:
        log.warning("The keyring can't be written", exc_info=True)
        return False


def forget(account: Account) -> None:
    try:
        keyring.delete_password(_SERVICE, _entry(account, account.uses_oauth))
    except PasswordDeleteError:
        pass
    except Exception:
        log.warning("The keyring can't be written", exc_info=True)


def _entry(account: Account, is_grant: bool) -> str:
    """Differs between profiles, even for one address."""
    return f"{account.email} ({account.hash(b'keyring'):x}){' OAuth' if is_grant else ''}"


def _from_command(command: str) -> Secret:
    """The first line, as `pass` and its kin print it. Nothing else that it prints is kept or shown."""
    try:
        ran = subprocess.run(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=LIMITS.password_command_s,
        )
    except subprocess.TimeoutExpired:
        raise NeedsSignIn(f"The password command gave no answer in {LIMITS.password_command_s} s.") from None
    if ran.returncode:
        raise NeedsSignIn(f"The password command failed with status {ran.returncode}. Try it in a terminal.")
    password = ran.stdout.decode("utf-8-sig", "replace").partition("\n")[0].removesuffix("\r")
    if not password:
        raise NeedsSignIn("The password command printed no password. Try it in a terminal.")
    return Secret(password)
