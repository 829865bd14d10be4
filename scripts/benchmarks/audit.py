"""The audit against its time budgets, in process and from the shell."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import best_seconds, peak_megabytes, process_seconds
from overfit.audit.run import audit

SIZES = ((240, 200, "ME", 0.1, 5), (2520, 1000, "B", 2.0, 2), (5000, 10_000, "B", 30.0, 1))


def seconds() -> Iterator[tuple[str, float, float]]:
    """Each job, its CPU seconds and its budget. Every audit hedges a benchmark."""
    for n_obs, n_trials, frequency, budget, repeats in SIZES:
        call = _audit(_returns(n_obs, n_trials, frequency))
        yield f"Audit, {n_obs} x {n_trials}", best_seconds(call, repeats), budget
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "returns.csv")
        _returns(240, 201, "ME").add_prefix("s").to_csv(path)
        yield "overfit audit, 240 x 200", _shell("audit", str(path), "--benchmark", "s0"), 2.0
    yield "overfit --help", _shell("--help"), 0.1


def memory() -> Iterator[tuple[str, float]]:
    """The hardest case: a benchmark to hedge, late starts, and a trial that never traded."""
    returns = _returns(5000, 10_000, "B")
    returns.iloc[:50, ::7], returns.iloc[:, 5] = np.nan, 0.0
    for kind in ("float64", "float32"):
        returns = returns.astype(kind)
        size = returns.memory_usage().sum() / 1e6
        yield f"Audit, 5000 x 10000, {kind} ({size:.0f} MB)", peak_megabytes(_audit(returns))


def _returns(n_obs: int, n_trials: int, frequency: str) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(0, 0.01, (n_obs, n_trials))
    return pd.DataFrame(values, pd.date_range("2000", periods=n_obs, freq=frequency), copy=False)


def _audit(returns: pd.DataFrame) -> Callable[[], object]:
    market = np.random.default_rng(1).normal(0, 0.01, len(returns))
    return partial(audit, returns, benchmark=market, progress=False)


def _shell(*arguments: str) -> float:
    return process_seconds([sys.executable, "-m", "overfit.command", *arguments])
