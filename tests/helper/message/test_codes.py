import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.message.codes import Finding, find_code

FOOTER = "\n\n" + "Thanks for being with us. " * 14 + "\n© 2026 Acme, 1600 Elm Road, Springfield, IL 62704"
LINK = "https://acme.example/t/9f8Kq2LmZx7Rw4Tb"


@pytest.mark.parametrize("footer", ["", FOOTER], ids=["bare", "footer"])
@pytest.mark.parametrize(
    ("subject", "body", "code"),
    [
        ("", "Your code is 481 516.", "481516"),
        ("", "G-412157 is your Google verification code.", "412157"),
        ("739201 is your Acme code", "Welcome back.", "739201"),
        ("Sign in", "Enter this code to continue:\n\n  004217\n\nIt lasts 10 minutes.", "004217"),
        ("Your login code", "Hello Ann,\n\n**K7QP-X2MD**\n", "K7QP-X2MD"),
        ("", "Your verification code for order 55512345 is 8841.", "8841"),
        ("", "Your security code is 2024", "2024"),
        ("", "Use code 552901 to sign in. Questions? Call 555 0100.", "552901"),
        ("", "Enter 552901 to verify your address.", "552901"),
        ("", "Your code to log in is 552901", "552901"),
        ("", "Promo code: SAVE20\nYour sign-in code: 771204", "771204"),
        ("", "Your Acme code is: 7AB41C", "7AB41C"),
        ("", "552901 (Acme login code)", "552901"),
        ("", "Hier ist Ihr Code.\n\nKQZT-MWPD\n", "KQZT-MWPD"),
        ("", "Your Booking.com verification code is 552901", "552901"),
        ("", "552901(Acme 인증 코드)", "552901"),
        ("", "Ihr Bestätigungscode lautet 902114.", "902114"),
        ("", "Votre code de vérification : 318 274", "318274"),
        ("", "Tu código de acceso es 66120.", "66120"),
        ("", "Ваш код подтверждения: 7719", "7719"),
        ("", "您的验证码是８３９２０１，5分钟内有效。", "839201"),
        ("", "認証コード：vM8xw", "vM8xw"),
        ("", "인증번호 [204817]를 입력하세요.", "204817"),
        ("", "رمز التحقق: 581226", "581226"),
    ],
)
def test_finds_the_code_as_it_is_typed(subject, body, code, footer):
    assert find_code(subject, body + footer) == Finding(code=code)


@pytest.mark.parametrize(
    "body",
    [
        "We confirm your order 48151623.",
        "Sign in and use promo code SPRING25.",
        "Use code SAVE20 for 20% off when you sign up.",
        "Use code 482913 at checkout.",
        "No verification code? Call 800 555 0199.",
        "Our login code was rewritten in 2019.",
        "Verification code: .box { color: #202123 }",
        "Please confirm your postal code: 94107",
        "The login fails with error code 40312.",
        "The source code is 12000 lines long.",
        "Your booking confirmation code is QX7P2L.",
        "Security code review: TODO",
        "A security hole in the code.\nReferences:\nCVE-2026-1234\n",
        "Your password is 48151623",
        "The access code for the meeting is 481516.",
        f"To unsubscribe, confirm here: {LINK}/confirm",
        "Log in (https://acme.example/login)",
        f"Read the news ({LINK})",
    ],
)
def test_does_not_guess(body):
    assert find_code("", body) == Finding()


@pytest.mark.parametrize("body", ["G-552901", "Your password is 552901.", "Use 552901 as your password."])
def test_a_short_message_needs_less_of_a_label(body):
    assert find_code("", body) == Finding(code="552901")


def test_equally_likely_codes_are_ambiguous():
    assert find_code("", "Ann's login code: 111222\nBob's login code: 333444") == Finding(ambiguous=True)


def test_a_repeated_code_is_one_code():
    assert find_code("Your code is 111222", "Login code: 111 222") == Finding(code="111222")


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Verify your address", f"Acme ({LINK}a)\n\nVerify ({LINK})\n\nUnsubscribe ({LINK}b)"),
        ("Reset your password", f"To reset it, open this link:\n\n{LINK}."),
        ("Bitte bestätigen", f"Adresse bestätigen ({LINK})"),
        ("ログイン", f"ログインする ({LINK})"),
    ],
)
def test_finds_the_link(subject, body):
    assert find_code(subject, body) == Finding(link=LINK)


def test_a_code_comes_before_a_link():
    assert find_code("Sign in", f"Sign in ({LINK}) or enter the code 123987") == Finding(code="123987")


@given(st.lists(st.sampled_from(["login code", ": ", "\n", " ", "123", "4567", LINK]) | st.text(max_size=5)))
def test_a_finding_is_one_thing(pieces):
    body = "".join(pieces)
    finding = find_code("", body)
    assert bool(finding.code) + bool(finding.link) + finding.ambiguous <= 1
    assert finding.link in body
