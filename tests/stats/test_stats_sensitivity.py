"""The proofs behind regression, the χ² test and the covariance matrix, and audits of all three."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import log_softmax

from dputil import stats
from dputil.audit import epsilon_from_outputs
from dputil.core import noise
from dputil.stats import _design, _outliers, _passes, _scales, _sums, chi_squared

ENTRIES = st.sampled_from([0.0, 1.0, -1.0, 1e9]) | st.floats(-3, 3)
TOTALS = {
    "sums": lambda x, schools: _sums.sums(x, 1.5),
    "spread": lambda x, schools: _sums.sums(x, 1.5, schools).spread(),
    "products": lambda x, schools: _sums.products(x[:, :2], x[:, 2:], (1, 2)),
    "triangle": lambda x, schools: _sums.triangle(x, 1.5),
    "within": lambda x, schools: _sums.products(x[:, :2], x[:, 2:], (1, 2), schools),
    "within, spread": lambda x, schools: _sums.products(x, x[:, 2:], (1, 1), schools).spread(),
    "within, triangle": lambda x, schools: _sums.triangle(x, 1.5, schools),
}


def moved(totals, x, schools):
    """How far the last student moves the totals, as a share of their sensitivity."""
    after, before = totals(x, schools), totals(x[:-1], schools[:-1])
    assert (after.sensitivity, after.step) == (before.sensitivity, before.step)
    return np.abs(after.rows.sum(axis=0) - before.rows.sum(axis=0)).sum() / after.sensitivity


@settings(max_examples=80, deadline=None)
@given(
    arrays(float, (7, 3), elements=ENTRIES), arrays(int, 7, elements=st.integers(0, 2)), st.data()
)
def test_one_student_moves_no_total_past_its_sensitivity(x, schools, data):
    n = data.draw(st.integers(1, 7))
    for name, totals in TOTALS.items():
        assert moved(totals, x[:n], schools[:n]) <= 1, name


@settings(max_examples=60, deadline=None)
@given(
    arrays(float, (5, 3), elements=st.floats(-40, 40)),
    arrays(float, 5, elements=st.floats(0, 1)),
    st.floats(0.1, 100),
)
def test_a_students_terms_and_mark_fit_in_the_limit_and_the_mark_covers_the_rest(
    terms, weights, limit
):
    pulls = np.abs(terms).max(axis=1) / 40
    kept, marks = np.hsplit(_outliers.with_marks(terms, pulls, weights, limit), [3])
    assert (np.abs(kept).sum(axis=1) + marks[:, 0] <= limit * (1 + 1e-9)).all()
    assert (np.abs(terms - kept) <= 40 * marks / limit + 1e-9).all()


@settings(max_examples=40, deadline=None)
@given(arrays(int, (2, 1, 4), elements=st.integers(-(2**18), 2**18)), st.floats(1e-5, 1e-3))
def test_longer_steps_keep_the_sensitivity_and_the_size_of_the_noise(pair, epsilon):
    before, change = pair
    with mock.patch.object(_sums, "add_geometric", wraps=noise.add_geometric) as spy:
        for rows in before, before + change:
            _, spread = _sums.Totals(rows, 2**20, 1).release(epsilon, np.random.default_rng(0))
    (first, _, _, sensitivity), (second, *_) = (call.args for call in spy.call_args_list)
    assert np.abs(second - first).sum() <= sensitivity
    assert spread == pytest.approx(2**20.5 / epsilon, rel=1e-3)


@pytest.mark.parametrize("name", TOTALS)
def test_the_worst_student_nearly_reaches_it(name):
    sign = -1 if name.startswith("within") else 1
    x = np.array([[9.0, 0, 9]] * 200 + [[9.0 * sign, 0, 9 * sign]])
    assert 0.99 < moved(TOTALS[name], x, np.zeros(201, dtype=int)) <= 1


@settings(max_examples=40, deadline=None)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_one_student_moves_no_choice_by_more_than_epsilon(values):
    for weights in (
        lambda v: _scales.scale_weights(v, 100, 0.7),
        lambda v: _scales.limit_weights(v, 1.0, 100, 0.7)[1],
    ):
        after, before = (log_softmax(weights(np.array(v))) for v in (values, values[:-1]))
        assert np.abs(after - before).max() <= 0.7 + 1e-9


def test_rounding_at_the_largest_possible_size_does_not_move_the_choice():
    exact, rounded_up = (
        _scales.limit_weights(np.full(30, size), 1.0, 100, 0.7)[1]
        for size in (1.0, np.nextafter(1, 2))
    )
    assert np.array_equal(exact, rounded_up)


def pupils(n):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(50, 10, (n, 3)), columns=["y", "x", "z"])
    return frame.assign(rare=rng.random(n) < 0.02, school=rng.integers(20, size=n))


BOUNDS = dict.fromkeys("yxz", (0, 100))
COLUMNS = BOUNDS | {"rare": [False, True]}
BY_SCHOOL = COLUMNS | {"school": list(range(20))}
CALLS = {
    "plain": lambda f, **o: stats.regression(f, "y", COLUMNS, **o),
    "focus": lambda f, **o: stats.regression(f, "y", COLUMNS, focus="x", **o),
    "unclipped": lambda f, **o: stats.regression(f, "y", COLUMNS, clip=False, **o),
    "clustered": lambda f, **o: stats.regression(f, "y", BY_SCHOOL, school="school", **o),
    "effects": lambda f, **o: stats.regression(
        f, "y", BY_SCHOOL, school="school", school_effects=True, **o
    ),
    "covariance": lambda f, **o: stats.covariance(f, BOUNDS, **o),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("n", [0, 1, 300, 4000])
def test_the_draws_cost_epsilon_in_all_and_nothing_else_sees_the_students(call, n, monkeypatch):
    """Record every draw, then replay the draws on other students: the result must not change."""
    costs, draws, replay = [], [], []

    def spy(module, name, place):
        real = getattr(module, name)

        def draw(*arguments, **options):
            costs.append(arguments[place])
            draws.append(replay.pop(0) if replay else real(*arguments, **options))
            return draws[-1]

        monkeypatch.setattr(module, name, draw)

    spy(_sums, "add_geometric", 1)
    spy(_passes, "add_geometric", 1)
    spy(_passes, "choose_scale", -2)
    spy(_passes, "choose_limit", -2)
    first = call(pupils(n), epsilon=0.9, rng=1)
    assert sum(costs) == pytest.approx(0.9, rel=1e-12)
    assert min(costs) >= 0.9 * _passes.SMALLEST_SHARE
    replay.extend(draws)
    second = call(pupils(n + 77).iloc[::2], epsilon=0.9, rng=2)
    assert not replay
    for name, value in vars(first).items():
        other = getattr(second, name)
        assert value.equals(other) if isinstance(value, pd.DataFrame) else value == other, name


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("n", [300, 4000])
def test_given_the_earlier_draws_a_new_student_moves_no_pass_too_far(call, n, monkeypatch):
    """Replay one call's draws on a neighbor, and compare what each mechanism is given."""
    seen, draws, replay = [], [], []

    def spy(module, name, read):
        real = getattr(module, name)

        def draw(*arguments, **options):
            seen.append((name, *read(*arguments)))
            draws.append(replay.pop(0) if replay else real(*arguments, **options))
            return draws[-1]

        monkeypatch.setattr(module, name, draw)

    for module in (_sums, _passes):
        spy(module, "add_geometric", lambda counts, e, _, most=1: (np.array(counts), (e, most)))
    for name in ("choose_scale", "choose_limit"):
        spy(_passes, name, lambda values, *rest: (values.copy(), rest[:-1]))
    frame = pupils(n)
    call(frame, rng=1)
    first, recorded = seen.copy(), draws.copy()
    for student in [(1e9, -1e9, 1e9, True, 3), (0, 55, 45, True, 19), (100, 50, 50, False, 0)]:
        seen.clear()
        replay.extend(recorded)
        call(pd.concat([frame, pd.DataFrame([student], columns=frame.columns)]), rng=2)
        for (name, before, settings_before), (_, after, same) in zip(first, seen, strict=True):
            assert settings_before == same
            if name == "add_geometric":
                assert np.abs(after - before).sum() <= same[1]
            else:  # The other students' values stay as they were.
                assert len(after) - len(before) in (0, 1)
                np.testing.assert_allclose(after[: len(before)], before, rtol=0, atol=1e-12)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_with_three_rows_for_each_student_the_passes_spend_a_third(call):
    frame = pupils(900).assign(id=np.arange(900) // 3)
    third = call(frame, epsilon=1.0, rng=1)
    with mock.patch("dputil.core.intake.keep_at_most", return_value=slice(None)):  # Draws nothing.
        whole = call(frame, epsilon=3.0, student="id", max_rows=3, rng=1)
    assert whole.students == third.students != 900


def test_a_frame_that_is_too_large_is_refused_without_its_size(monkeypatch):
    monkeypatch.setattr(_design, "MAX_ENTRIES", 100)
    messages = set()
    for n in (50, 51):
        with pytest.raises(ValueError, match="numbers in memory") as error:
            CALLS["plain"](pupils(n))
        messages.add(str(error.value))
    assert len(messages) == 1


def half_the_noise(counts, epsilon, rng, sensitivity=1):
    return noise.add_geometric(counts, 2 * epsilon, rng, sensitivity)


def audit(mechanism, data, neighbor, trials):
    rng = np.random.default_rng(0)
    return epsilon_from_outputs(
        *([mechanism(d, rng) for _ in range(trials)] for d in (data, neighbor))
    )


@pytest.mark.parametrize("name", ["spread", "within", "triangle"])
@pytest.mark.parametrize("bug", [False, True])
def test_an_audit_passes_each_sum_and_catches_half_the_noise(name, bug, monkeypatch):
    if bug:
        monkeypatch.setattr(_sums, "add_geometric", half_the_noise)
    sign = -1 if name == "within" else 1
    x = np.array([[9.0, 0, 9]] * 200 + [[9.0 * sign, 0, 9 * sign]])
    if name != "within":
        x[:, 2] = 0
    sides = [TOTALS[name](x[:n], np.zeros(n, dtype=int)) for n in (200, 201)]
    rng = np.random.default_rng(0)
    bound = audit(lambda totals, _: totals.release(1.0, rng)[0][0], *sides, 2000)
    assert (bound > 1) == bug


@pytest.mark.parametrize("bug", [False, True])
def test_an_audit_of_the_chi_square_test(bug, monkeypatch):
    monkeypatch.setattr(chi_squared, "_SIMULATIONS", 1)
    if bug:
        monkeypatch.setattr(chi_squared, "add_geometric", half_the_noise)
    frame, columns = pd.DataFrame({"a": [0, 1, 0], "b": [0, 1, 0]}), {"a": [0, 1], "b": [0, 1]}

    def cell(data, rng):
        return stats.chi_square(data, columns, 1.0, rng=rng).counts.iat[0, 0]

    assert (audit(cell, frame, frame[:2], 500) > 1) == bug


@pytest.mark.parametrize("bug", [False, True])
@pytest.mark.parametrize(
    "release",
    [
        lambda f, rng: stats.regression(
            f, "y", {"y": (0, 1), "x": (0, 1)}, rng=rng
        ).coefficients.iat[0, 0],
        lambda f, rng: stats.covariance(f, {"y": (0, 1), "x": (0, 1)}, rng=rng).students,
    ],
    ids=["regression", "covariance"],
)
def test_an_audit_of_a_whole_call_catches_a_sensitivity_left_out(release, bug, monkeypatch):
    if bug:
        monkeypatch.setattr(_sums, "add_geometric", lambda *a: noise.add_geometric(*a[:3]))
    frame = pd.DataFrame({"y": [0.0, 1.0, 1.0] * 5, "x": [0.0, 0.5, 0.0] * 5})
    bound = audit(release, frame, frame[1:], 100)
    assert (bound > 1) == bug
