"""Keeps a pool of training examples fresh while a network learns from it."""

from __future__ import annotations

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any, Callable, NamedTuple, Sequence

import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from glottis import Error
from glottis.training import (
    FREQUENCIES,
    SpeechCorpus,
    SpeechSampler,
    babble_example,
    length_examples,
    read_labelled_set,
    source_cycles,
)
from areas import Areas
from tasks import Task

BLOCK = 64  # Examples are made this many at a time.


AHEAD = 32  # Blocks in the making. It is fixed, so that the threads change no result.


class Examples(NamedTuple):
    features: Tensor
    targets: Tensor
    lengths: Tensor

    def inside(self) -> Tensor:
        frames = torch.arange(self.features.shape[1], device=self.lengths.device)
        return (frames < self.lengths[:, None])[..., None]


def padded(examples: list[tuple[Tensor, Tensor]], frames: int, no_target: float) -> Examples:
    """Stacks pairs of features and targets that have up to `frames` rows."""

    def fill(rows: Tensor, value: float) -> Tensor:
        return torch.nn.functional.pad(rows, (0, 0, 0, frames - len(rows)), value=value)

    return Examples(
        torch.stack([fill(features, 0) for features, _ in examples]).half(),
        torch.stack([fill(targets, no_target) for _, targets in examples]),
        torch.tensor([len(features) for features, _ in examples]),
    )


class SyntheticSupply:
    """Blocks of synthetic examples, made ahead on other threads but always in the same order."""

    def __init__(
        self, task: Task, seed: int, threads: int, crowd: Sequence[ArrayLike], areas: list[Areas]
    ) -> None:
        self.sampler = SpeechSampler(seed, crowd=200)
        for voice in crowd:
            self.sampler.add_to_crowd(voice)
        self.makers: dict[str, Callable[[int], tuple[NDArray[Any], NDArray[Any]]]] = {
            "cycles": lambda number: source_cycles(self.sampler, number, task.frames),
            "tubes": lambda number: length_examples(seed, number, task.frames, areas),
            "babble": lambda number: babble_example(seed, number, task.frames),
        }
        self.task = task
        self.workers = ThreadPoolExecutor(threads)
        self.ordered = 0
        self.corpus: SpeechCorpus | None = None  # Once set, it gives every third block.
        self.coming: deque[Future[Examples]] = deque()
        for _ in range(AHEAD):
            self.order()

    def order(self) -> None:
        corpus = self.corpus if self.ordered % 3 == 0 else None
        self.coming.append(self.workers.submit(self.make, self.ordered * BLOCK, corpus))
        self.ordered += 1

    def make(self, first: int, corpus: SpeechCorpus | None) -> Examples:
        if self.task.target in self.makers:
            pairs = map(self.makers[self.task.target], range(first, first + BLOCK))
            return padded(
                [(torch.from_numpy(x), torch.from_numpy(y)) for x, y in pairs], self.task.frames, 0
            )
        made = self.sampler.batch(self.task.features, first, BLOCK, self.task.frames, corpus)
        features, targets, lengths = (
            torch.from_numpy(made[name]) for name in ("features", self.task.target, "lengths")
        )
        return Examples(features.half(), targets, lengths)

    def __call__(self) -> Examples:
        self.order()
        return self.coming.popleft().result()

    def close(self) -> None:
        self.workers.shutdown(cancel_futures=True)


class RecordedSupply:
    """Blocks of stretches of a user's recordings, each around a labelled frame."""

    def __init__(self, task: Task, seed: int, folder: Path) -> None:
        self.frames = task.frames
        self.random = Random(seed)
        self.recordings = [
            (torch.from_numpy(features).half(), torch.from_numpy(labels))
            for features, labels in read_labelled_set(task.features, str(folder))
        ]
        self.labelled = [
            (number, frame)
            for number, (_, labels) in enumerate(self.recordings)
            for frame in labels[:, FREQUENCIES].isfinite().any(dim=1).nonzero()[:, 0].tolist()
        ]
        if not self.labelled:
            raise Error(f"{folder}: no label lies inside its recording")

    def __call__(self) -> Examples:
        stretches = []
        for number, frame in self.random.choices(self.labelled, k=BLOCK):
            features, labels = self.recordings[number]
            length = min(self.frames, len(labels))
            first = min(max(frame - self.random.randrange(length), 0), len(labels) - length)
            stretches.append((features[first : first + length], labels[first : first + length]))
        return padded(stretches, self.frames, torch.nan)

    def close(self) -> None:
        self.recordings.clear()


class Pool:
    """The newest `capacity` examples. Drawing reads only tensors, so a CUDA graph can replay it."""

    def __init__(self, first: Examples, capacity: int, device: torch.device) -> None:
        self.capacity = max(capacity // BLOCK, 1) * BLOCK
        self.held = Examples(
            *(
                torch.empty((self.capacity, *t.shape[1:]), dtype=t.dtype, device=device)
                for t in first
            )
        )
        self.added = 0
        self.filled = torch.zeros((), dtype=torch.long, device=device)
        self.add(first)

    def add(self, block: Examples) -> None:
        at = self.added % self.capacity
        for held, new in zip(self.held, block):
            held[at : at + BLOCK].copy_(new, non_blocking=True)
        self.added += BLOCK
        self.filled.fill_(min(self.added, self.capacity))

    def draw(self, count: int) -> Examples:
        chosen = torch.randint(1 << 40, (count,), device=self.filled.device) % self.filled
        return Examples(*(held.index_select(0, chosen) for held in self.held))
