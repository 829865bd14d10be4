import tracemalloc

import numpy as np
import pytest
from pytest import approx

from overfit.course.gardens import generate_noise_strategies
from overfit.stats.search import (
    average_correlation,
    breakeven_trials,
    exact_expected_max_sharpe,
    min_backtest_length,
)


def test_exact_maximum_matches_closed_forms():
    assert exact_expected_max_sharpe([1, 2, 3], 2) == approx(
        np.array([0, 2, 3]) / np.pi**0.5, abs=1e-12
    )
    assert 7.9 < exact_expected_max_sharpe(1e15) < np.sqrt(2 * np.log(1e15))


def test_breakeven_at_both_ends():
    assert breakeven_trials(0.01, 0.1, 60) == 0
    assert breakeven_trials(0.5, 0.0, 60) == np.inf


def test_backtest_length_needs_a_positive_target():
    assert min_backtest_length(45, 2) == approx(min_backtest_length(45) / 4)
    with pytest.raises(ValueError, match="annual_sr=0"):
        min_backtest_length(45, 0)


def test_average_correlation_matches_the_matrix_and_ignores_idle_trials():
    returns = generate_noise_strategies(400, 300, rho=0.3, seed=0) * np.arange(1, 301) + 5
    expected = np.corrcoef(returns.T)[np.triu_indices(300, 1)].mean()
    assert average_correlation(np.c_[np.zeros(400), returns]) == approx(expected)
    assert average_correlation(np.c_[np.zeros(400), returns[:, 0]]) == 0
    rate = np.linspace(0, 90, 400)
    assert average_correlation(returns + rate[:, None], risk_free=rate) == approx(expected)


def test_average_correlation_needs_less_memory_than_its_input():
    returns = generate_noise_strategies(100, 20_000, seed=0)
    tracemalloc.start()
    average_correlation(returns)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < returns.nbytes / 3
