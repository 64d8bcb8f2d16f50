"""The providers whose servers Maho knows without asking anyone."""

from typing import Final, NamedTuple

from helper.accounts.account import Server
from helper.api.setup import Advice
from helper.message.hosts import is_within


class Provider(NamedTuple):
    name: str
    imap: str
    smtp: str
    advice: Advice
    # Of its own addresses.
    domains: str = ""
    # Its customers' domains have MX hosts within these.
    exchangers: str = ""


def _app_password(provider: str, url: str, remark: str = "") -> Advice:
    return Advice("App password", f"{provider} needs an app password, not your usual one.{remark}", url)


def _authorisation_code(provider: str, url: str) -> Advice:
    text = f"Turn on IMAP in {provider}'s settings, and use the authorisation code that it then gives you."
    return Advice("Authorisation code", text, url)


_MICROSOFT: Final = Advice(text="Microsoft's servers refuse passwords.", needs_oauth=True)
_NETEASE_HELP: Final = (
    "https://help.mail.163.com/faqDetail.do"
    "?code=d7a5dc8471cd0c0e8b4b8f4f8e49998b374173cfe9171305fa1ce630d7f67ac2cda80145a1742516"
)
_ZOHO: Final = Advice(
    text="Turn on IMAP access in Zoho Mail's settings. With two-factor sign-in, use an app password.",
    url="https://www.zoho.com/mail/help/imap-access.html",
)
# An account lives in one region, and no other knows it. Each with the domains of its personal addresses.
_ZOHO_REGIONS: Final = {
    "zoho.com": "zoho.com zohomail.com",
    "zoho.eu": "zoho.eu zohomail.eu",
    "zoho.in": "zoho.in zohomail.in",
    "zoho.com.au": "zohomail.com.au",
    "zoho.jp": "zohomail.jp",
    "zoho.sa": "zohomail.sa",
    "zoho.com.cn": "zoho.com.cn",
    "zohocloud.ca": "zohomail.ca",
}

PROVIDERS: Final = (
    Provider(
        "Gmail",
        "imaps://imap.gmail.com",
        "smtps://smtp.gmail.com",
        _app_password(
            "Gmail",
            "https://support.google.com/accounts/answer/185833",
            " Turn on 2-Step Verification first.",
        ),
        domains="gmail.com googlemail.com",
        exchangers="google.com googlemail.com",
    ),
    Provider(
        "Microsoft 365",
        "imaps://outlook.office365.com",
        "smtp://smtp.office365.com",
        _MICROSOFT,
        exchangers="mail.protection.outlook.com mx.microsoft",
    ),
    Provider(
        "Outlook.com",
        "imaps://outlook.office365.com",
        "smtp://smtp-mail.outlook.com",
        _MICROSOFT,
        domains="outlook.com hotmail.com live.com msn.com hotmail.co.uk hotmail.fr hotmail.de live.co.uk",
        exchangers="olc.protection.outlook.com",
    ),
    Provider(
        "iCloud",
        "imaps://imap.mail.me.com",
        "smtp://smtp.mail.me.com",
        _app_password("iCloud", "https://support.apple.com/102654", " The user name is your iCloud address."),
        domains="icloud.com me.com mac.com",
        exchangers="mail.icloud.com",
    ),
    Provider(
        "Yahoo",
        "imaps://imap.mail.yahoo.com",
        "smtps://smtp.mail.yahoo.com",
        _app_password("Yahoo", "https://help.yahoo.com/kb/SLN15241.html"),
        domains="yahoo.com ymail.com rocketmail.com yahoo.co.uk yahoo.fr yahoo.de yahoo.ca",
        exchangers="am0.yahoodns.net",
    ),
    Provider(
        "AOL",
        "imaps://imap.aol.com",
        "smtps://smtp.aol.com",
        _app_password("AOL", "https://help.aol.com/articles/Create-and-manage-app-password"),
        domains="aol.com aim.com",
        exchangers="mx-aol.mail.gm0.yahoodns.net",
    ),
    Provider(
        "Fastmail",
        "imaps://imap.fastmail.com",
        "smtps://smtp.fastmail.com",
        _app_password("Fastmail", "https://www.fastmail.help/hc/en-us/articles/360058752854"),
        domains="fastmail.com fastmail.fm",
        exchangers="messagingengine.com",
    ),
    Provider(
        "Proton Mail Bridge",
        "imap://127.0.0.1:1143",
        "smtp://127.0.0.1:1025",
        Advice(
            "Bridge password",
            "Proton Mail Bridge must be running. Use the password that it shows. Export its TLS certificate"
            " in its advanced settings, and give that cert.pem as the CA file.",
            "https://proton.me/mail/bridge",
        ),
        domains="proton.me protonmail.com protonmail.ch pm.me",
        exchangers="protonmail.ch",
    ),
    *(
        Provider("Zoho Mail", f"imaps://imap.{region}", f"smtps://smtp.{region}", _ZOHO, domains=domains)
        for region, domains in _ZOHO_REGIONS.items()
    ),
    *(
        Provider(
            "Zoho Mail", f"imaps://imappro.{region}", f"smtps://smtppro.{region}", _ZOHO, exchangers=region
        )
        for region in _ZOHO_REGIONS
    ),
    *(
        Provider(
            "NetEase Mail",
            f"imaps://imap.{domain}",
            f"smtps://smtp.{domain}",
            _authorisation_code("NetEase Mail", _NETEASE_HELP),
            domains=domain,
        )
        for domain in ("163.com", "126.com", "yeah.net")
    ),
    Provider(
        "QQ Mail",
        "imaps://imap.qq.com",
        "smtps://smtp.qq.com",
        _authorisation_code("QQ Mail", "https://service.mail.qq.com/detail/0/75"),
        domains="qq.com vip.qq.com foxmail.com",
    ),
)


def by_domain(domain: str) -> Provider | None:
    return next((provider for provider in PROVIDERS if domain in provider.domains.split()), None)


def by_exchanger(host: str) -> Provider | None:
    return next((p for p in PROVIDERS if any(is_within(host, zone) for zone in p.exchangers.split())), None)


def advice_for(imap: Server | None) -> Advice:
    return next((p.advice for p in PROVIDERS if Server.parse(p.imap, "imap") == imap), Advice())
