"""Train the next-word ranker that bkb ships.

    python benchmarks/train_ranker.py SET... --cache build/training

It needs PyTorch. Delete the cache after a change to the engine.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from lessons import lessons_of, recorded

from bkb.translate.predicting.candidates import FEATURES
from bkb.translate.predicting.ranker import MODEL
from bkb.translate.predicting.shortlist import SHORTLIST

HIDDEN, MIDDLE, BATCH = 128, 64, 192
LEARNING_RATE, WEIGHT_DECAY = 4e-3, 0.05


class Network(torch.nn.Module):
    """The same as bkb.translate.predicting.ranker, on many moments at once."""

    def __init__(self, sample: np.ndarray) -> None:
        super().__init__()
        self.mean = torch.from_numpy(sample.mean(axis=0))
        self.spread = torch.from_numpy(np.maximum(sample.std(axis=0), 0.2))
        self.first = torch.nn.Linear(FEATURES, HIDDEN)
        self.middle = torch.nn.Linear(HIDDEN, MIDDLE)
        self.pooled = torch.nn.Linear(HIDDEN, MIDDLE, bias=False)
        self.output = torch.nn.Linear(MIDDLE, 1, bias=False)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        hidden = self.first(features.float().sub_(self.mean).div_(self.spread)).relu_()
        best = hidden.max(dim=1, keepdim=True).values
        return self.output((self.middle(hidden) + self.pooled(best)).relu_())[..., 0]

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        tensors = {
            "first": (self.first.weight / self.spread).T,
            "first_bias": self.first.bias - self.first.weight @ (self.mean / self.spread),
            "middle": self.middle.weight.T,
            "pooled": self.pooled.weight.T,
            "middle_bias": self.middle.bias,
            "output": self.output.weight[0],
        }
        return {name: tensor.detach().numpy().copy() for name, tensor in tensors.items()}


def train(rows: np.ndarray, sizes: np.ndarray, answers: np.ndarray, epochs: int) -> Network:
    torch.manual_seed(0)
    network = Network(rows[:: len(rows) // 200_000 + 1].astype(np.float32))
    batches, shuffler = len(sizes) // BATCH, np.random.default_rng(0)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, total_steps=epochs * batches, pct_start=0.1
    )
    starts, columns = np.cumsum(sizes) - sizes, np.arange(SHORTLIST + 1)
    for epoch in range(epochs):
        total = 0.0
        for batch in shuffler.permutation(len(sizes))[: batches * BATCH].reshape(-1, BATCH):
            # Short lists are padded with their last row, which changes no maximum.
            padded = starts[batch, None] + np.minimum(columns, sizes[batch, None] - 1)
            scores = network(torch.from_numpy(rows[padded]))
            scores = scores.masked_fill(torch.from_numpy(columns >= sizes[batch, None]), -1e9)
            loss = torch.nn.functional.cross_entropy(scores, torch.from_numpy(answers[batch]))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / batches:.4f}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=8)
    options = parser.parse_args()
    paths = [
        recorded(each, options.cache) for folder in options.sets for each in lessons_of(folder)
    ]
    lessons = [each for each in map(np.load, paths) if len(each["sizes"])]
    joined = {name: np.concatenate([each[name] for each in lessons]) for name in lessons[0]}
    np.savez(str(MODEL), **train(**joined, epochs=options.epochs).arrays())


if __name__ == "__main__":
    main()
