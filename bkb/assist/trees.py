"""The editor of an example's synchronous SSTC: its picture, and corrections to it."""

from dataclasses import dataclass

from bkb.assist.drafting import LEAST_MATCH
from bkb.assist.job import Spot
from bkb.assist.workbench import origin
from bkb.bank import Bank, Example, Structure
from bkb.errors import BkbError
from bkb.formats import Side
from bkb.structure.drawing import as_svg
from bkb.structure.synchronous import SynchronousSstc
from bkb.text.tokens import Token
from bkb.translate.suggestion import Span


@dataclass(frozen=True)
class Trees:
    id: int
    origin: str
    svg: str


def closest_example(bank: Bank, spot: Spot) -> Example:
    source = spot.segment.source.text
    for match in bank.match(source, minimum=LEAST_MATCH, limit=1, context=spot.context):
        return match.example
    raise BkbError("No example is close to this segment. Confirm it to see its own trees.")


def draw(bank: Bank, example: Example) -> Trees:
    return Trees(example.id, origin(example), as_svg(_trees(bank, example)))


def toggle_link(bank: Bank, example: Example, source: int, target: int) -> None:
    """Link two words, given by position, or part them if they are linked."""
    trees, structure = _trees(bank, example), _structure(bank, example)
    link = _span(_word(trees, Side.SOURCE, source)), _span(_word(trees, Side.TARGET, target))
    links = sorted({*structure.links} ^ {link})
    bank.correct_structure(example.source, example.target, structure._replace(links=links))


def hang(bank: Bank, example: Example, side: Side, word: int, head: int | None) -> None:
    """Move a word below another, or to the top of its tree."""
    trees, structure = _trees(bank, example), _structure(bank, example)
    move = _word(trees, side, word).start, None if head is None else _word(trees, side, head).start
    if side is Side.SOURCE:
        structure = structure._replace(source_heads=[*structure.source_heads, move])
    else:
        structure = structure._replace(target_heads=[*structure.target_heads, move])
    bank.correct_structure(example.source, example.target, structure)


def _trees(bank: Bank, example: Example) -> SynchronousSstc:
    return bank.structure(example.source, example.target).trees


def _structure(bank: Bank, example: Example) -> Structure:
    """The corrections so far. The first one starts from the links that are on show."""
    if corrected := bank.correction(example.source, example.target):
        return corrected
    trees = _trees(bank, example)
    sources, targets = trees.source.tokens, trees.target.tokens
    return Structure([(_span(sources[k.source]), _span(targets[k.target])) for k in trees.links])


def _word(trees: SynchronousSstc, side: Side, position: int) -> Token:
    tokens = (trees.source if side is Side.SOURCE else trees.target).tokens
    if position not in range(len(tokens)):
        raise BkbError(f"The {side} has no word {position}.")
    return tokens[position]


def _span(token: Token) -> Span:
    return token.start, token.end
