"""Which folder is the inbox, which holds sent mail, and so on."""

from collections.abc import Collection, Mapping

from helper.api.flags import Role
from helper.search.words import fold

FolderPath = tuple[str, ...]

UNSELECTABLE_FLAGS = {"\\noselect", "\\nonexistent"}

# RFC 6154, and the spellings of the older XLIST.
_FLAGS = {
    "\\inbox": Role.INBOX,
    "\\sent": Role.SENT,
    "\\drafts": Role.DRAFTS,
    "\\archive": Role.ARCHIVE,
    "\\junk": Role.SPAM,
    "\\spam": Role.SPAM,
    "\\trash": Role.TRASH,
}
_ALL_MAIL_FLAGS = {"\\all", "\\allmail"}

_NAMES = {
    Role.INBOX: """Inbox, Posteingang, Boîte de réception, Bandeja de entrada, Recibidos, Posta in arrivo,
        Caixa de entrada, Postvak IN, Inkorg, Inkorgen, Indbakke, Innboks, Saapuneet, Odebrane,
        Skrzynka odbiorcza, Doručená pošta, Gelen Kutusu, Входящие, Вхідні, Εισερχόμενα, 收件箱, 收件匣,
        受信トレイ, 受信箱, 받은편지함""",
    Role.SENT: """Sent, Sent Items, Sent Mail, Sent Messages, Gesendet, Gesendete Elemente, Gesendete Objekte,
        Gesendete Nachrichten, Envoyés, Envoyé, Éléments envoyés, Messages envoyés, Enviados, Enviadas,
        Elementos enviados, Itens enviados, E-mails enviados, Inviata, Inviati, Posta inviata, Verzonden,
        Verzonden items, Verzonden berichten, Skickat, Skickade objekt, Sendt, Sendt post, Sendte elementer,
        Lähetetyt, Wysłane, Elementy wysłane, Odeslané, Odeslaná pošta, Elküldött elemek, Trimise,
        Gönderilmiş Öğeler, Gönderilenler, Отправленные, Надіслані, Απεσταλμένα, פריטים שנשלחו,
        العناصر المرسلة, 已发送, 已发送邮件, 已发邮件, 寄件備份, 送信済み, 送信済みアイテム, 送信済みメール,
        送信済みトレイ, 보낸편지함""",
    Role.DRAFTS: """Drafts, Draft, Entwürfe, Entwurf, Brouillons, Borradores, Rascunhos, Bozze, Concepten,
        Utkast, Kladder, Luonnokset, Robocze, Kopie robocze, Wersje robocze, Koncepty, Piszkozatok, Ciorne,
        Taslaklar, Черновики, Чернетки, Πρόχειρα, טיוטות, المسودات, 草稿, 草稿箱, 下書き, 임시보관함""",
    Role.ARCHIVE: """Archive, Archives, Archived, Archiv, Archiviert, Archivés, Archivo, Archivados, Arquivo,
        Arquivo Morto, Arquivados, Archivio, Archiviati, Archief, Arkiv, Arkisto, Archiwum, Arşiv, Архив,
        Архів, Αρχειοθήκη, ארכיון, الأرشيف, 归档, 存档, 封存, アーカイブ, 보관함""",
    Role.SPAM: """Spam, Junk, Junk Mail, Junk Email, Bulk, Bulk Mail, Spamverdacht, Courrier indésirable,
        Indésirables, Pourriel, Correo no deseado, No deseado, Lixo Eletrônico, Posta indesiderata,
        Ongewenste e-mail, Skräppost, Uønsket mail, Søppelpost, Roskaposti, Wiadomości-śmieci,
        Nevyžádaná pošta, Levélszemét, Gereksiz E-posta, Спам, Нежелательная почта, Ανεπιθύμητα, דואר זבל,
        البريد العشوائي, 垃圾邮件, 垃圾郵件, 迷惑メール, 스팸함, 스팸편지함, 정크 메일""",
    Role.TRASH: """Trash, Bin, Deleted, Deleted Items, Deleted Messages, Papierkorb, Gelöscht,
        Gelöschte Elemente, Gelöschte Objekte, Corbeille, Éléments supprimés, Papelera, Elementos eliminados,
        Lixeira, Lixo, Itens Excluídos, Itens eliminados, Cestino, Posta eliminata, Prullenbak, Prullenmand,
        Verwijderde items, Papperskorg, Papperskorgen, Borttaget, Papirkurv, Slettet post, Slettede elementer,
        Roskakori, Poistetut, Kosz, Elementy usunięte, Koš, Odstraněná pošta, Törölt elemek, Çöp Kutusu,
        Silinmiş Öğeler, Корзина, Удаленные, Кошик, Видалені, Κάδος, Διαγραμμένα, אשפה, العناصر المحذوفة,
        已删除, 已删除邮件, 垃圾桶, 刪除的郵件, ゴミ箱, ごみ箱, 削除済みアイテム, 휴지통, 지운편지함""",
}
_ALL_MAIL_NAMES = """All Mail, Alle Nachrichten, Tous les messages, Tutti i messaggi, Todos os e-mails,
    Alle e-mail, Вся почта, 所有邮件, すべてのメール, 전체보관함"""


def name_key(name: str) -> str:
    """The same for `Junk E-mail` and `junk email`, but not for `_Archive`, which a person has set apart."""
    first, rest = name.strip()[:1], name.strip()[1:]
    return "".join(fold(first + rest.replace("-", "").replace("_", "")).split())


def name_keys(names: str) -> frozenset[str]:
    """The keys of comma-separated names."""
    return frozenset(map(name_key, names.split(",")))


_ROLE_BY_KEY = {key: role for role, names in _NAMES.items() for key in name_keys(names)}
_ALL_MAIL_KEYS = name_keys(_ALL_MAIL_NAMES)


def role_of_name(name: str) -> Role | None:
    """The role that a top-level folder of this name usually has."""
    return _ROLE_BY_KEY.get(name_key(name))


def assign_roles(folders: Mapping[FolderPath, Collection[str]]) -> dict[FolderPath, Role]:
    """Roles from each folder's path and LIST flags. Folders without a role are left out."""
    flags = {path: {flag.lower() for flag in listed} for path, listed in folders.items()}
    usable = [path for path in folders if not flags[path] & UNSELECTABLE_FLAGS]
    prominent = [path for path in usable if _is_prominent(path)]
    evidence_by_strength = (
        {path: Role.INBOX for path in usable if _is_inbox(path)},
        {path: role for path in usable for flag, role in _FLAGS.items() if flag in flags[path]},
        {path: Role.ARCHIVE for path in usable if flags[path] & _ALL_MAIL_FLAGS},
        {path: named for path in prominent if (named := role_of_name(path[-1]))},
        {path: Role.ARCHIVE for path in prominent if name_key(path[-1]) in _ALL_MAIL_KEYS},
    )
    roles: dict[FolderPath, Role] = {}
    for evidence in evidence_by_strength:
        taken = set(roles.values())
        roles |= {path: role for path, role in evidence.items() if role not in taken and path not in roles}
    return roles


def _is_inbox(path: FolderPath) -> bool:
    return len(path) == 1 and path[0].upper() == "INBOX"


def _is_prominent(path: FolderPath) -> bool:
    """At the top, or just inside INBOX or a container such as `[Gmail]`."""
    if len(path) == 2:
        return _is_inbox(path[:1]) or (path[0].startswith("[") and path[0].endswith("]"))
    return len(path) == 1
