"""The Sharpe ratio of any half of the blocks, from each block's moments alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from overfit.stats.checks import Floats
from overfit.stats.panel import CACHE_CELLS, Panel, refuse_constants
from overfit.stats.sharpe import mean_over_sd

Halves = NDArray[np.bool_]  # splits x blocks: True where the block is in the half
STEADY = 2.0  # a block mean this many standard deviations from 0 spoils the one-pass variance


def block_sizes(n_obs: int, n_blocks: int) -> NDArray[np.intp]:
    """No row is dropped: the first blocks take one more, as in `numpy.array_split`."""
    return n_obs // n_blocks + (np.arange(n_blocks) < n_obs % n_blocks)


@dataclass(frozen=True)
class Blocks:
    """Blocks x N moments, in units of each trial's own size, so that float32 can hold them.

    Scores are mean over standard deviation with ddof=0. That orders a half's trials as the Sharpe
    ratio does, and `to_sharpe` converts the few scores that are reported.
    """

    sizes: Floats
    means: Floats
    offsets: Floats  # block means less the first row: their differences keep every digit
    within: Floats  # sums of squares about the block mean
    raw: dict[type, NDArray[Any]]  # sums and sums of squares about 0, in both precisions
    steady: NDArray[np.bool_]  # the trials that need the two-pass variance
    peak: float  # no score of any other trial exceeds this in size

    @classmethod
    def of(cls, panel: Panel, n_blocks: int) -> "Blocks":
        rows = block_sizes(panel.n_obs, n_blocks)
        means, offsets, within = _block_moments(panel, rows)
        sizes = rows[:, None].astype(float)
        between = (sizes * (offsets - (sizes * offsets).sum(0) / panel.n_obs) ** 2).sum(0)
        sd = np.sqrt((within.sum(0) + between) / (panel.n_obs - 1))
        refuse_constants(panel, (sizes * means).sum(0) / panel.n_obs, sd)
        unit = np.where(sd > 0, sd, 1.0)
        means, offsets, within = means / unit, offsets / unit, within / unit**2
        squares = within + sizes * means**2
        steady = (sizes * means**2 > STEADY**2 * within) | ((squares > 0) & (squares < 1e-18))
        steady = steady.any(axis=0)
        # The speck keeps 0 / 0 from a half that holds nothing, which then scores 0.
        raw = np.array([sizes * means, squares + 1e-33]) * ~steady
        raw[1][:, steady] = 1.0
        peak = np.abs(mean_over_sd(means, np.sqrt(within / sizes))[:, ~steady]).max(initial=0.0)
        both = {np.float64: raw, np.float32: raw.astype(np.float32)}
        return cls(sizes[:, 0], means, offsets, within, both, steady, float(peak))

    def scores(self, halves: Halves, dtype: type = np.float64) -> NDArray[Any]:
        """Splits x N scores: two matrix products give every mean and mean square."""
        weights = self._weights(halves).astype(dtype, copy=False)
        mean, variance = weights @ self.raw[dtype]
        variance -= np.square(mean)
        mean /= np.sqrt(variance, out=variance)
        if self.steady.any():
            trials = np.flatnonzero(self.steady)
            mean[:, trials] = self._two_pass(halves, trials[None, :])
        return mean

    def scores_of(self, halves: Halves, trials: NDArray[np.intp]) -> Floats:
        """The exact score of one trial in each half."""
        if self.steady.any():
            return self._two_pass(halves, trials[:, None])[:, 0]
        weights = self._weights(halves)
        mean, square = (
            np.einsum("sb,sb->s", weights, moment.T.take(trials, axis=0))
            for moment in self.raw[np.float64]
        )
        return mean / np.sqrt(square - mean**2)

    def to_sharpe(self, halves: Halves) -> Floats:
        """The factor that turns a half's scores into Sharpe ratios (ddof=1)."""
        return np.sqrt(1 - 1 / (halves @ self.sizes))

    def _weights(self, halves: Halves) -> Floats:
        weights = halves.astype(float)
        weights /= (weights @ self.sizes)[:, None]
        return weights

    def _two_pass(self, halves: Halves, trials: NDArray[np.intp]) -> Floats:
        """Variance within blocks plus variance between them: nothing large is subtracted."""
        weights = self._weights(halves)

        def average(per_block: Floats, weights: Floats = weights * self.sizes) -> Floats:
            return np.einsum("sb,bsn->sn", weights, per_block)

        offsets = self.offsets[:, trials]
        between = average((offsets - average(offsets)) ** 2)
        variance = average(self.within[:, trials], weights) + between
        return mean_over_sd(average(self.means[:, trials]), np.sqrt(variance))


def _block_moments(panel: Panel, sizes: NDArray[np.intp]) -> Floats:
    moments = np.empty((3, len(sizes), panel.n_trials))
    for block, (size, end) in enumerate(zip(sizes, sizes.cumsum(), strict=True)):
        for columns, values in Panel(panel.values[end - size : end]).chunks(CACHE_CELLS):
            centred = values - values[0]
            offset = centred.mean(axis=0)
            centred -= offset
            moments[:, block, columns] = (
                values[0] + offset,
                (values[0] - panel.values[0, columns]) + offset,
                np.einsum("tn,tn->n", centred, centred),
            )
    return moments
