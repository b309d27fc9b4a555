# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 5. Tables about many things
#
# A district wants to see how study time, going out, home internet and failing go together. It has
# promised never to hold a student's whole record. You will collect small tables instead, make them
# agree, join them into larger ones, and find out what the joining can and can't know.
#
# Read lesson 9, *Maximum entropy*, and lesson 10, *CALM*, first. Allow about four hours.
#
# The records are those of 649 Portuguese students (Cortez and Silva 2008, CC BY 4.0). Each
# attribute is coded 0, 1, 2, … from a public list. A table is a NumPy array with one axis for each
# attribute, so `ab[i, j]` is the share of students with $A = i$ and $B = j$. Write the methods
# yourself, without `dputil.marginals`.

# %% tags=["setup"]
# The builder puts the book's set-up cell here.

# %% tags=["checks"]
# The builder puts the public checks here. These lines only let the source run by itself.
# ruff: noqa: F811
from tools.assignments import checks

FORMAT = 4
ELECTIVES = {16: [10]}  # the questions that need each elective


def passes(*questions):
    return True


# %%
import itertools

import numpy as np
import pandas as pd

from dputil import datasets

MY_SEED = 0  # change this to a whole number of your own, and then keep it

students = datasets.load_portuguese_grades()
attributes = {
    "failed": students["g3"] < 10,
    "failed at first": students["g1"] < 10,
    "studies": students["studytime"] >= 3,
    "goes out": students["goout"] >= 4,
    "internet": students["internet"] == "yes",
    "urban": students["address"] == "U",
}
names = list(attributes)
records = np.column_stack(list(attributes.values())).astype(int)
print(f"{len(students)} students, from {students.attrs['source']} data")


# %% [markdown]
# ## Joining tables
#
# ### Question 1: A marginal (2 points)
#
# `records` has a row for each student and a column for each attribute, and `sizes[j]` is the number
# of categories of attribute `j`. Write `marginal`, the table of shares for the attributes in the
# list `view`, with its axes in that order. Its shape comes from `sizes`, never from the data.


# %% [markdown] tags=["hints"]
# - Start from an array of zeros whose shape you take from `sizes`, in the order of `view`.
# - Each student adds 1 to one cell. A loop will do, or `np.add.at`.


# %% tags=["solution"]
def marginal(records, sizes, view):
    """Return the table of shares, with one axis for each attribute in view."""
    table = np.zeros([sizes[j] for j in view])
    np.add.at(table, tuple(records[:, view].T), 1)
    return table / len(records)


# %% tags=["public"]
def test_a_plain_view(marginal):
    """Four records, and the view [0, 1].

    Each cell is a share of all the students.
    """
    records = np.array([[0, 0], [0, 1], [0, 1], [1, 1]])
    checks.close(marginal(records, [2, 2], [0, 1]), [[0.25, 0.5], [0, 0.25]])


def test_marginal_example(marginal):
    """Four records, the view [1, 0], and a category that nobody has.

    The axes follow the order of view, and the cells are shares.
    """
    records = np.array([[0, 0], [0, 1], [0, 1], [1, 1]])
    checks.close(marginal(records, [2, 3], [1, 0]), [[0.25, 0], [0.5, 0.25], [0, 0]])


# %% tags=["hidden"]
def inspect_marginal(marginal, records, sizes, view):
    counts = np.histogramdd(records[:, view], [np.arange(sizes[j] + 1) for j in view])[0]
    checks.close(marginal(records.copy(), sizes, view), counts / len(records))


@checks.part("the shares", 1)
def test_marginal_in_order(marginal):
    """Views in rising order, in which every category occurs.

    Each cell is a share of all the students.
    """
    records = checks.data()[["g1", "g2", "g3"]].to_numpy() % [2, 3, 4]
    for view in ([0, 2], [1], [0, 1, 2]):
        inspect_marginal(marginal, records, [2, 3, 4], view)


@checks.part("any order, and empty categories", 1)
def test_marginal_on_data(marginal):
    """Views in any order, with categories that nobody has.

    The axes follow the order of view.
    """
    records = checks.data()[["medu", "failures", "studytime"]].to_numpy()
    for view in ([2, 0], [1], [1, 2, 0]):
        inspect_marginal(marginal, records, [5, 6, 5], view)


# %% [markdown]
# ### Question 2: Two tables that share an attribute (2 points)
#
# Given `ab` and `bc`, the joint table with the greatest entropy needs no solver. It makes $A$ and
# $C$ independent once $B$ is known. Write `join`. A category of $B$ may have no students.


# %% [markdown] tags=["hints"]
# - Share out the students in `ab[i, j]` among the values of $C$, as all the students with $B = j$
#   are shared out.
# - Where nobody has $B = j$, the cells are 0. Take care not to divide by 0 there.


# %% tags=["solution"]
def join(ab, bc):
    """Return the maximum-entropy table, with the axes A, B, C."""
    b = bc.sum(axis=1, keepdims=True)
    c_given_b = bc / np.where(b > 0, b, 1)
    return ab[:, :, None] * c_given_b


# %% tags=["public"]
UNTESTED = "a category of B with no students"


def test_join_example(join):
    """Two tables of two rows and two columns.

    Share out each cell of ab by the shares of C within its category of B.
    """
    ab, bc = np.array([[0.4, 0.1], [0.1, 0.4]]), np.array([[0.25, 0.25], [0.5, 0.0]])
    checks.close(join(ab, bc), [[[0.2, 0.2], [0.1, 0]], [[0.05, 0.05], [0.4, 0]]], atol=1e-4)


# %% tags=["hidden"]
def inspect_join(join, extra):
    for columns in (["failures", "studytime", "medu"], ["medu", "traveltime", "failures"]):
        counts = np.histogramdd(checks.data()[columns].to_numpy(), [range(5), range(6), range(7)])[
            0
        ]
        true = (counts + extra) / (counts + extra).sum()
        ab, bc = true.sum(axis=2), true.sum(axis=0)
        with np.errstate(all="ignore"):
            expected = np.nan_to_num(np.einsum("ab,bc,b->abc", ab, bc, 1 / ab.sum(axis=0)))
            checks.close(join(ab, bc), expected, atol=1e-4)


@checks.part("the joint table", 1.5)
def test_join_full_tables(join):
    """Tables of unequal shapes, with no empty category.

    Share out each cell of ab by the shares of C within its category of B.
    """
    inspect_join(join, 1)


@checks.part("empty categories", 0.5)
def test_join_on_data(join):
    """Tables in which a category of B has no students.

    An empty category's cells stay empty.
    """
    inspect_join(join, 0)


# %% [markdown]
# ### Question 3: Three tables in a ring (3 points)
#
# With `ac` as well there is no such formula. Write `fit`, by iterative proportional fitting: start
# from equal cells, and rescale it to match `ab`, then `bc`, then `ac`, for 200 rounds. In the
# checks the tables agree and no cell is zero.


# %% [markdown] tags=["hints"]
# - To match `ab`, multiply each cell by the target for its $(i, j)$, divided by the table's
#   present total there.
# - Index a ratio with `None`, as in `ratio[:, None, :]`, to line it up with the three axes.


# %% tags=["solution"]
def fit(ab, bc, ac):
    """Return the maximum-entropy table, with the axes A, B, C."""
    joint = np.ones((*ab.shape, bc.shape[1]))
    for _ in range(200):
        joint *= (ab / joint.sum(axis=2))[:, :, None]
        joint *= (bc / joint.sum(axis=0))[None, :, :]
        joint *= (ac / joint.sum(axis=1))[:, None, :]
    return joint


# %% tags=["public"]
def test_fit_example(fit):
    """Three tables of two rows and two columns, in each of which the attributes agree.

    Rescale to all three tables, in every round.
    """
    true = np.array([[[4, 1], [1, 1]], [[1, 1], [1, 4]]]) / 14
    checks.close(fit(true.sum(2), true.sum(0), true.sum(1)), true, atol=1e-4)


# %% tags=["hidden"]
def test_fit_on_data(fit):
    """Tables of unequal shapes, for attributes that are closely related.

    Rescale to all three tables, in every round.
    """
    records = checks.data()[["g1", "g2", "g3"]].to_numpy()
    edges = [[0, 10, 21], [0, 10, 14, 21], [0, 10, 12, 14, 21]]
    counts = np.histogramdd(records, edges)[0] + 5
    # A product of pairwise factors is the maximum-entropy table for its own pairwise marginals.
    true = np.einsum("ab,bc,ac->abc", counts.sum(2), counts.sum(0), counts.sum(1)) ** 0.7
    true /= true.sum()
    checks.close(fit(true.sum(2), true.sum(0), true.sum(1)), true, atol=1e-4)


# %% [markdown]
# ### Question 4: Attack two exact tables (3 points)
#
# Maximum entropy is a guess. An attacker wants certainty. A school publishes `ab` and `bc` as exact
# *counts*. Write `cell_bounds`, the least and the greatest count that each cell of the three-way
# table could have.
#
# Think of one category of $B$. If it has 10 students, of whom 8 have $A = i$ and 7 have $C = k$,
# how many must have both?


# %% [markdown] tags=["hints"]
# - A cell can't hold more than either of the two counts that include it.
# - For the least, put as many as you can of those with $A = i$ into the *other* values of $C$. A
#   count is never below 0.


# %% tags=["solution"]
def cell_bounds(ab, bc):
    """Return two arrays with the axes A, B, C: the least counts and the greatest."""
    first, second, b = ab[:, :, None], bc[None, :, :], ab.sum(axis=0)[None, :, None]
    return np.maximum(first + second - b, 0), np.minimum(first, second)


# %% tags=["public"]
def test_bounds_example(cell_bounds):
    """The question's 10 students, and 6 more in a second category of B.

    Work within one category of B at a time, and allow no negative count.
    """
    bounds = cell_bounds(np.array([[8, 1], [2, 5]]), np.array([[7, 3], [2, 4]]))
    checks.close(checks.numbers(bounds, (2, 2, 2, 2))[:, 0, :, 0], [[5, 0], [7, 1]])


# %% tags=["hidden"]
def inspect_bounds(cell_bounds, side):
    for grade in ("g3", "g1"):
        records = checks.data()[["failures", "studytime", grade]].to_numpy()
        true = np.histogramdd(records, [[0, 1, 2, 9], range(1, 6), [0, 10, 21]])[0].astype(int)
        ab, bc, b = true.sum(axis=2), true.sum(axis=0), true.sum(axis=(0, 2))
        expected = np.zeros((2, *true.shape))
        for i, j, k in np.ndindex(true.shape):
            expected[:, i, j, k] = max(0, ab[i, j] + bc[j, k] - b[j]), min(ab[i, j], bc[j, k])
        found = checks.numbers(cell_bounds(ab, bc), expected.shape)
        checks.close(found[side], expected[side], atol=1e-4)


@checks.part("the least counts", 2)
def test_the_least_counts(cell_bounds):
    """Real counts, in tables of unequal shapes.

    Work within one category of B at a time, and allow no negative count.
    """
    inspect_bounds(cell_bounds, 0)


@checks.part("the greatest counts", 1)
def test_the_greatest_counts(cell_bounds):
    """Real counts, in tables of unequal shapes.

    A cell is part of one count in each table.
    """
    inspect_bounds(cell_bounds, 1)


# %% [markdown]
# Your seed picks a middle attribute $B$. We join "failed" and "failed at first" through it, with no
# noise at all. The error is the *total variation distance*: half the sum of the cells' absolute
# errors.

# %%
if passes("q1"):
    rng = np.random.default_rng(MY_SEED)
    middle = int(rng.integers(2, 6))
    sample = rng.permutation(records)[:500]
    true = np.asarray(marginal(sample, [2] * 6, [0, middle, 1]))
    ab, bc, ac = true.sum(axis=2), true.sum(axis=0), true.sum(axis=1)
    print(f"B is {names[middle]!r}. In truth, {500 * ac[1, 1]:.0f} failed both times.")
    estimates = {}
    if passes("q2"):
        estimates["two tables"] = join(ab, bc)
    if passes("q3"):
        estimates["three tables"] = fit(ab, bc, ac)
    for label, table in estimates.items():
        both = 500 * np.asarray(table)[1, :, 1].sum()
        print(
            f"From {label}: error {abs(table - true).sum() / 2:.3f}; failed both times: {both:.0f}"
        )
    if passes("q4"):
        bounds = cell_bounds(np.rint(500 * ab).astype(int), np.rint(500 * bc).astype(int))
        low, high = (np.asarray(bound)[1, :, 1].sum() for bound in bounds)
        print(f"Two tables allow anything from {low:.0f} to {high:.0f}.")


# %% [markdown]
# ### Question 5: An error without noise (4 points)
#
# Compare your two estimates of the number who failed both times. Where does the gap come from, and
# would more students or a larger ε close it? What does it tell you about choosing views? Write
# about 100 words.

# %% [markdown] tags=["hints"]
# - What does question 2's table assume about failing at first and failing in the end?
# - This cell adds no noise. So what could a larger ε change?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: quotes both estimates beside the truth; traces the gap to the
# assumed independence given $B$, which the wide bounds show the tables can't test; says that
# neither more students nor a larger ε helps; concludes that related attributes must share a view,
# chosen from public knowledge. (On stand-in data the gap may be small: credit an answer that says
# so and explains why.)

# %% [markdown]
# ## Collecting them privately
#
# From here on the model is local. The privacy unit is a student, and a report must be ε-private
# between any two whole records. The attributes, their categories and the views are public.
#
# ### Question 6: Choose the views (3 points)
#
# A view is a set of attributes that some students report on together. Every pair of attributes
# should meet in some view. Write `choose_views` for `d` attributes, numbered from 0, and views of
# `size` attributes. A view covers $\binom{\text{size}}{2}$ pairs. Use at most twice the number of
# views that would do if no pair were ever covered twice. Adding, each time, the view that covers
# the most new pairs is good enough.


# %% [markdown] tags=["hints"]
# - Keep a set of the pairs that have not met yet.
# - `itertools.combinations` lists both the possible views and the pairs inside a view.


# %% tags=["solution"]
def choose_views(d, size):
    """Return a list of views, each a tuple of attributes, that covers every pair."""
    missing, views = set(itertools.combinations(range(d), 2)), []
    while missing:
        best = max(
            itertools.combinations(range(d), size),
            key=lambda view: len(missing.intersection(itertools.combinations(view, 2))),
        )
        views.append(best)
        missing -= set(itertools.combinations(best, 2))
    return views


# %% tags=["public"]
def inspect_views(choose_views, d, size, few=True):
    views = [list(view) for view in checks.returned(choose_views(d, size))]
    valid = all(len(set(view) & set(range(d))) == len(view) == size for view in views)
    assert valid, "a bad view: each needs `size` different attributes, all below d"
    met = {(a, b) for view in views for a in view for b in view if a < b}
    assert len(met) == d * (d - 1) // 2, "a pair is missed: every pair must meet in some view"
    limit = 2 * d * (d - 1) / (size * (size - 1))
    assert not few or len(views) <= limit, "too many views: add the one with the most new pairs"


def test_views_example(choose_views):
    """Seven attributes, in views of three."""
    inspect_views(choose_views, 7, 3)


# %% tags=["hidden"]
@checks.part("using few views", 2)
def test_more_attributes(choose_views):
    """Several numbers of attributes, and several sizes of view."""
    for d, size in ((4, 2), (9, 3), (11, 4)):
        inspect_views(choose_views, d, size)


@checks.part("covering every pair", 1)
def test_every_pair_meets(choose_views):
    """Several numbers of attributes, and several sizes of view."""
    for d, size in ((4, 2), (9, 3), (8, 4)):
        inspect_views(choose_views, d, size, few=False)


# %% [markdown]
# ### Question 7: Find the bug (3 points)
#
# `cells[i, v]` is the cell, from 0 to $L-1$, that student `i` falls in for view `v`. Each student
# reports on one view, by randomized response. Most students are in cell 0 of most views, so a
# colleague has each phone choose the view in which it has "the most to say". The reported cell is
# ε-private, but the report as a whole is not. Repair it, so that each view gets about the same
# number of students.


# %% [markdown] tags=["hints"]
# - The server sees two things from each student. Which of them has had no noise?
# - Could the server work out anything about a record from the view alone?


# %% tags=["starter"]
def collect(cells, L, epsilon, rng):
    """Return two arrays: the view that each student reports on, and the reported cell."""
    n, m = cells.shape
    view = cells.argmax(axis=1)
    true = cells[np.arange(n), view]
    truthful = rng.random(n) < np.exp(epsilon) / (np.exp(epsilon) + L - 1)
    return view, np.where(truthful, true, (true + rng.integers(1, L, n)) % L)


# %% tags=["solution"]
def collect(cells, L, epsilon, rng):
    """Return two arrays: the view that each student reports on, and the reported cell."""
    n, m = cells.shape
    view = rng.integers(m, size=n)  # the server sees this, so it can't depend on the record
    true = cells[np.arange(n), view]
    truthful = rng.random(n) < np.exp(epsilon) / (np.exp(epsilon) + L - 1)
    return view, np.where(truthful, true, (true + rng.integers(1, L, n)) % L)


# %% tags=["public"]
UNTESTED = "equal groups that are still sorted by record"


LEAK = "the view gives the record away: some records choose a view too often"


def test_collect_example(collect):
    """4,000 students who are in cell 1 of one view and cell 0 of the other, at ε = ln 7."""
    result = collect(np.tile([1, 0], (4000, 1)), 4, np.log(7), checks.rng)
    views, reports = checks.numbers(result, (2, 4000))
    checks.frequency(views == 0, 0.5, "view 0 was chosen", 0.01, rare=LEAK, common=LEAK)
    checks.truthful(reports == 1 - views, 0.7, "the true cell was reported")
    checks.fresh(collect, np.tile([1, 0], (4000, 1)), 4, np.log(7))


# %% tags=["hidden"]
def test_the_view_ignores_the_record(collect):
    """Real records, and groups in which every record is the same."""
    real = checks.data()[["failures", "studytime", "traveltime"]].to_numpy()[:600] % 4
    for cells in (real, np.tile([0, 0, 3], (600, 1)), np.tile([2, 1, 0], (600, 1))):
        checks.fresh(collect, cells, 4, 2.0)
        results = checks.draws(collect, cells, 4, 2.0, shape=(2, 600), runs=10).astype(int)
        views, reports = results[:, 0], results[:, 1]
        for view in range(3):
            checks.frequency(views == view, 1 / 3, "it was chosen", 0.01, rare=LEAK, common=LEAK)
        true = reports == cells[np.arange(600), views]
        checks.truthful(true, np.e**2 / (np.e**2 + 3), "the true cell was reported")


def test_the_groups_are_not_sorted_by_record(collect):
    """Two kinds of record, mixed."""
    busy = np.random.default_rng(0).random(600) < 0.5
    cells = np.where(busy[:, None], [0, 0, 3], [2, 1, 0])
    views = checks.draws(collect, cells, 4, 2.0, shape=(2, 600), runs=5)[:, 0]
    for view in range(3):
        # The slack allows groups that are dealt in turn, and so are the same on every call.
        chosen = views[:, busy] == view
        checks.frequency(chosen, 1 / 3, "one record got it", 0.1, rare=LEAK, common=LEAK)


# %% [markdown]
# ### Question 8: Make two tables agree (3 points)
#
# Noisy tables `ab` and `bc` disagree about $B$. Suppose that every cell has independent noise of
# the same variance. Then a total over more cells is noisier, and deserves less weight. Write
# `reconcile`. Estimate $B$'s marginal by the weighted average with the least variance, and move
# each table to it by sharing each difference equally among the cells concerned.


# %% [markdown] tags=["hints"]
# - A total over $m$ cells has $m$ times the variance of one. Weigh each total by one over its
#   variance.
# - In `ab`, the cells with $B = j$ are a column. In `bc` they are a row.


# %% tags=["solution"]
def reconcile(ab, bc):
    """Return the adjusted ab and bc, which have the same marginal for B."""
    a, c = ab.shape[0], bc.shape[1]
    first, second = ab.sum(axis=0), bc.sum(axis=1)
    b = (first / a + second / c) / (1 / a + 1 / c)
    return ab + (b - first) / a, bc + (b - second)[:, None] / c


# %% tags=["public"]
def test_reconcile_example(reconcile):
    """Tables in which A has one category and C has three.

    A total over more cells gets less weight.
    """
    ab, bc = np.array([[0.7, 0.3]]), np.array([[0.1, 0.1, 0.1], [0.3, 0.2, 0.2]])
    new_ab, new_bc = checks.returned(reconcile(ab, bc))
    checks.close(new_ab, [[0.6, 0.4]])
    checks.close(new_bc, [[0.2, 0.2, 0.2], [0.2, 0.1, 0.1]])


# %% tags=["hidden"]
def inspect_reconciled(reconcile, last):
    frame = checks.data()
    for error in (0.1, -0.03):
        ab = pd.crosstab(frame["sex"], frame["guardian"], normalize=True).to_numpy()
        ab = ab + [error, -error, 0]
        bc = pd.crosstab(frame["guardian"], frame[last], normalize=True).to_numpy()
        step = (ab.sum(axis=0) - bc.sum(axis=1)) / (len(ab) + bc.shape[1])
        new_ab, new_bc = checks.returned(reconcile(ab.copy(), bc.copy()))
        checks.close(new_ab, ab - step)
        checks.close(new_bc, bc + step[:, None])


@checks.part("moving the tables", 1.5)
def test_reconcile_equal_tables(reconcile):
    """Tables with as many categories of A as of C.

    Share each difference equally among its cells.
    """
    inspect_reconciled(reconcile, "school")


@checks.part("the weights", 1.5)
def test_reconcile_unequal_tables(reconcile):
    """Tables with more categories of C than of A.

    A total over more cells gets less weight.
    """
    inspect_reconciled(reconcile, "mjob")


# %% [markdown]
# ### Question 9: No negative shares (3 points)
#
# Noisy shares can be negative. The closest valid table, in squared error, comes from subtracting
# one number $t$ from every cell and then replacing negative cells by 0, with $t$ (which may be
# negative) such that the result adds up to 1. Write `project`, for a table of any shape. You can
# find $t$ by sorting or by bisection.


# %% [markdown] tags=["hints"]
# - As $t$ rises, the total of the result can only fall.
# - For bisection, start from a $t$ that is surely too low and one that is surely too high. Try the
#   middle, keep the half that holds the answer, and repeat. Is 0 always too low?


# %% tags=["solution"]
def project(table):
    """Return the closest table whose cells are at least 0 and add up to 1."""
    ordered = np.sort(table, axis=None)[::-1]
    t = np.max((np.cumsum(ordered) - 1) / np.arange(1, table.size + 1))
    return np.maximum(table - t, 0)


# %% tags=["public"]
def test_project_example(project):
    """Three shares that add up to too much, and three that add up to too little.

    Subtract one number from every cell, and don't rescale.
    """
    checks.close(project(np.array([0.8, 0.4, -0.2])), [0.7, 0.3, 0], atol=1e-4)
    checks.close(project(np.array([0.5, 0.3, -0.4])), [0.6, 0.4, 0], atol=1e-4)


# %% tags=["hidden"]
def inspect_projection(project, shift):
    from scipy.optimize import brentq

    frame = checks.data()
    true = pd.crosstab(frame["mjob"], frame["reason"], normalize=True).to_numpy()
    for seed in (0, 1):
        noisy = true + np.random.default_rng(seed).normal(shift, 0.1, true.shape)
        t = brentq(lambda t, noisy=noisy: np.maximum(noisy - t, 0).sum() - 1, -5, 5)
        checks.close(project(noisy.copy()), np.maximum(noisy - t, 0), atol=1e-4)


@checks.part("tables that add up to too much", 2)
def test_project_too_much(project):
    """Two-way tables whose positive cells add up to more than one.

    Subtract one number from every cell, and don't rescale.
    """
    inspect_projection(project, 0.03)


@checks.part("tables that add up to too little", 1)
def test_project_too_little(project):
    """Two-way tables whose positive cells add up to less than one.

    The number that you subtract may be negative.
    """
    inspect_projection(project, -0.2)


# %% [markdown]
# ### Question 10: Plan the survey (2 points)
#
# With $n$ students shared equally among $m$ views of $L$ cells, the variance that randomized
# response adds to the estimated share of an empty cell is
#
# $$\frac{m}{n}\cdot\frac{L - 2 + e^\varepsilon}{(e^\varepsilon - 1)^2}.$$
#
# *Optimized unary encoding*, a more accurate form of lesson 8's row of bits, has $4e^\varepsilon$
# in place of $L - 2 + e^\varepsilon$. Write `cohort_needed`, the smallest whole $n$ at which the
# better of the two has a standard deviation of at most `target`.


# %% [markdown] tags=["hints"]
# - Set the variance equal to the square of `target`, and solve for $n$.
# - Do so for both methods. Round up, since students come whole.


# %% tags=["solution"]
def cohort_needed(m, L, epsilon, target):
    """Return the smallest number of students that meets the target."""
    e = np.exp(epsilon)
    return int(np.ceil(m * min(L - 2 + e, 4 * e) / (e - 1) ** 2 / target**2))


# %% tags=["public"]
def test_cohort_example(cohort_needed):
    """Two views at ε = 1 with a target of 0.05, for 4 cells and for 32.

    Take the better of the two methods, and round up.
    """
    checks.close(cohort_needed(2, 4, 1.0, 0.05), 1279)
    checks.close(cohort_needed(2, 32, 1.0, 0.05), 2947)


# %% tags=["hidden"]
@checks.part("views with few cells", 1)
def test_cohort_for_few_cells(cohort_needed):
    """Small views, where randomized response is better.

    Remember the number of views, and round up.
    """
    for m, L, epsilon, target in ((6, 8, 2.0, 0.02), (3, 4, 0.5, 0.03)):
        n = np.ceil(m * (L - 2 + np.exp(epsilon)) / (np.expm1(epsilon) * target) ** 2)
        checks.close(cohort_needed(m, L, epsilon, target), n, rtol=0)


@checks.part("views with many cells", 1)
def test_cohort_for_many_cells(cohort_needed):
    """Large views, where unary encoding is better.

    Take the better of the two methods, and round up.
    """
    for m, L, epsilon, target in ((3, 64, 1.0, 0.01), (15, 16, 0.5, 0.03)):
        n = np.ceil(m * 4 * np.exp(epsilon) / (np.expm1(epsilon) * target) ** 2)
        checks.close(cohort_needed(m, L, epsilon, target), n, rtol=0)


# %%
if passes("q10"):
    needed = cohort_needed(3, 4, 1.0, 0.02)
    print(f"With 3 views of 4 cells at ε = 1, a target of 0.02 needs {needed:,} students.")

# %% [markdown]
# ## The whole survey
#
# Now run your pieces end to end, for your seed's middle attribute. Larger districts are invented by
# drawing records with replacement. Each student reports on one of the three pairs. Each entry is
# the mean error of the three-way table over 20 surveys. The noise in these reports only roughly
# meets question 8's assumption, and `project` can leave the tables slightly at odds. So the fit is
# approximate, and must stop after its 200 rounds.

# %%
if passes("q1", "q3", "q7", "q8", "q9"):
    rng = np.random.default_rng(MY_SEED)
    triple = records[:, [0, int(rng.integers(2, 6)), 1]]
    true = np.asarray(marginal(triple, [2, 2, 2], [0, 1, 2]))

    def survey_error(n, epsilon):
        a, b, c = rng.choice(triple, n).T
        cells = np.column_stack([2 * a + b, 2 * b + c, 2 * a + c])
        view, report = np.asarray(collect(cells, 4, epsilon, rng), dtype=int)
        q = 1 / (np.exp(epsilon) + 3)
        seen = [np.bincount(report[view == v], minlength=4) / np.sum(view == v) for v in range(3)]
        ab, bc, ac = [(share.reshape(2, 2) - q) / (1 - 4 * q) for share in seen]
        ab, bc = reconcile(ab, bc)
        ba, ac = reconcile(ab.T, ac)
        bc, ca = reconcile(bc, ac.T)
        tables = [np.asarray(project(table)) + 1e-9 for table in (ba.T, bc, ca.T)]
        return abs(fit(*tables) - true).sum() / 2

    table = {
        f"ε = {epsilon}": {
            n: np.mean([survey_error(n, epsilon) for _ in range(20)])
            for n in (150, 649, 5_000, 40_000)
        }
        for epsilon in (0.5, 1.0, 2.0, 4.0)
    }
    print(pd.DataFrame(table).rename_axis("students").round(3))
    print(f"Guessing equal shares has an error of {abs(true - 1 / 8).sum() / 2:.3f}.")

# %% [markdown]
# ### Question 11: Is it worth doing? (4 points)
#
# The district has 5,000 students, and one of its schools has 649. For each, choose and defend an ε
# from your table, or advise against the survey. Say what error you think is tolerable, and why.
# Write about 150 words.

# %% [markdown] tags=["hints"]
# - Decide first what the table is for. How small a group must it still show?
# - Compare each entry with the error of guessing equal shares.

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: sets a tolerable error by a purpose, such as seeing a group
# that holds a tenth of the students; picks an ε for the district from their table; sees that the
# school needs a much larger ε for the same error, and says what that ε allows; offers a way out,
# such as fewer attributes, joining the district's survey, or the central model.
