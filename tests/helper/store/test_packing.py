import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from helper.message.model import ParsedMail
from helper.message.parse import parse
from helper.store.packing import Packer, mail_in, source_in
from tests.support.mails import mail


@given(st.text(), st.binary(), st.sampled_from([1, 10_000]))
def test_both_come_back_whether_they_share_a_frame_or_not(body, piece, times):
    parsed, raw = Packer().columns(ParsedMail(body=body), piece * times)
    assert mail_in(zstandard.decompress(parsed)) == ParsedMail(body=body)
    assert (zstandard.decompress(raw) if raw else source_in(zstandard.decompress(parsed))) == piece * times


def test_text_is_kept_once_and_can_be_read_without_the_files():
    text = " ".join(f"{n * n:x}" for n in range(2_000))
    letter, parcel = mail(body=text), mail(body=text, attachments=[("a.bin", bytes(100_000))])
    assert sum(map(len, Packer().columns(parse(letter), letter))) < 1.25 * len(zstandard.compress(letter, 1))
    assert len(zstandard.decompress(Packer().columns(parse(parcel), parcel)[0])) < 2 * len(text)


def test_damage_is_noticed():
    parsed, _ = Packer().columns(ParsedMail(), bytes(range(256)))
    with pytest.raises(zstandard.ZstdError):
        zstandard.decompress(parsed.replace(b"abc", b"abd"))
