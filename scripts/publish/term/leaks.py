"""Search what the students will get, inside archives too, for anything of the instructor's."""

import html
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from overfit.course.assignment.ids import Student
from overfit.course.assignment.panels import TRUTHS

from ..labs import SOLUTION, STAND_IN, lab_notebook, lab_sources

STAMP = "For the instructor only. Do not hand this page out."
# A shorter passage could turn up in the book by chance.
FEWEST_WORDS, FEWEST_WORDS_OF_CODE = 12, 30
PRIVATE_PAGES = {
    "slides.html": ("a speaker note", r'<aside class="notes">.*?</strong>(.*?)</p>'),
    "exam-paper.html": ("an exam question", r"<(?:p|li)>(.*?)</(?:p|li)>"),
    "exam-answers.html": ("an exam answer", r"<(?:p|li)>(.*?)</(?:p|li)>"),
}
# The book and the toolkit discuss the kinds of truth. A table of data has no reason to.
TABLES = (".csv", ".tsv", ".txt", ".json", ".xml", ".yml")
KINDS = "|".join(truth.name for truth in TRUTHS)
TRUTH_CELL = re.compile(rf'(?im)(?:^|[,;:\t>]) *"?(?:{KINDS})"? *(?:[,;\t<}}]|\r?$)')


@dataclass(frozen=True)
class Private:
    """What must not leak: passages, as `words`, and exact bytes. Each maps to what it is."""

    passages: dict[str, str]
    contents: dict[bytes, str]


def words(text: str) -> str:
    """Text as bare words, which is the same in a page, a notebook and a script."""
    found = re.findall(r"[^\W_]+", re.sub(r"\\+n", " ", text).casefold())
    return f" {' '.join(found)} "


def _untagged(markup: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>", " ", markup))


def _long(passages: Iterable[str], fewest: int = FEWEST_WORDS) -> list[str]:
    return [passage for passage in map(words, passages) if len(passage.split()) >= fewest]


def _lab_solutions() -> Iterator[str]:
    yield words("BEGIN SOLUTION")
    for source in lab_sources():
        given = {cell.source for cell in lab_notebook(source, solved=False).cells}
        solved = [cell.source for cell in lab_notebook(source, solved=True).cells]
        yield from _long(cell for cell in solved if cell not in given)
        blocks = SOLUTION.finditer(source.read_text("utf-8"))
        yield from _long((STAND_IN.sub("", b["body"]) for b in blocks), FEWEST_WORDS_OF_CODE)


def private_material(
    instructor: Path, secret: bytes, files: Iterable[Path] = (), students: Iterable[Student] = ()
) -> Private:
    """The solutions, the pages built in `instructor`, the secret, whole `files` and the class."""
    passages = dict.fromkeys(_lab_solutions(), "a lab's solution")
    for name, (kind, pattern) in PRIVATE_PAGES.items():
        page = (instructor / name).read_text("utf-8")
        # The line under the title names the term, as the students' own pages do.
        found = [part for part in re.findall(pattern, page, re.DOTALL) if " · " not in part]
        if not (long := _long(map(_untagged, found))):
            raise ValueError(f"{name} has nothing that reads as {kind}, so no leak could be seen.")
        passages |= dict.fromkeys(long, kind)
    passages[words(STAMP)] = "a page for the instructor"
    passages |= {words(f"{s.id} {s.name}"): "the class list" for s in students if s.name}
    contents = dict.fromkeys(
        [secret, secret.hex().encode(), secret.hex().upper().encode()], "the secret"
    )
    # A list of one or two short ids could occur anywhere.
    whole = {
        file.read_bytes(): f"a copy of {file.name}" for file in files if file.stat().st_size > 40
    }
    return Private(passages, whole | contents)


def _unpacked(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """A file and, if it is a wheel, a workbook or any other zip, each file inside it."""
    yield name, data
    if data.startswith(b"PK\x03\x04") and zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from _unpacked(f"{name}/{member}", archive.read(member))


def _held(name: str, data: bytes, private: Private) -> set[str]:
    text, suffix = data.decode(errors="ignore"), PurePath(name).suffix.lower()
    plain = words(f"{text} {_untagged(text)}" if suffix in (".html", ".xml") else text)
    vocabulary = set(plain.split())
    kinds = {kind for content, kind in private.contents.items() if content in data}
    kinds |= {
        kind
        for passage, kind in private.passages.items()
        if vocabulary.issuperset(passage.split()) and passage in plain
    }
    if suffix in TABLES and not name.endswith("search.json") and TRUTH_CELL.search(text):
        kinds.add("the assignment's truths")
    return kinds


def find_leaks(folder: Path, private: Private, files: Iterable[Path] | None = None) -> list[str]:
    """A line for each private thing under `folder`, or in just those of its `files`."""
    return [
        f"{name} holds {kind}"
        for file in sorted(folder.rglob("*") if files is None else files)
        if file.is_file()
        for name, data in _unpacked(file.relative_to(folder).as_posix(), file.read_bytes())
        for kind in sorted(_held(name, data, private))
    ]
