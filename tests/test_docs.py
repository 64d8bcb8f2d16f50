import re
from pathlib import Path

import pytest

from maho.profile.settings import SETTINGS
from scripts.tool_reference import reference

ROOT = Path(__file__).parents[1]


def test_the_tool_reference_is_current():
    assert (ROOT / "docs" / "tools.md").read_text() == reference(), "run `make docs`"


def test_every_setting_is_listed():
    page = (ROOT / "docs" / "commands.md").read_text()
    assert [setting.key for setting in SETTINGS if f"`{setting.key}`" not in page] == []


def anchors_in(page):
    """As GitHub makes them from headings."""
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text())
    headings = re.findall(r"(?m)^#+ (.+)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors_in(target))


@pytest.mark.parametrize("page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda p: p.name)
def test_links_lead_to_a_file_and_a_heading(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text())
    assert [link for link in links if not leads_somewhere(link, page)] == []
