"""Each way of getting glottis, outside the checkout, gives the numbers of the build in it.

The git URL is a copy of the working tree. The Python packages are built by the interpreter in
GLOTTIS_PACKAGING_PYTHON, which has scikit-build-core. GLOTTIS_CLANG_FLAGS points Clang at GCC's
standard library.
"""

import os
import re
import shutil
from pathlib import Path

import pytest

from helpers import parse_csv, run_command

CLANG_OPTIONS = (
    "-DCMAKE_CXX_COMPILER=clang++-22",
    f"-DCMAKE_CXX_FLAGS={os.environ.get('GLOTTIS_CLANG_FLAGS', '')}",
    "-DCMAKE_BUILD_TYPE=Release",
    "-DCMAKE_EXE_LINKER_FLAGS=-static-libstdc++",
    "-DCMAKE_SHARED_LINKER_FLAGS=-static-libstdc++",
)


@pytest.fixture(scope="module")
def url(root, tmp_path_factory):
    copy = tmp_path_factory.mktemp("repository")
    for name in run_command("git", "ls-files", "-coz", "--exclude-standard", cwd=root).split("\0")[
        :-1
    ]:
        if (root / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, copy / name)
    for step in ("init -b main", "add .", "-c user.name=test -c user.email= commit -m copy"):
        run_command("git", *step.split(), cwd=copy)
    return copy.as_uri()


@pytest.fixture
def assert_same_f1(glottis, vowel):
    def read_f1(table):
        return [float(row["f1"]) for row in parse_csv(table) if row["voiced"] == "1"]

    expected = read_f1(glottis("formants", "vowel.wav").stdout)
    vowel.astype("f4").tofile("vowel.raw")

    def run_and_compare(*command):
        with open("vowel.raw") as raw:
            output = run_command(*command, stdin=raw)
        is_table = output.startswith("file,")
        actual = read_f1(output) if is_table else list(map(float, output.split()))
        assert actual == pytest.approx(expected, abs=0.15)

    return run_and_compare


def build_consumer(root, *options):
    run_command("cmake", "-S", root / "tests/consumer", "-B", "built", "-G", "Ninja", *options)
    run_command("cmake", "--build", "built", "-j", os.cpu_count())
    return "built/consumer"


def test_the_deb_holds_the_command_and_a_static_library(build, root, assert_same_f1):
    run_command("cpack", "--config", build / "CPackConfig.cmake", "-B", Path.cwd())
    (deb,) = Path().glob("glottis_*.deb")
    assert "libsndfile1" in run_command("dpkg-deb", "--field", deb, "Depends")
    run_command("dpkg-deb", "--extract", deb, "system")
    assert_same_f1("system/usr/bin/glottis", "formants", "vowel.wav")
    prefix = Path("system/usr").absolute()
    assert_same_f1(build_consumer(root, f"-DCMAKE_PREFIX_PATH={prefix}", *CLANG_OPTIONS))


def test_fetch_content_gives_a_shared_library_with_clang(root, url, assert_same_f1):
    options = ("-DBUILD_SHARED_LIBS=ON", "-DGLOTTIS_WARNINGS_AS_ERRORS=ON", *CLANG_OPTIONS)
    assert_same_f1(build_consumer(root, f"-DGLOTTIS_URL={url}", *options))
    assert "libglottis.so" in run_command("ldd", "built/consumer")


def test_add_subdirectory_gives_a_permissive_build(root, assert_same_f1):
    options = (
        "-DGLOTTIS_PERMISSIVE=ON",
        "-DBUILD_SHARED_LIBS=ON",
        "-DCMAKE_SHARED_LINKER_FLAGS=-Wl,--no-undefined",
    )
    assert_same_f1(build_consumer(root, f"-DGLOTTIS_DIRECTORY={root}", *options))
    linked = run_command("ldd", "built/consumer")
    assert "libhwy" in linked and "fftw" not in linked and "sndfile" not in linked


def test_a_wheel_from_a_git_url_has_the_module_and_the_command(url, assert_same_f1, monkeypatch):
    python = os.environ["GLOTTIS_PACKAGING_PYTHON"]
    monkeypatch.delenv("PYTHONPATH")
    run_command(
        python,
        "-m",
        "pip",
        "wheel",
        "--no-build-isolation",
        "--no-deps",
        "--no-index",
        f"git+{url}",
    )
    run_command(python, "-m", "venv", "--system-site-packages", "venv")
    run_command(
        "venv/bin/python", "-m", "pip", "install", "--no-index", *Path().glob("glottis-*.whl")
    )
    assert_same_f1("venv/bin/glottis", "formants", "vowel.wav")
    script = "import glottis; t = glottis.formants('vowel.wav'); print(*t.frequencies[t.voiced, 0])"
    assert_same_f1("venv/bin/python", "-c", script)
    assert list(Path("venv").rglob("glottis/py.typed"))


def list_symbols(path, *options):
    """Pairs of nm's type letter and the demangled name."""
    output = run_command("nm", "--demangle", "--defined-only", *options, path)
    return set(re.findall(r"^[0-9a-f]+ (\w) (.*)", output, re.MULTILINE))


def get_declared_name(symbol):
    """The function that a symbol is, or the class of which it is a member."""
    scopes = re.split(r"[(<\[]", symbol.split(" for ")[-1].split("operator")[0])[0].split("::")
    return next((scope for scope in scopes if scope[:1].isupper()), scopes[-1])


def test_the_shared_library_exports_the_public_api_and_nothing_else(build, root, tmp_path):
    archive, library = build / "libglottis.a", tmp_path / "libglottis.so"
    linker_flags = f"-Wl,--version-script={root}/cmake/exports.map,--whole-archive"
    run_command("c++", "-shared", "-o", library, linker_flags, archive, "-Wl,--no-whole-archive")
    exported = {name for _, name in list_symbols(library, "--dynamic")}
    assert len(exported) > 100
    assert [name for name in exported if not re.match(r"([a-z ]+ for )?glottis(::|_)", name)] == []

    headers = "".join(path.read_text() for path in (root / "include").rglob("*.h*"))
    headers = re.sub(r"//.*", "", headers)
    # Class definitions, and the functions declared at namespace scope.
    public_names = set(re.findall(r"(?:class|struct) (?:GLOTTIS_API )?(\w+)[^;{()]*{", headers))
    public_names |= set(re.findall(r"^(?=[\w\[])[^;{}(=]*?(\w+)\(", headers, re.MULTILINE))
    assert [name for name in exported if get_declared_name(name) not in public_names | {""}] == []

    compiled = {name for kind, name in list_symbols(archive) if kind == "T"}
    assert [name for name in compiled - exported if get_declared_name(name) in public_names] == []
