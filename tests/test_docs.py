import re
from pathlib import Path

import pytest

from scripts.tool_reference import reference

ROOT = Path(__file__).parents[1]


def test_the_tool_reference_is_current():
    assert (ROOT / "docs" / "tools.md").read_text() == reference(), "run `make docs`"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda p: p.name
)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
