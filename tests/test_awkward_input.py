"""Every task on empty, unvoiced and extreme input: a correct result or a specific error."""

import os
import resource
import signal
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile as sf

import glottis as module
from helpers import format_textgrid, parse_csv, run_command

TASKS = [
    "formants",
    "formants --method dp",
    "formants --method plp-dnn",
    "pitch",
    "closures",
    "closures --method sedreams",
    "source --flow flows",
    "voice",
    "fit",
    "length",
    "invert",
    "invert --method paper",
    "measure --voice --fit --dct 3",
]
RNG = np.random.default_rng(1)
VOWEL = module.synth(formants=[600, 1400, 2500, 3500], duration=0.3)
UNVOICED = {
    "none": np.zeros(0),
    "one": np.ones(1),
    "silence": np.zeros(8000),
    "constant": np.full(8000, 0.5),
    "noise": RNG.uniform(-1, 1, 8000),
}
EDGE_CASES = {
    "short": VOWEL[2000:2320],
    "tone": np.sin(np.arange(8000) * 0.2),
    "clipped": np.clip(20 * VOWEL, -1, 1),
    "faint": 3e-5 * VOWEL,
    "huge": 1e25 * VOWEL,
}


@pytest.fixture
def edge_case_inputs(glottis):
    Path("in").mkdir()
    for name, samples in (UNVOICED | EDGE_CASES).items():
        for sample_rate in (8000, 16000, 192000):
            sf.write(f"in/{name}-{sample_rate}.wav", samples, sample_rate, "FLOAT")
            duration = len(samples) / sample_rate
            grid = format_textgrid(duration, [("phones", [(0, duration, "AA1")])])
            Path(f"in/{name}-{sample_rate}.TextGrid").write_text(grid)


@pytest.mark.parametrize("task", TASKS)
def test_unvoiced_input_gives_no_voiced_measurements(glottis, edge_case_inputs, task):
    table = glottis(*task.split(), "in").stdout
    assert "nan" not in table and "inf" not in table
    for row in parse_csv(table):
        name, sample_rate = Path(row["file"]).stem.split("-")
        if name in UNVOICED:
            assert not task.startswith("closures")
            assert not any(row.get(column) for column in ("f0", "length_cm", "rd", "x_lips"))
            assert not row.get("f1_sd") or float(row["f1_sd"]) > 0.1 * float(row["f1"])
        if name in ("faint", "huge") and sample_rate == "16000" and row.get("time") == "0.15":
            for column, expected in {"f0": 120, "f1": 600, "f2": 1400}.items():
                assert column not in row or float(row[column]) == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize("name", UNVOICED | EDGE_CASES)
def test_single_input_tasks_succeed_or_report_the_cause(glottis, edge_case_inputs, build, name):
    for task in (
        "resynth -o out.wav",
        "view -o out.html",
        "formants --live",
        "formants --plot out.svg",
        "formants --format praat",
        "invert --resynth out.wav --plot out.svg",
    ):
        command = [build / "glottis", *task.split(), f"in/{name}-16000.wav", "--force"]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 0 or (name == "none" and "no samples" in result.stderr), task


@pytest.mark.parametrize(
    "name", "formants pitch closures source voice fit length invert resynth".split()
)
def test_python_accepts_edge_case_inputs(name):
    for samples in (UNVOICED | EDGE_CASES).values():
        getattr(module, name)(samples, 16000)
    with pytest.raises(module.Error, match="sample 3 "):
        getattr(module, name)(np.r_[0, 0, 0, np.inf, VOWEL], 16000)


def test_formants_are_invariant_to_level_and_polarity():
    expected = module.formants(VOWEL, 16000).frequencies
    for gain in (-1, 3e-5, -1e6):
        assert np.allclose(
            module.formants(gain * VOWEL, 16000).frequencies, expected, atol=0.5, equal_nan=True
        )
    for method in ("dp", "plp-dnn"):
        results = [
            module.formants(sign * VOWEL, 16000, method=method).frequencies for sign in (1, -1)
        ]
        assert np.array_equal(*results, equal_nan=True)


def test_file_system_and_pipe_errors_lose_no_data(glottis, vowel, build):
    Path("in").mkdir()
    os.symlink("..", "in/loop")
    os.symlink("self.wav", "in/self.wav")
    result = glottis("pitch", ".", status=1)
    assert "self.wav" in result.stderr and len(parse_csv(result.stdout)) == 60
    assert "No such file" in glottis("pitch", "vowel.wav", "-o", "gone/out.csv", status=1).stderr

    command = [build / "glottis", "formants", *["vowel.wav"] * 200]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.wait(60) != 0 and not process.stderr.read()
    assert sorted(os.listdir()) == ["in", "vowel.wav"]


@pytest.mark.parametrize(
    "output", ["formants -o out.csv", "resynth -o out.wav", "view -o out.html"]
)
@pytest.mark.parametrize(
    "signal_handler", [signal.SIG_IGN, signal.SIG_DFL], ids=["full disk", "kill"]
)
def test_an_interrupted_write_preserves_the_existing_output(
    glottis, vowel, build, output, signal_handler
):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal_handler)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    existing_output = Path(output.split()[-1])
    existing_output.write_text("precious")
    command = [build / "glottis", *output.split(), "vowel.wav", "--force"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size)
    if signal_handler == signal.SIG_IGN:
        assert result.returncode == 1 and "too large" in result.stderr
    else:
        assert result.returncode == -signal.SIGXFSZ
    assert existing_output.read_text() == "precious"
    assert sorted(Path().glob("[!.]*")) == [existing_output, Path("vowel.wav")]


def write_patched_header(name, offset, value):
    """Writes a copy of vowel.wav with the bytes `value` at `offset`, and returns `name`."""
    sound = bytearray(Path("vowel.wav").read_bytes())
    sound[offset : offset + len(value)] = value
    Path(name).write_bytes(sound)
    return name


def test_input_over_a_limit_is_rejected_in_bounded_memory(glottis, vowel, build):
    for name in ("huge.TextGrid", "huge.csv", "huge.safetensors"):
        with open(name, "wb") as file:
            file.truncate(2**31)
    Path("deep.safetensors").write_bytes(struct.pack("<Q", 500005) + b'{"a":' + b"[" * 500000)
    Path("deep.json").write_text("[" * 500000 + "]" * 500000)
    Path("vowel.TextGrid").write_text(format_textgrid(1, [("phones", [])] * 10001))
    expected_messages = {
        f"formants {write_patched_header('fast.wav', 24, struct.pack('<I', 10**9))}": "sample rate",
        f"formants {write_patched_header('wide.wav', 22, struct.pack('<H', 60000))}": "hannel",
        "formants vowel.wav --model huge.safetensors": "256 MiB",
        "formants vowel.wav --model deep.safetensors": "nested",
        "formants vowel.wav --method dp --marks huge.csv": "1024 MiB",
        "view vowel.wav --textgrid huge.TextGrid": "1024 MiB",
        "length vowel.wav --estimator deep.json": "estimator",
        "measure vowel.wav": "10,000",
        "formants vowel.wav --step 1e-9": "--step",
        "formants vowel.wav -j 100000": "--jobs",
        "synth --duration 1e6 -o long.wav": "duration",
    }

    def set_resource_limits():
        resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

    for arguments, message in expected_messages.items():
        command = [build / "glottis", *arguments.split()]
        if "-j" not in command and "synth" not in command:
            command += ["-j", "1"]
        result = subprocess.run(
            command, capture_output=True, text=True, preexec_fn=set_resource_limits
        )
        assert result.returncode in (1, 2) and message in result.stderr, arguments


def test_memory_is_independent_of_the_file_count(vowel, build):
    sf.write("short.wav", vowel[:4800], 16000)
    Path("many").mkdir()
    for index in range(5000):
        Path(f"many/{index}.wav").symlink_to("../short.wav")

    def set_resource_limits():
        resource.setrlimit(resource.RLIMIT_DATA, (24 << 20, 24 << 20))

    run_command(
        build / "glottis",
        "formants",
        "many",
        "-j1",
        "-o",
        "out.csv",
        preexec_fn=set_resource_limits,
    )
    assert Path("out.csv").read_text().count("\n") == 1 + 5000 * 30


def test_output_is_invariant_to_a_decimal_comma_locale(glottis, corpus, monkeypatch, tmp_path):
    run_command("localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8")
    script = """if True:
        import locale, glottis
        locale.setlocale(locale.LC_ALL, "")
        print(locale.localeconv()["decimal_point"] + glottis.measure("corpus").csv, end="")"""
    table = glottis("measure", "corpus", "--end", "3.25").stdout
    full_table = glottis("measure", "corpus").stdout
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert glottis("measure", "corpus", "--end", "3.25").stdout == table
    assert run_command(sys.executable, "-c", script) == "," + full_table
