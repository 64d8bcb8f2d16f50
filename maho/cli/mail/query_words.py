"""Letting a query's words stand anywhere among a verb's options, those like `-from:me` too."""

import argparse
import re
from typing import Any, Final

# argparse takes no word that starts with this for an option.
_MASK: Final = " "


class VerbParser(argparse.ArgumentParser):
    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if not any(action.dest == "bare_query" for action in self._actions):
            return super().parse_known_args(args, namespace)
        end = args.index("--") if "--" in args else len(args)
        masked = [_MASK + word if re.match(r"-[^-].", word) else word for word in args[:end]]
        masked += [_MASK + word for word in args[end + 1 :]]
        options, rest = super().parse_known_args(masked, namespace)
        words = [*(options.bare_query or ()), *(word for word in rest if not word.startswith("-"))]
        options.bare_query = [word.removeprefix(_MASK) for word in words]
        return options, [word for word in rest if word.startswith("-")]
