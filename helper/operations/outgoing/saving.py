"""Saving attachments."""

from fnmatch import fnmatchcase

import platformdirs

from helper.api.errors import BadRequest, MailError, quoted
from helper.api.limits import LIMITS, MIB
from helper.api.previews import FilesPreview, SavedFile
from helper.api.writes import Commit, FilesSaved, SaveAttachment
from helper.message.files import File, attached_files
from helper.message.model import Attachment
from helper.operations.context import Context
from helper.operations.plans import Plan
from helper.operations.whole_mail import whole_mail
from helper.outbox import downloads
from helper.store.records import Summary


def plan_saving(context: Context, request: SaveAttachment) -> Plan:
    if not context.audience.may_read:
        raise BadRequest("Saving attachments needs read access to mail.")
    if bool(request.attachment_id) == bool(request.filename):
        raise BadRequest("Give either attachment_id or a filename pattern. The pattern * takes every file.")
    if len(request.filename) > LIMITS.query_chars:
        raise BadRequest(f"filename is longer than {LIMITS.query_chars} characters. Shorten the pattern.")

    files: list[File] = []
    origins: list[Summary] = []
    account_ids = set()
    for email_id in dict.fromkeys(request.email_ids):
        mail = whole_mail(context, email_id)
        if wanted := [one.id for one in mail.parsed.attachments if _is_wanted(one, request)]:
            attached = attached_files(mail.raw, mail.parsed)
            files += [attached[attachment_id] for attachment_id in wanted]
            origins += [mail.stored.summary] * len(wanted)
            account_ids.add(mail.copy.account.id)
            _check_size(files)
    if not files:
        raise MailError(
            f"No attachment of these mails matches {quoted(request.attachment_id or request.filename)}. Read"
            " a mail for its attachments."
        )

    directory = platformdirs.user_downloads_path()
    rows = [
        SavedFile(name, file.type, len(file.content), origin.sender, origin.subject)
        for name, file, origin in zip(downloads.free_names(directory, files), files, origins, strict=True)
    ]

    def save(_context: Context, _commit: Commit) -> FilesSaved:
        return FilesSaved([str(path) for path in downloads.save(directory, files)])

    return Plan(FilesPreview(str(directory), rows), account_ids, save)


def _is_wanted(attachment: Attachment, request: SaveAttachment) -> bool:
    if request.attachment_id:
        return attachment.id == request.attachment_id.strip()
    name, pattern = attachment.filename.casefold(), request.filename.casefold()
    # A name such as "scan [1].pdf" doesn't match itself as a pattern.
    return name == pattern or fnmatchcase(name, pattern)


def _check_size(files: list[File]) -> None:
    if len(files) > LIMITS.max_page_rows or sum(len(file.content) for file in files) > LIMITS.mail_bytes:
        raise MailError(
            f"Up to {LIMITS.max_page_rows} files and {LIMITS.mail_bytes // MIB} MiB are saved at once."
            " Choose fewer."
        )
