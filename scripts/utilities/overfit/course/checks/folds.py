"""Checks on finding and mending the leak in a cross-validation."""

from typing import Any

import numpy as np

from overfit.course.checks.feedback import call, check, floats, judge, number, require
from overfit.validation.labels import Rows
from overfit.validation.splits import PurgedKFold

ONE_SIDE = "Only one side of the test rows was considered; labels overlap before and after."


@check
def leak(function: Any) -> str:
    """`function(train, test, horizon)` is the share of test rows with a training row that near."""
    # No two rows are exactly `horizon` apart, so that either reading of "within" will do.
    train, test = np.array([31, 0, 1, 2, 60, 61]), np.array([3, 4, 5, 12, 18, 29, 45, 80])
    values = np.array([number(call(function, train, test, horizon)) for horizon in (7, 12)])
    slips = [
        (ONE_SIDE, np.array([3, 4]) / 8),
        (ONE_SIDE, np.array([1, 1]) / 8),
        ("This is a count; give it as a share of the test rows.", [4, 5]),
        ("This is the share of training rows; count the test rows.", [4 / 6, 4 / 6]),
        ("This is the share of test rows that are safe.", [4 / 8, 3 / 8]),
        ("No row is in both sets, but that is not the leak; look at their distance.", [0, 0]),
    ]
    hint = "For each test row, ask whether any training row is within `horizon` rows of it."
    judge(values, [[4 / 8, 5 / 8]], slips, hint)
    return "It finds the test rows whose answers the training set partly holds."


@check
def purge(function: Any) -> str:
    """`function(train, test, horizon)` gives the training rows whose labels overlap no test's."""
    rows, horizon = np.arange(100), 6

    def allowed(gap: int) -> list[Rows]:
        return [train for train, _ in PurgedKFold(4, label_horizon=gap).split(rows)]

    # Labels exactly `horizon` apart share a price but no return: they may stay or go.
    folds = zip(PurgedKFold(4).split(rows), allowed(horizon), allowed(horizon - 1), strict=True)
    for (train, test), needed, safe in list(folds)[1:]:
        kept = as_rows(call(function, train, test, horizon), train)
        require(not np.isin(kept, test).any(), "Some test rows are among the training rows.")
        leaking = np.setdiff1d(kept, safe)
        require(len(kept) < len(train), "Nothing was purged.")
        require(np.isin(kept, needed).any(), "These are the rows to drop; return those to keep.")
        require(not np.isin([test[0] - 1, test[-1] + 1], leaking).any(), ONE_SIDE)
        require(not leaking.size, "The purge is too short; it must span the whole `horizon`.")
        require(np.isin(needed, kept).all(), "Safe rows were dropped too; keep all that you can.")
    test = np.r_[10:20, 60:70]
    train = np.setdiff1d(rows, test)
    kept = as_rows(call(function, train, test, horizon), train)
    require(40 in kept, "With two test blocks, the safe rows between them should stay.")
    require(not np.isin([20, 59], kept).any(), "With two test blocks, purge around each of them.")
    return "It keeps the rows that the library's `PurgedKFold` keeps."


@check
def walk_forward(function: Any) -> str:
    """`function(n_rows, first, step, horizon)` gives (train, test) pairs that only look back."""
    for n_rows, first, step, horizon in ((100, 40, 20, 5), (130, 50, 25, 8)):
        rows = np.arange(n_rows)
        pairs = call(function, n_rows, first, step, horizon)
        folds = [(as_rows(train, rows), as_rows(test, rows)) for train, test in pairs]
        require(folds, "It gives no folds.")
        for train, test in folds:
            require(train.size and test.size, "Every fold needs rows to train on and to test.")
            require(train.max() < test.min(), "A fold trains on its test rows or on their future.")
            require(
                test.min() - train.max() >= horizon,
                "The last training labels reach into the test rows; leave a gap of `horizon`.",
            )
            require(test.min() - train.max() <= horizon + 1, "The gap is wider than it need be.")
            require(len(test) <= step, "A test window is longer than `step`.")
        tested = np.sort(np.concatenate([test for _, test in folds]))
        require(tested.max() < n_rows, "The last test window runs past the end of the data.")
        require(
            np.array_equal(tested, rows[first:]),
            "Test every row from `first` onwards exactly once, the short last window included.",
        )
    return "Every forecast is made from labels that were complete at the time."


def as_rows(answer: Any, among: Rows) -> Rows:
    """Row numbers, from numbers, a mask or a slice."""
    if isinstance(answer, slice):
        return among[answer]
    values = np.asarray(list(answer))
    return among[values] if values.dtype == bool else np.atleast_1d(floats(values)).astype(int)
