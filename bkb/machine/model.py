"""Translate with a converted model."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from bkb.machine.disguise import Disguise, Span
from bkb.machine.hypothesis import BEAM, Hypotheses, Hypothesis, Request
from bkb.machine.installing import CONFIG
from bkb.machine.prompts import marian_prompt, t5_prompt
from bkb.text.languages import LanguagePair
from bkb.text.sentences import split_sentences
from bkb.text.tokens import Kind, Token, tokenize

_SAMPLING = {"beam_size": 1, "num_hypotheses": 8, "sampling_topk": 10, "sampling_temperature": 1.3}
_ALTERNATIVES = {
    "beam_size": 1,
    "num_hypotheses": 8,
    "return_alternatives": True,
    "length_penalty": 0,
}
_AHEAD = 5  # pieces of a continuation
_GROWTH = 3  # a translation with this many times the source's pieces is running in circles
_MOST_THREADS = 4
_LONGEST = 400  # pieces of a sentence; models are not made for more
_END, _UNKNOWN, _SPACE = "</s>", "<unk>", "▁"
_GARBLED = "\x1a"  # stands for what the model cannot write


class _Sentence(NamedTuple):
    disguise: Disguise
    pieces: list[str]  # all that the model reads
    reads: NDArray[np.float32]  # by source token and piece: 1 where they overlap


class Model:
    def __init__(self, folder: Path, languages: LanguagePair) -> None:
        self._languages = languages
        if (folder / "spiece.model").exists():
            self._source = self._target = _cutter(folder / "spiece.model")
            self._prompt = _cut(self._source, t5_prompt(folder, languages))[0]
        else:
            self._source, self._target = (
                _cutter(folder / f"{side}.spm") for side in ("source", "target")
            )
            self._prompt = marian_prompt(folder, languages)
        adds_end = json.loads((folder / CONFIG).read_bytes()).get("add_source_eos")
        self._ending = [] if adds_end else [_END]
        threads = min(max((os.cpu_count() or 1) // 2, 1), _MOST_THREADS)
        self._translator = ctranslate2.Translator(
            str(folder), compute_type="int8", intra_threads=threads
        )

    def answer(self, request: Request) -> Hypotheses:
        """Sentence by sentence, since these models tend to drop all but one."""
        source = tokenize(request.source, self._languages.source)
        disguise = Disguise(source, self._can_read)
        spans = split_sentences(request.source, self._languages.source)
        sentences = [each for span in spans if (each := self._sentence(disguise, source, span))]
        if sentences and request.typed:
            return self._continuations(sentences, request.typed)
        return tuple(map(_joined, zip(*map(self._translations, sentences), strict=False)))

    def _can_read(self, text: str) -> bool:
        return self._source.unk_id() not in self._source.encode(text)

    def _sentence(self, disguise: Disguise, source: list[Token], span: Span) -> _Sentence | None:
        own = [index for index, token in enumerate(source) if token.start in range(*span)]
        text, places = disguise.text([source[index] for index in own])
        pieces, offsets = _cut(self._source, text)
        if not any(map(str.isalpha, text)) or len(pieces) > _LONGEST:
            return None
        whole = self._prompt + pieces + self._ending
        reads = np.zeros((len(source), len(whole)), np.float32)
        reads[own, len(self._prompt) : len(self._prompt) + len(pieces)] = _overlaps(places, offsets)
        return _Sentence(disguise, whole, reads)

    def _translations(self, sentence: _Sentence) -> Hypotheses:
        """The best by beam search; and then random ones, which differ far more among themselves."""
        longest = min(_GROWTH * len(sentence.pieces), _LONGEST)
        best = self._search(sentence, [], longest, beam_size=BEAM, num_hypotheses=BEAM)
        ctranslate2.set_random_seed(1)
        return best + self._search(sentence, [], longest, **_SAMPLING)

    def _continuations(self, sentences: list[_Sentence], typed: str) -> Hypotheses:
        """A few words on from each of the likeliest next pieces, in the sentence being typed."""
        language = self._languages.target
        # A capital letter after the typed words shows whether their last sentence is finished.
        starts = [start for start, _ in split_sentences(f"{typed} A", language)][: len(sentences)]
        sentence = sentences[len(starts) - 1]
        text, _ = sentence.disguise.text(tokenize(typed[starts[-1] :], language))
        prefix = _cut(self._target, text)[0]
        if len(prefix) > _LONGEST:
            return ()
        return self._search(sentence, prefix, len(prefix) + _AHEAD, **_ALTERNATIVES)

    def _search(
        self, sentence: _Sentence, prefix: list[str], longest: int, **options: object
    ) -> Hypotheses:
        (result,) = self._translator.translate_batch(
            [sentence.pieces],
            [prefix],
            max_decoding_length=longest,
            return_scores=True,
            return_attention=True,
            **options,
        )
        found = zip(result.hypotheses, result.attention, result.scores, strict=True)
        return tuple(
            self._hypothesis(sentence, pieces[len(prefix) :], rows[len(prefix) :], score)
            for pieces, rows, score in found
        )

    def _hypothesis(
        self, sentence: _Sentence, pieces: list[str], rows: list[list[float]], score: float
    ) -> Hypothesis:
        text, offsets = "", []
        for piece in pieces:
            offsets.append((len(text), len(text := text + _spelt(piece))))
        garbled = [index for index, character in enumerate(text) if character == _GARBLED]
        tokens = tokenize(text, self._languages.target)
        tokens = [token for token in tokens if not _is_garbled(token, garbled)]
        writes = _overlaps([(token.start, token.end) for token in tokens], offsets)
        writes /= writes.sum(axis=1, keepdims=True)
        attention = np.zeros((len(pieces), len(sentence.pieces)), np.float32)
        for own, row in zip(attention, rows, strict=False):
            own[: len(row)] = row
        restored = list(map(sentence.disguise.restored, tokens))
        return Hypothesis(restored, sentence.reads @ (writes @ attention).T, score)


def _cutter(path: Path) -> SentencePieceProcessor:
    return SentencePieceProcessor(model_proto=path.read_bytes())


def _cut(cutter: SentencePieceProcessor, text: str) -> tuple[list[str], list[Span]]:
    found = cutter.encode(text, return_type="offset_mapping")
    return found["pieces"], found["offsets"]


def _spelt(piece: str) -> str:
    return _GARBLED if piece == _UNKNOWN else piece.replace(_SPACE, " ")


def _is_garbled(token: Token, places: list[int]) -> bool:
    """What stands on either side of a missing letter is no word."""
    reach = token.kind is Kind.WORD
    return any(token.start - reach <= place < token.end + reach for place in places)


def _overlaps(ones: Sequence[Span], others: Sequence[Span]) -> NDArray[np.float32]:
    """For each of the first spans, which of the others share a character with it."""
    one, other = np.reshape(ones, (-1, 1, 2)), np.reshape(others, (1, -1, 2))
    shared = np.minimum(one[..., 1], other[..., 1]) - np.maximum(one[..., 0], other[..., 0])
    return np.array(shared > 0, np.float32)


def _joined(sentences: Hypotheses) -> Hypothesis:
    tokens = [token for sentence in sentences for token in sentence.tokens]
    attention = np.hstack([sentence.attention for sentence in sentences])
    return Hypothesis(tokens, attention, float(np.mean([each.score for each in sentences])))
