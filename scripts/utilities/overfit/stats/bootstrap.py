"""The stationary bootstrap of Politis and Romano (1994), as one matrix product.

A mean does not depend on the order of its rows. So a resample is a count of how often each row was
drawn, and the means of all resamples of all trials are the matrix of counts times the returns.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from overfit.stats.checks import Floats, numbers, whole_number
from overfit.stats.panel import CACHE_CELLS, Panel
from overfit.stats.results import with_progress

MAX_RESAMPLES = 100_000
MAX_STATISTICS = 250_000_000  # resamples x trials: a gigabyte of them
PIECE_CELLS = 1 << 20  # returns in one matrix product
BATCH_CELLS = 1 << 24  # counts held at once

Singles = NDArray[np.float32]  # rounding is far below the Monte Carlo error, and twice as fast
# Some T x n tables of terms, and the function of their resampled means that is wanted.
Piece = tuple[list[Floats], Callable[..., NDArray[Any]]]


def bootstrap(
    panel: Panel,
    piece_of: Callable[[slice, Floats], Piece],
    n_resamples: int,
    block_size: float,
    seed: int | None,
    progress: bool | None = None,
) -> NDArray[Any]:
    """Resample whole rows, so that trials keep their correlation; one row of output a resample.

    `piece_of` is given a few columns at a time, and the pieces' outputs are set side by side.
    """
    n_obs, most = panel.n_obs, min(MAX_RESAMPLES, MAX_STATISTICS // panel.n_trials)
    n_resamples = whole_number("n_resamples", n_resamples, maximum=most)
    block_size = float(numbers("block_size", block_size, 1, n_obs))
    rng, batch = np.random.default_rng(seed), max(1, BATCH_CELLS // n_obs)
    starts = range(0, n_resamples, batch)
    columns = panel.slices(min(PIECE_CELLS, max(64, PIECE_CELLS // n_resamples) * n_obs))

    def prepared(some: slice) -> tuple[list[Singles], Callable[..., NDArray[Any]]]:
        terms, statistic = piece_of(some, panel.floats(some))
        return [term.astype(np.float32) for term in terms], statistic

    # One batch needs each piece once; several batches share the pieces.
    pieces: Iterable[Any] = map(prepared, columns)
    pieces = list(pieces) if len(starts) > 1 else pieces

    def outputs() -> Iterable[NDArray[Any]]:
        for start in starts:
            shares = row_counts(n_obs, min(batch, n_resamples - start), block_size, rng)
            shares /= n_obs
            for terms, statistic in pieces:
                yield statistic(*(shares @ term for term in terms))

    work = n_resamples * n_obs * (panel.n_trials + 100)
    show = work > 1e10 if progress is None else progress
    done = list(with_progress(outputs(), len(starts) * len(columns), "Bootstrap", show))
    return np.block([done[i : i + len(columns)] for i in range(0, len(done), len(columns))])


def row_counts(
    n_obs: int, n_resamples: int, block_size: float, rng: np.random.Generator
) -> Singles:
    """Resamples x T counts. Blocks start anywhere, wrap round, and average `block_size` rows."""
    counts = np.empty((n_resamples, n_obs), dtype=np.float32)
    step = max(1, CACHE_CELLS // 4 // n_obs)
    places = np.arange(n_obs) + 2 * n_obs * np.arange(step)[:, None]
    for start in range(0, n_resamples, step):
        some = counts[start : start + step]
        new_block = rng.random(some.shape, dtype=np.float32) < 1 / block_size
        new_block[:, 0] = True
        firsts = np.flatnonzero(new_block)
        # Each block is the rows of its own place, moved on by a random shift.
        shifts = np.repeat(rng.integers(n_obs, size=len(firsts)), np.diff(firsts, append=some.size))
        laps = np.bincount(shifts + places.ravel()[: some.size], minlength=2 * some.size)
        laps = laps.reshape(len(some), 2, n_obs)
        np.add(laps[:, 0], laps[:, 1], out=some, casting="unsafe")
    return counts


def without_edge(values: Floats, traded: NDArray[np.bool_]) -> Floats:
    """Centre each column on zero, by shifting only the rows in which it traded.

    Shifting idle rows too would turn a rare loser into a steady earner, whose resamples would set
    an impossible bar for every other trial.
    """
    if traded.all():
        return values - values.mean(axis=0)
    return values - traded * (values.sum(axis=0) / np.maximum(traded.sum(axis=0), 1))


def studentised(mean: Singles, square: Singles, n_obs: int) -> Singles:
    """The t-statistic of each resample, from its own variance. Terms have a variance near 1."""
    variance = np.maximum(square - mean**2, 1e-6)
    return np.asarray(mean * np.sqrt((n_obs - 1) / variance))


def bootstrap_pvalue(null: NDArray[Any], observed: Any) -> Any:
    """(1 + exceedances) / (1 + resamples): the sample counts as one more draw."""
    return (1 + np.count_nonzero(null >= observed, axis=0)) / (1 + len(null))
