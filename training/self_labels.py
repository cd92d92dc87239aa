"""Labels unlabelled speech with the network being trained, so that it can learn from real voices.

The network hears each clean recording at three speeds. Where the three agree, their mean becomes
the label of noisy, reverberant and rescaled copies. These labels are a model's, and partly wrong.
"""

from __future__ import annotations

from pathlib import Path
from typing import Sequence

import numpy as np
from numpy.typing import NDArray

import glottis
from glottis.training import SpeechCorpus, read_speech

RATE = 16000
SPEEDS = (1.0, 0.875, 1.125)


def agreed_formants(samples: NDArray[np.float32], weights: Path) -> NDArray[np.float32]:
    tracks = []
    for speed in SPEEDS:
        # Reading the same samples at a higher rate makes them faster and the voice smaller.
        found = glottis.formants(samples, round(RATE * speed), step=0.01 / speed, model=weights)
        tracks.append(np.where(found.voiced[:, None], found.frequencies / speed, np.nan))
    frames = min(len(track) for track in tracks)
    stacked = np.stack([track[:frames] for track in tracks])
    mean = stacked.mean(axis=0)
    agree = np.ptp(stacked, axis=0) < 40 + 0.03 * mean
    return np.where(agree, mean, np.nan).astype(np.float32)


def read_recordings(paths: Sequence[Path]) -> list[NDArray[np.float32]]:
    return read_speech([str(path) for path in paths], RATE)


def label(recordings: Sequence[NDArray[np.float32]], weights: Path) -> SpeechCorpus:
    corpus = SpeechCorpus()
    for samples in recordings:
        corpus.add(samples, agreed_formants(samples, weights))
    return corpus
