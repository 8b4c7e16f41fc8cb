"""Examples that say what a segment says, in another order, inflection or function words."""

from collections.abc import Iterator, Sequence

from bkb.align.itg_singletons import is_punctuation
from bkb.rules.frames import Frame, common_runs
from bkb.rules.segment import Segment
from bkb.search.lexicon import forward
from bkb.store.vocabulary import BOUNDARY
from bkb.structure.logical_form import exchanges_roles, logical_form
from bkb.structure.parser import can_parse, parse
from bkb.text.tokens import Kind

_MOST_COMPARED = 3
_MOST_DIFFERENT = 5  # words; with more, it is not worth a parse
_OFTEN_UNLINKED = 0.3


def paraphrase_frames(segment: Segment, examples: Sequence[int]) -> Iterator[tuple[int, Frame]]:
    """The whole target of each close example that has the segment's logical form."""
    side = segment.corpus.source
    for example in examples[:_MOST_COMPARED]:
        stems = side.view.stem_of[side.view.words[side.places(example)]].tolist()
        if len(set(stems) ^ set(segment.query.stems.tolist())) > _MOST_DIFFERENT:
            continue
        matched = _match_stems(segment, stems)
        if _says_the_same(segment, example, matched):
            target = tuple(segment.target_words(example, matched))
            yield example, Frame(0, len(segment), target, matched)


def _match_stems(segment: Segment, stems: Sequence[int]) -> dict[int, int]:
    """Pair the example's tokens with the segment's, in any order, the longest runs first."""
    matched: dict[int, int] = {}
    weights = segment.neighbours.weights.tolist()
    for old, shift in common_runs(segment.query.stems.tolist(), stems, weights):
        for token in old:
            if token not in matched and token + shift not in matched.values():
                matched[token] = token + shift
    return matched


def _says_the_same(segment: Segment, example: int, matched: dict[int, int]) -> bool:
    side = segment.corpus.source
    old, new = side.tokens(example), segment.tokens
    left_over = [token for at, token in enumerate(old) if at not in matched]
    left_over += [token for at, token in enumerate(new) if at not in matched.values()]
    # A comma may come or go with a moved phrase, but a question is not a statement.
    if any(token.kind is not Kind.WORD and token.key != "," for token in left_over):
        return False
    if can_parse(side.language):
        return logical_form(parse(old)) == logical_form(parse(new))
    words = side.vocabulary.words(token for token in left_over if token.kind is Kind.WORD)
    view = segment.corpus.view
    if any(forward(view, word, BOUNDARY) < _OFTEN_UNLINKED for word in words.tolist()):
        return False
    return not exchanges_roles(
        [matched[at] for at in sorted(matched) if not is_punctuation(old[at])]
    )
