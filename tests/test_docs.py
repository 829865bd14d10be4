"""The commands and examples that the README, the docs and the appendices show, run as written."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from overfit.command import main
from overfit.course.gardens import simulate_garden

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("chapters/[a-d]-*.qmd")]
TEXT = "\n".join(page.read_text("utf-8") for page in sorted(PAGES))


@pytest.fixture
def sweep(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    returns = simulate_garden(120, 4, volatility=0.02, seed=0).returns
    months = pd.date_range("2010", periods=120, freq="ME")
    pd.DataFrame(returns, months, ["a", "b", "c", "market"]).to_csv("sweep.csv")


@pytest.mark.parametrize("line", re.findall(r"^overfit (audit sweep.*)", TEXT, re.MULTILINE))
def test_an_audit_command_gives_a_verdict(sweep, line, capsys):
    assert not main(shlex.split(line))
    assert "verdict" in capsys.readouterr().out.lower()


def test_the_example_in_the_readme(sweep, capsys):
    import matplotlib.pyplot as plt

    exec(re.search(r"```python\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)[1], {})
    plt.close("all")
    assert capsys.readouterr().out.split()[0] in {"promote", "park", "discard"}


def test_every_make_target_exists():
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(re.findall(r"(?:^|`)make (\w+)(?:`|$| +[#A-Z])", TEXT, re.MULTILINE)) <= set(targets)


@pytest.mark.parametrize(
    "page", [p for p in sorted(PAGES) if p.suffix == ".md"], ids=lambda p: p.name
)
def test_links_between_pages_resolve(page):
    links = re.findall(r"\]\(([\w/-]+\.md)\)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
