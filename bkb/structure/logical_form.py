"""A sentence's content words and their relations, whatever their order and inflection."""

from collections.abc import Sequence
from itertools import combinations

from bkb.structure.parser import Parse
from bkb.structure.sstc import ROOT

LogicalForm = list[tuple[str, str, str]]  # sorted: a head's lemma, a relation, a dependent's lemma

ARTICLES = {"the", "a", "an"}

_FUNCTION_RELATIONS = {"punct", "case", "auxpass", "agent", "expl"}
_FUNCTION_WORDS = {"det": ARTICLES, "aux": {"be", "do", "have", "to"}, "mark": {"that"}}
# What a passive, a possessive or a compound says in another way.
_ROLES = {
    "nsubjpass": "dobj",
    "agent by": "nsubj",
    "dative to": "dative",
    "prep to": "dative",
    "prep of": "compound",
    "poss": "compound",
}


def logical_form(parse: Parse) -> LogicalForm:
    """The same for "The man picked up the balls" and "The ball is picked up by a man"."""
    nodes, lemmas = parse.tree.nodes, parse.lemmas
    form = []
    for word, (_, head, _, relation) in enumerate(nodes):
        if _is_function_word(parse, word):
            continue
        while head != ROOT and _is_function_word(parse, head):
            head, relation = nodes[head].head, f"{nodes[head].relation} {lemmas[head]}"
        form.append(
            ("" if head == ROOT else lemmas[head], _ROLES.get(relation, relation), lemmas[word])
        )
    return sorted(form)


def exchanges_roles(order: Sequence[int]) -> bool:
    """Whether a reordering makes two words change places around a third.

    With no parse, that is the sign of other relations: "text to table" is not "table to text",
    whereas a phrase that merely moves keeps its role.
    """
    return any(first > second > third for first, second, third in combinations(order, 3))


def _is_function_word(parse: Parse, word: int) -> bool:
    _, _, category, relation = parse.tree.nodes[word]
    if relation in ("prep", "dative"):
        return category == "ADP" and bool(parse.tree.children[word])
    return relation in _FUNCTION_RELATIONS or parse.lemmas[word] in _FUNCTION_WORDS.get(
        relation, ()
    )
