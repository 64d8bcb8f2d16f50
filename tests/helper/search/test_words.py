import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.search.words import TOKENIZER, address_token, fold, offset_before_folding, tokens


def index(folded):
    db = sqlite3.connect(":memory:")
    db.execute(f'CREATE VIRTUAL TABLE mail USING fts5(text, tokenize="{TOKENIZER}")')
    db.execute("CREATE VIRTUAL TABLE words USING fts5vocab(mail, instance)")
    db.execute("INSERT INTO mail VALUES (?)", [folded])
    return closing(db)


def finds(folded, match):
    with index(folded) as db:
        return bool(db.execute("SELECT 1 FROM mail(?)", [match]).fetchall())


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Un CAFÉ noir", "cafe"),
        ("cafe\u0301s", "CAFÉS"),
        ("Straße", "STRASSE"),
        ("Łódź, Søren, cœur, Đà Nẵng", "lodz soren coeur da nang"),
        ("İSTANBUL ılık", "istanbul ILIK"),
        ("ΟΔΌΣ", "οδος"),
        ("Ёлка", "елка"),
        ("in\u00advo\u200bi\u200d\ufeffce", "invoice"),
        ("don’t", "don't"),
        ("ＡＢＣ１２３ 𝐁𝐨𝐥𝐝 ﬁle", "abc123 bold file"),
        ("Modern C++20", "c++"),
        ("in C#.", "c#"),
        ("thanks🥰Maho™", "thanks maho"),
        ("明天的会议取消了", "会议"),
        ("新しいiPhoneを", "iphone"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
        ("내일 회의는", "회의"),
        ("\u1112\u116c\u110b\u1174", "회의"),
        ("यह किताब है", "किताब"),
        ("พรุ่งนี้มีประชุมตอนเช้า", "ประชุม"),
        ("مَرْحَبـــًا ٢٠٢٤", "مرحبا 2024"),
        ("كتاب علي", "کتاب علی"),
        ("社会，议论", "社会，议论"),
        ("上午10：30", "10:30"),
        ("שָׁלוֹם", "שלום"),
    ],
)
def test_found(text, query):
    assert finds(fold(text), f'"{fold(query)}"')


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("plain C", "c++"),
        ("C++", "c#"),
        *((f"社会{stop}议论", "会议") for stop in "、。，！？；："),
        ("किताब", "कि"),
        ("काम", "कम"),
        ("ガイド", "カイト"),
        ("한국", "하"),
    ],
)
def test_not_found(text, query):
    assert not finds(fold(text), f'"{fold(query)}"')


@given(st.text(st.characters()))
def test_sqlite_sees_the_same_tokens(text):
    with index(fold(text)) as db:
        indexed = [term for (term,) in db.execute("SELECT term FROM words ORDER BY offset")]
    assert indexed == tokens(fold(text))


def test_case_never_matters():
    for letter in map(chr, range(0x2000)):
        assert fold(letter.upper()) == fold(letter.lower()), hex(ord(letter))


@given(st.lists(st.sampled_from([*"aZ1： +#é会ß™\u200b\u0301", "ｶﾞ", "\u1112\u116c"])).map("".join))
def test_an_offset_leads_back_to_the_original(before):
    text = f"{before} Needle {before}"
    assert offset_before_folding(text, fold(text).index("needle")) == text.index("Needle")


def test_an_address_token_stands_for_one_address():
    token = address_token("Ann@Example.com")
    assert finds(token, f'"{address_token("ann@example.com")}"')
    assert not finds(token, f'"{address_token("ann@example.com.test")}"')


def test_text_cannot_imitate_an_address_token():
    token = address_token("ann@example.com")
    assert not finds(fold(token), f'"{token}"')
    assert not finds(token, f'"{fold(token[:4])}"*')


@given(st.text("aB +#", max_size=12))
def test_every_character_of_ascii_text_leads_back_to_its_own_place(text):
    origins = [place for place, character in enumerate(text) for _ in fold(character)]
    assert [offset_before_folding(text, offset) for offset in range(len(origins))] == origins
