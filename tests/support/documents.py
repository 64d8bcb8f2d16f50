"""Real files of each kind, made up for tests."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import openpyxl

PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d49444154789c6360606060000000050001a5f645400000000049454e44ae426082"
)


def line(text, style="", y=700):
    """PDF operators that write one line."""
    return f"q BT /F 12 Tf {style} 72 {y} Td ({text}) Tj ET Q\n"


def pdf(*pages, trailer=b""):
    """Each page is its operators."""
    kids = b" ".join(b"%d 0 R" % (4 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%b]/Count %d>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        stream = zlib.compress(page.encode("cp1252"), 1)
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(stream), stream),
        ]
    body, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    ending = b"trailer<</Root 1 0 R/Size %d%b>>\nstartxref\n%d\n%%%%EOF"
    return body + table + ending % (len(objects) + 1, trailer, len(body))


def locked_pdf():
    keys = b"/O<%b>/U<%b>" % (b"ab" * 32, b"cd" * 32)
    return pdf(line("secret"), trailer=b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4%b>>" % keys)


def saved(document):
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def word(text):
    document = docx.Document()
    document.add_paragraph(text)
    return saved(document)


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book)


def word_bomb(mib, filler=b" "):
    """A DOCX whose body unpacks to this much."""
    bomb = BytesIO()
    with (
        ZipFile(BytesIO(word("bomb"))) as source,
        ZipFile(bomb, "w", ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            with target.open(name, "w") as member:
                start, body, end = source.read(name).partition(b"<w:body>")
                member.write(start + body)
                for _ in range(mib if body else 0):
                    member.write(filler * (2**20 // len(filler)))
                member.write(end)
    return bomb.getvalue()


def calendar(*lines):
    event = ["BEGIN:VEVENT", "UID:1", *lines, "END:VEVENT"]
    return "\r\n".join(["BEGIN:VCALENDAR", "METHOD:REQUEST", *event, "END:VCALENDAR", ""]).encode()
