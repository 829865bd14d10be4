import numpy as np
import pytest
from pytest import approx
from scipy import stats

from overfit.course.gardens import generate_noise_strategies, simulate_garden


def lag_correlation(values, lag):
    return np.corrcoef(values[lag:].ravel(), values[:-lag].ravel())[0, 1]


def test_noise_draws_the_common_factor_first():
    rng = np.random.default_rng(42)
    expected = np.sqrt(0.2) * rng.standard_normal((24, 1)) + np.sqrt(0.8) * rng.standard_normal(
        (24, 20)
    )
    noise = generate_noise_strategies(24, 20, rho=0.2, seed=42)
    assert np.array_equal(noise, expected) and noise.flags.writeable


@pytest.mark.parametrize(
    "features",
    [
        {},
        {"skew": -2},
        {"skew": 1, "tail_df": 8},
        {"skew": -2, "ar1": 0.3, "holding_period": 3},
        {"skew": -1, "tail_df": 10, "vol_clustering": 0.3, "ar1": -0.2},
    ],
)
def test_moments_and_correlations_hold_in_any_mix(features):
    returns = simulate_garden(
        300_000, 4, rho=0.2, n_clusters=2, cluster_rho=0.7, seed=0, **features
    ).returns
    assert (returns.mean(), returns.std()) == approx((0, 1), abs=0.02)
    assert stats.skew(returns.ravel()) == approx(features.get("skew", 0), abs=0.15)
    assert np.corrcoef(returns.T)[0] == approx([1, 0.7, 0.2, 0.2], abs=0.02)


def test_tails_are_students():
    returns = simulate_garden(20_000, 1, tail_df=5, seed=0).returns[:, 0]
    assert stats.kstest(returns / np.sqrt(3 / 5), stats.t(5).cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("features", "expected"),
    [({"ar1": 0.5}, [0.5, 0.25, 0.0625]), ({"holding_period": 4}, [0.75, 0.5, 0])],
)
def test_serial_correlation_from_the_first_row(features, expected):
    returns = simulate_garden(20, 10_000, seed=0, **features).returns
    assert [lag_correlation(returns, lag) for lag in (1, 2, 4)] == approx(expected, abs=0.02)
    assert returns[0].std() == approx(1, abs=0.03)


def test_volatility_is_shared_and_persistent():
    returns = simulate_garden(5000, 200, vol_clustering=0.5, seed=0).returns
    assert lag_correlation(np.log(returns.std(axis=1)), 1) == approx(0.94, abs=0.03)
    assert lag_correlation(returns, 1) == approx(0, abs=0.02)


def test_an_edge_is_added_to_the_same_noise_and_halves():
    garden = simulate_garden(21, 4, n_edges=2, edge_sr=0.4, half_life=10, volatility=0.1, seed=0)
    added = garden.returns / 0.1 - generate_noise_strategies(21, 4, seed=0)
    assert added[::10, 0] == approx([0.4, 0.2, 0.1])
    assert added.mean(axis=0) == approx(garden.true_sharpe)
    assert garden.has_edge.tolist() == [True, True, False, False]
    assert "Trials with an edge" in repr(garden)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rho": -0.1}, "rho=-0.1"),
        ({"n_clusters": 2}, "cluster_rho"),
        ({"edge_sr": 0.1}, "n_edges"),
        ({"n_edges": 5}, "n_edges=5"),
        ({"skew": -2, "tail_df": 3}, "above 3"),
        ({"skew": -99}, "out of reach"),
        ({"ar1": 1}, "ar1=1"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        simulate_garden(10, 4, **options)
