import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.message.characters import single_line, visible_text
from helper.message.compose.content import entity
from helper.message.compose.disclosure import disclose
from helper.message.compose.model import Recipe
from helper.message.files import File, attached_files, every_file
from helper.message.parse import parse
from tests.support.mails import mail
from tests.support.post import read, text_of

names = st.text(st.characters() | st.sampled_from('"\\;= ?é'), max_size=150)
types = st.sampled_from(["text/plain", "text/html", "image/png", "multipart/mixed", "message/partial"])


@given(st.text(), st.lists(st.builds(File, names, types, st.binary()), max_size=3))
def test_the_text_and_files_that_go_out_are_those_disclosed(body, files):
    raw = entity(Recipe(body), files)
    told = disclose(raw, composed_here=True)
    assert raw.isascii()
    assert told.body == text_of(read(raw)) == visible_text(body, []).rstrip()
    assert [file.content for file, _ in told.files] == [file.content for file in files]


@given(names.map(lambda name: single_line(f"a{name}.pdf", [])).filter(lambda name: "=?" not in name))
def test_a_file_keeps_its_name(name):
    (part,) = read(entity(Recipe("Hi"), [File(name, "application/pdf", b"1")])).iter_attachments()
    assert part.get_filename() == name


def test_markdown_has_no_images_or_raw_html_and_its_links_are_told():
    body = (
        "**Hi** [bank](https://evil.example/) ![x](https://a.example/x.png) <img src=y> [j](file:///a) &#83;"
    )
    raw = entity(Recipe(body, "markdown", included="> *as* <b>written</b>"), [])
    html, told = text_of(read(raw), "html"), disclose(raw, composed_here=True)
    assert "<strong>Hi</strong>" in html
    assert "<img" not in html
    assert "&amp;#83;" in html
    assert "*as* &lt;b&gt;" in html
    assert told.links == ["https://evil.example/", "https://a.example/x.png"]
    assert told.body.startswith(body)


def test_each_version_of_another_programs_mail_is_disclosed():
    raw = mail(body="Pay Eve.", html='<p>Pay Bob.</p><p style="display:none">And this secret too.</p>')
    told = disclose(raw, composed_here=False)
    assert "Pay Bob." in told.body
    assert "Pay Eve." in told.body
    assert "hidden text" in told.warnings[0]
    assert disclose(mail(body="Hi, Bob", html="<b>Hi</b>, Bob"), composed_here=False).body == "Hi, Bob"


def test_what_cannot_be_shown_whole_is_refused():
    with pytest.raises(MailError, match="shown whole"):
        disclose(entity(Recipe("word\n" * (LIMITS.body_chars // 5), included="More"), []), composed_here=True)


def test_an_attached_mail_that_smtp_cannot_carry_goes_as_a_file_and_is_still_disclosed():
    inner = b"Subject: Long\r\n\r\n" + b"x" * 2_000
    raw = entity(Recipe(""), [File("long.eml", "message/rfc822", inner)])
    ((file, text),) = disclose(raw, composed_here=True).files
    assert (file.type, file.content) == ("application/octet-stream", inner)
    assert text.endswith("x" * 2_000)


def test_ids_skip_the_pictures_in_the_body():
    message = read(mail(html='Hi <img src="cid:logo">', attachments=[("a.pdf", b"pdf")]))
    message.get_body(["html"]).add_related(b"png", "image", "png", cid="<logo>")
    raw = message.as_bytes()
    assert [file.content for file in every_file(raw)] == [b"png", b"pdf"]
    assert attached_files(raw, parse(raw))["1"].content == b"pdf"
