"""Compare the numbers that this build printed with the stored ones, without running anything."""

import re
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from pathlib import Path

from nbformat import NotebookNode

from ..notebooks import load
from ..printed import stored_path

NUMBER = re.compile(r"[-−+]?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?")
# Sizes in pixels and addresses in memory are no numbers of the book's.
NOT_PRINTED = re.compile(r"<(?:Figure size|Axes|matplotlib\.|IPython\.).*|0x[0-9a-fA-F]{6,}")


def _texts(cell: NotebookNode) -> Iterator[str]:
    inline = [each["result"] for each in cell.metadata.get("user_expressions", [])]
    for output in [*cell.get("outputs", []), *inline]:
        if output.get("name") == "stdout":
            yield output["text"]
        elif "data" in output:
            yield output["data"].get("text/markdown") or output["data"].get("text/plain", "")


def printed_numbers(executed: NotebookNode) -> list[str]:
    """Every number in a notebook's outputs and inline expressions, in order."""
    texts = (NOT_PRINTED.sub("", text) for cell in executed.cells for text in _texts(cell))
    return [number for text in texts for number in NUMBER.findall(text)]


def compare(runs: Mapping[Path, Path]) -> list[str]:
    """Say whether any number differs. `runs` maps each chapter or lab to its executed notebook."""
    total, lines = 0, []
    for source, executed in runs.items():
        now = printed_numbers(load(executed))
        total += len(now)
        if not stored_path(source).exists():
            lines.append(f"  {source.name}: no numbers are stored")
            continue
        pairs = zip_longest(now, printed_numbers(load(stored_path(source))), fillvalue="nothing")
        if changed := next(((new, old) for new, old in pairs if new != old), None):
            lines.append("  {}: first prints {} where {} is stored".format(source.name, *changed))
    if not lines:
        return [f"All {total:,} numbers that the book and the labs print match the stored ones."]
    return [
        "Some printed numbers DIFFER from the stored ones:",
        *lines,
        "To see them all, run `make refresh` and then `git diff tests/book/stored`.",
    ]
