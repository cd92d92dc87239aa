"""`measure --corrections`, and the corpus page from which corrections are made."""

import csv
import json
import re
import resource
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile as sf

from helpers import format_textgrid, parse_csv, synthesise_interview

# Format 1, measured from the `corpus` fixture's bob/one: a vowel table, an edited copy of it, and
# the table that those corrections gave.
VERSION_1_DIRECTORY = Path(__file__).parent / "data/corrections-1"
VERSION_1_EDITS = {
    (0, "f2_50"): "2300.0",
    (1, "f1_50"): "701.5",
    (2, "f2_35"): "1400.0",
    (3, "excluded"): "1",
}


@pytest.fixture
def other_weights(root):
    return ["--model", root / "models/formants-live.safetensors"]


def write_rows(path, table, columns=None, **format_options):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(
            file, columns or list(table[0]), extrasaction="ignore", **format_options
        )
        writer.writeheader()
        writer.writerows(table)


def find_edits(text):
    """The corrected cells and exclusions of a vowel table, by row index and column."""
    return {
        (index, column): row[column]
        for index, row in enumerate(parse_csv(text))
        for column in row["corrected"].split() + ["excluded"] * (row["excluded"] == "1")
    }


def round_measurements(table):
    return [
        {
            column: str(round(float(text))) if text and re.match(r"[fb]\d", column) else text
            for column, text in row.items()
        }
        for row in table
    ]


def read_page_tokens(path):
    data = re.search(r"application/json>(.*?)</script>", Path(path).read_text("utf-8"), re.S)
    return json.loads(data[1])["tokens"]


def test_typed_corrections_are_applied_and_marked(glottis, corpus):
    plain = parse_csv(glottis("measure", corpus).stdout)
    Path("mine.csv").write_text(
        "file,time,token,f2,f0,exclude\nbob/one,0.21,,2300,,\nbob/one.wav,0.5,,,,yes\n"
        f"bob/one,,{plain[26]['token']},none,99,\n"
    )
    text = glottis("measure", corpus, "--corrections", "mine.csv").stdout
    assert find_edits(text) == {
        (24, "f2_50"): "2300.0",
        (25, "excluded"): "1",
        (26, "f0"): "99.00",
        (26, "f2_50"): "",
    }
    corrected = parse_csv(text)
    assert corrected[24]["f2_50_sd"] == "" and corrected[25]["f1_50"] == plain[25]["f1_50"]
    assert corrected[27]["f2_50_lobanov"] != plain[27]["f2_50_lobanov"]
    assert corrected[:24] == plain[:24]
    glottis("measure", corpus, "--corrections", "mine.csv", "-o", "mine.csv", "--force", status=2)


@pytest.mark.parametrize(
    "table, status, message",
    [
        ("file,time,f2\nbob/one,0.05,2300", 1, "mine.csv: line 2"),
        ("file,time,F1_mid,exclude\nbob/one,0.2,500,", 2, "'f1_mid'"),
        ("file,time,label,f1\nbob/one,0.2,AE1,500", 1, "not 'AE1'"),
        ("file,time,f1\nbob/one,0.2,500\nbob/one,0.25,510", 1, "another value"),
        ("file,time,exclude\nbob/one,0.21,1\nbob/one,0.22,0", 1, "line 3: exclude is 0"),
        ("file,time,f1\ncy/one,0.2,500", 0, "1 of its rows"),
        ("file,time,f1,exlude\nbob/one,0.2,500,1", 0, "'exlude'"),
        ("file,time,f2,f2_50\nbob/one,0.2,1500,2300", 2, "two values"),
    ],
)
def test_unusable_corrections_are_reported(glottis, corpus, table, status, message):
    Path("mine.csv").write_text(table)
    assert message in glottis("measure", corpus, "--corrections", "mine.csv", status=status).stderr


def test_row_for_another_directory_does_not_match(glottis, corpus, monkeypatch):
    Path("mine.csv").write_text("file,time,f2\nann/one,0.21,2300\n")
    monkeypatch.chdir(corpus / "bob")
    result = glottis("measure", "one.wav", "--corrections", "../../mine.csv")
    assert find_edits(result.stdout) == {} and "1 of its rows" in result.stderr


@pytest.mark.parametrize("dropped_column", ["", "baseline"])
def test_unedited_copy_corrects_nothing(glottis, corpus, dropped_column):
    plain = glottis("measure", corpus, "--normalise-tracks", "--dct", 2)
    table = parse_csv(plain.stdout)
    for copy in (table, round_measurements(table)):
        write_rows("copy.csv", copy, [column for column in table[0] if column != dropped_column])
        result = glottis(
            "measure", corpus, "--normalise-tracks", "--dct", 2, "--corrections", "copy.csv"
        )
        assert result.stdout == plain.stdout and "copy.csv" not in result.stderr


def test_edited_copy_gives_only_its_edits(glottis, corpus, other_weights, monkeypatch):
    table = round_measurements(parse_csv(glottis("measure", corpus).stdout))
    expected = {(0, "f0"): "100.00", (3, "f2_50"): "", (25, "f1_65"): "745.5"}
    for (index, column), text in expected.items():
        table[index][column] = text
    columns = [*table[0], "Exclude?", "f2_50_corrected"]
    write_rows("copy.csv", table[::-1], columns, delimiter=";", quoting=csv.QUOTE_ALL)
    monkeypatch.setenv("GLOTTIS_NO_AVX512", "1")
    for options in ([], other_weights):
        result = glottis("measure", corpus, "--corrections", "copy.csv", *options)
        assert find_edits(result.stdout) == expected
        assert "'exclude?', 'f2_50_corrected'" in result.stderr

    # The corrected table is edited again, and the sound changes.
    table = parse_csv(result.stdout)
    table[5]["f3_20"] = expected[5, "f3_20"] = "2777.7"
    write_rows("copy.csv", table, ["file", "token", "f0", "f1_65", "f2_50", "f3_20", "baseline"])
    sf.write(corpus / "ann/one.wav", synthesise_interview(0.9, 7)[0], 16000)
    assert find_edits(glottis("measure", corpus, "--corrections", "copy.csv").stdout) == expected


def test_encoding_applies_to_corrections(glottis, corpus):
    (corpus / "bob").rename(corpus / "bjørn")
    Path("mine.csv").write_text("file,time,f2\nbjørn/one,0.21,2300\n", encoding="latin1")
    arguments = ["measure", corpus, "--corrections", "mine.csv"]
    assert "--encoding" in glottis(*arguments, status=2).stderr
    assert find_edits(glottis(*arguments, "--encoding", "latin1").stdout) == {
        (24, "f2_50"): "2300.0"
    }


@pytest.mark.parametrize("previous_output", ["vowels.csv", "corrected.csv"])
def test_version_1_corrections_survive_reruns(glottis, corpus, other_weights, previous_output):
    shutil.copyfile(VERSION_1_DIRECTORY / "corrections.csv", "corrections.csv")
    shutil.copyfile(VERSION_1_DIRECTORY / previous_output, "vowels.csv")
    arguments = ["measure", corpus / "bob", "--corrections", "corrections.csv"]
    for run_index, options in enumerate([other_weights, other_weights, []]):
        result = glottis(*arguments, *options, "-o", "vowels.csv", "--force")
        assert find_edits(Path("vowels.csv").read_text()) == VERSION_1_EDITS
        assert ("corrections.csv" in result.stderr) == (run_index == 0)
    assert [path.name for path in Path().glob("*.original*")] == ["corrections.original.csv"]


def test_version_1_corrections_use_a_named_original(glottis, corpus, other_weights):
    table = round_measurements(parse_csv((VERSION_1_DIRECTORY / "corrections.csv").read_text()))
    write_rows("copy.csv", table, ["file", "start", "end", "f1_50", "f2_35", "f2_50", "excluded"])
    arguments = ["measure", corpus / "bob", "--corrections", "copy.csv", *other_weights]
    assert "--original-table" in glottis(*arguments, status=1).stderr
    result = glottis(*arguments, "--original-table", VERSION_1_DIRECTORY / "vowels.csv")
    assert find_edits(result.stdout) == VERSION_1_EDITS | {(1, "f1_50"): "702.0"}


def test_version_1_corrections_apply_without_the_original(glottis, corpus, other_weights):
    corrections = VERSION_1_DIRECTORY / "corrections.csv"
    result = glottis("measure", corpus / "bob", "--corrections", corrections, *other_weights)
    assert find_edits(result.stdout) == VERSION_1_EDITS
    assert "line 4 f2_35" in result.stderr and "--original-table" in result.stderr


def test_page_shows_a_time_and_an_id_that_select_each_token(glottis, vowel):
    first_tier = [(0.1, 0.204, "AA1"), (0.204, 0.2052, "AA1"), (0.2052, 0.4, "AA1")]
    tiers = [("Ann - phones", first_tier), ("Bob - phones", [(0.25, 0.45, "AA1")])]
    Path("vowel.TextGrid").write_text(format_textgrid(len(vowel) / 16000, tiers))
    glottis("measure", "vowel.wav", "-o", "vowels.csv")
    glottis("view", "vowels.csv")
    tokens = read_page_tokens("vowels.html")
    assert len(tokens) == 4
    for key in ("time", "token"):
        copy = [token | {"f1": 900 + index} for index, token in enumerate(tokens)]
        write_rows("mine.csv", copy, ["file", key, "f1"])
        text = glottis("measure", "vowel.wav", "--corrections", "mine.csv").stdout
        assert find_edits(text) == {(index, "f1_50"): f"{900 + index}.0" for index in range(4)}


def test_page_clips_sound_at_the_time_offset(glottis):
    sf.write("noise.wav", 0.1 * np.random.default_rng(0).normal(size=16000), 16000)
    Path("vowels.csv").write_text(
        "file,speaker,label,start,end,f1_50,f2_50,time_offset\n"
        "noise.wav,a,AA,0.25,0.5,700,1100,\nnoise.wav,a,AA,2.25,2.5,700,1100,-2\n"
    )
    glottis("view", "vowels.csv", "--audio")
    plain, shifted = (token["clip"] for token in read_page_tokens("vowels.html"))
    assert shifted["sound"] == plain["sound"] != ""
    assert shifted["start"] == pytest.approx(plain["start"] + 2)


def test_page_reads_mp3_clips_in_linear_time_in_any_row_order(glottis):
    rng = np.random.default_rng(0)
    sf.write("long.mp3", 0.1 * rng.normal(size=120 * 16000), 16000)
    row = {"file": "long.mp3", "speaker": "a", "label": "AA", "f1_50": 700, "f2_50": 1100}
    # Every other token lies inside the one before it.
    table = [
        row | {"start": index / 2 + margin, "end": index / 2 + 0.3 - margin}
        for index in range(240)
        for margin in (0, 0.1)
    ]

    def measure_cpu_seconds(table_rows):
        write_rows("vowels.csv", table_rows)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        glottis("view", "vowels.csv", "--audio", "--force")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    ordered_seconds = measure_cpu_seconds(table[::2])
    ordered_tokens = read_page_tokens("vowels.html")
    assert measure_cpu_seconds(table[::-1]) < 5 * ordered_seconds + 0.2
    clips = [token["clip"] for token in read_page_tokens("vowels.html")[::-2]]
    assert clips == [token["clip"] for token in ordered_tokens]


def test_a_bare_name_beside_another_speakers_file_is_ambiguous(glottis, corpus):
    table = corpus / "ann/corrections.csv"
    table.write_text("file,time,f1_50\none.wav,0.2,400\n")
    result = glottis("measure", corpus / "bob/one.wav", "--corrections", table, status=2)
    assert "beside the table" in result.stderr and not result.stdout


def test_a_retyped_value_near_the_measurement_is_an_edit(glottis, corpus, other_weights):
    table = parse_csv(glottis("measure", corpus).stdout)
    value = round(float(table[4]["f2_35"])) + 7
    table[4]["f2_35"] = str(value)
    write_rows("copy.csv", table, [name for name in table[0] if name not in ("token", "baseline")])
    result = glottis("measure", corpus, "--corrections", "copy.csv", *other_weights)
    assert find_edits(result.stdout) == {(4, "f2_35"): f"{value}.0"}
