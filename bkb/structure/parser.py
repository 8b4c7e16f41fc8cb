"""The English dependency parser, which is optional: spaCy's en_core_web_sm."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from bkb.errors import BkbError
from bkb.structure.sstc import ROOT, Node, Sstc
from bkb.text.languages import Language, parse_language
from bkb.text.stems import stem
from bkb.text.tokens import Kind, Token

MODEL = "en_core_web_sm"
FOLDER_VARIABLE = "BKB_PARSER"
HOW_TO_GET = (
    "Run `pip install spacy` and `bkb fetch-parser`, "
    f"or set {FOLDER_VARIABLE} to the folder of spaCy's {MODEL}."
)

# The model has never seen a placeholder, but it knows what to do with a name.
_STAND_INS = {Kind.PLACEHOLDER: "Paris", Kind.URL: "Paris"}
_BATCH = 128
_ENGLISH = parse_language("en")


class Parse(NamedTuple):
    tree: Sstc  # a node for each token, with the same number
    lemmas: list[str]


def can_parse(language: Language) -> bool:
    """Whether the parser is installed, and reads this language. It is not loaded to find out."""
    return language.code == "en" and _find_model() is not None


def parse(tokens: Sequence[Token]) -> Parse:
    return next(parse_all([tokens]))


def parse_all(sentences: Iterable[Sequence[Token]]) -> Iterator[Parse]:
    """Parse English in batches. Each sentence gets one root, on which its tags and breaks hang."""
    model = _find_model()
    if model is None:
        raise BkbError(f"This needs the English parser. {HOW_TO_GET}")
    pipeline = _load(model)
    inputs = ((_document(pipeline, tokens), tokens) for tokens in sentences)
    for document, tokens in pipeline.pipe(inputs, as_tuples=True, batch_size=_BATCH):
        yield _read(document, tokens)


def fetch_model() -> None:
    """Install the model with spaCy's own command."""
    if not find_spec("spacy"):
        raise BkbError("spaCy is not installed. Run `pip install spacy` first.")
    command = [sys.executable, "-P", "-m", "spacy", "download", MODEL]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        reason = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
        raise BkbError(
            f"spaCy could not fetch {MODEL} ({reason}). Check the connection, "
            f"or get the model another way and set {FOLDER_VARIABLE} to its folder."
        )


def _find_model() -> str | None:
    return _model_named(os.environ.get(FOLDER_VARIABLE, ""))


@cache
def _model_named(folder: str) -> str | None:
    if not folder:
        return MODEL if find_spec("spacy") and find_spec(MODEL) else None
    if not (Path(folder) / "config.cfg").is_file():
        raise BkbError(
            f"{FOLDER_VARIABLE} names {folder}, which has no config.cfg. "
            f"Name the folder of {MODEL} that holds that file, or unset it."
        )
    if not find_spec("spacy"):
        raise BkbError(f"{FOLDER_VARIABLE} needs spaCy. Run `pip install spacy`.")
    return str(Path(folder).resolve())


@cache
def _load(model: str) -> Any:
    import spacy

    try:
        return spacy.load(model, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise BkbError(f"Cannot load the parser in {model}. {HOW_TO_GET}") from error


def _document(pipeline: Any, tokens: Sequence[Token]) -> Any:
    from spacy.tokens import Doc

    words = [_STAND_INS.get(token.kind, token.text) for token in tokens if not token.kind.is_tag]
    return Doc(pipeline.vocab, words, sent_starts=[place == 0 for place in range(len(words))])


def _read(document: Any, tokens: Sequence[Token]) -> Parse:
    places = [place for place, token in enumerate(tokens) if not token.kind.is_tag]
    root = next((places[word.i] for word in document if word.head.i == word.i), 0)
    nodes = [Node(frozenset([place]), root, "PUNCT", "punct") for place in range(len(tokens))]
    lemmas = [token.key for token in tokens]
    for place, word in zip(places, document, strict=True):
        head = root if word.head.i == word.i else places[word.head.i]
        nodes[place] = Node(frozenset([place]), head, word.pos_, word.dep_)
        if tokens[place].kind is Kind.WORD:
            lemma = word.lemma_.lower()
            # The model's own lemmatizer leaves some capitalised verbs alone, such as "Opens".
            is_missed = word.pos_ == "VERB" and lemma.endswith("s")
            lemmas[place] = stem(lemma, _ENGLISH) if is_missed else lemma
    if nodes:
        nodes[root] = nodes[root]._replace(head=ROOT)
    return Parse(Sstc(tokens, nodes), lemmas)
