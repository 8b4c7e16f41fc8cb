"""Bank, the one door to the engine, and the types that go in and out of it."""

from bkb.bank.bank import Bank
from bkb.bank.lookups import Hit, Match, TermMatch, Translation, WordLink
from bkb.bank.patterns import VerbPattern
from bkb.bank.reader import Reader, Size
from bkb.bank.templates import LearnedTemplate
from bkb.learn.patterns import BilingualPhrase
from bkb.learn.plan import Order
from bkb.learn.process import BuildCancelledError, BuildProcess
from bkb.learn.progress import Progress, Report, SourceReport, Stage
from bkb.learn.workspace import Workspace
from bkb.rules.rule import RuleKind
from bkb.search.query import Context
from bkb.store.corpus import Standing
from bkb.store.decisions import Place, Structure
from bkb.store.examples import Example
from bkb.structure.analysis import Analysis
from bkb.translate.suggestion import Piece, Suggestion

__all__ = [
    "Analysis",
    "Bank",
    "BilingualPhrase",
    "BuildCancelledError",
    "BuildProcess",
    "Context",
    "Example",
    "Hit",
    "LearnedTemplate",
    "Match",
    "Order",
    "Piece",
    "Place",
    "Progress",
    "Reader",
    "Report",
    "RuleKind",
    "Size",
    "SourceReport",
    "Stage",
    "Standing",
    "Structure",
    "Suggestion",
    "TermMatch",
    "Translation",
    "VerbPattern",
    "WordLink",
    "Workspace",
]
