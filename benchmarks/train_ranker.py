"""Train the next-word ranker that bkb ships, on dev splits and on held-out ends of the memories.

    python benchmarks/train_ranker.py CORPORA --cache build/training

It needs PyTorch. Test splits are never read. Delete the cache after a change to the engine.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from corpora import confirming, learned, read_pairs

from bkb.store.vocabulary import BOUNDARY
from bkb.text.tokens import tokenize
from bkb.translate.candidates import FEATURES, SHORTLIST, Start
from bkb.translate.ranker import MODEL
from bkb.translate.translator import Translator

SMALL_BANK = 300  # pairs; the model must serve a new user too
CHECKED = 200  # the first dev segments are never trained on, so that they can check the result
# How often each kind of moment is kept: after the gap, and after 1, 2, 3 and more letters.
KEPT = (0.12, 0.2, 0.1, 0.05, 0.04)
HIDDEN, MIDDLE, EPOCHS, BATCH = 128, 64, 7, 256


def documents(folder: Path, cache: Path) -> Iterator[tuple[str, object, list]]:
    """Each lesson's name, a function that gives its bank, and the pairs that are then typed."""
    for into_english in (False, True):
        name = folder.name + "-en" * into_english
        dev = read_pairs(folder, "dev", into_english=into_english)
        dev = dev[CHECKED:] if len(dev) > 2 * CHECKED else dev[len(dev) // 2 :]
        memory = read_pairs(folder, "train", into_english=into_english)
        following = list(dict.fromkeys(memory[SMALL_BANK : SMALL_BANK + 120]))
        for size, pairs in ((None, dev[:: 1 + into_english]), (SMALL_BANK, following)):
            options = {"size": size, "into_english": into_english}
            yield f"{name}-{size}", lambda options=options: learned(folder, cache, **options), pairs


def moments(knowledge, pairs, chance: random.Random) -> Iterator[tuple[np.ndarray, int]]:
    """Features at moments of typing, each with the row of the word that really came."""
    translator, language = Translator(knowledge), knowledge.corpus.target.language
    for source, target in confirming(knowledge, pairs):
        evidence = translator.evidence(source)
        if len(evidence.parts) != 1 or evidence.matches:
            continue
        predictor, tokens = evidence.predictor, tokenize(target, language)
        step, end = predictor.after([]), 0
        for token in [*tokens, None]:
            key = language.fold(token.text) if token else ""
            has_gap = bool(token) and 0 < end < token.start
            starts = [
                Start(key[:length], has_gap)
                for length in range(not has_gap, len(key) + 1)
                if chance.random() < KEPT[min(length, len(KEPT) - 1)]
            ]
            for start in [Start(), *starts]:
                _, keys, features = predictor.candidates(step, start)
                yield features, keys.index(key) if key in keys else len(keys)
            number = predictor.segment.number_of(token.text) if token else BOUNDARY
            if token:
                step, end = predictor.then(step, number, token.text), token.end


def lesson(path: Path, bank, pairs) -> dict[str, np.ndarray]:
    if not path.exists():
        found = list(moments(bank(), pairs, random.Random(path.name)))
        rows = np.concatenate([features for features, _ in found], dtype=np.float16)
        sizes = np.array([len(features) for features, _ in found])
        answers = np.array([answer for _, answer in found])
        np.savez(path, rows=rows, sizes=sizes, answers=answers)
        print(
            path.stem,
            len(sizes),
            f"moments, {(answers == sizes - 1).mean():.1%} off the list",
            flush=True,
        )
    return dict(np.load(path))


def train(rows: np.ndarray, sizes: np.ndarray, answers: np.ndarray) -> dict[str, np.ndarray]:
    import torch

    torch.manual_seed(0)
    sample = rows[:: len(rows) // 200_000 + 1].astype(np.float32)
    mean, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.2)
    first, middle = torch.nn.Linear(FEATURES, HIDDEN), torch.nn.Linear(HIDDEN, MIDDLE)
    pooled, output = (
        torch.nn.Linear(HIDDEN, MIDDLE, bias=False),
        torch.nn.Linear(MIDDLE, 1, bias=False),
    )
    parameters = torch.nn.ModuleList([first, middle, pooled, output]).parameters()
    optimizer = torch.optim.AdamW(parameters, weight_decay=0.05)
    starts, random_order = np.cumsum(sizes) - sizes, np.random.default_rng(0)
    batches = len(sizes) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 4e-3, total_steps=EPOCHS * batches, pct_start=0.1
    )
    columns = np.arange(SHORTLIST + 1)
    for epoch in range(EPOCHS):
        total = 0.0
        for batch in random_order.permutation(len(sizes))[: batches * BATCH].reshape(-1, BATCH):
            # Short lists are padded with their last row, which changes no maximum.
            padded = starts[batch, None] + np.minimum(columns, sizes[batch, None] - 1)
            inputs = (
                torch.from_numpy(rows[padded]).float() - torch.from_numpy(mean)
            ) / torch.from_numpy(spread)
            hidden = first(inputs).relu()
            scores = output(
                (middle(hidden) + pooled(hidden.max(dim=1, keepdim=True).values)).relu()
            )[..., 0]
            scores = scores.masked_fill(torch.from_numpy(columns >= sizes[batch, None]), -1e9)
            loss = torch.nn.functional.cross_entropy(scores, torch.from_numpy(answers[batch]))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / batches:.4f}", flush=True)

    def weights(layer) -> np.ndarray:
        return layer.weight.detach().numpy().T.copy()

    return {
        "first": weights(first) / spread[:, None],
        "first_bias": first.bias.detach().numpy() - mean / spread @ weights(first),
        "middle": weights(middle),
        "pooled": weights(pooled),
        "middle_bias": middle.bias.detach().numpy(),
        "output": weights(output)[:, 0],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    (options.cache / "lessons").mkdir(parents=True, exist_ok=True)
    lessons = [
        lesson(options.cache / "lessons" / f"{name}.npz", bank, pairs)
        for folder in options.sets
        for name, bank, pairs in documents(folder, options.cache)
    ]
    joined = {name: np.concatenate([each[name] for each in lessons]) for name in lessons[0]}
    np.savez(str(MODEL), **train(**joined))


if __name__ == "__main__":
    main()
