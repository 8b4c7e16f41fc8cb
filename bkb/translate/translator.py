"""The door to drafts, and to the evidence that ghost text is made from."""

from collections.abc import Mapping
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
        return list(islice(self.unprepared(source, without, context).suggestions(), alternatives))

    def evidence(
        self,
        source: str,
        *,
        without: frozenset[RuleKind] = frozenset(),
        context: Context = _ANYWHERE,
    ) -> Evidence:
        """Do the work for a segment's first key ahead of time."""
        evidence = self.unprepared(source, without, context)
        if evidence.parts:
            evidence.of_part(0).predictor  # noqa: B018
            ghost_text(evidence, "")
        return evidence

    def unprepared(
        self, source: str, without: frozenset[RuleKind] = frozenset(), context: Context = _ANYWHERE
    ) -> Evidence:
        """Evidence that works each thing out only when it is asked for."""
        consult = no_model if RuleKind.MACHINE in without else self._consult
        return Evidence(self.knowledge, source, Setting(self.weights, without, context, consult))
