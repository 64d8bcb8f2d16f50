"""Providers, as their documentation and their users' reports describe them. docs/sync.md has the sources."""

from tests.support.scripted.mailstore import Mailstore
from tests.support.scripted.server import No, Session

ALL_MAIL, SENT, DRAFTS, SPAM, TRASH, IMPORTANT = (
    f"[Gmail]/{name}"
    for name in ("Alle Nachrichten", "Gesendet", "Entwürfe", "Spam", "Papierkorb", "Wichtig")
)


class Labelled(Mailstore):
    """A mail is in All Mail and under its labels, or else in Spam or Trash alone."""

    FOLDERS = (
        ("INBOX", ""),
        ("[Gmail]", "\\Noselect"),
        (ALL_MAIL, "\\All"),
        (SENT, "\\Sent"),
        (DRAFTS, "\\Drafts"),
        (SPAM, "\\Junk"),
        (TRASH, "\\Trash"),
        (IMPORTANT, "\\Important"),
    )

    def put(self, mail, folder):
        homes = self.homes(mail)
        for name in homes if folder.name in (SPAM, TRASH) else homes & {SPAM, TRASH}:
            super().take(mail, self.folders[name])
        if folder.name not in (SPAM, TRASH) and ALL_MAIL in self.folders:
            super().put(mail, self.folders[ALL_MAIL])
        return super().put(mail, folder)

    copy = put

    def take(self, mail, folder):
        if folder.name != ALL_MAIL:
            super().take(mail, folder)


class Gmail(Session):
    STORE = Labelled
    CAPABILITIES = "IMAP4rev1 IDLE ID X-GM-EXT-1 UIDPLUS ENABLE MOVE CONDSTORE"


class Outlook(Session):
    GREETING = "The Microsoft Exchange IMAP4 service is ready."

    def size(self, mail):
        """An estimate, until the mail has been converted for a download."""
        return len(mail.raw) + 900 * (mail not in self.server.downloads)

    def uid_search(self, words):
        if "CHARSET" in words:
            raise No("NO [BADCHARSET (US-ASCII)] The specified charset is not supported.")
        super().uid_search(words)


class AppleFolders(Mailstore):
    FOLDERS = tuple((name, "") for name in ("INBOX", "Sent Messages", "Deleted Messages", "Archive"))


class ICloud(Session):
    """It names its extensions only when asked after login, and ENABLE gets a bare OK."""

    STORE = AppleFolders
    CAPABILITIES = "IMAP4rev1 IDLE UIDPLUS ENABLE CONDSTORE QRESYNC"

    def enable(self, words):
        assert words == ["CONDSTORE"]


class Yahoo(Session):
    CAPABILITIES = "IMAP4rev1 IDLE ID MOVE UIDPLUS XYMHIGHESTMODSEQ MESSAGELIMIT=100"

    def visible(self, folder):
        return super().visible(folder)[-10_000:]

    def chosen(self, uids):
        return super().chosen(uids)[-100:]

    def _fetch(self, uids, words):
        super()._fetch(uids[-100:], words)

    def reported(self, landed):
        return landed[::-1]


class Bridged(Mailstore):
    """A mail is in one folder, under any labels, and in All Mail."""

    FOLDERS = (*Mailstore.FOLDERS, ("All Mail", "\\All"), ("Starred", "\\Flagged"), ("Labels", "\\Noselect"))

    def put(self, mail, folder):
        if not folder.name.startswith("Labels/"):
            for name in self.homes(mail):
                if not name.startswith("Labels/"):
                    self.take(mail, self.folders[name])
        super().put(mail, self.folders["All Mail"])
        return super().put(mail, folder)

    copy = put


class Proton(Session):
    STORE = Bridged
    GREETING = "Proton Mail Bridge 03.27.00 - gluon session ID 1"


class ChineseFolders(Mailstore):
    FOLDERS = tuple((name, "") for name in ("INBOX", "已发送", "草稿箱", "已删除", "垃圾邮件"))


class NetEase(Session):
    STORE = ChineseFolders
    CAPABILITIES = "IMAP4rev1 ID UIDPLUS"
    _introduced = False

    def id(self, _):
        self._introduced = True

    def check(self, command):
        if command.startswith(("SELECT", "EXAMINE")) and not self._introduced:
            raise No("NO SELECT Unsafe Login. Please contact kefu@188.com for help")

    def numbers(self, folder):
        return {"UIDVALIDITY": 1}


class PlainNames(Mailstore):
    FOLDERS = tuple((name, "") for name in ("INBOX", "Sent", "Drafts", "Spam", "Trash"))


class Zoho(Session):
    """It also plays those servers that offer ID and then refuse it."""

    STORE = PlainNames
    CAPABILITIES = "IMAP4rev1 IDLE ID MOVE UIDPLUS"

    def id(self, _):
        raise No("BAD Unknown command")
