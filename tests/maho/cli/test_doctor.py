import sys

import pytest

from maho.cli import main


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the X11 plugin")
def test_it_names_a_library_that_only_a_window_on_x11_needs(tmp_path, monkeypatch, capsys):
    (tmp_path / "libxcb-cursor.so.0").touch()
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    monkeypatch.setenv("DISPLAY", "never opened")
    main(["doctor"])
    (line,) = [line for line in capsys.readouterr().out.splitlines() if "libraries" in line]
    assert line.startswith("BROKEN")
    assert "libxcb-cursor.so.0" in line
