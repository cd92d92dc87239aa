"""The figures that the quick examples print. tests/full/test_examples.py has the slow ones."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from example_tables import assert_at_most, parse_table
from helpers import run_command


def test_vocal_tract_length(build: Path) -> None:
    output = run_command(build / "examples/vocal_tract_length")
    errors = parse_table(output, "Table 1")
    assert len(errors) == 5
    # The RMS error in cm: published, with six cosines, and with seven.
    for estimator, expected in {
        "F4 alone": (0.672, 0.71, 1.49),
        "Mean of F3 and F4": (0.874, 0.80, 1.12),
        "Dispersion": (0.942, 0.96, 1.75),
        "Regression, fitted": (0.450, 0.41, 0.94),
    }.items():
        assert errors[estimator] == pytest.approx(expected, abs=0.02), estimator
    assert errors["Regression, published"][1] == pytest.approx(0.450, rel=0.15)

    # Each part of a real tract makes it read longer, at 17 cm and at 12 cm.
    biases = list(parse_table(output, "Mean error of the published regression").values())
    assert [len(row) for row in biases] == [2] * 4
    for previous, current in zip(biases, biases[1:]):
        assert current[0] > previous[0] and current[1] > previous[1]


def test_articulatory_control(build: Path, tmp_path: Path) -> None:
    output = run_command(build / "examples/articulatory_control", tmp_path)
    errors = parse_table(output, "Mean error in percent")
    assert len(errors) == 5
    # In percent: F1, F2 and the areas of Howard and Birkholz's inverse, then of the default.
    for condition, limits in {
        "New sequences, 110-130 Hz": [1.1, 1.1, 5, 2.3, 1.3, 26],
        "New sequences, 85-180 Hz": [1.1, 1.1, 5, 2.3, 1.3, 26],
        "Unheard pitches, 180-220 Hz": [7.5, 3.5, 17, 4.5, 1.8, 28],
        "Unheard pitches, 70-85 Hz": [13.5, 3.2, 26, 2.1, 1.5, 24],
        "Unheard shapes, 110-130 Hz": [5.5, 8.5, 40, 2.6, 2.0, 41],
    }.items():
        assert_at_most([errors[condition][k] for k in (0, 1, 3, 4, 5, 7)], limits)

    # In percent: open loop, both senses, auditory feedback alone, proprioception alone.
    control = parse_table(output, "Miss of F1 and F2")
    assert control["push"][0] == pytest.approx(15.1, abs=0.2)
    assert_at_most(control["push"][1:], [0.1, 1.5, 0.1])
    assert control["block"][0] == pytest.approx(13.0, abs=0.2)
    assert_at_most(control["block"][1:], [1.0, 3.2, 1.2])
    assert control["shift"] == pytest.approx([0, 6.6, 12.5, 0], abs=1)

    for number, title in ((6, "Babble"), (7, "Resynthesised"), (8, "From the inverse model")):
        figure = ElementTree.parse(tmp_path / f"figure{number}.svg")
        assert title in "".join(figure.getroot().itertext())
