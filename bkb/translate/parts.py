"""Cut a long segment into parts that are translated one by one."""

from collections.abc import Iterator
from typing import NamedTuple

from bkb.text.languages import Language
from bkb.text.sentences import split_sentences
from bkb.text.tokens import Kind, Token, tokenize

# In tokens. Short sentences stay together, since a memory may well hold them together.
_COMFORTABLE, _LONGEST = 60, 120


class Part(NamedTuple):
    start: int  # code points
    end: int
    sentences: int  # how many end in it


def parts_of(text: str, tokens: list[Token], language: Language) -> list[Part]:
    """Only spaces lie outside the parts."""
    if len(tokens) <= _COMFORTABLE:
        return [Part(tokens[0].start, tokens[-1].end, 1)] if tokens else []
    parts, size = list[Part](), _COMFORTABLE
    ends = [start for start, _ in split_sentences(text, language)[1:]] + [len(text)]
    for start, end in zip([0, *ends], ends, strict=False):
        for clause in _clauses(tokenize(text[start:end], language)):
            is_last = not text[start + clause[-1].end : end].strip()
            part = Part(start + clause[0].start, start + clause[-1].end, is_last)
            size += len(clause)
            if size <= _COMFORTABLE:
                parts[-1] = Part(parts[-1].start, part.end, parts[-1].sentences + is_last)
            else:
                parts.append(part)
                size = len(clause)
    return parts


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    """An endless sentence is cut after a sign, where it has one."""
    start = 0
    while len(tokens) - start > _LONGEST:
        room = range(start + _LONGEST, start + _COMFORTABLE, -1)
        end = next((end for end in room if tokens[end - 1].kind is Kind.SIGN), room[0])
        yield tokens[start:end]
        start = end
    if tokens:
        yield tokens[start:]
