"""The usual way to a searchable local copy: mbsync downloads, then mu indexes."""

import subprocess
import time
from pathlib import Path


def _timed(*command):
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def mbsync(mailbox, scratch: Path):
    """Seconds to download everything into scratch/maildir."""
    (scratch / "maildir").mkdir()
    config = scratch / "mbsyncrc"
    config.write_text(f"""\
IMAPStore far
Host localhost
Port {mailbox.url.rpartition(":")[2]}
User {mailbox.email}
Pass "{mailbox.password}"
SSLType IMAPS
CertificateFile {mailbox.ca_file}

MaildirStore near
Path {scratch}/maildir/
Inbox {scratch}/maildir/INBOX
SubFolders Verbatim

Channel all
Far :far:
Near :near:
Patterns *
Create Near
Sync Pull
SyncState *
""")
    return _timed("mbsync", "--quiet", "--config", config, "--all")


def mu_index(scratch: Path):
    home = f"--muhome={scratch / 'mu'}"
    return _timed("mu", "init", home, f"--maildir={scratch / 'maildir'}") + _timed(
        "mu", "index", "--quiet", home
    )
