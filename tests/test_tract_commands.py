from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import soundfile as sf

from helpers import compute_median, parse_csv


def read_svg_text(svg):
    return "".join(ElementTree.parse(svg).getroot().itertext())


def test_length_by_file_frame_and_speaker(glottis, corpus):
    sf.write(corpus / "silent.wav", np.zeros(8000), 16000)
    *by_file, silent = parse_csv(glottis("length", corpus).stdout)
    assert not silent["length_cm"] and "voiced speech" in silent["reason"]
    lengths = [float(row["length_cm"]) for row in by_file]
    assert lengths[2] / lengths[0] == pytest.approx(1.15, abs=0.05)
    frames = glottis("length", corpus / "bob", "--frames").stdout
    assert len(parse_csv(frames)) == 360 and compute_median(frames, "length_cm") == pytest.approx(
        lengths[2], abs=1
    )

    Path("who.csv").write_text("File\tSpeaker\nann/one\tAnn\ntwo.wav\tAnn\nbob\\one.wav\tBob\n")
    result = glottis("length", corpus, "--speakers", "who.csv", status=1)
    ann, bob = parse_csv(result.stdout)
    assert "silent.wav: the --speakers table does not name it" in result.stderr
    assert (ann["speaker"], ann["files"], bob["length_cm"]) == ("Ann", "2", by_file[2]["length_cm"])


def test_a_fitted_estimator_is_used(glottis, vowel):
    lines = [
        f"{300 + 70 * k},{2000 - k**3},{2400 + k * k},{3000 + 100 * k},{61250 / (3000 + 100 * k)}"
        for k in range(9)
    ]
    Path("mine.csv").write_text("\n".join(["f1,f2,f3,f4,length_cm", *lines]))
    glottis("fit-length", "mine.csv", "-o", "mine.json")
    for options in (("--estimator", "mine.json"), ("--method", "f4")):
        assert compute_median(
            glottis("length", "vowel.wav", *options).stdout, "length_cm"
        ) == pytest.approx(17.5, abs=0.2)


def test_invert_gives_shapes_a_sound_and_a_plot(glottis, vowel):
    Path("vowel.wav").rename("<a&b>.wav")
    table = glottis("invert", "<a&b>.wav", "--resynth", "again.wav", "--plot", "shapes.svg").stdout
    assert len(parse_csv(table)) == 120 and "<a&b>.wav" in read_svg_text("shapes.svg")
    for actual in (table, glottis("formants", "again.wav", "--plot", "tracks.svg").stdout):
        assert [compute_median(actual, name) for name in ("f1", "f2")] == pytest.approx(
            [600, 1400], rel=0.04
        )
    assert (
        "F2, 95%" in read_svg_text("tracks.svg")
        and "data:image/png" in Path("tracks.svg").read_text()
    )


def test_control_writes_its_trace_and_rejects_an_unstable_gain(glottis):
    table = parse_csv(
        glottis(
            "control",
            "--vowels",
            "ae,u",
            "--disturb",
            "push",
            "--sound",
            "s.wav",
            "--plot",
            "p.svg",
        ).stdout
    )
    assert len(table) == 400 and sf.info("s.wav").duration == 2 and "push" in read_svg_text("p.svg")
    assert float(table[-1]["f2"]) == pytest.approx(float(table[-1]["f2_target"]), rel=0.01)
    assert "under 0.23" in glottis("control", "--gain", 0.3, status=2).stderr
