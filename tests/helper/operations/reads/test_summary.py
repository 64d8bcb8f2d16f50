from helper.api import reads
from helper.api.frames import Audience
from tests.support.mails import mail


def test_it_covers_the_unread_mail_in_the_callers_inboxes(desk):
    home = desk.load({"INBOX": [(mail("old"), ""), mail("read")], "Spam": [(mail("spam"), "")]}, "Home")
    desk.load({"INBOX": [(mail("new"), "")]}, "Work", "me@work.example")
    summary = desk.ask(reads.InboxSummary())
    assert [(row.name, row.state, row.unread) for row in summary.accounts] == [
        ("Home", "ok", 1),
        ("Work", "ok", 1),
    ]
    assert (summary.total_unread, [row.subject for row in summary.emails]) == (2, ["new", "old"])
    narrow = desk.ask(reads.InboxSummary(), Audience((home,)))
    assert (len(narrow.accounts), narrow.total_unread, [row.subject for row in narrow.emails]) == (
        1,
        1,
        ["old"],
    )
