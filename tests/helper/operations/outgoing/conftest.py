import pytest

from tests.support.desk import Desk
from tests.support.post import Post


@pytest.fixture
def desk(maho_home):
    """Laid out as a profile is, so that the test's other files are outside every profile."""
    directory = maho_home / "profiles" / "default"
    directory.mkdir(parents=True)
    with Desk(directory) as desk:
        yield desk


@pytest.fixture
def post(desk, mailbox, smtp):
    return Post(desk, mailbox, smtp)


@pytest.fixture
def pdf(tmp_path):
    path = tmp_path / "Übersicht.pdf"
    path.write_bytes(b"%PDF-1.7\n\0\xff\r\n.\r\n")
    return path
