"""Text for people to read, as styled runs. No display ever has to take it for markup."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from rapidfuzz.distance import Indel

from bkb.text.codes import MARKER, with_visible_codes
from bkb.text.languages import Language
from bkb.text.tokens import split, without_gap
from bkb.translate.suggestion import Span

_AROUND = 70  # characters on either side


class Style(StrEnum):
    PLAIN = "plain"
    MARKED = "marked"
    ADDED = "added"
    DROPPED = "dropped"
    TAG = "tag"


@dataclass(frozen=True)
class Run:
    text: str
    style: Style


def marked(text: str, spans: Iterable[Span] = ()) -> list[Run]:
    """The text with some stretches marked, and the spaces that join those."""
    runs: list[Run] = []
    done = 0
    for start, stop in joined(text, spans):
        runs += [*_runs(text[done:start], Style.PLAIN), *_runs(text[start:stop], Style.MARKED)]
        done = stop
    return [*runs, *_runs(text[done:], Style.PLAIN)]


def excerpt(text: str, spans: Sequence[Span]) -> list[Run]:
    """Like `marked`, but of a long text only the words around the first span."""
    centre = min(spans, default=(0, 0))
    start, stop = max(centre[0] - _AROUND, 0), centre[1] + _AROUND
    if start:
        start = max(text.find(" ", start, centre[0]), start)
    if stop < len(text) and (space := text.rfind(" ", centre[1], stop)) > 0:
        stop = space
    start += len(text[start:stop]) - len(text[start:stop].lstrip())
    inside = [(one - start, other - start) for one, other in spans if start <= one < other <= stop]
    ellipses = [
        [Run("…", Style.PLAIN)] if cut.strip() else [] for cut in (text[:start], text[stop:])
    ]
    return [*ellipses[0], *marked(text[start:stop], inside), *ellipses[1]]


def differences(old: str, new: str, language: Language) -> list[Run]:
    """The words of both, with those that only one has shown as dropped or added."""
    before, after = split(old, language), split(new, language)
    steps = Indel.opcodes(list(map(without_gap, before)), list(map(without_gap, after)))
    runs: list[Run] = []
    for is_kept, group in groupby(steps, key=lambda step: step.tag == "equal"):
        first, *_, last = [*group] * 2
        written = "".join(after[first.dest_start : last.dest_end])
        if is_kept:
            runs += _runs(written, Style.PLAIN)
        else:
            runs += _changed("".join(before[first.src_start : last.src_end]), Style.DROPPED)
            runs += _changed(written, Style.ADDED)
    return runs


def joined(text: str, spans: Iterable[Span]) -> list[Span]:
    """The spans in order, as one wherever they touch or only spaces part them."""
    found: list[Span] = []
    for start, stop in sorted(spans):
        if found and not text[found[-1][1] : start].strip():
            found[-1] = found[-1][0], max(stop, found[-1][1])
        else:
            found.append((start, stop))
    return found


def wording(text: str, spans: Iterable[Span]) -> str:
    """The words at some spans, with an ellipsis for each gap."""
    return " … ".join(with_visible_codes(text[start:stop]) for start, stop in joined(text, spans))


def _changed(text: str, style: Style) -> Iterator[Run]:
    words = without_gap(text)
    yield from _runs(text.removesuffix(words), Style.PLAIN)
    if words:
        yield Run(with_visible_codes(words), style)


def _runs(text: str, style: Style) -> Iterator[Run]:
    done = 0
    for code in MARKER.finditer(text):
        if done < code.start():
            yield Run(text[done : code.start()], style)
        yield Run(with_visible_codes(code[0]), Style.TAG)
        done = code.end()
    if done < len(text):
        yield Run(text[done:], style)
