import numpy as np
import pandas as pd
import pytest

from overfit.course.book import claim, number, percent, signed, table, thousands


def test_a_false_claim_raises_with_its_statement():
    with pytest.raises(AssertionError, match="PBO falls"):
        claim("PBO falls", np.float64(0.6) < 0.2)


@pytest.mark.parametrize("condition", [0.6, 1, "yes", None, [], [False], np.array([]), np.any])
def test_a_claim_takes_only_true_or_false(condition):
    with pytest.raises(ValueError, match="one True or False"):
        claim("PBO falls", condition)


@pytest.mark.parametrize("statement", ["", " ", True])
def test_a_claim_needs_words(statement):
    with pytest.raises(ValueError, match="in words"):
        claim(statement, True)


@pytest.mark.parametrize("formatter", [number, percent, signed, thousands])
def test_formatters_use_a_true_minus_and_refuse_nan(formatter):
    assert formatter(-3).startswith("−")
    assert "−" not in formatter(-1e-9)
    with pytest.raises(ValueError, match="nan"):
        formatter(np.nan)


def test_a_percent_sign_does_not_open_a_comment_in_maths():
    assert percent(0.5)._repr_markdown_() == r"50\%"


def test_a_table_formats_each_kind_of_cell():
    index = pd.MultiIndex.from_tuples([("a|b", 2001), ("c", 2002)], names=["Rule", "Year"])
    frame = pd.DataFrame({"SR": [-0.126, np.nan], "N": [8800, 1], "Pass": [True, False]}, index)
    assert repr(table(frame)).splitlines() == [
        "| Rule | Year |    SR |     N | Pass |",
        "|:-----|:-----|------:|------:|:-----|",
        r"| a\|b | 2001 | −0.13 | 8,800 | yes  |",
        "| c    | 2002 |     – |     1 | no   |",
    ]


def test_a_table_refuses_a_format_for_no_column():
    with pytest.raises(ValueError, match="pbo"):
        table(pd.DataFrame({"PBO": [0.5]}), {"pbo": 3})
