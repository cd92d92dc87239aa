"""Interrupted runs, full disks, standard input and the closing summary."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile as sf

from helpers import format_textgrid, parse_csv, write_interview


def run_with_file_size_limit(build, arguments, byte_count):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (byte_count, byte_count))

    command = [build / "glottis", *arguments]
    result = subprocess.run(command, preexec_fn=limit_file_size, capture_output=True, text=True)
    assert result.returncode == 1 and "too large" in result.stderr, result.stderr


def test_a_full_disk_while_writing_flows_preserves_the_table_and_resumes(glottis, vowel, build):
    Path("sounds").mkdir()
    for name, repeat_count in [("a", 1), ("b", 8), ("c", 1)]:
        sf.write(f"sounds/{name}.wav", np.tile(vowel, repeat_count), 16000)
    arguments = ["source", "sounds", "--flow", "flows", "-o", "cycles.csv"]
    run_with_file_size_limit(build, arguments, 100_000)
    assert not Path("cycles.csv").exists() and not Path("flows/b.wav").exists()
    glottis(*arguments)
    expected = glottis("source", "sounds").stdout
    assert Path("cycles.csv").read_text() == expected
    run_with_file_size_limit(build, [*arguments, "--force"], 100_000)
    assert Path("cycles.csv").read_text() == expected


@pytest.mark.parametrize("offset", [0, 4096, 20480])
def test_a_zeroed_journal_block_is_recomputed(glottis, corpus, build, offset):
    arguments = ["formants", "corpus", "-o", "tracks.csv"]
    run_with_file_size_limit(build, arguments, 70_000)
    with open(".tracks.csv.glottis-run", "r+b") as journal:
        journal.seek(offset)
        journal.write(bytes(4096))
    glottis(*arguments)
    assert Path("tracks.csv").read_text() == glottis("formants", "corpus").stdout


def test_a_run_resumed_with_more_inputs_equals_an_uninterrupted_one(glottis, corpus, build):
    initial_inputs = sorted(map(str, corpus.glob("ann/*.wav")))
    run_with_file_size_limit(build, ["measure", *initial_inputs, "-o", "vowels.csv"], 16_000)
    all_inputs = [*initial_inputs, "corpus/bob/one.wav"]
    assert "resuming" in glottis("measure", *all_inputs, "-o", "vowels.csv").stderr
    assert Path("vowels.csv").read_text() == glottis("measure", *all_inputs).stdout


def test_live_keeps_the_rows_before_a_missing_file(glottis, vowel):
    result = glottis("formants", "--live", "vowel.wav", "missing.wav", "-o", "live.csv", status=1)
    assert "missing.wav" in result.stderr
    assert Path("live.csv").read_text() == glottis("formants", "--live", "vowel.wav").stdout


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_live_keeps_its_rows_on_a_signal(glottis, vowel, build, signal_number):
    command = [build / "glottis", "formants", "--live", "-", "--rate", "16000", "-o", "live.csv"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal_number, signal.SIG_DFL),
    ) as process:
        # The pipe holds 64 KiB, which is 2.05 s, so 3.95 s have been read once this returns.
        process.stdin.write((np.tile(vowel, 10) * 32767).astype("<i2").tobytes())
        process.stdin.flush()
        time.sleep(0.2)
        process.send_signal(signal_number)
        assert process.wait(timeout=30) == (0 if signal_number == signal.SIGINT else -signal_number)
    assert len(parse_csv(Path("live.csv").read_text())) >= 390


@pytest.mark.parametrize(
    "task", ["formants", "pitch", "closures", "source", "voice", "fit", "length", "invert"]
)
def test_standard_input_gives_the_rows_of_its_file(glottis, vowel, build, task):
    sound = Path("vowel.wav").read_bytes()
    result = subprocess.run([build / "glottis", task, "-"], input=sound, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.decode() == glottis(task, "vowel.wav").stdout.replace("vowel.wav", "stdin")


def test_two_tables_never_share_a_settings_file(glottis, corpus):
    glottis("measure", "corpus", "-o", "s1.csv", "--dct", "1")
    for _ in range(2):
        glottis("measure", "corpus", "-o", "s1", "--dct", "2", "--force")
    settings = [json.loads(path.read_text()) for path in Path().glob("*.settings.json")]
    assert {(s["table"], *s["settings"]["dct"]) for s in settings} == {("s1.csv", "1"), ("s1", "2")}
    assert json.loads(Path("s1.settings.json").read_text())["table"] == "s1.csv"
    assert len(settings) == 2


def test_resynth_rejects_ten_hours_before_reading_them(glottis, vowel):
    sf.write("long.wav", vowel, 16000, subtype="PCM_16")
    data_size = 10 * 3600 * 16000 * 2
    with open("long.wav", "r+b") as file:
        for offset, size in [(4, data_size + 36), (40, data_size)]:
            file.seek(offset)
            file.write(size.to_bytes(4, "little"))
    os.truncate("long.wav", data_size + 44)
    assert "600.0 minutes" in glottis("resynth", "long.wav", "-o", "out.wav", status=1).stderr


def test_the_summary_counts_measured_and_skipped_tokens(glottis, corpus):
    shutil.copy(corpus / "bob/one.wav", corpus / "bob/unlabelled.wav")
    shutil.copy(corpus / "bob/one.wav", corpus / "bob/two.wav")
    phones = [(0.1, 0.3, "IY1"), (0.4, 0.6, "xyzzy"), (0.7, 0.9, "sil")]
    (corpus / "bob/two.TextGrid").write_text(format_textgrid(3.6, [("phones", phones)]))
    result = glottis("measure", "corpus", status=1)
    for line in [
        "4 files analysed; 1 skipped",
        "2 speakers; named by directories: ann, bob",
        "38 tokens: 37 vowels, 1 unknown label",
        "skipped 36 consonants, 1 pause",
        "'xyzzy' (1)",
    ]:
        assert line in result.stderr
    assert [row["class"] for row in parse_csv(result.stdout)[-2:]] == ["vowel", "unknown"]
    assert "speakers" not in glottis("measure", "corpus", "--quiet", status=1).stderr


def test_speakers_inferred_from_short_files_give_a_warning(glottis):
    for seed in range(3):
        write_interview(Path("flat") / f"take{seed}", 1, seed)
    warning = "3 speakers have one file and about 12 vowel tokens each"
    assert warning in glottis("measure", "flat", "--quiet").stderr
    assert warning not in glottis("measure", "flat", "--speaker-pattern", "(take)").stderr


def test_label_selection_changes_no_value_of_the_selected_rows(glottis, corpus):
    all_rows = parse_csv(glottis("measure", "corpus").stdout)
    result = glottis("measure", "corpus", "--labels", "AA, IY,OY")
    assert parse_csv(result.stdout) == [row for row in all_rows if row["vowel"] != "UW"]
    assert "no interval matches these --labels: 'OY'" in result.stderr
    with_consonants = parse_csv(glottis("measure", "corpus", "--labels", "*").stdout)
    assert [row for row in with_consonants if row["class"] == "vowel"] == all_rows


def test_the_model_option_applies_to_every_analysis_of_measure(glottis, corpus, root):
    # In a noiseless vowel the source's joint fit is exact, and needs no tracker.
    samples, _ = sf.read(corpus / "bob/one.wav")
    noise = 0.005 * np.random.default_rng(1).normal(size=len(samples))
    sf.write(corpus / "bob/one.wav", samples + noise, 16000)
    arguments = ["measure", "corpus/bob", "--voice", "--fit", "--labels", "AA"]
    model = root / "models/formants-live.safetensors"
    default, other = (
        parse_csv(glottis(*arguments, *options).stdout) for options in [[], ["--model", model]]
    )
    assert len(default) == len(other) == 4
    for column in ["f1_50", "voice_f1", "fit_f1_sd"]:
        assert [row[column] for row in default] != [row[column] for row in other], column


def test_the_column_reference_is_current(glottis, root):
    assert glottis("columns").stdout == (root / "docs/columns.md").read_text()
