"""Trains one of glottis's networks from a seed and writes its weights. Run it by scripts/train."""

from __future__ import annotations

import argparse
import os
import time
from pathlib import Path
from typing import Callable

import torch
from torch import Tensor

from areas import read_areas
from examples import Pool, RecordedSupply, SyntheticSupply
from glottis import Error
from network import Network
from optimiser import Optimiser
from self_labels import label, read_recordings
from tasks import TASKS, Task

Figures = dict[str, Tensor]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/train", description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help="the weights file to write"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=10000)
    parser.add_argument("--batch", type=int, default=16, help="examples in a step")
    parser.add_argument("--fresh", type=float, default=4, help="new examples made for each step")
    parser.add_argument("--pool", type=int, default=60000, help="examples kept in memory")
    parser.add_argument("--rate", type=float, default=3e-3, help="the peak learning rate")
    parser.add_argument("--decay", type=float, default=0.03, help="weight decay")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="that make examples")
    parser.add_argument(
        "--data", type=Path, help="learn from these recordings and their formants.csv"
    )
    parser.add_argument(
        "--speech", type=Path, nargs="+", help="also learn from this unlabelled speech"
    )
    parser.add_argument(
        "--teacher",
        type=Path,
        help="label that speech with these weights, not the ones in training",
    )
    parser.add_argument("--areas", type=Path, help="for length: a table of measured area functions")
    parser.add_argument("--start-from", type=Path, help="begin with these weights")
    parser.add_argument(
        "--keep", type=float, default=0, help="end this share of the way back to the start"
    )
    parser.add_argument("--force", action="store_true", help="replace an existing output")
    options = parser.parse_args()
    if options.output.exists() and not options.force:
        parser.error(f"{options.output} already exists; --force replaces it")
    if not options.output.parent.is_dir():
        parser.error(f"there is no folder {options.output.parent}")
    if options.keep and not options.start_from:
        parser.error("--keep needs --start-from")
    if options.speech and TASKS[options.task].outputs != "formants-1":
        parser.error("--speech is for the formants network")
    if options.data and not TASKS[options.task].takes_recordings:
        parser.error("--data is for the plp and rasta-plp networks")
    return options


def make_step(
    task: Task, network: Network, optimiser: Optimiser, pool: Pool, batch: int
) -> Callable[[], Figures]:
    def step() -> Figures:
        examples = pool.draw(batch)
        inside = examples.inside()
        with torch.autocast(inside.device.type, torch.bfloat16, cache_enabled=False):
            outputs = network(examples.features.bfloat16(), inside)
        loss, figures = task.loss(outputs, examples.targets, inside)
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimiser.step()
        return {name: value.detach() for name, value in (figures | {"loss": loss}).items()}

    return as_cuda_graph(step) if pool.filled.is_cuda else step


def as_cuda_graph(step: Callable[[], Figures]) -> Callable[[], Figures]:
    """These networks are so small that launching kernels one by one would take most of the time."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        figures = step()

    def replay() -> Figures:
        graph.replay()
        return figures

    return replay


def train(task: Task, options: argparse.Namespace) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if device.type == "cuda":
        torch.set_num_threads(1)  # The cores are busy making examples.
        torch.set_float32_matmul_precision("high")
    torch.manual_seed(options.seed)
    recordings = read_recordings(options.speech or [])
    areas = read_areas(options.areas) if options.areas else []
    supply: RecordedSupply | SyntheticSupply = (
        RecordedSupply(task, options.seed, options.data)
        if options.data
        else SyntheticSupply(task, options.seed, options.threads, recordings, areas)
    )
    head_start = 16 * options.batch
    pool = Pool(
        supply(), min(options.pool, head_start + int(options.steps * options.fresh)), device
    )
    network = Network(pool.held.features.shape[-1], task.plan, task.offset, task.scale).to(device)
    if options.start_from:
        network.load(options.start_from)
    at_start = [parameter.detach().clone() for parameter in network.parameters()]
    optimiser = Optimiser(network, options.decay)
    step = make_step(task, network, optimiser, pool, options.batch)
    recipe = ("seed", "steps", "batch", "fresh", "pool", "rate", "decay")
    metadata = {
        "features": task.features,
        "task": task.outputs,
        "training": " ".join(
            [options.task] + [f"--{key} {getattr(options, key)}" for key in recipe]
        ),
    }

    checkpoint = options.output.with_name(options.output.name + ".checkpoint")
    started = time.monotonic()
    recent: list[Tensor] = []
    labelling = [0.0] if options.teacher else [0, 0.5] if options.start_from else [0.3, 0.5, 0.7]
    for done in range(1, options.steps + 1):
        if recordings and done - 1 in [int(share * options.steps) for share in labelling]:
            assert isinstance(supply, SyntheticSupply)
            network.export(checkpoint, metadata)
            supply.corpus = label(recordings, options.teacher or checkpoint)
        while pool.added < head_start + done * options.fresh:
            pool.add(supply())
        warming, cooling = done / 200, (1 - done / options.steps) / 0.7
        optimiser.rate.fill_(options.rate * max(min(warming, cooling, 1), 0.003))
        figures = step()
        if done % 10 == 0 or done == options.steps:
            recent.append(torch.stack(list(figures.values())))
        if done % max(options.steps // 10, 10) == 0 and recent or done == options.steps:
            means = torch.stack(recent).mean(dim=0).tolist()
            recent.clear()
            report = "  ".join(f"{name} {value:.3f}" for name, value in zip(figures, means))
            print(
                f"{options.task} step {done}  {time.monotonic() - started:.0f} s  {report}",
                flush=True,
            )
            network.export(checkpoint, metadata)
    # Between the start and the end lie weights that have learned the new and not lost the old.
    for parameter, old in zip(network.parameters(), at_start):
        parameter.data.lerp_(old, options.keep)
    network.export(options.output, metadata)
    checkpoint.unlink()
    supply.close()


if __name__ == "__main__":
    arguments = parse_arguments()
    try:
        train(TASKS[arguments.task], arguments)
    except Error as error:
        raise SystemExit(f"train: {error}") from None
