"""Parses the tables that the programs of examples/ print."""

import re

Table = dict[str, list[float]]

NUMBER = r"(?:[-+]?\d+(?:\.\d+)?%?|-?nan|-)"
ROW = re.compile(rf"(.*?)((?: +{NUMBER}(?= |$)){{2,}})(?: absent)? *")


def parse_table(output: str, title: str) -> Table:
    """The rows from the line that starts with `title` to the next blank line, by their labels.

    An absent value is NaN, so any comparison with it fails. Of two rows with one label, the first
    is kept.
    """
    match = re.search(rf"^{re.escape(title)}.*\n((?:.+\n)+)", output, re.MULTILINE)
    assert match, f"no table has the title {title!r}:\n{output}"
    table: Table = {}
    for row in filter(None, map(ROW.fullmatch, match[1].splitlines())):
        values = [float("nan" if cell == "-" else cell.rstrip("%")) for cell in row[2].split()]
        table.setdefault(row[1].strip(), values)
    return table


def assert_at_most(values: list[float], limits: list[float]) -> None:
    assert len(values) == len(limits), (values, limits)
    assert all(value <= limit for value, limit in zip(values, limits)), (values, limits)
