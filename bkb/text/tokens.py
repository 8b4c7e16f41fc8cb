"""Split text into tokens with exact offsets, in any script. The text itself is never altered."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from icu4py.breakers import WordBreaker

from bkb.text import placeables
from bkb.text.codes import MARKER, Role, read_marker
from bkb.text.languages import Language


class Kind(IntEnum):
    WORD = 0
    SIGN = 1
    NUMBER = 2
    URL = 3
    PLACEHOLDER = 4
    OPENING_TAG = 5
    CLOSING_TAG = 6
    LONE_TAG = 7
    BREAK = 8

    @property
    def is_placeable(self) -> bool:
        """Whether a translation carries such a token over instead of translating it."""
        return self >= Kind.NUMBER

    @property
    def is_tag(self) -> bool:
        return self >= Kind.OPENING_TAG


class Token(NamedTuple):
    text: str
    key: str  # what look-ups compare: the folded text, or one mask for all placeables of a kind
    kind: Kind
    start: int
    end: int


SPACES = (
    " \u00a0\u202f\u3000\u2009\u200a\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008"
    "\u205f\u1680\u2028\u2029\x85\x0b\x0c\x1c\x1d\x1e\x1f"
)
MASKS = {kind: f"<{kind.name}>" for kind in Kind if kind.is_placeable}

_SCRIPTS = r"[\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# None of them comes before Thai. Saying so spares most text the look-up of each script.
_UNSPACED = rf"[\u0e00-\U0010ffff&&[{_SCRIPTS}--[\p{{P}}\p{{Nd}}]]]"
_LETTER = rf"[\w--{_UNSPACED}]"
_MODIFIERS = rf"[\p{{M}}\p{{Emoji_Modifier}}--{_UNSPACED}]*+"
_GAP = f"[{SPACES}]"
_ENTITY = r"&(?:quot|amp|apos|lt|gt|nbsp|#\d{1,7}|#x[0-9A-Fa-f]{1,6});|%%"

_WORD = rf"{_LETTER}++(?:['’]{_LETTER}++)*+"
_ELIDED = rf"(?<!['‘])(?i:jusqu|lorsqu|puisqu|quoiqu|qu|[cdjlmnst])['’]|{_WORD}"
_SUFFIXED = rf"(?<=[\w>}}])['’]\p{{L}}++|{_LETTER}++"
_REDUPLICATED = rf"\p{{L}}{{0,5}}?(\p{{L}}{{3,20}})-(?i:\1)\p{{L}}*+|{_WORD}"
# As in gel+PAST+1SG. Only after a word in lower case, which Ctrl+ALT is not.
_GLOSSES = r"(?:(?=\+)(?<=\b\p{Ll}{1,40})(?:\+(?:P?[123])?[A-Z]{2,8}\b)++)?"
_WORDS_OF = {
    "en": rf"(?<=\w)['’]s\b|{_LETTER}++(?:['’](?!s\b){_LETTER}++)*+",
    "fr": _ELIDED,
    "ca": _ELIDED,
    "it": rf"(?<!['‘])(?i:(?:d[ae]|a|ne|su|que)ll|quest|un|[cdlmnstv])['’]|{_WORD}",
    "tr": _SUFFIXED,
    "az": _SUFFIXED,
    "ms": _REDUPLICATED,
    "id": _REDUPLICATED,
}

_CHUNKS = re.compile(f"{_GAP}*+[^{SPACES}]++").findall
_HAS_UNSPACED = regex.compile(_UNSPACED, regex.V1).search
_POSITIONAL = regex.compile(placeables.POSITIONAL, regex.V1)
_KINDS = regex.compile(
    f"(?P<PLACEHOLDER>{placeables.PLACEHOLDER})|(?P<LONE_TAG>{placeables.TAG})"
    f"|(?P<BREAK>{placeables.BREAK})|(?P<NUMBER>{placeables.NUMBER})|(?P<URL>{placeables.URL})"
    rf"|(?P<SIGN>{_ENTITY}|[\W_]+)",
    regex.V1,
)
_VOID_TAG = regex.compile(r"(?i)<(?:br|hr|img|input)\b|.*/>", regex.DOTALL)


def tokenize(text: str, language: Language) -> list[Token]:
    tokens = []
    end = 0
    for piece in split(text, language):
        form = without_gap(piece)
        end += len(piece)
        tokens.append(Token(form, *identify(form, language), end - len(form), end))
    return tokens


def split(text: str, language: Language) -> list[str]:
    """Each token with the spaces before it. Joined, they are the text less its final spaces."""
    if without_gap(text).isalpha() and (text.isascii() or not _HAS_UNSPACED(text)):
        return [text]  # as most chunks are
    pieces = [found[0] for found in _piece_pattern(language.code).finditer(text, concurrent=False)]
    if pieces and not without_gap(pieces[-1]):
        pieces.pop()
    if text.isascii() or not _HAS_UNSPACED(text):
        return pieces
    return [word for piece in pieces for word in _split_unspaced(piece, language)]


def chunks(text: str) -> list[str]:
    """Parts that `split` may take one by one, each with the spaces before it. They recur often."""
    text = text.rstrip(SPACES)
    # Only tags and placeholders in braces can hold a space.
    return [text] if "<" in text or "{" in text else _CHUNKS(text)


def without_gap(piece: str) -> str:
    """The token in one of the pieces that `split` gives."""
    return piece.lstrip(SPACES)


@lru_cache(maxsize=2**16)
def identify(form: str, language: Language) -> tuple[str, Kind]:
    """The key and the kind of a token."""
    if form.isalpha():
        return language.fold(form), Kind.WORD
    found = _KINDS.fullmatch(form, concurrent=False)
    kind = Kind[found.lastgroup] if found and found.lastgroup else Kind.WORD
    if kind is Kind.LONE_TAG:
        kind = _kind_of_tag(form)
    return MASKS.get(kind) or language.fold(form), kind


def is_unspaced(text: str) -> bool:
    """Whether the text has a script that puts no spaces between words, such as Chinese or Thai."""
    return bool(_HAS_UNSPACED(text))


def keeps_its_order(token: Token) -> bool:
    """Whether swapping this token with another such would break the markup or the program."""
    return token.kind.is_tag or bool(_POSITIONAL.fullmatch(token.text))


@cache
def _piece_pattern(code: str) -> regex.Pattern[str]:
    tokens = [
        placeables.URL,
        rf"{placeables.NUMBER}(?!{_LETTER})",
        rf"(?:{_WORDS_OF.get(code, _WORD)}){_GLOSSES}",
        rf"{_UNSPACED}[{_UNSPACED}\p{{M}}]*+",
        placeables.PLACEHOLDER,
        placeables.TAG,
        placeables.BREAK,
        _ENTITY,
        r"\.\.\.",
        r"\p{Regional_Indicator}{2}",  # a flag
        rf"\S{_MODIFIERS}(?:\u200d\p{{Extended_Pictographic}}{_MODIFIERS})*+",
    ]
    # Final spaces match as a piece of their own, or they would be tried again from each one.
    return regex.compile(rf"{_GAP}*+(?:{'|'.join(tokens)})|{_GAP}++", regex.V1)


def _split_unspaced(piece: str, language: Language) -> list[str]:
    form = without_gap(piece)
    if not _HAS_UNSPACED(form, 0, 1):
        return [piece]
    first, *others = list(WordBreaker(form, language.code))
    return [piece[: -len(form)] + first, *others]


def _kind_of_tag(form: str) -> Kind:
    if MARKER.fullmatch(form):
        role = read_marker(form)[1]
    elif _VOID_TAG.match(form):
        role = Role.STANDALONE
    else:
        role = Role.CLOSING if form.startswith("</") else Role.OPENING
    return Kind(Kind.OPENING_TAG + role)
