#!/usr/bin/python3
"""Compares `glottis voice` with Praat's measures of the same recordings.

  voice_against_praat.py [SOUND...]

With no sounds, it makes 20 sustained vowels.

Prints each one's median, and their rank correlation over the recordings. Needs praat and SciPy.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import stats

from common import BENCH_DIRECTORY, COMMAND, parse_csv, run_command

MEASURES = ("f0", "jitter", "shimmer", "hnr", "cpps")


def measure_with_praat(sound: str) -> list[float]:
    fields = run_command(
        "praat_nogui", "--run", BENCH_DIRECTORY / "praat_report.praat", Path(sound).resolve()
    )
    return [float(field) for field in fields.replace("--undefined--", "nan").split()]


def synthesise_sustained_vowels(directory: str) -> list[str]:
    rng = np.random.default_rng(1)
    paths = [f"{directory}/{number}.wav" for number in range(20)]
    for path in paths:
        voice = {
            "f0": (90, 240),
            "jitter": (0.002, 0.012),
            "shimmer": (0.01, 0.1),
            "aspiration": (0.001, 0.02),
        }
        options = [f"--{name}={rng.uniform(*span)}" for name, span in voice.items()]
        run_command(COMMAND, "synth", "--duration=2", *options, "-o", path)
    return paths


def compare_measures(sounds: list[str]) -> None:
    rows = parse_csv(run_command(COMMAND, "voice", *sounds))
    glottis_values = np.array([[float(row[name] or "nan") for name in MEASURES] for row in rows])
    praat_values = np.array([measure_with_praat(sound) for sound in sounds])
    for name, a, b in zip(MEASURES, glottis_values.T, praat_values.T):
        is_valid = np.isfinite(a + b)
        medians = f"glottis {np.median(a[is_valid]):7.2f}  praat {np.median(b[is_valid]):7.2f}"
        print(f"{name:8} {medians}  correlation {stats.spearmanr(a[is_valid], b[is_valid])[0]:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        compare_measures(sys.argv[1:] or synthesise_sustained_vowels(temporary_directory))
