"""The numbers that the chapters and the solved labs print, stored as notebooks for nbval."""

import argparse
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from . import ROOT
from .labs import lab_notebook, lab_sources
from .notebooks import execute, load, notebook, save

STORED = ROOT / "tests/book/stored"
CODE = re.compile(
    r"^ *(?P<fence>```+) *\{python\} *\n(?P<cell>.*?)^ *(?P=fence) *$"
    r"|(?<!`)`\{python\}[ \t](?P<inline>[^`]+)`",
    re.MULTILINE | re.DOTALL,
)
OPTION = re.compile(r"^#\|.*\n", re.MULTILINE)
INCLUDE = re.compile(r"^\{\{< include (\S+) >\}\}$", re.MULTILINE)

# Keeps text alone: no images, memory addresses or progress bars.
PREAMBLE = """\
import io, os, sys, tempfile
from matplotlib.artist import Artist
_shown = get_ipython().display_formatter
_shown.active_types = ["text/plain", "text/markdown"]
_shown.formatters["text/plain"].for_type(Artist, lambda art, out, _: out.text(type(art).__name__))
sys.stderr = io.StringIO()
"""
FROM_ROOT = 'os.chdir("../../..")'
FROM_EMPTY_FOLDER = "_scratch = tempfile.TemporaryDirectory()\nos.chdir(_scratch.name)"


def chapter_text(source: Path) -> str:
    """A chapter with the files that it includes."""
    return INCLUDE.sub(
        lambda file: chapter_text(source.parent / file[1]), source.read_text("utf-8")
    )


def chapter_cells(source: Path) -> Iterator[NotebookNode]:
    """The code that a chapter runs, in order, with each inline expression as a printing cell."""
    for match in CODE.finditer(chapter_text(source)):
        if match["inline"]:
            yield new_code_cell(f"print({match['inline'].strip()})")
            continue
        code = textwrap.dedent(match["cell"])
        options = "".join(OPTION.findall(code))
        if "#| eval: false" not in options:
            metadata = {"tags": ["raises-exception"]} if "#| error: true" in options else {}
            yield new_code_cell(OPTION.sub("", code).strip(), metadata=metadata)


def sources() -> list[Path]:
    """Every chapter that computes something, and every lab. Doctests cover the API reference."""
    pages = [ROOT / "index.qmd", *sorted(ROOT.glob("chapters/[!_]*.qmd"))]
    chapters = [page for page in pages if page.stem != "e-api" and any(chapter_cells(page))]
    return chapters + lab_sources()


def stored_path(source: Path) -> Path:
    """Where the numbers of a chapter or lab are kept."""
    return STORED / f"{'lab-' if source.suffix == '.py' else ''}{source.stem}.ipynb"


def code_notebook(source: Path) -> NotebookNode:
    """The code of a chapter or solved lab. Prose stays out, so editing it needs no refresh."""
    if source.suffix == ".qmd":
        return notebook([new_code_cell(PREAMBLE + FROM_ROOT), *chapter_cells(source)])
    cells = [cell for cell in lab_notebook(source, solved=True).cells if cell.cell_type == "code"]
    return notebook([new_code_cell(PREAMBLE + FROM_EMPTY_FOLDER), *cells])


def run_afresh(source: Path) -> NotebookNode:
    """What a chapter or solved lab prints today."""
    STORED.mkdir(parents=True, exist_ok=True)
    result = execute(code_notebook(source), STORED)
    for cell in result.cells:
        for output in cell.outputs:
            if output.output_type == "error":
                output.traceback = []  # It holds this machine's paths.
    return result


def _printed(result: NotebookNode) -> list[tuple[str, list[object]]]:
    return [
        (cell.source, [out.get("text") or out.get("data") or out.evalue for out in cell.outputs])
        for cell in result.cells
    ]


def changed_numbers(files: Iterable[Path] | None = None) -> list[Path]:
    """Run `files` (by default, all) and list those that no longer print what is stored."""
    return [
        source
        for source in (sources() if files is None else files)
        if not stored_path(source).exists()
        or _printed(load(stored_path(source))) != _printed(run_afresh(source))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Store what the chapters and labs print today.")
    parser.add_argument("files", nargs="*", type=Path, help="chapters or lab sources; default all")
    named, known = [file.resolve() for file in parser.parse_args().files], sources()
    if unknown := [str(file) for file in named if file not in known]:
        parser.error(f"{unknown}: name a chapter that has code, or a file in labs/source.")
    for orphan in set(STORED.glob("*.ipynb")) - set(map(stored_path, known)):
        orphan.unlink()
    for source in named or known:
        print(save(run_afresh(source), stored_path(source)).relative_to(ROOT), flush=True)


if __name__ == "__main__":
    main()
