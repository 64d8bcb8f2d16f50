import base64
from email.message import EmailMessage

from helper.api import reads
from helper.api.limits import LIMITS
from helper.operations.paging import chars
from tests.support.documents import PNG, calendar, line, locked_pdf, pdf, word, workbook
from tests.support.mails import mail


def loaded(desk, raw):
    desk.load({"INBOX": [raw]})
    desk.synced()
    return desk.ask(reads.GetEmail(desk.one("in:inbox").id))


def test_every_type_is_readable_and_found(desk):
    files = {
        "alpaca": ("a.pdf", pdf(line("One alpaca here"))),
        "badger": ("b.docx", word("One badger here")),
        "cheetah": ("c.xlsx", workbook(["One cheetah here"])),
        "dingo": ("d.ics", calendar("SUMMARY:One dingo here")),
        "egret": ("e.html", b"<p>One egret here<p hidden>zebra"),
        "会议": ("f.txt", "One 会议 here".encode()),
        "gecko": ("g.eml", mail(body="One gecko here")),
    }
    email = loaded(desk, mail(attachments=files.values()))
    assert email.warnings == []
    for animal, row in zip(files, email.attachments, strict=True):
        assert f"One {animal} here" in desk.ask(reads.GetAttachment(email.id, row.id)).text
        assert animal in desk.one(animal).snippet
    assert desk.search("zebra") == desk.search("body:alpaca") == []


def test_accented_related_and_namesake_files_are_each_listed_and_readable(desk):
    message = EmailMessage()
    message.set_content("<p>Attached.</p>", subtype="html")
    as_pdf = {"maintype": "application", "subtype": "pdf"}
    message.add_related(pdf(line("related")), **as_pdf, filename="inside.pdf", cid="<inside>")
    for name, text in (("Überweisung é.pdf", "accented"), ("same.pdf", "first"), ("same.pdf", "second")):
        message.add_attachment(pdf(line(text)), **as_pdf, filename=name)
    email = loaded(desk, message.as_bytes())
    assert [(a.filename, desk.ask(reads.GetAttachment(email.id, a.id)).text) for a in email.attachments] == [
        ("inside.pdf", "related"),
        ("Überweisung é.pdf", "accented"),
        ("same.pdf", "first"),
        ("same.pdf", "second"),
    ]


def test_pages_fit_and_join_up(desk):
    text = "".join(f'"Línea" {number}\n' for number in range(2_000))
    email = loaded(desk, mail(attachments=[("long.txt", text.encode())]))
    pages = [desk.ask(reads.GetAttachment(email.id, "1"))]
    while pages[-1].truncated:
        pages.append(desk.ask(reads.GetAttachment(email.id, "1", pages[-1].next_offset)))
    assert "".join(page.text for page in pages) == text
    assert max(map(chars, pages)) <= LIMITS.result_chars
    assert pages[-1].next_offset is None
    assert "past the text" in desk.error(reads.GetAttachment(email.id, "1", len(text) + 1))


def test_pictures_and_files_that_give_no_text(desk):
    files = [PNG, PNG + bytes(LIMITS.picture_bytes), b"\0\1\2", pdf(""), locked_pdf()]
    email = loaded(desk, mail(attachments=[("file", content) for content in files]))
    image = desk.ask(reads.GetAttachment(email.id, "1")).image
    assert (image.type, base64.b64decode(image.base64)) == ("image/png", PNG)
    for number, cause in enumerate(["larger than", "not a PDF", "scan", "encrypted", "no attachment"], 2):
        assert cause in desk.error(reads.GetAttachment(email.id, str(number)))
    assert [warning.partition(".")[0] for warning in email.warnings] == [
        "Search doesn't cover attachment 4",
        "Search doesn't cover attachment 5",
    ]


def test_a_file_past_the_budget_of_its_mail_is_still_readable(desk):
    email = loaded(desk, mail(attachments=[("a.txt", b"word " * LIMITS.body_chars), ("b.txt", b"last")]))
    assert "attachment 2. This mail's files are too many" in email.warnings[0]
    assert desk.search("last") == []
    assert desk.ask(reads.GetAttachment(email.id, "2")).text == "last"
