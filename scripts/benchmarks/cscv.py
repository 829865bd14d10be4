"""CSCV with 16 blocks and all 12,870 splits, beside phacker's C++."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.timing import Row, best_seconds, peak_megabytes
from overfit.stats.cscv import cscv_pbo


def rows() -> Iterator[Row]:
    from phacker.cscv import cscv

    for T, N, repeats, target in ((1000, 100, 15, 2), (2520, 1000, 5, 3), (5000, 10_000, 3, 3)):
        returns = np.random.default_rng(0).standard_normal((T, N))
        ours = best_seconds(partial(cscv_pbo, returns, 16), repeats)
        peer = best_seconds(partial(cscv, returns, S=16), repeats)
        yield Row("PBO, 16 blocks", f"{T} x {N}", ours, "phacker", peer, target)


def memory() -> Iterator[tuple[str, float]]:
    returns = np.random.default_rng(0).standard_normal((5000, 10_000))
    yield "PBO, 16 blocks, 5000 x 10000", peak_megabytes(partial(cscv_pbo, returns, 16))
    many_splits = partial(cscv_pbo, returns[:1000, :100], 24, progress=False)
    yield "PBO, 24 blocks, 1000 x 100, its result included", peak_megabytes(many_splits)
