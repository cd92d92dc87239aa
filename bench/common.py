"""Helpers for the benchmarks, which use the build from scripts/test."""

import csv
import subprocess
import sys
from pathlib import Path

BENCH_DIRECTORY = Path(__file__).resolve().parent
BUILD = BENCH_DIRECTORY.parent / "build"
COMMAND = BUILD / "glottis"
sys.path.insert(0, str(BUILD / "python"))

import glottis  # noqa: E402
from glottis import training  # noqa: E402

__all__ = [
    "BENCH_DIRECTORY",
    "BUILD",
    "COMMAND",
    "glottis",
    "parse_csv",
    "run_command",
    "training",
    "write_textgrid",
]


def run_command(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


def parse_csv(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(text.splitlines()))


def write_textgrid(path: Path, seconds: float) -> None:
    """A TextGrid with five vowels a second."""
    count = int(5 * seconds)
    lines = ['"ooTextFile" "TextGrid"', f"0 {seconds} <exists> 1"]
    lines += [f'"IntervalTier" "phones" 0 {seconds} {count}']
    lines += [f'{n / 5} {n / 5 + 0.1} "AH1"' for n in range(count)]
    path.write_text("\n".join(lines))
