from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from helper.api import reads
from helper.api.frames import PERSON, Audience
from helper.api.ids import Kind
from helper.operations.context import Context
from helper.sync.orders import RefreshFolder
from tests.support.maho import wait_for
from tests.support.mails import mail
from tests.support.proxy import Proxy
from tests.support.tripwire import Tripwire


def arrivals(desk, cursor="", query="", wait_s=0, audience=PERSON):
    return desk.ask(reads.WaitForEmail(query, cursor, wait_s), audience)


def subjects(result):
    return [row.subject for row in result.emails]


def refresh(desk, *names):
    context = Context(desk.mailroom, PERSON, print)
    for name in names:
        account_id, folder = Kind.FOLDER.read(desk.folder(name).id)
        context.run_errand(context.copy(account_id).account, RefreshFolder(folder), 30)


def test_a_wait_ends_with_the_first_new_match(desk, mailbox):
    mailbox.append(mail("invoice before"))
    desk.add(mailbox)
    desk.synced()
    cursor = arrivals(desk).next_cursor
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(arrivals, desk, cursor, "invoice", 30)
        mailbox.append(mail("other"))
        mailbox.append(mail("invoice after"))
        result = waiting.result()
    assert subjects(result) == ["invoice after"]
    assert subjects(arrivals(desk, result.next_cursor)) == []
    assert subjects(arrivals(desk, cursor, "-invoice")) == ["other"]


def large(subject):
    return mail(subject, attachments=[("photo.jpg", bytes(900_000)), ("invoice.pdf", b"%PDF")])


def test_a_large_arrival_is_finished_before_the_next_pass(desk, mailbox):
    desk.add(mailbox)
    desk.synced()
    cursor = arrivals(desk).next_cursor
    mailbox.append(large("photo"))
    assert subjects(arrivals(desk, cursor, "filename:invoice", 30)) == ["photo"]


def test_an_unfinished_arrival_is_judged_again_and_holds_up_no_other(desk, dovecot, mailbox):
    query = "filename:invoice OR subject:urgent"
    with Tripwire(dovecot) as tripwire:
        desk.add(mailbox, imap=tripwire.url)
        desk.synced()
        start = arrivals(desk).next_cursor
        tripwire.refuse(b"BODY.PEEK[])")
        mailbox.append(large("photo"))
        photo = arrivals(desk, start, wait_s=30).emails[0]
        mailbox.append(large("urgent"))
        first = arrivals(desk, start, query, 30)
        assert subjects(first) == ["urgent"]
        assert subjects(arrivals(desk, start, "-filename:invoice")) == []
        meanwhile = arrivals(desk, first.next_cursor, query)
        assert subjects(meanwhile) == []

        tripwire.refuse(None)
        desk.ask(reads.GetEmail(photo.id))
        second = arrivals(desk, meanwhile.next_cursor, query, 30)
        assert subjects(second) == ["photo"]
        assert subjects(arrivals(desk, second.next_cursor, query)) == []


def test_moved_old_and_own_mail_has_not_arrived(desk, mailbox):
    mailbox.append(mail("moved"), "Archive")
    desk.add(mailbox)
    desk.synced()
    cursor = arrivals(desk).next_cursor
    with mailbox.client() as client:
        client.select_folder("Archive")
        client.move([1], "INBOX")
    mailbox.append(mail("draft"), "Drafts")
    mailbox.append(mail("sent"), "Sent")
    mailbox.append(mail("old"), received=datetime(2020, 1, 1, tzinfo=UTC))
    mailbox.append(mail("filtered"), "Archive")
    refresh(desk, "INBOX", "Drafts", "Sent", "Archive")
    assert len(desk.search()) == 5
    assert subjects(arrivals(desk, cursor)) == ["filtered"]


def test_during_a_first_sync_only_new_mail_arrives(desk, dovecot, mailbox):
    mailbox.append(mail("there already"))
    with Proxy(dovecot.port) as proxy:
        proxy.stall()
        desk.add(mailbox, imap=proxy.url, check=False)
        first = arrivals(desk, wait_s=1)
        assert first.incomplete
        mailbox.append(mail("new"))
        proxy.resume()
        desk.synced()
        assert subjects(arrivals(desk, first.next_cursor)) == ["new"]


def test_a_cursor_spans_the_callers_accounts_and_misses_nothing(desk, dovecot):
    mailboxes = [dovecot.new_mailbox() for _ in range(2)]
    first, second = map(desk.add, mailboxes)
    desk.synced()
    cursor = arrivals(desk).next_cursor
    for mailbox in mailboxes:
        mailbox.deliver_many(mail() for _ in range(25))
    wait_for(lambda: len(desk.search()) == 50, "the mail")

    narrow = arrivals(desk, cursor, audience=Audience((second,), "agent"))
    assert {row.account_id for row in narrow.emails} == {second}
    assert f"-{first}" not in narrow.next_cursor

    desk.restart()
    ids, more = [], True
    while more:
        page = arrivals(desk, cursor)
        ids, cursor, more = ids + [row.id for row in page.emails], page.next_cursor, page.more
    assert sorted(ids) == sorted(row.id for row in desk.search())


def test_bad_arguments_fail_without_a_wait(desk):
    desk.load({"INBOX": [mail()]})
    assert "no cursor" in desk.error(reads.WaitForEmail(cursor="n20"))
    assert "no folder" in desk.error(reads.WaitForEmail("in:nowhere"))
