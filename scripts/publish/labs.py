"""One source gives a lab's student notebook and its solved one. docs/writing.md has the markers."""

import argparse
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
from nbformat import NotebookNode

from . import ROOT
from .notebooks import execute, notebook, save

SOLUTION = re.compile(
    r"^(?P<indent> *)# BEGIN SOLUTION\n(?P<body>(?:(?!.*BEGIN SOLUTION).*\n)*?) *# END SOLUTION$",
    re.MULTILINE,
)
STAND_IN = re.compile(r"^( *)# STUDENT: ?(.*)\n", re.MULTILINE)
# A misspelt marker would hand the solution to the students.
STRAY_MARKER = re.compile(r"(?i:#+ *(?:begin|end)\W*solution).*|# *STUDENT\b.*")


def lab_sources() -> list[Path]:
    """Every lab's source file."""
    return sorted(ROOT.glob("labs/source/[0-9]*.py"))


def _stand_in(block: re.Match[str]) -> str:
    lines = [indent + code for indent, code in STAND_IN.findall(block["body"])]
    return "\n".join(lines) or f"{block['indent']}...  # Your code here"


def _solution(block: re.Match[str]) -> str:
    return STAND_IN.sub("", block["body"]).rstrip("\n")


def lab_notebook(source: Path, *, solved: bool) -> NotebookNode:
    """The student or the solved version of a lab, with no outputs."""
    cells = []
    for cell in jupytext.read(source, fmt="py:percent").cells:
        tags = cell.metadata.get("tags", [])
        if unknown := set(tags) - {"solution", "student", "raises-exception"}:
            raise ValueError(f"{source.name} has the tags {unknown}. Use solution or student.")
        if ("student" if solved else "solution") in tags:
            continue
        cell.source = SOLUTION.sub(_solution if solved else _stand_in, cell.source)
        if stray := STRAY_MARKER.search(cell.source):
            raise ValueError(
                f"{source.name} has {stray[0]!r} outside a whole block. "
                "Open one with '# BEGIN SOLUTION' and close it with '# END SOLUTION', in one cell."
            )
        cell.metadata = {"tags": ["raises-exception"]} if "raises-exception" in tags else {}
        cells.append(cell)
    return notebook(cells)


def write_student_notebooks(folder: Path = ROOT / "labs") -> list[Path]:
    """Write every lab as students receive it."""
    return [
        save(lab_notebook(source, solved=False), folder / f"{source.stem}.ipynb")
        for source in lab_sources()
    ]


def write_solved_notebooks(folder: Path) -> list[Path]:
    """Run every solved lab and write it, with its outputs, into `folder`."""
    written = []
    for source in lab_sources():
        with TemporaryDirectory() as scratch:
            solved = execute(lab_notebook(source, solved=True), Path(scratch))
        written.append(save(solved, folder / f"{source.stem}-solved.ipynb"))
    return written


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write the student notebooks into labs/.")
    parser.add_argument("--solved", type=Path, metavar="FOLDER", help="write the solved ones")
    target = parser.parse_args().solved
    print(*(write_solved_notebooks(target) if target else write_student_notebooks()), sep="\n")
