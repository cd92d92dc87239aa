"""glottis takes speech apart into glottal source and vocal tract.

    track = glottis.formants("vowel.wav")      # or glottis.formants(samples, rate)
    track.time, track.frequencies, track.sd, track.to_pandas()

Bad arguments and bad input raise `glottis.Error`, which is a `ValueError`.
"""

from . import results
from ._analyses import (
    LiveTracker,
    analyse,
    closures,
    control,
    fit,
    formants,
    invert,
    length,
    length_frames,
    measure,
    pitch,
    resynth,
    source,
    synth,
    tube_resonances,
    voice,
)
from ._core import SHAPE_NAMES, Error, __version__
from ._sound import read_sound, write_sound

__all__ = [
    "Error",
    "LiveTracker",
    "SHAPE_NAMES",
    "__version__",
    "analyse",
    "closures",
    "control",
    "fit",
    "formants",
    "invert",
    "length",
    "length_frames",
    "measure",
    "pitch",
    "read_sound",
    "results",
    "resynth",
    "source",
    "synth",
    "tube_resonances",
    "voice",
    "write_sound",
]
