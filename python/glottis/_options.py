"""Keyword arguments, from the options that the library declares for each task."""

from __future__ import annotations

import inspect
import math
import operator
import os
import textwrap
from typing import Any, Callable, Mapping, NamedTuple, Sequence, TypeVar

import numpy as np

from . import _core

Function = TypeVar("Function", bound=Callable[..., Any])


class Option(NamedTuple):
    name: str
    type: str
    default: Any
    help: str
    minimum: float
    maximum: float
    choices: Sequence[str]

    def get_default(self) -> Any:
        if self.default in (None, "", []):
            return None
        if self.type == "integer":
            return int(self.default)
        if self.type == "numbers":
            return tuple(int(value) if value.is_integer() else value for value in self.default)
        return tuple(self.default) if self.type == "texts" else self.default

    def format_help(self) -> str:
        text = self.help.rstrip(".") + "."
        if self.choices:
            text += f" One of {', '.join(self.choices)}."
        if math.isfinite(self.maximum):
            text += f" From {self.minimum:.10g} to {self.maximum:.10g}."
        body = textwrap.indent(textwrap.fill(text, break_on_hyphens=False), "    ")
        return f"{self.name}={self.get_default()!r}\n{body}"


def _convert_flag(value: Any) -> bool:
    return bool(value if isinstance(value, np.bool_) else operator.index(value))


def _convert_number(value: Any) -> float:
    if isinstance(value, (str, bytes, complex)) or np.iterable(value):
        raise TypeError
    return float(value)


def _convert_numbers(value: Any) -> list[float]:
    if isinstance(value, (str, bytes)):
        raise TypeError
    return [_convert_number(item) for item in (value if np.iterable(value) else [value])]


def _convert_text(value: Any) -> bytes:
    return str.encode(value, errors="surrogateescape")


def _convert_texts(value: Any) -> list[bytes]:
    return [_convert_text(item) for item in (value.split(",") if isinstance(value, str) else value)]


# For each type of option: its conversion, which raises TypeError, and what it accepts.
_CONVERSIONS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "flag": (_convert_flag, "a bool"),
    "integer": (lambda value: float(operator.index(value)), "an integer"),
    "number": (_convert_number, "a number"),
    "numbers": (_convert_numbers, "a number or a sequence of numbers"),
    "text": (_convert_text, "a str"),
    "texts": (_convert_texts, "a comma-separated str or a sequence of str"),
    "choice": (_convert_text, "a str"),
    "path": (os.fsencode, "a path"),
}

_OPTIONS = {
    name: {fields[0]: Option(*fields) for fields in task.list_options()}
    for name, task in _core.TASKS.items()
}


def convert_options(task: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Checks the names and types of `options`, and drops those that are None."""
    converted = {}
    for name, value in options.items():
        if name not in _OPTIONS[task]:
            raise TypeError(f"{task}() got an unexpected keyword argument {name!r}")
        if value is None:
            continue
        convert, expected = _CONVERSIONS[_OPTIONS[task][name].type]
        try:
            converted[name] = convert(value)
        except TypeError:
            raise TypeError(f"`{name}` must be {expected}, got {value!r:.80}") from None
    return converted


def document_options(function: Function) -> Function:
    """Adds the options of the task with the function's name to its signature and docstring."""
    options = dict(_OPTIONS[function.__name__])
    signature = inspect.signature(function)
    if "channel" in signature.parameters:
        options = {**_OPTIONS["read_sound"], **options}
    parameters = {
        name: parameter
        for name, parameter in signature.parameters.items()
        if parameter.kind != parameter.VAR_KEYWORD
    }
    help_texts = []
    for name, option in options.items():
        keyword = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
        parameter = parameters.get(name, keyword)
        if parameter.default is not parameter.empty:
            parameters[name] = parameter.replace(default=option.get_default())
            help_texts.append(option.format_help())
    setattr(function, "__signature__", signature.replace(parameters=list(parameters.values())))
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *help_texts])
    return function
