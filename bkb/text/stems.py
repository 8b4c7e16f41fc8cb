"""What the inflected forms of a word have in common."""

from functools import cache, lru_cache

from simplemma import Lemmatizer
from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries import TrieDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from bkb.text.languages import Language

# The Malay dictionary knows few verbs with prefixes; the Indonesian one knows most.
_DICTIONARIES = {"ms": ("ms", "id"), "no": ("nb",), "sr": ("hbs",), "hr": ("hbs",), "bs": ("hbs",)}


@lru_cache(maxsize=2**16)
def stem(key: str, language: Language) -> str:
    """The folded lemma of a token's key, or the key itself where none is known."""
    if not key[:1].isalpha():
        return key
    if "+" in key or not has_dictionary(language):
        return key.partition("+")[0]  # as in gel+PAST+1SG
    return language.fold(_lemmatizer().lemmatize(key, _dictionaries(language)))


def has_dictionary(language: Language) -> bool:
    return _dictionaries(language)[0] in SUPPORTED_LANGUAGES


def _dictionaries(language: Language) -> tuple[str, ...]:
    return _DICTIONARIES.get(language.code, (language.code,))


@cache
def _lemmatizer() -> Lemmatizer:
    """A dictionary takes seconds to unpack, so it is kept as a trie in the user's cache folder."""
    strategy = DefaultStrategy(dictionary_factory=TrieDictionaryFactory())
    return Lemmatizer(cache_max_size=0, lemmatization_strategy=strategy)
