"""An example-based translation assistant."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bkb.bank import Bank

__all__ = ["Bank"]


def __getattr__(name: str) -> object:
    """Load the engine only when it is asked for, so that `bkb --help` is instant."""
    if name == "Bank":
        from bkb.bank import Bank

        return Bank
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
