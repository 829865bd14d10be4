import numpy as np
import pytest
from scipy.special import ndtri

from overfit.course.explorer import lucky_ceiling, lucky_mean
from overfit.course.gardens import simulate_garden
from overfit.stats.sharpe import sharpe_ratio


@pytest.mark.parametrize("rho", [0.0, 0.5, 0.9])
def test_luck_matches_simulated_searches(rho):
    rng = np.random.default_rng(0)
    gardens = (simulate_garden(240, 20, rho=rho, seed=rng).returns for _ in range(1500))
    best = np.array([sharpe_ratio(garden, periods_per_year=12).max() for garden in gardens])
    assert best.mean() == pytest.approx(lucky_mean(20, 20, rho), abs=3 * best.std() / 1500**0.5)
    assert np.mean(best > lucky_ceiling(20, 20, rho)) == pytest.approx(0.05, abs=0.017)


def test_ceiling_has_its_closed_forms():
    trials = np.array([1, 200, 10_000])
    assert lucky_ceiling(trials, 4) == pytest.approx(ndtri(0.95 ** (1 / trials)) / 2)
    assert lucky_ceiling(1, 1, [0.3, 0.9]) == pytest.approx(ndtri(0.95))


@pytest.mark.parametrize("luck", [lucky_mean, lucky_ceiling])
@pytest.mark.parametrize(
    ("setting", "name"), [((0, 5, 0), "n_trials"), ((9, 0, 0), "years"), ((9, 5, -0.1), "rho")]
)
def test_impossible_settings_are_refused(luck, setting, name):
    with pytest.raises(ValueError, match=name):
        luck(*setting)
