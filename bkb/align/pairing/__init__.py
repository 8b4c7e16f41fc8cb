"""Pair the sentences of a document with those of its translation."""

from bkb.align.pairing.clues import Lexicon
from bkb.align.pairing.passes import Bead, Sentence, pair_prose, pair_sentences, sentences_of

__all__ = ["Bead", "Lexicon", "Sentence", "pair_prose", "pair_sentences", "sentences_of"]
