"""The library's features and synthesiser, for training networks that it can run.

The generators of training data, such as `SpeechSampler`, and the networks' output layouts are
available only in a build with GLOTTIS_BUILD_TRAINING, which `scripts/train` makes.
"""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._sound import Path, check_not_raw_bytes, convert_sample_rate

if TYPE_CHECKING:
    from ._training import *  # noqa: F401, F403

# The columns of a frame's labels. A value that the frame lacks is NaN.
PHONE = 0
F0 = 1
FREQUENCIES = slice(2, 6)
BANDWIDTHS = slice(6, 10)

# The values of the PHONE column.
PAUSE, VOWEL, DIPHTHONG, SEMIVOWEL, NASAL, ASPIRATE, FRICATIVE, STOP, UNKNOWN = range(9)


def _convert_floats(values: ArrayLike) -> NDArray[np.float32]:
    check_not_raw_bytes(values)
    return np.require(np.asarray(values), np.float32, ["C", "A"])


def features(name: str, samples: ArrayLike, rate: int) -> NDArray[np.float32]:
    """A recording's features, one frame a row."""
    values = _convert_floats(samples)
    if values.ndim != 1:
        raise _core.Error(f"`samples` must have 1 dimension, got {values.ndim}")
    return _core.features(name, values, convert_sample_rate(rate))


def run_mlp(path: Path, frames: ArrayLike) -> NDArray[np.float32]:
    """Runs a weights file as the library does, one frame a row."""
    return _core.run_mlp(os.fsencode(path), _convert_floats(frames))


def read_speech(paths: Sequence[Path], rate: int) -> list[NDArray[np.float32]]:
    """Every sound in some files and directories, at one sample rate."""
    return _core.read_speech([os.fsencode(path) for path in paths], convert_sample_rate(rate))


def read_labelled_set(
    features: str, directory: Path
) -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    """The features and labels of each recording that the directory's formants.csv lists."""
    recordings = []
    for rows, frame_labels in _core.read_labelled_set(features, os.fsencode(directory)):
        labels = np.full((len(rows), BANDWIDTHS.stop), np.nan, np.float32)
        labels[:, PHONE] = PAUSE
        for frame, formants in frame_labels:
            if 0 <= frame < len(labels):
                labels[frame, PHONE] = VOWEL
                labels[frame, FREQUENCIES][: len(formants)] = formants
        recordings.append((rows, labels))
    return recordings


def __getattr__(name: str) -> Any:
    message = f"module {__name__!r} has no attribute {name!r}"
    if name.startswith("_"):
        raise AttributeError(message)
    try:
        return vars(importlib.import_module("._training", __package__))[name]
    except ModuleNotFoundError:
        raise AttributeError(f"{message}; the generators need GLOTTIS_BUILD_TRAINING") from None
    except KeyError:
        raise AttributeError(message) from None
