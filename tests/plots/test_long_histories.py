import matplotlib.pyplot as plt
import numpy as np
import pytest

from overfit_metrics import max_drawdown, plot_drawdown


def test_a_long_drawdown_is_thinned_but_keeps_its_deepest_point():
    returns = np.random.default_rng(0).normal(0, 0.001, 100_001)
    outline = plot_drawdown(returns).collections[0].get_paths()[0].vertices
    plt.close("all")
    assert len(outline) < 11_000
    assert outline[:, 1].min() == pytest.approx(-100 * max_drawdown(returns))
