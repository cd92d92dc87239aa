#!/usr/bin/python3
"""Times every task on one core, through C++, the command and Python: timing.py SPEECH [SECONDS...]

SPEECH is a directory of recordings. They are joined into sounds of each duration (by default 0.3,
60 and 3600 s), at 16 and 48 kHz. It uses the build from scripts/test, sox, and Praat.
"""

from __future__ import annotations

import json
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

from common import BENCH_DIRECTORY, BUILD, COMMAND, glottis, run_command, write_textgrid

# Praat's nearest analysis. For the rest, the baseline is real time.
PEERS = {
    "formants": ("praat_formants.praat", "burg", "5500", "no"),
    "pitch": ("praat_voice.praat", "pitch", "no"),
    "closures": ("praat_voice.praat", "pulses", "no"),
}
TASKS = [*PEERS, "source", "voice", "fit", "length", "invert"]
COMMAND_ONLY_OUTPUTS = {"measure": "out.csv", "view": "out.html", "resynth": "out.wav"}


def measure_min_seconds(function: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < 0.5:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def run_cpp_benchmark(sound: Path, name: str) -> Any:
    options = (
        f"--benchmark_filter=^{name}(/|$)",
        "--benchmark_format=json",
        "--benchmark_min_time=0.2",
    )
    return json.loads(run_command(BUILD / "bench/glottis_bench", sound, *options))["benchmarks"][0]


def time_task(task: str, sound: Path, seconds: float) -> list[float]:
    samples, sample_rate = glottis.read_sound(sound)
    functions = [
        lambda: run_command(COMMAND, task, sound, "-j1", "-o", os.devnull),
        lambda: getattr(glottis, task)(samples, sample_rate),
    ]
    if task in PEERS:
        script, *options = PEERS[task]
        functions.append(
            lambda: run_command(
                "praat_nogui", "--run", BENCH_DIRECTORY / script, sound.parent, *options
            )
        )
    return [
        run_cpp_benchmark(sound, task)["speed"],
        *(seconds / measure_min_seconds(function) for function in functions),
    ]


def time_command(task: str, sound: Path, output: Path, seconds: float) -> float:
    grid = sound.with_suffix(".TextGrid")
    write_textgrid(grid, seconds)
    options = ("--force", "-o", output) + (() if task == "resynth" else ("-j1",))
    min_seconds = measure_min_seconds(lambda: run_command(COMMAND, task, sound, *options))
    grid.unlink()  # Praat's scripts read every file in the directory.
    return min_seconds


def main(speech: Path, durations: list[float], temporary_directory: Path) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    joined, sound = temporary_directory / "whole.wav", temporary_directory / "one/sound.wav"
    sound.parent.mkdir()
    run_command("sox", *sorted(speech.glob("*.flac")) + sorted(speech.glob("*.wav")), joined)
    print(f"Times real time\n{'':26}{'C++':>9}{'command':>9}{'Python':>9}{'Praat':>9}")
    for seconds in durations:
        for sample_rate in (16000, 48000):
            run_command("sox", joined, "-r", sample_rate, sound, "repeat", "-", "trim", 1, seconds)
            for task in TASKS:
                speeds = "".join(f"{speed:9.0f}" for speed in time_task(task, sound, seconds))
                print(f"{task:9}{seconds:7g} s{sample_rate // 1000:4} kHz{speeds}", flush=True)
            for task, output in COMMAND_ONLY_OUTPUTS.items():
                speed = seconds / time_command(task, sound, temporary_directory / output, seconds)
                print(f"{task:9}{seconds:7g} s{sample_rate // 1000:4} kHz{speed:18.0f}", flush=True)
    control = measure_min_seconds(lambda: run_command(COMMAND, "control", "--disturb", "push"))
    in_python = measure_min_seconds(lambda: glottis.control(disturb="push"))
    print(f"{'control':35}{3 / control:9.0f}{3 / in_python:9.0f}")
    run_command("sox", joined, "-r", 48000, sound, "repeat", "-", "trim", 1, 60)
    live, limit = run_cpp_benchmark(sound, "live"), run_cpp_benchmark(sound, "arithmetic")["speed"]
    print(f"A live block of 10 ms: median {live['median_ms']:.3f} ms, 99.9% {live['p999_ms']:.3f}")
    percentage = 100 * run_cpp_benchmark(sound, "formants")["speed"] / limit
    print(
        f"The networks' products alone would run at {limit:.0f}; "
        f"the tracker is at {percentage:.0f}%"
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as directory:
        main(Path(sys.argv[1]), list(map(float, sys.argv[2:])) or [0.3, 60, 3600], Path(directory))
