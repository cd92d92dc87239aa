#!/usr/bin/python3
"""Shows how time and memory scale with the input size: scale.py SPEECH

SPEECH is a directory of FLAC files. It needs sox, GNU time, and 3 GB in the temporary directory.
"""

from __future__ import annotations

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import COMMAND, glottis, run_command, write_textgrid


def report_resources(name: str, *arguments: object, threads: int = 1) -> None:
    options = ("-j", threads, "--force", "-o", "out.csv")
    run_command("time", "-o", "used", "-f", "%e %M", COMMAND, *arguments, *options)
    seconds, kilobytes = map(float, Path("used").read_text().split())
    print(f"{name:52}{seconds:8.2f} s{kilobytes / 1024:7.0f} MB", flush=True)


def trim_speech(name: str, seconds: float) -> str:
    run_command("sox", "whole.wav", name, "repeat", "-", "trim", 1, seconds)
    return name


def link_copies(count: int, *files: str) -> Path:
    """Returns a directory with `count` links to each of `files`, 1000 to a subdirectory."""
    directory = Path(f"{Path(files[0]).stem}-{count}")
    for index in range(count):
        (directory / str(index // 1000)).mkdir(parents=True, exist_ok=True)
        for file in map(Path, files):
            (directory / str(index // 1000) / f"{index}{file.suffix}").symlink_to(file.resolve())
    return directory


def time_startup(sound: str) -> None:
    run_count = 100
    start = time.perf_counter()
    for _ in range(run_count):
        run_command(COMMAND, "formants", sound)
    seconds = (time.perf_counter() - start) / run_count
    print(f"{'formants on 1 s, from start to exit':52}{seconds:8.3f} s")


def time_python_threads(sound: str) -> None:
    samples, sample_rate = glottis.read_sound(sound)
    for count in sorted({1, len(os.sched_getaffinity(0))}):
        start = time.perf_counter()
        with ThreadPoolExecutor(count) as threads:
            list(threads.map(glottis.formants, [samples] * 100, [sample_rate] * 100))
        name = f"glottis.formants on an hour in 100 arrays, {count} threads"
        print(f"{name:52}{time.perf_counter() - start:8.2f} s")


def main(speech: Path) -> None:
    run_command("sox", *sorted(speech.glob("*.flac")), "-r", 16000, "whole.wav")
    time_startup(trim_speech("second.wav", 1))
    for hours in (1, 10):
        report_resources(
            f"formants on {hours} h in one file", "formants", trim_speech("long.wav", 3600 * hours)
        )
    core_count = len(os.sched_getaffinity(0))
    report_resources(f"the same on {core_count} cores", "formants", "long.wav", threads=core_count)
    trim_speech("short.wav", 0.3)
    for count in (10000, 100000):
        report_resources(
            f"formants on {count} files of 0.3 s", "formants", link_copies(count, "short.wav")
        )
    write_textgrid(Path("talk.TextGrid"), 36)
    corpus = link_copies(1000, trim_speech("talk.wav", 36), "talk.TextGrid")
    report_resources("measure on 10 h in 1000 files", "measure", corpus)
    time_python_threads("talk.wav")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    recordings = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as temporary_directory:
        os.chdir(temporary_directory)
        main(recordings)
