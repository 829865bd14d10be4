"""The dates among a table's row labels, for the statistics that depend on the order of rows."""

import pandas as pd


def date_level(index: pd.Index) -> pd.Index | None:
    """The first level of `index` that holds dates, if any does."""
    for level in map(index.get_level_values, range(index.nlevels)):
        if isinstance(level, pd.DatetimeIndex | pd.PeriodIndex) or level.inferred_type == "date":
            return level
    return None


def dates_in_order(name: str, index: pd.Index | None) -> pd.Index | None:
    """The dates in `index`, if it has any. They must run from oldest to newest."""
    dates = None if index is None else date_level(index)
    return None if dates is None else in_order(name, dates)


def in_order(name: str, times: pd.Index) -> pd.Index:
    """Return `times` if they never go back, or refuse them."""
    if not times.is_monotonic_increasing:
        row = (times[1:] >= times[:-1]).argmin()
        raise ValueError(
            f"{name} has {times[row + 1]} after {times[row]}; sort the rows by time, oldest first."
        )
    return times


def refuse_newest_first(name: str, index: pd.Index | None) -> None:
    """Rows that were shuffled or resampled on purpose may pass. A file's reverse order may not."""
    dates = None if index is None else date_level(index)
    if dates is not None and dates.is_monotonic_decreasing:
        in_order(name, dates)
