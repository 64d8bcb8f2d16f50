"""The figures of each part's last run, and the docs that show them."""

import json
import re
from collections import defaultdict
from pathlib import Path

from benchmarks.parts import PARTS, peers, sync
from benchmarks.tables import BySize
from bridge.protocol import Json

ROOT = Path(__file__).resolve().parents[1]
FILE = ROOT / "benchmarks" / "results.json"
CHART = ROOT / "docs" / "performance.svg"
PAGES = [ROOT / "README.md", ROOT / "docs" / "performance.md"]

_SECTION = re.compile(r"(<!-- bench (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def load() -> Json:
    """{part: {"machine": ..., "seed": ..., "sizes": {messages: what it measured}}}"""
    return dict(json.loads(FILE.read_text())) if FILE.exists() else {}


def publish(results: Json) -> None:
    from benchmarks import chart  # Only the bench extra has matplotlib.

    FILE.write_text(json.dumps(results, indent=1) + "\n")
    written = sections(results)
    for page in PAGES:
        page.write_text(with_sections(page.read_text(), written))
    if "peers" in results:
        messages, result = _by_size(results["peers"]).popitem()
        chart.draw(CHART, messages, result["timings"])


def sections(results: Json) -> dict[str, str]:
    written = {name: PARTS[name].module.report(_by_size(run)) for name, run in results.items()}
    if "peers" in results:
        messages, result = _by_size(results["peers"]).popitem()
        syncs = _by_size(results["sync"]) if "sync" in results else {}
        more_rows = [sync.headline(syncs[messages])] if messages in syncs else []
        written["targets"] = peers.targets_table(messages, result, *more_rows)
    parts_by_machine = defaultdict(list)
    for name, run in results.items():
        parts_by_machine[run["machine"]].append(f"`{name}`")
    written["machine"] = "\n\n".join(
        f"{', '.join(names)}: measured on {machine}" for machine, names in parts_by_machine.items()
    )
    return written


def with_sections(text: str, written: dict[str, str]) -> str:
    """A section that wasn't measured stays as it is."""
    return _SECTION.sub(lambda m: f"{m[1]}\n{written[m[2]]}\n\n{m[3]}" if m[2] in written else m[0], text)


def _by_size(run: Json) -> BySize:
    return dict(sorted((int(size), result) for size, result in run["sizes"].items()))
