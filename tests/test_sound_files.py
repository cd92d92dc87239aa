"""Sound files that ffmpeg or sox writes or decodes, and standard input."""

import shutil
import struct
import subprocess
from pathlib import Path
from typing import Optional

import numpy as np
import pytest
import soundfile as sf

import glottis as module
from helpers import parse_csv

SAMPLE_RATE = 16000
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
needs_sox = pytest.mark.skipif(not shutil.which("sox"), reason="sox is not installed")
FFMPEG = "ffmpeg -nostdin -v error -y"


def run_program(command: str, stdin: Optional[bytes] = None) -> bytes:
    return subprocess.run(command.split(), input=stdin, capture_output=True, check=True).stdout


def encode_source(name: str, options: str = "") -> Path:
    run_program(f"{FFMPEG} -i source.wav {options} {name}")
    return Path(name)


def find_delay(actual: np.ndarray, expected: np.ndarray, sample_rate: int) -> float:
    """The seconds by which the last half second of `expected` is late in `actual`."""
    positions = np.arange(len(expected) * sample_rate // SAMPLE_RATE) * SAMPLE_RATE / sample_rate
    expected = np.interp(positions, np.arange(len(expected)), expected)
    expected[: -sample_rate // 2] = 0
    size = 2 * max(len(actual), len(expected))
    spectrum = np.fft.rfft(actual, size) * np.fft.rfft(expected, size).conj()
    return float((np.argmax(np.fft.irfft(spectrum)) + size // 2) % size - size // 2) / sample_rate


@pytest.fixture
def source(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> np.ndarray:
    """Three seconds of low-pass noise, saved as source.wav in the working directory."""
    monkeypatch.chdir(tmp_path)
    noise = np.random.default_rng(1).normal(size=3 * SAMPLE_RATE)
    sf.write("source.wav", np.convolve(noise, np.hanning(8) / 20, "same"), SAMPLE_RATE)
    return sf.read("source.wav", dtype="float32")[0]


@needs_ffmpeg
@pytest.mark.parametrize(
    "name, options",
    [
        ("a.m4a", ""),
        ("a.m4a", "-c:a alac"),
        ("a.mp3", "-c:a aac -f mp4"),
        ("a.mp4", "-f lavfi -i color=s=16x16:r=2:d=3 -c:v mpeg4 -ar 44100 -ac 2"),
        ("a.webm", ""),
        ("a.webm", "-live 1"),
        ("a.oga", "-c:a flac"),
    ],
)
def test_ffmpeg_formats_decode_completely_with_no_delay(source, name, options):
    samples, sample_rate = module.read_sound(encode_source(name, options))
    assert 3 <= len(samples) / sample_rate < 3.07
    assert abs(find_delay(samples, source, sample_rate)) < 1e-4


@needs_ffmpeg
@pytest.mark.parametrize(
    "name, options, delay",
    [
        ("aac.mp3", "-c:a aac -f adts", 1024),
        ("a.mp3", "-q:a 2 -write_xing 0", 1105),
        ("a.wav", "-c:a libmp3lame", 1105),
        ("a.mp2", "", 481),
    ],
)
def test_streams_without_delay_metadata_decode_completely(source, name, options, delay):
    samples, sample_rate = module.read_sound(encode_source(name, options))
    assert len(source) <= len(samples) < len(source) + 2 * 1152
    assert find_delay(samples, source, sample_rate) == delay / SAMPLE_RATE


@needs_ffmpeg
def test_a_gap_in_the_timestamps_moves_no_later_sample(source):
    path = encode_source("gap.webm", "-af aselect=not(between(t\\,1\\,1.5)) -c:a libopus")
    samples, sample_rate = module.read_sound(path)
    assert abs(find_delay(samples, source, sample_rate)) < 0.002


@needs_ffmpeg
@pytest.mark.parametrize(
    "name, options",
    [("a.m4a", ""), ("a.m4a", "-movflags faststart"), ("a.webm", ""), ("a.aac", "")],
)
def test_corruption_in_ffmpeg_formats_is_reported(source, name, options):
    path = encode_source(name, options)
    intact = path.read_bytes()
    midpoint = len(intact) // 2
    variants = [intact[:midpoint], intact[:midpoint] + bytes(4096) + intact[midpoint + 4096 :]]
    if name != "a.aac":  # Concatenated ADTS streams are one valid stream.
        variants.append(intact + intact)
    for corrupted in variants:
        path.write_bytes(corrupted)
        with pytest.raises(module.Error, match="truncated|damaged|concatenated|the whole"):
            module.read_sound(path)


@needs_ffmpeg
def test_a_video_without_sound_is_reported(source):
    run_program(f"{FFMPEG} -f lavfi -i color=s=16x16:r=2:d=1 -c:v mpeg4 video.mp4")
    with pytest.raises(module.Error, match="no audio stream"):
        module.read_sound("video.mp4")


@needs_ffmpeg
def test_names_are_never_options_urls_or_commands(source):
    expected = module.read_sound(encode_source("a.m4a"))[0]
    encode_source("b.m4a", "-t 1")
    for name in ("-version.m4a", "file:b.m4a", "concat:b.m4a|b.m4a", "$(touch x) 'y' %d.m4a"):
        shutil.copy("a.m4a", f"./{name}")
        assert np.array_equal(module.read_sound(name)[0], expected), name
    assert not Path("x").exists()


def test_playlists_are_not_followed(source):
    for text in ("#EXTM3U\n#EXTINF:3,\nsource.wav\n", "ffconcat version 1.0\nfile source.wav\n"):
        Path("list.m4a").write_text(text)
        with pytest.raises(module.Error, match="playlist"):
            module.read_sound("list.m4a")


def test_resource_forks_in_the_working_directory_are_ignored(source):
    sf.write("a.mp3", source, SAMPLE_RATE)
    Path(".AppleDouble").mkdir()
    assert len(module.read_sound("a.mp3")[0]) == len(source)


def test_a_missing_ffmpeg_is_reported(source, monkeypatch, tmp_path):
    Path("a.mp3").write_bytes(b"\0\0\0\x10ftypM4A \0\0\0\0" + b"\0\0\0\x08moov")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(module.Error, match="a.mp3: .* MP4 file requires the ffmpeg program"):
        module.read_sound("a.mp3")


@pytest.mark.parametrize(
    "command",
    [
        pytest.param(f"{FFMPEG} -i source.wav -f {kind} -", marks=needs_ffmpeg)
        for kind in ("wav", "wav -rf64 always", "w64", "aiff", "au", "caf", "flac")
    ]
    + [
        pytest.param(f"sox -t s16 -r {SAMPLE_RATE} -c 1 - -t {kind} -", marks=needs_sox)
        for kind in ("wav", "aiff", "au", "sph", "flac")
    ],
)
def test_files_written_to_a_pipe_decode_completely(source, command):
    raw = sf.read("source.wav", dtype="int16")[0].tobytes()
    Path("piped").write_bytes(run_program(command, raw))
    assert np.array_equal(module.read_sound("piped")[0], source)


@pytest.mark.parametrize(
    "name", ["long.flac", "long.ogg", pytest.param("long.m4a", marks=needs_ffmpeg)]
)
def test_standard_input_gives_the_rows_of_the_file(glottis, vowel, build, name):
    samples = np.resize(vowel, 25 * SAMPLE_RATE)  # More than one chunk.
    sf.write("source.wav" if name.endswith("m4a") else name, samples, SAMPLE_RATE)
    path = encode_source(name) if name.endswith("m4a") else Path(name)
    piped = subprocess.run(
        [build / "glottis", "pitch", "-"], input=path.read_bytes(), capture_output=True, check=True
    )
    expected = parse_csv(glottis("pitch", path).stdout)
    assert len(expected) >= 2500
    assert [row | {"file": name} for row in parse_csv(piped.stdout.decode())] == expected


def test_empty_standard_input_is_reported(build):
    result = subprocess.run([build / "glottis", "pitch", "-"], input=b"", capture_output=True)
    assert result.returncode == 1 and b"standard input is empty" in result.stderr


@pytest.mark.parametrize("stated_size", [0, 0x7FFFF000, 0xFFFFFFFF])
def test_a_live_stream_ignores_a_placeholder_size(glottis, vowel, build, stated_size):
    sf.write("pcm.wav", vowel, SAMPLE_RATE, "PCM_16")
    stream = bytearray(Path("pcm.wav").read_bytes())
    stream[40:44] = struct.pack("<I", stated_size)
    command = [build / "glottis", "formants", "--live", "-"]
    piped = subprocess.run(command, input=stream, capture_output=True, check=True)
    expected = parse_csv(glottis("formants", "--live", "pcm.wav").stdout)
    assert len(expected) == 60
    assert [row | {"file": "pcm.wav"} for row in parse_csv(piped.stdout.decode())] == expected
