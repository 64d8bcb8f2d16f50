"""What mail says around codes and links. Every pattern is for lower-case text."""

import re
from typing import Final


def _any_of(*, starts: str = "", anywhere: str = "") -> re.Pattern[str]:
    """Space-separated patterns, in which `_` is a space. `starts` must begin a word."""
    patterns = [rf"(?<![a-zà-ɏа-я])(?:{'|'.join(starts.split())})", *anywhere.split()]
    return re.compile("|".join(patterns).replace("_", r"\s"))


CODE: Final = _any_of(
    starts=r"""c[oó]digo codice codi\b cod(?:ul)?\b k[oóòôō]+d(?!ak)\w{0,4} код\w{0,3} κωδικ\w+ mã\b
    otp\b pin\b m?tan\b 2fa\b one.time_pass(?:word|phrase) (?:verification|security)_(?:number|token|key)
    einmal(?:passwort|kennwort) одноразовый_пароль""",
    anywhere=r"""code\b kod(?:e|en|u|a)?\b kood\w{0,4} კოდ kód\w{0,3} 验证码 驗證碼 校验码 动态码
    动态密码 確認碼 确认码 認證碼 认证码 安全码 安全碼 代码 代碼 登录码 登入碼 コード 認証番号 確認番号
    暗証番号 ワンタイムパスワード 코드 인증_?번호 رمز كود کد کوڈ קוד कोड ओटीपी কোড รหัส""",
)

# What a one-time code is for.
PURPOSE: Final = _any_of(
    starts=r"""v[eé]rifi[ck] verify verifi[ez] verif[ií] weryfik confirm conferm authenti autenti
    authori[sz]ation sign.?(?:in|up|on)\b signing.in log.?(?:in|on)\b logging.in one.time single.use
    two.(?:factor|step) 2.step 2fa otp\b pin\b m?tan\b passcode security access_code activat reset
    recovery steam_guard do_not_share don.t_share never_share bestätig anmeld sicherheit einmal
    zurücksetz connexion connecter sécurité réinitialis unique sesi[oó]n sessão seguridad segurança
    acces+o acesso restablec redefin sicurezza bevestig inlog aanmeld beveilig bekr[aäe]+ft logg vahvist
    kirjaut potwierdz logowan ověř overov potvr přihl doğrula giriş onay подтвер провероч вход підтвер
    вхід одноразов xác_(?:minh|nhận|thực) masuk επαναφορ регистрац tasdiq επαλήθ επιβεβ megerősít
    bejelentkez""",
    anywhere=r"""验证 驗證 校验 动态 确认 確認 认证 認證 認証 登录 登入 重置 ログイン サインイン
    ワンタイム セキュリティ パスコード 인증 확인 로그인 تحقق تأكيد تایید تأیید ورود الدخول אימות सत्यापन
    ओटीपी ยืนยัน""",
)

# Kinds of code that nobody signs in with, named just before or after the word for "code".
OTHER_KIND: Final = _any_of(
    starts=r"""promo coupon discount voucher gift offer referral invit saving checkout zip\b
    post(?:al)?\b postcode area\b country dial source error status exit return fault colou?r hex\b
    tracking booking reservation product item tax\b sort\b swift bank bar.?code qr\b unicode dress flight
    sample example\b conference meeting rabatt gutschein aktions fehler quell réduction descuento
    desconto cup[oó][nm] sconto korting промо скидк""",
    anywhere=r"\d_?%_off 优惠 優惠 折扣 邮政 错误 源代码 クーポン 割引 郵便 エラー ソース 쿠폰 할인",
)

# Right before the word for "code", this outweighs another kind: "Booking.com verification code".
SIGN_IN_KIND: Final = re.compile(r"(?:verification|authentication|security|sign.?in|log.?in|one.time) $")
PASSWORD: Final = _any_of(starts="password passwort mot_de_passe contraseña senha пароль", anywhere="密码")

# What a code is good for, when that is shopping.
BARGAIN: Final = _any_of(
    starts=r"checkout discount free_shipping to_save rabatt réduction descuento desconto sconto скидк",
    anywhere=r"\d_?% [$€£]\d+_off 割引 优惠 할인",
)

# What a number is, when this comes right before it.
OTHER_NUMBER: Final = re.compile(
    r"(?:\b(?:order|invoice|ticket|case|ref|reference|account|customer|id|call|phone|tel|fax|text|to|at|(?<!sign.)(?<!log.)in"
    r"|ending|with|since|copyright|version|port|suite|box|line|rs|inr|usd|eur|bestellung|commande|pedido)"
    r"(?: (?:number|no|nr))?|©|\(c\)|订单号?|注文番号|尾号)[ .:]{0,3}$"
)
UNIT: Final = re.compile(r" ?(?:[%€年円元원]|(?:usd|eur|lines|bytes|points|seconds|minutes|hours|times)\b)")

LINK_PURPOSE: Final = _any_of(
    starts=r"""verify v[eé]rifi(?:ca|er|ez|que|zier) confirm(?:er|ez|ar?|e)?\b conferma activate
    activ[ae]r validate sign.?in\b log.?in\b log_me_in magic_link reset
    (?:new|change_your|set_your)_password bestätig anmeld aktivier zurück(?:zu)?setz connecter connexion
    réinitialis iniciar?_ses restablec redefin reimposta accedi bevestig inlog bekr[aäe]+ft potwierd
    zaloguj doğrula подтверд войти сброс""",
    anywhere="验证 驗證 激活 登录 登入 重置 確認 認証 ログイン 再設定 인증 로그인 재설정 تأكيد",
)
PURPOSE_IN_URL: Final = re.compile(r"verif|confirm|activat|validat|magic|reset|log.?in|sign.?in|auth\b|passw")
NOT_FOR_SIGNING_IN: Final = _any_of(
    starts=r"""unsub opt.?out remove preferences privacy terms\b abmeld abbestell désabonn désinscri
    de_baja отпис wasn.t_(?:you|me) not_(?:you|me)\b didn.t did_not report cancel order\b""",
    anywhere="退订 配信停止",
)
