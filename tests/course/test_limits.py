import numpy as np
import pytest

import overfit_metrics as om


@pytest.mark.parametrize(
    "simulate",
    [
        lambda: om.generate_noise_strategies(10**6, 10**6),
        lambda: om.simulate_garden(100, 2, holding_period=10**9),
        lambda: om.seasonal_search(10**6),
        lambda: om.coin_flip_rules(np.zeros(1000), 10**9),
    ],
)
def test_a_simulation_too_large_to_hold_is_refused(simulate):
    with pytest.raises(ValueError, match="above the limit"):
        simulate()
