import pytest

from overfit.audit.verdict import (
    Decision,
    Thresholds,
    as_thresholds,
    conventional_verdict,
    decide,
    disagreement,
    pvalue_band,
)


def test_the_nine_cells():
    table = [
        [conventional_verdict(pbo, dsr) for dsr in (0.99, 0.8, 0.5)] for pbo in (0.1, 0.3, 0.5)
    ]
    assert table == [
        ["promote", "park", "discard"],
        ["park", "park", "discard"],
        ["discard", "discard", "discard"],
    ]


@pytest.mark.parametrize(
    ("pbo", "dsr"), [(0.2, 0.99), (0.4, 0.99), (0.1, 0.95), (0.1, 0.7), (None, 1)]
)
def test_the_edges_of_the_middle_band_park(pbo, dsr):
    assert conventional_verdict(pbo, dsr) == "park"


def test_pvalue_bands_include_their_edges():
    bands = [pvalue_band(p, Thresholds()) for p in (0.05, 0.051, 0.30, 0.301)]
    assert bands == ["promote", "park", "park", "discard"]


@pytest.mark.parametrize(
    ("reading", "n_obs", "shortfall", "declared", "expected"),
    [
        ("promote", 100, None, True, "promote"),
        ("promote", 100, None, False, "park"),
        ("promote", 24, "more", True, "promote"),
        ("promote", 23, "more", True, "park"),
        ("discard", 100, "more", True, "park"),
        ("discard", 100, None, False, "discard"),
    ],
)
def test_what_holds_a_verdict_at_park(reading, n_obs, shortfall, declared, expected):
    decision = decide(Decision(reading, "So"), n_obs=n_obs, shortfall=shortfall, declared=declared)
    assert decision.verdict == expected


def test_a_disagreement_names_the_gate_that_caused_it():
    assert "PBO asks" in disagreement(0.01, 0.5, 0.99, Thresholds())
    assert "DSR asks" in disagreement(0.01, 0.1, 0.8, Thresholds())
    assert disagreement(0.01, 0.1, 0.99, Thresholds()) is None


@pytest.mark.parametrize("given", [{"promote": 0.1}, {"promote_p": 5}, {"promote_p": 0.5}, 0.05])
def test_bad_thresholds_are_refused(given):
    with pytest.raises(ValueError, match=r"promote"):
        as_thresholds(given)


def test_a_percentage_is_not_a_pbo():
    with pytest.raises(ValueError, match="pbo=20"):
        conventional_verdict(20, 0.9)
