"""Runs clang-tidy on the build's translation units, and on each source file that is in none."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GENERATED_FILE = re.compile(r"cmake_pch|_verify_interface_header_sets")
# GCC's precompiled header and warnings, and the names of the input and the output.
DROPPED_FLAGS = re.compile(r" -include \S*cmake_pch\S*| -W\S+| -o .*")


@dataclass(frozen=True)
class TranslationUnit:
    path: Path
    flags: list[str]
    sources: list[Path]

    @property
    def name(self) -> str:
        return os.path.relpath(self.path, ROOT)


def read_units(build_directory: Path) -> list[TranslationUnit]:
    units = []
    for entry in json.loads((build_directory / "compile_commands.json").read_text()):
        path = Path(entry["file"])
        if GENERATED_FILE.search(entry["file"]):
            continue
        sources = [path]
        if path.parent.name == "Unity":
            sources = list(map(Path, re.findall(r'#include "(.*)"', path.read_text())))
        flags = shlex.split(DROPPED_FLAGS.sub("", entry["command"]))[1:]
        units.append(TranslationUnit(path, flags, [source.resolve() for source in sources]))
    return units


def make_missing_units(units: list[TranslationUnit]) -> list[TranslationUnit]:
    """For sources that this build leaves out, such as the fuzzer. They take a test's flags."""
    command = ["git", "ls-files", "-coz", "--exclude-standard", "*.cpp", "*.c"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")[:-1]
    missing = {ROOT / name for name in names}.difference(*(unit.sources for unit in units))
    test_unit = next(unit for unit in units if unit.name.endswith("_test.cpp"))
    return [replace(test_unit, path=path, sources=[path]) for path in missing if path.exists()]


def check_unit(unit: TranslationUnit, extra_flags: list[str]) -> bool:
    start = time.monotonic()
    result = subprocess.run(
        ["clang-tidy-22", "--quiet", str(unit.path), "--", *unit.flags, "-w", *extra_flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    print(f"{result.stdout}clang-tidy: {unit.name}, {time.monotonic() - start:.0f} s", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="regular expressions for a unit or its sources")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--flag", action="append", default=[], help="an extra compiler flag")
    arguments = parser.parse_args()

    units = read_units(ROOT / "build")
    units += make_missing_units(units)
    pattern = re.compile("|".join(arguments.patterns))
    units = [
        unit
        for unit in units
        if any(pattern.search(os.path.relpath(path, ROOT)) for path in (unit.path, *unit.sources))
    ]
    if not units:
        parser.error(f"no translation unit matches {arguments.patterns}")
    # The largest start first, so that the cores finish together.
    units.sort(key=lambda unit: -sum(source.stat().st_size for source in unit.sources))
    with ThreadPoolExecutor(arguments.jobs) as executor:
        results = list(executor.map(lambda unit: check_unit(unit, arguments.flag), units))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
