import numpy as np
import pandas as pd
import pytest
from pytest import approx

from overfit.stats.alpha import hac_alpha
from overfit.stats.deflation import probabilistic_sharpe_ratio
from overfit.stats.inference import sharpe_interval
from overfit.stats.multiple_testing import sharpe_pvalues
from overfit.stats.sharpe import sharpe_moments, sharpe_ratio

FRAME = pd.DataFrame(np.random.default_rng(0).normal(0.01, 0.04, (80, 3)), columns=list("abc"))


def psr(returns, **options):
    sr, n, skew, kurtosis, _ = sharpe_moments(returns, **options)
    return probabilistic_sharpe_ratio(sr, 0, n, skew, kurtosis)


STATISTICS = [
    sharpe_ratio,
    psr,
    sharpe_pvalues,
    lambda returns, **options: sharpe_interval(returns, **options).low,
    lambda returns, **options: hac_alpha(returns, **options).t,
]


def test_matches_pandas_and_keeps_labels():
    expected = (FRAME.mean() / FRAME.std()).to_dict()
    assert sharpe_ratio(FRAME).to_dict() == approx(expected)
    assert sharpe_ratio(FRAME["a"], periods_per_year=12) == approx(expected["a"] * 12**0.5)
    moments = sharpe_moments(FRAME["a"])
    assert (moments.skew, moments.kurtosis) == approx((FRAME["a"].skew(), FRAME["a"].kurt() + 3))


@pytest.mark.parametrize("statistic", STATISTICS)
def test_nan_padding_changes_nothing(statistic):
    assert statistic(FRAME["a"].reindex(range(-30, 100))) == approx(statistic(FRAME["a"]))


@pytest.mark.parametrize("statistic", STATISTICS)
@pytest.mark.parametrize("rate", [0.005, FRAME["b"].abs()[::-1] / 10])
def test_the_risk_free_rate_reaches_every_statistic(statistic, rate):
    assert statistic(FRAME["a"], risk_free=rate) == approx(statistic(FRAME["a"] - rate))
    assert statistic(FRAME["a"], risk_free=rate) != approx(statistic(FRAME["a"]))


def test_a_rate_above_the_mean_turns_the_sign():
    assert sharpe_ratio([0.0001, 0.0003] * 10, risk_free=0.00025) == approx(-0.48734, abs=5e-6)


@pytest.mark.parametrize(
    "constant", [0.01, pd.Series(1.001 ** np.arange(81)).pct_change()[1:].to_numpy()]
)
def test_a_constant_is_refused_by_name(constant):
    with pytest.raises(ValueError, match="'cash' is constant"):
        sharpe_ratio(FRAME.assign(cash=constant))


def test_holding_nothing_scores_zero():
    assert sharpe_ratio(FRAME.assign(idle=0.0))["idle"] == 0
    assert psr(np.zeros(10)) == 0.5


def test_large_offsets_and_tiny_scales():
    assert sharpe_ratio(FRAME * 1e-20).tolist() == approx(sharpe_ratio(FRAME).tolist())
    shifted = FRAME + 1e8
    assert sharpe_ratio(shifted).tolist() == approx((shifted.mean() / shifted.std()).tolist())


def test_a_matrix_may_not_have_gaps():
    with pytest.raises(ValueError, match="column 'a', row 0"):
        sharpe_ratio(FRAME.shift())
