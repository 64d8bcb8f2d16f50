import subprocess
import sys
import tempfile
from pathlib import Path

import pytest


class Browser:
    """The small server, in a process of its own."""

    def __init__(self, socket_path):
        self.socket_path = socket_path
        self.process = None

    def start(self):
        script = Path(__file__).with_name("small_server.py")
        self.process = subprocess.Popen([sys.executable, script, self.socket_path], stdout=subprocess.PIPE)
        self.wait_for("listening")

    def wait_for(self, event):
        assert f"{event}\n".encode() in self.process.stdout

    def end(self, how="kill"):
        if self.process:
            with self.process:
                getattr(self.process, how)()
            self.process = None


@pytest.fixture
def socket_path():
    # tmp_path can be too long for a socket.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield f"{folder}/socket"


@pytest.fixture
def browser(socket_path):
    browser = Browser(socket_path)
    yield browser
    browser.end()


@pytest.fixture
def bridge_command(socket_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    # -S hides every installed package, as the bridge may need none.
    return lambda wait_s=0: [
        sys.executable,
        "-S",
        "-m",
        "tests.bridge.small_bridge",
        socket_path,
        str(wait_s),
    ]
