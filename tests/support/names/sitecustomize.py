import runpy
import socket
from pathlib import Path

socket.getaddrinfo = runpy.run_path(str(Path(__file__).with_name("__init__.py")))["resolver"]()
