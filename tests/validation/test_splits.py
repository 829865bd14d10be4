import tracemalloc
from itertools import combinations, islice

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score

from overfit.stats.pbo import compute_pbo
from overfit.stats.sharpe import sharpe_ratio
from overfit.validation.splits import CombinatorialCV, PurgedKFold


def as_lists(splits):
    return [(train.tolist(), test.tolist()) for train, test in splits]


def by_definition(starts, ends, n_groups, n_test_groups, embargo):
    """Compare every label with every test label; then embargo the periods after each purge."""
    overlap = (starts[:, None] <= ends) & (starts <= ends[:, None])
    period = np.unique(starts, return_inverse=True)[1]
    for blocks in combinations(np.array_split(np.arange(len(starts)), n_groups), n_test_groups):
        test = np.concatenate(blocks)
        removed = overlap[:, test].any(axis=1)
        for block in blocks:
            last = period[overlap[:, block].any(axis=1)].max()
            removed |= (period > last) & (period <= last + embargo)
        yield np.flatnonzero(~removed), test


@pytest.mark.parametrize("kind", ["horizon", "row numbers", "times", "shared dates"])
@pytest.mark.parametrize("seed", range(25))
def test_overlapping_and_embargoed_rows_are_removed_and_no_others(seed, kind):
    rng = np.random.default_rng(seed)
    n, n_groups, embargo = rng.integers(90, 140), rng.integers(4, 8), rng.integers(4)
    n_test_groups, horizon = rng.integers(1, n_groups - 1), int(rng.integers(4))
    starts, X = np.arange(n), np.zeros((n, 1))
    if kind in ("times", "shared dates"):
        starts = np.cumsum(rng.integers(0, 3 if kind == "times" else 2, n))
        X = pd.DataFrame(X, pd.Timestamp("2020-01-01") + pd.to_timedelta(starts, "D"))
    if kind in ("horizon", "shared dates"):
        ends, labels = starts + horizon, {"label_horizon": horizon}
    else:
        ends = starts + rng.integers(0, 8, n)
        labels = {"label_ends": ends}
    if kind == "times":
        labels = {"label_ends": pd.Series(X.index + pd.to_timedelta(ends - starts, "D"), X.index)}
    cv = CombinatorialCV(n_groups, n_test_groups, embargo, **labels)
    expected = as_lists(by_definition(starts, ends, n_groups, n_test_groups, embargo))
    assert as_lists(cv.split(X)) == expected
    assert cv.get_n_splits() == len(expected)


def test_rows_between_two_test_blocks_stay():
    splits = as_lists(CombinatorialCV(6, 2, embargo_size=1).split(range(18)))
    assert ([0, 1, 2, 7, 8, 9, 10, 11, 16, 17], [3, 4, 5, 12, 13, 14]) in splits


def test_the_published_paths():
    """López de Prado (2018), figures 12.1 and 12.2, which count splits from 1."""
    cv = CombinatorialCV(6, 2)
    assert (cv.get_n_splits(), cv.n_paths) == (15, 5)
    assert (cv.path_splits()[:2] + 1).tolist() == [[1, 1, 2, 3, 4, 5], [2, 6, 6, 7, 8, 9]]


def test_paths_use_each_outcome_once_and_keep_labels():
    X = pd.Series(0.0, pd.date_range("2020", periods=23))
    cv = CombinatorialCV(7, 3)
    paths = cv.assemble_paths(X, (100 * n + test for n, (_, test) in enumerate(cv.split(X))))
    assert paths.index.equals(X.index)
    assert (np.arange(23) == paths.to_numpy().T % 100).all()
    sizes = [len(rows) for rows in np.array_split(np.arange(23), 7)]
    np.testing.assert_array_equal(paths.T // 100, np.repeat(cv.path_splits(), sizes, axis=1))


def test_without_a_purge_it_is_scikit_learns_k_fold():
    X = np.zeros(103)
    assert as_lists(PurgedKFold(5).split(X)) == as_lists(KFold(5).split(X))


def test_label_ends_follow_the_rows_of_x_at_any_resolution():
    dates = pd.date_range("2020", periods=60, unit="s", tz="UTC")
    ends = pd.Series(dates.as_unit("ns") + pd.Timedelta(hours=60), dates)
    X = pd.Series(0.0, dates)[10:50]
    assert as_lists(PurgedKFold(4, label_ends=ends[::-1]).split(X)) == as_lists(
        PurgedKFold(4, label_horizon=2).split(X)
    )


@pytest.mark.parametrize("cv", [PurgedKFold(4, 2, 3), CombinatorialCV(5, 2, 2, 3)], ids=repr)
def test_inside_scikit_learn(cv):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 2))
    y = X[:, 0] + rng.normal(size=100)
    expected = [Ridge().fit(X[a], y[a]).score(X[b], y[b]) for a, b in cv.split(X)]
    np.testing.assert_allclose(cross_val_score(Ridge(), X, y, cv=cv), expected)
    search = GridSearchCV(Ridge(), {"alpha": [1.0, 1e6]}, cv=cv)
    assert search.fit(X, y).best_score_ == pytest.approx(np.mean(expected))


def test_the_one_path_of_k_fold_is_cross_val_predict():
    X, cv = np.random.default_rng(0).normal(size=(50, 2)), PurgedKFold(4, 1, 2)
    y = X.sum(axis=1)
    path = cv.assemble_paths(X, (Ridge().fit(X[a], y[a]).predict(X[b]) for a, b in cv.split(X)))
    np.testing.assert_allclose(path[:, 0], cross_val_predict(Ridge(), X, y, cv=cv))


@pytest.mark.parametrize(("signal", "low", "high"), [(0.0, 0.35, 0.8), (1.0, 0.0, 0.0)])
def test_refitted_models_feed_compute_pbo(signal, low, high):
    """Each model is a regression on one feature. Only the first feature can carry a signal."""
    rng, cv, pbos = np.random.default_rng(0), CombinatorialCV(6, 3, 1, 1), []
    for _ in range(40):
        X = rng.normal(size=(240, 10))
        payoff = X * (signal * X[:, :1] + rng.normal(size=(240, 1)))
        inside, outside = [], []
        for train, test in cv.split(X):
            traded = payoff * payoff[train].sum(axis=0) / (X[train] ** 2).sum(axis=0)
            inside.append(sharpe_ratio(traded[train]))
            outside.append(sharpe_ratio(traded[test]))
        result = compute_pbo(inside, outside)
        assert len(result.taus) == 20
        pbos.append(result.pbo)
    assert low <= np.mean(pbos) <= high


def test_splits_are_streamed():
    tracemalloc.start()
    sizes = {len(test) for _, test in islice(CombinatorialCV(16, 8).split(range(100_000)), 100)}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sizes == {50_000}
    assert peak < 10e6


DATES = pd.date_range("2020", periods=12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CombinatorialCV(40, 20), "limit of 1,000,000"),
        (lambda: CombinatorialCV(10**9, 10**8), "10,000 or fewer"),
        (lambda: CombinatorialCV(6, 6), "n_test_groups=6"),
        (lambda: PurgedKFold(1), "n_splits=1"),
        (lambda: PurgedKFold(3, 0.01), "embargo_size=0.01"),
        (lambda: PurgedKFold(3, 0, 2, label_ends=[1, 2]), "conflict"),
        (lambda: PurgedKFold(5).split(range(3)), "3 rows"),
        (lambda: list(PurgedKFold(3, 0, 50).split(range(12))), "none of the 12 rows"),
        (lambda: PurgedKFold(3).split(pd.Series(0, DATES[::-1])), "oldest first"),
        (lambda: PurgedKFold(3, label_ends=[1, 2]).split(range(12)), "12 rows"),
        (lambda: PurgedKFold(3, label_ends=[2] * 12).split(range(12)), "before it starts"),
        (
            lambda: PurgedKFold(3, label_ends=DATES.shift(1).to_series()).split(DATES.to_series()),
            "no row for 2020-01-01",
        ),
        (lambda: PurgedKFold(3, label_ends=DATES).split(range(12)), "start times"),
        (lambda: PurgedKFold(2, label_ends=[1, np.nan]).split(range(2)), "no value for row 1"),
        (lambda: CombinatorialCV(16, 8).assemble_paths(range(10**5), []), "above the limit"),
        (lambda: PurgedKFold(2).assemble_paths(range(2), [[1]]), "has 1 entries"),
        (lambda: PurgedKFold(2).assemble_paths(range(2), [[1]] * 3), "more than 2"),
        (lambda: PurgedKFold(2).assemble_paths(range(2), [[1, 2]] * 2), "1 test rows"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
