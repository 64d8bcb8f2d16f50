"""The browser as a process."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from maho.errors import MahoError
from maho.profile.paths import Profile
from maho.profile.settings import MAIL_ENABLED, Settings
from maho.profile.sockets import is_served
from maho.ui.app import run
from tests.support.ui import PATIENCE_S

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="macOS always has a display")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def maho(*arguments, profile="default", end=signal.SIGTERM):
    with subprocess.Popen([sys.executable, "-m", "maho", "--profile", profile, *arguments]) as process:
        try:
            wait_until(lambda: is_served(Profile(profile).window_socket))
            yield psutil.Process(process.pid)
            process.send_signal(end)
            assert process.wait(PATIENCE_S) == 0
        finally:
            process.kill()


def test_cookies_last_in_their_own_profile_only(site):
    site.pages["/set"] = "<script>document.cookie = 'who=ann; max-age=3600'; fetch('/done')</script>"
    with maho(f"{site.url}/set"):
        wait_until(lambda: site.cookies_sent_to("/done"))
    for profile, cookie in [("default", "who=ann"), ("other", None)]:
        with maho(f"{site.url}/{profile}", profile=profile):
            wait_until(lambda path=f"/{profile}": site.cookies_sent_to(path))
        assert site.cookies_sent_to(f"/{profile}") == [cookie]
        assert {"cache", "storage"} <= {path.name for path in Profile(profile).web_directory.iterdir()}


@linux_only
@pytest.mark.parametrize("end", [signal.SIGTERM, signal.SIGINT])
def test_headless_needs_no_display_or_web_engine_and_ends_cleanly(monkeypatch, end):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    profile = Profile()
    profile.create()
    Settings(profile.settings_file).set(MAIL_ENABLED, True)
    with maho("--headless", end=end) as process:
        wait_until(process.children)
        helpers = process.children()
        assert not any("WebEngine" in mapped.path for mapped in process.memory_maps())
    assert not any(helper.is_running() for helper in helpers)
    assert not profile.agent_socket.exists()


@linux_only
def test_a_window_with_no_web_page_loads_no_web_engine():
    with maho() as process:
        assert not any("WebEngine" in mapped.path for mapped in process.memory_maps())


@linux_only
def test_a_window_without_a_display_is_refused_with_advice(monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    with pytest.raises(MahoError, match="maho --headless"):
        run(Profile())
