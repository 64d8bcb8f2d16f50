import pytest

from helper.api.limits import MIB
from helper.imap import folder_sync
from helper.store.intake import entry_processes
from helper.store.records import Trait
from tests.support.mails import mail
from tests.support.sessions import Stepper


@pytest.mark.parametrize("worth_more_processes", [0, 10**9], ids=["in parallel", "in this process"])
def test_one_download_takes_small_mail_and_the_starts_of_large_from_every_window(
    mailbox, tmp_path, monkeypatch, worth_more_processes
):
    monkeypatch.setattr(folder_sync, "_DOWNLOAD_WINDOW", 3)
    monkeypatch.setattr(entry_processes, "_WORTH_MORE_PROCESSES_BYTES", worth_more_processes)
    raws = [mail(f"Number {n}") + (b"x" * 998 + b"\r\n") * (1_100 if n % 4 == 0 else n) for n in range(10)]
    for raw in raws:
        mailbox.append(raw)
    sync = Stepper(tmp_path, mailbox)
    with sync.session() as session:
        session.list_folders()
        (inbox := session.survey(session.writer.reader.folders()[0].id)).download()
    assert inbox.withheld == 0
    stored = sync.rows(
        f"SELECT mails.size, traits & {Trait.UNFINISHED} > 0 FROM places JOIN mails USING (key) ORDER BY uid"
    )
    assert stored == [(len(raw), len(raw) > MIB) for raw in raws]
