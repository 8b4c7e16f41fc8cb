"""What serves one direction of one generation, and the segments that it has prepared."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from bkb.bank.machines import Machines
from bkb.rules.knowledge import Knowledge
from bkb.rules.rule import RuleKind
from bkb.search.query import Context

if TYPE_CHECKING:  # matches and searches do without these
    from bkb.translate.evidence import Evidence
    from bkb.translate.translator import Translator

_PREPARED_SEGMENTS = 4  # each holds a few megabytes


class Task(NamedTuple):
    """A segment, and how it is to be translated."""

    source: str
    without: frozenset[RuleKind]
    context: Context


class Work(NamedTuple):
    evidence: "Evidence"
    steps: Iterator[object]  # what is left to do before the first key


class Direction:
    def __init__(
        self, knowledge: Knowledge, machines: Machines, weights: Mapping[str, float] | None = None
    ) -> None:
        self.knowledge = knowledge
        self._consult = partial(machines.consult, knowledge.corpus.languages)
        self._weights = weights
        self._begun: dict[Task, Work] = {}  # the least lately used first

    @cached_property
    def translator(self) -> "Translator":
        from bkb.translate.translator import Translator

        return Translator(self.knowledge, self._weights, self._consult)

    def work_on(self, task: Task) -> Work:
        work = self._begun.pop(task) if task in self._begun else self._begin(task)
        self._begun[task] = work
        if len(self._begun) > _PREPARED_SEGMENTS:
            del self._begun[next(iter(self._begun))]
        return work

    def evidence_at_hand(self, task: Task) -> "Evidence | None":
        return self._begun[task].evidence if task in self._begun else None

    def forget_evidence(self) -> None:
        self._begun.clear()

    def _begin(self, task: Task) -> Work:
        from bkb.translate.translator import preparation

        evidence = self.translator.evidence(task.source, without=task.without, context=task.context)
        return Work(evidence, preparation(evidence))
