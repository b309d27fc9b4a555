import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import dlaplace
from statsmodels.duration.survfunc import SurvfuncRight

import dputil
from dputil import audit, stats
from dputil.budget import Ledger
from dputil.core.noise import add_geometric
from dputil.stats import retention
from tests.stats.spying import copies, spy

COLUMNS = {"week": range(12), "left": [0, 1], "sex": ["F", "M"]}


def course(n, hazard=0.04, censoring=0.03, seed=0):
    rng = np.random.default_rng(seed)
    leaves, ends = rng.geometric(hazard, n) - 1, np.minimum(rng.geometric(censoring, n) - 1, 11)
    columns = {"week": np.minimum(leaves, ends), "left": leaves <= ends}
    return pd.DataFrame(columns | {"id": range(n), "sex": rng.choice(["F", "M"], n)})


def curve(frame, epsilon=1.0, columns=COLUMNS, **options):
    return stats.survival(frame, "week", "left", columns, epsilon, **options)


def trials(frame, runs, weeks=12, **options):
    columns = COLUMNS | {"week": range(weeks), "trial": range(runs)}
    found = curve(frame, 1.0, columns, by="trial", **options)
    return found.to_numpy().reshape(runs, -1, 3).transpose(2, 0, 1)


def test_with_no_noise_it_is_statsmodels():
    frame = course(2_000)
    found = curve(frame, math.inf, by="sex")
    for sex, rows in frame.groupby("sex"):
        exact = SurvfuncRight(rows["week"], rows["left"])
        own = found.loc[sex].loc[exact.surv_times]
        np.testing.assert_allclose(own["estimate"], exact.surv_prob)
        errors = (own["high"] - own["estimate"]) / exact.surv_prob_se
        assert errors.between(2.3, 3).all()  # A band for the whole curve is wider than 1.96.


def test_when_all_have_left_it_is_zero_and_when_none_is_followed_it_is_unknown():
    frame = pd.DataFrame({"week": [0, 1, 0, 1], "left": [1, 1, 1, 0], "sex": list("FFMM")})
    found = curve(frame, math.inf, COLUMNS | {"week": range(3)}, by="sex")["estimate"]
    np.testing.assert_array_equal(found, [0.5, 0, 0, 0.5, 0.5, np.nan])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n", "hazard", "censoring"), [(80, 0.04, 0.2), (300, 0.001, 0.01), (2_000, 0.04, 0.03)]
)
def test_the_band_holds_the_whole_curve(n, hazard, censoring):
    frame = course(400 * n, hazard, censoring, seed=1)
    _, low, high = trials(frame.assign(trial=frame["id"] // n), 400, rng=1)
    truth = (1 - hazard) ** np.arange(1, 13)
    assert ((low <= truth) & (truth <= high)).all(axis=1).mean() >= 0.93


def test_noise_in_empty_weeks_does_not_pile_up():
    frame = copies(
        pd.DataFrame({"week": [39] * 200 + [0] * 100, "left": [0] * 200 + [1] * 100}), 60
    )
    estimate, _, _ = trials(frame, 60, weeks=40, rng=2)
    assert abs(estimate[:, -1].mean() - 2 / 3) < 0.02  # Clamped counts would give 0.62.


def test_a_students_like_rows_do_not_narrow_the_band():
    frame = course(300)
    four = curve(pd.concat([frame] * 4), math.inf, student="id", max_rows=4)
    np.testing.assert_allclose(four, curve(frame, math.inf))


def test_next_to_nobody_gets_no_estimate():
    estimate, low, high = trials(copies(course(3)[["week", "left"]], 200), 200, rng=3)
    assert (np.isnan(estimate) & (low == 0) & (high == 1)).mean() > 0.99


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 400), st.floats(0.001, 1), st.sampled_from([0.05, 1.0, 50.0, math.inf]))
def test_nothing_rises_and_the_band_holds_the_estimate(n, hazard, epsilon):
    found = curve(course(n, hazard), epsilon, rng=n)
    assert all(found[name].dropna().is_monotonic_decreasing for name in found)
    assert (found["low"] >= 0).all() and (found["high"] <= 1).all()
    known = found.dropna()
    assert known["estimate"].between(known["low"], known["high"]).all()


@pytest.mark.parametrize("weeks", [[0], [11], [0, 3, 7, 11, 11]])
def test_one_student_costs_exactly_epsilon(monkeypatch, weeks):
    others = course(40)
    sex, sides = np.resize(["F", "M"], len(weeks)), []
    her = pd.DataFrame({"id": 99, "week": weeks, "left": True, "sex": sex})
    monkeypatch.setattr(retention, "read_curve", lambda table, *_: np.zeros((len(table), 3)))
    for frame in others, pd.concat([others, her]):
        sides += [spy(monkeypatch, retention)]
        curve(frame, 0.7, by="sex", student="id", max_rows=min(len(weeks), 3))
    [(without, _, epsilon)], [(with_her, *_)] = sides
    assert abs(with_her - without).sum() * epsilon == pytest.approx(0.7)


def test_every_cell_gets_geometric_noise(monkeypatch):
    seen = spy(monkeypatch, retention)
    trials(course(5).assign(trial=0), 400, rng=4)
    exact, noisy, _ = seen[0]
    points = np.arange(-4, 5)
    found = ((noisy - exact).reshape(-1, 1) <= points).mean(axis=0)
    assert abs(found - dlaplace(1).cdf(points)).max() < 1.7 / math.sqrt(exact.size)


def only_in_used_cells(counts, epsilon, rng, sensitivity=1):
    return add_geometric(counts, epsilon, rng) * (counts > 0)


def a_third_of_the_noise(counts, epsilon, rng, sensitivity=1):
    return add_geometric(counts, 3 * epsilon, rng)


@pytest.mark.slow
@pytest.mark.parametrize("noise", [add_geometric, only_in_used_cells, a_third_of_the_noise])
def test_an_audit_passes_it_and_catches_planted_bugs(monkeypatch, noise):
    monkeypatch.setattr(retention, "add_geometric", noise)
    monkeypatch.setattr(retention, "SIMULATIONS", 20)
    sides = [pd.DataFrame({"week": 0, "left": [0] * 30 + hers}) for hers in ([], [1])]
    runs = [trials(copies(side, 2_000), 2_000, 1, rng=i)[0] for i, side in enumerate(sides)]
    assert (audit.epsilon_from_outputs(*runs) > 1) == (noise is not add_geometric)


@pytest.mark.parametrize("listed", [[1, 0], [False, True], ["Yes", "No"]])
def test_the_order_of_the_events_does_not_turn_the_curve_over(listed):
    frame = course(200)
    written = frame["left"].map({True: "yes", False: "no"}) if "No" in listed else frame["left"]
    found = curve(frame.assign(left=written), math.inf, COLUMNS | {"left": listed})
    np.testing.assert_array_equal(found, curve(frame, math.inf))


def test_it_is_charged_once_and_saved(tmp_path):
    ledger = Ledger.start(tmp_path / "ledger.json", 1.5)
    found = curve(course(500), by="sex", student="id", ledger=ledger)
    again = dputil.load(found.save(tmp_path / "found.json"))
    pd.testing.assert_frame_equal(again, found)
    assert again.guarantee == found.guarantee and ledger.spent.epsilon == 1
    assert (found.guarantee.unit, found.guarantee.seeded) == ("student", False)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"columns": COLUMNS | {"week": (0, 11)}}, r"range\(0, 12\)"),
        ({"columns": COLUMNS | {"week": range(11, -1, -1)}}, "first to last"),
        ({"columns": COLUMNS | {"week": sorted(map(str, range(12)))}}, "first to last"),
        ({"columns": COLUMNS | {"week": range(5)}}, "not in the public list"),
        ({"columns": COLUMNS | {"week": range(5_000)}}, "limit"),
        ({"columns": COLUMNS | {"left": ["left", "stayed"]}}, r"must be \[0, 1\]"),
        ({"frame": course(50).assign(week=lambda rows: rows.week.where(rows.left))}, "missing"),
        ({"by": "school"}, "one of columns"),
        ({"student": "sex"}, "max_rows"),
        ({"confidence": 0.9999}, "at most 0.99"),
        ({"epsilon": 1e-12}, "at least"),
    ],
)
def test_a_mistake_costs_nothing(tmp_path, change, words):
    ledger = Ledger.start(tmp_path / "ledger.json", 1.0)
    with pytest.raises(ValueError, match=words):
        curve(**({"frame": course(200)} | change), ledger=ledger)
    assert ledger.spent.epsilon == 0


@pytest.mark.parametrize("dated", [False, True])
def test_those_who_stayed_past_the_last_period_are_not_dropped(dated):
    frame, weeks = course(500), list(pd.date_range("2026-01-05", periods=12, freq="7D"))
    whole, listed = curve(frame, math.inf), weeks[:5] if dated else range(5)
    if dated:
        frame["week"] = [weeks[week] for week in frame["week"]]
    with pytest.raises(ValueError, match="still there after the last listed period"):
        curve(frame, columns=COLUMNS | {"week": listed})
    short = curve(frame, math.inf, COLUMNS | {"week": listed}, unlisted="drop")
    np.testing.assert_allclose(short["estimate"], whole["estimate"][:5])


def test_an_empty_row_can_be_dropped():
    padded = course(200).reindex(range(203))
    np.testing.assert_array_equal(
        curve(padded, math.inf, unlisted="drop"), curve(course(200), math.inf)
    )
