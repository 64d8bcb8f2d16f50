import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from helper.api.limits import LIMITS
from helper.message.html.tags import UNREADABLE, tags_in


def names(html):
    return [name for name, _, _ in tags_in(html)]


def is_parsed_as_tag(html):
    return LexborHTMLParser(html).css_first("mark") is not None


def soup(*more):
    pieces = [
        *("<!--", "-->", "--!>", "<!", "<?", "</", ">", "<", "-", "x", " ", "\v", "/", "=", '"', "'"),
        *("<a ", "<a b=", "<style>", "</style>", "<script>", "<script ", "</script>", "<title/>", "</TITLE "),
    ]
    return st.lists(st.sampled_from([*pieces, *more]), max_size=10).map("".join)


@settings(max_examples=1_000)
@given(soup())
@example("<!-->")
@example("<? <!-- >")
@example('<a =">')
@example("<style><!--</style>")
@example('<title><a b="</title>')
@example("<script><!--<script></script>")
@example("<script><!--<script></script><!--</script>")
def test_a_tag_is_found_just_where_the_parser_finds_it(before):
    html = f"{before}<mark>\">'>"
    assert ("mark" in names(html)) == is_parsed_as_tag(html)


@settings(max_examples=1_000)
@given(soup("<svg>", "</svg>", "<desc>", "<p>", "<![CDATA[", "]]>", "<template><col>", "</template>"))
@example("<svg><style>")
@example("<svg><title/><desc><style><a b='</style>")
@example("<svg><desc><style><!--</style>")
@example("<svg><![CDATA[><!--]]>")
def test_no_tag_is_missed_where_other_rules_hold(before):
    html = f"{before}<mark></style>"
    assert {"mark", UNREADABLE} & {*names(html)} or not is_parsed_as_tag(html)


@pytest.mark.parametrize(("extra", "found"), [(0, ["p", "b"]), (1, [UNREADABLE])])
def test_attributes_are_limited(extra, found):
    assert names("<P" + ' a="b c"' * (LIMITS.html_attributes + extra) + "/><b>") == found
