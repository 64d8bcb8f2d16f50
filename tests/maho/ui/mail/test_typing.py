import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from helper.api.letters import Letter
from maho.ui.mail.listing.typed import as_searched
from maho.ui.mail.writing.mailto import letter_from


@pytest.mark.parametrize(
    ("url", "letter"),
    [
        ("mailto:a+b@example.org", Letter(to="a+b@example.org")),
        (
            "MAILTO:a@x.org,b@x.org?To=c@x.org&cc=d@x.org&bcc=e@x.org&subject=1+1%20%C3%A9#end",
            Letter(to="a@x.org,b@x.org, c@x.org", cc="d@x.org", bcc="e@x.org", subject="1+1 é"),
        ),
        ("mailto:?body=One%0D%0A%20%20two&body=Other", Letter(body="One\n  two")),
        ("mailto:?subject=Hi%0D%0ABcc:%20x@x.org", Letter(subject="Hi Bcc: x@x.org")),
        ("mailto:?attach=/etc/passwd&attachment=/etc/passwd&from=x@x.org&in-reply-to=%3Cx%3E", Letter()),
    ],
)
def test_a_mailto_link(url, letter):
    assert letter_from(url) == letter


@given(
    st.lists(
        st.sampled_from(["?", "&", "=", "%0A", "%", "to", "bcc", "body", "attach"]) | st.text(max_size=3)
    )
)
def test_a_link_fills_only_what_the_composer_shows(pieces):
    letter = letter_from("mailto:" + "".join(pieces))
    assert replace(letter, to="", cc="", bcc="", subject="", body="") == Letter()
    assert len(f"{letter.to}{letter.cc}{letter.bcc}{letter.subject}.".splitlines()) == 1


@pytest.mark.parametrize("typed", ["lis", "trip lis", "from:may", '"a b" lis'])
def test_an_unfinished_word_is_a_prefix(typed):
    assert as_searched(typed) == f"{typed}*"


@pytest.mark.parametrize(
    "typed", ["", "l", "lis ", "is:unread", '"a lis', "a OR", "from:me", "-lis", "a@b.org"]
)
def test_anything_else_is_searched_as_typed(typed):
    assert as_searched(typed) == typed.strip()
