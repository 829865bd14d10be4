from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from publish.term.folders import INSTRUCTOR, STUDENTS, TermFolder
from publish.term.settings import Term

TERM = Term("Finance", "2031/32", "The team", ".", {})


def build(out, version):
    home = TermFolder(out, TERM)
    with home.draft() as draft:
        for name in (STUDENTS, INSTRUCTOR):
            (draft / name / "book").mkdir()
            for file in ("page.html", f"book/{version}.html"):
                (draft / name / file).write_text(version)
        home.install(draft)
    return home.path


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def built(version):
    return {"page.html": version, f"book/{version}.html": version}


@pytest.mark.parametrize("name", [STUDENTS, INSTRUCTOR])
def test_a_rebuild_replaces_its_own_files_and_keeps_everything_else(tmp_path, name):
    folder = build(tmp_path, "one") / name
    (folder / "submissions/late").mkdir(parents=True)
    (folder / "submissions/S001.txt").write_text("work")
    (folder / "page.html").write_text("edited")
    (folder.parent / "notes.txt").write_text("notes")
    build(tmp_path, "two")
    build(tmp_path, "three")
    mine = {"submissions/S001.txt": "work", "page-yours-1.html": "edited"}
    assert contents(folder) == built("three") | mine
    assert (folder / "submissions/late").is_dir()
    left = {path.name for path in folder.parent.iterdir()}
    assert left == {STUDENTS, INSTRUCTOR, "notes.txt", ".built.json"}


def test_a_first_build_that_stops_leaves_no_folder(tmp_path):
    home = TermFolder(tmp_path, TERM)
    with pytest.raises(KeyboardInterrupt), home.draft() as draft:
        (draft / STUDENTS / "half.html").touch()
        raise KeyboardInterrupt
    assert not list(home.path.iterdir())


def test_a_kill_at_any_rename_leaves_a_whole_folder_or_none_and_loses_nothing(
    tmp_path, monkeypatch
):
    rename = Path.rename
    for last in range(6):
        students = build(tmp_path / str(last), "one") / STUDENTS
        (students / "mine.txt").write_text("mine")
        calls = count()

        def dying(path, target, calls=calls, last=last):
            if next(calls) >= last:
                raise KeyboardInterrupt
            return rename(path, target)

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(Path, "rename", dying)
            build(tmp_path / str(last), "two")
        seen = contents(students)
        seen.pop("mine.txt", None)
        assert seen in (built("one"), built("two")) or not students.exists()
        build(tmp_path / str(last), "three")
        assert contents(students) == built("three") | {"mine.txt": "mine"}


def test_two_terms_cannot_share_a_folder(tmp_path):
    build(tmp_path, "one")
    with pytest.raises(ValueError, match="holds the term '2031/32'"):
        TermFolder(tmp_path, replace(TERM, term="2031-32"))
