"""Combinatorially symmetric cross-validation: choose on half the blocks, rank on the rest."""

from collections.abc import Callable
from functools import partial
from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from overfit.stats.blocks import Blocks, Halves, block_sizes
from overfit.stats.checks import Floats, whole_number
from overfit.stats.panel import CACHE_CELLS, Panel, Returns, as_panel
from overfit.stats.pbo import PBOResult, rank_scores, summarise
from overfit.stats.ranking import Finishes, Places, finish, place_champions, rank_champions
from overfit.stats.results import with_progress
from overfit.stats.sharpe import sharpe_ratio

MAX_BLOCKS = 64  # the splits of 64 blocks can still be numbered in 64 bits
MAX_SPLITS = 3_000_000  # 24 blocks give 2,704,156

Metric = Callable[[Floats], Any]
Ranked = list[tuple[Floats, Floats]]  # the splits' finishes and wins; then their mirror images'


def cscv_pbo(
    returns: Returns,
    n_folds: int = 10,
    max_splits: int | None = None,
    *,
    seed: int | None = 42,
    metric: Metric = sharpe_ratio,
    risk_free: ArrayLike = 0.0,
    progress: bool | None = None,
) -> PBOResult:
    """How often the in-sample champion finishes in the bottom half out of sample.

    The rows are cut into `n_folds` blocks, and each half of the blocks serves once as the sample.
    `max_splits` draws that many of the splits, with `seed`. `metric` takes an array of returns and
    gives one score a column (or one score, for one series); higher is better. Long runs show a
    progress bar, unless `progress` says otherwise.

    >>> from overfit.course.gardens import generate_noise_strategies
    >>> result = cscv_pbo(generate_noise_strategies(240, 200, rho=0.2, seed=42))
    >>> round(result.pbo, 3), result.splits_used
    (0.631, 252)
    """
    panel = as_panel(returns, min_rows=4, min_columns=2).minus("risk_free", risk_free)
    n_folds = _checked_folds(n_folds, panel.n_obs)
    numbers = _split_numbers(n_folds, max_splits, seed)
    # In the full list, the last split is the first with its halves swapped, and so on inwards.
    mirrored = len(numbers) == comb(n_folds, n_folds // 2)
    to_score = len(numbers) // 2 if mirrored else len(numbers)
    if metric is sharpe_ratio:
        rank = partial(_rank_by_sharpe, Blocks.of(panel, n_folds))
        batch = min(1 << 11, max(1, (1 << 24) // panel.n_trials))
    elif callable(metric):
        rank = partial(_rank_by_metric, panel, metric)
        batch = min(1 << 11, max(1, (1 << 26) // panel.values.size))
    else:
        raise ValueError(f"metric={metric!r} is not a function; pass one, such as numpy.mean.")

    table, wins = np.empty((len(Finishes._fields), len(numbers))), np.zeros(panel.n_trials)
    starts = range(0, to_score, batch)
    show = len(starts) > 40 if progress is None else progress
    for start in with_progress(starts, len(starts), "CSCV", show):
        rows = slice(start, min(start + batch, to_score))
        ranked = rank(in_sample_blocks(numbers[rows], n_folds), mirrored)
        for view, (finishes, won) in zip((table, table[:, ::-1]), ranked, strict=False):
            view[:, rows] = finishes
            wins += won
    return summarise(table, wins, panel)


def in_sample_blocks(numbers: NDArray[np.int64], n_folds: int) -> Halves:
    """The splits with these numbers in lexicographic order, found without listing the others."""
    halves = np.empty((n_folds, len(numbers)), dtype=bool)
    remainder, wanted = numbers.copy(), np.full(len(numbers), n_folds // 2)
    for block, taken in enumerate(halves):
        # The splits that take this block come first: choose the other k - 1 from what follows.
        counts = [0, *(comb(n_folds - block - 1, k) for k in range(n_folds // 2))]
        taking = np.array(counts).take(wanted)
        np.less(remainder, taking, out=taken)
        remainder -= taking * ~taken
        wanted -= taken
    return np.ascontiguousarray(halves.T)


def _rank_by_sharpe(blocks: Blocks, halves: Halves, mirrored: bool) -> Ranked:
    """Rank in float32, which is twice as fast, then redo in float64 each split too close to call."""
    n_trials = len(blocks.steady)
    # Rounding can move a float32 score by at most this share of the largest score.
    margin = (halves.shape[1] / 2 + 4) * float(np.finfo(np.float32).eps) * (1 + blocks.peak**2)
    step = max(16, CACHE_CELLS // n_trials)
    rough = []
    for start in range(0, len(halves), step):
        some = halves[start : start + step]
        scores = blocks.scores(some, np.float32), blocks.scores(~some, np.float32)
        rough.append([place_champions(*pair, margin, blocks.peak) for pair in _ways(scores, mirrored)])

    ranked = []
    for (inside, outside), pieces in zip(_ways((halves, ~halves), mirrored), zip(*rough, strict=True), strict=True):
        champion, ahead, field, close = Places(*map(np.concatenate, zip(*pieces, strict=True)))
        best, later = blocks.scores_of(inside, champion), blocks.scores_of(outside, champion)
        table = finish(best, later, field, ahead + 1.0, n_trials, scale=1.0)
        wins = np.bincount(champion[~close], minlength=n_trials).astype(float)
        unsure = np.flatnonzero(close)
        for start in range(0, len(unsure), step):
            redo = unsure[start : start + step]
            exact = blocks.scores(inside[redo]), blocks.scores(outside[redo])
            table[:, redo], won = rank_champions(*exact, scale=1.0)
            wins += won
        table[0] *= blocks.to_sharpe(inside)
        table[1:3] *= blocks.to_sharpe(outside)
        ranked.append((table, wins))
    return ranked


def _rank_by_metric(panel: Panel, metric: Metric, halves: Halves, mirrored: bool) -> Ranked:
    sizes = block_sizes(panel.n_obs, halves.shape[1])
    inside, outside = (
        np.array([_score(panel, metric, np.repeat(half, sizes)) for half in side])
        for side in (halves, ~halves)
    )
    return [rank_scores(*pair) for pair in _ways((inside, outside), mirrored)]


def _score(panel: Panel, metric: Metric, rows: NDArray[np.bool_]) -> Floats:
    half = panel.values[rows].astype(float, copy=False)
    with np.errstate(all="ignore"):
        scores = np.array(metric(half), dtype=float)
        if scores.ndim == 0:
            scores = np.array([metric(series) for series in half.T], dtype=float)
    if scores.shape != (panel.n_trials,):
        raise ValueError(f"metric gave shape {scores.shape}; return one score a column.")
    for column in np.flatnonzero(~np.isfinite(scores)):
        if half[:, column].any():
            raise ValueError(
                f"metric gave {scores[column]} for column {panel.name(column)!r} in one half; "
                "make it return a finite score there."
            )
        scores[column] = 0.0
    return scores


def _ways(pair: tuple[Any, Any], mirrored: bool) -> list[tuple[Any, Any]]:
    return [pair, (pair[1], pair[0])] if mirrored else [pair]


def _checked_folds(n_folds: int, n_obs: int) -> int:
    n_folds = whole_number("n_folds", n_folds, minimum=2, maximum=MAX_BLOCKS)
    if n_folds % 2:
        raise ValueError(f"n_folds={n_folds} is odd; use an even number, such as {n_folds + 1}.")
    if n_folds > n_obs:
        raise ValueError(
            f"n_folds={n_folds} is more than the {n_obs} rows; use {n_obs // 2 * 2} or fewer."
        )
    return n_folds


def _split_numbers(n_folds: int, max_splits: int | None, seed: int | None) -> NDArray[np.int64]:
    n_splits = comb(n_folds, n_folds // 2)
    wanted = n_splits if max_splits is None else min(whole_number("max_splits", max_splits), n_splits)
    if wanted > MAX_SPLITS:
        raise ValueError(
            f"n_folds={n_folds} with max_splits={max_splits} asks for {wanted:,} splits, and the "
            f"limit is {MAX_SPLITS:,}; use fewer blocks, or sample them with max_splits=20_000."
        )
    if wanted == n_splits:
        return np.arange(n_splits)
    return np.random.default_rng(seed).choice(n_splits, wanted, replace=False)
