from contextlib import closing

from helper.extraction.extractor import Extractor
from helper.indexing import rereading
from helper.indexing.deadly_mail import Deaths
from tests.support.mails import mail
from tests.support.sessions import Stepper


def test_during_a_download_it_waits_for_more_files_only_when_it_has_none(mailbox, tmp_path, monkeypatch):
    for number in range(3):
        mailbox.append(mail(attachments=[("a.txt", b"walrus %d" % number)]))
    sync = Stepper(tmp_path, mailbox)
    monkeypatch.setattr(rereading, "_BATCH_S", -1)  # A batch of each mail.
    with sync.session() as session, closing(Extractor()) as extractor:
        session.list_folders()
        inbox = session.survey(session.writer.reader.folders()[0].id)
        inbox.download_newest(2)
        backlog_at_waits = []

        def wait(_):
            backlog_at_waits.append(session.writer.reader.state().backlog)
            inbox.download()
            session.writer.settle()

        monkeypatch.setattr(rereading, "_LINGER_S", 3_600)
        monkeypatch.setattr(rereading, "sleep", wait)
        rereading.work_off_backlog(sync.copy, session.writer, extractor, Deaths())
    assert backlog_at_waits == [0]
    assert len(sync.rows("SELECT rowid FROM words WHERE words MATCH 'walrus'")) == 3
