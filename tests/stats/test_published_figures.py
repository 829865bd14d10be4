"""Numbers printed in the papers, or derived from their formulas."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

from overfit.stats.deflation import (
    deflated_sharpe_ratio,
    effective_trials,
    expected_max_sharpe,
    probabilistic_sharpe_ratio,
)
from overfit.stats.haircuts import harvey_liu_haircut
from overfit.stats.inference import (
    annualisation_factor,
    min_track_record_length,
    sharpe_standard_error,
)
from overfit.stats.llz import (
    llz_min_track_record_length,
    llz_power,
    llz_psr,
    observed_fdr,
    planned_fdr,
)
from overfit.stats.multiple_testing import adjust_pvalues, benjamini_hochberg_fdr, t_hurdle
from overfit.stats.search import (
    breakeven_trials,
    exact_expected_max_sharpe,
    max_sharpe_sd,
    min_backtest_length,
)

MONTHLY = 12**-0.5
FUND = (24, -2.448, 10.164)  # periods, skew and kurtosis of the papers' hedge fund


def discoveries(p, method):
    return (np.flatnonzero(adjust_pvalues(p, method) <= 0.05) + 1).tolist()


def test_bailey_lopez_de_prado_2014_example():
    sr, sigma = 2.5 / 250**0.5, (0.5 / 250) ** 0.5
    trials = [-sigma, 0, sigma]
    assert tuple(deflated_sharpe_ratio(sr, trials, 1250, -3, 10, n_trials=100)) == approx(
        (0.9004, 0.1132), abs=5e-5
    )
    assert deflated_sharpe_ratio(sr, trials, 1250, -3, 10, n_trials=46).dsr == approx(
        0.9505, abs=5e-5
    )
    assert breakeven_trials(sr, sigma, 1250, -3, 10) == 46


def test_bailey_lopez_de_prado_2014_implied_trials():
    assert effective_trials(200, [0, 0.2, 0.5, 1]) == approx([200, 160.2, 100.5, 1], abs=1e-9)


def test_bailey_lopez_de_prado_2012_psr():
    assert probabilistic_sharpe_ratio(0.458, 0, 24) == approx(0.982, abs=1e-3)
    assert probabilistic_sharpe_ratio(0.458, 0, *FUND) == approx(0.913, abs=1e-3)


@pytest.mark.parametrize(
    ("q", "skew", "kurtosis", "years"),
    [(252, 0, 3, 2.73), (12, 0, 3, 3.24), (12, -0.72, 5.78, 4.99)],
)
def test_bailey_lopez_de_prado_2012_track_record(q, skew, kurtosis, years):
    assert min_track_record_length(2 / q**0.5, 1 / q**0.5, skew, kurtosis) / q == approx(
        years, abs=0.005
    )


def test_bailey_borwein_lopez_de_prado_zhu_2014():
    assert expected_max_sharpe(10, 1) == approx(1.57, abs=0.005)
    assert 2.6 < expected_max_sharpe(128, 1) < 2.62
    assert min_backtest_length(45, 1) == approx(5, abs=0.005)


def test_expected_maximum_exact_and_approximate():
    n = [2, 10, 36, 72, 100, 200, 1000]
    exact = [0.56419, 1.53875, 2.11812, 2.38785, 2.50759, 2.74604, 3.24144]
    formula = [0.51976, 1.5746, 2.14753, 2.41278, 2.5306, 2.76552, 3.25512]
    sd = [0.82565, 0.58681, 0.48399, 0.44508, 0.42942, 0.4009, 0.35136]
    assert exact_expected_max_sharpe(n) == approx(exact, abs=1e-5)
    assert expected_max_sharpe(n, 1) == approx(formula, abs=1e-5)
    assert max_sharpe_sd(n) == approx(sd, abs=1e-5)


def test_lopez_de_prado_porcu_2026_size_of_the_dsr_gate():
    hurdle = exact_expected_max_sharpe(100) + norm.ppf(0.95)
    assert adjust_pvalues(norm.sf(hurdle), "sidak", n_tests=100) == approx(0.001643, abs=5e-7)


def test_harvey_liu_2015_opening_example():
    cut = harvey_liu_haircut(0.75 * MONTHLY, 240, 200, method="sidak", distribution="normal")
    assert cut.pvalue == approx(0.0008, abs=5e-5)
    assert (cut.adjusted_pvalue, cut.haircut_sr / MONTHLY) == approx((0.15, 0.32), abs=0.005)
    assert adjust_pvalues([0.05] * 10, "sidak")[0] == approx(0.401, abs=5e-4)


def test_harvey_liu_2015_six_strategies():
    adjusted = adjust_pvalues([0.005, 0.009, 0.0128, 0.0135, 0.045, 0.06], "bonferroni")
    assert adjusted == approx([0.03, 0.054, 0.0768, 0.081, 0.27, 0.36], abs=5e-5)


def test_harvey_liu_2015_exhibit_5():
    cut = harvey_liu_haircut(MONTHLY, 120, 100, ar1=0.1, periods_per_year=12)
    found = cut.sr_corrected / MONTHLY, cut.adjusted_pvalue, cut.haircut_sr / MONTHLY, cut.haircut
    assert found == approx((0.912, 0.465, 0.232, 0.746), abs=5e-4)


@pytest.mark.parametrize(
    ("n_tests", "percent_a_month"),
    [
        (
            1,
            [
                [0.258, 0.516, 0.775],
                [0.183, 0.365, 0.548],
                [0.129, 0.258, 0.387],
                [0.089, 0.179, 0.268],
            ],
        ),
        (
            300,
            [
                [0.496, 0.992, 1.488],
                [0.351, 0.702, 1.052],
                [0.248, 0.496, 0.744],
                [0.172, 0.344, 0.516],
            ],
        ),
    ],
)
def test_harvey_liu_2015_exhibit_4(n_tests, percent_a_month):
    errors = np.array([5, 10, 15]) * MONTHLY / np.sqrt([[120], [240], [480], [1000]])
    assert t_hurdle(n_tests) * errors == approx(np.array(percent_a_month), abs=6e-4)


def test_harvey_liu_zhu_2016():
    p = [0.0466, 0.0085, 0.0271, 0.0005, 0.03, 0.0084, 0, 0, 0.006, 0.0128]
    assert discoveries(p, "bonferroni") == [4, 7, 8]
    assert discoveries(p, "holm") == [4, 7, 8, 9]
    assert discoveries(p, "by") == [2, 4, 6, 7, 8, 9]
    assert t_hurdle(316) == approx(3.78, abs=0.005)


def test_benjamini_hochberg_1995():
    p = [0.0001, 0.0004, 0.0019, 0.0095, 0.0201, 0.0278, 0.0298, 0.0344, 0.0459]
    p += [0.324, 0.4262, 0.5719, 0.6528, 0.759, 1.0]
    assert benjamini_hochberg_fdr(p).tolist() == [True] * 4 + [False] * 11
    assert discoveries(p, "bonferroni") == [1, 2, 3]


def test_lo_2002_table_1():
    table = [
        [0.306, 0.217, 0.177, 0.153, 0.137],
        [0.354, 0.25, 0.204, 0.177, 0.158],
        [0.421, 0.298, 0.243, 0.21, 0.188],
        [0.5, 0.354, 0.289, 0.25, 0.224],
        [0.586, 0.415, 0.339, 0.293, 0.262],
        [0.677, 0.479, 0.391, 0.339, 0.303],
    ]
    errors = sharpe_standard_error(np.c_[[0.5, 1, 1.5, 2, 2.5, 3]], [12, 24, 36, 48, 60])
    assert errors == approx(np.array(table), abs=0.000501)


def test_lo_2002_table_2():
    table = [
        [1.03, 1.05, 1.07, 1.1, 1.21, 1.41, 1.6, 1.77, 2.67, 3.7],
        [1.15, 1.28, 1.39, 1.6, 2.12, 2.91, 3.53, 4.06, 6.49, 9.15],
        [1.29, 1.52, 1.73, 2.07, 2.88, 4.04, 4.93, 5.68, 9.14, 12.92],
        [1.41, 1.73, 2, 2.45, 3.46, 4.9, 6, 6.93, 11.18, 15.81],
        [1.58, 1.99, 2.33, 2.9, 4.17, 5.95, 7.31, 8.45, 13.67, 19.35],
        [2, 2.45, 3.02, 3.84, 5.69, 8.26, 10.21, 11.84, 19.26, 27.31],
    ]
    factors = annualisation_factor(
        [2, 3, 4, 6, 12, 24, 36, 48, 125, 250], np.c_[[0.9, 0.5, 0.2, 0, -0.2, -0.5]]
    )
    assert factors == approx(np.array(table), abs=0.00501)


@pytest.mark.parametrize(
    ("ar1", "error", "psr", "record", "miss"),
    [(0, 0.329, [0.987, 0.939], 13.029, 0.315), (0.2, 0.379, [0.966, 0.9], 19.543, 0.411)],
)
def test_lopez_de_prado_lipton_zoonekynd(ar1, error, psr, record, miss):
    sr = 0.036 / 0.079
    assert sharpe_standard_error(sr, *FUND, ar1) == approx(error, abs=5e-4)
    assert llz_psr(sr, [0, 0.1], *FUND, ar1) == approx(psr, abs=5e-4)
    assert llz_min_track_record_length(sr, 0, *FUND[1:], ar1) == approx(record, abs=5e-4)
    assert 1 - llz_power(0.5, 0, *FUND, ar1) == approx(miss, abs=5e-4)


def test_lopez_de_prado_lipton_zoonekynd_other_figures():
    sr = 0.036 / 0.079
    assert sharpe_standard_error(sr, 24) == approx(0.214, abs=5e-4)
    assert llz_min_track_record_length(sr, 0.1, *FUND[1:], 0.2) == approx(39.369, abs=5e-4)
    assert 1 - llz_power(0.5, 0, 24) == approx(0.224, abs=5e-4)
    assert planned_fdr(llz_power(0.5, 0, *FUND), prior=0.05) == approx(0.581, abs=5e-4)
    assert observed_fdr(sr, 0, *FUND, sr_true=0.5, prior=0.05) == approx(0.306, abs=5e-4)
