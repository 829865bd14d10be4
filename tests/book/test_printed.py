"""nbval itself runs the notebooks in stored/. These tests keep them true to their sources."""

import shutil
import subprocess
import sys

import pytest

from publish import ROOT, printed
from publish.notebooks import load, save

SOURCES = pytest.mark.parametrize("source", printed.sources(), ids=lambda source: source.stem)
CHAPTER = """\
```{python}
#| label: fig-garden
import matplotlib.pyplot as plt
from overfit.course.book import number
from overfit.stats.sharpe import sharpe_ratio
plt.plot([1, 2])
```

```{python}
#| eval: false
never_run()
```

Its Sharpe ratio is $`{python} number(sharpe_ratio([0.01, 0.02, 0.06]))`$.
"""


@SOURCES
def test_the_stored_code_is_the_code_of_the_source(source):
    stored, current = load(printed.stored_path(source)), printed.code_notebook(source)
    assert [c.source for c in stored.cells] == [c.source for c in current.cells], (
        "Run `make refresh`."
    )
    assert all(cell.execution_count for cell in stored.cells if cell.source)


def test_nothing_else_is_stored():
    assert set(printed.STORED.glob("*.ipynb")) == set(map(printed.stored_path, printed.sources()))


@pytest.fixture
def chapter(tmp_path, monkeypatch):
    """A small chapter with its numbers stored, running on its own copy of the toolkit."""
    shutil.copytree(ROOT / "scripts/utilities", tmp_path / "toolkit")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "toolkit"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(printed, "STORED", tmp_path / "tests/book/stored")
    source = tmp_path / "chapter.qmd"
    source.write_text(CHAPTER)
    save(printed.run_afresh(source), printed.stored_path(source))
    return source


def test_a_changed_formula_fails_nbval(chapter, tmp_path):
    def nbval():
        command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "tests"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    stored = printed.stored_path(chapter).read_text("utf-8")
    assert "1.13" in stored and "image/" not in stored and " at 0x" not in stored
    assert nbval().returncode == 0
    assert printed.changed_numbers([chapter]) == []

    with (tmp_path / "toolkit/overfit/stats/sharpe.py").open("a") as module:
        module.write("\nsharpe_ratio = lambda returns: np.mean(returns) / np.std(returns)\n")
    failed = nbval()
    assert failed.returncode == 1 and "1.39" in failed.stdout
    assert printed.changed_numbers([chapter]) == [chapter]
