import os
import subprocess
from pathlib import Path

import pytest
import soundfile as sf

from helpers import write_interview

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("GLOTTIS_BUILD", ROOT / "build"))


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("GLOTTIS_DATA"):
        pytest.skip("GLOTTIS_DATA does not name the reference recordings")
    return Path(os.environ["GLOTTIS_DATA"]).resolve()


@pytest.fixture
def glottis(build, tmp_path, monkeypatch):
    """Runs the command in an empty directory and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run_glottis(*arguments, status=0):
        result = subprocess.run(
            [build / "glottis", *map(str, arguments)], capture_output=True, encoding="utf-8"
        )
        assert result.returncode == status, result.stderr
        return result

    return run_glottis


@pytest.fixture
def vowel(glottis):
    glottis("synth", "--formants", "600,1400,2500,3500", "--f0", "125", "-o", "vowel.wav")
    return sf.read("vowel.wav")[0]


@pytest.fixture
def corpus(glottis):
    """corpus/, in which Ann speaks in two files and Bob in one."""
    for seed, (name, formant_scale) in enumerate(
        [("ann/one", 1.15), ("ann/two", 1.15), ("bob/one", 1)]
    ):
        write_interview(Path("corpus") / name, formant_scale, seed)
    return Path("corpus")
