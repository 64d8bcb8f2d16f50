"""Who or what a search finds most of. Choosing a group searches for its mail."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from helper.api.limits import LIMITS
from helper.api.reads import CountEmails, Grouping
from maho.ui.crossing import CoreLink
from maho.ui.mail.picker import Option, Picker, matching
from maho.ui.widgets.text import counted


async def pick_group(
    link: CoreLink, page: QWidget, query: str, grouping: Grouping, search: Callable[[str], object]
) -> None:
    """Raises MailError."""
    counts = await link.ask(CountEmails(query, group_by=grouping, limit=LIMITS.max_page_rows))
    options = [
        # The space marks its last word as finished.
        Option(
            f"{group.key} · {group.count:,}, {group.unread:,} unread",
            "find",
            partial(search, f"{group.query} "),
        )
        for group in counts.groups
    ]
    title = f"{counted(counts.total, 'mail')} by {grouping}" + ", in all folders" * ("in:" not in query)
    Picker(page, title, "Narrow these", partial(matching, options))
