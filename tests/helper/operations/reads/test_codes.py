from datetime import UTC, datetime, timedelta

from helper.api.reads import ExtractOtp
from tests.support.mails import mail


def code_mail(code, sender="Bank <login@bank.example>", age_s=60):
    date = datetime.now(UTC) - timedelta(seconds=age_s)
    return mail("Sign in", f"Your verification code is {code}.", sender=sender, date=date)


def test_the_sender_is_an_address_or_a_domain_and_never_a_display_name(desk):
    desk.load(
        {
            "INBOX": [
                code_mail("135791", "a@id.bank.example", 90),
                code_mail("246802", "a@notbank.example"),
                code_mail("357913", "a@bank.example.crook.test"),
                code_mail("468024", '"a@id.bank.example" <a@crook.test>'),
            ]
        }
    )
    for sender in ("bank.example", "@Bank.Example", "A@id.bank.example", "Bank <a@id.bank.example>"):
        assert desk.ask(ExtractOtp(sender=sender)).code == "135791"
    assert not desk.ask(ExtractOtp(sender="b@id.bank.example")).found
    assert not desk.ask(ExtractOtp(desk.one("246802").id, sender="bank.example")).found


def test_the_newest_code_within_the_age_and_after_the_last(desk):
    thanks = mail("Thanks", "You are signed in.", sender="login@bank.example", date=datetime.now(UTC))
    desk.load({"INBOX": [code_mail("135791", age_s=5_000), code_mail("246802", age_s=4_000), thanks]})
    assert "No code" in desk.ask(ExtractOtp(sender="bank.example")).reason
    newest = desk.ask(ExtractOtp(sender="bank.example", max_age_s=9_000))
    assert newest.code == "246802"
    assert not desk.ask(ExtractOtp(max_age_s=9_000, after=newest.email_id, wait_s=1)).found
    assert desk.ask(ExtractOtp(max_age_s=9_000, after=desk.one("135791").id)).code == "246802"


def test_spam_and_the_persons_own_mail_count_only_by_id(desk):
    desk.load({"Junk": [code_mail("135791")], "Sent": [code_mail("246802")]})
    assert "No mail has arrived" in desk.ask(ExtractOtp()).reason
    assert desk.ask(ExtractOtp(desk.one("in:spam").id)).code == "135791"


def test_a_colour_in_html_is_no_code(desk):
    html = '<style>p {color: #202123}</style><p style="color:#202123">Your verification code has expired.</p>'
    desk.load({"INBOX": [mail("Verification code", html=html)]})
    assert not desk.ask(ExtractOtp(email_id=desk.one("expired").id)).found
