"""What a run was made on."""

import os
import platform
import re
import sqlite3
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import psutil

from benchmarks.peers import PEERS
from maho import __version__
from tests.support.dovecot import find_dovecot

_PEER_PYTHON = PEERS / "python/bin/python"
_VERSION_COMMANDS: dict[str, list[str | Path]] = {
    "Node": ["node", "--version"],
    "email-mcp": [
        "node",
        "-p",
        f"require('{PEERS}/node_modules/@codefuturist/email-mcp/package.json').version",
    ],
    "mcp-email-server": [
        _PEER_PYTHON,
        "-c",
        "import importlib.metadata as m; print(m.version('mcp-email-server'))",
    ],
    "mbsync": ["mbsync", "--version"],
    "mu": ["mu", "--version"],
    "notmuch": ["notmuch", "--version"],
}


def describe() -> str:
    """A sentence."""
    versions = {"Maho": __version__, "Python": platform.python_version(), "SQLite": sqlite3.sqlite_version}
    for name, command in ({"Dovecot": [find_dovecot(), "--version"]} | _VERSION_COMMANDS).items():
        versions[name] = re.findall(r"\d+(?:\.\d+)+", subprocess.check_output(command, text=True))[0]
    return (
        f"{datetime.now(UTC):%Y-%m-%d}, on {os.cpu_count()} cores ({_processor()}) with"
        f" {psutil.virtual_memory().total / 2**30:.0f} GiB under {_system()}:"
        f" {', '.join(f'{name} {version}' for name, version in versions.items())}."
    )


def _processor() -> str:
    if psutil.MACOS:
        return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return named[1] if named else platform.machine()


def _system() -> str:
    return (
        f"macOS {platform.mac_ver()[0]}" if psutil.MACOS else platform.freedesktop_os_release()["PRETTY_NAME"]
    )
