"""Simulated strategies whose truth is known."""

import numpy as np

from overfit.stats.checks import Floats, numbers, whole_number


def generate_noise_strategies(T: int, N: int, rho: float = 0.0, seed: int | None = None) -> Floats:
    """T periods of N strategies with no edge: mean 0, variance 1, common correlation `rho`.

    >>> generate_noise_strategies(240, 200, rho=0.2, seed=42).shape
    (240, 200)
    """
    T, N, rho = whole_number("T", T), whole_number("N", N), float(numbers("rho", rho, 0, 1))
    rng = np.random.default_rng(seed)
    common = rng.standard_normal((T, 1))
    own = rng.standard_normal((T, N))
    return np.sqrt(rho) * common + np.sqrt(1 - rho) * own
