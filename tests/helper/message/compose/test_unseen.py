import pytest

from helper.message.compose.disclosure import disclose
from tests.support.mails import mail


@pytest.mark.parametrize(
    ("html", "warned"),
    [
        ("<p>Hel<b>lo</b> there.</p>", False),
        ('<div style="display:none">A preheader</div><p>Hello there.</p>', True),
        ('<p>Hello there.</p><div style="font-size:0"><img src="a.png" alt="A secret"></div>', True),
    ],
)
def test_a_prompt_warns_of_any_words_that_go_out_unshown(html, warned):
    warnings = disclose(mail(html=html), composed_here=False).warnings
    assert any("hidden text" in warning for warning in warnings) == warned
