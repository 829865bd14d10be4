"""Render the book, as pages or as a PDF, for any term and into any folder."""

import argparse
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from . import ROOT

SOURCES = (
    "_quarto.yml",
    "_quarto-pdf.yml",
    "index.qmd",
    "chapters",
    "labs",
    "resources",
    "scripts",
)
PDF = "backtesting-and-validation.pdf"


def copy_sources(folder: Path) -> None:
    """Copy all that a render reads into `folder`."""
    for name in SOURCES:
        if (ROOT / name).is_dir():
            leftovers = shutil.ignore_patterns("__pycache__", "*_files")
            shutil.copytree(ROOT / name, folder / name, ignore=leftovers)
        else:
            shutil.copy(ROOT / name, folder)


def quarto_render(project: Path, *options: str) -> None:
    """Run `quarto render` on a project. A failed render raises."""
    # conda points Typst at a fonts folder that does not exist.
    variables = {name: value for name, value in os.environ.items() if name != "TYPST_FONT_PATHS"}
    command = [shutil.which("quarto") or "quarto", "render", *options]
    subprocess.run(command, cwd=project, env=variables, check=True)


def render(folder: Path, *, term: Path | None = None, pdf: bool = False) -> Path:
    """Render a copy of the book into `folder`, and give the path of its first page or its PDF.

    `term` stands in for resources/term.yml. A failed render leaves `folder` as it was.
    """
    with TemporaryDirectory() as scratch:
        project = Path(scratch)
        copy_sources(project)
        if term is not None:
            shutil.copy(term, project / "resources/term.yml")
        quarto_render(project, *(["--profile", "pdf", "--to", "typst"] if pdf else []))
        folder.mkdir(parents=True, exist_ok=True)
        if pdf:
            return Path(shutil.copy(project / "_pdf" / PDF, folder))
        shutil.copytree(project / "_book", folder, dirs_exist_ok=True)
    return folder / "index.html"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--term", type=Path, help="a file to use in place of resources/term.yml")
    parser.add_argument("--pdf", action="store_true")
    print(render(**vars(parser.parse_args())))
