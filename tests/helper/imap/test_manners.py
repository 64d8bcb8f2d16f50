"""What Maho asks of a server: few round trips, and few connections."""

from concurrent.futures import ThreadPoolExecutor

from helper.api import reads, writes
from tests.support.maho import wait_for
from tests.support.mails import mail, numbered
from tests.support.post import BOB
from tests.support.proxy import Proxy
from tests.support.smtp import SmtpServer


def test_round_trips_grow_with_batches_not_with_mails(desk, dovecot, mailbox):
    entry = b"From ann@example.org Fri Mar  1 12:00:00 2024\nSubject: %d\n\nText\n\n"
    mailbox.use_mbox().write_bytes(b"".join(entry % number for number in range(25_000)))
    with Proxy(dovecot.port) as proxy:
        desk.add(mailbox, imap=proxy.url, check=False)
        assert desk.synced().messages == 25_000
        assert proxy.round_trips < 200


def test_an_account_never_has_more_than_three_connections(desk, dovecot, mailbox):
    mailbox.append(mail("first"))
    mailbox.deliver_many(numbered(3_000), "Archive")
    with Proxy(dovecot.port, delay_s=0.02) as proxy, SmtpServer(mailbox) as smtp:
        smtp.files_sent_copy = True
        account_id = desk.add(mailbox, imap=proxy.url, smtp=smtp.url)
        (row,) = wait_for(lambda: desk.search("first"), "the inbox")

        def send():
            draft = desk.write(writes.SaveDraft(to=[BOB], subject="Plans"))
            return desk.write(writes.Send(draft.draft_id))

        with ThreadPoolExecutor(5) as threads:
            calls = [
                threads.submit(desk.ask, reads.SearchEmails("umber", deep=True)),
                threads.submit(desk.write, writes.FlagMail([row.id], starred=True)),
                threads.submit(desk.write, writes.CreateFolder("Made")),
                threads.submit(send),
            ]
            wait_for(lambda: proxy.most_at_once >= 3, "every connection to be in use")
            calls.append(threads.submit(desk.write, writes.ReconnectAccount(account_id)))
        for call in calls:
            call.result()
        proxy.cut()
        desk.write(writes.FlagMail([row.id], read=True))
        desk.synced()
        assert proxy.most_at_once == 3
