"""The installed library under a consumer's own compiler flags."""

import platform
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from helpers import parse_csv, run_command


def test_a_march_native_consumer_matches_the_command(glottis, vowel, build, root):
    prefix = Path("prefix").absolute()
    run_command("cmake", "--install", build, "--prefix", prefix)
    shutil.copytree(root / "tests/consumer", "project")
    shutil.copy(root / "tests/embedding/main.cpp", "project")
    options = (f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_FLAGS=-O2 -march=native")
    run_command("cmake", "-S", "project", "-B", "built", "-G", "Ninja", *options)
    run_command("cmake", "--build", "built")
    lines = run_command("built/consumer").splitlines()
    actual = {name: float(value) for name, value in map(str.split, lines)}

    def read_cell(task, row_index, column):
        return float(parse_csv(glottis(task, "vowel.wav").stdout)[row_index][column])

    # The tolerances are the last printed digit, and the file's 16-bit rounding.
    assert actual == {
        "source_rd": pytest.approx(read_cell("source", 10, "rd"), abs=0.001),
        "voice_hnr": pytest.approx(read_cell("voice", 0, "hnr"), abs=0.01),
        "fit_f1": pytest.approx(read_cell("fit", 0, "f1"), abs=0.1),
        "invert_f2": pytest.approx(read_cell("invert", 30, "f2"), abs=0.1),
        "synthesis_crest": pytest.approx(np.abs(vowel).max() / np.abs(vowel).mean(), rel=1e-3),
        "armax_a1": pytest.approx(-1.2, abs=1e-6),
        "product_mean": 400,
    }


def get_compile_errors(root, header, *flags):
    eigen_flags = run_command("pkg-config", "--cflags", "eigen3").split()
    command = ["c++", "-std=c++23", "-fsyntax-only", f"-I{root}/include", *eigen_flags, *flags]
    source = f"#include <glottis/{header}>"
    result = subprocess.run([*command, "-xc++", "-"], input=source, capture_output=True, text=True)
    return result.stderr if result.returncode else ""


@pytest.mark.parametrize("flag", ["-ffast-math", "-Ofast", "-ffinite-math-only"])
def test_finite_math_is_a_compile_error_that_names_the_remedy(root, flag):
    assert "add -fno-finite-math-only" in get_compile_errors(root, "core/numbers.hpp", flag)


def test_the_remedy_for_fast_math_compiles(root):
    assert not get_compile_errors(root, "core/numbers.hpp", "-ffast-math", "-fno-finite-math-only")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="AVX is specific to x86")
def test_avx_eigen_included_first_without_cmake_is_a_compile_error(root):
    errors = get_compile_errors(root, "core/eigen.hpp", "-mavx2", "-include", "Eigen/Core")
    assert "include glottis/core/eigen_config.hpp before Eigen" in errors
