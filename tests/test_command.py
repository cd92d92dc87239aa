import os
import pty
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import soundfile as sf

from helpers import compute_median, parse_csv


def test_the_readme_example_prints_its_documented_output(glottis, root):
    readme = (root / "README.md").read_text()
    for line in re.findall(r"^scripts/run (.*)$", readme, re.MULTILINE)[:2]:
        actual = parse_csv(glottis(*line.split()).stdout)
    expected = parse_csv(
        re.search(r"^file,time,voiced.*?(?=```)", readme, re.MULTILINE | re.DOTALL)[0]
    )
    assert [row["time"] for row in actual] == [row["time"] for row in expected]
    for column in list(expected[0])[2:]:
        assert float(actual[0][column]) == pytest.approx(float(expected[0][column]), abs=1)


@pytest.mark.parametrize("method", ["network", "dp", "plp-dnn"])
def test_formants_of_a_known_vowel(glottis, vowel, method):
    table = glottis("formants", "vowel.wav", "--method", method).stdout
    assert table.startswith("file,time,voiced,f0,f1,f2,f3,f4,b1,b2,b3,b4,f1_sd,f2_sd,f3_sd,f4_sd\n")
    assert [row["time"] for row in parse_csv(table)] == [f"{n / 100:.2f}" for n in range(60)]
    assert [compute_median(table, f) for f in ("f0", "f1", "f2", "f3")] == pytest.approx(
        [125, 600, 1400, 2500], rel=0.04
    )


def test_pitch_and_closures_agree(glottis, vowel):
    assert compute_median(
        glottis("pitch", "vowel.wav", "--step", "0.0025").stdout, "f0"
    ) == pytest.approx(125, abs=0.1)
    for method in ("network", "sedreams"):
        times = [
            float(row["time"])
            for row in parse_csv(glottis("closures", "vowel.wav", "--method", method).stdout)
        ]
        assert np.median(np.diff(times)) == pytest.approx(0.008, abs=1e-5)


def test_qcp_uses_marks_and_an_egg_channel(glottis, vowel):
    qcp = ("formants", "--method", "dp", "--lp", "qcp-cov")
    glottis("closures", "vowel.wav", "-o", "marks.csv")
    assert compute_median(
        glottis(*qcp, "vowel.wav", "--marks", "marks.csv").stdout, "f1"
    ) == pytest.approx(600, abs=15)

    contact = 0.9 - (np.arange(len(vowel)) - 70) % 128 / 128
    sf.write("both.wav", np.c_[contact, 0.01 * vowel], 16000, "FLOAT")
    times = [
        float(row["time"])
        for row in parse_csv(glottis("closures", "both.wav", "--egg-channel", 1).stdout)
    ]
    assert len(times) > 70 and np.allclose(np.array(times) * 16000 % 128, 69.5, atol=0.1)
    assert compute_median(
        glottis(*qcp, "both.wav", "--egg-channel", 1).stdout, "f1"
    ) == pytest.approx(600, abs=15)
    assert (
        "has no closures for it"
        in glottis(*qcp, "both.wav", "--marks", "marks.csv", status=1).stderr
    )


def test_invalid_files_are_reported_and_the_others_analysed(glottis, vowel):
    Path("text.wav").write_text("not a sound at all")
    Path("cut.wav").write_bytes(Path("vowel.wav").read_bytes()[:9000])
    sf.write("nan.wav", np.r_[vowel, np.nan], 16000, "FLOAT")
    sf.write("empty.wav", [], 16000)
    errors = glottis("formants", ".", "gone.wav", "-o", "out.csv", status=1).stderr.splitlines()
    causes = [
        "cut.wav: the file is truncated",
        "nan.wav: sample 9600",
        "text.wav: not a",
        "gone.wav: No such",
    ]
    assert "2 files analysed; 4 skipped" in errors.pop()
    assert len(errors) == 4 and all(cause in line for cause, line in zip(causes, errors))
    assert {row["file"] for row in parse_csv(Path("out.csv").read_text())} == {"./vowel.wav"}


def test_differing_channels_give_a_warning_and_are_selectable(glottis, vowel):
    glottis("synth", "--vowels", "i", "--f0", "220", "--length", "15", "-o", "other.wav")
    sf.write("two.wav", np.c_[vowel, 0.3 * sf.read("other.wav")[0]], 16000)
    assert "different sounds" in glottis("formants", "two.wav", "--quiet").stderr
    second_channel = glottis("formants", "two.wav", "--channel", 2)
    assert not second_channel.stderr and compute_median(
        second_channel.stdout, "f0"
    ) == pytest.approx(220, abs=1)


def test_no_file_is_overwritten_without_force(glottis, vowel):
    Path("out.csv").write_text("precious")
    assert "--force" in glottis("formants", "vowel.wav", "-o", "out.csv", status=2).stderr
    glottis("formants", "gone.wav", "-o", "out.csv", "--force", status=1)
    assert Path("out.csv").read_text() == "precious"
    glottis("formants", "other.wav", "-o", "vowel.wav", "--force", status=2)
    os.link("vowel.wav", "alias")
    glottis("formants", "vowel.wav", "-o", "alias", "--force", status=2)
    glottis("synth", "-o", "vowel.wav", status=2)
    assert np.array_equal(sf.read("vowel.wav")[0], vowel)
    glottis("formants", "vowel.wav", "-o", "out.csv", "--force", "--spreadsheet")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbffile,")
    assert "No space" in glottis("formants", "vowel.wav", "-o", "/dev/full", status=1).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "formants",
        "frobnicate vowel.wav",
        "formants vowel.wav --step nan",
        "formants vowel.wav --start 2 --end 1",
        "formants vowel.wav --lp qcp-cov",
        "formants vowel.wav --marks vowel.wav",
        "closures vowel.wav --egg-channel 1 --channel 2",
        "synth --formants 700,9000 -o q.wav",
        "synth -o q.mp3",
        "formants vowel.wav --model vowel.wav",
        "synth --vowels q -o q.wav",
    ],
)
def test_a_usage_error_gives_status_2(glottis, vowel, arguments):
    result = glottis(*arguments.split(), status=2)
    assert result.stderr.startswith("glottis: ") and not result.stdout


def test_live_rejects_trailing_data_and_an_output_that_is_its_input(glottis, vowel, build):
    sound = Path("vowel.wav").read_bytes()
    live = [build / "glottis", "formants", "--live", "-"]
    result = subprocess.run(live, input=sound + sound, capture_output=True)
    assert result.returncode == 1 and b"goes on past" in result.stderr
    Path("sound").write_bytes(sound)
    with open("sound") as source:
        result = subprocess.run(
            [*live, "-o", "sound", "--force"], stdin=source, capture_output=True
        )
    assert result.returncode == 2 and Path("sound").read_bytes() == sound


def test_the_model_option_selects_the_weights(glottis, vowel, root):
    def track_formants(*options):
        return glottis("formants", "vowel.wav", *options).stdout

    assert track_formants("--model", root / "models/formants.safetensors") == track_formants()
    plp_dnn_options = ("--method", "plp-dnn", "--lp", "none")
    assert (
        track_formants(*plp_dnn_options, "--model", root / "models/rasta-plp.safetensors")
        == track_formants(*plp_dnn_options, "--rasta")
        != track_formants(*plp_dnn_options)
    )


def test_a_long_lossy_file_is_invariant_to_the_thread_count(glottis, vowel):
    with sf.SoundFile("long.ogg", "w", 16000, 1) as file:
        for _ in range(110):
            file.write(vowel)
    options = ("formants", "long.ogg", "--step", "0.002")  # Enough rows to spill to disk.
    single_threaded = glottis(*options, "-j", 1).stdout
    assert (
        len(parse_csv(single_threaded)) == 33000
        and glottis(*options, "-j", 5).stdout == single_threaded
    )


def test_progress_shows_on_a_terminal_only(glottis, vowel, build):
    sf.write("long.wav", np.tile(vowel, 100), 16000)
    arguments = ["formants", *["long.wav"] * 30, "-j", "1", "-o", "/dev/null"]
    assert glottis(*arguments).stderr == "glottis: 30 files analysed\n"
    master_fd, slave_fd = pty.openpty()
    subprocess.run([build / "glottis", *arguments], stderr=slave_fd, check=True)
    os.write(slave_fd, b"\n")
    assert b"% " in os.read(master_fd, 4096)


def test_source_writes_cycles_and_a_flow_for_each_input(glottis, vowel):
    for path in ("in/a/x.wav", "in/b/x.wav", "in/b/x.flac", "in/y.wav"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        sf.write(path, vowel, 16000)
    table = glottis("source", "in", "--flow", "flows", "--start", 0.1).stdout
    assert [compute_median(table, name) for name in ("f0", "rd", "f1")] == pytest.approx(
        [125, 1, 600], rel=0.05
    )
    flows = sorted(str(path.relative_to("flows")) for path in Path("flows").rglob("*.wav"))
    assert flows == ["a/x.wav", "b/x.flac.wav", "b/x.wav.wav", "y.wav"]
    flow, sample_rate = sf.read("flows/y.wav")
    assert (
        (len(flow), sample_rate) == (len(vowel), 16000)
        and not flow[:1600].any()
        and flow[1600:].any()
    )
    assert "--force" in glottis("source", "in", "--flow", "flows", status=2).stderr
    assert (
        "also an input" in glottis("source", "vowel.wav", "--flow", ".", "--force", status=2).stderr
    )


def test_voice_reports_each_file_and_resynth_changes_it(glottis, vowel):
    glottis("resynth", "vowel.wav", "--pitch-scale", 1.2, "-o", "higher.flac")
    sf.write("silent.wav", np.zeros(800), 16000)
    report = parse_csv(glottis("voice", "vowel.wav", "higher.flac", "silent.wav").stdout)
    assert [float(row["f0"]) for row in report[:2]] == pytest.approx([125, 150], abs=0.3)
    assert (report[2]["cycles"], report[2]["f0"], report[2]["jitter"]) == ("0", "", "")
    glottis("resynth", "vowel.wav", "-o", "vowel.wav", "--force", status=2)


def test_fit_gives_values_and_a_plot_or_a_reason(glottis, vowel):
    (row,) = parse_csv(glottis("fit", "vowel.wav", "--plot", "fit.svg").stdout)
    assert [float(row[name]) for name in ("f1", "f2")] == pytest.approx([600, 1400], rel=0.03)
    assert float(row["f1_sd"]) > float(row["f1_posterior_sd"]) > 0 and not row["reason"]
    assert "Parts of the fit" in "".join(ElementTree.parse("fit.svg").getroot().itertext())
    (row,) = parse_csv(glottis("fit", "vowel.wav", "--start", 0.2, "--end", 0.22).stdout)
    assert not row["f1"] and "fewer than three" in row["reason"]
