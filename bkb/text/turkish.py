"""Turkish suffixes: their order, vowel harmony, and the consonants that change where they meet."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bkb.text.affixes import Affixes, IsWord, Reading

# After which kinds of word: the suffixes, each as name=shape>the kind of word that it makes.
# A is a or e, I is ı, i, u or ü, and D is d or t. A letter in brackets is there only to keep two
# vowels or two consonants apart. Where a word can be read in several ways, the earlier ones win.
_GRAMMAR = {
    "verb": "PASS=Il>passive",
    "verb passive": "NEG=mA>negative CANNOT=(y)AmA>negative CAN=(y)Abil>able",
    "verb passive able": "AOR=(I)r>tensed",
    "negative": "AOR=z>tensed AOR.1SG=m>end AOR.1PL=yIz>end",
    "verb passive able negative": """
        PAST=DI>past COND=sA>past PROG=Iyor>tensed FUT=(y)AcAk>tensed EVID=mIş>tensed
        MUST=mAlI>tensed CONT=mAktA>tensed INF=mAk>owned ACT=mA>noun PART=(y)An>noun
        REL=DIk>relative FUT.REL=(y)AcAk>relative IMP=(y)In>end IMP.PL=(y)InIz>end LET.3SG=sIn>end
        LET.1SG=(y)AyIm>end LET.1PL=(y)AlIm>end BY=(y)ArAk>end AND=(y)Ip>end WHEN=(y)IncA>end""",
    "past": "1SG=m>end 2SG=n>end 1PL=k>end 2PL=nIz>end",
    "past tensed": "3PL=lAr>located",
    "noun": "WITH=lI>noun WITHOUT=sIz>noun",
    "noun relative": "PL=lAr>plural",
    "noun plural relative": "P3=(s)I>third",
    "noun plural owned": """
        ACC=(y)I>end DAT=(y)A>end LOC=DA>located ABL=DAn>located GEN=(n)In>located""",
    "third": "ACC=nI>end DAT=nA>end LOC=nDA>located ABL=nDAn>located GEN=nIn>located",
    "noun plural owned third": "INS=(y)lA>end",
    "located": "KI=ki>third",
    "relative noun plural": "P1SG=(I)m>owned P2SG=(I)n>owned P1PL=(I)mIz>owned P2PL=(I)nIz>owned",
    "tensed noun located": "1SG=(y)Im>end 2SG=sIn>end 1PL=(y)Iz>end 2PL=sInIz>end",
    "tensed noun plural owned third located": """
        COP=DIr>end WAS=(y)DI>past IF=(y)sA>past WHILE=(y)ken>end""",
}
_STEM_KINDS = ("verb", "noun")
_MARKS_OF_A_VERB = ("-INF",), ("-PROG",), ("-PASS", "-AOR"), ("-PAST", "-1SG"), ("-PART",)
_MARKS_OF_A_NOUN = ("-PL", "-P3"), ("-PL", "-GEN"), ("-PL", "-DAT")
_DERIVATION = re.compile(
    r"(?P<verb>[dt][ıiuü]r|l[ae](?!r))|y?[ae]n|[dt][ıiuü]|(?P<also_negative>m[ae])"
)
_SHORTEST_STEM = 4  # that the dictionary does not vouch for

_VOWELS = "aeıioöuüâîû"
_HIGH_VOWEL = dict(zip(_VOWELS, "ıiıiuüuüıiu", strict=True))
_VOICELESS = "çfhkpsşt"
_SOFTENED = {"p": "b", "ç": "c", "k": "ğ"}
_HARDENED = {soft: hard for hard, soft in _SOFTENED.items()}
_ARCHIPHONEMES = {"A": "[ae]", "I": "[ıiuü]", "D": "[dt]", "k": "[kğ]", "(": "(?:", ")": ")?"}

# Stems that break the rules: before a vowel, in their harmony, and in the aorist.
_BEFORE_A_VOWEL = dict(
    pair.split(">")
    for pair in """
        git>gid et>ed tat>tad dört>dörd kayıt>kayd kağıt>kağıd kâğıt>kâğıd kilit>kilid umut>umud
        çeşit>çeşid metot>metod yurt>yurd çok>çoğ gök>göğ uç>uc kap>kab dip>dib kalp>kalb hak>hakk
        his>hiss sır>sırr hat>hatt ağız>ağz akıl>akl alın>aln burun>burn boyun>boyn fikir>fikr
        isim>ism karın>karn kısım>kısm metin>metn nehir>nehr oğul>oğl resim>resm şehir>şehr
        şekil>şekl vakit>vakt izin>izn ömür>ömr bırak>bırak gerek>gerek gözük>gözük acık>acık
        birik>birik gecik>gecik kaydet>kayded hisset>hissed kaybet>kaybed bahset>bahsed
        affet>affed reddet>redded keşfet>keşfed seyret>seyred zannet>zanned farket>farked
        """.split()
)
_FRONT_HARMONY = frozenset(
    """saat dikkat seyahat harf kalp hal rol gol alkol kontrol sembol protokol petrol futbol
    ihtimal hayal kabul meşgul normal orijinal ideal sinyal terminal""".split()
)
_HIGH_AORIST = frozenset("al bil bul dur gel gör kal ol öl san var ver vur".split())
_RAISED = {"de": "di", "ye": "yi"}


class _Suffix(NamedTuple):
    shape: str
    makes: str
    spelling: re.Pattern[str]  # whatever the harmony


def join(stem: str, affixes: Affixes) -> str | None:
    """A stem with suffixes, or None if they cannot follow each other so."""
    kind = next((kind for kind in _STEM_KINDS if affixes and affixes[0] in _SUFFIXES[kind]), "")
    word = stem
    for position, name in enumerate(affixes):
        if (suffix := _SUFFIXES.get(kind, {}).get(name)) is None:
            return None
        word, kind = _attach(word, name, suffix.shape, is_stem=position == 0), suffix.makes
    return word


def guesses(word: str, lemma: str, is_word: IsWord) -> Iterator[Reading]:
    """Stems and suffixes that may give a word. A stem is a noun unless the bank shows a verb."""
    for stem in _stems(word, lemma, is_word):
        if stem == word:
            return
        cuts = len(stem), len(stem) - 1  # a stem may lose a vowel
        found = [Reading(stem, affixes) for cut in cuts for affixes in _endings(word[cut:])]
        as_noun = [each for each in found if each.affixes[0] not in _SUFFIXES["verb"]]
        if 0 < len(as_noun) < len(found) and not is_verb(stem, is_word):
            yield from as_noun
        yield from found


def is_verb(stem: str, is_word: IsWord) -> bool:
    return any(map(is_word, _forms(stem, _MARKS_OF_A_VERB)))


def _is_noun(stem: str, is_word: IsWord) -> bool:
    return any(map(is_word, _forms(stem, _MARKS_OF_A_NOUN)))


@lru_cache(maxsize=2**15)
def _forms(stem: str, endings: tuple[Affixes, ...]) -> list[str]:
    return [form for suffixes in endings if (form := join(stem, suffixes))]


def _stems(word: str, lemma: str, is_word: IsWord) -> Iterator[str]:
    """The dictionary's stem, and those that the bank shows to be stems in their own right."""
    if word != lemma:
        yield from _derived(word, lemma, is_word)
        yield lemma
        longer = _starts(word, len(lemma) + 1)
        yield from (each for each in longer if is_word(each) or is_verb(each, is_word))
    elif not _is_noun(word, is_word) and not is_verb(word, is_word):
        yield from (each for each in _starts(word, _SHORTEST_STEM) if _is_noun(each, is_word))


def _derived(word: str, lemma: str, is_word: IsWord) -> Iterator[str]:
    """The dictionary undoes derivations too, as in değiş-tir, al-an and düğ-me."""
    if word.startswith(lemma) and (suffix := _DERIVATION.match(word, len(lemma))):
        stem = word[: suffix.end()]
        is_plain_verb = suffix["also_negative"] and is_verb(lemma, is_word)
        if (is_verb if suffix["verb"] else _is_noun)(stem, is_word) and not is_plain_verb:
            yield stem


def _starts(word: str, shortest: int) -> Iterator[str]:
    for cut in range(shortest, len(word)):
        if _endings(word[cut:]):
            if word[cut - 1] in _HARDENED:
                yield word[: cut - 1] + _HARDENED[word[cut - 1]]
            yield word[:cut]


@lru_cache(maxsize=2**15)
def _endings(letters: str, kinds: tuple[str, ...] = _STEM_KINDS) -> list[Affixes]:
    """The sequences of suffixes that could be spelt so, the shortest first."""
    if not letters:
        return [] if kinds in (_STEM_KINDS, ("relative",)) else [()]
    found = [
        (name, *rest)
        for kind in kinds
        for name, suffix in _SUFFIXES.get(kind, {}).items()
        if (spelt := suffix.spelling.match(letters))
        for rest in _endings(letters[spelt.end() :], (suffix.makes,))
    ]
    return sorted(found, key=len)


@lru_cache(maxsize=2**15)
def _attach(word: str, name: str, shape: str, *, is_stem: bool) -> str:
    is_front = is_stem and word in _FRONT_HARMONY
    word, shape = _meeting(word, name, shape, is_stem=is_stem)
    vowel = _HIGH_VOWEL[next((letter for letter in reversed(word) if letter in _VOWELS), "e")]
    if is_front:
        vowel = "ü" if vowel in "uü" else "i"
    if shape[0] in "AI":
        word = _before_a_vowel(word, is_stem=is_stem)
    for letter in shape:
        if letter == "D":
            letter = "t" if word[-1] in _VOICELESS else "d"
        letter = {"A": "a" if vowel in "ıu" else "e", "I": vowel}.get(letter, letter)
        word, vowel = word + letter, _HIGH_VOWEL.get(letter, vowel)
    return word


def _meeting(word: str, name: str, shape: str, *, is_stem: bool) -> tuple[str, str]:
    """The word and the suffix's shape, once each has made way for the other."""
    ends_in_vowel = word[-1] in _VOWELS
    if name == "-PROG" and ends_in_vowel:
        return (_RAISED[word], shape[1:]) if word in _RAISED else (word[:-1] or word, shape)
    if name == "-PASS":
        return word, "n" if ends_in_vowel else "In" if word[-1] == "l" else shape
    if name == "-AOR" and is_stem and not ends_in_vowel and _has_low_aorist(word):
        return word, "Ar"
    if shape.startswith("(y)A"):
        word = _RAISED.get(word, word)
    if shape[0] == "(":
        shape = (shape[1] if (shape[1] == "I") != ends_in_vowel else "") + shape[3:]
    return word, shape


def _has_low_aorist(stem: str) -> bool:
    is_compound_of_et = _BEFORE_A_VOWEL.get(stem, "").endswith("ed")
    return is_compound_of_et or (_syllables(stem) == 1 and stem not in _HIGH_AORIST)


def _before_a_vowel(word: str, *, is_stem: bool) -> str:
    if is_stem and word in _BEFORE_A_VOWEL:
        return _BEFORE_A_VOWEL[word]
    if word.endswith("enk"):
        return word[:-1] + "g"
    if _syllables(word) > 1 and (word[-1] == "ç" or word[-2] in _VOWELS):
        return word[:-1] + _SOFTENED.get(word[-1], word[-1])
    return word


def _syllables(word: str) -> int:
    return sum(letter in _VOWELS for letter in word)


def _read_grammar() -> dict[str, dict[str, _Suffix]]:
    suffixes: dict[str, dict[str, _Suffix]] = {}
    for kinds, entries in _GRAMMAR.items():
        for name, shape, makes in (re.split("[=>]", entry) for entry in entries.split()):
            spelling = "".join(_ARCHIPHONEMES.get(letter, letter) for letter in shape)
            # A vowel before -yor gives way to it.
            spelling = {
                "PASS": "[ıiuü]?[ln]",
                "AOR": "[aeıiuü]?r|z",
                "NEG": "m(?:[ae]|(?=.yor))",
                "CANNOT": "y?[ae]m(?:[ae]|(?=.yor))",
            }.get(name, spelling)
            for kind in kinds.split():
                suffix = _Suffix(shape, makes, re.compile(spelling))
                suffixes.setdefault(kind, {})[f"-{name}"] = suffix
    return suffixes


_SUFFIXES = _read_grammar()
