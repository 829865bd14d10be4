import subprocess

import pytest

from publish import ROOT
from publish.term.__main__ import main
from publish.term.settings import read_term


def written(folder, text):
    (folder / "term.yml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / "term.yml"


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("Spring 2027", "spring-2027"),
        ("2027.10", "2027-10"),
        ("""'../R&D "2027/28" <b>'""", "r-d-2027-28-b"),
        ("Été 2027", "été-2027"),
    ],
)
def test_a_term_keeps_its_text_and_makes_a_safe_folder_name(tmp_path, term_text, name, folder):
    term = read_term(written(tmp_path, term_text.replace("Autumn 2031", name)))
    assert (term.term, term.folder_name) == (name.strip("'"), folder)


def test_a_file_saved_by_notepad_reads_the_same(tmp_path, term_text):
    plain = read_term(written(tmp_path, term_text))
    assert read_term(written(tmp_path, "\ufeff" + term_text.replace("\n", "\r\n"))) == plain


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Finance", "Week 10: Finance", "line 1"),
        ("Finance", "[a, b]", "course is ['a', 'b']"),
        ("Finance", "", "course is ''"),
        ("Autumn 2031", "'../..'", "term is '../..'"),
        ("Autumn 2031", "x" * 61, "up to 60"),
        ("instructor:", "teacher:", "'teacher' is not a setting"),
        ("instructor: The team", "", "no 'instructor'"),
        ("instructor: The team", "term: Spring", "'term' is given twice"),
        ("2031-11-17", "2031-02-30", "lecture is '2031-02-30'"),
        ("2031-11-19", "19/11/2031", "lab is '19/11/2031'"),
        ("2031-11-28", "2030-11-28", "before the lecture"),
        ("course:", "class_list: nowhere.csv\ncourse:", "no file"),
        ("course:", "class_list: README.md\ncourse:", "git could commit it"),
    ],
)
def test_a_bad_file_gets_one_line_and_nothing_is_made(tmp_path, term_text, old, new, said):
    file = written(tmp_path, term_text.replace(old, new))
    with pytest.raises(SystemExit) as stop:
        main([f"--term={file}", f"--out={tmp_path / 'out'}", f"--secret={tmp_path / 'key'}"])
    assert said in stop.value.code
    assert "\n" not in stop.value.code
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    ("content", "said"), [(b"", "needs a line"), (b"term: \xc9t\xe9", "UTF-8")]
)
def test_a_file_with_no_settings_is_refused(tmp_path, content, said):
    with pytest.raises(ValueError, match=said):
        read_term(written(tmp_path, content))


def test_a_class_list_in_another_repository_must_be_ignored_there(tmp_path, term_text):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    (tmp_path / "class.csv").write_text("id\nS001\n")
    file = written(tmp_path, f"{term_text}class_list: {tmp_path / 'class.csv'}")
    with pytest.raises(ValueError, match="git could commit it"):
        read_term(file)
    (tmp_path / ".gitignore").write_text("*.csv\n")
    assert "class" not in read_term(file).for_the_book()


def test_the_guide_shows_a_file_that_works(tmp_path):
    guide = (ROOT / "chapters/d-teaching.qmd").read_text("utf-8")
    shown = guide.partition("```yaml\n")[2].partition("class_list")[0]
    assert read_term(written(tmp_path, shown)).folder_name == "autumn-2027"
