"""Runs every snippet in the docs, and follows every link."""

import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile as sf

from conftest import ROOT
from helpers import run_command

PAGES = [ROOT / "README.md", ROOT / "models/README.md", *sorted(ROOT.glob("docs/*.md"))]


def find_snippets(language, pages=PAGES):
    pattern = re.compile(f"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [text for page in pages for text in pattern.findall(page.read_text())]


@pytest.fixture
def snippet_inputs(glottis, vowel, corpus, root):
    """The input files that the snippets refer to."""
    Path("recordings").mkdir()
    for name in ("a.wav", "talk.wav", "recordings/a.wav", "recordings/b.wav"):
        sf.write(name, np.tile(vowel, 5), 16000)
    sf.write("recording.wav", np.c_[vowel, 0.9 - np.arange(len(vowel)) % 128 / 128], 16000)
    Path("speakers.csv").write_text("file,speaker\nann/one,A\nann/two,A\nbob/one,B\n")
    tracts = "".join(
        f"{500 + k * k},{1500 - k**3},{2500 + 50 * k},{17 - k / 4}\n" for k in range(6)
    )
    Path("measured.csv").write_text("f1,f2,f3,length_cm\n" + tracts)
    corrections = re.search(
        r"^file,time,f2_50.*?(?=```)", (root / "docs/measure.md").read_text(), re.M | re.S
    )
    Path("corrections.csv").write_text(corrections[0])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands(snippet_inputs, build, page):
    """Those that train or need the reference data are left to check-full and test_references."""
    environment = os.environ | {"PATH": f"{build}:{os.environ['PATH']}"}
    for block in find_snippets("sh", [page]):
        if "scripts/train" in block or "GLOTTIS_DATA" in block:
            continue
        for line in block.replace("scripts/run ", "glottis ").splitlines():
            if re.search(r"(^|\| )glottis ", line):
                run_command("bash", "-c", re.sub(" +#.*", "", line) + " --force", env=environment)


def test_help_examples(glottis, snippet_inputs, build):
    environment = os.environ | {"PATH": f"{build}:{os.environ['PATH']}"}
    tasks = re.findall(r"^  ([a-z][a-z-]+)  ", glottis("--help").stdout, re.MULTILINE)
    assert len(tasks) == 15
    glottis("measure", "corpus", "-o", "vowels.csv")
    Path("speakers.csv").write_text("file,speaker\na,A\nb,B\n")
    for task in tasks:
        examples = re.findall(r"^  (glottis .*)", glottis(task, "--help").stdout, re.MULTILINE)
        assert examples, task
        for example in examples:
            run_command("bash", "-c", re.sub(" +#.*", "", example) + " --force", env=environment)


def test_python(snippet_inputs):
    for snippet in find_snippets("python"):
        run_command(sys.executable, "-c", snippet)


def test_c_and_cpp(snippet_inputs, build, root):
    """As one program, built against the installed package."""
    run_command("cmake", "--install", build, "--prefix", "first")
    prefix = Path("first").rename("moved").absolute()
    project = Path(shutil.copytree(root / "tests/consumer", "project"))
    blocks = "".join(
        "{\n" + re.sub("#include.*", "", text) + "}\n" for text in find_snippets("cpp")
    )
    (project / "main.cpp").write_text(
        '#include <glottis/glottis.hpp>\n#include <iostream>\nextern "C" void in_c(void);\n'
        f"int main() {{\nin_c();\n{blocks}}}\n"
    )
    blocks = "".join(f"{{\n{text}}}\n" for text in find_snippets("c"))
    (project / "in.c").write_text(
        f"#include <glottis/glottis.h>\n#include <stdio.h>\nvoid in_c(void) {{\n{blocks}}}\n"
    )
    with open(project / "CMakeLists.txt", "a") as cmake:
        cmake.write("enable_language(C)\ntarget_sources(consumer PRIVATE in.c)\n")
    run_command(
        "cmake", "-S", project, "-B", "built", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}"
    )
    run_command("cmake", "--build", "built")
    output_lines = run_command("built/consumer").splitlines()
    row = run_command(prefix / "bin/glottis", "formants", "vowel.wav").splitlines()[31].split(",")
    (line,) = (line for line in output_lines if line.startswith("0.3 "))
    assert float(line.split()[1]) == pytest.approx(float(row[4]), abs=0.06)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
