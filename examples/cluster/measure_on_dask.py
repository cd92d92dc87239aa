"""Spreads `glottis measure` over a Dask cluster: measure_on_dask.py SCHEDULER CORPUS OUT.csv

Every worker needs the glottis module, and the corpus at the same path. The table is the one that
a single process gives, because a speaker's files always stay in one shard.
"""

from __future__ import annotations

import csv
import os
import sys
from pathlib import Path
from typing import Any, Iterator

import glottis


def measure_shard(number: int, count: int, corpus: str) -> glottis.results.Vowels:
    return glottis.measure(corpus, shard=(number, count), threads=1)


def iterate_rows(table: str) -> Iterator[tuple[list[str], str]]:
    """Each row's cells and its own text, which may span lines."""
    lines = table.split("\n")[:-1]
    reader = csv.reader(lines)
    first_line = 0
    for cells in reader:
        yield cells, "\n".join(lines[first_line : reader.line_num]) + "\n"
        first_line = reader.line_num


def measure_on_cluster(client: Any, corpus: str, shard_count: int) -> glottis.results.Vowels:
    # If a worker dies, Dask gives its shards to the others.
    numbers = range(1, shard_count + 1)
    parts = client.gather(
        client.map(measure_shard, numbers, count=shard_count, corpus=corpus, pure=False)
    )
    header = parts[0].csv.partition("\n")[0] + "\n"
    rows = [row for part in parts for row in iterate_rows(part.csv[len(header) :])]
    rows.sort(key=lambda row: [os.fsencode(name) for name in Path(row[0][0]).parts])
    failures = [failure for part in parts for failure in part.failures]
    return glottis.results.Vowels(header + "".join(text for _, text in rows), failures)


def main(scheduler: str, corpus: str, output: str) -> int:
    from distributed import Client

    if os.path.exists(output):
        sys.exit(f"{output} already exists")
    with Client(scheduler) as client:
        vowels = measure_on_cluster(
            client, os.path.abspath(corpus), 4 * max(sum(client.nthreads().values()), 1)
        )
    Path(output).write_bytes(vowels.csv.encode())
    for failure in vowels.failures:
        print(failure, file=sys.stderr)
    return 1 if vowels.failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
