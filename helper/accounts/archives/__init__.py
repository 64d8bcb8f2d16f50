"""Mail that other programs saved: mbox files, Maildirs and folders of .eml files."""

from helper.accounts.archives.archive import Archive, ArchivedMail

__all__ = ["Archive", "ArchivedMail"]
