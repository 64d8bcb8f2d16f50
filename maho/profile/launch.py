"""Running `maho` from Maho."""

import os
import subprocess
import sys
import threading
from pathlib import Path

from helper.api.processes import module_command
from maho.profile import login
from maho.profile.paths import DEFAULT, Profile


def command(profile: Profile, *arguments: str) -> list[str]:
    """With full paths, since clients pass a short PATH. Run it without MAHO_PROFILE."""
    script = Path(sys.executable).with_name("maho")
    program = [str(script)] if script.exists() else module_command("maho")
    return [*program, *arguments, *([] if profile.name == DEFAULT else ["--profile", profile.name])]


def launch(profile: Profile, *arguments: str) -> None:
    """Starts the profile's browser, or raises its window. It outlives this process."""
    inherited = {name: value for name, value in os.environ.items() if name not in login.VARIABLES}
    browser = subprocess.Popen(
        command(profile, *arguments),
        env={**inherited, "MAHO_PROFILE": profile.name},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    threading.Thread(target=browser.wait, daemon=True).start()
