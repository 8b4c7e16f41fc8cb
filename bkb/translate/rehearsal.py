"""A dry run of drafting and ghost text, which has their kernels compiled or loaded."""

from bkb.align.links import Link
from bkb.align.words import LinkModel
from bkb.rules.knowledge import Knowledge
from bkb.store.corpus import Corpus, Entry
from bkb.text.languages import LanguagePair
from bkb.translate.ghost import ghost_text
from bkb.translate.translator import Translator


def rehearse(languages: LanguagePair) -> None:
    corpus = Corpus(languages)
    corpus.add([Entry(0, "first second", "third fourth")], [[Link(0, 0, 1), Link(1, 1, 1)]])
    evidence = Translator(Knowledge(corpus, LinkModel(languages))).evidence("first fifth")
    for typed in "", "third fo":
        ghost_text(evidence, typed)
