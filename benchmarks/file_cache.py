"""The system's cache of files. A virtual machine may empty it of whatever has lain idle for a minute."""

from pathlib import Path


def warm(directory: Path) -> None:
    """So that a program's time doesn't depend on how long it has waited for its turn."""
    for file in directory.rglob("*"):
        if file.is_file():
            file.read_bytes()
