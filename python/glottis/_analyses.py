"""The analyses. Each passes its arguments to the library, which works without the GIL."""

from __future__ import annotations

import os
import warnings
from typing import Any, Mapping, Optional, Sequence, Union

import numpy as np
from numpy.typing import ArrayLike

from . import _core, results
from ._options import convert_options, document_options
from ._sound import Path, Samples, Sound, convert_sample_rate, convert_samples, load_sound

Names = Union[str, Sequence[str]]

_COMBINED_RESULT_TYPES: dict[str, type[results.Result]] = {
    "pitch": results.Pitch,
    "formants": results.Formants,
    "closures": results.Closures,
    "source": results.Source,
    "voice": results.Voice,
    "length": results.Length,
}


def _run_on_sound(
    task: str,
    sound: Sound,
    rate: Optional[float],
    channel: Optional[int],
    options: Mapping[str, Any],
) -> Any:
    keywords = convert_options(task, options)
    return _core.TASKS[task].run_on_samples(keywords, *load_sound(sound, rate, channel))


def _run_task(task: str, options: Mapping[str, Any], paths: Sequence[Path] = ()) -> Any:
    encoded_paths = [os.fsencode(path) for path in paths]
    return _core.TASKS[task].run_on_paths(convert_options(task, options), encoded_paths)


@document_options
def formants(
    sound: Sound, rate: Optional[float] = None, *, channel: Optional[int] = None, **options: Any
) -> results.Formants:
    """Voicing, pitch, and F1 to F4 with bandwidths and error bars.

    Like every analysis, it takes a path, or an array and its rate. Frame n is at n × `step`.
    """
    return results.Formants(**_run_on_sound("formants", sound, rate, channel, options))


@document_options
def pitch(
    sound: Sound, rate: Optional[float] = None, *, channel: Optional[int] = None, **options: Any
) -> results.Pitch:
    """Pitch and the probability of voicing."""
    return results.Pitch(**_run_on_sound("pitch", sound, rate, channel, options))


@document_options
def closures(
    sound: Sound, rate: Optional[float] = None, *, channel: Optional[int] = None, **options: Any
) -> results.Closures:
    """Glottal closure instants. The method "egg" takes an electroglottograph's signal."""
    return results.Closures(**_run_on_sound("closures", sound, rate, channel, options))


@document_options
def source(
    sound: Sound, rate: Optional[float] = None, *, channel: Optional[int] = None, **options: Any
) -> results.Source:
    """The glottal flow, and each cycle's LF model, flow measures, formants and antiformants."""
    return results.Source(**_run_on_sound("source", sound, rate, channel, options))


@document_options
def voice(
    sound: Sound, rate: Optional[float] = None, *, channel: Optional[int] = None, **options: Any
) -> results.Voice:
    """Pitch, jitter, shimmer, noise and the glottal source."""
    return results.Voice(**_run_on_sound("voice", sound, rate, channel, options))


@document_options
def fit(
    sound: Sound, rate: Optional[float] = None, *, channel: Optional[int] = None, **options: Any
) -> results.Fit:
    """The Bayesian fit of a few periods of steady vowel."""
    return results.Fit(**_run_on_sound("fit", sound, rate, channel, options))


@document_options
def length(
    sound: Sound, rate: Optional[float] = None, *, channel: Optional[int] = None, **options: Any
) -> results.Length:
    """The vocal tract's length."""
    return results.Length(**_run_on_sound("length", sound, rate, channel, options))


@document_options
def length_frames(
    sound: Sound, rate: Optional[float] = None, *, channel: Optional[int] = None, **options: Any
) -> results.LengthFrames:
    """The vocal tract's length in each 10 ms frame."""
    return results.LengthFrames(**_run_on_sound("length_frames", sound, rate, channel, options))


@document_options
def invert(
    sound: Sound, rate: Optional[float] = None, *, channel: Optional[int] = None, **options: Any
) -> results.Shapes:
    """A smooth path of tract shapes that would make the sound."""
    return results.Shapes(**_run_on_sound("invert", sound, rate, channel, options))


@document_options
def analyse(
    sound: Sound,
    rate: Optional[float] = None,
    tasks: Optional[Names] = None,
    *,
    channel: Optional[int] = None,
) -> dict[str, results.Result]:
    """Several analyses of one sound, with each network run once.

    It returns each task's result by name, as that task gives it with its default options.
    """
    fields = _run_on_sound("analyse", sound, rate, channel, {"tasks": tasks})
    return {task: _COMBINED_RESULT_TYPES[task](**fields[task]) for task in fields}


@document_options
def resynth(
    sound: Sound, rate: Optional[float] = None, *, channel: Optional[int] = None, **options: Any
) -> Samples:
    """The sound rebuilt from its model, at its rate, optionally with another voice."""
    samples: Samples = _run_on_sound("resynth", sound, rate, channel, options)
    return samples


@document_options
def synth(vowels: Optional[Names] = None, **options: Any) -> Samples:
    """Glides through IPA `vowels`, or holds a vowel with the given `formants`."""
    if options.get("rate") is not None:
        options["rate"] = convert_sample_rate(options["rate"])
    samples: Samples = _run_task("synth", {"vowels": vowels, **options})
    return samples


@document_options
def tube_resonances(
    lengths: ArrayLike, areas: ArrayLike, count: Optional[int] = None, **options: Any
) -> results.Resonances:
    """Of cylinders from the glottis to the lips, in cm and cm². One length may serve for all."""
    options["lengths"], options["areas"] = np.broadcast_arrays(lengths, areas)
    return results.Resonances(_run_task("tube_resonances", {"count": count, **options}))


@document_options
def control(
    vowels: Optional[Names] = None, disturb: Optional[str] = None, **options: Any
) -> results.Trace:
    """Simulates a speaker who says each vowel for a second, and corrects for a disturbance."""
    return results.Trace(**_run_task("control", {"vowels": vowels, "disturb": disturb, **options}))


@document_options
def measure(*paths: Path, **options: Any) -> results.Vowels:
    """The vowel table of sounds and their TextGrids, as `glottis measure` makes it.

    A file that fails gives a warning, and the others are still measured. If all fail, it raises.
    """
    if not paths:
        raise _core.Error("name a directory, a sound or a TextGrid")
    csv, failures, summary, columns, notices = _run_task("measure", options, paths)
    for message in failures + notices:
        warnings.warn(message, stacklevel=2)
    return results.Vowels(csv, failures, summary, columns)


class LiveTracker:
    """Formants of sound that arrives in blocks of any size. Each frame comes within 50 ms."""

    def __init__(self, rate: float) -> None:
        self._tracker = _core.LiveTracker(convert_sample_rate(rate))

    def push(self, block: ArrayLike) -> results.Formants:
        """The frames that this block completes."""
        return results.Formants(self._tracker.push(convert_samples(block)))

    def finish(self) -> results.Formants:
        """The frames that remain at the end of a recording."""
        return results.Formants(self._tracker.finish())

    def reset(self) -> None:
        """Starts again from time 0."""
        self._tracker.reset()
