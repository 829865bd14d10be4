import pandas as pd
import pytest
from pytest import approx

from overfit.stats.performance import drawdown, equity_curve, max_drawdown, turnover

FRAME = pd.DataFrame({"a": [-0.2, 0.5, -0.25], "b": [0.1, -1, 0.1]}, list("xyz"))


def test_a_first_loss_counts_and_ruin_is_final():
    assert equity_curve(FRAME)["a"].to_dict() == approx({"x": 0.8, "y": 1.2, "z": 0.9})
    assert drawdown(FRAME["a"]).tolist() == approx([0.2, 0, 0.25])
    assert max_drawdown(FRAME).to_dict() == approx({"a": 0.25, "b": 1})


def test_percentages_are_refused():
    with pytest.raises(ValueError, match="decimals"):
        equity_curve([2.0, -3.0])


def test_turnover_sums_over_assets():
    positions = pd.DataFrame([[1, -1], [1, -1], [-1, 0]], list("xyz"))
    assert turnover(positions).to_dict() == {"x": 2, "y": 0, "z": 3}


@pytest.mark.parametrize("function", [equity_curve, drawdown, turnover])
def test_newest_first_is_not_compounded_backwards(function):
    with pytest.raises(ValueError, match="oldest first"):
        function(FRAME.set_axis(pd.date_range("2020", periods=3)[::-1]))
    function(FRAME.set_axis(pd.date_range("2020", periods=3)[[1, 0, 2]]))  # shuffled on purpose
