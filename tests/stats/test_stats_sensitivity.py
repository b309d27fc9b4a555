"""The proofs behind regression, the χ² test and the covariance matrix, and audits of all three."""

import itertools
from unittest import mock

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import log_softmax

from dputil import stats
from dputil.audit import epsilon_from_outputs
from dputil.core import noise
from dputil.core.intake import Rules
from dputil.stats import _design, _outliers, _rows, _scales, _school_effects, _sums, chi_squared

ENTRIES = st.sampled_from([0.0, 1.0, -1.0, 1e9]) | st.floats(-3, 3)
TOTALS = {
    "sums": lambda x, schools: _sums.sums(x, 1.5),
    "spread": lambda x, schools: _sums.sums(x, 1.5, schools).spread(),
    "products": lambda x, schools: _sums.products(x[:, :2], x[:, 2:], (1, 2)),
    "triangle": lambda x, schools: _sums.triangle(x, 1.5),
    "with spread": lambda x, schools: _sums.sums(x, 1.5, schools).with_spread(),
    "within": lambda x, schools: _sums.within(x[:, :2], x[:, 2:], schools),
    "within, spread": lambda x, schools: _sums.within(x, x[:, 2:], schools).with_spread(),
    "within, in all": lambda x, schools: _sums.within(x, x, schools).only([2]).or_in_all(1),
}


def moved(totals, x, schools):
    """How far the last student moves the totals, as a share of their sensitivity."""
    after, before = totals(x, schools), totals(x[:-1], schools[:-1])
    assert (after.sensitivity, after.step) == (before.sensitivity, before.step)
    moves = np.abs(after.rows.sum(axis=0) - before.rows.sum(axis=0))
    return (moves.max() if after.each else moves.sum()) / after.sensitivity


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
    arrays(float, 5, elements=st.floats(0, 1)),
)
def test_a_students_terms_and_mark_fit_in_the_limit_and_the_mark_covers_the_rest(
    terms, weights, limit, spare
):
    pulls = np.abs(terms).max(axis=1) / 40
    lost = spare * (1 - pulls)
    kept, marks = np.hsplit(_outliers.with_marks(terms, pulls, weights, limit, lost), [3])
    assert (np.abs(kept).sum(axis=1) + marks[:, 0] <= limit * (1 + 1e-9)).all()
    assert (np.abs(terms - kept) + 40 * lost[:, None] <= 40 * marks / limit + 1e-9).all()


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


def test_rounding_at_a_bound_does_not_move_the_products_within_schools():
    """A matrix product's last bit depends on the row's place, which another student can change."""
    x = np.array([[0.0, 0], [0.5, 1], [1, 1]] * 20)
    exact, lower = (_sums.within(v, v, None).rows for v in (x, np.nextafter(x, 0)))
    assert np.array_equal(exact, lower)


@pytest.mark.parametrize("levels", [3, 12])
def test_the_worst_student_stays_within_the_school_effects_square(levels):
    """She differs from all her schoolmates in every column, and in two of the categories."""
    columns = {"y": (0, 1), "x": (0, 1), "kind": list(range(levels)), "school": [0, 1]}
    frame = pd.DataFrame([(0, 0, 1, 0)] * 500 + [(1, 1, 2, 0)], columns=list(columns))
    rng, released = np.random.default_rng(0), _sums.Totals.release

    def totals(rows, _):
        design, _ = _design.read_design(rows, "y", columns, "school", Rules(), rng)
        with mock.patch.object(_sums.Totals, "release", autospec=True, side_effect=released) as spy:
            _school_effects.release_square(design, design.rows(), 1.0, rng)
        return spy.call_args.args[0]

    assert totals(frame, None).each == (levels == 3)
    assert 0.85 < moved(totals, frame, frame["school"]) <= 1


def pupils(n):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(50, 10, (n, 3)), columns=["y", "x", "z"])
    return frame.assign(rare=rng.random(n) < 0.02, school=rng.integers(20, size=n))


BOUNDS = dict.fromkeys("yxz", (0, 100))
COLUMNS = BOUNDS | {"rare": [False, True]}
BY_SCHOOL = COLUMNS | {"school": list(range(20))}
MANY_LEVELS = {name: BY_SCHOOL[name] for name in ("y", "rare", "school")}
CALLS = {
    "plain": lambda f, **o: stats.regression(f, "y", COLUMNS, **o),
    "focus": lambda f, **o: stats.regression(f, "y", COLUMNS, focus="x", **o),
    "unclipped": lambda f, **o: stats.regression(f, "y", COLUMNS, clip=False, **o),
    "clustered": lambda f, **o: stats.regression(f, "y", BY_SCHOOL, school="school", **o),
    "effects": lambda f, **o: stats.regression(
        f, "y", BY_SCHOOL, school="school", school_effects=True, **o
    ),
    "effects, focus": lambda f, **o: stats.regression(
        f, "y", BY_SCHOOL, school="school", school_effects=True, focus="x", **o
    ),
    "effects, many levels": lambda f, **o: stats.regression(
        f, "y", MANY_LEVELS, school="rare", school_effects=True, **o
    ),
    "set aside": lambda f, **o: stats.regression(f, "y", COLUMNS | {"rare": [0, 1, 2]}, **o),
    "covariance": lambda f, **o: stats.covariance(f, BOUNDS, **o),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("n", [0, 1, 300, 1000, 4000])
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
    spy(_sums, "add_cube", 1)
    spy(_scales, "choose_scale", -2)
    spy(_scales, "choose_limit", -2)
    first = call(pupils(n), epsilon=0.9, rng=1)
    assert sum(costs) == pytest.approx(0.9, rel=1e-12)
    assert min(costs) >= 0.9 * _sums.SMALLEST_SHARE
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

    for name in ("add_geometric", "add_cube"):
        spy(_sums, name, lambda counts, e, _, most=1: (np.array(counts), (e, most)))
    for name in ("choose_scale", "choose_limit"):
        spy(_scales, name, lambda values, *rest: (values.copy(), rest[:-1]))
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
            elif name == "add_cube":
                assert np.abs(after - before).max() <= same[1]
            else:  # The other students' values stay as they were.
                assert len(after) - len(before) in (0, 1)
                np.testing.assert_allclose(after[: len(before)], before, rtol=0, atol=1e-12)


@pytest.mark.parametrize("n", [300, 6000])
@pytest.mark.parametrize("clip", [True, False])
def test_a_pupil_with_all_her_years_loses_at_most_epsilon(n, clip, monkeypatch):
    """Replay the draws on a neighbor, and add up the most that each can tell of her."""
    seen, draws, replay = [], [], []

    def spy(module, name):
        real = getattr(module, name)

        def draw(*arguments, **options):
            seen.append((name, np.array(arguments[0]), *arguments[1:]))
            draws.append(replay.pop(0) if replay else real(*arguments, **options))
            return draws[-1]

        monkeypatch.setattr(module, name, draw)

    for where in (_sums, "add_geometric"), (_scales, "choose_scale"), (_scales, "choose_limit"):
        spy(*where)
    frame, options = pupils(n).assign(id=np.arange(n) // 3), {"student": "id", "max_rows": 3}
    CALLS["plain"](frame, rng=1, clip=clip, **options)
    first, recorded, losses = seen.copy(), draws.copy(), []
    for row in [(100, 0, 100, True, 3, -1), (0, 55, 45, False, 0, -1), (80, 70, 30, True, 0, -1)]:
        seen.clear()
        replay.extend(recorded)
        both = pd.concat([frame, pd.DataFrame([row] * 3, columns=frame.columns)])
        CALLS["plain"](both, rng=2, clip=clip, **options)
        loss = 0
        for (name, before, *rest), (_, after, *_) in zip(first, seen, strict=True):
            if name == "add_geometric":
                loss += rest[0] * np.abs(after - before).sum() / [*rest, 1][2]
            else:
                loss += rest[-2] * (len(after) - len(before))
        losses.append(loss)
    assert 0.6 < max(losses) <= 1 + 1e-9


@settings(max_examples=40, deadline=None)
@given(arrays(float, (7, 3), elements=st.floats(-5, 5).map(lambda v: round(v, 2) or 1)))
def test_no_student_within_the_bounds_passes_what_they_are_said_to_allow(recipes):
    columns = BOUNDS | {"rare": [False, True], "kind": list("abc")}
    values = [[0, 30, 100]] * 3 + [columns["rare"], columns["kind"]]
    frame = pd.DataFrame(itertools.product(*values), columns=list(columns))
    design, _ = _design.read_design(frame, "y", columns, None, Rules(), np.random.default_rng(0))
    numbers = design.rows() @ recipes
    np.testing.assert_allclose(
        _rows.span(design, recipes), [numbers.min(axis=0), numbers.max(axis=0)], atol=1e-9
    )
    assert np.abs(numbers).sum(axis=1).max() <= _rows.largest_size(design, recipes) + 1e-9
    worst = _rows.worst_terms(design, recipes, recipes[:, 0])
    assert (np.abs(numbers * numbers[:, :1]) <= worst + 1e-9).all()


@pytest.mark.parametrize("count", [1, 2, 5])
def test_cube_noise_has_the_chances_of_its_proof_and_they_fall_no_faster_than_epsilon(count):
    epsilon, r, rng = 0.4, np.arange(400), np.random.default_rng(0)
    sides = 2.0 * (r + count) + 1
    of_point = scipy.stats.nbinom(count + 1, 1 - np.exp(-epsilon / 2)).pmf(r) / sides**count
    chances = np.array([of_point[r + count >= k].sum() for k in range(200)])
    assert 0.9 * epsilon < np.log(chances[:-2] / chances[2:]).max() <= epsilon
    within = np.cumsum(chances * np.diff((2.0 * np.arange(200) + 1) ** count, prepend=0))
    drawn = np.array([noise.add_cube(np.zeros(count, int), epsilon, rng, 2) for _ in range(4000)])
    found = np.mean(np.abs(drawn).max(axis=1)[:, None] <= np.arange(200), axis=0)
    assert np.abs(found - within).max() < 0.03
    totals = _sums.Totals(np.zeros((1, count), dtype=int), 2**20, 1, each=True)
    noisy, stated = zip(*(totals.release(epsilon, rng) for _ in range(4000)), strict=True)
    assert np.std(noisy) == pytest.approx(stated[0], rel=0.05)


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


def half_the_cube(counts, epsilon, rng, sensitivity):
    return noise.add_cube(counts, 2 * epsilon, rng, sensitivity)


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
        monkeypatch.setattr(_sums, "add_cube", half_the_cube)
    sign = -1 if name == "within" else 1
    x = np.array([[9.0, 0, 9]] * 200 + [[9.0 * sign, 0, 9 * sign]])
    if name == "within":
        x[:, 1] = x[:, 0]  # She moves both sums as far as they go, so their total tells the most.
    else:
        x[:, 2] = 0
    told = slice(None if name == "within" else 1)
    sides = [TOTALS[name](x[:n], np.zeros(n, dtype=int)) for n in (200, 201)]
    rng = np.random.default_rng(0)
    bound = audit(lambda totals, _: totals.release(1.0, rng)[0][told].sum(), *sides, 2000)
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
