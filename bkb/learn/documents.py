"""Documents and their translations as a source of examples: found by name, paired by sentence."""

import glob
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bkb.align.pairing import Lexicon, pair_prose
from bkb.formats.fitness import vetted
from bkb.formats.locales import language_of_plain_code
from bkb.formats.prose import Prose, is_prose
from bkb.formats.prose_inline import codes_of
from bkb.formats.units import Reading, Skipped, Unit
from bkb.search.lexicon import partners
from bkb.store.corpus import Corpus
from bkb.store.vocabulary import ABSENT
from bkb.text.languages import Language, LanguagePair, parse_language

NO_COUNTERPART = "no counterpart in the other document"

# After a dot, a code may be spelt as zh-cn; elsewhere only as zh-CN, or go-to-de would be Tongan.
_CODE_IN_STEM = re.compile(
    r"(?:^|(?<=[._-]))((?<=\.)[a-z]{2,3}[-_][a-z]{2,4}|[a-z]{2,3}(?:[-_][A-Z][A-Za-z]{1,3}){0,2})$"
)
_UNMARKED = parse_language("en")


class DocumentPair(NamedTuple):
    source: Path
    target: Path


class _Name(NamedTuple):
    """A path, as what stands before and after a language's code in it."""

    before: str
    after: str

    @property
    def unmarked(self) -> Path | None:
        """README.md for README.de.md or README-de.md; but how.md is no original of how-to.md."""
        stem = Path(self.before).name
        is_marked = stem.endswith(".") or (stem.isupper() and stem.endswith(("-", "_")))
        return Path(self.before[:-1] + self.after) if is_marked else None


def find_document_pairs(paths: Iterable[Path], languages: LanguagePair) -> list[DocumentPair]:
    """Those of the paths that differ only in language: guide.en.md and guide.de.md, en/ and de/."""
    pairs = []
    for family in _families(paths):
        source = languages.source.closest(set(family) - {languages.target})
        target = languages.target.closest(set(family) - {source})
        if source and target:
            pairs.append(DocumentPair(family[source], family[target]))
    return pairs


def document_languages(paths: Iterable[Path], source: Language | None) -> list[LanguagePair]:
    """The pairs that the names of documents show. Unless told otherwise, they are from English."""
    source = source or _UNMARKED
    translated = (family for family in _families(paths) if source.closest(family))
    targets = (each for family in translated for each in family if not each.is_like(source))
    return [LanguagePair(source, target) for target in dict.fromkeys(targets)]


def language_in_name(path: Path) -> Language | None:
    """The language that a document's name gives, or else the nearest folder's."""
    return next((language for _, language in _names(path)), None)


def find_source(path: Path, language: Language | None = None) -> tuple[Path, Language] | None:
    """The document on disk that `path` translates. Unless told otherwise, it is in English."""
    for name, own in _names(path):
        beside = map(Path, glob.glob(f"{glob.escape(name.before)}*{glob.escape(name.after)}"))  # noqa: PTH207
        unmarked = [name.unmarked] if name.unmarked and name.unmarked.is_file() else []
        languages = LanguagePair(language or _UNMARKED, own)
        for pair in find_document_pairs([path, *beside, *unmarked], languages):
            if pair.target == path:
                return pair.source, languages.source
    return None


def read_document_pair(
    pair: DocumentPair, languages: LanguagePair, lexicon: Lexicon | None = None
) -> Reading:
    """The sentences that translate each other. Lines are those of the translation."""
    source, target = map(Prose.load, pair, languages)
    return vetted(_units(source, target, lexicon), languages)


def translations_of(corpus: Corpus, key: str) -> dict[str, float]:
    """With a corpus bound to it, this is a `Lexicon`."""
    word = corpus.source.vocabulary.keys.find(key)
    if word == ABSENT:
        return {}
    found, keys = partners(corpus.view, np.array([word], np.int32)), corpus.target.vocabulary.keys
    return {keys[word]: float(share) for word, share in zip(found.words, found.shares, strict=True)}


def _families(paths: Iterable[Path]) -> Iterable[dict[Language, Path]]:
    """The documents whose paths differ only in language."""
    documents = set(filter(is_prose, paths))
    families: dict[_Name, dict[Language, Path]] = defaultdict(dict)
    for path in sorted(documents):
        for name, language in _names(path):
            families[name][language] = path
            if name.unmarked and name.unmarked in documents:
                families[name].setdefault(_UNMARKED, name.unmarked)
    return families.values()


def _units(source: Prose, target: Prose, lexicon: Lexicon | None) -> Reading:
    done, line = 0, 1
    for bead in pair_prose(source, target, lexicon):
        original = source.inline(*source.span(bead.source))
        translation = target.inline(*target.span(bead.target), original)
        line = target.line_at(translation.passage.start)
        yield from [Skipped(line, NO_COUNTERPART)] * (bead.source.start - done)
        codes = codes_of(original, translation)
        yield Unit(original.passage.text, translation.passage.text, line, codes=codes)
        done = bead.source.stop
    yield from [Skipped(line, NO_COUNTERPART)] * (len(source) - done)


def _names(path: Path) -> Iterator[tuple[_Name, Language]]:
    """Each place where a path names a language: the end of its stem, then its folders."""
    whole = str(path)
    found = _CODE_IN_STEM.search(path.stem)
    if found and (language := language_of_plain_code(found[1])):
        yield _Name(whole.removesuffix(found[1] + path.suffix), path.suffix), language
    for folder in path.parents:
        if language := language_of_plain_code(folder.name):
            before = str(folder).removesuffix(folder.name)
            yield _Name(before, whole[len(str(folder)) :]), language
