#!/usr/bin/python3
"""Summarises `source` and `length` on recordings that have no reference for them: survey.py DATA"""

from __future__ import annotations

import sys
from collections import defaultdict
from pathlib import Path
from typing import Callable

import numpy as np

from common import COMMAND, parse_csv, run_command

Row = dict[str, str]


def group_rows(task: str, directory: Path, key: Callable[[Row], str]) -> dict[str, list[Row]]:
    """The rows of a task on a set, grouped by `key` of each file's row in tokens.csv."""
    tokens = {row["file"]: row for row in parse_csv((directory / "tokens.csv").read_text())}
    audio = directory / "audio" if (directory / "audio").is_dir() else directory
    groups = defaultdict(list)
    for row in parse_csv(run_command(COMMAND, task, audio)):
        groups[key(tokens[Path(row["file"]).stem])].append(row)
    return dict(sorted(groups.items()))


def format_present_percentage(column: str, rows: list[Row]) -> str:
    return f"{100 * np.mean([bool(row[column]) for row in rows]):.1f}%"


def report_lf_values(name: str, cycles: list[Row]) -> None:
    vowels = [cycle for cycle in cycles if float(cycle["f1"] or 0) > 380]
    time, rd = (
        np.array([float(cycle[key] or "nan") for cycle in vowels]) for key in ("time", "rd")
    )
    changes = np.abs(np.diff(np.log(rd)))[np.abs(np.diff(time)) < 0.02]
    percentage = format_present_percentage("rd", vowels)
    print(f"  {name:12}{percentage:>7}{100 * np.nanmedian(changes):6.1f}%")


def main(data: Path) -> None:
    print("Vowel cycles with LF values, and the median change of Rd between neighbours")
    for name in ("arctic", "speech/vctk"):
        for speaker, cycles in group_rows(
            "source", data / name, lambda row: row["speaker"]
        ).items():
            report_lf_values(speaker, cycles)
    report_lf_values("hillenbrand", group_rows("source", data / "hillenbrand", lambda row: "")[""])

    print("Cycles of the physical set with an antiformant")
    nasals = ("m", "n", "eh-nasal")
    for sound, cycles in group_rows(
        "source", data / "physical", lambda row: row["sound"] if row["sound"] in nasals else "oral"
    ).items():
        print(f"  {sound:12}{format_present_percentage('a1', cycles):>7}")

    print("Median tract length, cm")
    for name in ("hillenbrand", "speech/speechocean"):
        for group, rows in group_rows("length", data / name, lambda row: row["group"]).items():
            lengths = [float(row["length_cm"]) for row in rows if row["length_cm"]]
            print(f"  {name:20}{group:10}{np.median(lengths):5.1f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
