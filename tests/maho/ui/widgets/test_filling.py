import pytest
from PySide6.QtWidgets import QPlainTextEdit

from maho.ui.widgets.filling import Filler


@pytest.mark.parametrize(
    ("pieces", "shown"),
    [
        (["a\n\nb", "c\n"], "a\n\nbc\n"),
        (["line\n" * 1_000], "line\n" * 1_000),
        (["x" * 2_000 + "\ny"], "x" * 2_000 + "\ny"),
        (["x" * 4_001], "x" * 2_000 + "\n" + "x" * 2_000 + "\nx"),
        (["x" * 1_000] * 3, "x" * 2_000 + "\n" + "x" * 1_000),
    ],
    ids=["joined", "batches", "full paragraph", "long paragraph", "paragraph of pieces"],
)
def test_all_of_a_text_arrives_in_short_paragraphs(qtbot, pieces, shown):
    qtbot.addWidget(view := QPlainTextEdit())
    filler = Filler(view)
    with qtbot.waitSignal(filler.filled, timeout=60_000):
        filler.add(pieces)
    assert view.toPlainText() == shown
    assert view.textCursor().atStart()
