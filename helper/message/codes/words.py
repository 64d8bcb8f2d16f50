"""The words around codes and sign-in links, by language. All patterns match lower-case NFKC text."""

import re
import unicodedata


def _any_of(*groups: str) -> re.Pattern[str]:
    return re.compile(unicodedata.normalize("NFKC", "|".join(groups)))


# Names that can only mean a one-time code.
_ONE_TIME = (
    r"\b(?:otp|2fa|mtan)\b|one.time (?:pass\w*|pin)|(?:verification|authentication) (?:number|pin)"
    r"|einmal(?:passwort|kennwort)|одноразов\w+ парол|[验驗][证證][码碼]|校[验驗][码碼]|[动動][态態]密?[码碼]"
    r"|認証番号|確認番号|ワンタイムパスワード|인증 ?번호|tek kullanımlık şifre\w*|has[łl]o jednorazowe"
    r"|jednorazowe has[łl]o|mot de passe à usage unique|contraseña de un solo uso|senha de uso único"
    r"|password monouso|eenmalig wachtwoord|engångslösenord"
)

# Tried at each character of each mail. A branch that starts with no letter is slow to rule out.
CODE = _any_of(
    _ONE_TIME,
    r"code(?<!\bencode)(?<!\bdecode)(?<!unicode)\b|c[oó]digo",
    r"\b(?:(?:pin|token|cod|codi|codul|clave|mã)\b|codice|ma (?:xac|kich hoat))",
    r"k[oóôò]d(?!ak)\w{0,6}\b|kood|код|κωδικ|կոդ|კოდ",
    r"[码碼]|コード|코드|รหัส|رمز|كود|کد|کوڈ|קוד|कोड|কোড|குறியீடு",
)

# A password is a one-time code only where the message warns against passing it on.
PASSWORD = _any_of(r"password|passwort|mot de passe|contraseña|senha|пароль")
KEEP_SECRET = _any_of(r"(?:not|never|n't) (?:share|give|tell)|niemand|à personne|a nadie|ninguém|никому")

# What a code is for, when it lets someone in.
AUTHENTICATION = _any_of(
    r"v[eé]rif|authenti|autenti|authori[sz]|\bsign(?:ing)?.?(?:in|up|on)\b|\blog(?:ging)?.?(?:in|on)\b"
    r"|one.time|single.use|two.(?:factor|step)|2.step|security|confirm|validat|activat|\breset|recovery"
    r"|password|identity|(?:not|never|n't) share|bestätig|anmeld|sicherheit|einmal|passwort|connexion"
    r"|connecter|sécurité|mot de passe|usage unique|seguridad|sesión|acceso|contraseña|seguran|acesso"
    r"|sessão|senha|conferm|sicurezza|accesso|bevestig|inlog|aanmeld|wachtwoord|bekräft|bekr[eæ]ft"
    r"|logg?a? inn?|engångs|engangs|vahvist|kirjau|weryfik|logowan|potwierd|jednoraz|ověř|přihl|overov"
    r"|prihl|potvr|prijav|megerősít|bejelentkez|ellenőrz|doğrula|giriş|güvenlik|onay|masuk|xác (?:minh|thực"
    r"|nhận)|đăng nhập|подтвер|провер|вход|войти|авториз|парол|підтверд|вхід|входу|επαλήθευσ|επιβεβα|σύνδεσ"
    r"|[验驗][证證]|登[录錄入]|[确確][认認]|認証|ログイン|サインイン|パスワード|密[码碼]|인증|로그인|확인"
    r"|비밀번호|보안|ยืนยัน|เข้าสู่ระบบ|تحقق|ت[أاآ][كکیي]ید|تأكيد|دخول|ورود|אימות|כניסה|התחבר|सत्याप|लॉगिन"
    r"|যাচাই"
)

# Kinds of code that open nothing, named just before or just after the word for "code".
_OTHER_KIND = (
    r"promo\w*|coupon|cup[oó][nm]|discount|voucher|gift(?: ?card)?|referral|invite|offer|checkout|rabatt"
    r"|gutschein|r[ée]duction|descuento|desconto|sconto|korting|rabat\w*|indirim|zip|postal\w*|post"
    r"|pocztow\w*|area|country|source|sample|example|error|erreur|erro|fehler|status|exit|return|response"
    r"|reason|diagnostic|colou?r|hex|bar|qr|dress|product|item|tracking|booking|buchungs|reserva\w*"
    r"|réservation|order|pick.?up|door|gate|wi-?fi|tax|fiscale|swift|sort|bank|meeting|conference"
    r"|participant|course|review|промо|скидк\w*|ошибк\w*|заказа|优惠|優惠|折扣|邮政编|郵遞區|错误代|取件"
    r"|二维|号|號|源代|クーポン|割引|エラー|ソース|商品|予約|쿠폰|할인|오류|خصم"
)
OTHER_KIND_BEFORE = _any_of(rf"(?<![a-z])(?:{_OTHER_KIND})s?[ -]?(?:confirmation )?$")
OTHER_KIND_AFTER = _any_of(rf" (?:d[eiou] |d'|of )?(?:{_OTHER_KIND})(?![a-z])")

# Subjects under which a code is something else, unless the words next to it say that it lets someone in.
OTHER_BUSINESS = _any_of(
    r"\d ?%|% ?\d|\$\d|checkout|discount|coupon|promo|free shipping|booking(?!\.com)|reservation"
    r"|flight|itinerary|hotel|meeting|webinar|dial.in|rabatt|gutschein|réduction|descuento|desconto|sconto"
    r"|скидк|割引|クーポン|优惠|할인"
)
# The same, for words too common in a body or its footer to count there.
PURCHASE = _any_of(
    r"\b(?:(?<!in )order|tickets?|receipt|purchase|trip|parcel|appointment|bestellung|commande|pedido)\b"
)
LETS_IN = _any_of(
    _ONE_TIME,
    r"v[eé]rif|sign.?in|log.?in|security|authenti|[验驗][证證]|認証|인증",
)

# Words that make the number after them something else.
NUMBERS_SOMETHING_ELSE = _any_of(
    r"(?:\b(?:order|invoice|ticket|case|ref|reference|account|a/c|card|customer|member|transaction|tracking"
    r"|id|no|call|text|sms|dial|tel|phone|fax|ending(?: in| with)?|suite|box|port|line|version|build|commit"
    r"|rfc|bug|pr|issue|copyright|rs|inr|usd|eur|bestellung|bestellnummer|kundennummer|commande|pedido|ordine"
    r"|заказ\w*)(?: (?:number|no|nr|id|us at|us on))?(?: is)?|注文番号|订单号?|尾号|주문 ?번호"
    r"|[©$€£¥₹])[ .:#]*$"
)
CONTACT = _any_of(r"\b(?:(?:contact|call|reach|text|phone) us(?: at| on)?|call|dial|hotline)$")
# What a code is for, ending where the code itself is due.
PURPOSE = _any_of(
    r"\b(?:for|to|into|access|verify|confirm) (?:your|the|this) (?:\S+ ){0,2}"
    r"(?:account|id|order|card|transaction)(?: is:?|:) *$",
    r"\b(?:verify|confirm) your phone(?: number)?(?: is:?|:) *$",
)
POINTS_FORWARD = _any_of(r"\b(?:following|below|here(?: is|.s)|(?:enter|use|type|copy|paste) th(?:is|e))\b")
MERE_MENTION = _any_of(
    r"\b(?:(?:was|were|been) (?:used|sent|entered|changed)|will (?:now )?(?:need|be asked)|never ask)\b"
)
UNIT = _any_of(r" ?(?:%|[$€£円元원年]|(?:usd|eur|points|miles|minutes|seconds|lines|bytes|times|px|руб)\b)")

IS = _any_of(
    r"(?:[:=]|\b(?:is|ist|lautet|est|es|é|è|är|er|on|to|je|adalah|là|هو|הוא)|[是为為はは는은]|คือ| -)\W*$"
)
IS_YOUR = _any_of(
    r"\W*(?:(?:is|as|ist|est|es|é|è|är|er|to|je|adalah|l[àa]|это|ваш|هو|הוא)\b|[-—–(是为為がはを])"
)
YOUR_CODE_IS = _any_of(r"\byour (?:\S+ )?code is:? *$")
ENTER = _any_of(
    r"\b(?:enter|use|type|input|ingres[ae]|introduce|digite|saisissez|entrez|inserisci|введите)\W+$"
)

SIGN_IN_ACTION = _any_of(
    r"\b(?:sign|log)s?(?: me| you)?.?in\b|magic link|verif(?:y|ication)|confirm|activate|validate"
    r"|\breset\b|(?:new|set(?: your| a)?|change your) password"
    r"|bestätig|anmelden|einloggen|zurücksetz|zurückzusetz|aktivier"
    r"|v[eé]rifi|connecter|connexion|réinitialis|inicia\w* sesi[oó]n|restablec|redefini|entrar|conferma"
    r"|accedi|reimposta|bevestig|inloggen|bekräfta|återställ|potwierd|zaloguj|zresetuj|doğrula|sıfırla"
    r"|xác (?:minh|nhận)|подтверд|войти|сброс|восстанов|підтверд|[验驗][证證]|登[录錄入]|重[置設]|激活|認証"
    r"|ログイン|再設定|リセット|アドレス[をの]確認|인증|로그인|재설정|تأكيد|تحقق|إعادة تعيين|تسجيل الدخول"
    r"|\b(?:activ(?:e[rz]|ar?|eer)|ativ(?:e|ar)|attiva)\b|активир|אימות|איפוס|सत्यापित|ยืนยัน"
)
# Advice to do nothing, which is about no link.
IGNORE_THIS = _any_of(r"ignor|disregard|negeer|игнор|無視|忽略|무시")
NOT_SIGN_IN = _any_of(
    r"unsub|opt.?out|preferences|privacy|abmelden|abbestell|désinscri|désabonn|de baja|отпис|配信停止|退订"
    r"|수신 ?거부|(?:wasn.t|not) (?:you|me)\b|did(?:n.t| not) (?:request|make|ask)|disavow|revoke|cancel"
    r"|pas (?:moi|vous)\b|war(?:st|en)? (?:ich|du|sie) nicht|no (?:fui|he sido)|não fui|non sono stat"
    r"|это (?:был[аи]? )?не (?:я|вы)|不是[我你您]|心当たり"
    r"|\breport\b|\b(?:order|booking(?!\.com)|appointment|attendance|delivery|invoice)\b"
)
