#!/usr/bin/python3
"""Copies a data set and applies one deterministic degradation to its recordings.

  degrade.py white|babble|room|phone SET OUT

white, babble: 10 dB below the recording's louder half. room: a 0.4 s reverberation time, the
reverberation 6 dB below the direct sound. phone: 300 to 3400 Hz, saved as 8 kHz mu-law;
reference formants above that band are blanked.
"""

import csv
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import soundfile as sf
from numpy.typing import NDArray
from scipy import signal

Array = NDArray[np.float64]
SPEECH = Path(os.environ.get("GLOTTIS_DATA", "")) / "speech/librispeech"
BABBLE_SOURCES = sorted(SPEECH.glob("*.flac"))[-30:]
rng = np.random.default_rng(1)


def add_noise(x: Array, noise: Array) -> Array:
    power = np.sort(np.mean(x[: len(x) // 160 * 160].reshape(-1, 160) ** 2, axis=1))
    return x + noise * np.sqrt(power[len(power) // 2 :].mean() / 10) / noise.std()


def add_white_noise(x: Array, sample_rate: int) -> tuple[Array, int]:
    return add_noise(x, rng.normal(size=len(x))), sample_rate


def add_babble(x: Array, sample_rate: int) -> tuple[Array, int]:
    voices = [
        sf.read(BABBLE_SOURCES[i])[0] for i in rng.choice(len(BABBLE_SOURCES), 8, replace=False)
    ]
    return add_noise(
        x, sum(np.resize(np.roll(v, -rng.integers(len(v))), len(x)) / v.std() for v in voices)
    ), sample_rate


def add_reverberation(x: Array, sample_rate: int) -> tuple[Array, int]:
    t = np.arange(int(0.4 * sample_rate)) / sample_rate
    response = rng.normal(size=len(t)) * 10 ** (-3 * t / 0.4) * (t > 0.003)
    response = 0.5 * response / np.linalg.norm(response)
    response[0] = 1
    return signal.fftconvolve(x, response)[: len(x)], sample_rate


def apply_telephone_channel(x: Array, sample_rate: int) -> tuple[Array, int]:
    band = signal.butter(4, [300, 3400], "bandpass", fs=8000, output="sos")
    return signal.sosfilt(band, signal.resample_poly(x, 8000, sample_rate)), 8000


def blank_above_band(path: Path) -> None:
    with open(path) as table:
        header, *rows = csv.reader(table)
    rows = [row[:3] + ["" if f and float(f) > 3400 else f for f in row[3:]] for row in rows]
    with open(path, "w") as table:
        csv.writer(table, lineterminator="\n").writerows([header, *rows])


if __name__ == "__main__":
    degradations = {
        "white": add_white_noise,
        "babble": add_babble,
        "room": add_reverberation,
        "phone": apply_telephone_channel,
    }
    if len(sys.argv) != 4 or sys.argv[1] not in degradations:
        sys.exit(__doc__)
    degrade, source, target = degradations[sys.argv[1]], Path(sys.argv[2]), Path(sys.argv[3])
    if degrade is add_babble and not BABBLE_SOURCES:
        sys.exit("babble needs the talkers in $GLOTTIS_DATA/speech/librispeech")
    (target / "audio").mkdir(parents=True, exist_ok=True)
    for table in source.glob("*.csv"):
        shutil.copyfile(table, target / table.name)
    if degrade is apply_telephone_channel and (target / "formants.csv").exists():
        blank_above_band(target / "formants.csv")
    for path in sorted((source / "audio").iterdir()):
        y, sample_rate = degrade(*sf.read(path))
        sf.write(
            target / "audio" / f"{path.stem}.wav",
            0.7 * y / abs(y).max(),
            sample_rate,
            "ULAW" if degrade is apply_telephone_channel else "PCM_16",
        )
