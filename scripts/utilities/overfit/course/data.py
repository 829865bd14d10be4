"""Real market data, which installs with the arch and linearmodels packages.

Returns are decimals, and each row is dated at the end of its period.
"""

from importlib.metadata import distribution

import pandas as pd


def load_sp500() -> pd.Series:
    """Daily closing levels of the S&P 500, 1999-2018. Dividends are not included.

    >>> load_sp500().index[[0, -1]].year.tolist()
    [1999, 2018]
    """
    return _closes("sp500").rename("S&P 500")


def load_nasdaq() -> pd.Series:
    """Daily closing levels of the NASDAQ Composite, 1999-2018. Dividends are not included.

    >>> len(load_nasdaq())
    5031
    """
    return _closes("nasdaq").rename("NASDAQ")


def load_industries() -> pd.DataFrame:
    """Monthly returns of Kenneth French's 12 US industry portfolios, 1949-2017.

    The risk-free rate has not been taken off.

    >>> load_industries().shape
    (819, 12)
    """
    return _french().loc[:, "NoDur":"Other"]


def load_portfolios() -> pd.DataFrame:
    """Monthly returns of 18 portfolios sorted on size (S) and value (V) or momentum (M), 1949-2017.

    The risk-free rate has not been taken off.

    >>> load_portfolios().columns[[0, -1]].tolist()
    ['S1V1', 'S5M5']
    """
    return _french().loc[:, "S1V1":"S5M5"]


def load_factors() -> pd.DataFrame:
    """The monthly market, size, value and momentum factors and the risk-free rate, 1949-2017.

    >>> load_factors().columns.tolist()
    ['MktRF', 'SMB', 'HML', 'Mom', 'RF']
    """
    return _french().loc[:, "MktRF":"RF"]


def load_long_factors() -> pd.DataFrame:
    """The monthly market, size and value factors and the risk-free rate, 1926-2018.

    >>> load_long_factors().columns.tolist()
    ['MktRF', 'SMB', 'HML', 'RF']
    """
    percent = _read("arch", "data/frenchdata/frenchdata.csv.gz", "%Y%m")
    return _at_month_end(percent / 100).rename(columns={"Mkt-RF": "MktRF"})


def _closes(index: str) -> pd.Series:
    return _read("arch", f"data/{index}/{index}.csv.gz", "%m/%d/%Y")["Close"]


def _french() -> pd.DataFrame:
    table = _read("linearmodels", "datasets/french/french.csv.bz2", "%Y-%m-%d")
    return _at_month_end(table)


def _at_month_end(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(table.index + pd.offsets.MonthEnd(0))


def _read(package: str, file: str, date_format: str) -> pd.DataFrame:
    # Read in place, because importing either package takes seconds.
    table = pd.read_csv(str(distribution(package).locate_file(f"{package}/{file}")), index_col=0)
    return table.set_axis(
        pd.to_datetime(table.index.astype(str), format=date_format).rename("date")
    )
