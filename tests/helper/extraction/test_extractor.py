import time
from contextlib import closing

import pytest

from helper.api.limits import LIMITS, MIB
from helper.extraction import extractor as module
from helper.extraction import model
from helper.extraction.extractor import Extractor
from helper.message.files import File
from tests.support.documents import word_bomb


def read(extractor, content, seconds=120):
    return extractor.extract(File("", "", content), time.monotonic() + seconds)


@pytest.fixture(scope="module")
def heavy():
    """Within the limit on unpacking, yet millions of elements."""
    return word_bomb(40, b"<w:p/>")


@pytest.mark.parametrize(
    ("cap", "failure"),
    [({"extraction_bytes": 100 * MIB}, model.TOO_HUNGRY), ({"extraction_cpu_s": 0.2}, model.TOO_SLOW)],
    ids=["memory", "time"],
)
def test_a_file_past_a_cap_fails_alone(monkeypatch, heavy, cap, failure):
    monkeypatch.setattr(module, "LIMITS", LIMITS._replace(**cap))
    with closing(Extractor()) as extractor:
        assert read(extractor, heavy).failure == failure
        assert read(extractor, b"next").text == "next"


def test_a_deadline_is_not_the_fault_of_the_file(heavy):
    with closing(Extractor()) as extractor:
        with pytest.raises(TimeoutError):
            read(extractor, heavy, seconds=0)
        assert read(extractor, b"next").text == "next"
