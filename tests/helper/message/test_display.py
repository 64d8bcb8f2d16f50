import pytest

from helper.message.html.display import html_to_display
from tests.support.mails import mail


def shown(html, remote_pictures=False):
    return html_to_display(mail(html=html), remote_pictures=remote_pictures)


def test_plain_mail_has_no_html():
    assert html_to_display(mail(), remote_pictures=False) is None


def test_styles_and_embedded_pictures_stay():
    html = shown('<style>.a > b { color: red }</style><body bgcolor="#eee"><p class="a"><img src="cid:x">')
    for kept in (".a > b { color: red }", "background-color:#eee", 'class="a"', 'src="cid:x"'):
        assert kept in html.markup
    assert (html.sets_colours, html.has_remote_pictures) == (True, False)
    assert not shown("<p>Hello</p>").sets_colours


@pytest.mark.parametrize(
    "html",
    [
        "<script>far.example</script>",
        '<p onclick="far.example">',
        '<a href="javascript:far.example">',
        '<a href="data:text/html,far.example">',
        '<a href="file:///far.example">',
        '<link rel="dns-prefetch" href="//far.example"><link rel="preconnect" href="https://far.example">',
        '<meta http-equiv="refresh" content="0;url=https://far.example">',
        '<iframe src="https://far.example"></iframe><form action="https://far.example"></form>',
        '<svg><image href="https://far.example"/></svg><img srcset="https://far.example 1x">',
        "<svg><style>&lt;/style&gt;&lt;link rel=preconnect href=//far.example&gt;</style></svg>",
        '<style></style><noscript><p title="</noscript><link href=https://far.example>"></noscript>',
    ],
)
def test_what_could_run_or_load_goes(html):
    assert "far.example" not in shown(html, remote_pictures=True).markup


@pytest.mark.parametrize(
    "html", ['<img src="https://far.example">', '<table background="https://far.example">']
)
def test_remote_pictures_wait_to_be_asked_for(html):
    assert shown(html).has_remote_pictures
    assert "far.example" not in shown(html).markup
    assert "far.example" in shown(html, remote_pictures=True).markup


def test_styles_for_print_or_the_dark_stay_off_and_the_text_is_untouched():
    dark = "(prefers-color-scheme: dark)"
    html = f'<style media="print">p {{ display: none }}</style>Use {dark}<style>@media {dark} {{}}</style>'
    markup = shown(html).markup
    assert '<style media="print">' in markup
    assert f"Use {dark}<style>@media (max-width: 0) " in markup
