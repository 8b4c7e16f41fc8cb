import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bkb.text import german
from bkb.text.languages import parse_language
from bkb.text.morphology import join, readings, written
from bkb.text.stems import stem

seeded = settings(derandomize=True, deadline=None, max_examples=150)


def glosses(code, word, bank=""):
    language = parse_language(code)
    key = language.fold(word)
    found = readings(key, stem(key, language), language, set(bank.split()).__contains__)
    return [each.stem + "".join(each.affixes) for each in found]


def joined(code, gloss):
    base, *affixes = gloss.split("-")
    return join(base, tuple(f"-{affix}" for affix in affixes), parse_language(code))


FORMS = {
    "tr": """
        yürü-PROG-1PL=yürüyoruz koş-PROG-3PL=koşuyorlar gel-PAST-1SG=geldim git-PAST-2SG=gittin
        git-PROG=gidiyor bekle-PROG=bekliyor ye-FUT-1SG=yiyeceğim oku-NEG-PROG=okumuyor
        gör-CANNOT-AOR.1SG=göremem yap-AOR=yapar al-AOR=alır seç-PASS-CAN-AOR=seçilebilir
        ev-PL-P2PL-ABL=evlerinizden kitap-ACC=kitabı çubuk-P3-LOC=çubuğunda renk-P3=rengi
        dosya-DAT=dosyaya metin-ACC=metni saat-PL=saatler sınıf-LOC=sınıfta""",
    "ms": """
        tulis-MEN=menulis pilih-MEN=memilih simpan-MEN=menyimpan kirim-MEN=mengirim
        buka-MEN=membuka ambil-MEN=mengambil lihat-MEN=melihat buka-DI=dibuka
        tulis-MEN-NYA=menulisnya nama-NYA=namanya jalan-BER=berjalan""",
    "en": """
        run-PROG=running make-PROG=making lie-PROG=lying stop-PAST=stopped copy-PAST=copied
        go-PAST=went write-DONE=written box-S=boxes entry-S=entries child-S=children""",
    "de": "datei-en=dateien neu-es=neues",
    "fr": "cellule-s=cellules",
}
CASES = [(code, *form.split("=")) for code, forms in FORMS.items() for form in forms.split()]


@pytest.mark.parametrize(("code", "gloss", "word"), CASES)
def test_a_form_is_built_and_taken_apart(code, gloss, word):
    assert joined(code, gloss) == word
    assert gloss in glosses(code, word, bank=gloss.partition("-")[0])


@pytest.mark.parametrize(
    ("code", "gloss"), [("tr", "ev-ACC-PL"), ("tr", "gel-1PL-PAST"), ("ms", "buka-NYA-DI")]
)
def test_affixes_out_of_order_make_no_word(code, gloss):
    assert joined(code, gloss) is None


def test_text_that_comes_split_is_taken_as_given():
    assert glosses("tr", "git+PAST+1SG") == ["git+PAST+1SG"]
    assert join("git", ("+PAST", "+1SG"), parse_language("tr")) == "git+PAST+1SG"


def test_the_bank_tells_a_noun_from_a_verb():
    assert glosses("tr", "girin", bank="girmek")[0] == "gir-IMP"
    assert glosses("tr", "evin")[0] == "ev-GEN"


def test_the_bank_keeps_a_derived_stem_whole():
    assert glosses("tr", "değiştir", bank="değiştirmek") == ["değiştir"]


def test_without_a_dictionary_a_stem_is_a_shorter_word_of_the_bank():
    assert glosses("az", "kitablar", bank="kitab") == ["kitab-lar"]
    assert glosses("az", "kitablar") == ["kitablar"]
    assert glosses("th", "แฟ้มงาน", bank="แฟ้ม") == ["แฟ้มงาน"]
    assert glosses("zh", "writer", bank="write") == ["writer"]


def test_only_glosses_are_shown_as_affixes():
    assert (
        written(["die", "datei", "-en", "X1", "-en", "koş", "-PROG"])
        == "die dateien X1-en koş-PROG"
    )


@seeded
@given(
    st.sampled_from(["tr", "ms", "en", "de", "fr", "az"]),
    st.text("aeıiouülrmnkdtsyzğ+'1", min_size=1, max_size=12),
    st.booleans(),
)
def test_any_reading_joins_to_its_word(code, word, bank_has_all):
    language = parse_language(code)
    for reading in readings(word, stem(word, language), language, lambda _: bank_has_all):
        assert language.fold(join(*reading, language)) == word


@seeded
@given(
    st.from_regex(r"([bdgklmnrst][aeıioöuü]){2}[lmnrsz]?", fullmatch=True),
    st.sampled_from(["PL-P3-ABL", "P1PL-DAT", "NEG-FUT-1SG", "CAN-AOR-2PL", "PAST-1PL", "MUST"]),
)
def test_turkish_suffixes_keep_harmony_and_are_found_again(base, ending):
    word, turkish = joined("tr", f"{base}-{ending}"), parse_language("tr")
    vowels = [letter for letter in word if letter in "aeıioöuü"]
    if not ending.startswith("CAN"):  # -bil keeps its vowel
        assert len({vowel in "eiöü" for vowel in vowels[1:]}) == 1
    assert readings(word, base, turkish, lambda _: False)[0].stem == base


@seeded
@given(st.sampled_from(["zelle", "änderung", "daten", "text"]), st.sampled_from(["feld", "liste"]))
def test_a_compound_splits_into_what_it_was_made_of(modifier, head):
    for opening in german.openings(modifier):
        assert (modifier, head) in german.splits(opening + head, {modifier, head}.__contains__)


def test_a_compound_usually_opens_with_its_linking_letter():
    usual = [german.openings(noun)[0] for noun in ("änderung", "zeile", "text")]
    assert usual == ["änderungs", "zeilen", "text"]
