"""Warnings that no p-value settles, and the history that a verdict still lacks."""

from math import ceil

import numpy as np
from scipy.special import ndtri

from overfit.audit.evidence import Evidence
from overfit.audit.verdict import MIN_ROWS_TO_PROMOTE, Thresholds
from overfit.stats.multiple_testing import t_hurdle

FEW_YEARS = 5
TOO_GOOD = 3.0  # an annual Sharpe ratio that very few real strategies sustain
POWER = 0.8


def red_flags(evidence: Evidence, years: float) -> list[str]:
    """Each is a reason to look again, whatever the verdict."""
    flags = []
    if years < FEW_YEARS:
        flags.append(f"Under five years of data ({np.floor(years * 10) / 10:.1f}).")
    if (evidence.haircut_annual_sharpe or 0) < 0:
        flags.append("A negative haircut: the champion is below the best that luck would give.")
    if (walk := evidence.walk_forward) and walk.is_over_oos > 2:
        flags.append(
            "In the walk-forward, the in-sample Sharpe ratio is over twice that out of sample."
        )
    if (sharpe := evidence.annual_sharpe or 0) > TOO_GOOD:
        flags.append(
            f"An annual Sharpe ratio of {sharpe:.1f} is too good to take on trust: check for "
            "look-ahead, stale prices and missing costs, which no test here can see."
        )
    if evidence.test and evidence.test.overlap > 1:
        flags.append(
            f"The champion's returns overlap: each seems to span {evidence.test.overlap} periods. "
            "The p-value allows for this; its Sharpe ratio, drawdown, PSR and DSR do not."
        )
    return flags


def periods_lacking(
    evidence: Evidence, n_obs: int, n_trials: int, periods_per_year: float, bars: Thresholds
) -> int:
    """The further periods after which an edge of `bars.detectable_sharpe` would usually show."""
    if n_obs >= MIN_ROWS_TO_PROMOTE:
        detectable = evidence.detectable_annual_sharpe or 0.0
    else:
        # Too few rows to resample, so independent normal trials stand in.
        hurdle = t_hurdle(n_trials, bars.promote_p, method="sidak", two_sided=False)
        detectable = (hurdle + ndtri(POWER)) * (periods_per_year / n_obs) ** 0.5
    needed = ceil(n_obs * (max(detectable, 0) / bars.detectable_sharpe) ** 2)
    return max(needed, MIN_ROWS_TO_PROMOTE, n_obs) - n_obs
