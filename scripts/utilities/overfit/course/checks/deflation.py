"""Checks on PSR, SR*, DSR and the decision that follows."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from overfit.audit.verdict import VERDICTS, conventional_verdict
from overfit.course.checks.feedback import (
    Untried,
    call,
    check,
    given,
    judge,
    judge_figure,
    number,
    require,
)
from overfit.course.mistakes import DIAGNOSES, Figure, sharpe_figures
from overfit.stats.deflation import DeflatedSharpe, deflated_sharpe_ratio
from overfit.stats.deflation import probabilistic_sharpe_ratio as library_psr
from overfit.stats.sharpe import sharpe_moments, sharpe_ratio

# Short, skewed and fat-tailed, so that every term of the formula matters.
FUNDS = np.array([(0.45, 0.1, 24, -2.0, 10.0), (0.2, 0.3, 36, 0.8, 6.0), (0.3, 0.0, 18, -0.5, 7.0)])


@check
def psr_formula(function: Any) -> str:
    """`function(sr, benchmark, n_obs, skew, kurtosis)` is the probabilistic Sharpe ratio."""
    funds = [(sr, bar, int(n), skew, kurtosis) for sr, bar, n, skew, kurtosis in FUNDS.tolist()]
    values = np.array([number(call(function, *fund)) for fund in funds])
    sr, bar, n, skew, kurtosis = FUNDS.T
    right = library_psr(sr, bar, n, skew, kurtosis)
    raw = "The kurtosis that comes in is raw, not excess; neither add 3 nor take 3 away."
    slips = [
        (raw, library_psr(sr, bar, n, skew, kurtosis + 3)),
        (raw, library_psr(sr, bar, n, skew, kurtosis - 3)),
        (raw, library_psr(sr, bar, n, skew, kurtosis - 2)),
        ("The skew term has the wrong sign.", library_psr(sr, bar, n, -skew, kurtosis)),
        ("The benchmark was left out.", library_psr(sr, 0, n, skew, kurtosis)),
        ("The formula has n - 1 where this has n.", library_psr(sr, bar, n + 1, skew, kurtosis)),
        ("This is the z-score; turn it into a probability.", ndtri(right)),
        (DIAGNOSES["normal_moments"], library_psr(sr, bar, n)),
        (DIAGNOSES["p_value"], 1 - right),
        (DIAGNOSES["annualised"], library_psr(sr * 12**0.5, bar * 12**0.5, n, skew, kurtosis)),
    ]
    hint = (
        f"For {funds[0]} it gives {values[0]:.4f}, and the library {right[0]:.4f}. Check the "
        "brackets and both square roots."
    )
    judge(values, [right], slips, hint)
    return "It agrees with the library on three skewed, fat-tailed funds."


@check
def psr(returns: Any, answer: Any, periods_per_year: float = 12) -> str:
    """The champion's PSR against zero."""
    value, figure = number(answer), _figure("psr", returns, periods_per_year)
    judge_figure(value, figure, "Use the champion's own moments, against a benchmark of zero.")
    return f"PSR is {figure.right:.3f}, which takes no account of the search."


@check
def sr_star(returns: Any, answer: Any, periods_per_year: float = 12) -> str:
    """The best Sharpe ratio per period that luck would give a search like this."""
    value, figure = number(answer), _figure("sr_star", returns, periods_per_year)
    hint = "It takes the number of trials, and the spread of their Sharpe ratios in this garden."
    judge_figure(value, figure, hint)
    return f"Luck alone would give about {figure.right:.3f} a period."


@check
def dsr(
    returns: Any, answer: Any, periods_per_year: float = 12, n_trials: int | None = None
) -> str:
    """The champion's DSR, counting every trial."""
    value = number(answer.dsr if isinstance(answer, DeflatedSharpe) else answer)
    figure = _figure("dsr", returns, periods_per_year, n_trials)
    ratios = np.asarray(sharpe_ratio(returns))
    sr, n_obs, skew, kurtosis, _ = sharpe_moments(np.asarray(returns)[:, ratios.argmax()])
    shortlists = [
        deflated_sharpe_ratio(sr, np.sort(ratios)[-kept:], n_obs, skew, kurtosis).dsr
        for kept in (5, 10, 20)
    ]
    discounted = deflated_sharpe_ratio(sr, ratios, n_obs, skew, kurtosis, rho=0.2).dsr
    judge_figure(
        value,
        figure,
        "Use the champion's own moments, per period, and count every trial in full.",
        *((DIAGNOSES["trials_left_out"], slip) for slip in shortlists),
        ("`rho` lowers the count of trials; here every trial counts in full.", discounted),
    )
    return f"DSR is {figure.right:.3f}, counting {n_trials or len(ratios)} trials."


@check
def decision(pbo: float, dsr: float, answer: Any) -> str:
    """The conventional table's verdict on these two figures."""
    word, right = str(given(answer)).strip(" .").lower(), conventional_verdict(pbo, dsr)
    require(word in VERDICTS, 'Answer "promote", "park" or "discard".')
    alone = (conventional_verdict(pbo, 1.0), conventional_verdict(0.0, dsr))
    require(word == right or word not in alone, "That is the kinder band; take the worse of two.")
    require(word == right, f"Find the bands of PBO {pbo:.3f} and DSR {dsr:.3f}; take the worse.")
    return f"By the table, PBO says {alone[0]} and DSR says {alone[1]}."


def _figure(name: str, returns: Any, year: float, n_trials: int | None = None) -> Figure:
    if np.ndim(returns) != 2 or np.shape(returns)[1] < 2:
        raise Untried("There is no search to price until two trials have been scored.")
    return sharpe_figures(returns, periods_per_year=year, n_trials=n_trials)[name]
