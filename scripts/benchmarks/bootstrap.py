"""SPA and Romano-Wolf with 1,000 resamples and a mean block of 10, beside holdout-backtest."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.timing import Row, best_seconds
from overfit.stats.snooping import romano_wolf, spa_test


def rows() -> Iterator[Row]:
    import holdout

    for T, N, repeats, target in ((1000, 100, 9, 2), (2520, 1000, 3, 5)):
        returns = np.random.default_rng(0).standard_normal((T, N))
        for job, test, rival in (
            ("SPA", spa_test, holdout.superior_predictive_ability),
            ("Romano-Wolf", romano_wolf, holdout.romano_wolf),
        ):
            ours = best_seconds(partial(test, returns, block_size=10), repeats)
            peer = best_seconds(
                partial(rival, returns, n_bootstrap=1000, block_length=10, seed=0), repeats
            )
            yield Row(job, f"{T} x {N}", ours, "holdout-backtest", peer, target)
