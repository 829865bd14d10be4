import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from overfit.stats.multiple_testing import (
    METHODS,
    adjust_pvalues,
    benjamini_hochberg_fdr,
    sharpe_pvalues,
    t_hurdle,
)

P = np.append(np.random.default_rng(0).random(40) ** 6, [0, 0.001, 0.001, 0.99])


@pytest.mark.parametrize("method", METHODS)
def test_matches_statsmodels(method):
    name = f"fdr_{method}" if method in ("bh", "by") else method
    assert adjust_pvalues(P, method) == approx(multipletests(P, method=name)[1])


@pytest.mark.parametrize("method", METHODS)
def test_unlisted_tests_count_as_having_found_nothing(method):
    assert adjust_pvalues(P, method, n_tests=100) == approx(
        adjust_pvalues([*P, *[1] * 56], method)[:44]
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", [float, "Float64"])
def test_a_missing_pvalue_stays_missing_and_spoils_no_other(method, dtype):
    adjusted = adjust_pvalues(pd.Series({"a": 0.01, "b": None, "c": 0.04}, dtype=dtype), method)
    assert np.isnan(adjusted["b"])
    assert adjusted[["a", "c"]].tolist() == approx(adjust_pvalues([0.01, 0.04], method))
    assert np.isnan(adjust_pvalues([np.nan], method)).all()


def test_discoveries_keep_labels_and_include_the_line_itself():
    found = benjamini_hochberg_fdr(pd.Series({"a": 0.01, "b": np.nan}))
    assert found.to_dict() == {"a": True, "b": False}
    assert all(benjamini_hochberg_fdr(np.arange(1, m + 1) * 0.05 / m).all() for m in range(1, 40))


@pytest.mark.parametrize("method", ["bonferroni", "sidak"])
def test_the_hurdle_is_where_the_adjusted_pvalue_is_alpha(method):
    t = t_hurdle(50, 0.1, method=method, two_sided=False, n_obs=30)
    assert adjust_pvalues(stats.t.sf(t, 29), method, n_tests=50) == approx(0.1)


def test_pvalues_match_scipy():
    returns = np.random.default_rng(0).normal(0.1, 1, (30, 5))
    assert sharpe_pvalues(returns) == approx(
        stats.ttest_1samp(returns, 0, alternative="greater").pvalue
    )
    assert sharpe_pvalues(returns, two_sided=True) == approx(stats.ttest_1samp(returns, 0).pvalue)


@pytest.mark.parametrize(
    ("p", "method", "message"),
    [([2.5], "bh", "p=2.5"), ([0.1], "fdr", "use one of"), ([[0.1]], "bh", "shape")],
)
def test_bad_input(p, method, message):
    with pytest.raises(ValueError, match=message):
        adjust_pvalues(p, method)
