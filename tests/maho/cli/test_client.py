"""Commands against things that aren't a working Maho."""

import os
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from maho.cli import client, main
from maho.profile import launch
from maho.profile.login import Login
from maho.profile.paths import Profile
from maho.profile.settings import HTTP_PORT, Settings
from tests.support.maho import MAHO, Maho, free_port, wait_for
from tests.support.shell import logged_in_profile


class Stranger(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.authorizations.append(self.headers["Authorization"])
        self.wfile.write(b'HTTP/1.1 200 OK\r\n\r\n{"hello": "there"}')

    do_POST = do_GET


@pytest.fixture
def listener():
    """Where the browser would listen."""
    path = Profile().agent_socket
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(path))
        server.listen()
        yield server
    path.unlink()


def test_another_program_on_the_port_gets_no_token():
    with HTTPServer(("127.0.0.1", 0), Stranger) as server:
        server.authorizations = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            shell = Maho(logged_in_profile(f"http://127.0.0.1:{server.server_port}", "maho_pat_x").name)
            assert "another program" in shell.run("doctor", status=1).stdout
            assert "another program" in shell.run("mail", "logout", status=1).stderr
            shell.run("mcp", stdin='{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n')
        finally:
            server.shutdown()
    assert set(server.authorizations) == {None}


@pytest.mark.usefixtures("listener")
@pytest.mark.parametrize("tool", ["maho_status", "mail_list_accounts"])
def test_a_read_gives_up_on_a_silent_browser(tool, monkeypatch):
    monkeypatch.setattr(client, "_STATUS_S", 0.05)
    monkeypatch.setattr(client, "_READ_S", 0.05)
    with pytest.raises(client.Unanswered, match="didn't answer within"):
        client.SocketClient(Profile()).call(tool, {})


@pytest.mark.parametrize(("tool", "warns"), [("mail_list_emails", False), ("mail_send", True)])
def test_only_a_write_that_is_cut_off_may_have_changed_something(listener, tool, warns):
    threading.Thread(target=lambda: listener.accept()[0].close()).start()
    with pytest.raises(client.Unanswered) as cut_off:
        client.SocketClient(Profile()).call(tool, {})
    assert ("may have been made" in str(cut_off.value)) == warns


def test_a_token_launches_only_the_browser_on_its_port(monkeypatch):
    profile, port, launched = Profile(), free_port(), []
    monkeypatch.setattr(launch, "launch", lambda *_: launched.append(True))
    monkeypatch.setattr(client, "LAUNCH_WAIT_S", 0.5)
    login = Login(f"http://localhost:{port}", "maho_pat_x")
    client.ensure_started(profile, login)
    assert not launched
    profile.create()
    Settings(profile.settings_file).set(HTTP_PORT, port)
    client.ensure_started(profile, login)
    assert launched == [True]


def test_the_helper_inherits_no_token(maho):
    maho.open_gates()
    maho.start(MAHO_TOKEN="maho_pat_x", MAHO_URL=f"http://localhost:{free_port()}")
    helper = wait_for(lambda: maho.process_running("helper"), "the helper")
    assert not {"MAHO_TOKEN", "MAHO_URL"} & helper.environ().keys()


def test_an_argument_that_is_not_utf8_is_a_usage_error(capsys):
    assert main(["token", "revoke", os.fsdecode(b"\xff")]) == 2
    assert "not valid UTF-8" in capsys.readouterr().err


@pytest.mark.parametrize("line", [["token", "list", "--json"], ["--help"]])
def test_output_that_nobody_takes_is_no_traceback(line):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed:
        assert subprocess.run([*MAHO, *line], stdout=closed, stderr=subprocess.PIPE).stderr == b""
