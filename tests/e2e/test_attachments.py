import base64
import json

import psutil
import pytest

from helper.api.limits import LIMITS
from tests.support.documents import PNG, word_bomb
from tests.support.maho import wait_for
from tests.support.mails import mail, write_maildir
from tests.support.transports import TRANSPORTS, open_gates, running_core

pytestmark = pytest.mark.anyio


async def test_a_picture_is_image_content_over_mcp_and_a_field_elsewhere(maho, tmp_path):
    picture = PNG.ljust(LIMITS.picture_bytes, b"\0")
    expected = {"type": "image/png", "base64": base64.b64encode(picture).decode()}
    maho.run("import", write_maildir(tmp_path / "in", {"INBOX": [mail(attachments=[("a", picture)])]}))
    with running_core(maho.profile) as core:
        open_gates(core)
        for name, connect in TRANSPORTS.items():
            async with connect(maho, core) as caller:
                (row,) = (await caller.call("mail_list_emails", {}))["emails"]
                arguments = {"email_id": row["id"], "attachment_id": "1"}
                if hasattr(caller, "client"):
                    result = await caller.client.call_tool("mail_get_attachment", arguments)
                    text, image = result.content
                    assert json.loads(text.text) == result.structured_content
                    assert "image" not in result.structured_content
                    found = {"type": image.mime_type, "base64": image.data}
                else:
                    found = (await caller.call("mail_get_attachment", arguments))["image"]
                is_whole = found == expected  # Too long for pytest to compare aloud.
                assert is_whole, name


def test_indexing_and_extraction_end_with_the_helper(maho, tmp_path):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    slow = mail(attachments=[("a.docx", word_bomb(20, b"<w:p/>"))])
    maho.run("import", write_maildir(tmp_path / "in", {"INBOX": [slow]}))
    maho.open_gates()
    maho.start()
    extraction = wait_for(lambda: maho.process_running("helper.extraction"), "extraction")
    extraction.suspend()  # As good as stuck in a library.
    indexing = extraction.parent()
    indexing.parent().kill()
    wait_for(lambda: has_ended(indexing) and has_ended(extraction), "both to end")
