"""`maho desktop`: Maho in the application menu. pipx and uv put only programs where the system looks."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from maho.errors import MahoError
from maho.profile.launch import command
from maho.profile.paths import DEFAULT, Profile
from resources import ROOT


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take it out again")


def run(_: Profile, options: argparse.Namespace) -> int:
    if sys.platform == "darwin":
        raise MahoError("macOS has no desktop entries. Start Maho with `maho`.")
    shared = platformdirs.user_data_path()
    entry, icon = shared / "applications/maho.desktop", shared / "icons/hicolor/scalable/apps/maho.svg"
    if options.remove:
        entry.unlink(missing_ok=True)
        icon.unlink(missing_ok=True)
        _index_handlers(entry.parent)
        print("Maho is no longer in the application menu.")
        return 0
    for file in (entry, icon):
        file.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(ROOT / "icons/maho.svg", icon)
    program = " ".join(map(_quoted, command(Profile(DEFAULT))))
    template = (ROOT / "maho.desktop").read_text(encoding="utf-8")
    entry.write_text(template.replace("Exec=maho", f"Exec={program}"), encoding="utf-8")
    _index_handlers(entry.parent)
    print(f"Maho is in the application menu, through {entry}.")
    return 0


def _index_handlers(applications: Path) -> None:
    """GNOME and its kin offer a program for links and `mailto:` only once their index names it."""
    if program := shutil.which("update-desktop-database"):
        subprocess.run([program, "--quiet", applications], check=False)


def _quoted(word: str) -> str:
    """The Desktop Entry Specification escapes twice: as an argument, and then as a string."""
    argument = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return '"' + argument.replace("\\", "\\\\") + '"'
