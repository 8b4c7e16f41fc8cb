"""All that the sources of rules draw on, for one direction of one bank."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from bkb.align.words import LinkModel
from bkb.kernels import Array, Floats
from bkb.store.corpus import Corpus
from bkb.store.decisions import Structure
from bkb.text.tokens import Token

Derived = TypeVar("Derived")

_GROWTH = 1.1


@dataclass(frozen=True, eq=False)
class Knowledge:
    corpus: Corpus
    link_model: LinkModel  # always in the bank's own direction
    folder: Path | None = None  # for what is mined outside a build
    # What the translator made of a source and its target, in the bank's own direction.
    structure_of: Callable[[str, str], Structure | None] = lambda _source, _target: None
    models: dict[str, Array] = field(default_factory=dict)  # see `fitted`
    _derived: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False)
    _sizes: dict[Callable[..., Any], int] = field(default_factory=dict, init=False)

    def derived(self, make: Callable[["Knowledge"], Derived]) -> Derived:
        """What `make` gives, made once. It must allow for examples being added and hidden."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(Derived, self._derived[make])

    def correction(self, source: str, target: str) -> Structure | None:
        """The links and heads that the translator has given a pair, if they have."""
        if not self.corpus.view.is_reversed:
            return self.structure_of(source, target)
        structure = self.structure_of(target, source)
        return structure and structure.reversed()

    def habit(self, read: Callable[[Corpus], Derived]) -> Derived:
        """What `read` finds in the corpus at large. It is read again as the corpus grows."""
        if self._has_outgrown(read) or read not in self._derived:
            self._derived[read] = read(self.corpus)
        return cast(Derived, self._derived[read])

    def fitted(self, fit: Callable[["Knowledge"], Floats]) -> Floats:
        """A model that takes a while to fit. A build saves `models`, to have it at once."""
        if self._has_outgrown(fit) or fit.__name__ not in self.models:
            self.models[fit.__name__] = fit(self)
        return self.models[fit.__name__]

    def link_scores(self, source: Sequence[Token], target: Sequence[Token]) -> Floats:
        """How likely each source token is to translate each target token."""
        if self.corpus.view.is_reversed:
            return self.link_model.scores(target, source).T.copy()
        return self.link_model.scores(source, target)

    def _has_outgrown(self, made: Callable[..., Any]) -> bool:
        size = len(self.corpus)
        if has_grown := size > self._sizes.setdefault(made, size) * _GROWTH:
            self._sizes[made] = size
        return has_grown
