"""How Maho starts a process of its own."""

import sys


def module_command(module: str, *arguments: object) -> list[str]:
    # -P keeps a helper.py in the working folder from running in the module's place.
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]
