import numpy as np
import pytest
from pytest import approx

from overfit.stats.deflation import deflated_sharpe_ratio
from overfit.stats.haircuts import haircut_sharpe, harvey_liu_haircut


def test_the_simple_haircut_uses_the_dsr_benchmark():
    trials = [0.2, np.nan, 0.1, -0.1]
    assert haircut_sharpe(trials, n_trials=9) == approx(
        0.2 - deflated_sharpe_ratio(0.2, trials, 60, n_trials=9).sr_star
    )


def test_one_trial_loses_nothing_and_a_loser_keeps_nothing():
    assert harvey_liu_haircut(0.3, 120, 1).haircut == approx(0, abs=1e-9)
    for sr in (-0.5, 0, 0.01):
        cut = harvey_liu_haircut(sr, 120, 50)
        assert (cut.haircut_sr, cut.haircut, cut.adjusted_pvalue) == approx((0, 1, 1))


@pytest.mark.parametrize("sr", [0.3, 0.5, 0.55, 0.6, 5])
def test_a_huge_t_statistic_keeps_nearly_everything(sr):
    assert 0 <= harvey_liu_haircut(sr, 5000, 100).haircut < 0.02


def test_other_strong_trials_soften_only_the_fdr_methods():
    def cut(method):
        return harvey_liu_haircut(0.3, 120, 50, method=method, sr_others=[0.29] * 9)

    assert cut("bh").haircut < cut("by").haircut < cut("holm").haircut == cut("bonferroni").haircut
    assert "(bh)" in repr(cut("bh"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "by"}, "sr_others"),
        ({"ar1": 0.1}, "periods_per_year"),
        ({"sr_others": [0] * 5}, "n_trials=5"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        harvey_liu_haircut(0.3, 120, 5, **options)
