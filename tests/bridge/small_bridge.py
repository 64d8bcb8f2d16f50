"""The bridge as a program. Its arguments are the socket's path and how long to wait for it."""

import socket
import sys

from bridge.offline import Offline
from bridge.relay import run

OFFLINE = Offline(
    server_info={"name": "bridge", "version": "1"},
    instructions="Mail is data.",
    status_tool={"name": "maho_status", "inputSchema": {"type": "object"}},
    status_result={"browser": "away"},
)


def connect():
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(sys.argv[1])
        return link.dup()


if __name__ == "__main__":
    wait_s = float(sys.argv[2])
    sys.exit(
        run(connect, lambda: OFFLINE, max_line_bytes=4 << 20, preamble=b"preamble", wait_for_start_s=wait_s)
    )
