"""What the analyses return. Times are in seconds, frequencies in Hz, and an absent value is NaN.

Each column of the command's table is an attribute, whether or not its class annotates it.
Every result pickles.
"""

from __future__ import annotations

import functools
import io
import re
from typing import Any, Mapping, Optional, Sequence

import numpy as np
from numpy.typing import NDArray

from ._core import SHAPE_NAMES

Values = NDArray[np.float64]
Columns = Mapping[str, NDArray[Any]]

# A field that stacks several columns, and the pattern of their names.
_STACKED_FIELDS = {
    "frequencies": "f[1-9]",
    "bandwidths": "b[1-9]",
    "sd": "f[1-9]_sd",
    "bandwidth_sd": "b[1-9]_sd",
    "antiformants": "a[1-9]",
    "targets": "f[1-9]_target",
    "heard": "f[1-9]_heard",
    "shapes": "|".join(SHAPE_NAMES),
}


@functools.lru_cache(maxsize=None)
def _group_columns(fields: tuple[str, ...], names: tuple[str, ...]) -> dict[str, list[str]]:
    """The columns of each of `fields` that is stacked."""
    return {
        field: [name for name in names if re.fullmatch(pattern, name)]
        for field, pattern in _STACKED_FIELDS.items()
        if field in fields
    }


class Result:
    """A table, and any signals that go with it. Its attributes are read-only."""

    _names: tuple[str, ...] = ()

    def __init__(self, columns: Columns, **other_fields: Any) -> None:
        fields = dict(columns)
        for field, names in self._get_groups(tuple(columns)).items():
            fields[field] = np.column_stack([fields.pop(name) for name in names])
        values = {name: self._convert_field(array) for name, array in fields.items()}
        vars(self).update(values, _names=tuple(columns), **other_fields)

    @classmethod
    def _get_groups(cls, names: tuple[str, ...]) -> dict[str, list[str]]:
        return _group_columns(tuple(cls.__annotations__), names)

    @staticmethod
    def _convert_field(array: NDArray[Any]) -> Any:
        return array

    def __getattr__(self, name: str) -> Any:
        """A column of a stacked field, as a view."""
        for field, names in self._get_groups(self._names).items():
            if name in names:
                return getattr(self, field).T[names.index(name)]
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot assign to field {name!r}")

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._names})

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in vars(self).items() if name != "_names")
        return f"{type(self).__name__}({', '.join(fields)})"

    def columns(self) -> dict[str, NDArray[Any]]:
        """The table, as arrays of one length by name, in the order of the command's columns."""
        return {name: np.atleast_1d(getattr(self, name)) for name in self._names}

    def to_pandas(self) -> Any:
        """The table as a `pandas.DataFrame`."""
        import pandas

        return pandas.DataFrame(self.columns())


class SingleRowResult(Result):
    """A table of one row. A column is a scalar, and a stacked field has one dimension."""

    @staticmethod
    def _convert_field(array: NDArray[Any]) -> Any:
        return array[0] if array.ndim == 2 else array.item()


class Formants(Result):
    """One row for each frame. The last three have a column for each of F1 to F4."""

    time: Values
    voiced: NDArray[np.bool_]
    f0: Values
    frequencies: Values
    bandwidths: Values
    sd: Values


class Pitch(Result):
    """One row for each frame. `voicing` is a probability."""

    time: Values
    f0: Values
    voicing: Values


class Closures(Result):
    """The instants at which the glottis closes."""

    time: Values


class Source(Result):
    """One row for each glottal cycle; and `flow`, at the sound's rate and aligned with it."""

    time: Values
    f0: Values
    tp: Values
    te: Values
    ta: Values
    ee: Values
    rd: Values
    naq: Values
    qoq: Values
    h1h2: Values
    hrf: Values
    frequencies: Values
    antiformants: Values
    fit: Values
    flow: NDArray[np.float32]


class Voice(SingleRowResult):
    """Jitter and shimmer are in percent; from `tp` on are the medians of `Source`."""

    f0: float
    jitter: float
    shimmer: float
    hnr: float
    cpp: float
    cpps: float
    cycles: int
    fitted: float
    tp: float
    te: float
    ta: float
    ee: float
    rd: float
    naq: float
    qoq: float
    h1h2: float
    hrf: float
    frequencies: Values
    antiformants: Values
    fit: float


class Fit(SingleRowResult):
    """The arrays have a value for each of F1 to F5. If all are absent, `reason` says why."""

    start: float
    end: float
    periods: int
    frequencies: Values
    bandwidths: Values
    sd: Values
    bandwidth_sd: Values
    reason: str


class Length(SingleRowResult):
    """`seconds` of voiced speech went into it. If there is no length, `reason` says why."""

    length_cm: float
    length_sd: float
    seconds: float
    reason: str


class LengthFrames(Result):
    """One row for each frame."""

    time: Values
    length_cm: Values
    length_sd: Values


class Resonances(Result):
    """One row for each resonance of a tube."""

    frequency: Values
    bandwidth: Values


class Shapes(Result):
    """One row for each 5 ms: the parameters in `SHAPE_NAMES`, and that shape's F1 to F3."""

    time: Values
    shapes: Values
    frequencies: Values


class Trace(Result):
    """One row for each 5 ms: F1 to F3 as planned, spoken and heard, and the commanded shapes.

    `sound` is at 16 kHz.
    """

    time: Values
    targets: Values
    frequencies: Values
    heard: Values
    shapes: Values
    sound: NDArray[np.float32]


class Vowels(Result):
    """One row for each token.

    `csv` is the text of the command's table, `failures` has a message for each file that failed,
    and `summary` has the lines of the run's closing summary. Without `columns`, as when the text of
    several shards is joined, the table is parsed from `csv` with pandas.
    """

    csv: str
    failures: list[str]
    summary: list[str]

    def __init__(
        self,
        csv: str,
        failures: Sequence[str],
        summary: Sequence[str] = (),
        columns: Optional[Columns] = None,
    ) -> None:
        super().__init__(columns or {}, csv=csv, failures=list(failures), summary=list(summary))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vowels):
            return NotImplemented
        return (self.csv, self.failures) == (other.csv, other.failures)

    def __repr__(self) -> str:
        return f"Vowels(csv={self.csv!r:.200}, failures={self.failures}, summary={self.summary})"

    def columns(self) -> dict[str, NDArray[Any]]:
        return super().columns() or {
            name: column.to_numpy() for name, column in self.to_pandas().items()
        }

    def to_pandas(self) -> Any:
        """The table as a `pandas.DataFrame`, in which empty text is NaN and "null" stays a word."""
        import pandas

        if self._names:
            table = super().to_pandas()
            return table.mask(table.isin([""]))
        texts = ("file", "speaker", "word", "label", "vowel", "previous", "next", "token")
        return pandas.read_csv(
            io.StringIO(self.csv),
            keep_default_na=False,
            na_values=[""],
            dtype=dict.fromkeys(texts, str),
        )
