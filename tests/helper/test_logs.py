import subprocess
import sys

CRASHING = """
import logging, sys, threading
from pathlib import Path
from helper.api.logs import log_to

log_to(Path(sys.argv[1]))
secret = sys.stdin.read()
logging.getLogger("imapclient").error("LOGIN me %s", secret)
thread = threading.Thread(target=float, args=[secret])
thread.start()
thread.join()
{}[secret]
"""


def test_a_crash_and_other_libraries_leave_no_secret_in_the_log(tmp_path):
    log = tmp_path / "maho.log"
    ran = subprocess.run(
        [sys.executable, "-c", CRASHING, log], input="marked-password", capture_output=True, text=True
    )
    written = log.read_text()
    assert all(word in written for word in ("imapclient", "ValueError", "KeyError"))
    assert "marked-password" not in written + ran.stderr
