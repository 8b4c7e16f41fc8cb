"""Correcting and forgetting examples, in ways that can be undone."""

from collections.abc import Callable

from bkb.bank import Bank, Example
from bkb.text.codes import MARKER, with_visible_codes

Undo = Callable[[], None]

_MOST_RIVALS = 50  # other translations of one source


def forget(bank: Bank, example: Example) -> Undo:
    bank.forget(example.id)
    return lambda: bank.restore(example.source, example.target)


def correct(bank: Bank, example: Example, target: str) -> Undo:
    """`target` shows the example's inline codes as numbered tags."""
    for marker in set(MARKER.findall(example.source + example.target)):
        target = target.replace(with_visible_codes(marker), marker)
    was_known = any(
        (each.source, each.target) == (example.source, target)
        for _, each in bank.match(example.source, minimum=100, limit=_MOST_RIVALS)
    )
    corrected = bank.correct(example.id, example.source, target)

    def undo() -> None:
        if not was_known and bank.example(corrected):
            bank.forget(corrected)
        bank.restore(example.source, example.target)

    return undo
