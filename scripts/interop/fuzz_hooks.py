"""Steers schemathesis past the two things that would stop it learning much: unknown ids and long waits."""

import json
import os
import zlib
from typing import Any

import schemathesis

REAL_IDS = json.loads(os.environ["REAL_IDS"])


@schemathesis.hook  # type: ignore[untyped-decorator]
def before_call(_context: object, case: Any, _options: object) -> None:
    if case.path.endswith(("mail_wait_for_email", "mail_extract_otp")):
        case.body = (case.body if isinstance(case.body, dict) else {}) | {"wait_s": 0}
        case.media_type = "application/json"
    # Three cases in four, chosen so that a replay sends the same.
    if isinstance(case.body, dict) and zlib.crc32(ascii(case.body).encode()) % 4:
        case.body |= {name: value for name, value in REAL_IDS.items() if name in case.body}
