"""Price the search behind a backtest."""

from overfit.stats.sharpe import sharpe_moments, sharpe_ratio

__all__ = ["sharpe_moments", "sharpe_ratio"]
