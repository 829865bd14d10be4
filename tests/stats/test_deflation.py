import numpy as np
import pandas as pd
import pytest
from pytest import approx

from overfit.course.gardens import generate_noise_strategies
from overfit.stats.deflation import (
    deflated_sharpe_ratio,
    expected_max_sharpe,
    probabilistic_sharpe_ratio,
)
from overfit.stats.sharpe import sharpe_moments, sharpe_ratio


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, (0.387, 0.163)),
        ({"rho": 0.2}, (0.413, 0.158)),
        ({"rho": 0.2, "correlation": "shrink"}, (0.493, 0.146)),
    ],
)
def test_reference_garden(options, expected):
    returns = generate_noise_strategies(240, 200, rho=0.2, seed=42)
    ratios = sharpe_ratio(returns)
    sr, n, skew, kurtosis, _ = sharpe_moments(returns[:, ratios.argmax()])
    assert (sr, probabilistic_sharpe_ratio(sr, 0, n, skew, kurtosis)) == approx(
        (0.144, 0.988), abs=5e-4
    )
    assert tuple(deflated_sharpe_ratio(sr, ratios, n, skew, kurtosis, **options)) == approx(
        expected, abs=5e-4
    )


def test_one_trial_gives_psr():
    assert deflated_sharpe_ratio(0.2, [0.2], 60) == (probabilistic_sharpe_ratio(0.2, 0, 60), 0)


def test_the_benchmark_starts_at_zero_and_never_falls():
    best = expected_max_sharpe([1, 1.01, 1.2, 2, 10, 1e6, 1e18], 1)
    assert best[0] == 0 and np.all(np.diff(best) >= 0) and np.isfinite(best[-1])


def test_a_missing_ratio_counts_as_a_trial():
    assert deflated_sharpe_ratio(0.2, [0.2, np.nan, 0], 60) == deflated_sharpe_ratio(
        0.2, [0.2, 0], 60, n_trials=3
    )


def test_labels_come_out_and_are_never_mixed_up():
    ratios = pd.Series({"a": 0.1, "b": 0.3})
    assert probabilistic_sharpe_ratio(ratios, 0, 60)["b"] == probabilistic_sharpe_ratio(0.3, 0, 60)
    with pytest.raises(ValueError, match="labelled differently"):
        probabilistic_sharpe_ratio(ratios, 0, 60, skew=ratios[::-1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kurtosis": 0}, "add 3"),
        ({"n_obs": 1}, "n_obs=1"),
        ({"sr_hat": np.inf}, "sr_hat=inf"),
        ({"skew": 9}, "no variance"),
        ({"n_trials": 1}, "n_trials=1"),
        ({"rho": 2}, "rho=2"),
        ({"sr_trials": [0.2], "n_trials": 9}, "spread"),
        ({"sr_trials": np.eye(3)}, "one ratio a trial"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(ValueError, match=message):
        deflated_sharpe_ratio(**{"sr_hat": 0.2, "sr_trials": [0.2, 0], "n_obs": 60} | change)
