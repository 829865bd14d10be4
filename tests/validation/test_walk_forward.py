import tracemalloc

import numpy as np
import pandas as pd
import pytest

from overfit.stats.sharpe import sharpe_ratio
from overfit.validation import selection
from overfit.validation.walk_forward import walk_forward


def noise(n_obs, n_trials, seed=0):
    return np.random.default_rng(seed).normal(0, 0.01, (n_obs, n_trials))


def dated(values):
    index = pd.date_range("2020-01-31", periods=len(values), freq="ME")
    return pd.DataFrame(values, index).add_prefix("rule")


def sharpe(values):
    return values.mean(axis=0) / values.std(axis=0, ddof=1)


def by_loop(returns, train, test, expanding=False, gap=0, rate=0.0):
    excess = returns.astype(float) - np.reshape(rate, (-1, 1))
    for stop in range(train, len(returns) - gap, test):
        scores = sharpe(excess[0 if expanding else stop - train : stop])
        best, rows = scores.argmax(), slice(stop + gap, stop + gap + test)
        yield best, scores[best], returns[rows, best], excess[rows, best]


@pytest.mark.parametrize("seed", range(80))
def test_matches_a_plain_loop(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(selection, "CACHE_CELLS", int(rng.choice([16, 2000, 65536])))
    returns = noise(rng.integers(60, 130), rng.choice([1, 3, 70]), seed)
    returns = np.array(returns, rng.choice(["f4", "f8"]), order=rng.choice(["C", "F"]))
    train, test, gap = rng.integers(3, 40), rng.choice([1, 2, 7, 30, 500]), rng.integers(4)
    expanding, rate = seed % 2 == 1, rng.random(len(returns)) / 500 * (seed % 3 == 0)
    chosen, sr_is, earned, excess = zip(
        *by_loop(returns, train, test, expanding, gap, rate), strict=True
    )
    for metric in (sharpe_ratio, sharpe):
        result = walk_forward(
            returns, train, test, expanding=expanding, gap=gap, risk_free=rate, metric=metric
        )
        assert result.windows["chosen"].tolist() == list(chosen)
        np.testing.assert_allclose(result.windows["sr_is"], sr_is, rtol=1e-9)
        np.testing.assert_array_equal(result.oos_returns, np.concatenate(earned))
        sr_oos = [sharpe(part) if len(part) > 1 else np.nan for part in excess]
        np.testing.assert_allclose(result.windows["sr_oos"], sr_oos, rtol=1e-9)
        assert result.sharpe == pytest.approx(sharpe(np.concatenate(excess)))
        assert "Switches" in repr(result)


@pytest.mark.parametrize("expanding", [False, True])
@pytest.mark.parametrize("cut", [30, 41, 77, 100])
def test_changing_the_future_never_changes_a_past_choice(cut, expanding):
    returns = noise(120, 40)
    changed = np.vstack([returns[:cut], 1e12 * noise(120 - cut, 40, seed=1)])
    before, after = (
        walk_forward(values, 30, 4, expanding=expanding, gap=2).windows
        for values in (returns, changed)
    )
    past = before.index[before["train_end"] < cut]
    assert len(past)
    assert before.loc[past, ["chosen", "sr_is"]].equals(after.loc[past, ["chosen", "sr_is"]])
    assert not before["chosen"].equals(after["chosen"])


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e5), (1e-9, 0)])
def test_large_offsets_and_tiny_scales(scale, offset):
    returns = noise(300, 20) * scale + offset
    expected = [window[0] for window in by_loop(returns, 50, 3)]
    assert walk_forward(returns, 50, 3).windows["chosen"].tolist() == expected


def test_a_spike_that_has_left_the_window_leaves_no_trace():
    returns = noise(200, 10)
    spiked = np.vstack([np.full(10, 1e14), returns[1:]])
    assert walk_forward(spiked, 50, 1).windows[1:].equals(walk_forward(returns, 50, 1).windows[1:])


def test_a_tie_goes_to_the_earlier_column():
    returns = noise(2000, 1) * np.linspace(1, 3, 200)
    result = walk_forward(returns, 500, 50)
    assert set(result.windows["chosen"]) == {0}
    assert result.switch_rate == 0


@pytest.mark.parametrize("rate", [0.0, 0.001])
def test_a_trial_that_holds_nothing_scores_zero_and_beats_losers(rate):
    returns = noise(60, 3) - 0.05
    returns[:, 1] = 0
    result = walk_forward(returns, 20, 10, risk_free=rate)
    assert result.windows[["chosen", "sr_is", "sr_oos"]].to_numpy().tolist() == [[1, 0, 0]] * 4
    assert np.isnan(result.is_over_oos)


def test_the_risk_free_rate_reaches_every_sharpe_ratio():
    result = walk_forward([0.0001, 0.0003] * 20, 20, 20, risk_free=0.00025)
    assert [result.sharpe, result.mean_sr_is, result.median_sr_oos] == pytest.approx(
        [-0.48734] * 3, abs=5e-6
    )


def test_labels_come_out_and_a_short_last_window_is_traded_but_not_ranked():
    returns = dated(noise(62, 5))
    returns.iloc[-2:] = [[-0.010] * 5, [-0.011] * 5]
    result = walk_forward(returns, 24, 12)
    assert result.oos_returns.index.equals(returns.index[24:])
    assert result.windows["n_test"].tolist() == [12, 12, 12, 2]
    assert result.windows.iloc[1, :4].tolist() == list(returns.index[[12, 35, 36, 47]])
    assert set(result.windows["chosen"]) <= set(returns.columns)
    assert result.worst_window["sr_oos"] == result.windows["sr_oos"][:3].min()
    assert result.median_sr_oos == result.windows["sr_oos"][:3].median()
    assert "the last has 2" in repr(result)


def test_in_over_out_of_sample():
    assert walk_forward([1, 3, 0, 2], 2, 2).is_over_oos == pytest.approx(2)
    lost = walk_forward([1, 3, 0, -2], 2, 2)
    assert lost.is_over_oos == np.inf
    assert "no edge survived" in repr(lost)
    daily = walk_forward(noise(60, 1) + 0.01, 20, 1)
    assert daily.is_over_oos == pytest.approx(daily.mean_sr_is / daily.sharpe)
    assert daily.worst_window["mean_oos"] == daily.oos_returns.min()


def test_turnover_counts_the_entry_and_the_switch():
    returns = pd.DataFrame({"long": [2, 1, -2, -1, 0, 1], "short": [-2, -1, 2, 1, 0, -1]})
    positions = pd.DataFrame({"short": [-1] * 6, "long": [1] * 6})
    result = walk_forward(returns, 2, 2, positions=positions[::-1])
    assert (result.n_switches, result.switch_rate, result.turnover) == (1, 1, (1 + 2) / 4)
    two_assets = np.broadcast_to([[0.5, 0.5], [0.0, -1.0]], (6, 2, 2))
    assert walk_forward(returns, 2, 2, positions=two_assets).turnover == (1 + 2) / 4
    assert walk_forward(returns, 2, 2).turnover is None


def test_a_metric_for_one_series_scores_each_column_and_an_idle_trial_zero():
    returns = noise(60, 3) - 0.05
    returns[:, 1] = 0
    result = walk_forward(returns, 20, 10, metric=lambda r: r.mean() / r.std())
    assert set(result.windows["chosen"]) == {1}


def test_a_missing_score_never_wins():
    result = walk_forward(noise(20, 3), 5, 5, metric=lambda _: [np.nan, -np.inf, np.nan])
    assert set(result.windows["chosen"]) == {1}


@pytest.mark.parametrize(("test_size", "expanding"), [(1, False), (1, True), (250, False)])
def test_no_temporary_is_as_large_as_the_input(test_size, expanding):
    returns = noise(1000, 3000)
    tracemalloc.start()
    walk_forward(returns, 250, test_size, expanding=expanding, risk_free=1e-4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < returns.nbytes / 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"train_size": 40}, "leave 0 of 40"),
        ({"train_size": 0.5}, "train_size=0.5"),
        ({"test_size": 0}, "test_size=0"),
        ({"gap": -1}, "gap=-1"),
        ({"metric": np.abs}, "one score a column"),
        ({"positions": np.ones((40, 2))}, r"shape \(40, 2\)"),
        ({"positions": dated(np.ones((40, 2)))}, "lacks 'rule2'"),
        ({"returns": dated(noise(40, 3))[::-1]}, "oldest first"),
        ({"returns": dated(noise(40, 3)).assign(cash=0.001)}, "'cash' is constant"),
        ({"returns": dated(noise(40, 3)).shift()}, "nan in column 'rule0'"),
    ],
)
def test_bad_input_is_refused(change, message):
    arguments = {"returns": dated(noise(40, 3)), "train_size": 10, "test_size": 5}
    with pytest.raises(ValueError, match=message):
        walk_forward(**arguments | change)


@pytest.mark.parametrize("metric", [sharpe_ratio, lambda r: r.mean(axis=0) / r.std(axis=0)])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_cash_less_its_own_rate_scores_zero_and_not_its_rounding(dtype, metric):
    rate = np.random.default_rng(0).uniform(0.001, 0.003, 60)
    wealth = np.cumprod([1, *(1 + rate)])
    returns = np.column_stack([noise(60, 2) / 100 - 0.05, wealth[1:] / wealth[:-1] - 1])
    result = walk_forward(returns.astype(dtype), 20, 10, risk_free=rate, metric=metric)
    assert set(result.windows["chosen"]) == {2}
    assert not result.windows[["sr_is", "sr_oos"]].to_numpy().any() and result.sharpe == 0
