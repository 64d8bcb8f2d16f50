import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.message.impostors import sender_warnings
from helper.message.notices import DMARC_FAILED, LINK_MISLEADS, NAME_POSES
from helper.message.parse import parse

BULK = "List-Unsubscribe: <https://news.example/leave>\n"
LIST = "List-Id: <talk.lists.example>\n"
TRACKER = "https://u1.ct.mailer.example/ls/click?upn=abc"
GATEWAY = "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2F{}%2F&data=1"
PROOFPOINT = "https://urldefense.proofpoint.com/v2/url?u=http-3A__{}_a&d=DwM"
MIMECAST = "https://protect-us.mimecast.com/s/abcDEF?domain={}"


def warnings(headers="", html="Hello", sender="Ann <ann@news.example>"):
    return sender_warnings(parse(f"{headers}From: {sender}\nContent-Type: text/html\n\n{html}".encode()))


@pytest.mark.parametrize(
    ("results", "has_failed"),
    [
        (["mx.example; spf=pass;\n dmarc=fail (p=REJECT) header.from=news.example"], True),
        (["spf=none (no record); DMARC = Fail action=none"], True),
        (["mx.example; dmarc=fail", "mx.example; dmarc=pass"], True),
        (['mx.example; spf=pass (a " mark) smtp.mailfrom="(;dmarc=pass"@x; dmarc=fail'], True),
        (["mx.example; dmarc=pass", "mx.example; dmarc=fail"], False),
        (["mx.example; spf=fail", "mx.example; dmarc=fail"], False),
        (["mx.example; arc=pass (i=1 (old); dmarc=fail); dmarc=none"], False),
    ],
)
def test_only_the_topmost_dmarc_result_counts(results, has_failed):
    headers = "".join(f"Authentication-Results: {result}\n" for result in results)
    assert warnings(headers) == [DMARC_FAILED] * has_failed


@pytest.mark.parametrize(
    ("sender", "headers", "poses"),
    [
        ('"help@bank.example" <x@other.example>', "", True),
        ('"Bank <help＠bank.example>" <x@other.example>', BULK, True),
        ('"boss@mail.example" <stranger@mail.example>', "", True),
        ('"help@bank.example via Bank" <x@other.example>', "", True),
        ("\"'O'Neil@Shop.example'\" <o'neil+news@mail.shop.example>", "", False),
        ('"山田taro@shop.example" <taro@shop.example>', "", False),
        ('"Ann @ Shop.example" <x@other.example>', "", False),
        ('"ann@shop.example via Talk" <talk@lists.example>', LIST, False),
        ('"Ann (ann@shop.example)" <talk@lists.example>', LIST + "To: talk@lists.example\n", False),
    ],
)
def test_a_name_that_poses_as_another_address(sender, headers, poses):
    assert warnings(headers, sender=sender) == [NAME_POSES] * poses


@pytest.mark.parametrize(
    ("text", "address", "headers"),
    [
        ("https://bank.example/login", "https://other.example/login", ""),
        ("Sign in at <b>bank</b>.co.uk.", "https://other.co.uk/", ""),
        ("ann.github.io", "https://bob.github.io/", ""),
        ("bank.com", "https://bank.com@other.example/", ""),
        ("bank.com", "https://other.example\\@bank.com/", ""),
        ("bank.com", "https://bаnk.com/", ""),
        ("bank.com", TRACKER, ""),
        ("bank.com", "https://other.example/bank.com/login", BULK),
        ("bank.com", "https://bank.com.other.example/click", BULK),
        ("bank.com", "http://192.0.2.1/click", BULK),
        *(("bank.com", form.format("other.example"), "") for form in (GATEWAY, PROOFPOINT, MIMECAST)),
        ("news.example", TRACKER, BULK + "Authentication-Results: mx; dmarc=fail\n"),
    ],
)
def test_a_link_that_names_another_domain(text, address, headers):
    assert LINK_MISLEADS in warnings(headers, f'<a href="{address}">{text}</a>')


@pytest.mark.parametrize(
    ("text", "address", "headers"),
    [
        ("www.Shop.co.uk", "https://help.shop.co.uk:8443/a", ""),
        ("bücher.de", "https://xn--bcher-kva.de/", ""),
        ("请访问shop.com了解", "https://shop.com/", ""),
        ("<div>Visit</div><div>shop.com</div>", "https://shop.com/", ""),
        ("README.md", "https://code.example/a", ""),
        ("Node.js 2.10", "https://code.example/a", ""),
        ("ann.my.name@shop.com", "https://people.example/ann", ""),
        ("shop.com", "mailto:ann@other.example", ""),
        ("<span hidden>bank.com</span>Offers", "https://shop.com/", ""),
        ("shop.com", TRACKER, BULK),
        ("https://news.example/reset", TRACKER, ""),
        *(("www.shop.com", form.format("shop.com"), "") for form in (GATEWAY, PROOFPOINT, MIMECAST)),
        ("Fix user.name lookup", "https://code.example/a", ""),
        ("Socket.IO docs", "https://code.example/a", ""),
    ],
)
def test_honest_links_raise_no_alarm(text, address, headers):
    assert warnings(headers, f'<a href="{address}">{text}</a>') == []


PIECES = st.lists(st.sampled_from([*'.@/\\:()";%[ é会-', "https://", "a.com", "xn--", "fail"])).map("".join)


@given(PIECES, PIECES)
def test_any_text_and_address_are_judged(text, address):
    found = warnings(f"Authentication-Results: {text}\n", f"<a href='{address}'>{text}</a>", address)
    assert set(found) <= {NAME_POSES, LINK_MISLEADS}
