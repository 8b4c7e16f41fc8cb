"""Examples that say what a segment says, in another order, inflection or function words."""

from collections.abc import Iterator, Sequence

from bkb.align.itg_singletons import is_punctuation
from bkb.rules.frames import Frame, Matched, common_runs
from bkb.rules.rule import Word
from bkb.rules.segment import Segment, stand_in
from bkb.store.corpus import linked_count
from bkb.store.counts import ANY
from bkb.structure.logical_form import ARTICLES, exchanges_roles, logical_form
from bkb.structure.parser import can_parse, parse
from bkb.text.tokens import Kind

_MOST_COMPARED = 3
_MOST_DIFFERENT = 5  # words; with more, it is not worth a parse


def paraphrase_frames(segment: Segment, examples: Sequence[int]) -> Iterator[tuple[int, Frame]]:
    """The whole target of each close example that has the segment's logical form."""
    side, new = segment.corpus.source, segment.query.words.tolist()
    for example in examples[:_MOST_COMPARED]:
        old = side.view.words[side.places(example)].tolist()
        stems = side.view.stem_of[old].tolist()
        if len(set(stems) ^ set(segment.query.stems.tolist())) > _MOST_DIFFERENT:
            continue
        matched = _match_stems(segment, stems)
        target = segment.target_words(example, matched)
        inflected = [to for at, to in matched.items() if old[at] != new[to]]
        still_fits = all(_may_become(segment, token, target) for token in inflected)
        if still_fits and _says_the_same(segment, example, matched):
            is_moved = list(matched.values()) != sorted(matched.values())
            guesses = max(len(old), len(new)) - len(matched) + len(inflected) + is_moved
            yield example, Frame(0, len(new), tuple(target), matched, context=2, guesses=guesses)


def _match_stems(segment: Segment, stems: Sequence[int]) -> Matched:
    """Pair the example's tokens with the segment's, in any order, the longest runs first."""
    matched: Matched = {}
    weights = segment.neighbours.weights.tolist()
    for old, shift in common_runs(segment.query.stems.tolist(), stems, weights):
        for token in old:
            if token not in matched and token + shift not in matched.values():
                matched[token] = token + shift
    return dict(sorted(matched.items()))


def _may_become(segment: Segment, token: int, target: Sequence[Word]) -> bool:
    """Whether a form can keep its relative's translation: it has had that one, or none at all."""
    view, form = segment.corpus.view, int(segment.query.words[token])
    kept = [stand_in(word.number) for word in target if word.source == token]
    is_new = not linked_count(view, form, ANY)
    return bool(kept) and (is_new or all(linked_count(view, form, word) for word in kept))


def _says_the_same(segment: Segment, example: int, matched: Matched) -> bool:
    side = segment.corpus.source
    old, new = side.tokens(example), segment.tokens
    left_over = [token for at, token in enumerate(old) if at not in matched]
    left_over += [token for at, token in enumerate(new) if at not in matched.values()]
    # A comma may come or go with a moved phrase, but a question is not a statement.
    if any(token.kind is not Kind.WORD and token.key != "," for token in left_over):
        return False
    # Links cannot tell function words from "not" or "we", which a suffix may translate.
    articles = ARTICLES if side.language.code == "en" else ()
    if all(token.key in articles for token in left_over if token.kind is Kind.WORD):
        order = [to for at, to in matched.items() if not is_punctuation(old[at])]
        if not exchanges_roles(order):
            return True
    return can_parse(side.language) and logical_form(parse(old)) == logical_form(parse(new))
