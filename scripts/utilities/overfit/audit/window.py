"""The unbroken stretch of rows, and the trials, that keep the most observations."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def largest_window(present: Mask) -> tuple[slice, Mask]:
    """The rows and columns of the largest block of a T x N mask with nothing missing.

    Rows must be consecutive; columns need not be. A tie goes to the longer, then later, window.

    >>> rows, columns = largest_window(np.array([[1, 0, 0], [1, 1, 0], [1, 1, 0], [1, 1, 1]]) > 0)
    >>> rows, columns.tolist()
    (slice(1, 4, None), [True, True, False])
    """
    n_obs, n_trials = present.shape
    if present.all():
        return slice(0, n_obs), np.ones(n_trials, dtype=bool)
    present = np.ascontiguousarray(present)
    # A best window ends on the last row, or just before some trial's gap.
    ends = np.append((present[:-1] & ~present[1:]).any(axis=1), True)
    run, widths = np.zeros(n_trials, dtype=np.int64), np.arange(n_trials, 0, -1)
    best, rows, columns = (0, 0), slice(0, 0), np.zeros(n_trials, dtype=bool)
    for row in range(n_obs):
        run += 1
        run *= present[row]
        if ends[row]:
            lengths = np.sort(run)
            areas = lengths * widths
            length = int(lengths[areas == areas.max()][-1])
            if length and (size := (int(areas.max()), length)) >= best:
                best, rows, columns = size, slice(row + 1 - length, row + 1), run >= length
    return rows, columns
