import html
import re

import pytest

from publish import ROOT
from publish.labs import lab_notebook, lab_sources
from publish.notebooks import execute, load

LABS = pytest.mark.parametrize("source", lab_sources(), ids=lambda source: source.stem)
SAMPLE = """\
# %%
def best(scores):
    # BEGIN SOLUTION
    return max(scores)
    # STUDENT: return None
    # END SOLUTION

# %%
# BEGIN SOLUTION
answer = 42
# END SOLUTION

# %% [markdown] tags=["solution"]
# A model answer.

# %% [markdown] tags=["student"]
# Your answer.
"""


def texts(tmp_path, text, solved):
    source = tmp_path / "01-sample.py"
    source.write_text(text)
    return [cell.source for cell in lab_notebook(source, solved=solved).cells]


def test_one_source_gives_both_versions(tmp_path):
    student = ["def best(scores):\n    return None", "...  # Your code here", "Your answer."]
    solved = ["def best(scores):\n    return max(scores)", "answer = 42", "A model answer."]
    assert texts(tmp_path, SAMPLE, solved=False) == student
    assert texts(tmp_path, SAMPLE, solved=True) == solved


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("# END SOLUTION", ""),
        ("# BEGIN SOLUTION", ""),
        (" SOLUTION", " solution"),
        ('["solution"]', '["solutions"]'),
    ],
)
def test_a_mistyped_marker_is_refused(tmp_path, right, wrong):
    with pytest.raises(ValueError, match=r"01-sample\.py has"):
        texts(tmp_path, SAMPLE.replace(right, wrong), solved=False)


def test_every_lab_has_a_notebook_and_a_page():
    names = [source.stem for source in lab_sources()]
    assert names == sorted(path.stem for path in ROOT.glob("labs/*.ipynb"))
    assert names == sorted(path.stem[4:] for path in ROOT.glob("chapters/lab-*.qmd"))


@LABS
def test_the_student_notebook_matches_its_source(source):
    committed = load(ROOT / f"labs/{source.stem}.ipynb")
    assert committed == lab_notebook(source, solved=False), "Run `make labs`."


@LABS
def test_the_student_notebook_runs_untouched(source, tmp_path):
    result = execute(load(ROOT / f"labs/{source.stem}.ipynb"), tmp_path)
    assert any(cell.get("outputs") for cell in result.cells)


def squeezed(text):
    return re.sub(r"[\W_]", "", text)


@LABS
def test_the_book_offers_the_student_notebook_and_no_solution(source, book):
    student, solved = (lab_notebook(source, solved=solved) for solved in (False, True))
    assert load(book / f"labs/{source.stem}.ipynb") == student
    assert sorted(path.name for path in (book / "labs").iterdir()) == [
        f"{lab.stem}.ipynb" for lab in lab_sources()
    ]

    def text_of(path):
        return squeezed(html.unescape(re.sub(r"</?\w[^>]*>", "", path.read_text("utf-8"))))

    given = squeezed("".join(cell.source for cell in student.cells))
    lines = {squeezed(line) for cell in solved.cells for line in cell.source.splitlines()}
    secrets = [line for line in lines if len(line) > 20 and line not in given]
    page = text_of(book / f"chapters/lab-{source.stem}.html")
    first_code = next(cell.source for cell in student.cells if cell.cell_type == "code")
    assert secrets and squeezed(first_code) in page
    assert [line for line in secrets if line in page] == []

    # A chapter may teach a line that a lab asks for, but never holds a whole solved cell.
    everything = "".join(map(text_of, book.rglob("*.html")))
    whole = [squeezed(cell.source) for cell in solved.cells]
    assert [
        cell for cell in whole if len(cell) > 80 and cell not in given and cell in everything
    ] == []
