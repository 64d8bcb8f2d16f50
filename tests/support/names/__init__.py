"""A stand-in for the system's resolver, under which nothing can leave this machine."""

import os
import socket
from collections import Counter
from pathlib import Path

# It is never connected to: it leads to loopback, as a route would.
PUBLIC = "93.184.215.14"
# Each name's answers in turn. The last one stays.
ANSWERS = {
    "sender.test": [[PUBLIC]],
    # The web engine can reach this one too, so a request of its own would be seen.
    "sender.loopback": [[PUBLIC]],
    "cdn.test": [[PUBLIC]],
    "inward.test": [["127.0.0.1"]],
    "both.test": [[PUBLIC, "127.0.0.1"]],
    "fickle.test": [[PUBLIC], ["127.0.0.1"]],
}


def resolver():
    """In place of `socket.getaddrinfo`. Its `asked` counts the questions."""
    real = socket.getaddrinfo

    def resolve(host, port, *arguments, **options):
        resolve.asked[host] += 1
        if host in ANSWERS:
            numbers = ANSWERS[host][: resolve.asked[host]][-1]
            return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (number, port or 0)) for number in numbers]
        if host in (PUBLIC, "localhost", "127.0.0.1"):
            return real("127.0.0.1", port, *arguments, **options)
        raise socket.gaierror(socket.EAI_NONAME, "Unknown name")

    resolve.asked = Counter()
    return resolve


def use_in_children(monkeypatch):
    """Python imports `sitecustomize` from this folder as it starts."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
