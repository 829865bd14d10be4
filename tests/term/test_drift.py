from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from publish.notebooks import notebook, save
from publish.term import drift


def shown(text):
    return new_code_cell(outputs=[new_output("display_data", {"text/plain": text})])


def printing(text):
    return new_code_cell(outputs=[new_output("stream", name="stdout", text=text)])


def rendered(inline, table):
    """A chapter as Quarto keeps it: inline values are in a Markdown cell's metadata."""
    result = {"data": {"text/markdown": inline, "text/plain": repr(inline)}}
    prose = new_markdown_cell("In 2027", metadata={"user_expressions": [{"result": result}]})
    return notebook([shown("<Figure size 1200x720 with 1 Axes>"), prose, shown(table)])


@pytest.mark.parametrize(
    ("inline", "table", "said"),
    [
        (r"63\%", "PBO 0.21", "All 2 numbers"),
        (r"64\%", "PBO 0.21", "04.qmd: first prints 64 where 63 is stored"),
        (r"63\%", "PBO −0.21", "first prints −0.21 where 0.21 is stored"),
        (r"63\%", "PBO", "first prints nothing where 0.21 is stored"),
    ],
)
def test_a_changed_number_is_named(tmp_path, monkeypatch, inline, table, said):
    stored = notebook([shown("Figure"), printing("63%\n"), shown("PBO 0.21")])
    monkeypatch.setattr(drift, "stored_path", lambda _: save(stored, tmp_path / "stored.ipynb"))
    report = "\n".join(
        drift.compare({Path("04.qmd"): save(rendered(inline, table), tmp_path / "a")})
    )
    assert said in report
    assert ("DIFFER" in report) != said.startswith("All")


def test_a_chapter_with_nothing_stored_is_no_match(tmp_path):
    report = drift.compare({Path("new.qmd"): save(rendered("1", "2"), tmp_path / "a")})
    assert "  new.qmd: no numbers are stored" in report
