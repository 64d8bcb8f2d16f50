import errno
import gzip
import mailbox
import os
import re
import tempfile
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.accounts.archives import Archive, mbox
from helper.api.errors import MailError
from helper.api.flags import Flag
from helper.api.limits import LIMITS

MAIL = b"From: ann@x.test\nSubject: Hello\n\nHi.\n\nFrom here on,\nStatus: fine\n"
RAW = MAIL.replace(b"\n", b"\r\n")
FROM_LINE = b"From ann@x.test Tue Nov 14 22:13:20 2023\n"
RECEIVED = 1_700_000_000
INBOX = (("INBOX",),)
READ = Flag(0)


def entry(headers="", mail=MAIL, from_line=FROM_LINE):
    return from_line + headers.encode() + re.sub(rb"(?m)^(>*From )", rb">\1", mail) + b"\n"


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def read(root, name, content):
    return list(Archive(write(root, {name: content}) / name))


def places(path):
    return {"/".join(folder): mail.flags for mail in Archive(path) for folder in mail.folders}


SAVED_FORMS = {
    "unix.eml": MAIL,
    "WINDOWS.EML": b"\xef\xbb\xbf" + RAW + b"\r\n",
    "doubled.eml": MAIL.replace(b"\n", b"\r\r\n"),
    "classic-mac.eml": MAIL.replace(b"\n", b"\r"),
    "unended.eml": b"\n" + MAIL.rstrip(),
    "cut.eml": entry(),
    "unescaped.mbox": FROM_LINE + MAIL,
    "windows.mbox": b"\xef\xbb\xbf\r\n" + entry().replace(b"\n", b"\r\n"),
    "classic-mac.mbox": entry().replace(b"\n", b"\r"),
    "mutt": entry("Status: RO\nContent-Length: 9\nLines: 4\n"),
    "thunderbird": entry("X-Mozilla-Status: 0001\nX-Mozilla-Keys:   \n   \n", from_line=b"From \r\n"),
    "takeout.mbox": entry("X-GM-THRID: 1\nX-Gmail-Labels: Inbox,\n Opened\n"),
}


@pytest.mark.parametrize("name", SAVED_FORMS)
def test_the_same_mail_gives_the_same_bytes(tmp_path, name):
    [mail] = read(tmp_path, name, SAVED_FORMS[name])
    assert (mail.raw, mail.folders, mail.flags) == (RAW, INBOX, READ)


@pytest.mark.parametrize("kind", [mailbox.mbox, mailbox.Maildir])
def test_what_the_standard_library_writes(tmp_path, kind):
    box = kind(tmp_path / "box")
    box.add(MAIL)
    box.add(MAIL)
    box.close()
    assert [mail.raw for mail in Archive(tmp_path / "box")] == [RAW, RAW]


LINES = st.sampled_from([b"", b"text", b"\xff", b"To: b", b"From me", b">From me", FROM_LINE.strip()])


@given(st.lists(st.lists(LINES), min_size=1, max_size=4))
def test_an_mbox_gives_back_what_went_in(bodies):
    mails = [b"\n".join([b"Subject: a", b"", *lines, b"end\n"]) for lines in bodies]
    with tempfile.TemporaryDirectory() as directory:
        found = read(Path(directory), "a.mbox", b"".join(entry(mail=mail) for mail in mails))
    assert [mail.raw for mail in found] == [mail.replace(b"\n", b"\r\n") for mail in mails]


@pytest.mark.parametrize(
    ("from_line", "received"),
    [
        (FROM_LINE, RECEIVED),
        (b"From 17@xxx Tue Nov 14 23:13:20 +0100 2023\r\n", RECEIVED),
        (b"From - Tue Nov 14 17:13:20 2023 -0500\n", RECEIVED),
        (b"From - Tue Xxx 14 17:13:20 2023\n", None),
        (b"From ann@x.test\n", None),
    ],
)
def test_arrival_time(tmp_path, from_line, received):
    assert [mail.received for mail in read(tmp_path, "a", entry(from_line=from_line) * 2)] == [received] * 2


@pytest.mark.parametrize(
    ("headers", "folders", "flags"),
    [
        ("Status: O\nX-Status: AF", ["INBOX"], Flag.UNREAD | Flag.ANSWERED | Flag.STARRED),
        ("X-Mozilla-Status: 0004", ["INBOX"], Flag.UNREAD | Flag.STARRED),
        ("X-Mozilla-Status: junk", ["INBOX"], READ),
        ('X-Gmail-Labels: Inbox,Unread,Starred,"A, B/C"', ["INBOX", "A, B/C"], Flag.UNREAD | Flag.STARRED),
        ("X-Gmail-Labels: =?UTF-8?Q?Posteingang,Ge=C3=B6ffnet,B=C3=BCro?=", ["INBOX", "Büro"], READ),
        ("X-Gmail-Labels: Inbox,Trash,Work", ["Trash"], READ),
        ("X-Gmail-Labels: =?utf-7?q?+2AA-?=", ["=?utf-7?q?+2AA-?="], READ),
        ("X-Gmail-Labels: Drafts", ["Drafts"], Flag.DRAFT),
        ("X-Gmail-Labels: Opened", ["Archived"], READ),
        ("X-Gmail-Labels:", ["Archived"], READ),
    ],
)
def test_state_in_headers(tmp_path, headers, folders, flags):
    write(tmp_path, {"a.mbox": entry(headers + "\n")})
    assert places(tmp_path / "a.mbox") == dict.fromkeys(folders, flags)


def test_maildir(tmp_path):
    files = {
        "cur/1700000000.a.host,S=70:2,FS": b"X-Gmail-Labels: Forged\n" + MAIL,
        "tmp/unfinished": MAIL,
        "dovecot-uidlist": b"3",
        ".Entw&APw-rfe/cur/2!2,DS": MAIL,
        ".Work.R&D/new/3": MAIL,
        "Lists/Python/cur/4:2,Ra": MAIL,
        "Lists/cur/5": MAIL,
        ".Gone/cur/6:2,ST": MAIL,
    }
    archive = Archive(write(tmp_path, files))
    assert next(iter(archive)).received == RECEIVED
    assert places(tmp_path) == {
        "INBOX": Flag.STARRED,
        "Entwürfe": Flag.DRAFT,
        "Work/R&D": Flag.UNREAD,
        "Lists/Python": Flag.UNREAD | Flag.ANSWERED,
        "Lists": READ,
    }


def test_a_tree_of_eml_files(tmp_path):
    others = {
        "a.json": b'{"from": 1}',
        "LICENSE.txt": b"Copyright: Ann\n",
        "empty.eml": b"",
        "._a.eml": b"\0",
    }
    write(tmp_path, {"a.eml": MAIL, "Work/new/b.EML": MAIL, "Cafe\u0301/c.txt": MAIL, **others})
    (tmp_path / "Work/loop").symlink_to(tmp_path)
    (tmp_path / "broken.eml").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe.eml")
    archive = Archive(tmp_path)
    assert sorted(mail.folders for mail in archive) == [(("Café",),), INBOX, (("Work", "new"),)]
    assert archive.skipped == [
        "'LICENSE.txt': not mail in mbox or .eml form",
        "'a.json': not mail in mbox or .eml form",
        f"'broken.eml': unreadable ({os.strerror(errno.ENOENT)})",
        "'empty.eml': empty",
        "'pipe.eml': not a regular file",
    ]


def test_a_thunderbird_profile(tmp_path):
    files = {
        "Inbox": entry("X-Mozilla-Status: 0000\n") + entry("X-Mozilla-Status: 0009\n"),
        "Inbox.msf": b"// <!-- <mdb:mork",
        "Inbox.sbd/v1.2": entry(),
        "Inbox.sbd/v1.2.msf": b"",
        "Sent": entry(),
    }
    write(tmp_path / "Mail/Local Folders", files)
    assert places(tmp_path) == {"INBOX": Flag.UNREAD, "INBOX/v1.2": READ, "Sent": READ}
    archive = Archive(tmp_path)
    assert len(list(archive)) == 3
    assert archive.skipped == ["'Mail/Local Folders/Inbox': 1 marked as deleted"]


@pytest.mark.parametrize(
    ("path", "folders"),
    [
        (".", {"Work", "Work/Old", "Sent Messages"}),
        ("Work.mbox", {"INBOX"}),
        ("Sent Messages.mbox", {"Sent Messages"}),
        ("Sent Messages.mbox/mbox", {"Sent Messages"}),
    ],
)
def test_an_apple_mail_export(tmp_path, path, folders):
    for name in ("Work", "Work/Old", "Sent Messages"):
        write(tmp_path / f"{name}.mbox", {"mbox": entry(), "table_of_contents": b"\0"})
    assert places(tmp_path / path).keys() == folders


def test_progress_rises_to_the_total(tmp_path):
    archive = Archive(write(tmp_path, {"a.mbox": entry() * 2, "b.eml": MAIL, "z.json": b"{}"}))
    size = len(entry())
    assert [mail.read_bytes for mail in archive] == [size, 2 * size, archive.total_bytes]


def test_oversized_mail_is_skipped_without_being_held(tmp_path, monkeypatch):
    monkeypatch.setattr(mbox, "LIMITS", LIMITS._replace(mail_bytes=1000))
    huge = MAIL + b"x" * 5_000_000 + b"\n"
    archive = Archive(write(tmp_path, {"a.mbox": entry(mail=huge) + entry(), "b.eml": huge}))
    tracemalloc.start()
    found = [mail.raw for mail in archive]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found == [RAW]
    assert peak < 1_000_000
    assert [line.split(" the limit")[0] for line in archive.skipped] == [
        "'a.mbox': mail 1 is over",
        "'b.eml': over",
    ]


def test_a_file_that_vanishes_costs_only_itself(tmp_path):
    archive = Archive(write(tmp_path, {"a.eml": MAIL, "b.eml": MAIL}))
    (tmp_path / "a.eml").unlink()
    assert len(list(archive)) == 1
    assert archive.skipped[0].startswith("'a.eml': unreadable")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"From the desk of Ann\nHello\n", "not mail"),
        (b"damaged " + entry() * 2, "not mail"),
        (b"PK\x03\x04", "zip"),
        (gzip.compress(entry(), mtime=0), "compressed"),
        (b"!BDN", "PST"),
        (MAIL.decode().encode("utf-16"), "UTF-16"),
    ],
)
@pytest.mark.parametrize("path", [".", "export"])
def test_what_is_not_mail_is_refused(tmp_path, content, cause, path):
    with pytest.raises(MailError, match=f"'.*export': .*{cause}"):
        Archive(write(tmp_path, {"export": content}) / path)


def test_a_missing_path_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(MailError, match="No such file"):
        Archive(tmp_path / "missing")
    with pytest.raises(MailError, match="holds no mail"):
        Archive(tmp_path)
