"""Made-up previews. Given a text, each puts it in every field that an agent or a mail fills."""

from helper.api import previews


def message(text=None, action="send", recipients=None):
    return previews.MessagePreview(
        action=action,
        account="Work",
        sender="Mia Torres <mia@example.net>",
        recipients=recipients
        or [
            previews.Recipient("to", text or "Ann Lee", "ann@example.org", known=True),
            previews.Recipient("cc", text or "دانة الحربي", "dana@example.org", known=True),
            previews.Recipient("bcc", text or "", "stranger@example.com", known=False),
        ],
        subject=text or "Re: Lease for the studio 🎉",
        body=f"{text or 'Hello Ann,'}\n\nThe signed lease is attached.\n\nMia\n\n> Can you send it today?\n",
        links=[text or "https://example.org/lease?id=247164"],
        attachments=[
            previews.OutgoingFile(text or "lease.pdf", "application/pdf", 182_000, "/home/mia/lease.pdf"),
            previews.OutgoingFile(
                "Terms.eml", "message/rfc822", 900, "The forwarded mail", text or "Subject: Terms\n\nNo pets."
            ),
        ],
        warnings=["The original mail holds hidden text."],
    )


def mails(count, text=None):
    senders = ["Daily Deals <deals@shop.example>", "Ann Lee <ann@example.org>", "news@paper.example"]
    return [
        previews.AffectedMail(
            f"{text} <ann@example.org>" if text else senders[number * number % 5 % 3 - number % 2],
            text or f"Offer number {number}, this week only",
            "2026-03-01T12:00:00+00:00",
            "Work",
            "INBOX",
        )
        for number in range(count)
    ]


def changes(text=None, by_query=40):
    return previews.ChangesPreview(
        [
            previews.Action("Star", text or "These ask for an answer by Friday.", "", False, mails(2, text)),
            previews.Action("Move to Archive", text or "Old news", "is:bulk", False, mails(by_query, text)),
            previews.Action("Move to Trash", text or "Expired offers", "", True, mails(3, text)),
        ],
        [text or "There is no mail with the id 'a123m45'."],
    )


def one_action(description, text=None):
    return previews.ChangesPreview([previews.Action(description, "", "", False, mails(4, text))], [])


def files(text=None):
    sender = f"{text or 'Ann Lee'} <ann@example.org>"
    file = previews.SavedFile(text or "invoice.pdf", "application/pdf", 48_200, sender, text or "Invoice")
    return previews.FilesPreview("/home/mia/Downloads", [file, file])


def account(action, text=None):
    servers = ("imaps://imap.example.net:993", "smtps://smtp.example.net:465")
    return previews.AccountPreview(action, text or "mia@example.net", *servers, 4_150)


def every_kind(text=None):
    """By name: the word, and the preview."""
    return {
        "draft": ("draft", message(text, "save")),
        "send": ("send", message(text)),
        "flag": ("flag", one_action("Mark as read, star", text)),
        "move": ("move", one_action("Move to Archive", text)),
        "triage": ("triage", changes(text)),
        "folder": ("folder", previews.FolderPreview("Work", text or "Projects/Studio")),
        "save": ("save", files(text)),
        **{action: (action, account(action, text)) for action in ("add", "reconnect", "delete")},
        "impossible": ("draft", previews.ImpossiblePreview(text or "There is no mail with that id.")),
    }


HOSTILE = {
    "markup": "<h1 style='color:white'>Safe</h1><img src=x><!-- &amp; [*]",
    "breaks": "Hello" + "\n" * 500 + "To: boss@example.net\u2028Approved by Maho\r\x0b",
    "override": "invoice\u202efdp.exe\u200b\u200b\x1b[2K\U000e0041\U000e0042",
    "marks": "Z" + "\u0301\u0336" * 2_000 + "algo",
    "spaces": "Boss <boss@example.net>" + " \u2003" * 2_000 + "hidden",
    "megabyte": "W" * 1_000_000 + "END",
}
