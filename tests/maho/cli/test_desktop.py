import configparser
import sys

import pytest

from maho.cli import main


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no desktop entries")
def test_the_entry_names_this_installation_and_leaves_nothing_when_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(shared := tmp_path / "share"))
    (programs := tmp_path / "100% my $tools").mkdir()
    (programs / "maho").touch()
    monkeypatch.setattr(sys, "executable", str(programs / "python"))
    assert main(["desktop"]) == 0
    entry = configparser.RawConfigParser()
    entry.read(shared / "applications/maho.desktop")
    assert entry["Desktop Entry"]["Exec"] == rf'"{tmp_path}/100%% my \\$tools/maho" %u'
    assert (
        "<svg" in (shared / f"icons/hicolor/scalable/apps/{entry['Desktop Entry']['Icon']}.svg").read_text()
    )
    handlers = shared / "applications/mimeinfo.cache"
    assert "x-scheme-handler/mailto=maho.desktop" in handlers.read_text()

    assert main(["desktop", "--remove"]) == 0
    assert [path for path in shared.rglob("*") if path.is_file()] == [handlers]
    assert "maho" not in handlers.read_text()
