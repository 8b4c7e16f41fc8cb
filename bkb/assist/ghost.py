"""Ghost text at a cursor, spelt for the document, and the other things offered while typing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from typing import NamedTuple

from bkb.assist.drafting import missing_placeables, open_after
from bkb.assist.job import Spot, Stretch
from bkb.assist.runs import joined, wording
from bkb.bank import Bank, RuleKind, Suggestion
from bkb.formats import Side, State
from bkb.text.codes import with_visible_codes
from bkb.text.tokens import Kind, split, tokenize

_DRAFTS_FOR_FRAGMENTS = 3
_WORD_CONTEXT = 40  # characters of typed text, by which Chinese or Japanese is cut into words
_LOOK_AHEAD = 200  # segments
_ASKED_AHEAD = 2  # open ones
# Work ahead holds the bank, and a key pressed meanwhile must not have to wait for a paragraph.
_LONGEST_AHEAD = 300  # characters


@dataclass(frozen=True)
class Offer:
    """What is suggested at a spot. The first suggestion is the one on show."""

    spot: Spot
    suggestions: list[Suggestion]
    has_alternatives: bool = False

    def insertions(self) -> list[str]:
        spelt = (spell(self.spot, suggestion.text) for suggestion in self.suggestions)
        return [text for text in spelt if text]

    def rest_at(self, spot: Spot) -> str:
        """What an editor still shows of this at a later spot, until it has asked again."""
        old, new = (each.segment.target.around(each.offset)[0] for each in (self.spot, spot))
        whole = old + "".join(suggestion.text for suggestion in self.suggestions[:1])
        is_same = spot.segment.source.text == self.spot.segment.source.text
        is_followed = is_same and new.startswith(old) and whole.startswith(new)
        return whole[len(new) :] if is_followed else ""


class Completion(NamedTuple):
    label: str
    source: str
    kind: RuleKind
    text: str  # spelt for the document
    replaces: Stretch


def prepare(bank: Bank, spot: Spot) -> None:
    if spot.segment.state is not State.LOCKED:
        bank.prepare(spot.segment.source.text, without=spot.job.without, context=spot.context)


def preparing_ahead(bank: Bank, spot: Spot) -> Iterator[None]:
    """The steps that prepare the next open segment."""
    job = spot.job
    following = next(open_after(job, spot.segment, reach=_LOOK_AHEAD), None)
    if following and len(source := following.source.text) <= _LONGEST_AHEAD:
        yield from bank.preparing(source, without=job.without, context=job.context(following))


def ask_ahead(bank: Bank, spot: Spot) -> None:
    """Give the local model the next open segments."""
    for segment in islice(open_after(spot.job, spot.segment, reach=_LOOK_AHEAD), _ASKED_AHEAD):
        if not segment.fault:
            bank.ask_machine(segment.source.text)


def ghost_text(bank: Bank, spot: Spot) -> Offer:
    """What is worth showing unasked."""
    texts = spot.segment.source.text, *spot.segment.target.around(spot.offset)
    found = bank.ghost_text(*texts, without=spot.job.without, context=spot.context)
    return Offer(spot, [found] if found else [])


def alternatives(bank: Bank, spot: Spot) -> Offer:
    """The best there is, however doubtful."""
    texts = spot.segment.source.text, *spot.segment.target.around(spot.offset)
    found = bank.alternatives(*texts, without=spot.job.without, context=spot.context)
    return Offer(spot, found, has_alternatives=True)


def another(bank: Bank, shown: Offer, step: int) -> Offer:
    """The offer with the next or the previous suggestion on show, or the best if none was."""
    offer = shown if shown.has_alternatives else alternatives(bank, shown.spot)
    if not (shown.suggestions and offer.suggestions):
        return offer
    turn = step % len(offer.suggestions)
    return replace(offer, suggestions=offer.suggestions[turn:] + offer.suggestions[:turn])


def first_word(spot: Spot, ghost: str) -> str:
    """One word with the space before it, or the rest of a word, or a whole placeholder."""
    typed = spot.segment.target.around(spot.offset)[0][-_WORD_CONTEXT:]
    ends = accumulate(map(len, split(typed + ghost, spot.language(Side.TARGET))))
    return spell(spot, ghost[: next((end - len(typed) for end in ends if end > len(typed)), None)])


def completions(bank: Bank, spot: Spot) -> list[Completion]:
    """The segment's terms, its missing tags and the fragments of its drafts, each text once."""
    before = spot.segment.target.around(spot.offset)[0]
    last = next(reversed(tokenize(before, spot.language(Side.TARGET))), None)
    is_in_word = last and last.kind is Kind.WORD and last.end == len(before)
    span = last.start if last and is_in_word else len(before), len(before)
    start = spot.stretch(Side.TARGET, span).start if is_in_word else spot.offset
    replaces = Stretch(Side.TARGET, start, spot.offset)
    found: dict[str, Completion] = {}
    for text, source, kind in _building_blocks(bank, spot):
        if spelt := spell(spot._replace(offset=start), text):
            found.setdefault(
                text, Completion(with_visible_codes(text), source, kind, spelt, replaces)
            )
    return list(found.values())


def spell(spot: Spot, text: str) -> str:
    return spot.job.document.escape(spot.segment, spot.offset, text)


def _building_blocks(bank: Bank, spot: Spot) -> Iterator[tuple[str, str, RuleKind]]:
    source = spot.segment.source.text
    for span, terms in bank.terms_in(source):
        yield from ((term.target, wording(source, [span]), RuleKind.TERM) for term in terms)
    yield from ((text, "", RuleKind.COPY) for text in missing_placeables(spot))
    # Whole matches and their repairs are left out, so that the parts show.
    without = spot.job.without | {RuleKind.MATCH, RuleKind.REPAIR}
    drafts = bank.translate(source, alternatives=_DRAFTS_FOR_FRAGMENTS, without=without)
    for draft in drafts:
        for piece in (piece for piece in draft.pieces if piece.kind is not RuleKind.COPY):
            for start, stop in joined(draft.text, piece.target):
                if any(map(str.isalpha, text := draft.text[start:stop])):
                    yield text, wording(source, piece.source), piece.kind
