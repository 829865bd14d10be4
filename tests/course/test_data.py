import numpy as np
import pandas as pd
import pytest
from arch.data import frenchdata, nasdaq, sp500
from linearmodels.datasets import french

from overfit.course import data


@pytest.mark.parametrize(("ours", "theirs"), [(data.load_sp500, sp500), (data.load_nasdaq, nasdaq)])
def test_prices_match_arch(ours, theirs):
    assert ours().to_dict() == theirs.load()["Close"].to_dict()


def test_long_factors_match_arch_in_decimals():
    ours, theirs = data.load_long_factors(), frenchdata.load()
    assert np.allclose(ours * 100, theirs)
    assert ours.index.to_period("M").equals(theirs.index.to_period("M"))
    assert ours.index.is_month_end.all()


def test_french_tables_match_linearmodels():
    ours = pd.concat([data.load_factors(), data.load_industries(), data.load_portfolios()], axis=1)
    theirs = french.load().set_index("dates")
    assert ours.columns.equals(theirs.columns) and np.array_equal(ours, theirs)
    assert ours.index.to_period("M").equals(theirs.index.to_period("M"))
