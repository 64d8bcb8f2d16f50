import sys

import pytest

from maho.ui.display import has_display, has_real_display


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS always has a display")
@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({}, (False, False)),
        ({"DISPLAY": ""}, (False, False)),
        ({"DISPLAY": ":7"}, (True, True)),
        ({"WAYLAND_DISPLAY": "wayland-7"}, (True, True)),
        ({"QT_QPA_PLATFORM": "offscreen", "DISPLAY": ":7"}, (True, False)),
    ],
)
def test_displays(monkeypatch, environment, expected):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert (has_display(), has_real_display()) == expected
