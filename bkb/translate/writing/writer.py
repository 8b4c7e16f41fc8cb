"""Turn target words into text, with the target language's own capitals and spacing."""

from typing import NamedTuple

from bkb.rules.rule import NOWHERE, Word
from bkb.rules.segment import Segment, stand_in
from bkb.store.corpus import Corpus
from bkb.store.vocabulary import ABSENT, BOUNDARY, Shape, shape_of
from bkb.text.tokens import Kind, Token, identify
from bkb.translate.writing.spacing import Spacing, spacing_class
from bkb.translate.writing.spelling import Spelling, mirrored_shapes, spelling

_SENTENCE_ENDS = {".", "!", "?", "。", "！", "？"}
_STRAIGHT_QUOTES = {'"', "'", "&quot;"}
_SPACED_AS_IN_SOURCE = set("-/\\|=+*&<>~")
_CAPITALIZES_NOUNS = {"de", "lb"}


class Position(NamedTuple):
    """What the next word needs to know of the text so far."""

    last: Word = Word(BOUNDARY)
    last_class: str = ""
    opens_sentence: bool = True
    open_quotes: frozenset[str] = frozenset()


class Written(NamedTuple):
    gap: str
    text: str


class Writer:
    def __init__(self, segment: Segment) -> None:
        self._segment = segment
        self._view = segment.corpus.view
        self._side = segment.corpus.target
        self._spacing, self._mirrored = segment.knowledge.habit(_habits)
        self._shapes = _shapes(segment.tokens)
        first = next((token.text for token in segment.tokens if token.kind is Kind.WORD), "")
        self._capitalizes = not first[:1].islower()

    def write_all(self, words: list[Word]) -> list[Written]:
        written, position = [], Position()
        for word in words:
            written.append(self.write(position, word))
            position = self.after(position, word, written[-1].text)
        return written

    def write(self, position: Position, word: Word) -> Written:
        shape = Shape.LOWER if word.source == NOWHERE else self._shapes[word.source]
        numbers = stand_in(position.last.number), stand_in(word.number)
        seen = spelling(self._view, *numbers, int(shape), word.place)
        is_free = not self._is_protected(word)
        text = self._spelt(word, shape, seen) if is_free else self._segment.tokens[word.source].text
        is_first_word = is_free and position.opens_sentence and self._kind(text) is Kind.WORD
        gap = self._gap(position, word, text, seen) if position.last_class else ""
        if is_first_word and (gap or position.last_class not in _SENTENCE_ENDS):
            text = self._opening(text, word, is_first=position.last_class not in _SENTENCE_ENDS)
        return Written(gap, text)

    def after(self, position: Position, word: Word, text: str) -> Position:
        kind = self._kind(text)
        carries_on = position.opens_sentence and (kind is Kind.SIGN or kind.is_tag)
        opens = carries_on or (text in _SENTENCE_ENDS and self._ends_a_source_sentence(word))
        quotes = position.open_quotes ^ ({text} & _STRAIGHT_QUOTES)
        return Position(word, self._class(position, text), opens, quotes)

    def usual_gap(self, position: Position, key: str) -> str:
        """A quick guess at the gap that `write` would put before a word."""
        if not position.last_class:
            return ""
        return self._spacing.between(position.last_class, self._class(position, key))

    def _is_protected(self, word: Word) -> bool:
        segment = self._segment
        return segment.is_protected(word.source) and segment.copies.item(word.source) == word.number

    def _spelt(self, word: Word, shape: Shape, seen: Spelling) -> str:
        segment, language = self._segment, self._side.language
        is_copy = word.source != NOWHERE and segment.copies[word.source] == word.number
        is_new = word.number in segment.literals or seen.form == ABSENT
        if is_new and shape is Shape.LOWER and word.number in segment.model_spellings:
            return segment.model_spellings[word.number]
        if word.number in segment.literals:
            text = segment.literals[word.number]
            if self._kind(text) is not Kind.WORD:
                return text
            if is_copy:
                return segment.tokens[word.source].text
        elif is_copy and (shape is not Shape.LOWER or seen.form == ABSENT):
            return segment.tokens[word.source].text
        elif seen.form == ABSENT:
            text = segment.key_of(word.number)
        else:
            text = self._side.vocabulary.forms[seen.form]
            if seen.has_source_shape and not seen.opens_sentence:
                return text
            if shape_of(text) is Shape.CAPITALIZED and language.code not in _CAPITALIZES_NOUNS:
                text = language.lower(text) if seen.opens_sentence or shape is Shape.LOWER else text
        if shape is Shape.LOWER or shape not in self._mirrored:
            return text
        return language.upper(text) if shape is Shape.UPPER else language.capitalize(text)

    def _opening(self, text: str, word: Word, *, is_first: bool) -> str:
        """A segment starts with a capital if its source does. Names such as iPod stay so."""
        if text[1:] != self._side.language.lower(text[1:]):
            return text
        if self._capitalizes or not is_first:
            return self._side.language.capitalize(text)
        keeps_case = self._side.language.code in _CAPITALIZES_NOUNS or (
            word.source != NOWHERE and self._shapes[word.source] is not Shape.LOWER
        )
        return text if keeps_case else self._side.language.lower(text)

    def _gap(self, position: Position, word: Word, text: str, seen: Spelling) -> str:
        left, right = position.last_class, self._class(position, text)
        if (gap := self._source_gap(position.last, word)) is not None:
            return gap
        has_quote = (
            text in _STRAIGHT_QUOTES
            or self._segment.key_of(position.last.number) in _STRAIGHT_QUOTES
        )
        is_literal = (
            word.number in self._segment.literals or position.last.number in self._segment.literals
        )
        if seen.gap == ABSENT or has_quote or (is_literal and "word" in (left, right)):
            return self._spacing.between(left, right)
        return self._side.vocabulary.gaps[seen.gap]

    def _source_gap(self, left: Word, right: Word) -> str | None:
        """The source's own gap, beside the signs and tags that any language spaces as it does."""
        tokens, copies = self._segment.tokens, self._segment.copies
        is_left, is_right = (
            word.source != NOWHERE and copies[word.source] == word.number for word in (left, right)
        )
        if is_left and left.source + 1 < len(tokens):
            gap, token = self._gap_before(left.source + 1), tokens[left.source]
            together = is_right and right.source == left.source + 1
            is_inner_sign = (
                token.text in ".:" and not gap and tokens[left.source + 1].kind is Kind.WORD
            )
            is_code = together and Kind.SIGN not in (token.kind, tokens[right.source].kind)
            is_phrase = together and self._is_protected(left) and self._is_protected(right)
            if _keeps_its_spacing(token) or is_inner_sign or is_code or is_phrase:
                return gap
        if is_right and right.source and _keeps_its_spacing(tokens[right.source]):
            return self._gap_before(right.source)
        return None

    def _gap_before(self, token: int) -> str:
        tokens = self._segment.tokens
        return self._segment.query.text[tokens[token - 1].end : tokens[token].start]

    def _ends_a_source_sentence(self, word: Word) -> bool:
        """A full stop that stands for none in the source ends an abbreviation or an ordinal."""
        tokens = self._segment.tokens
        return (
            0 <= word.source < len(tokens) - 1
            and tokens[word.source].text in _SENTENCE_ENDS
            and not tokens[word.source + 1].text[0].islower()
        )

    def _class(self, position: Position, text: str) -> str:
        if text in _STRAIGHT_QUOTES:
            return "”" if text in position.open_quotes else "„"
        return spacing_class(*identify(text, self._side.language))

    def _kind(self, text: str) -> Kind:
        return identify(text, self._side.language)[1]


def _habits(corpus: Corpus) -> tuple[Spacing, set[Shape]]:
    return Spacing(corpus.target), mirrored_shapes(corpus.view)


def _keeps_its_spacing(token: Token) -> bool:
    return token.text in _SPACED_AS_IN_SOURCE or token.kind in (Kind.LONE_TAG, Kind.BREAK)


def _shapes(tokens: list[Token]) -> list[Shape]:
    """Each token's shape, not counting the capital that opens a sentence."""
    shapes, opens = [], True
    for token in tokens:
        shape = shape_of(token.text)
        is_plain = opens and shape is Shape.CAPITALIZED and token.text[1:] == token.text[1:].lower()
        shapes.append(Shape.LOWER if is_plain else shape)
        opens = token.text in _SENTENCE_ENDS or (opens and token.kind is not Kind.WORD)
    return shapes
