"""A private Dovecot on loopback, so that tests and benchmarks talk to a real IMAP server."""

import base64
import grp
import itertools
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

import trustme
from imapclient import IMAPClient, imap_utf7

SPECIAL_FOLDERS = ("Sent", "Drafts", "Archive", "Junk", "Trash")
TIMEOUT_S = 30
# Options for a server with every extension, and for one with none.
SERVERS = {"full": {}, "poor": {"capabilities": "IMAP4rev1", "special_use": False, "separator": "."}}

# Dovecot refuses to read mail as root, so under root all of it runs as nobody.
OWNER = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())

# Our end of this shell's stdin closes however we die, and the shell then ends its process group.
# Dovecot's master is killed outright because it otherwise lingers for a second.
WATCHDOG = """
"$1" -F -c "$2/dovecot.conf" &
trap '' TERM
read -r stopped
kill -KILL $!
kill -TERM 0
wait
[ -n "$stopped" ] || rm -rf "$2"
"""

COMMON_CONFIG = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/dovecot.log
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
first_valid_gid = 1
protocols = imap
listen = 127.0.0.1
ssl = required
auth_mechanisms = plain login{token_mechanism}
auth_failure_delay = 0
mail_fsync = never
default_vsz_limit = 4G
mail_max_userip_connections = 1000
mailbox_idle_check_interval = 1s
{capabilities}
namespace inbox {{
  inbox = yes
  separator = {separator}
{folders}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""

CONFIG_BY_VERSION = {
    "2.3": COMMON_CONFIG
    + """
{token_check}
ssl_cert = <{root}/server.pem
ssl_key = <{root}/server.pem
mail_location = maildir:~/Maildir
passdb {{
  driver = passwd-file
  args = {root}/users/%u/passwd
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={root}/users/%u
}}
""",
    "2.4": """
dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
"""
    + COMMON_CONFIG
    + """
{token_check}
ssl_server_cert_file = {root}/server.pem
ssl_server_key_file = {root}/server.pem
mail_driver = maildir
mail_home = {root}/users/%{{user}}
mail_path = ~/Maildir
mail_uid = {uid}
mail_gid = {gid}
passdb passwd-file {{
  passwd_file_path = {root}/users/%{{user}}/passwd
}}
userdb static {{
}}
""",
}

TOKEN_CHECK_BY_VERSION = {
    "2.3": """
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {root}/oauth2.conf
}}
""",
    "2.4": """
oauth2 {{
  tokeninfo_url = {url}?access_token=
  introspection_mode = auth
  username_attribute = email
}}
""",
}

FOLDER = "  mailbox {0} {{\n    auto = subscribe\n    special_use = \\{0}\n  }}"


class Dovecot:
    """The server. Without `special_use`, a new mailbox has only an INBOX.

    `capabilities` replaces what it advertises after login, to play a poorer server. With `userinfo_url`,
    it takes XOAUTH2, and asks there whose each token is.
    """

    def __init__(
        self,
        capabilities: str | None = None,
        special_use: bool = True,
        separator: str = "/",
        userinfo_url: str = "",
    ):
        self.separator = separator
        self._userinfo_url = userinfo_url
        self._capabilities = f"imap_capability = {capabilities}" if capabilities else ""
        self._folders = SPECIAL_FOLDERS if special_use else ()
        self._user_numbers = itertools.count(1)
        self._watchdog: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self._program = find_dovecot()
        with ExitStack() as stack:
            # Not $TMPDIR: on macOS it is too long for the paths of Dovecot's sockets.
            folder = tempfile.TemporaryDirectory(prefix="dovecot-", dir="/tmp", ignore_cleanup_errors=True)
            self._root = Path(stack.enter_context(folder))
            self.port = stack.enter_context(_reserved_port())
            self.starttls_port = stack.enter_context(_reserved_port())
            self.ca_file = self._root / "ca.pem"
            self.log = self._root / "dovecot.log"
            self._configure()
            stack.callback(self.stop)
            self.start()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._cleanup.close()

    def start(self) -> None:
        if self._watchdog:
            return
        as_owner = {"user": OWNER.pw_uid, "group": OWNER.pw_gid, "extra_groups": []}
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", WATCHDOG, "dovecot-watchdog", self._program, self._root],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd="/",
            start_new_session=True,
            **(as_owner if os.geteuid() == 0 else {}),
        )
        if not _wait_until(self._greets):
            output = self._end_processes()
            raise RuntimeError(f"Dovecot did not start:\n{output}{self.log.read_text()}")

    def stop(self) -> None:
        """End the server and its connections. The mail stays, for `start`."""
        if self._watchdog:
            self._end_processes()
            _wait_until(lambda: not self._greets())

    def new_mailbox(self, password: str = "correct horse battery") -> "Mailbox":
        email = f"user{next(self._user_numbers)}@example.test"
        home = self._root / "users" / email
        mailbox = Mailbox(self, email, password, home / "Maildir")
        # One file a user: Dovecot rereads a shared one only once a second.
        home.mkdir()
        encoded = base64.b64encode(password.encode()).decode()
        (home / "passwd").write_text(f"{email}:{{PLAIN.BASE64}}{encoded}::::::nodelay=y\n")
        _hand_over(home, home / "passwd")
        _make_maildir(mailbox.maildir)
        return mailbox

    def _configure(self) -> None:
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate = authority.issue_cert("localhost", "127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(self._root / "server.pem")
        version, url = _version_of(self._program), self._userinfo_url
        (self._root / "oauth2.conf").write_text(
            f"tokeninfo_url = {url}?access_token=\nusername_attribute = email\n"
        )
        config = CONFIG_BY_VERSION[version].format(
            token_mechanism=url and " xoauth2",
            token_check=url and TOKEN_CHECK_BY_VERSION[version].format(root=self._root, url=url),
            root=self._root,
            user=OWNER.pw_name,
            group=grp.getgrgid(OWNER.pw_gid).gr_name,
            uid=OWNER.pw_uid,
            gid=OWNER.pw_gid,
            port=self.port,
            starttls_port=self.starttls_port,
            capabilities=self._capabilities,
            separator=self.separator,
            folders="\n".join(FOLDER.format(name) for name in self._folders),
        )
        (self._root / "dovecot.conf").write_text(config)
        (self._root / "users").mkdir()
        self.log.touch()
        _hand_over(self._root, *self._root.iterdir())

    def _greets(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.starttls_port), 5) as link:
            return link.recv(4) == b"* OK"
        return False

    def _end_processes(self) -> str:
        watchdog, self._watchdog = self._watchdog, None
        output, _ = watchdog.communicate(b"stopped\n", TIMEOUT_S)
        (self._root / "run" / "master.pid").unlink(missing_ok=True)
        return output.decode()


@dataclass
class Mailbox:
    """One user of the server."""

    server: Dovecot
    email: str
    password: str
    maildir: Path

    @property
    def url(self) -> str:
        return f"imaps://localhost:{self.server.port}"

    @property
    def starttls_url(self) -> str:
        return f"imap://localhost:{self.server.starttls_port}"

    @property
    def ca_file(self) -> Path:
        return self.server.ca_file

    @contextmanager
    def client(self) -> Iterator[IMAPClient]:
        context = ssl.create_default_context(cafile=self.ca_file)
        with IMAPClient("127.0.0.1", self.server.port, ssl_context=context, timeout=TIMEOUT_S) as client:
            client.plain_login(self.email, self.password)
            yield client

    def append(
        self, raw: bytes, folder: str = "INBOX", flags: Iterable[str] = (), received: datetime | None = None
    ) -> None:
        with self.client() as client:
            client.append(folder, raw, tuple(flags), received)

    def use_mbox(self) -> Path:
        """Before the first login. The empty file that is then the INBOX, for more mail than files suit."""
        home = self.maildir.parent
        inbox = home / "mbox" / "inbox"
        inbox.parent.mkdir()
        inbox.touch()
        _hand_over(inbox.parent, inbox)
        # Dovecot 2.3 reads the first field, and 2.4 the rest.
        fields = "userdb_mail=mbox:~/mbox userdb_mail_driver=mbox userdb_mail_path=~/mbox"
        (home / "passwd").write_text(f"{(home / 'passwd').read_text().rstrip()} {fields}\n")
        return inbox

    def deliver_many(self, raws: Iterable[bytes], folder: str = "INBOX", flags: str = "") -> None:
        """Write mail with Maildir's `flags` straight into the folder, made if need be. UIDs keep order."""
        name = imap_utf7.encode(folder.replace(self.server.separator, ".")).decode()
        directory = self.maildir if folder == "INBOX" else self.maildir / f".{name}"
        _make_maildir(directory)
        for raw in raws:
            # Dovecot numbers new files by the time in their names, and trusts the sizes there.
            seconds, microseconds = divmod(time.time_ns() // 1000, 1_000_000)
            wire_size = len(raw) + raw.count(b"\n") - raw.count(b"\r\n")
            unfinished = directory / "tmp" / f"{seconds}.M{microseconds}.test,S={len(raw)},W={wire_size}"
            unfinished.write_bytes(raw)
            _hand_over(unfinished)
            unfinished.rename(directory / "cur" / f"{unfinished.name}:2,{flags}")


def find_dovecot() -> str:
    folders = [*os.get_exec_path(), "/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin"]
    program = shutil.which("dovecot", path=os.pathsep.join(folders))
    if not program:
        raise RuntimeError("These tests need Dovecot. `make test` installs it.")
    return program


def _version_of(program: str) -> str:
    version = subprocess.check_output([program, "--version"], text=True).strip()
    if version[:3] not in CONFIG_BY_VERSION:
        raise RuntimeError(f"These tests can configure Dovecot 2.3 and 2.4, but {program} is {version}.")
    return version[:3]


@contextmanager
def _reserved_port() -> Iterator[int]:
    """A port that the system gives to nobody else, even while the server is stopped."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        # It never listens. macOS lets Dovecot share the port only if the two addresses differ.
        holder.bind(("", 0))
        yield holder.getsockname()[1]


def _make_maildir(directory: Path) -> None:
    for path in (directory, directory / "cur", directory / "new", directory / "tmp"):
        path.mkdir(exist_ok=True)
        _hand_over(path)


def _hand_over(*paths: Path) -> None:
    for path in paths:
        os.chown(path, OWNER.pw_uid, OWNER.pw_gid)


def _wait_until(condition) -> bool:
    deadline = time.monotonic() + TIMEOUT_S
    while time.monotonic() < deadline:
        if condition():
            return True
        time.sleep(0.01)
    return False
