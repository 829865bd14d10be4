"""The table of usual mistakes, against each mistake made in full with scipy and pandas."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import overfit_metrics as om
from overfit.course.mistakes import DIAGNOSES, headline_figures

GARDEN = pd.DataFrame(om.simulate_garden(120, 40, skew=-1, tail_df=6, seed=0).returns)
FIGURES = headline_figures(GARDEN, periods_per_year=12, n_trials=100)


def dsr(scale=1.0, kurtosis=3, count=100, n=120):
    ratios = GARDEN.mean() / GARDEN.std() * scale
    best, sr = GARDEN[ratios.idxmax()], ratios.max()
    g = np.euler_gamma
    bar = ratios.std() * stats.norm.ppf([1 - 1 / count, 1 - 1 / count / np.e]) @ [1 - g, g]
    variance = 1 - best.skew() * sr + (best.kurt() + kurtosis - 1) / 4 * sr**2
    return stats.norm.cdf((sr - bar) * np.sqrt((n - 1) / variance))


def test_the_reference_garden():
    garden = om.generate_noise_strategies(240, 200, rho=0.2, seed=42)
    right = {k: round(v.right, 3) for k, v in headline_figures(garden, periods_per_year=12).items()}
    assert [right[name] for name in ("psr", "sr_star", "dsr", "pbo")] == [
        0.988,
        0.163,
        0.387,
        0.631,
    ]


def test_the_right_answer_is_accepted():
    assert FIGURES["dsr"].right == pytest.approx(dsr())
    assert FIGURES["dsr"].accepts(dsr(), 1e-9)
    assert not FIGURES["dsr"].accepts(dsr(count=40), 1e-3)


@pytest.mark.parametrize(
    ("name", "slip"),
    [
        ("annualised", {"scale": 12**0.5}),
        ("excess_kurtosis", {"kurtosis": 0}),
        ("trials_left_out", {"count": 40}),
        ("years_for_periods", {"n": 10}),
    ],
)
def test_each_slip_is_named(name, slip):
    assert FIGURES["dsr"].likely_mistake(dsr(**slip), 1e-9).name == name


def test_an_unknown_slip_is_not_named():
    assert FIGURES["dsr"].likely_mistake(2.0, 0.01) is None


def test_every_mistake_differs_from_the_answer_and_has_a_diagnosis():
    for figure in FIGURES.values():
        assert figure.mistakes
        assert all(
            slip.value != figure.right and slip.name in DIAGNOSES for slip in figure.mistakes
        )
