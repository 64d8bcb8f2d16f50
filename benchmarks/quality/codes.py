"""One-time codes and sign-in links, against labelled messages."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus import DATA
from bridge.protocol import Json
from helper.message.codes import Finding, find_code
from helper.message.parse import parse
from tests.support.mails import mail


def report() -> Iterator[str]:
    rows = [json.loads(line) for line in (DATA / "otp.jsonl").read_text().splitlines()]
    found = [(_bare(row["code"] or ""), _bare(find_code("", row["text"]).code)) for row in rows]
    with_code = [code == label for label, code in found if label]
    false = sum(code not in ("", label) for label, code in found)
    yield f"`otp.jsonl`: {sum(with_code)} of {len(with_code)} codes right."
    yield f"False codes: {false} in {len(rows)} messages, of which {len(rows) - len(with_code)} have no code."

    cases = made_up_mails()
    misses = [(case, finding) for case in cases if (finding := find_in(case)) != expected_of(case)]
    yield f"Made-up mails: {len(cases) - len(misses)} of {len(cases)} right."
    for case, finding in misses:
        yield f"- {case['subject']}: {finding}"


def made_up_mails() -> list[Json]:
    return list(tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["mails"])


def find_in(case: Json) -> Finding:
    parsed = parse(mail(case["subject"], case.get("text", ""), html=case.get("html")))
    return find_code(parsed.subject, parsed.body)


def expected_of(case: Json) -> Finding:
    return Finding(case.get("code", ""), case.get("link", ""))


def _bare(code: str) -> str:
    return re.sub(r"^G-|[ -]", "", code)
