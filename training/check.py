"""Trains each network for a moment, and checks what the tests cannot without PyTorch."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import wave
from pathlib import Path

import numpy as np
import torch

from examples import SyntheticSupply
from glottis import training
from network import Network
from tasks import TASKS

HERE = Path(__file__).resolve().parent


def train(name: str, output: Path, *options: str) -> bytes:
    command = [sys.executable, str(HERE / "train.py"), name, "-o", str(output)]
    subprocess.run([*command, "--force", "--steps", "20", "--batch", "4", *options], check=True)
    data = output.read_bytes()
    return data[8 + int.from_bytes(data[:8], "little") :]  # The header's order varies.


def check_library_matches_pytorch(name: str, weights: Path) -> None:
    task = TASKS[name]
    supply = SyntheticSupply(task, 9, threads=1, crowd=[], areas=[])
    frames = supply().features[0].float().numpy()
    supply.close()
    network = Network(frames.shape[1], task.plan, task.offset, task.scale)
    network.load(weights)
    wanted = network(torch.from_numpy(frames)[None])[0].detach().numpy()
    error = np.abs(training.run_mlp(str(weights), frames) - wanted) / task.scale
    assert error.mean() < 3e-3, f"{weights}: the library is {error.mean()} from PyTorch"


def write_labelled_set(folder: Path) -> None:
    lines = ["file,time,f1,f2,f3"]
    for number in range(3):
        samples, rate, labels = training.SpeechSampler(9).example(number, 100, clean=True)
        with wave.open(str(folder / f"{number}.wav"), "wb") as sound:
            sound.setparams((1, 2, rate, 0, "NONE", ""))
            sound.writeframes((samples * (30000 / np.abs(samples).max())).astype("<i2").tobytes())
        for frame, (f1, f2, f3, _) in enumerate(labels[:, training.FREQUENCIES]):
            lines.append(f"{number},{frame / 100},{f1},{f2},{f3}")
    (folder / "formants.csv").write_text("\n".join(lines))


def main(folder: Path) -> None:
    weights = folder / "weights.safetensors"
    for name in TASKS:
        check_library_matches_pytorch(name, HERE.parent / f"models/{name}.safetensors")
        train(name, weights)
        check_library_matches_pytorch(name, weights)
    first = train("pitch", weights, "--threads", "1")
    assert train("pitch", weights, "--threads", "3") == first, "one seed must give one result"
    assert train("pitch", weights, "--seed", "2") != first
    write_labelled_set(folder)
    train("plp", weights, "--data", str(folder))
    check_library_matches_pytorch("plp", weights)
    shipped = str(HERE.parent / "models/formants.safetensors")
    train("formants", weights, "--start-from", shipped, "--speech", str(folder), "--fresh", "128")
    check_library_matches_pytorch("formants", weights)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
