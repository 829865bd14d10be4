import numpy as np
import pytest
from pytest import approx

from overfit.course.gardens import simulate_garden
from overfit.stats.deflation import probabilistic_sharpe_ratio
from overfit.stats.inference import annualisation_factor, min_track_record_length, sharpe_interval
from overfit.stats.llz import llz_min_track_record_length, llz_power, llz_psr, observed_fdr


@pytest.mark.parametrize("features", [{}, {"skew": -2}, {"ar1": 0.4}])
def test_the_interval_covers_the_truth(features):
    garden = simulate_garden(500, 1000, n_edges=1000, edge_sr=0.3, seed=0, **features)
    intervals = [sharpe_interval(trial) for trial in garden.returns.T]
    assert np.mean([each.low < 0.3 < each.high for each in intervals]) == approx(0.95, abs=0.025)


def test_the_interval_is_annualised_throughout():
    returns = np.random.default_rng(0).normal(0.1, 1, 60)
    annual = sharpe_interval(returns, periods_per_year=4)
    assert annual.high == approx(2 * sharpe_interval(returns).high)
    assert "a year" in repr(annual)


@pytest.mark.parametrize("q", [1, 12, 52.18])
@pytest.mark.parametrize("ar1", [-0.6, 0, 0.9])
def test_annualisation_matches_the_plain_sum(q, ar1):
    lagged = sum((q - k) * ar1**k for k in range(1, int(q) + 1))
    assert annualisation_factor(q, ar1) == approx(q / np.sqrt(q + 2 * lagged))


def test_each_track_record_inverts_its_own_statistic():
    n = min_track_record_length(0.3, 0.1, -1, 6, alpha=0.01)
    assert probabilistic_sharpe_ratio(0.3, 0.1, n, -1, 6) == approx(0.99)
    n = llz_min_track_record_length(0.3, 0.1, -1, 6, 0.2, alpha=0.01)
    assert llz_psr(0.3, 0.1, n, -1, 6, 0.2) == approx(0.99)


def test_no_record_is_long_enough_for_a_loser():
    assert min_track_record_length([-0.2, 0]).tolist() == [np.inf, np.inf]


def test_a_confidence_level_is_not_taken_for_alpha():
    with pytest.raises(ValueError, match=r"pass 0\.05"):
        min_track_record_length(0.2, alpha=0.95)


def test_power_with_no_edge_is_the_size_and_extreme_results_stay_finite():
    assert llz_power(0.1, 0.1, 60, alpha=0.1) == approx(0.1)
    assert observed_fdr(2, 0, 5000, sr_true=0.1, prior=0.05) == approx(0)
