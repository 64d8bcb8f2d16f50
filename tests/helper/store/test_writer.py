import os

from helper.api.limits import MIB
from helper.store.database import files_of, size_of
from tests.support.mails import mail


def test_an_import_gives_back_its_log(desk):
    desk.load({"INBOX": [mail()]})
    desk.mailroom.stop_sync()  # Indexing the attachment would write to the log again.
    (copy,) = desk.mailroom.copies.values()
    with copy.writing() as writer:  # The last connection to close would remove the log anyway.
        desk.load({"INBOX": [mail(attachments=[("a.bin", os.urandom(2 * MIB))])]})
        assert writer.reader.state().messages == 2
        assert 0 < size_of(files_of(copy.door.file)[1]) < MIB
