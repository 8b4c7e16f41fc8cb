"""The grammar patterns of English verbs, such as "provide N with N" and "want to V"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bkb.structure.parser import Parse
from bkb.structure.sstc import Sstc, as_range

NOUN, VERB, GERUND, ADJECTIVE, CLAUSE = SLOTS = "N", "V", "V-ing", "ADJ", "CLAUSE"

_MOST_SLOTS = 2
_OBJECTS = {"dobj", "dative", "attr", "pobj", "oprd", "acomp"}
_CLAUSES = {"xcomp", "ccomp", "advcl"}
_MODIFIERS = {"amod", "compound", "prep"}  # "the following", "depending on"


class Part(NamedTuple):
    symbol: str  # one of SLOTS, or else a word of the pattern itself
    words: range

    @property
    def is_slot(self) -> bool:
        return self.symbol in SLOTS


class VerbPhrase(NamedTuple):
    """A pattern in a sentence. Its parts follow each other, and the first is the verb."""

    verb: str  # the lemma
    parts: tuple[Part, ...]

    @property
    def pattern(self) -> str:
        return " ".join(part.symbol for part in self.parts)

    @property
    def words(self) -> range:
        return range(self.parts[0].words.start, self.parts[-1].words.stop)


def verb_phrases(parse: Parse) -> Iterator[VerbPhrase]:
    """Each verb with the complements that directly follow it, if it has any."""
    tree = parse.tree
    for verb, node in enumerate(tree.nodes):
        if node.category != "VERB" or node.relation in _MODIFIERS:
            continue
        parts = [_verb(parse, verb)]
        for child in (child for child in tree.children[verb] if child > verb):
            added = _complement(tree, child)
            slots = sum(part.is_slot for part in parts + added)
            if slots > _MOST_SLOTS or not _follow(parts[-1], added):
                break
            parts += added
        if any(part.is_slot for part in parts):
            yield VerbPhrase(parse.lemmas[verb], tuple(parts))


def _verb(parse: Parse, verb: int) -> Part:
    """A passive has patterns of its own: "be applied to N"."""
    tree, key = parse.tree, parse.tree.tokens[verb].key
    is_participle = key != parse.lemmas[verb] and not key.endswith("ing")
    is_reduced = tree.nodes[verb].relation == "acl" and is_participle
    is_passive = is_reduced or _child(tree, verb, "auxpass") is not None
    return Part(f"be {key}" if is_passive else parse.lemmas[verb], range(verb, verb + 1))


def _complement(tree: Sstc, word: int) -> list[Part]:
    _, _, category, relation = tree.nodes[word]
    if relation == "prt":
        return [_literal(tree, word)]
    if relation in ("prep", "agent") or (relation, category) == ("dative", "ADP"):
        if (noun := _child(tree, word, "pobj")) is not None:
            return [_literal(tree, word), Part(NOUN, _subtree(tree, noun))]
        gerund = _child(tree, word, "pcomp")
        if gerund is not None and tree.tokens[gerund].key.endswith("ing"):
            return [_literal(tree, word), Part(GERUND, _subtree(tree, gerund))]
    elif relation in _OBJECTS:
        return [Part(ADJECTIVE if category == "ADJ" else NOUN, _subtree(tree, word))]
    elif relation in _CLAUSES:
        return _clause(tree, word)
    return []


def _clause(tree: Sstc, verb: int) -> list[Part]:
    """One of "to V", "N to V", "V-ing" and "that CLAUSE"."""
    whole, relation = _subtree(tree, verb), tree.nodes[verb].relation
    marker = _child(tree, verb, "mark", "aux")
    key = "" if marker is None else tree.tokens[marker].key
    if marker is not None and (key == "to" or (key in ("that", "whether") and relation == "ccomp")):
        subject = [Part(NOUN, range(whole.start, marker))] if marker > whole.start else []
        rest = Part(VERB if key == "to" else CLAUSE, range(marker + 1, whole.stop))
        return [*subject, _literal(tree, marker), rest]
    if relation == "xcomp" and tree.tokens[verb].key.endswith("ing"):
        return [Part(GERUND, whole)]
    return []


def _follow(last: Part, added: Sequence[Part]) -> bool:
    """Whether there are parts, none empty, with nothing before or between them."""
    pairs = zip([last, *added], added, strict=False)
    return bool(added) and all(b.words and a.words.stop == b.words.start for a, b in pairs)


def _literal(tree: Sstc, word: int) -> Part:
    return Part(tree.tokens[word].key, range(word, word + 1))


def _subtree(tree: Sstc, word: int) -> range:
    """Without a final comma or full stop."""
    span = as_range(tree.strees[word]) or range(0)
    return span[:-1] if span and tree.tokens[span[-1]].key in ",.;:" else span


def _child(tree: Sstc, word: int, *relations: str) -> int | None:
    children = tree.children[word]
    return next((child for child in children if tree.nodes[child].relation in relations), None)
