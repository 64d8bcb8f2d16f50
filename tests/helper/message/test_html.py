import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.message import notices
from helper.message.html import html_to_text, sanitised_html
from helper.message.html.nesting import MAX_DEPTH, MAX_TAGS


def read(html):
    warnings = []
    return html_to_text(html, warnings), warnings


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("", ""),
        ("<title>T</title><h2>News</h2><p>a \n b<b>c</b><br>d", "## News\n\na bc\nd"),
        ("<ol start=3><li>a<ul><li>b</ul><li>c</ol>", "3. a\n  - b\n4. c"),
        ("a<blockquote><p>b<p>c<blockquote>d</blockquote></blockquote>e", "a\n\n> b\n>\n> c\n>\n> > d\n\ne"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ("<table><tr><th>Item<th>Note<th>Sum<tr><td><p>Tea<td><td>4</table>", "Item | Note | Sum\nTea | | 4"),
        ("<table><tr><td>&nbsp;<td><table><tr><td>a<tr><td>b</table><td>c</table>", "a\nb\nc"),
        ('<a href="https://a.test/?x=1&amp;y=2">Pay</a>.', "Pay (https://a.test/?x=1&y=2)."),
        ('<a href="https://a.test/">https://a.test</a>', "https://a.test"),
        ('<a href="https://b.test">https://a.test</a>', "https://a.test (https://b.test)"),
        ('<a href="javascript:go()">a</a> <a href="#top">b</a>', "a b"),
        ('<a href="https://a.test"><img alt="Shop"></a><img alt="t" width=1>', "Shop (https://a.test)"),
    ],
)
def test_text_keeps_structure(html, text):
    assert read(html) == (text, [])


@pytest.mark.parametrize(
    "hiding",
    [
        "<div hidden>",
        '<div style="DISPLAY: none !important; display: block">',
        '<div style="visibility:hidden">',
        '<div style="opacity:0">',
        '<div style="font-size:0"><span style="font-size:2em">',
        '<div style="font:0/0 a">',
        '<div style="max-height:0;overflow:hidden">',
        '<div style="position:absolute;left:-9999px">',
        '<div style="text-indent:-9999px">',
        '<div style="color:#FFF">',
        '<div style="color:transparent">',
        '<div style="background:#123"><font color="#112233">',
        '<style>/* c */ b, div.x {display:none}</style><div class="x">',
        '<style>#x {display:none} div {display:block}</style><div id="x">',
    ],
)
def test_hidden_text_leaves_both_outputs(hiding):
    html = f"<p>Shown</p>{hiding}secret"
    assert read(html) == ("Shown", [notices.HIDDEN_TEXT])
    assert "secret" not in sanitised_html(html)
    assert "Shown" in sanitised_html(html)


@pytest.mark.parametrize(
    "showing",
    [
        '<div style="font-size:0"> <div style="font-size:14px">',
        '<div style="font-size:0"><div style="font:bold 14px serif">',
        '<style>.x{font-size:1rem}</style><div style="font-size:0"><p class="x">',
        '<style>div p b{font-size:14px}</style><div style="font-size:0"><p><b>',
        '<style>@media (min-width:1px){p{font-size:14px}}</style><div style="font-size:0"><p>',
        '<div style="visibility:hidden"><div style="visibility:visible">',
        '<div style="height:0">',
        '<div style="opacity:0.9;mso-hide:all">',
        '<table bgcolor="navy"><td style="color:white">',
        '<div style="background:url(a.png);color:#fff">',
        "<style>@media (max-width:600px){b{color:red} p{display:none}}</style><p>",
        '<style media="print">p{display:none}</style><p>',
        '<style>p{display:none}</style><p style="display:block">',
        "<style>p:hover{display:none}</style><p>",
    ],
)
def test_visible_text_stays(showing):
    assert read(f"{showing}Shown") == ("Shown", [])
    assert "Shown" in sanitised_html(f"{showing}Shown")


@pytest.mark.parametrize(
    ("preheader", "warnings"),
    [("Your order" + "&zwnj;&nbsp;" * 300, []), ("word " * 60, [notices.HIDDEN_TEXT])],
    ids=["padded", "long"],
)
def test_only_a_short_preheader_goes_without_warning(preheader, warnings):
    assert read(f"<div hidden>{preheader}</div>Shown") == ("Shown", warnings)


def test_a_hidden_body_warns():
    assert read("<body hidden>secret") == ("", [notices.HIDDEN_TEXT])


def test_sanitised_html_neither_runs_nor_loads():
    html = '<script>x()</script><a href="javascript:x()" onclick="x()">a</a><img src="https://a.test" alt=b>'
    assert sanitised_html(html) == '<a>a</a><img alt="b">'


@pytest.mark.parametrize("tags", ["<div>", "<ul><li>", "<span></x>", "<div><!--</div>-->", "<table><td>"])
def test_deep_nesting_is_cut(tags):
    assert read(f"start{tags * 2 * MAX_DEPTH}end") == ("start", [notices.HTML_TOO_LARGE])


def test_too_many_tags_are_cut():
    assert read(f"start{'<!---->' * (MAX_TAGS + 1)}end") == ("start", [notices.HTML_TOO_LARGE])


@pytest.mark.parametrize("row", ["<p>x", "<p><font size=2>x", "<li>x", "<tr><td><font size=2>x<td>y"])
def test_omitted_end_tags_are_not_depth(row):
    text, warnings = read(f"<table>{row * 2 * MAX_DEPTH}" if "<tr>" in row else row * (MAX_DEPTH + 1))
    assert text.count("x") > MAX_DEPTH
    assert warnings == []


TAGS = ["a href=x", "p", "ul", "ol", "li", "table", "tr", "td", "pre", "h1", "blockquote", "b", "br", "svg"]


@given(st.lists(st.sampled_from(["§", *(f"<{end}{tag}>" for tag in TAGS for end in ("", "/"))])))
def test_unstyled_text_survives_any_nesting(pieces):
    assert read("".join(pieces))[0].count("§") == pieces.count("§")
