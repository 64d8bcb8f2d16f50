"""What Maho says of the account, and whether that is what the server holds."""

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.reads import CountEmails, GetEmail, ListEmails, ListFolders, SearchEmails
from tests.model.draft_model import is_draft
from tests.model.other_client import LABELS, LAST_WORD

ALL = {"limit": LIMITS.max_page_rows, "max_chars": LIMITS.max_result_chars}


class Answers:
    """Every row that passes through here is checked against the ids seen before."""

    def __init__(self, helper):
        self._helper = helper
        self._subject_of, self._id_of = {}, {}

    def folders(self):
        """By path."""
        rows = {row.id: row for row in self._helper.ask(ListFolders(max_chars=ALL["max_chars"])).folders}

        def path(row):
            if row.parent_id not in (None, *rows):  # Vanished folders are removed one at a time.
                return f"(vanished)/{row.name}"
            return f"{path(rows[row.parent_id])}/{row.name}" if row.parent_id else row.name

        return {path(row): row for row in rows.values()}

    def search(self, query=""):
        try:
            return self._checked(self._helper.ask(SearchEmails(f"in:anywhere {query}", **ALL)).emails)
        except MailError as error:
            if "No mail has the label" not in str(error):
                raise
            return []

    def check_old_ids(self):
        shown = {row.id for row in self.search()}
        for email_id in self._subject_of.keys() - shown:
            try:
                self._checked([self._helper.ask(GetEmail(email_id))])
            except MailError as error:
                if "no email" not in str(error):
                    raise

    def differences(self, mails, folders):
        """From the server's mails and folders."""
        for what, said, true in self._comparisons(mails, folders):
            if said != true:
                if isinstance(said, list):
                    said, true = (
                        [x for x in a if a.count(x) > b.count(x)] for a, b in [(said, true), (true, said)]
                    )
                yield f"{what}: Maho has {said}, the server {true}"

    def _comparisons(self, mails, folders):
        shown = self.folders()
        with_parents = {
            path.rsplit("/", depth)[0] for path in folders for depth in range(path.count("/") + 1)
        }
        yield "folders", sorted(shown), sorted(with_parents)

        items = _items(mails)
        unread = [subject for subject, _, flags in items if "unread" in flags]
        for path, folder in shown.items():
            here = [(subject, flags) for subject, homes, flags in items if path in homes]
            try:
                page = self._helper.ask(ListEmails(folder.id, **ALL))
            except MailError as error:
                yield path, str(error), "the folder"
                continue
            said = [
                (row.subject, sorted({"unread", "starred"} & {*row.flags}))
                for row in self._checked(page.emails)
            ]
            yield path, sorted(said), sorted((s, sorted(flags - {*LABELS})) for s, flags in here)
            counts = (len(here), len(here), sum("unread" in flags for _, flags in here))
            yield f"counts of {path}", (page.total, folder.messages, folder.unread), counts

        queries = {
            "": [subject for subject, _, _ in items],
            "is:unread": unread,
            LAST_WORD: [subject for subject in mails if subject.startswith("large")],
            **{f"label:{label}": [s for s, _, flags in items if label in flags] for label in LABELS},
        }
        for query, subjects in queries.items():
            yield f"search {query!r}", sorted(row.subject for row in self.search(query)), sorted(subjects)
        account, counted = self._helper.account().row, self._helper.ask(CountEmails("in:anywhere"))
        for row in (account.messages, account.unread), (counted.total, counted.unread):
            yield "counts of the account", row, (len(items), len(unread))

    def _checked(self, rows):
        assert len({row.id for row in rows}) == len(rows), f"an id comes twice in {rows}"
        for row in rows:
            before = self._subject_of.setdefault(row.id, row.subject)
            assert before == row.subject, f"{row.id} named {before}, and now names {row.subject}"
            # The copy of a draft in Sent is another mail.
            if not is_draft(row.subject):
                assert self._id_of.setdefault(row.subject, row.id) == row.id, f"{row.subject} has a new id"
        return rows


def _items(mails):
    """Each mail's subject, folders and flags, as the docs say that they are shown."""
    items = []
    for subject, copies in mails.items():
        for same in ([copy] for copy in copies) if is_draft(subject) else [copies]:
            deciding = [copy for copy in same if copy.folder.split("/")[0] not in ("Trash", "Junk")] or same
            flags = {label for label in LABELS for copy in deciding if label in copy.flags}
            flags |= {"starred" for copy in deciding if "\\Flagged" in copy.flags}
            flags |= {"unread" for copy in deciding if "\\Seen" not in copy.flags}
            items.append((subject, {copy.folder for copy in same}, flags))
    return items
