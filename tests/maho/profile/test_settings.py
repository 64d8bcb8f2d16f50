import json

import pytest

from maho.errors import MahoError
from maho.profile.settings import MAIL_ENABLED, READ_ALLOWED, Settings


@pytest.mark.parametrize(
    "content",
    [
        "",
        '{"maho.mail.enabled": true,',
        "[true]",
        '{"maho.mail.enabled": true, "maho.ai.mail_read_allowed": "false"}',
        '{"maho.mail.enabled": 1}',
        '{"maho.mail.enabled": true, "maho.ai.tool_policy": "Deny!"}',
    ],
)
def test_unreadable_settings_fail_closed_and_are_kept(tmp_path, content):
    file = tmp_path / "settings.json"
    file.write_text(content)
    settings = Settings(file)
    assert (settings[MAIL_ENABLED], settings[READ_ALLOWED]) == (False, False)
    with pytest.raises(MahoError, match=r"settings\.json"):
        settings.set(MAIL_ENABLED, True)
    assert file.read_text() == content

    assert settings.reset().read_text() == content
    settings.set(MAIL_ENABLED, True)
    assert Settings(file)[MAIL_ENABLED]


def test_a_file_saved_by_an_editor_or_a_newer_release_is_read_and_kept_whole(tmp_path):
    file = tmp_path / "settings.json"
    file.write_text('{"maho.mail.enabled": true,\r\n"maho.future": [1]}', encoding="utf-8-sig")
    Settings(file).set(READ_ALLOWED, True)
    assert json.loads(file.read_text()) == {
        MAIL_ENABLED.key: True,
        "maho.future": [1],
        READ_ALLOWED.key: True,
    }


def test_a_gate_closes_even_when_the_file_cannot_be_saved(tmp_path):
    settings = Settings(tmp_path / "settings.json")
    settings.set(READ_ALLOWED, True)
    (tmp_path / "settings.json.new").mkdir()
    with pytest.raises(MahoError, match="won't last"):
        settings.set(READ_ALLOWED, False)
    assert not settings[READ_ALLOWED]
