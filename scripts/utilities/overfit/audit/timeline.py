"""The dates of a table: how often its rows come, and which rows of another series they match."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from overfit.audit.reading.calendars import read_days
from overfit.audit.reading.periods import day
from overfit.stats.checks import Floats, positive
from overfit.stats.dates import date_level

ASK = "give --periods-per-year (periods_per_year=), such as 12 for monthly or 252 for daily returns"


class Frequency(NamedTuple):
    name: str
    periods_per_year: float


# The shortest and longest gap between two rows, in days. A day's gap may span a long weekend.
SPACINGS = {
    Frequency("daily", 252): (0.9, 4.5),
    Frequency("weekly", 52): (5, 9),
    Frequency("fortnightly", 26): (12, 16),
    Frequency("monthly", 12): (25, 36),
    Frequency("quarterly", 4): (85, 97),
    Frequency("half-yearly", 2): (175, 190),
    Frequency("yearly", 1): (355, 375),
}
DAYS_A_YEAR = {6: 312, 7: 365}  # by the days traded in a week; otherwise 252
COMPACT = (180_001, 21_001_231)  # whole numbers that may be dates, as 202401 or 20240131
OFFSET = r"(?<=:\d\d)(Z|[-+]\d\d:?\d\d)$"  # from UTC, after a time
MONTHS = {"monthly": 1, "quarterly": 3, "half-yearly": 6, "yearly": 12}


def as_dates(index: pd.Index, name: str = "returns") -> pd.DatetimeIndex | None:
    """The dates that label the rows, or None. A period is dated by its last day."""
    stacked = isinstance(index, pd.MultiIndex)
    if stacked and (level := date_level(index)) is not None:
        index = level
    if index.dtype.kind in "iu" and len(index) and COMPACT[0] <= index.min() <= COMPACT[1]:
        index = index.astype(str)
    if isinstance(index, pd.PeriodIndex):
        start, end = index.to_timestamp(how="start"), index.to_timestamp(how="end").normalize()
        dates = end.where(end > start, start)
    elif index.inferred_type in ("datetime64", "datetime", "date"):
        dates = pd.DatetimeIndex(index)
    elif index.inferred_type != "string" or (dates := _from_text(index)) is None:
        return None
    if dates.hasnans:
        raise ValueError(f"Row {dates.isna().argmax()} of {name} has no date; fill it or drop it.")
    if dates.has_duplicates:
        repeated = day(dates[dates.duplicated()][0])
        fix = "give each trial its own column, with unstack()" if stacked else "remove one"
        raise ValueError(f"{name} has {repeated} twice; keep one row a period: {fix}.")
    return dates


def _from_text(index: pd.Index) -> pd.DatetimeIndex | None:
    # Where the offset changes with summer time, keep the local clock.
    changing = index.str.extract(OFFSET, expand=False).nunique() > 1
    stamps = index.str.replace(OFFSET, "", regex=True) if changing else index
    with suppress(ValueError):
        return pd.to_datetime(stamps, format="ISO8601")
    try:
        return read_days(pa.array(index.str.lower().tolist(), pa.string()), None, str, [])
    except ValueError:
        return None  # labels such as "week 1", or dates that could be read in two ways


def frequency_of(dates: pd.DatetimeIndex | None) -> Frequency | None:
    """How often the rows come, or None where the dates do not say."""
    if dates is None or len(dates) < 2:
        return None
    local = dates.sort_values().tz_localize(None)
    gaps = np.diff(local.to_numpy()) / np.timedelta64(1, "D")
    weekdays = np.bincount(local.day_of_week) / len(local)
    days = DAYS_A_YEAR.get(int(np.count_nonzero(weekdays > 0.05)), 252)
    if np.median(gaps) < 0.9:
        bars = np.unique(local.normalize().asi8, return_counts=True)[1]
        return Frequency(
            "intraday", round(days * float(np.mean(bars[1:-1] if len(bars) > 2 else bars)))
        )
    for frequency, (shortest, longest) in SPACINGS.items():
        if np.mean((gaps >= shortest) & (gaps <= longest)) >= 0.8:
            if frequency.name != "daily":
                return frequency
            return Frequency("daily", days) if np.median(gaps) < 1.1 else None
    return None


def settled_frequency(
    dates: pd.DatetimeIndex | None, periods_per_year: float | None, flags: list[str]
) -> Frequency:
    """The frequency that was given, or else that of the dates. It is never assumed."""
    found = frequency_of(dates)
    if periods_per_year is None:
        if found is None:
            lack = "no dates that can be read" if dates is None else "too few or uneven dates"
            raise ValueError(f"The returns have {lack}; {ASK}.")
        return found
    given = positive("periods_per_year", periods_per_year)
    if found and not 2 / 3 < given / found.periods_per_year < 3 / 2:
        flags.append(
            f"The dates are {found.name} ({found.periods_per_year:g} a year), but "
            f"periods_per_year is {given:g}: every annual figure depends on it."
        )
    return Frequency("as given", given)


def matched(name: str, series: pd.Series, index: pd.Index, notes: list[str]) -> Floats:
    """The value of `series` in each row of `index`; NaN where it has none."""
    ours, theirs = as_dates(index), as_dates(series.index, name)
    values = series.to_numpy(dtype=float, na_value=np.nan)
    if series.index.equals(index):
        return values
    if ours is not None and theirs is not None:
        theirs = _in_our_zone(ours, theirs)
        mine, other = _shared_periods(name, ours, theirs)
        if not ours.tz_localize(None).isin(theirs.tz_localize(None)).any():
            notes.append(f"The {name} is stamped differently, and was matched period by period.")
    elif ours is None and theirs is None:
        mine, other = index, series.index
    elif len(values) == len(index) and any(map(_unlabelled, (index, series.index))):
        notes.append(f"The {name} was matched row by row, as only one of the two has dates.")
        return values
    else:
        raise ValueError(
            f"The {name} ({len(values):,} rows) cannot be matched to the returns ({len(index):,} "
            "rows); give dates to both."
        )
    if other.has_duplicates:
        repeated = day(series.index[other.duplicated()][0])
        raise ValueError(f"The {name} has two values for {repeated}; keep one a period.")
    return pd.Series(values, other).reindex(mine).to_numpy()


def _in_our_zone(ours: pd.DatetimeIndex, theirs: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """Midnight in Tokyo is the day before in UTC. Stamps of the same instants are the same days."""
    if ours.tz is None or theirs.tz is None:
        return theirs
    same_day = _periods(ours, "daily").isin(_periods(theirs, "daily"))
    return theirs.tz_convert(ours.tz) if ours.isin(theirs).sum() >= same_day.sum() else theirs


def _unlabelled(index: pd.Index) -> bool:
    return index.equals(pd.RangeIndex(len(index)))


def _shared_periods(
    name: str, ours: pd.DatetimeIndex, theirs: pd.DatetimeIndex
) -> tuple[pd.Index, pd.Index]:
    mine, other = frequency_of(ours), frequency_of(theirs)
    kind = mine.name if mine and other else None
    if (
        mine
        and other
        and (kind != other.name or (kind == "intraday" and _bar(ours) != _bar(theirs)))
    ):
        raise ValueError(
            f"The {name} is {other.name} ({other.periods_per_year:g} a year) but the returns are "
            f"{mine.name} ({mine.periods_per_year:g}); compound the finer series to the periods "
            "of the other."
        )
    if kind == "intraday" and (ours.tz is None) != (theirs.tz is None):
        raise ValueError(f"Only one of the {name} and the returns has a time zone; give both one.")
    return _periods(ours, kind), _periods(theirs, kind)


def _bar(dates: pd.DatetimeIndex) -> Any:
    return dates.sort_values().diff().median()


def _periods(dates: pd.DatetimeIndex, kind: str | None) -> pd.Index:
    """Labels that are equal for two stamps of the same period."""
    if kind in (None, "intraday"):
        return dates
    days = dates.tz_localize(None).normalize()
    if kind in MONTHS:
        # The period's last month, so that a year to June never matches a year to December.
        opening = days.day <= 7
        return days.year * 12 + days.month + opening * (MONTHS[kind] - 1)
    if kind == "weekly":
        # Thursday to Sunday all close the same trading week. A Monday may open one or close one.
        closing = days.day_of_week >= 3
        return days + pd.to_timedelta(np.where(closing, 4 - days.day_of_week, 0), unit="D")
    return days
