"""Which templates a piece of a suggestion rests on."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from bkb.rules.segment import Segment
from bkb.rules.templates.agreement import Agreement, agreement_of
from bkb.rules.templates.analogies import analogies
from bkb.rules.templates.cues import Role, Text
from bkb.rules.templates.endings import endings_of
from bkb.rules.templates.learner import Template
from bkb.rules.templates.library import library_of
from bkb.store.vocabulary import ABSENT, UNKNOWN
from bkb.text.affixes import Reading

_GAP = "…"
_DECISIVE = 0.75  # a word matters if the ending's chance falls below this share without it
_MOST_WORDS = 3


class Use(NamedTuple):
    template: Template
    confidence: float
    examples: list[int]


def templates_behind(segment: Segment, tokens: Sequence[int], target: Sequence[str]) -> list[Use]:
    """For some tokens and the folded words that they became; the outermost template first."""
    library = library_of(segment.knowledge)
    for rule, templates in analogies(segment):
        words = [segment.key_of(word.number) for word in rule.target]  # type: ignore[union-attr]
        if (rule.start, rule.end - 1) == (tokens[0], tokens[-1]) and words == list(target):
            return [
                Use(template, library.confidence(template, examples).forward, examples)
                for template, examples in templates.items()
            ]
    return _ending_template(segment, tokens, target)


def _ending_template(segment: Segment, tokens: Sequence[int], target: Sequence[str]) -> list[Use]:
    """The likeliest ending among the words, with the source words that call for it."""
    model, endings = agreement_of(segment.knowledge), endings_of(segment.knowledge)
    text = model.text(segment)
    content = [token for token in tokens if text.roles[token + 1] == Role.CONTENT]
    readings = [each for each in map(endings.target.reading, target) if each.affixes]
    candidates = [(model.chance(text, *each), *each) for each in product(content, readings)]
    chance, token, reading = max(candidates, default=(0, 0, Reading("")))
    if not chance:
        return []
    kept = sorted([token, *_decisive(model, text, token, reading, chance)])
    source: list[str | int] = []
    for previous, index in zip([kept[0] - 1, *kept], kept, strict=False):
        key = segment.tokens[index].key
        source += [_GAP] * (index > previous + 1)
        source += [0, *endings.source.reading(key).affixes] if index == token else [key]
    return [Use(Template(tuple(source), (0, *reading.affixes)), chance, [])]


def _decisive(
    model: Agreement, text: Text, token: int, reading: Reading, chance: float
) -> list[int]:
    """The tokens that the chance would suffer most from losing to an unknown word."""
    chances = {}
    for other in range(len(text.words) - 2):
        if other != token and text.roles[other + 1] != Role.SIGN:
            changed = Text(text.words.copy(), text.stems.copy(), text.shapes.copy(), text.roles)
            changed.words[other + 1], changed.stems[other + 1] = UNKNOWN, ABSENT
            if text.roles[other + 1] != Role.CONTENT:
                changed.shapes[other + 1] = UNKNOWN
            chances[other] = model.chance(changed, token, reading)
    telling = (other for other, left in chances.items() if left < _DECISIVE * chance)
    return sorted(telling, key=chances.__getitem__)[:_MOST_WORDS]
