"""Makes the weights in models/ again, from their seeds: scripts/train shipped DATA [NAME...]

DATA is a folder that holds speech/ and areas/ (see models/README.md).
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent

# Each stage after a network's first starts from the one before.
RECIPES: dict[str, list[str]] = {
    "formants": [
        "--steps 45000 --batch 32 --fresh 4 --pool 50000 --rate 1.5e-3",
        "--steps 12000 --batch 32 --fresh 5 --pool 50000 --rate 5e-4 --seed 2 --keep 0.5",
        "--steps 44000 --batch 32 --fresh 4 --pool 70000 --rate 1e-3 --seed 5",
        "--steps 76000 --batch 32 --fresh 4 --pool 110000 --rate 9e-4 --seed 7",
        "--steps 17000 --batch 32 --fresh 5 --pool 90000 --rate 2.5e-4 --seed 8 --keep 0.5",
        "--steps 100000 --batch 32 --fresh 4 --pool 150000 --rate 7e-4 --seed 12",
        "--steps 10000 --batch 32 --fresh 6 --pool 90000 --rate 2e-4 --seed 14 --keep 0.5",
    ],
    "pitch": [
        "--steps 16000 --batch 24 --fresh 4 --rate 1.5e-3",
        "--steps 4000 --batch 24 --fresh 8 --rate 7e-4 --seed 2",
    ],
    "formants-live": [
        "--steps 12500 --batch 32 --fresh 4 --rate 1e-3 --seed 6",
        "--steps 7000 --batch 32 --fresh 5 --rate 3e-4 --seed 9",
        "--steps 11000 --batch 32 --fresh 5 --rate 3e-4 --seed 13",
    ],
    "pitch-live": ["--steps 5000 --batch 24 --fresh 3 --rate 1.5e-3 --seed 3"],
    "length": ["--steps 3000 --batch 32 --fresh 4 --pool 20000 --rate 4e-3"],
    "inverse": ["--steps 5000 --batch 16 --fresh 1 --rate 8e-3 --decay 0.003"],
    "closures": ["--steps 28000 --batch 20 --fresh 5 --rate 1.5e-3"],
    "source": ["--steps 21500 --batch 80 --fresh 14 --pool 130000 --rate 1.5e-3"],
    "plp": ["--steps 4000 --batch 24 --fresh 6"],
    "rasta-plp": ["--steps 4000 --batch 24 --fresh 6"],
    "sw-dnn": [],
    "gsd-dnn": [],
}


def training_speech(folder: Path) -> list[str]:
    # The last 30 LibriSpeech talkers are the babble that bench/degrade tests with.
    paths = sorted(folder.glob("librispeech/*.flac"))[:-30]
    paths += [*folder.glob("speechocean/*.flac"), *folder.glob("vctk/*.flac")]
    if not paths:
        sys.exit(f"{folder} holds no librispeech/, speechocean/ or vctk/ recordings")
    return [str(path) for path in sorted(paths, key=lambda path: path.name)]


def run(script: str, *arguments: str) -> None:
    # The order of additions, and so the last digits, depend on the number of threads.
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    subprocess.run([sys.executable, str(HERE / script), *arguments], check=True, env=one_thread)


def main(data: Path, names: list[str]) -> None:
    for name in names:
        output = HERE.parent / "build-train" / f"{name}.safetensors"
        if not RECIPES[name]:
            run("armax_paper.py", name, str(output))
        for stage, recipe in enumerate(RECIPES[name]):
            options = recipe.split() + (["--start-from", str(output)] if stage else [])
            whole = str(HERE.parent / "models" / output.name.replace("-live", ""))
            if name.endswith("-live") and not stage:
                options += ["--start-from", whole]
            if name == "formants-live":
                options += ["--teacher", whole]
            if name.startswith("formants"):
                options += ["--speech", *training_speech(data / "speech")]
            if name == "length":
                options += ["--areas", str(data / "areas/areas.csv")]
            run("train.py", name, "-o", str(output), "--force", *options)
        output.replace(HERE.parent / "models" / output.name)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(RECIPES):
        sys.exit(f"{__doc__}The names are {', '.join(RECIPES)}.")
    main(Path(sys.argv[1]), sys.argv[2:] or list(RECIPES))
