"""The door to drafts, and to the evidence that ghost text is made from."""

from collections.abc import Iterator, Mapping
from itertools import islice

from bkb.machine.hypothesis import Consult, no_model
from bkb.rules.knowledge import Knowledge
from bkb.rules.rule import RuleKind
from bkb.search.query import Context
from bkb.translate.decoding.features import weight_vector
from bkb.translate.evidence import Evidence, Setting
from bkb.translate.ghost import ghost_text
from bkb.translate.suggestion import Suggestion

_ANYWHERE = Context()


class Translator:
    def __init__(
        self,
        knowledge: Knowledge,
        weights: Mapping[str, float] | None = None,
        consult: Consult = no_model,
    ) -> None:
        self.knowledge = knowledge
        self._consult = consult
        self.weights = weight_vector(weights or {})

    def translate(
        self,
        source: str,
        *,
        alternatives: int = 1,
        without: frozenset[RuleKind] = frozenset(),
        context: Context = _ANYWHERE,
    ) -> list[Suggestion]:
        evidence = self.evidence(source, without=without, context=context)
        return list(islice(evidence.suggestions(), alternatives))

    def evidence(
        self,
        source: str,
        *,
        without: frozenset[RuleKind] = frozenset(),
        context: Context = _ANYWHERE,
    ) -> Evidence:
        """It works each thing out only when it is asked for."""
        consult = no_model if RuleKind.MACHINE in without else self._consult
        return Evidence(self.knowledge, source, Setting(self.weights, without, context, consult))


def preparation(evidence: Evidence) -> Iterator[object]:
    """The work for a segment's first key, in steps of about equal length."""
    if evidence.parts:
        first = evidence.of_part(0)
        yield first.rules
        yield first.decoded
        yield first.predictor
        yield ghost_text(evidence, "")
