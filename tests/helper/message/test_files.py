import pytest

from helper.api.errors import MailError
from helper.message.files import attached_files
from helper.message.parse import parse


def test_no_file_is_paired_with_a_list_that_an_earlier_parser_made():
    parts = "".join(f"--b\nContent-Type: application/pdf; name={name}.pdf\n\n{name}\n" for name in "xy")
    raw = f"Content-Type: multipart/mixed; boundary=b\n\n{parts}--b--\n".encode()
    earlier = parse(raw)
    del earlier.attachments[0]
    with pytest.raises(MailError, match="after an upgrade"):
        attached_files(raw, earlier)
