"""CSV parsing, subprocesses, and small aligned corpora whose formants are known."""

import csv
import io
import subprocess

import numpy as np
import soundfile as sf

import glottis

VOWELS = {"IY1": (300, 2250), "AA1": (730, 1100), "UW0": (330, 950)}
WORDS = {"IY1": "heed", "AA1": "hod", "UW0": "who"}


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def compute_median(text, column):
    return np.median([float(row[column]) for row in parse_csv(text) if row[column]])


def run_command(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def format_textgrid(duration, tiers):
    """Praat's short text format. `tiers` has pairs of a name and (start, end, label) tuples."""

    def quote_text(text):
        return '"' + text.replace('"', '""') + '"'

    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ""]
    lines += [0, duration, "<exists>", len(tiers)]
    for name, intervals in tiers:
        lines += ['"IntervalTier"', quote_text(name), 0, duration, len(intervals)]
        for start, end, label in intervals:
            lines += [start, end, quote_text(label)]
    return "\n".join(map(str, lines)) + "\n"


def synthesise_interview(formant_scale, seed, labels=tuple(VOWELS) * 4):
    """Returns the samples, word intervals and phone intervals of one word every 0.3 s."""
    rng = np.random.default_rng(seed)
    sound, words, phones = [], [], []
    for index, label in enumerate(labels):
        formants = formant_scale * np.r_[VOWELS[label] * rng.uniform(0.98, 1.02, 2), 2750, 3600]
        vowel = glottis.synth(
            formants=formants,
            f0=115 * formant_scale**3,
            duration=0.2,
            length_cm=17.5 / formant_scale,
        )
        sound += [np.zeros(1600), vowel]
        start, vowel_start, end = (round(0.3 * index + offset, 3) for offset in (0, 0.1, 0.3))
        words.append((start, end, WORDS[label]))
        phones += [(start, vowel_start, "HH"), (vowel_start, end, label)]
    samples = np.concatenate(sound)
    return samples + 1e-4 * rng.normal(size=len(samples)), words, phones


def write_interview(stem, formant_scale, seed):
    samples, words, phones = synthesise_interview(formant_scale, seed)
    stem.parent.mkdir(parents=True, exist_ok=True)
    sf.write(stem.with_suffix(".wav"), samples, 16000)
    grid = format_textgrid(len(samples) / 16000, [("words", words), ("phones", phones)])
    stem.with_suffix(".TextGrid").write_text(grid, encoding="utf-8")
