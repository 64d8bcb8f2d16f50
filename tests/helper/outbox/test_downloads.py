import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.errors import MailError
from helper.message.files import File
from helper.outbox.downloads import safe_name, save


def named(filename):
    return File(filename, "application/pdf", b"new")


@pytest.mark.parametrize(
    ("filename", "expected"),
    [
        ("../../.bashrc", "bashrc"),
        ("C:\\Users\\me\\a.pdf", "a.pdf"),
        ("bill\u202efdp.exe", "billfdp.exe"),
        ("-rf", "rf"),
        ("..", "attachment.pdf"),
        ("Résumé 会议.pdf", "Résumé 会议.pdf"),
        ("é" * 500 + ".pdf", "é" * 100 + ".pdf"),
    ],
)
def test_names(filename, expected):
    assert safe_name(named(filename)) == expected


@given(st.text(st.characters() | st.sampled_from("./\\ \0\u202e"), max_size=400))
def test_any_name_becomes_one_visible_file(filename):
    name = safe_name(named(filename))
    assert name.isprintable()
    assert "/" not in name
    assert name[0] not in ".- "
    assert len(name.encode()) < 240


def test_nothing_is_overwritten_followed_or_executable(tmp_path):
    (tmp_path / "a.sh").write_bytes(b"old")
    (tmp_path / "a (2).sh").symlink_to("elsewhere")
    (path,) = save(tmp_path, [named("a.sh")])
    assert (path.name, path.read_bytes(), path.stat().st_mode & 0o177) == ("a (3).sh", b"new", 0)
    assert (tmp_path / "a.sh").read_bytes() == b"old"
    assert not (tmp_path / "elsewhere").exists()


def test_a_folder_that_cannot_be_made_is_an_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(MailError, match="Nothing was saved"):
        save(tmp_path / "file" / "Downloads", [named("a.pdf")])
