import json
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile as sf

from helpers import VOWELS, format_textgrid, parse_csv, run_command, synthesise_interview


def parse_column(table, name):
    return np.array([float(row[name] or "nan") for row in table])


def test_every_vowel_has_a_row_with_the_tracks_values(glottis, corpus):
    glottis("measure", corpus, "-o", "vowels.csv", "--dct", 2)
    table = parse_csv(Path("vowels.csv").read_text())
    assert [row["speaker"] for row in table] == ["ann"] * 24 + ["bob"] * 12
    label_cells = [
        table[1][name]
        for name in ("word", "label", "vowel", "stress", "position", "previous", "next")
    ]
    assert label_cells == ["hod", "AA1", "AA", "1", "final", "HH", "HH"]
    track = {
        row["time"]: row for row in parse_csv(glottis("formants", corpus / "bob/one.wav").stdout)
    }
    for row in table[24:]:
        assert [float(row["f1_50"]), float(row["f2_dct0"])] == pytest.approx(
            VOWELS[row["label"]], rel=0.08
        )
        for percent in (20, 35, 50, 65, 80):
            frame = track[f"{float(row['start']) + 0.002 * percent:.2f}"]
            actual = [row[f"f1_{percent}"], row[f"b2_{percent}"], row[f"f3_{percent}_sd"]]
            assert actual == [frame["f1"], frame["b2"], frame["f3_sd"]]
    settings = json.loads(Path("vowels.settings.json").read_text())
    assert settings["settings"]["dct"] == ["2"] and len(settings["shipped_weights_sha256"]) == 64


def test_normalisation_removes_speaker_differences(glottis, corpus):
    table = parse_csv(glottis("measure", corpus, "--normalise-tracks").stdout)
    ann, bob = table[:24], table[24:]
    assert np.mean(parse_column(bob, "f2_50_lobanov")) == pytest.approx(0, abs=1e-3)
    assert np.std(parse_column(bob, "f2_50_lobanov"), ddof=1) == pytest.approx(1, abs=1e-3)
    for name, ratio in (("f2_50", 1.15), ("f2_35_nearey", 1), ("f2_50_length", 1)):
        assert parse_column(ann, name).mean() / parse_column(bob, name).mean() == pytest.approx(
            ratio, abs=0.04
        )


def test_unmeasurable_tokens_keep_their_rows_and_outliers_are_flagged(glottis):
    samples, _, phones = synthesise_interview(1, 0, ["AA1"] * 6 + ["IY1"])
    phones[-1] = (*phones[-1][:2], "AA1")
    phones += [(2.3, 2.4, "IH0"), (2.5, 2.5, "EH0"), (3, 3.2, "AH0")]
    sf.write("é t.WAV", np.r_[samples, np.zeros(8000)], 16000)
    Path("é t.textgrid").write_text(format_textgrid(4, [("phones", phones)]), encoding="utf-16")
    result = glottis("measure", "é t.WAV")
    table = parse_csv(result.stdout)
    assert "é t.textgrid is longer than its sound" in result.stderr
    assert [row["outlier"] for row in table] == list("0000001000")
    assert [row["reason"] for row in table[6:]] == [
        "",
        *["no speech is heard in it"] * 2,
        "it lies outside the sound",
    ]


def test_unpaired_files_are_reported_and_grids_pair_across_directories(glottis, corpus):
    expected = glottis("measure", corpus).stdout
    shutil.copytree(corpus, "grids", ignore=shutil.ignore_patterns("*.wav"))
    for grid in corpus.rglob("*.TextGrid"):
        grid.unlink()
    assert glottis("measure", corpus, "grids").stdout == expected
    Path("grids/ann/two.TextGrid").rename("grids/ann/three.TextGrid")
    result = glottis("measure", corpus, "grids", status=1)
    assert (
        "two.wav: it has no TextGrid" in result.stderr
        and "three.TextGrid: it has no sound" in result.stderr
    )
    assert len(parse_csv(result.stdout)) == 24


def test_speakers_are_neither_pooled_nor_paired_with_other_speakers_grids(glottis, corpus):
    expected = glottis("measure", corpus).stdout
    assert glottis("measure", corpus / "ann", corpus / "bob").stdout == expected
    for sound in list(corpus.rglob("*.wav")):
        (sound.parent / "audio").mkdir(exist_ok=True)
        sound.rename(sound.parent / "audio" / sound.name)
    assert glottis("measure", corpus).stdout.replace("/audio/", "/") == expected
    (corpus / "ann/one.TextGrid").unlink()
    (corpus / "bob/audio/one.wav").unlink()
    result = glottis("measure", corpus, "--quiet", status=1)
    assert len(parse_csv(result.stdout)) == 12 and len(result.stderr.splitlines()) == 2


def test_a_task_directory_is_not_a_speaker_and_a_pattern_names_speakers(glottis, corpus):
    (corpus / "ann").rename(corpus / "reading")

    def list_speakers(*options):
        table = parse_csv(glottis("measure", corpus, *options).stdout)
        return [row["speaker"] for row in table[::12]]

    assert list_speakers() == ["bob", "reading/one", "two"]
    assert list_speakers("--speaker-pattern", "^([^/]+)/") == ["bob", "reading", "reading"]


def test_an_extracted_grid_gives_the_values_of_one_that_starts_at_zero(glottis):
    samples, _, phones = synthesise_interview(1, 0)
    sf.write("part.wav", samples, 16000)
    Path("part.TextGrid").write_text(format_textgrid(3.6, [("phones", phones)]))
    expected = parse_csv(glottis("measure", "part.wav").stdout)
    shifted = [(start + 2, end + 2, label) for start, end, label in phones]
    grid = format_textgrid(5.6, [("phones", shifted)]).replace("\n0\n5.6\n", "\n2\n5.6\n")
    Path("part.TextGrid").write_text(grid)
    actual = parse_csv(glottis("measure", "part.wav").stdout)
    assert len(actual) == 12
    assert parse_column(actual, "start") == pytest.approx(parse_column(expected, "start") + 2)
    assert parse_column(actual, "f2_50") == pytest.approx(parse_column(expected, "f2_50"), abs=0.2)


@pytest.mark.parametrize("extension", ["wav", "ogg"])
def test_each_speaker_is_measured_on_their_own_channel(glottis, extension):
    (ann, _, ann_phones), (bob, _, bob_phones) = (
        synthesise_interview(1.2, 0),
        synthesise_interview(1, 1),
    )
    silence = np.zeros(18 * 16000)
    ann, bob = np.r_[ann, silence, 0 * bob], np.r_[0 * ann, silence, bob]
    bob_phones = [(start + 21.6, end + 21.6, label) for start, end, label in bob_phones]
    with sf.SoundFile(f"talk.{extension}", "w", 16000, 2) as file:
        for block in np.array_split(np.c_[bob + 0.1 * ann, ann + 0.1 * bob], 30):
            file.write(block)
    Path("talk.TextGrid").write_text(
        format_textgrid(25.2, [("Ann - phones", ann_phones), ("Bob - phones", bob_phones)])
    )
    table = parse_csv(glottis("measure", ".").stdout)
    assert [(row["speaker"], row["channel"]) for row in table] == [("Ann", "2")] * 12 + [
        ("Bob", "1")
    ] * 12
    assert parse_column(table, "f2_50")[[0, 12]] == pytest.approx([2700, 2250], rel=0.04)
    Path("who.csv").write_text("Speaker;Channel\r\nANN;1\r\n", encoding="utf-8-sig")
    assert {
        row["channel"] for row in parse_csv(glottis("measure", ".", "--speakers", "who.csv").stdout)
    } == {"1"}


def test_a_resumed_run_replaces_only_its_own_files(glottis, corpus):
    (corpus / "bad.wav").write_text("no sound")
    arguments = ("pitch", corpus, "--format", "praat", "-o", "out")
    glottis(*arguments, status=1)
    Path("out/two.PitchTier").write_text("mine")
    for sound in ("ann/one.wav", "ann/two.wav"):
        sf.write(corpus / sound, sf.read(corpus / sound)[0][:8000], 16000)
    assert "two.PitchTier: File exists" in glottis(*arguments, status=1).stderr
    assert Path("out/two.PitchTier").read_text() == "mine"
    assert "xmax = 0.5" in Path("out/ann/one.PitchTier").read_text()
    glottis(
        "pitch",
        corpus / "bob/one.wav",
        "--format",
        "praat",
        "-o",
        corpus / "bob/one.TextGrid",
        "--force",
        status=2,
    )


def test_no_output_replaces_a_grid(glottis, corpus):
    grid = corpus / "bob/one.TextGrid"
    before = grid.read_bytes()
    Path("alias").symlink_to(grid)
    for task in (("measure", corpus), ("view", corpus / "bob/one.wav")):
        assert "also an input" in glottis(*task, "-o", "alias", "--force", status=2).stderr
    assert grid.read_bytes() == before


def test_labels_are_escaped_against_formula_injection(glottis, vowel):
    labels = ["@", "=n", '=cmd|"/c calc"!A1', 'a,"b"\nc']
    intervals = [(0.1 * k, 0.1 * k + 0.1, label) for k, label in enumerate(labels, 1)]
    Path("vowel.TextGrid").write_text(format_textgrid(0.6, [("x", intervals)]))
    for task in (("measure", "--labels", "*"), ("voice",)):
        arguments = (*task, "vowel.wav", "--tier", "x")
        assert [row["label"] for row in parse_csv(glottis(*arguments).stdout)] == [
            "@",
            "=n",
            "'" + labels[2],
            labels[3],
        ]
        assert [row["label"] for row in parse_csv(glottis(*arguments, "--spreadsheet").stdout)][
            :2
        ] == [
            "'@",
            "'=n",
        ]


def test_voice_and_fit_take_intervals(glottis, corpus):
    sound = corpus / "bob/one.wav"
    table = parse_csv(glottis("measure", sound, "--voice", "--fit").stdout)
    assert parse_column(table, "voice_f0") == pytest.approx(115, abs=1)
    assert parse_column(table, "fit_f1") == pytest.approx(parse_column(table, "f1_50"), rel=0.1)
    voices = parse_csv(glottis("voice", sound, "--labels", "AA").stdout)
    assert [row["hnr"] for row in voices] == [row["voice_hnr"] for row in table[1::3]]
    for row in parse_csv(glottis("fit", sound, "--tier", "words").stdout):
        times = [float(row[name]) for name in ("interval_start", "start", "end", "interval_end")]
        assert times == sorted(times)


@pytest.mark.parametrize("task", ["measure", "formants"])
def test_concatenated_shards_equal_the_unsharded_table(glottis, corpus, task):
    parts = [glottis(task, corpus, "--shard", f"{n}/5").stdout for n in range(1, 6)]
    assert sum(map(parse_csv, parts), []) == parse_csv(glottis(task, corpus).stdout)
    glottis(task, corpus, "--shard", "0/5", status=2)


@pytest.mark.parametrize("task", [["measure"], ["pitch"]])
@pytest.mark.parametrize(
    "signal_handler", [signal.SIG_IGN, signal.SIG_DFL], ids=["full disk", "killed"]
)
def test_an_interrupted_run_resumes_with_identical_output(
    glottis, corpus, build, task, signal_handler
):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal_handler)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    arguments = [*task, "corpus", "-o", "out.csv"]
    interrupted = subprocess.run(
        [build / "glottis", *arguments], preexec_fn=limit_file_size, capture_output=True
    )
    assert interrupted.returncode != 0 and sorted(os.listdir()) == [
        ".out.csv.glottis-run",
        "corpus",
    ]
    samples, _ = sf.read(corpus / "ann/one.wav")
    sf.write(corpus / "ann/one.wav", np.roll(samples, 50), 16000)
    assert "resuming" in glottis(*arguments).stderr
    assert Path("out.csv").read_text() == glottis(*task, "corpus").stdout
    assert not Path(".out.csv.glottis-run").exists()


@pytest.mark.skipif(not shutil.which("praat_nogui"), reason="Praat is not installed")
def test_praat_reads_its_files(glottis, vowel):
    sf.write("silent.wav", np.zeros(800), 16000)
    for task in ("formants", "pitch", "closures"):
        glottis(task, "vowel.wav", "silent.wav", "--format", "praat", "-o", "praat")
    glottis("formants", "vowel.wav", "--format", "praat", "--start", 0.105, "-o", "part.Formant")
    Path("read.praat").write_text(
        """
        Read from file: "praat/silent.Formant"
        Read from file: "praat/silent.PitchTier"
        Read from file: "praat/silent.PointProcess"
        Read from file: "praat/vowel.Formant"
        whole = Get value at time: 2, 0.3, "hertz", "linear"
        Read from file: "part.Formant"
        part = Get value at time: 2, 0.3, "hertz", "linear"
        Read from file: "praat/vowel.PitchTier"
        f0 = Get value at time: 0.3
        Read from file: "praat/vowel.PointProcess"
        count = Get number of points
        writeInfoLine: whole, " ", part, " ", f0, " ", count
        """
    )
    frame = parse_csv(glottis("formants", "vowel.wav").stdout)[30]
    expected = [float(frame[name]) for name in ("f2", "f2", "f0")] + [
        len(parse_csv(glottis("closures", "vowel.wav").stdout))
    ]
    assert list(
        map(float, run_command("praat_nogui", "--run", "read.praat").split())
    ) == pytest.approx(expected, abs=0.051)
