"""Measured area functions, for the length network."""

from __future__ import annotations

import csv
from collections import defaultdict
from pathlib import Path
from statistics import mean

Areas = list[tuple[float, float]]  # Each section's length and area, from the glottis.


def read_areas(path: Path) -> list[Areas]:
    """From a table of speaker, vowel, length_cm and area_cm2, each speaker scaled to 17.3 cm."""
    speakers: dict[str, dict[str, Areas]] = defaultdict(lambda: defaultdict(list))
    with path.open(encoding="utf-8-sig", newline="") as table:
        for row in csv.DictReader(table):
            section = float(row["length_cm"]), float(row["area_cm2"])
            speakers[row["speaker"]][row["vowel"]].append(section)
    scaled = []
    for vowels in speakers.values():
        size = mean(sum(length for length, _ in tube) for tube in vowels.values()) / 17.3
        scaled += [[(x / size, area / size**1.3) for x, area in tube] for tube in vowels.values()]
    return scaled
