#!/usr/bin/python3
"""Evaluates the default tracker without reference data: robustness.py SPEECH [WEIGHTS]

SPEECH is a directory of clean running speech. The rest is synthetic, from a seed that no network
was trained on.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from typing import Any, Callable

import numpy as np
import soundfile as sf

from common import glottis, training

Array = Any
Tracker = Callable[..., glottis.results.Formants]

SAMPLE_RATE = 16000
RNG = np.random.default_rng(1)


def print_row(name: str, *triples: Array) -> None:
    cells = (" / ".join(f"{value:.0f}" for value in triple) for triple in triples)
    print(f"{name:28}" + "".join(f"{cell:>22}" for cell in cells))


def transcode(speech: Array, name: str, **format_options: str) -> Array:
    with tempfile.TemporaryDirectory() as directory:
        sf.write(Path(directory) / name, speech, SAMPLE_RATE, **format_options)
        return glottis.read_sound(Path(directory) / name)[0]


def report_agreement(track: Tracker, speech: Array) -> None:
    print(f"\n{'Beside the original':28}{'median, Hz':>22}{'over 10% apart, %':>22}")
    level, time = speech.std(), np.arange(len(speech)) / SAMPLE_RATE
    hum = sum(np.sin(2 * np.pi * 50 * harmonic * time) / harmonic for harmonic in (1, 3, 5))
    copies = {
        "10% faster": (speech, 1.1),
        "noise 20 dB down": (speech + 0.1 * level * RNG.normal(size=len(speech)), 1),
        "clipped at twice the RMS": (np.clip(speech, -2 * level, 2 * level), 1),
        "mains hum 10 dB down": (speech + 0.42 * level * hum, 1),
        "MP3": (transcode(speech, "a.mp3"), 1),
        "Opus": (transcode(speech, "a.opus", format="OGG", subtype="OPUS"), 1),
    }
    original = track(speech, SAMPLE_RATE)
    voiced = np.flatnonzero(original.voiced[:-1])
    expected = original.frequencies[voiced, :3]
    for name, (samples, speed) in copies.items():
        result = track(samples, round(SAMPLE_RATE * speed), step=0.01 / speed)
        actual = result.frequencies[voiced, :3]
        differences = np.abs(actual / speed - expected)
        print_row(
            name,
            np.nanmedian(differences, axis=0),
            100 * np.mean(differences > 0.1 * expected, axis=0),
        )


def report_synthetic_errors(track: Tracker) -> None:
    sampler = training.SpeechSampler(991, crowd=40)
    for clean, count in ((True, 1500), (False, 2000)):
        parts = []
        for index in range(count):
            samples, sample_rate, labels = sampler.example(index, 100, clean=clean)
            actual, frame_count = track(samples, sample_rate), len(labels)
            expected = labels[:, training.FREQUENCIES][:, :3]
            glide = np.abs(np.gradient(expected[:, 1])) / 10
            covariates = labels[:, training.PHONE], labels[:, training.F0], glide
            parts.append(
                np.column_stack(
                    [
                        actual.frequencies[:frame_count, :3] - expected,
                        actual.sd[:frame_count, :3],
                        *covariates,
                    ]
                )
            )
        rows = np.concatenate(parts)
        rows = rows[np.isfinite(rows[:, :6]).all(axis=1)]
        error, sd, (phone, f0, glide) = np.abs(rows[:, :3]), rows[:, 3:6], rows[:, 6:].T
        vowel = np.isin(phone, (training.VOWEL, training.DIPHTHONG))
        is_speech_vowel = vowel & (f0 < 350)
        groups = {
            "steady vowels": is_speech_vowel & (glide < 2),
            "F2 moving over 10 Hz a ms": is_speech_vowel & (glide > 10),
            "/w/, /j/, /r/ and /l/": (phone == training.SEMIVOWEL) & (f0 < 350),
            "nasals": (phone == training.NASAL) & (f0 < 350),
            "creak, under 70 Hz": vowel & (f0 < 70),
            "350 to 550 Hz": vowel & (f0 >= 350) & (f0 < 550),
            "over 550 Hz": vowel & (f0 >= 550),
            "whisper": vowel & np.isnan(f0),
        }
        title = "Synthetic, in a booth" if clean else "Synthetic, recorded anyhow"
        print(f"\n{title:28}{'mean error, Hz':>22}{'within 1.96 sd, %':>22}")
        for name, mask in groups.items():
            covered = np.mean(error[mask] <= 1.96 * sd[mask], axis=0)
            print_row(name, error[mask].mean(axis=0), 100 * covered)


def report_unusual_voices(track: Tracker) -> None:
    print(f"\n{'One vowel':28}{'truth':>22}{'found':>22}{'sd':>22}")
    for name, formants, f0, length in (
        ("soprano at 600 Hz", (850, 1300, 2900, 4000), 600, 14.5),
        ("infant at 450 Hz", (1100, 2900, 5000, 6800), 450, 8.5),
        ("18 cm at 350 Hz", (650, 1100, 2400, 3300), 350, 18),
        ("12.5 cm at 90 Hz", (900, 2000, 3400, 4700), 90, 12.5),
        ("[y]", (280, 1800, 2150, 3200), 120, 17.5),
        ("[ɯ]", (320, 1250, 2400, 3450), 120, 17.5),
    ):
        vowel = glottis.synth(formants=formants, f0=(0.96 * f0, 1.04 * f0), length_cm=length)
        actual = track(vowel, SAMPLE_RATE)
        medians = (
            np.nanmedian(values[:, :3], axis=0) for values in (actual.frequencies, actual.sd)
        )
        print_row(name, formants[:3], *medians)


def synthesise_notes(note_count: int) -> Array:
    time = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    chords = []
    for pitches in 130 * 2 ** (RNG.integers(0, 30, (40, note_count)) / 12):
        partials = [(f * k, k**-1.2) for f in pitches for k in range(1, 30) if f * k < 7900]
        chords.append(sum(a * np.sin(2 * np.pi * f * time) for f, a in partials) / np.exp(3 * time))
    return np.concatenate(chords)


def is_confident(result: glottis.results.Formants) -> Array:
    """By the rule that docs/live.md gives."""
    return result.voiced & (result.sd < 0.1 * result.frequencies)[:, :2].all(axis=1)


def report_confidence(track: Tracker, speech: Array) -> None:
    print("\nVoiced frames in which F1 and F2 have an sd under 10%, in percent of all frames")
    talkers = [half / half.std() for half in np.split(speech[: len(speech) // 2 * 2], 2)]
    for name, samples in {
        "white noise": RNG.normal(size=20 * SAMPLE_RATE),
        "brown noise": np.cumsum(RNG.normal(size=20 * SAMPLE_RATE)),
        "a melody": synthesise_notes(1),
        "chords": synthesise_notes(3),
        "one talker": speech,
        "two talkers, equally loud": sum(talkers),
    }.items():
        print(f"{name:28}{100 * is_confident(track(samples, SAMPLE_RATE)).mean():22.1f}")
    actual = track(sum(talkers), SAMPLE_RATE)
    blended = is_confident(actual)
    for talker in talkers:
        differences = np.abs(track(talker, SAMPLE_RATE).frequencies - actual.frequencies)
        blended &= ~(differences < 1.96 * actual.sd)[:, :2].all(axis=1)
    print(f"{'  and that fit neither':28}{100 * blended.mean():22.1f}")


def main(directory: str, weights: str | None = None) -> None:
    def track(samples: Array, sample_rate: int, step: float = 0.01) -> glottis.results.Formants:
        return glottis.formants(samples, sample_rate, step=step, model=weights)

    speech = np.concatenate(training.read_speech([directory], SAMPLE_RATE))
    report_agreement(track, speech)
    report_synthetic_errors(track)
    report_unusual_voices(track)
    report_confidence(track, speech)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
