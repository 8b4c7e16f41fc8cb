"""Train the network that revises the ranker's guesses by what a local model says.

    python benchmarks/train_second_opinion.py legal-fr help-de help-fr --cache build/training

It needs PyTorch. Run it after train_machine_weights.py and train_ranker.py.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import numpy as np
from answers import documents, remembered
from corpora import confirming, learned

from bkb.machine.hypothesis import Hypotheses, Request
from bkb.text.tokens import tokenize
from bkb.translate.predicting.candidates import Start
from bkb.translate.predicting.second_opinion import MODEL
from bkb.translate.translator import Translator

CONTINUED = 10  # at one word in so many, the model's continuation has arrived
# How often each kind of moment is kept: after the gap, and after 1, 2, 3 and more letters.
KEPT = (0.2, 0.3, 0.15, 0.08, 0.05)
HIDDEN, EPOCHS, BATCH = 48, 10, 128


def moments(knowledge, pairs, cache: Path) -> Iterator[tuple[np.ndarray, int]]:
    """Features at moments of typing, each with the row of the word that really came."""
    model, chance = remembered(knowledge.corpus.languages, cache), random.Random(0)

    def consult(request: Request) -> Hypotheses | None:
        return None if crc32(request.typed.encode()) % CONTINUED else model(request)

    translator, language = Translator(knowledge, consult=consult), knowledge.corpus.target.language
    for source, target in confirming(knowledge, pairs):
        evidence = translator.evidence(source)
        if len(evidence.parts) != 1 or evidence.matches or not evidence.predictor.opinion:
            continue
        predictor, tokens = evidence.predictor, tokenize(target, language)
        opinion = predictor.opinion
        for index, token in enumerate([*tokens, None]):
            step, key = predictor.after(tokens[:index]), language.fold(token.text) if token else ""
            has_gap = bool(token and index) and tokens[index - 1].end < token.start
            starts = [
                Start(key[:length], has_gap)
                for length in range(not has_gap, len(key) + 1)
                if chance.random() < KEPT[min(length, len(KEPT) - 1)]
            ]
            heard = opinion.heard(step.reading)
            for start in [Start(), *starts]:
                own = predictor.ranking(step, start)
                guesses, features = opinion.candidates(own, step.reading, start, heard)
                keys = [guess.key for guess in guesses]
                yield features, keys.index(key) if key in keys else len(keys)


def lessons(folder: Path, cache: Path) -> Iterator[tuple[np.ndarray, int]]:
    first, second = documents(folder)
    for size, pairs in ((None, first + second), (300, first[:80]), (10, second[:40])):
        yield from moments(learned(folder, cache, size=size), pairs, cache)


def train(found: list[tuple[np.ndarray, int]]) -> dict[str, np.ndarray]:
    import torch

    torch.manual_seed(0)
    rows = torch.from_numpy(np.concatenate([features for features, _ in found]))
    sizes, answers = torch.tensor([(len(features), answer) for features, answer in found]).T
    mean, spread = rows.mean(dim=0), rows.std(dim=0).clamp(min=0.2)
    first = torch.nn.Linear(rows.shape[1], HIDDEN)
    pooled, output = (torch.nn.Linear(HIDDEN, width, bias=False) for width in (HIDDEN, 1))
    parameters = torch.nn.ModuleList([first, pooled, output]).parameters()
    optimizer, batches = torch.optim.AdamW(parameters, weight_decay=0.1), len(sizes) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 8e-3, total_steps=EPOCHS * batches)
    starts, columns = sizes.cumsum(0) - sizes, torch.arange(sizes.max())
    print(f"{len(sizes)} moments; the ranker's own loss {-rows[starts + answers, 0].mean():.3f}")
    for epoch in range(EPOCHS):
        total = 0.0
        for batch in torch.randperm(len(sizes))[: batches * BATCH].reshape(-1, BATCH):
            # Short lists are padded with their last row, which changes no maximum.
            inputs = rows[starts[batch, None] + columns.minimum(sizes[batch, None] - 1)]
            hidden = first((inputs - mean) / spread).relu()
            hidden = (hidden + pooled(hidden.max(dim=1, keepdim=True).values)).relu()
            scores = inputs[..., 0] + output(hidden)[..., 0]
            scores = scores.masked_fill(columns >= sizes[batch, None], -1e9)
            loss = torch.nn.functional.cross_entropy(scores, answers[batch])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / batches:.3f}", flush=True)
    layers = {
        "first": (first.weight / spread).T,
        "bias": first.bias - first.weight @ (mean / spread),
        "pooled": pooled.weight.T,
        "output": output.weight[0],
    }
    return {name: layer.detach().numpy() for name, layer in layers.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    found = [moment for folder in options.sets for moment in lessons(folder, options.cache)]
    np.savez(str(MODEL), **train(found))


if __name__ == "__main__":
    main()
