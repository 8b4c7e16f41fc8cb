"""English inflection."""

import re
from collections.abc import Iterator

from bkb.text.affixes import Affixes, IsWord, Reading

DETERMINERS = frozenset("a an the my your his her its our their".split())
WORDS_OF_GRAMMAR = frozenset(
    """i you he she it we they me him us them 's i'm i'll i've i'd
    you're you'll you've you'd we're we'll we've we'd they're they'll they've he'll she'll it'll
    am is are was were be been being do does did have has had will would can could may might must
    shall should let not never isn't aren't wasn't weren't don't doesn't didn't haven't hasn't
    won't wouldn't can't cannot couldn't shouldn't of to in on at by for from with without into
    within as than about after before between through and or but if when while that which where
    what who how why there please""".split()
)

_REGULAR = {"-S": "s", "-PAST": "ed", "-PROG": "ing", "-ER": "er", "-EST": "est"}
_AUXILIARIES = {"be", "have", "do"}  # their forms are words of grammar, and are left whole
_IRREGULAR_VERBS = """
    become/became begin/began/begun bind/bound break/broke/broken bring/brought build/built
    buy/bought catch/caught choose/chose/chosen come/came draw/drew/drawn drink/drank/drunk
    drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found
    fly/flew/flown forget/forgot/forgotten freeze/froze/frozen get/got/gotten give/gave/given
    go/went/gone grow/grew/grown hear/heard hide/hid/hidden hold/held keep/kept know/knew/known
    lead/led leave/left lend/lent lose/lost make/made mean/meant meet/met pay/paid ride/rode/ridden
    ring/rang/rung run/ran say/said see/saw/seen sell/sold send/sent shoot/shot show/showed/shown
    sing/sang/sung sit/sat sleep/slept speak/spoke/spoken spend/spent stand/stood steal/stole/stolen
    swim/swam/swum take/took/taken teach/taught tell/told think/thought throw/threw/thrown
    understand/understood wake/woke/woken wear/wore/worn win/won write/wrote/written
    cut/cut hit/hit hurt/hurt let/let put/put quit/quit read/read set/set shut/shut split/split"""
_IRREGULAR_PLURALS = """
    child/children foot/feet tooth/teeth mouse/mice woman/women man/men knife/knives wife/wives
    half/halves shelf/shelves axis/axes analysis/analyses matrix/matrices criterion/criteria"""
_IRREGULAR = {
    (stem, affix): form
    for table, affixes in ((_IRREGULAR_VERBS, ("-PAST", "-DONE")), (_IRREGULAR_PLURALS, ("-S",)))
    for stem, *forms in (entry.split("/") for entry in table.split())
    for affix, form in zip(affixes, forms, strict=False)
}
_DOUBLES_ITS_END = re.compile(
    r"(?:[^aeiou]*|qu)[aeiou][bdgklmnprt]|(?:sub|per|o|ad|com|trans)mit|(?:re|pre|trans)fer"
    r"|(?:re|un)(?:set|zip|map|run)|begin|control|embed|forget|format|occur|overlap|program"
)
_TAKES_ES = re.compile(r".*(?:[sxz]|[cs]h)|go|echo|hero")
_ENDS_IN_CONSONANT_Y = re.compile(r".*[^aeiou]y")


def join(stem: str, affixes: Affixes) -> str | None:
    if len(affixes) != 1:
        return None
    if irregular := _IRREGULAR.get((stem, affixes[0])):
        return irregular
    ending = _REGULAR.get(affixes[0])
    return ending and _before(ending, stem) + ending


def guesses(word: str, lemma: str, _: IsWord) -> Iterator[Reading]:
    if word != lemma and lemma not in _AUXILIARIES:
        yield from (Reading(lemma, (affix,)) for affix in (*_REGULAR, "-DONE"))


def _before(ending: str, stem: str) -> str:
    if ending != "ing" and _ENDS_IN_CONSONANT_Y.fullmatch(stem):
        return stem[:-1] + ("ie" if ending == "s" else "i")
    if ending == "s":
        return stem + "e" if _TAKES_ES.fullmatch(stem) else stem
    if ending == "ing" and stem.endswith(("ie", "ee")):
        return stem if stem.endswith("ee") else stem[:-2] + "y"
    return stem + stem[-1] if _DOUBLES_ITS_END.fullmatch(stem) else stem.removesuffix("e")
