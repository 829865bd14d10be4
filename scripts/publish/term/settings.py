"""Read and check resources/term.yml."""

import re
import shutil
import subprocess
import unicodedata
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import yaml

from .. import ROOT

TEXTS = ("course", "term", "instructor", "install_source")
DATES = ("lecture", "lab", "assignment_due")
OPTIONAL = ("class_list", "id_column", "sheet")
LONGEST_TERM = 60
PRIVATE = ROOT / "_private"


@dataclass(frozen=True)
class Term:
    """One term's settings."""

    course: str
    term: str
    instructor: str
    install_source: str
    dates: dict[str, date]
    class_list: Path | None = None
    id_column: str | None = None
    sheet: str | None = None

    @property
    def key(self) -> str:
        """What seeds the exam. As for the assignment, capitals make no difference."""
        return self.term.casefold()

    @property
    def folder_name(self) -> str:
        """The letters and digits of the term, so it is safe on any disk."""
        return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", self.key)))

    def as_markdown(self) -> dict[str, str]:
        """Everything that may be published, escaped so that it stays text on a page."""
        days = {name: f"{day:%A} {day.day} {day:%B %Y}" for name, day in self.dates.items()}
        texts = {name: getattr(self, name) for name in TEXTS}
        return {name: escaped(text) for name, text in (texts | days).items()}

    def for_the_book(self) -> str:
        """The term file that the book is rendered with. It does not name the class list."""
        shown = self.as_markdown()
        dates = {name: shown.pop(name) for name in DATES}
        return yaml.safe_dump({**shown, "dates": dates}, allow_unicode=True, width=10_000)


def escaped(text: str) -> str:
    """Text that Markdown will show exactly as it is."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def read_term(path: Path) -> Term:
    """The settings in `path`. Anything wrong raises a ValueError of one line."""
    try:
        return _checked(yaml.load(path.read_bytes(), _TextLoader))
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}. Name a term file with --term.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(
            f"{path}, line {line}: {error.problem}. Indent with spaces, and put 'single quotes' "
            "round text that has punctuation."
        ) from error
    except yaml.YAMLError as error:
        raise ValueError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from error
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


class _TextLoader(yaml.BaseLoader):
    """Reads every value as text, so the term 2027.10 keeps its zero, and refuses repeated keys."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        names = [name.value for name, _ in node.value]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{repeated[0]!r} is given twice. Delete one.")
        return super().construct_mapping(node, deep)


def _checked(given: Any) -> Term:
    _check_keys("the file", given, (*TEXTS, "dates"), OPTIONAL)
    _check_keys("dates", given["dates"], DATES)
    texts = {name: _text(name, given[name]) for name in TEXTS}
    chosen = {name: _text(name, given[name]) for name in OPTIONAL if given.get(name)}
    term = Term(
        **texts,
        dates={name: _date(name, given["dates"][name]) for name in DATES},
        class_list=_class_list(given["class_list"]) if "class_list" in chosen else None,
        id_column=chosen.get("id_column"),
        sheet=chosen.get("sheet"),
    )
    if not term.folder_name or len(term.term) > LONGEST_TERM:
        raise ValueError(
            f"term is {term.term!r}. Give up to {LONGEST_TERM} characters, like Spring 2027."
        )
    if term.dates["assignment_due"] < term.dates["lecture"]:
        raise ValueError(
            f"assignment_due is {term.dates['assignment_due']}, before the lecture. Change one."
        )
    return term


def _check_keys(place: str, given: Any, needed: tuple[str, ...], may: tuple[str, ...] = ()) -> None:
    if not isinstance(given, dict):
        raise ValueError(f"{place} needs a line 'name: value' for each of {', '.join(needed)}.")
    if unknown := [name for name in given if name not in needed + may]:
        raise ValueError(f"{unknown[0]!r} is not a setting. Use {', '.join(needed + may)}.")
    if missing := [name for name in needed if name not in given]:
        raise ValueError(f"{place} has no {missing[0]!r}. Add a line for it.")


def _text(name: str, value: Any) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else ""
    if not text or not text.isprintable():
        raise ValueError(f"{name} is {value!r}. Give it some plain text, in 'single quotes'.")
    return text


def _date(name: str, value: Any) -> date:
    try:
        return date.fromisoformat(value)
    except (TypeError, ValueError):
        raise ValueError(f"{name} is {value!r}. Write a real date, like 2027-03-15.") from None


def _class_list(name: str) -> Path:
    path = (ROOT / Path(name).expanduser()).resolve()
    if not path.is_file():
        raise ValueError(f"class_list is {name!r}, but there is no file {path}. Correct the path.")
    if _could_be_committed(path):
        raise ValueError(
            f"class_list is {name!r}, where git could commit it. Move it to _private/."
        )
    return path


def _could_be_committed(path: Path) -> bool:
    if path.is_relative_to(ROOT):
        return not path.is_relative_to(PRIVATE)
    if not shutil.which("git"):
        return False
    # git answers 0 for an ignored file, and 128 outside a repository.
    asked = subprocess.run(["git", "check-ignore", path.name], cwd=path.parent, capture_output=True)
    return asked.returncode == 1
