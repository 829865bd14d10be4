"""The rubric, and the one real search that both sample reports describe."""

from pathlib import Path
from typing import Any

import matplotlib
import yaml
from matplotlib.figure import Figure

import overfit_metrics as om
from overfit.course.book import claim
from overfit.plots.style import STYLE

from .documents import RESOURCES

COST, DAYS = 0.0005, 252


def rubric() -> list[dict[str, Any]]:
    return yaml.safe_load((RESOURCES / "teaching/rubric.yml").read_bytes())


def strong(workshop: Path) -> dict[str, Any]:
    """The search done properly. Its histogram is saved in `workshop`."""
    prices = om.load_nasdaq()
    rules = om.moving_average_grid(prices, cost=COST)
    audit = om.audit(rules, benchmark=prices.pct_change().dropna(), seed=0, progress=False)
    figures = audit.to_dict()
    walk = figures["walk_forward"]
    claim("the rules disagree", (audit.verdict, audit.conventional) == ("park", "discard"))
    claim("only the search stops a pass", figures["dsr"] < 0.95 < figures["psr"])
    claim("tuning does not help", figures["pbo"] > 0.5)
    claim("one rule is kept for five windows", (walk["n_switches"], walk["n_windows"]) == (0, 5))
    assert audit.cscv is not None
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(6, 3))
        audit.cscv.plot(ax=figure.subplots())
        figure.savefig(workshop / "logits.svg", transparent=True)
    grid = rules.columns.to_frame()[["fast", "slow"]].agg(["min", "max"]).to_dict("list")
    return {"audit": audit, "walk": walk, "cost": COST, **grid}


def weak() -> dict[str, Any]:
    """The same search with no costs, only its winners shown, and an annual ratio put into PSR."""
    rules = om.moving_average_grid(om.load_nasdaq(), cost=0)
    best = om.sharpe_ratio(rules, periods_per_year=DAYS).nlargest(3)
    champion, middle = rules[best.index[0]], len(rules) // 2
    parts = champion.iloc[:middle], champion.iloc[middle:]
    halves = [om.sharpe_ratio(part, periods_per_year=DAYS) for part in parts]
    claim("all three and both halves make money", min(*best, *halves) > 0)
    return {
        "shortlist": {"{}/{} {}".format(*label): ratio for label, ratio in best.items()},
        "halves": halves,
        "mistaken_psr": om.probabilistic_sharpe_ratio(best.iloc[0], 0, len(rules)),
    }
