"""The figures that the slow examples print, against docs/accuracy.md."""

from pathlib import Path

import pytest

from example_tables import assert_at_most, parse_table
from helpers import run_command


def test_armax_lf(build: Path) -> None:
    output = run_command(build / "examples/armax_lf")
    vowels = parse_table(output, "Dataset 2, vowels")
    consonants = parse_table(output, "Dataset 2, consonants")

    def select_errors(row: list[float], names: str) -> list[float]:
        columns = "tp te ta ee f1 f2 f3 a1 a2 absent".split()
        return [row[columns.index(name)] for name in names.split()]

    # Mean errors in percent, then the percentage of values that are absent.
    oral, nasal = "tp te ta f1 f2 absent", "tp te ta f1 f2 a1 a2 absent"
    for row, names, limits in (
        (vowels["glottis default"], oral, [0.02, 0.02, 0.06, 0.18, 0.02, 0]),
        (consonants["glottis default"], nasal, [0.12, 0.2, 0.66, 2, 0.58, 0.48, 0.04, 3]),
        (vowels["SW-DNN"], oral, [5.5, 4.1, 23, 2.1, 2.1, 1]),
        (consonants["SW-DNN"], nasal, [8.5, 6.3, 25, 4.6, 4.6, 6.2, 1.5, 9]),
    ):
        assert_at_most(select_errors(row, names), limits)
    assert vowels["a constant guess"][:3] == pytest.approx([26, 26, 24], abs=2)


def test_bayesian_formants(build: Path) -> None:
    table = parse_table(
        run_command(build / "examples/bayesian_formants"), "How often 95% intervals hold"
    )
    # Each row has F1 to F3 of: the coverage of frequencies and of bandwidths, the percentage that
    # is present, the median sd in percent, and the median error in Hz.
    assert [len(row) for row in table.values()] == [15] * 3
    model = table["Eq. 2, plain posterior"]
    assert model[:6] == pytest.approx([95] * 6, abs=2)
    assert model[6:9] == [100] * 3
    assert_at_most(model[12:], [0.3, 0.8, 1.2])
    assert_at_most(table["LF vowels, plain posterior"][:3], [20, 60, 80])
    default = table["LF vowels, default"]
    assert_at_most([88, 95, 95], default[:3])
    assert_at_most([95, 90, 65], default[6:9])
    assert_at_most(default[9:], [2.8, 1.5, 1.8, 10, 9, 20])


def test_qcp_fb(build: Path) -> None:
    """The speech is from the training generators, so this compares trackers with each other."""
    output = run_command(build / "examples/qcp_fb")
    assert "of 96 utterances" in output
    # Each row has the detection rates of F1 to F3, in which an absent value is a miss, and then
    # their errors in Hz.
    for condition in ("all", "white noise at 10 dB", "babble at 10 dB"):
        table = parse_table(output, condition)
        assert len(table) == 13
        default = table.pop("glottis default")
        for row in table.values():
            assert_at_most(row[:3], default[:3])
            assert_at_most(default[3:6], row[3:6])
    clean = parse_table(output, "all")
    assert_at_most([97, 97, 97], clean["glottis default"][:3])
    # The finding of Gowda et al.: QCP weighting lowers the error of F1.
    assert clean["dp qcp-cov"][3] < clean["dp lp-cov"][3]
    assert clean["plp-dnn qcp-fbcov"][3] < clean["plp-dnn lp-fbcov"][3]
