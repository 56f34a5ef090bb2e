"""Checks that each crate's top-level modules import one way, and that its src/ has few loose files."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MOST_LOOSE_FILES = 8

# Stands for what lib.rs defines itself. It comes after every module.
ROOT = "lib.rs"

COMMENT_OR_STRING = re.compile(r'//[^\n]*|\'\\?"\'|"(?:\\.|[^"\\])*"', re.DOTALL)
TEST_MODULE = re.compile(
    r"^#\[cfg\(test\)\]\nmod \w+ \{$.*?^\}$", re.DOTALL | re.MULTILINE
)


def code(file: Path) -> str:
    """The file without its comments, strings and tests."""
    return TEST_MODULE.sub(
        "", COMMENT_OR_STRING.sub("", file.read_text(encoding="utf-8"))
    )


def first_names(text: str) -> Iterator[str]:
    """The first name of each path at the start of `text`: a and c, for `{a::b, c::{d, e}}`."""
    depth, is_first = 0, True
    for token in re.finditer(r"\w+|[{},]", text):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[0] == ",":
            is_first = depth == 1
        elif is_first and token[0] not in "{}":
            yield token[0]
            is_first = False
        if depth == 0:
            return


def imports(source: Path) -> dict[str, set[str]]:
    """The other top-level modules that each one names, directly or through a re-export."""
    modules = {path.stem for path in source.iterdir()} - {"lib", "main"}
    owner = {
        name: module
        for module, names in re.findall(r"\buse (\w+)::([^;]*);", code(source / ROOT))
        for name in re.findall(r"(\w+)\s*(?:[,}]|$)", names)
    } | {module: module for module in modules}
    found: dict[str, set[str]] = {ROOT: set(modules)} | {
        module: set() for module in modules
    }
    for file in source.rglob("*.rs"):
        parts = file.relative_to(source).with_suffix("").parts
        if parts[0] not in modules:
            continue
        text, depth = code(file), len(parts) - (parts[-1] == "mod")
        for start in re.finditer(rf"\bcrate::|(?<!::)\b(?:super::){{{depth}}}", text):
            found[parts[0]] |= {
                owner.get(name, ROOT) for name in first_names(text[start.end() :])
            }
    return {module: others - {module} for module, others in found.items()}


def faults(source: Path) -> Iterator[str]:
    """What is wrong with one crate's src/."""
    loose = len(list(source.glob("*.rs")))
    if loose > MOST_LOOSE_FILES:
        yield f"{source} has {loose} loose files, and may have {MOST_LOOSE_FILES}"
    try:
        graphlib.TopologicalSorter(imports(source)).prepare()
    except graphlib.CycleError as error:
        yield f"{source} has a cycle of imports: {' → '.join(reversed(error.args[1]))}"


if __name__ == "__main__":
    crates = Path(__file__).resolve().parent.parent / "crates"
    sys.exit(
        "\n".join(
            fault for src in sorted(crates.glob("*/src")) for fault in faults(src)
        )
        or 0
    )
