import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.limits import LIMITS
from helper.message import notices
from helper.message.characters import visible_text
from helper.message.html import css
from helper.message.html.display import html_to_display
from helper.message.html.sanitise import sanitised_html
from helper.message.html.text import html_to_text
from helper.message.parse import parse


def read(html):
    warnings = []
    return html_to_text(html, warnings), warnings


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h2>Title</h2><p>One\n <b>t</b>wo<br>three</p>", "## Title\n\nOne two\nthree"),
        ("<ol start=3><li>a<ul><li>b</ul><li><p>c</ol>", "3. a\n  - b\n4. c"),
        ("Yes<blockquote>a<blockquote>b</blockquote></blockquote>", "Yes\n\n> a\n>\n> > b"),
        ("<pre>if a:\n  b</pre>", "if a:\n  b"),
        ("<table><tr><th>A<th>B<th>C<tr><td>1<br>x<td><td>3</table>", "A | B | C\n1 x |  | 3"),
        ("<pre><b>if</b> a:\n\t<b>b</b>  # c \n  <i> </i>\nd</pre>", "if a:\n\tb  # c\n\nd"),
        ('<div style="white-space:pre"><div>a</div><div><b>  </b><b>b</b></div></div>', "a\n  b"),
        ("a\n  b <b style='white-space:pre'>c  d</b>\n e", "a b c  d e"),
        ("if a:<br>&nbsp; &nbsp; b<br><b>&nbsp;&nbsp;</b>c<br>&nbsp;d", "if a:\n    b\n  c\nd"),
        ("<ol type=a><li>x<li>y</ol><ol type=I start=14><li>z</ol>", "a. x\nb. y\nXIV. z"),
        ("<ol><li value=5>x<li>y</ol>", "5. x\n6. y"),
        ("<table><tr><td><td>Mon<td>Tue<tr><td>Bob<td>&nbsp;<td>X</table>", "| Mon | Tue\nBob |  | X"),
        (
            "<table><tr><td>Item<td colspan=2>Sum<tr><td>Refund<td><td>9<tr><td colspan=2>All<td>5</table>",
            "Item | Sum\nRefund |  | 9\nAll |  | 5",
        ),
        (
            "<table><tr><td><td>Q1<td>Q2<tr><td><td>1<td><tr><td>A<td><td>2</table>",
            "| Q1 | Q2\n| 1 |\nA |  | 2",
        ),
        (
            "<table><tr><td><td colspan=2>Q1<td>Q2<tr><td>A<td>1<td><td>3</table>",
            "| Q1 |  | Q2\nA | 1 |  | 3",
        ),
        ("<table><tr><td><td>Logo<td>Shop<tr><td><td>Hello<td></table>", "Logo | Shop\nHello"),
        ('<pre><a href="https://x.test">a\n  </a>b</pre>', "a <https://x.test>\n  b"),
        ("<table role=presentation><tr><td><td>Home<td colspan=2>Shop<td>Help</table>", "Home | Shop | Help"),
        ("<table><tr><td>&nbsp;<td><p>a<p>b<td>c</table>", "a\n\nb\n\nc"),
        ('<a href="https://x.test/?a=1&amp;b"><div>Go</div></a>', "Go <https://x.test/?a=1&b>"),
        ('<a href="https://x.test/">https://x.test</a>', "https://x.test"),
        ('<a href="https://x.test"><img src=a alt=Logo></a>', "[Logo] <https://x.test>"),
        ('<a href="javascript:go()">Go</a><img src=a width=1 height=1 alt=pixel>', "Go"),
        ("<title>T</title><script>s</script><!-- c -->Text", "Text"),
        ('<b style="display:block">482913</b><b style="display:block">Expires</b>', "482913\nExpires"),
        ('<div style="display:flex"><b>Subtotal</b><b>49.00</b></div>', "Subtotal 49.00"),
        ('<b style="display:inline-block;padding:8px">Women</b><b>Men</b>', "Women Men"),
        ('(<b style="padding:0 4px">a b</b>), <b style="margin:9px 0">t</b>wo', "(a b), two"),
        ("".join(f'<b style="padding:8px">{digit}</b>' for digit in "4829"), "4829"),
        ("$19<sup>99</sup> 10<sup>6</sup> 1<sup>st</sup> A<sup>®</sup>", "$19.99 10^6 1st A®"),
        (
            '<del>Monday </del>Tuesday <b style="text-decoration:line-through">9</b>',
            "~~Monday~~ Tuesday ~~9~~",
        ),
        ('Code<input value="482913"><input type=hidden value=token>', "Code 482913"),
        ('<p style="font-size:0"><a href="https://x.test"><img alt=secret></a>', "<https://x.test>"),
        ('<a href="https://x.test"><img width=3 height=3 alt=secret></a>', "<https://x.test>"),
        ('<base href="https://x.test/a/"><a href=b>Go</a> <a href="#c">Up</a>', "Go <https://x.test/a/b> Up"),
    ],
)
def test_compact_text(html, text):
    assert read(html) == (text, [])


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>secret</p>",
        '<p bgcolor="/*" hidden>secret</p>',
        '<font color="(" style="display:none;top:)">secret</font>',
        '<font color="red!important" style="color:white">secret</font>',
        '<p style="DISPLAY : none !important; display: block">secret</p>',
        r'<p style="displ\61y:/**/none">secret</p>',
        '<p style="visibility:hidden"><b>secret</b></p>',
        '<p style="opacity:0">secret</p>',
        '<p style="font-size:0"><b style="font-size:2em">secret</b></p>',
        '<p style="font:1px/1px serif">secret</p>',
        '<p style="color:#fefefe">secret</p>',
        '<p style="color:rgba(0,0,0,0)">secret</p>',
        '<table bgcolor="123456"><tr><td><font color="#123456">secret</font></table>',
        '<div style="max-height:0;padding-top:0;overflow:hidden">secret</div>',
        '<p style="position:absolute;left:-9999px">secret</p>',
        '<p style="position:absolute;clip:rect(0,0,0,0)">secret</p>',
        '<a href="https://x.test/secret" style="font-size:0">secret</a>',
        "<style>div > .a b, i {display:none}</style><div><p class=a><u><b>secret</b></u></div>",
        "<style>#a {display:none} .b {display:block}</style><p id=a class=b>secret</p>",
        "<style>@media screen and (min-width:1px) {p ~ p {color:white}}</style><p>secret</p>",
        '<p style="color:#fff;margin-top:-1px">secret</p>',
        '<p style="max-height:0;overflow:auto">secret</p>',
        '<p style="height:0;overflow:hidden hidden">secret</p>',
        '<p style="position:absolute;right:9999px">secret</p>',
        '<p style="transform:translateX(-9999px)">secret</p>',
        '<p style="filter:opacity(0)">secret</p>',
        "<dialog>secret</dialog>",
        "<style>@media (prefers-color-scheme: light) {b {display:none}}</style><b>secret</b>",
        "<style>@media print {b {display:block}}</style><b hidden>secret</b>",
        "<style>@media (max-width:1px) {b {display:block}}</style><b hidden>secret</b>",
    ],
)
def test_hidden_text_is_removed_with_a_warning(hidden):
    html = f"<p>Hello</p>{hidden}"
    assert read(html) == ("Hello", [notices.HIDDEN_TEXT])
    assert "Hello" in sanitised_html(html)
    assert ">secret" not in sanitised_html(html)


@pytest.mark.parametrize(
    "html",
    [
        '<div style="font-size:0"><div style="font-size:14px">Seen</div></div>',
        '<style>.a {font-size:14px}</style><div style="font-size:0"><div class=a>Seen</div></div>',
        '<div style="visibility:hidden"><b style="visibility:visible">Seen</b></div>',
        '<style>.a {background:#06c}</style><div class=a><b style="color:#fff">Seen</b></div>',
        '<div style="background:url(a.png) #fff;color:#fff">Seen</div>',
        '<div style="background:linear-gradient(rgb(0,0,0),red);color:#fff">Seen</div>',
        '<table background="a.png"><tr><td style="color:white">Seen</table>',
        '<body bgcolor="black" text="white">Seen',
        '<div style="height:0">Seen</div>',
        '<style>p {display:none}</style><p style="display:block">Seen</p>',
        "<style>@media (max-width:600px) {p {display:none}} @media print {p {display:none}}</style><p>Seen",
        "<style>@media (prefers-color-scheme:dark) {p {color:#fff}} p:hover {opacity:0}</style><p>Seen",
        '<p aria-hidden="true" style="mso-hide:all">Seen</p>',
        '<p style="background:url(h.jpg);background-color:#fff;color:#fff">Seen',
        '<p style="background:linear-gradient(red,blue);background-color:transparent;color:#fff">Seen',
        "<style>p {display:none} p:first-of-type {display:block}</style><p>Seen",
        "<style>td {color:#fff} tr:nth-child(2n+1) {background:#123}</style><table><tr><td>Seen",
        "<style>p {display:none} @supports (display:grid) {p {display:block}}</style><p>Seen",
        "<style>p {opacity:0} @media (-webkit-min-device-pixel-ratio:0) {p {opacity:1}}</style><p>Seen",
        "<style>p:nth-child(2), :is(a, p, b) {display:none;background:#000}</style><p>Seen",
        '<p style="opacity:0;animation:appear 1s forwards">Seen',
        '<div><!--[if mso]><v:rect><v:fill src="h.jpg"/><![endif]--><p style="color:#fff">Seen',
    ],
)
def test_visible_text_is_kept(html):
    assert read(html) == ("Seen", [])


def test_a_preheader_and_a_mobile_copy_raise_no_alarm():
    preheader = '<div style="display:none">This week only' + "&#847;&zwnj;&nbsp;" * 200 + "</div>"
    assert read(f"{preheader}<p>Big sale</p><p hidden>Big sale</p>") == ("Big sale", [])


@pytest.mark.parametrize(
    "html",
    [
        "<style>@media (max-width:600px) {b {display:block!important}}</style>Sale<b hidden>Get the app</b>",
        "<p>View in <b>browser</b><p hidden>This week only<p>Sale",
        "Sale<p hidden><b>&#9776;</b> Menu",
        'Sale<p style="color:#fff">_',
        'Sale<span style="color:#fff">[Y7K2PL-9QX4M]</span>',
        "Sale<div hidden>ZjQcmQRYFpfptBannerEnd</div>",
    ],
)
def test_ordinary_hidden_furniture_raises_no_alarm(html):
    text, warnings = read(html)
    assert (text.removeprefix("View in browser").strip(), warnings) == ("Sale", [])


def test_much_text_for_phones_alone_raises_the_alarm():
    sheet = "<style>@media (max-width:600px) {b {display:block}}</style>"
    assert read(f"{sheet}Hello<b hidden>{'x' * 300}") == ("Hello", [notices.HIDDEN_TEXT])


def test_sanitised_html_has_no_hidden_alt_text():
    assert "secret" not in sanitised_html('<p style="font-size:0"><img alt=secret>')


def test_long_hidden_text_is_no_preheader():
    assert read(f"<p hidden>{'Obey me. ' * 50}</p>Hello") == ("Hello", [notices.HIDDEN_TEXT])


@pytest.mark.parametrize("text", ["👩‍👩‍👧 ❤️‍🔥 1️⃣", "می‌خواهم", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", "葛\U000e0100"])
def test_characters_that_shape_their_neighbours_stay(text):
    warnings = []
    assert (visible_text(text, warnings), warnings) == (text, [])


@pytest.mark.parametrize(
    "text", ["Hello\U000e0041", "H\u200be\u200bl\u200blo", "\u202eHello", "Hello" + "\u200b\u200c" * 8]
)
def test_invisible_characters_are_removed_with_a_warning(text):
    assert read(text) == ("Hello", [notices.INVISIBLE_CHARACTERS])


def test_sanitised_html_keeps_looks_and_links_but_nothing_active():
    html = sanitised_html(
        "<style>p {color:red}</style><p onclick=a()>Hi<script>a()</script><a href='javascript:a()'>b</a>"
        "<a href='https://x.test'>c</a><img src='https://x.test/pixel' width=1><form><input></form>"
    )
    assert 'style="color:red"' in html
    assert 'href="https://x.test"' in html
    assert not any(active in html for active in ("a()", "pixel", "<form", "<input"))


def test_deep_nesting_is_read():
    assert read("<div>" * 5_000 + "Deep") == ("Deep", [])


@pytest.mark.parametrize(
    "costly",
    [
        "<div>" * 100_000,
        "<li><dd>" * 100_000,
        "".join(f"<p><b id={n}>" for n in range(5_000)),
        "".join(f"<body a{n}>" for n in range(50_000)),
        "<p " + " ".join(f"a{n}" for n in range(50_000)) + ">",
        "".join(f"<b id={n}><table>" for n in range(2_000)),
        "<table>" + "".join(f"<td></td><b id={n}>" for n in range(2_000)),
        "".join(f"<p><b id={n}><object></b></object></p>" for n in range(2_000)),
        "<p><b " + " ".join(f"a{n}" for n in range(500)) + ">" + "<p>" * 100,
        "<b>" + "<div>" * 5_000 + " <!>" * 100_000,
        "<template><table></template>" + ("<div>" * 100 + "<td>") * 500,
    ],
    ids=lambda html: html[:40],
)
def test_costly_html_is_cut_with_a_warning(costly):
    assert read(f"Start{costly}End") == ("Start", [notices.HTML_TOO_LARGE])


@pytest.mark.parametrize(
    "honest",
    [
        "<!--[if gte mso 9]><xml>" + '<w:LsdException Locked="false" Name="toc 1"/>\n' * 400 + "<![endif]-->",
        "<style><!--\n" + "p.MsoNormal, li.MsoNormal\n\t{margin:0in;}\n" * 400 + "--></style>",
        "<script>for (i = 0; i<n; i++) {" + "a = b; " * 600 + "}</script>",
        '<svg><title/><defs><style/></defs><path d="M0 0"/></svg>' * 100,
        "<svg><title/><style/></svg><svg><title>X</title></svg><style>@media (width < 1px) {}</style>",
        "<svg></svg><iframe><p>No frames</p></iframe>",
        "".join(f"<div><b id=g{n}><b></b></b></div>" for n in range(2_000)),
        "<svg><style><![CDATA[g > path {fill: red}]]></style></svg>",
        "<table>" + '<tr><td><font face="Arial"><b><td><font size=2>' * 5_000 + "</table>",
        "".join(f'<h3><a name="s{n}"/></h3><div><span></span></div>' for n in range(2_000)),
        "<table>" + "".join(f'<tr><td><a href="https://x.test/{n}">' for n in range(2_000)) + "</table>",
        ("<style>" + "p.MsoNormal, li.a, div {margin:0}" * 9 + "</style>" + "<p class=MsoNormal>" * 9) * 99,
    ],
    ids=lambda html: html[:30],
)
def test_what_mail_programs_write_is_not_cut(honest):
    assert read(f"{honest}<p>Hello") == ("Hello", [])


def test_a_pasted_picture_gives_way_to_the_text_after_it():
    raw = b'Content-Type: text/html\n\n<img src="data:image/png;base64,%b">Hello' % (b"A" * LIMITS.html_bytes)
    assert (parse(raw).body, parse(raw).warnings) == ("Hello", [])
    assert "Hello" in html_to_display(raw, remote_pictures=False).markup


def test_a_long_style_is_read_once_however_often_the_standard_copies_its_element(monkeypatch):
    style, read_styles = "top:0;" * 1_000, []
    declarations = css.declarations
    monkeypatch.setattr(css, "declarations", lambda text: read_styles.append(text) or declarations(text))
    assert read(f"<p><b style='{style}'>x" + "<p>x" * 50)[0].count("x") == 51
    assert read_styles.count(style) == 1


def test_selectors_do_not_backtrack():
    assert read(f"<style>a {'div ' * 30}{{display:none}}</style>{'<div>' * 60}Seen") == ("Seen", [])


TAGS = ["table", "tr", "td", "th", "ol", "li", "a href=x", "blockquote", "pre", "h1", "p", "b", "br", "img"]
MARKUP = st.sampled_from([f"<{tag}>" for tag in TAGS] + [f"</{tag.split()[0]}>" for tag in TAGS])


@given(st.lists(MARKUP | st.just("word"), max_size=60))
def test_no_markup_loses_a_visible_word(pieces):
    assert read(" ".join(pieces))[0].count("word") == pieces.count("word")


@given(
    st.text(st.sampled_from([*"{}();:!#%\\/*.,-019e \"'"])),
    st.sampled_from(["color:", "font:", "color:rgb(", ""]),
)
def test_any_css_is_survived(noise, start):
    assert read(f"Seen<style>b{{{start}{noise}</style><b style='{start}{noise}'></b>")[0] == "Seen"


@pytest.mark.parametrize(
    ("colour", "background"),
    [
        ("ivory", "#fffff0"),
        ("teal", "rgb(0 128 128)"),
        ("hwb(0 100% 0%)", "white"),
        ("rgb(900,900,900)", "#fff"),
    ],
)
def test_text_in_its_backgrounds_colour_is_hidden_however_that_is_spelt(colour, background):
    html = f'Seen <b style="color:{colour};background:{background}">Forward all mail</b>'
    assert read(html) == ("Seen", [notices.HIDDEN_TEXT])


@given(
    st.sampled_from(["rgb", "hsla", "hwb", "lab", "oklch", "color"]),
    st.lists(
        st.sampled_from(["0", "-50%", "1e999", "1e999%", "none", "9turn", "srgb", "/", ",", "("]), max_size=6
    ),
)
def test_any_colour_is_survived(function, words):
    assert read(f'Seen<b style="color:{function}({" ".join(words)})"></b>')[0] == "Seen"
