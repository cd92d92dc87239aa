"""Accuracy on the reference recordings in GLOTTIS_DATA, which docs/accuracy.md describes."""

import csv
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from helpers import parse_csv, run_command

RECORDING_COUNTS = {"hillenbrand": 852, "physical": 369, "arctic": 100}


@pytest.fixture
def score(glottis, root, data):
    """Runs a task on a reference set, or on a copy in `directory`, and returns its metrics.

    bench/score.py counts an absent value as an error. This checks that no recording is absent.
    """

    def compute_metrics(task, set_name, *options, command=None, directory=None):
        directory = directory or data / set_name
        glottis(command or task, directory / "audio", *options, "-o", "actual.csv", "--force")
        with open("actual.csv", encoding="utf-8") as table:
            recordings = {row["file"] for row in csv.DictReader(table)}
        assert len(recordings) == RECORDING_COUNTS[set_name]
        scorer = [sys.executable, root / "bench/score.py", task, directory, "actual.csv"]
        return {
            key: float(value) for key, value in map(str.split, run_command(*scorer).splitlines())
        }

    return compute_metrics


@pytest.mark.parametrize(
    "name, limits", [("hillenbrand", (19, 32.2, 42)), ("physical", (35, 52, 77))]
)
def test_formants(score, name, limits):
    metrics = score("formants", name)
    for n, limit in enumerate(limits, 1):
        # Another instruction set changes the metrics by a few hundredths.
        assert round(metrics[f"f{n}_mae"], 1) <= limit and metrics[f"f{n}_missing"] <= 1


@pytest.mark.parametrize(
    "kind, limits",
    [
        ("white", (22, 80, 150)),
        ("babble", (27, 90, 105)),
        ("room", (26, 40, 50)),
        ("phone", (24, 36, 46)),
    ],
)
def test_formants_in_degraded_recordings(score, root, data, kind, limits):
    run_command(sys.executable, root / "bench/degrade.py", kind, data / "hillenbrand", "degraded")
    metrics = score("formants", "hillenbrand", directory=Path("degraded").resolve())
    for n, limit in enumerate(limits, 1):
        assert metrics[f"f{n}_mae"] <= limit and metrics[f"f{n}_cover"] >= 90
        assert metrics[f"f{n}_missing"] <= 1


def test_live_error_is_at_most_20_percent_above_offline_error(score):
    offline, live = score("formants", "hillenbrand"), score("formants", "hillenbrand", "--live")
    for n in (1, 2, 3):
        assert live[f"f{n}_mae"] <= 1.2 * offline[f"f{n}_mae"] and live[f"f{n}_missing"] <= 1


def test_pitch(score):
    assert score("pitch", "arctic")["frame_error"] <= 5.5


@pytest.mark.parametrize(
    "method, min_identified, min_within_quarter_ms", [("network", 97, 75), ("sedreams", 96, 73)]
)
def test_closures(score, method, min_identified, min_within_quarter_ms):
    metrics = score("closures", "arctic", "--method", method)
    assert metrics["identified"] >= min_identified
    assert metrics["within_quarter_ms"] >= min_within_quarter_ms
    assert abs(metrics["late_ms"]) < 0.25 and metrics["outside_voicing"] <= 3


def test_formants_are_invariant_to_the_file_format(glottis, data):
    tracks = {}
    for row in parse_csv(glottis("formants", data / "formats/audio").stdout):
        values = [float(row[f] or "nan") for f in ("f1", "f2", "f3")]
        tracks.setdefault(row["file"].rpartition("/")[2], []).append(values)
    assert len(tracks) == 33
    original = np.array(tracks["bobby_16bit_16khz.wav"])
    copies = {name: track for name, track in tracks.items() if name.startswith("bobby")}
    assert len(copies) == 16
    for name, track in copies.items():
        is_lossy = any(kind in name for kind in ("8bit", "law", "vorbis"))
        differences = np.abs(np.array(track)[:119] - original[:119])
        assert np.isfinite(differences).sum(axis=0).min() >= 95, name
        assert np.nanmedian(differences, axis=0).max() < (40 if is_lossy else 3), name


@pytest.mark.parametrize("orders", [(), ("--formants", 3, "--trend-terms", 6)])
def test_fit_matches_the_vowel_of_van_soom_and_de_boer(glottis, data, orders):
    sound = data / "arctic/audio/bdl_a0001.flac"
    table = glottis("fit", sound, "--start", 2.8468, "--end", 2.8976, *orders).stdout
    (row,) = parse_csv(table)
    assert row["periods"] == "6"
    for name, published, limit in (("f1", 658, 10), ("f2", 1463, 20), ("f3", 2660, 60)):
        assert float(row[name]) == pytest.approx(published, abs=limit)


def test_flow(glottis, root, data):
    glottis("source", data / "physical/audio", "--flow", "flows", "-o", "cycles.csv")
    assert len(list(Path("flows").iterdir())) == RECORDING_COUNTS["physical"]
    command = [sys.executable, root / "bench/score.py", "flow", data / "physical", "flows"]
    _, shape, _, naq = run_command(*command).split()
    assert float(shape) < 42 and float(naq) < 30


def test_length(score):
    metrics = score("length", "physical")
    assert metrics["rmse_recording"] <= 1.25 and metrics["rmse_speaker"] <= 0.8


def test_inverted_shapes_have_the_vowels_formants(score):
    metrics = score("formants", "hillenbrand", command="invert")
    assert metrics["f1_mae"] <= 40 and metrics["f2_mae"] <= 90 and metrics["f3_mae"] <= 150
    assert max(metrics[f"f{n}_missing"] for n in (1, 2, 3)) <= 1


def test_an_aligned_corpus_gives_a_row_for_every_vowel(glottis, data):
    table = parse_csv(glottis("measure", data / "aligned").stdout)
    grids = "".join(path.read_text() for path in (data / "aligned").glob("*.TextGrid"))
    assert [row["label"] for row in table[-7:]] == "ɑ i ɒ ɒ ə aj ɚ".split()
    assert len(table) == len(re.findall(r'"[A-Z]{2}[012]"', grids)) + 7


def test_every_textgrid_variant_is_parsed(glottis, data, vowel):
    def read_labels(name):
        glottis("view", "vowel.wav", "--textgrid", data / "formats/textgrid" / name, "--force")
        text = Path("vowel.html").read_text().split("application/json>")[1].split("</script>")[0]
        return [[label[2] for label in tier["labels"]] for tier in json.loads(text)["tiers"]]

    paths = (data / "formats/textgrid").iterdir()
    labels = {path.stem: read_labels(path.name) for path in paths}
    assert len(labels) == 18
    assert labels["mary"] == labels["mary_longfile"] and labels["mary"][0][:2] == ["m", "ə"]
    assert labels["bobby_phones"] == labels["bobby_phones_elan"]
    for form in ("", "_longfile", "_longfile_elan"):
        assert labels["bobby_words_with_newlines" + form][0][0] == '"""BOBBY"""\nNoun'
