import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.message.authentication import authenticated_sender

OWN, GMAIL, MICROSOFT = "imap.example.net", "imap.gmail.com", "outlook.office365.com"
ICLOUD, FASTMAIL, YAHOO = "imap.mail.me.com", "imap.fastmail.com", "imap.mail.yahoo.com"
FROM = "From: Bank <Login@Bank.example>"
ENTRY = "Received: from out.example (out.example [192.0.2.1])\r\n\tby mx.example.net with ESMTPS id 1"
HAND_OVER = "Received: from mx.example.net ([::1])\r\n\tby store with LMTP id 2 (envelope-from <a@b>)"
PASS, FAIL = (f"dmarc={word} (p=REJECT) header.from=bank.example" for word in ("pass", "fail"))


def results(text):
    return f"Authentication-Results: {text}"


def sender(host, *headers):
    return authenticated_sender("\r\n".join([*headers, "", "Hello"]).encode(), host)


@pytest.mark.parametrize(
    ("host", "headers"),
    [
        (OWN, [HAND_OVER, results(f"mx.example.net;\r\n {PASS}"), ENTRY]),
        (OWN, [results("mx; dkim=pass"), results("mx; DMARC = Pass header.from=BANK.example"), ENTRY]),
        (OWN, [results(f"mx; {PASS}"), ENTRY, results(f"earlier; {FAIL}")]),
        (GMAIL, [ENTRY, results(f"mx.google.com; arc=pass (i=1 dmarc=fail); {PASS}")]),
        (
            MICROSOFT,
            [ENTRY, results("spf=pass; dmarc=pass action=none header.from=bank.example;compauth=pass")],
        ),
        (MICROSOFT, [ENTRY, results(f"mx.microsoft.com 1; {PASS}")]),
        (YAHOO, [ENTRY, results("atlas1.mail.yahoo.com; dmarc=pass(p=REJECT) header.from=bank.example;")]),
        (
            ICLOUD,
            [ENTRY, results("bimi.icloud.com; bimi=none"), "X-A: b", results(f"dmarc.icloud.com; {PASS}")],
        ),
        (FASTMAIL, [ENTRY, *(results(f"mx1.messagingengine.com; {part}") for part in ("arc=none", PASS))]),
    ],
)
def test_the_providers_pass_counts(host, headers):
    assert sender(host, *headers, FROM) == "login@bank.example"


@pytest.mark.parametrize(
    ("host", "headers"),
    [
        (OWN, [ENTRY]),
        (OWN, [HAND_OVER, ENTRY, results(f"mx.example.net; {PASS}"), ENTRY]),
        (OWN, ["Received: by mx.example.net", results(f"mx.example.net; {PASS}"), ENTRY]),
        (OWN, ["Received: from a by b with LMTP by mx with ESMTP", results(f"mx; {PASS}"), ENTRY]),
        (OWN, [results(f"mx; {FAIL}"), results(f"mx; {PASS}"), ENTRY]),
        (OWN, [f"ARC-{results(f'i=1; mx; {PASS}')}", ENTRY]),
        (OWN, [results(f"mx; arc=pass (i=1; {PASS})"), ENTRY]),
        (OWN, [results(f'mx; spf=pass smtp.mailfrom="a\\"; {PASS} "@crook.test'), ENTRY]),
        (OWN, [results(f"mx; spf=pass smtp.helo=a; {PASS}; {FAIL}"), ENTRY]),
        (OWN, [results(f"mx; spf=pass smtp.helo=a; {PASS} (; {FAIL}"), ENTRY]),
        (OWN, [results(f"mx; dkim=fail header.s=a; {PASS} (; {FAIL}; spf=none smtp.helo=)"), ENTRY]),
        (OWN, [results(f'mx; spf=pass (domain of "a); {PASS} (") smtp.mailfrom="a); {PASS} ("'), ENTRY]),
        (OWN, [results("mx; dmarc=pass"), ENTRY]),
        (OWN, [results("mx; dmarc=pass header.from=crook.test (header.from=bank.example)"), ENTRY]),
        (OWN, [results("mx; dmarc=pass header.from=id.bank.example"), ENTRY]),
        (OWN, [results("mx; dmarc=bestguesspass header.from=bank.example"), ENTRY]),
        (GMAIL, [ENTRY, results("mx.google.com; spf=none"), results(f"mx.google.com; {PASS}")]),
        (GMAIL, [ENTRY, results(f"mx.google.com.crook.test; {PASS}")]),
        (GMAIL, [ENTRY, results(PASS)]),
        ("imap.notgmail.com", [ENTRY, results(f"mx.google.com; {PASS}")]),
        (ICLOUD, [results("spf.icloud.com; spf=none"), ENTRY, results(f"dmarc.icloud.com; {PASS}")]),
        (FASTMAIL, [results(f"mx1.messagingengine.com; {part}") for part in (FAIL, PASS)]),
    ],
)
def test_what_the_sender_could_have_written_does_not(host, headers):
    assert sender(host, *headers, FROM) == ""


@pytest.mark.parametrize(
    "senders",
    [
        [],
        [FROM, FROM],
        [FROM, "from : a@crook.test"],
        [f"{FROM}, a@crook.test"],
        ['From: "login@bank.example" <a@crook.test>'],
        ['From: "a@bank.example"@crook.test'],
    ],
)
def test_there_is_one_sender_and_it_is_the_one_that_passed(senders):
    assert sender(OWN, results(f"mx; {PASS}"), ENTRY, *senders) == ""


def test_domains_are_compared_in_punycode():
    passed = results("mx; dmarc=pass header.from=xn--bcher-kva.example")
    assert sender(OWN, passed, ENTRY, "From: a@bücher.example") == "a@bücher.example"
    assert sender(OWN, passed, ENTRY, "From: a@bucher.example") == ""


REPEATED = st.lists(st.sampled_from([PASS, ";", "(", ")", '"', "\\", " ", "="])).map("".join)


@given(REPEATED, REPEATED)
def test_nothing_that_is_repeated_in_a_header_outweighs_its_verdict(before, after):
    header = results(f"mx; dkim=fail header.s={before}x; {FAIL}; spf=pass smtp.helo={after}")
    assert sender(OWN, header, ENTRY, FROM) == ""
