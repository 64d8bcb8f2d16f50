"""Where providers depart from the standard. docs/sync.md gives the source of each."""

import re
from typing import NamedTuple


class Setback(NamedTuple):
    meaning: str
    # How long to stay away.
    rest_s: float = 0


def setback_in(said: str) -> Setback | None:
    """What a refusal means, if it is about the account as a whole and will pass."""
    if re.search(r"exceeded (command or )?bandwidth limits", said, re.I):
        return Setback("Gmail has paused the account's IMAP, for up to a day.", 3_600)
    if hint := re.search(r"throttled\. Suggested Backoff Time: (\d{1,9})", said, re.I):
        return Setback("Microsoft has asked for a pause.", min(int(hint[1]) / 1000 + 1, 3_600))
    if re.search(r"too many simultaneous connections", said, re.I):
        return Setback("Other mail programs hold all the connections that the account may have.", 120)
    if re.search(r"authenticated but not connected", said, re.I):
        return Setback("IMAP may be turned off for the mailbox, or the address is only an alias of it.")
    return None
