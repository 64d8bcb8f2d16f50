import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.quality.codes import expected_of, find_in, made_up_mails
from helper.message.codes import Finding, find_code

FOOTER = (
    "\n\nThanks for being with us. Questions? Our team answers every day, and the help pages cover "
    "most things.\nCall 555 0134 2210 or write to us.\n\n© 2025 Acme Inc., 1600 Main Street, Suite 4100, "
    "Springfield, IL 62704\nYou get this mail because you have an account with Acme.\n"
    "Unsubscribe <https://acme.test/u/8fK2mQ9xLp4Zr7Tb>"
)
TOKEN = "9f8Ka27bQx41LmZp"

CODES = [
    ("", "Your verification code is 482913.", "482913"),
    ("482913 is your Acme code", "Enter it to sign in.", "482913"),
    ("Sign in", "Enter this code to continue. It expires in 10 minutes.\n\n# 048 213", "048213"),
    ("Your login code", "Hi Ann,\n\n771204\n\nIt is valid for a while.", "771204"),
    ("", "G-551902 is your verification code", "551902"),
    ("Confirm your address", "Your confirmation code is below.\n\nK7P-2QX", "K7P-2QX"),
    ("Sign in", "Your code:\n4 | 8 | 2 | 9 | 1 | 3", "482913"),
    ("Sign in", "Your code:\n4 | 8 | 2 |  | 9 | 1 | 3", "482913"),
    ("Sign in", "Your code:\n  4\n  8\n  2\n  9", "4829"),
    ("", "Your verification code is:\n482  913", "482913"),
    ("", "Your code is 4821   2025 Acme", "4821"),
    ("", "Your verification code:  482913    300 seconds left", "482913"),
    ("", "Your one-time password for order 55512345 is 9041", "9041"),
    ("", "OTP for the payment of Rs. 4500 on card ending 1234 is 660214. Do not share it.", "660214"),
    ("", "Your security code is 2024.", "2024"),
    ("", "Your sign-in code is:\n\nWXKDPF", "WXKDPF"),
    ("Verify", "Your verification code: 310557\nUse promo code SAVE20 for 20% off.", "310557"),
    ("New sign-in", "Device: Pixel9\nDate: 4 May 2025\n\nUse this code to verify it:\n\n902114", "902114"),
    ("Verify your email", "Enter 448120 in the app to verify your address.", "448120"),
    ("Verify your identity", "Please use the following code.\n\n**58203917**", "58203917"),
    ("", "Ihr Bestätigungscode lautet 120934.", "120934"),
    ("", "Votre code de vérification est : 553 019", "553019"),
    ("", "Tu código de verificación es 774411", "774411"),
    ("", "Seu código de acesso é 908172", "908172"),
    ("", "Il tuo codice di verifica è 135790", "135790"),
    ("", "Twój kod weryfikacyjny to 246801", "246801"),
    ("", "Doğrulama kodunuz: 864209", "864209"),
    ("", "Ваш код подтверждения: 5521", "5521"),
    ("", "您的验证码是884210，5分钟内有效。", "884210"),
    ("", "認証コード：vM8xw", "vM8xw"),
    ("", "確認コードは１２３９８７です。", "123987"),
    ("", "인증번호 [402918]를 입력해 주세요.", "402918"),
    ("", "رمز التحقق الخاص بك هو ٤٨٢٩١٣", "482913"),
    ("", "קוד האימות שלך הוא 771230", "771230"),
    ("", "आपका सत्यापन कोड 660912 है", "660912"),
    ("", "รหัสยืนยันของคุณคือ 509312", "509312"),
    ("", "Mã xác minh của bạn là 318402", "318402"),
    ("", "Your OTP for your account is 482913.", "482913"),
    ("", "Use this verification code to sign in to your account: 482913", "482913"),
    ("", "The verification code for your Apple ID is 482913.", "482913"),
    ("", "Your OTP for your order: 55512345 is 9041", "9041"),
    ("", "Use this code to verify your phone number:\n\n482913", "482913"),
    ("Your code", "Verify your account\n\n482913", "482913"),
    ("Your order", "Your verification code is 482913.", "482913"),
    ("", "Your verification code is\n\n4\n\n8\n\n2\n\n9\n\n1\n\n3\n\nExpires soon", "482913"),
    ("Sign in", "Enter this code to sign in\n\n2024\n\nIt expires soon.", "2024"),
    ("Verify", "Your code is 482913.Do not share it.", "482913"),
    ("", "Your Acme code is: 71KQ40", "71KQ40"),
    ("", "OTP-482913 is your login code", "482913"),
    ("", "Copy and paste this temporary login code:\n\nkbsf-wolpa-ritz-nuba", "kbsf-wolpa-ritz-nuba"),
]

NOT_CODES = [
    ("Order confirmed", "Your order number is 482913."),
    ("Sale", "Use code SPRING25 at checkout for 25% off."),
    ("A gift", "Your coupon code is 884210. Log in to use it."),
    ("Confirm your address", "Postal code: 94107"),
    ("", "Votre code postal est 75011"),
    ("", "クーポンコード：AB12CD"),
    ("Flight booked", "Your confirmation code is K7P2QX."),
    ("Standup", "Join the meeting. Meeting ID: 812 3456 7890\nPasscode: 448812"),
    ("Login broken", "The login code returns error code 5003 since commit 4f2a9c1."),
    ("Review", "I rewrote the authentication code in 2019 and it has 1200 lines."),
    ("Security tips", "Never share your verification code. If asked, call 800-555-0134."),
    ("Design", "The colour code is #202123."),
    ("Your password was changed", "We will never ask for your security code.\n\nIMPORTANT"),
    ("Re: help", "It didn't work.\n\n> Your verification code is 482913."),
    ("Weekly news", f"Log in <https://click.acme.test/{TOKEN}>"),
    ("Sorry to see you go", f"Confirm that you want to unsubscribe: https://acme.test/confirm/{TOKEN}"),
    ("New sign-in", "You can reset your password at https://acme.test/account/reset"),
    ("Your order is confirmed", "Thanks! Your confirmation code is 88213409."),
    ("Your train ticket", "Confirmation code: HX7K2P"),
    ("Alert", "A verification code was used to sign in.\n\nDevice\n\niPhone15"),
    ("Alert", "A verification code was sent for your account: 40012345"),
    ("Alert", "Never share your OTP, your account number is 40012345."),
    ("Alert", "We sent a verification code to your phone. If this was not you, contact us at:\n\n0800 1234"),
    ("Your login code", "It follows by text message.\n\nCustomer number\n\n40012345"),
    ("Two-factor", "You will now need a verification code to sign in.\n\nAcme\n1 Main St\nSalem\n62704"),
    ("We miss you", "Use code SWEET25 in the app."),
    ("Code review", "The code is python3 only now."),
    ("Login", "The login code is now up-to-date, see the end-user-guide."),
    ("Your weekly digest", "Log in <https://a.test/login?mc_eid=a1b2c3d4e5f6a7>"),
    ("Reset your password", f"Didn't request this? Tell us: https://a.test/r?token={TOKEN}"),
]


@pytest.mark.parametrize("footer", ["", FOOTER], ids=["bare", "footer"])
@pytest.mark.parametrize(("subject", "body", "code"), CODES)
def test_finds_the_code_as_it_is_typed(subject, body, code, footer):
    assert find_code(subject, body + footer) == Finding(code=code)


@pytest.mark.parametrize("footer", ["", FOOTER], ids=["bare", "footer"])
@pytest.mark.parametrize(("subject", "body"), NOT_CODES)
def test_never_guesses(subject, body, footer):
    assert find_code(subject, body + footer) == Finding()


@pytest.mark.parametrize(
    ("subject", "body", "link"),
    [
        (
            "Sign in to Acme",
            "Acme <https://c.test/a1B2c3D4e5F6g7>\n\nSign in <{}>",
            f"https://c.test/{TOKEN}",
        ),
        ("Welcome", "Please verify your address:\n\n{}", f"https://a.test/verify?token={TOKEN}"),
        ("Reset your password", "Go to {}.", f"https://a.test/reset/{TOKEN}"),
        ("Passwort zurücksetzen", "Jetzt zurücksetzen <{}>", f"https://a.test/r?t={TOKEN}"),
        ("パスワードの再設定", "こちらから再設定してください。\n{}", f"https://a.test/p/{TOKEN}"),
        (
            "Verify your email",
            "How to verify <https://a.test/articles/360012ab3456-verify-email>\n\nVerify email <{}>",
            f"https://a.test/verify?token={TOKEN}",
        ),
        (
            "Reset your password",
            "If you didn't request this, ignore this mail. Otherwise use this link:\n{}",
            f"https://a.test/reset?token={TOKEN}",
        ),
        ("Your Booking.com sign-in link", "Sign in <{}>", f"https://a.test/magic?token={TOKEN}"),
    ],
)
def test_finds_the_link_where_there_is_no_code(subject, body, link):
    assert find_code(subject, body.format(link) + FOOTER) == Finding(link=link)


@pytest.mark.parametrize("case", made_up_mails(), ids=lambda case: case["subject"])
def test_whole_mails_in_many_styles(case):
    assert find_in(case) == expected_of(case)


def test_a_code_comes_before_a_link():
    body = f"Your login code is 482913, or sign in at https://a.test/login?token={TOKEN}"
    assert find_code("Sign in", body) == Finding(code="482913")


def test_equally_likely_codes_are_ambiguous():
    body = "Your verification code is 111222.\nYour verification code is 333444."
    assert find_code("", body) == Finding(ambiguous=True)


def test_a_repeated_code_is_not_ambiguous():
    assert find_code("111222 is your login code", "Your login code is 111 222.") == Finding(code="111222")


@given(
    st.text(), st.lists(st.sampled_from(["code", " is ", "1234", "\n", "İ", "http://", ":", "٤"]) | st.text())
)
def test_any_text_gives_at_most_one_answer(subject, pieces):
    finding = find_code(subject, "".join(pieces))
    assert bool(finding.code) + bool(finding.link) + finding.ambiguous <= 1
