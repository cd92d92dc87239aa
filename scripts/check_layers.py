"""Checks the library's #include lines against the table of layers in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PUBLIC_DIRECTORY = ROOT / "include/glottis"
PRIVATE_DIRECTORY = ROOT / "src"
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])(.*?)[>"]', re.MULTILINE)
OPERATING_SYSTEM_HEADER = re.compile(
    r"(sys|linux|mach|netinet|arpa)/.*"
    r"|(unistd|fcntl|poll|sched|spawn|signal|pthread|dirent|dlfcn|malloc|pwd|termios|windows|io)\.h"
)


def read_allowed_layers() -> dict[str, set[str]]:
    """From the table rows "| `directory/` | what it holds | `used`, `used` |", in order."""
    layers: dict[str, set[str]] = {}
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    for layer, used in re.findall(r"^\| `(\w+)/` \|.*\|(.*)\|$", text, re.MULTILINE):
        layers[layer] = {layer}.union(*(layers[name] for name in re.findall(r"`(\w+)`", used)))
    return layers


def get_layer(path: Path) -> str:
    """Empty for a file that is in no layer's directory, such as glottis.hpp."""
    for directory in (PUBLIC_DIRECTORY, PRIVATE_DIRECTORY):
        if directory in path.parent.parents:
            return path.relative_to(directory).parts[0]
    return ""


def resolve_include(path: Path, name: str) -> Path | None:
    candidates = (base / name for base in (path.parent, ROOT / "include", PRIVATE_DIRECTORY))
    return next((candidate.resolve() for candidate in candidates if candidate.is_file()), None)


def find_violations(path: Path, allowed_layers: dict[str, set[str]]) -> Iterator[str]:
    layer = get_layer(path)
    if layer and layer not in allowed_layers:
        yield f"{layer}/ has no row in docs/architecture.md"
        return
    for delimiter, name in INCLUDE.findall(path.read_text(encoding="utf-8")):
        header = resolve_include(path, name)
        if header is None:
            if delimiter == '"' and layer:
                yield f"{name} is not a file of the library"
            elif OPERATING_SYSTEM_HEADER.fullmatch(name) and layer != "platform":
                yield f"only src/platform/ may include <{name}>"
        elif PUBLIC_DIRECTORY in path.parents and PUBLIC_DIRECTORY not in header.parents:
            yield f"a public header may not include the private {name}"
        elif layer and get_layer(header) not in allowed_layers[layer] | {""}:
            yield f"{layer}/ may not include {name}"


def main() -> int:
    allowed_layers = read_allowed_layers()
    violations = [
        f"{path.relative_to(ROOT)}: {violation}"
        for directory in (PUBLIC_DIRECTORY, PRIVATE_DIRECTORY, ROOT / "cli", ROOT / "python/src")
        for path in sorted(directory.rglob("*"))
        if path.suffix in (".h", ".hpp", ".cpp")
        for violation in find_violations(path, allowed_layers)
    ]
    for violation in violations:
        print(violation, file=sys.stderr)
    return 1 if violations else 0


if __name__ == "__main__":
    sys.exit(main())
