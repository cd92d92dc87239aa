"""Sound from a file or an array, as the library takes it."""

from __future__ import annotations

import mmap
import operator
import os
import warnings
from typing import Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._options import convert_options, document_options

Path = Union[str, "os.PathLike[str]"]
Sound = Union[Path, ArrayLike]
Samples = NDArray[np.float32]


@document_options
def read_sound(path: Path, channel: Optional[int] = None) -> tuple[Samples, int]:
    """One channel of a sound file, and its sample rate.

    If the channel is chosen automatically and another holds a different sound, it warns.
    """
    keywords = convert_options("read_sound", {"channel": channel})
    samples, rate, notice = _core.TASKS["read_sound"].run_on_paths(keywords, [os.fsencode(path)])
    if notice:
        warnings.warn(f"{os.fspath(path)}: {notice}", stacklevel=2)
    return samples, rate


def write_sound(path: Path, samples: ArrayLike, rate: int) -> None:
    """Writes one channel as float WAV, 24-bit FLAC or 24-bit AIFF, as the name's extension says."""
    _core.write_sound(os.fsencode(path), convert_samples(samples), convert_sample_rate(rate))


def convert_sample_rate(rate: Optional[float]) -> int:
    if rate is None:
        raise _core.Error("an array of samples needs its rate")
    if not 0 < rate < 2**31 or rate != int(rate):
        raise _core.Error(f"the sample rate is {rate}; it must be a whole number of Hz")
    return int(rate)


def check_not_raw_bytes(sound: object) -> None:
    """NumPy would read these as 8-bit samples, whatever their encoding is."""
    is_byte_view = isinstance(sound, memoryview) and sound.itemsize == 1
    if is_byte_view or isinstance(sound, (bytes, bytearray, mmap.mmap)):
        raise TypeError(
            f"expected an array of numbers, got raw bytes in a {type(sound).__name__};"
            " for 16-bit PCM, pass numpy.frombuffer(data, '<i2')"
        )


def convert_samples(
    sound: ArrayLike, channel: Optional[int] = None, hint: str = "pass just one of them"
) -> Samples:
    check_not_raw_bytes(sound)
    values = np.asarray(sound)
    if values.dtype.kind in "OSU":
        raise TypeError(f"expected an array of numbers, not this {type(sound).__name__}")
    if values.dtype.kind not in "fiu" or values.ndim not in (1, 2):
        raise _core.Error("samples must be real numbers, with one or two dimensions")
    if values.ndim == 1:
        values = values[:, None]
    elif 0 < values.shape[0] < values.shape[1]:  # Channels first, as in librosa and torchaudio.
        values = values.T
    channel_count = values.shape[1]
    if channel is None and channel_count != 1:
        raise _core.Error(f"the array has {channel_count} channels; {hint}")
    if channel is not None and not 1 <= operator.index(channel) <= channel_count:
        raise _core.Error(
            f"`channel` is {channel}, but the array has {channel_count} channels; {hint}"
        )
    with np.errstate(over="ignore"):  # The library names the first sample that is too large.
        samples: Samples = np.require(values[:, (channel or 1) - 1], np.float32, ["C", "A"])
    if values.dtype.kind == "f" or values.dtype.itemsize > 4:
        return samples
    full_scale = np.float32(2.0 ** (8 * values.dtype.itemsize - 1))
    scaled: Samples = samples / full_scale - np.float32(values.dtype.kind == "u")
    return scaled


def load_sound(sound: Sound, rate: Optional[float], channel: Optional[int]) -> tuple[Samples, int]:
    if not isinstance(sound, (str, os.PathLike)):
        samples = convert_samples(sound, channel, "pick one with `channel`, from 1")
        return samples, convert_sample_rate(rate)
    if rate is not None:
        raise _core.Error(f"a file has its own rate; give `rate` only with an array, got {rate}")
    return read_sound(sound, channel)
