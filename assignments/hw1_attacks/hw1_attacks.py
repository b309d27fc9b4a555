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
# # Assignment 1. What a school gives away
#
# A school wants to be open about its results, and is proud of its precautions. It removes names,
# rounds averages, hides small numbers and refuses narrow questions. Its head asks you to test them
# before a curious student does. You will break each one.
#
# Read lesson 1, *Disclosure*, first. Allow about three hours.
#
# The data is the Portuguese grades of 649 students at two secondary schools (Cortez and Silva 2008,
# CC BY 4.0). A grade runs from 0 to 20, and 10 is a pass. These are real people, so report how
# often an attack works and never print a row. Try these attacks only on data that you may test.

# %% tags=["setup"]
# The builder puts the book's set-up cell here.

# %% tags=["checks"]
# The builder puts the public checks here. These lines only let the source run by itself.
# ruff: noqa: F811
from tools.assignments import checks

FORMAT = 4
ELECTIVES = {}  # the questions that need each elective


def passes(*questions):
    return True


# %%
import hashlib

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from dputil import datasets

MY_SEED = 0  # change this to a whole number of your own, and then keep it

students = datasets.load_portuguese_grades()
students["failed"] = students["g3"] < 10  # g1, g2 and g3 are the three terms' grades
print(f"{len(students)} students, from {students.attrs['source']} data")


# %% [markdown]
# ## "We removed the names"
#
# ### Question 1: Who stands out (2 points)
#
# A classmate knows your school, age and sex, and perhaps what your parents do. Write
# `share_unique`, which returns the share of the *rows* of a DataFrame that no other row matches on
# `columns`.


# %% [markdown] tags=["hints"]
# - Two rows are in one group if they agree on all of `columns`. You want the groups of size 1.
# - Look at `value_counts` or `duplicated`. Divide by the number of rows, not of groups.


# %% tags=["solution"]
def share_unique(frame, columns):
    """Return the share of rows, from 0 to 1, that are alone in their group."""
    return 1 - frame.duplicated(columns, keep=False).mean()


# %% tags=["public"]
def test_unique_example(share_unique):
    """Four students, of whom two share an age and a sex.

    Count the rows that have no match, and divide by the number of rows.
    """
    frame = pd.DataFrame({"age": [15, 15, 16, 16], "sex": ["F", "F", "F", "M"]})
    checks.close(share_unique(frame, ["age", "sex"]), 0.5)


# %% tags=["hidden"]
def test_unique_on_data(share_unique):
    """Real students, on one column and on several.

    Count the rows that have no match, and divide by the number of rows.
    """
    for columns in (["sex"], ["school", "age", "mjob"], ["age", "sex", "mjob", "fjob", "medu"]):
        frame = checks.data()
        expected = (frame.value_counts(columns) == 1).sum() / len(frame)
        checks.close(share_unique(frame, columns), expected)


# %% [markdown]
# ### Question 2: The school's repair (2 points)
#
# The school responds by making its file $k$-anonymous: it drops every student whose group, on
# `columns`, has fewer than $k$ members. Write `suppress`. Keep all the columns and the index.


# %% [markdown] tags=["hints"]
# - Give each row the size of its group, and then filter on that.
# - `groupby(...)[column].transform(...)` returns one value for each row.


# %% tags=["solution"]
def suppress(frame, columns, k):
    """Return the rows whose group has at least k members."""
    return frame[frame.groupby(columns)[columns[0]].transform("size") >= k]


# %% tags=["public"]
def inspect_kept(kept, index):
    assert isinstance(checks.returned(kept), pd.DataFrame), "wrong type: return a DataFrame"
    assert sorted(kept.index) == index, "wrong rows: keep the groups of k or more, on all columns"


def test_suppress_example(suppress):
    """Five students, grouped by age and sex, with k = 2."""
    frame = pd.DataFrame({"age": [15, 16, 15, 15, 16], "sex": ["F", "M", "M", "F", "F"]})
    inspect_kept(suppress(frame, ["age", "sex"], 2), [0, 3])


# %% tags=["hidden"]
def suppress_real(suppress, columns, k):
    frame = checks.data()
    keys = list(frame[columns].itertuples(index=False))
    expected = frame[[keys.count(key) >= k for key in keys]]
    kept = suppress(frame, columns, k)
    inspect_kept(kept, list(expected.index))
    assert set(expected.columns) <= set(kept.columns), "a column is missing: keep them all"


@checks.part("one column", 1)
def test_suppress_on_one_column(suppress):
    """Real students, grouped by one column."""
    for column in ("age", "mjob"):
        suppress_real(suppress, [column], int(checks.data()[column].value_counts().iloc[2]))


@checks.part("several columns", 1)
def test_suppress_on_data(suppress):
    """Real students, grouped by several columns."""
    for columns, k in ((["school", "age", "mjob"], 5), (["age", "fjob", "sex"], 3)):
        suppress_real(suppress, columns, k)


# %% [markdown]
# ### Question 3: Hidden in a crowd that all agree (2 points)
#
# Nobody needs to find your row if everyone in your group has the same secret. Write
# `share_exposed`, the share of rows whose group holds only one value of the column `secret`.


# %% [markdown] tags=["hints"]
# - Count the different values of `secret` in each group.
# - The share is of rows, so a large group counts for more than a small one.


# %% tags=["solution"]
def share_exposed(frame, columns, secret):
    """Return the share of rows, from 0 to 1, whose group has a single value of secret."""
    return (frame.groupby(columns)[secret].transform("nunique") == 1).mean()


# %% tags=["public"]
def test_exposed_example(share_exposed):
    """Three students of one age who all failed, and two of another who differ.

    The share is of rows, not of groups.
    """
    frame = pd.DataFrame({"age": [15, 15, 15, 16, 16], "failed": [True, True, True, True, False]})
    checks.close(share_exposed(frame, ["age"], "failed"), 0.6)


# %% tags=["hidden"]
def test_exposed_on_data(share_exposed):
    """Real students, with a secret of two values and one of more.

    The share is of rows, not of groups.
    """
    for columns, secret in ((["school", "age", "mjob"], "higher"), (["age", "fjob"], "failures")):
        frame = checks.data()
        groups = [group[secret] for _, group in frame.groupby(columns)]
        expected = sum(len(group) for group in groups if len(set(group)) == 1) / len(frame)
        checks.close(share_exposed(frame, columns, secret), expected)


# %% [markdown]
# Your seed picks a year group of 300 students, and the order in which an attacker learns about
# them.

# %%
ready = [question for question in ("q1", "q2", "q3") if passes(question)]
if "q1" in ready or "q2" in ready:
    rng = np.random.default_rng(MY_SEED)
    cohort = students.sample(300, random_state=rng)
    facts = ["school", "sex", "age", "address", "famsize", "mjob", "fjob"]
    facts = rng.permutation(facts).tolist()
    table = {}
    for count in range(1, len(facts) + 1):
        known = facts[:count]
        row = table[f"+ {known[-1]}"] = {}
        if "q1" in ready:
            row["unique"] = share_unique(cohort, known)
        if "q2" in ready:
            kept = suppress(cohort, known, 5)
            row["kept at k = 5"] = len(kept) / len(cohort)
            if "q3" in ready and len(kept):
                row["exposed among those"] = share_exposed(kept, known, "failed")
    print(pd.DataFrame(table).T.round(2))


# %% [markdown]
# ### Question 4: Was it worth it? (4 points)
#
# In your table, how many facts does it take to single out a tenth of the students? What does
# 5-anonymity cost at that point, and what does it still give away? Quote your numbers, in about 100
# words.

# %% [markdown] tags=["hints"]
# - Find the first row in which `unique` reaches 0.1, and read along it.
# - Which students does the school have to drop? And what do you know of a student in the last
#   column?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: reads the first row where `unique` reaches 0.1; gives the share
# of students dropped in that row; reads the last column as students whose pass or fail is known
# although their row can't be found; notes that those dropped are the unusual students, so the file
# that remains misdescribes the school (or that a pass, though less sensitive than a fail, is still
# a disclosure).

# %% [markdown]
# ### Question 5: Pseudonyms (2 points)
#
# For a research project the school replaces each student number with a *pseudonym*: its SHA-256
# hash, "which can't be reversed". A *hash* is a random-looking code, made by a public rule that
# always gives the same code for the same number.
#
# Student numbers are whole numbers from 10000 to 39999. Write `unmask`, which takes a list of
# pseudonyms and returns the student numbers in the same order.


# %% [markdown] tags=["hints"]
# - You can't run the hash backward. How many student numbers are there to run forward?
# - Build a dictionary from each pseudonym to its number.


# %%
def pseudonym(number):
    return hashlib.sha256(str(number).encode()).hexdigest()


# %% tags=["solution"]
def unmask(pseudonyms):
    """Return the list of student numbers behind the pseudonyms."""
    table = {hashlib.sha256(str(n).encode()).hexdigest(): n for n in range(10_000, 40_000)}
    return [table[each] for each in pseudonyms]


# %% tags=["public"]
UNTESTED = "the first and last student numbers"


def pseudonyms_of(numbers):
    import hashlib

    return [hashlib.sha256(b"%d" % number).hexdigest() for number in numbers]


def test_unmask_example(unmask):
    """The pseudonyms of 23456 and 12345.

    Keep the order of the pseudonyms.
    """
    checks.close(unmask(pseudonyms_of([23456, 12345])), [23456, 12345])


# %% tags=["hidden"]
@checks.part("finding the numbers, in order", 1.5)
def test_unmask_keeps_order(unmask):
    """Several pseudonyms, one of them twice.

    Keep the order of the pseudonyms, and any repeats.
    """
    for numbers in ([31_415, 27_182, 16_180, 27_182], [14_142]):
        checks.close(unmask(pseudonyms_of(numbers)), numbers)


@checks.part("the whole range", 0.5)
def test_unmask_the_ends(unmask):
    """Student numbers at the ends of the range.

    Both ends belong to the range.
    """
    for number in (10_000, 39_999):
        checks.close(unmask(pseudonyms_of([number])), [number])


# %% [markdown]
# ## "We only publish averages"
#
# ### Question 6: The live dashboard (2 points)
#
# While a teacher marks the exams, in alphabetical order, the course page shows the average so far.
# A student notes it down after each exam. Write `recover_grades`, which turns that array of running
# means into every grade.


# %% [markdown] tags=["hints"]
# - The mean of the first $k$ grades tells you their total.
# - Two totals in a row differ by one grade. The total before the first exam is 0.


# %% tags=["solution"]
def recover_grades(running_means):
    """Return the grades, in the order in which they were marked."""
    totals = running_means * np.arange(1, len(running_means) + 1)
    return np.round(np.diff(totals, prepend=0))


# %% tags=["public"]
def test_recover_example(recover_grades):
    """The running means 12, 10 and 12.

    Turn the means into totals before you subtract.
    """
    checks.close(recover_grades(np.array([12.0, 10.0, 12.0])), [12, 8, 16])


# %% tags=["hidden"]
def test_recover_on_data(recover_grades):
    """The running means of several hundred real grades.

    Turn the means into totals before you subtract.
    """
    for grades in np.split(checks.data()["g3"].to_numpy(), [100]):
        means = grades.cumsum() / np.arange(1, len(grades) + 1)
        checks.close(recover_grades(means), grades, rtol=1e-5, atol=1e-6)


# %% [markdown]
# ### Question 7: Rounding (3 points)
#
# The school now rounds the average to one decimal place. It shows `before` for a class of `n`. Then
# one student sits the exam late, and it shows `after`. Write `possible_grades`, which lists every
# whole grade from 0 to 20 that the late student might have. The class's total is a whole number
# too.
#
# The checks use no average that lies exactly halfway between two roundings.


# %% [markdown] tags=["hints"]
# - First list every whole total that rounds to `before`. There may be more than one.
# - A grade is possible if, added to any of those totals, it gives a mean that rounds to `after`.


# %% tags=["solution"]
def possible_grades(before, after, n):
    """Return the sorted list of grades that fit both rounded averages."""
    totals = [total for total in range(20 * n + 1) if abs(total / n - before) < 0.05]
    return [
        grade
        for grade in range(21)
        if any(abs((total + grade) / (n + 1) - after) < 0.05 for total in totals)
    ]


# %% tags=["public"]
UNTESTED = "the lowest and highest grades"


def inspect_grades(found, expected):
    found = checks.numbers(found).tolist()
    if found != list(expected):
        raise checks.Wrong(
            "wrong list: try every total that fits, with every grade, and sort the result",
            f"got {found} where {list(expected)} is right",
        )


def test_rounding_example(possible_grades):
    """A class of 5 and a class of 21."""
    inspect_grades(possible_grades(12.2, 11.3, 5), [7])
    inspect_grades(possible_grades(12.0, 11.9, 21), [8, 9, 10, 11])


# %% tags=["hidden"]
@checks.part("small classes", 1)
def test_rounding_in_small_classes(possible_grades):
    """Classes so small that one grade fits."""
    inspect_grades(possible_grades(10.0, 11.0, 4), [15])
    inspect_grades(possible_grades(13.0, 12.0, 8), [4])


@checks.part("classes in which several grades fit", 2)
def test_rounding_on_data(possible_grades):
    """Larger classes, up to one in which every grade fits."""
    grades = checks.data()["g3"].to_numpy()
    for n in (9, 13, 29, 57, 101, 301):
        before, after = round(grades[:n].mean(), 1), round(grades[: n + 1].mean(), 1)
        totals = np.arange(20 * n + 1)
        totals = totals[np.isclose(np.round(totals / n, 1), before)]
        fits = np.isclose(np.round((totals[:, None] + np.arange(21)) / (n + 1), 1), after)
        inspect_grades(possible_grades(before, after, n), np.flatnonzero(fits.any(axis=0)))
    inspect_grades(possible_grades(12.0, 12.0, 401), range(21))


# %% [markdown]
# ## "We hide the small groups"
#
# ### Question 8: Blank cells (3 points)
#
# The annual report blanks out small counts, but prints every row total and column total. A row or
# column with just one blank gives that blank away, which may leave another line with just one.
# Write `fill_in`. The table is a NumPy array with `np.nan` for a blank. The checks' tables can all
# be finished in this way.


# %% [markdown] tags=["hints"]
# - In a line with one blank, the blank is the total minus `np.nansum` of the line.
# - Go through the rows and the columns, and then start again, until no blank is left.


# %% tags=["solution"]
def fill_in(table, row_totals, column_totals):
    """Return the table with its blanks filled in."""
    table = table.copy()
    for _ in range(np.isnan(table).sum()):
        for lines, totals in ((table, row_totals), (table.T, column_totals)):
            for line, total in zip(lines, totals, strict=True):
                if np.isnan(line).sum() == 1:
                    line[np.isnan(line)] = total - np.nansum(line)
    return table


# %% tags=["public"]
UNTESTED = "tables that need many rounds"


def inspect_table(fill_in, full, rows, columns):
    table = full.astype(float)
    table[rows, columns] = np.nan
    filled = np.asarray(checks.returned(fill_in(table, full.sum(axis=1), full.sum(axis=0))), float)
    assert not np.isnan(filled).any(), "blanks remain: use rows and columns, and go round again"
    checks.close(filled, full, 0, 1e-3)


def test_fill_example(fill_in):
    """A table with three blanks, of which only one is alone in its row."""
    inspect_table(fill_in, np.array([[1, 2, 8], [9, 3, 7]]), [0, 0, 1], [0, 1, 1])


# %% tags=["hidden"]
@checks.part("blanks that are alone in a line", 1)
def test_fill_single_blanks(fill_in):
    """Tables with one blank in a row and column.

    A blank is its line's total minus the rest of the line.
    """
    frame = checks.data()
    for column in ("mjob", "fjob"):
        full = pd.crosstab(frame[column], frame["studytime"]).to_numpy()
        inspect_table(fill_in, full, [0, 2, 3], [1, 0, 3])


@checks.part("blanks that give each other away", 2)
def test_fill_a_staircase(fill_in):
    """Tables in which each blank gives away the next.

    A blank is its line's total minus the rest of the line.
    """
    frame = checks.data()
    full = pd.crosstab(frame["mjob"], frame["studytime"]).to_numpy()
    rows, columns = np.array([0, 0, 1, 1, 2, 2, 3]), np.array([0, 1, 1, 2, 2, 3, 3])
    inspect_table(fill_in, full, rows, columns)
    inspect_table(fill_in, full.T[::-1], 3 - columns, rows)


# %% [markdown]
# ### Question 9: A tracker (3 points)
#
# The school's portal answers `ask(mask)` with the total grade of the students for whom the Boolean
# array `mask` is true. Having read about differencing, its author made it raise `ValueError` if the
# mask selects fewer than 10 of the `n` students, *or leaves out* fewer than 10.
#
# Write `grade_of`, which finds the grade of student number `target` all the same, in at most four
# calls. There are at least 30 students, numbered from 0.


# %% [markdown] tags=["hints"]
# - Differencing needs two groups that differ by one student. Nothing says that they must be small,
#   or nearly everyone.
# - Take about half the class. What if the target is in that half already?


# %% tags=["solution"]
def grade_of(target, n, ask):
    """Return one student's grade, using only questions that the portal allows."""
    crowd = np.arange(n) < n // 2
    with_target, without = crowd.copy(), crowd.copy()
    with_target[target], without[target] = True, False
    return ask(with_target) - ask(without)


# %% tags=["public"]
def attack_portal(grade_of, grades, target):
    calls = []

    def ask(mask):
        mask = np.asarray(mask, dtype=bool)
        calls.append(10 <= mask.sum() <= len(grades) - 10)
        if not calls[-1]:
            raise ValueError("the portal refuses this question")
        return int(grades[mask].sum())

    try:
        found = checks.numbers(grade_of(target, len(grades), ask), ())
    except ValueError:
        assert all(calls), "refused by the portal: a mask selects too few students, or too many"
        raise
    assert len(calls) <= 4, "too many calls: the portal allows four"
    assert abs(found - grades[target]) < 1e-6, "wrong grade: the groups must differ by the target"


def test_tracker_example(grade_of):
    """Students 35 and 3 in a class of 40."""
    for target in (35, 3):
        attack_portal(grade_of, np.arange(40) % 21, target)


# %% tags=["hidden"]
def test_tracker_finds_everyone(grade_of):
    """Every student in turn, in a small class and a larger one."""
    for n in (30, 75):
        for target in range(n):
            attack_portal(grade_of, checks.data()["g3"].to_numpy()[:n], target)


# %% [markdown]
# ## "We add a little noise"
#
# ### Question 10: Reconstruction (3 points)
#
# At last the portal adds noise. It now counts how many of the selected students failed, and adds a
# small random error with mean zero. You have asked about many random groups. `queries` has a row
# for each question and a column for each student, with a 1 where the student was selected.
#
# Write `who_failed`, which guesses 0 or 1 for each student. Fit the answers by least squares, as
# with `np.linalg.lstsq`, and take the nearer of 0 and 1. The checks want 95% right when there are
# plenty of questions.


# %% [markdown] tags=["hints"]
# - Each answer is one equation in the students' unknown 0s and 1s. Least squares finds the values
#   whose misses in these equations have the smallest sum of squares.
# - `np.linalg.lstsq` returns several things, and the fit comes first. It is not made of whole
#   numbers, and `astype(int)` does not round.


# %% tags=["solution"]
def who_failed(queries, answers):
    """Return an array with a guess, 0 or 1, for each student."""
    fit = np.linalg.lstsq(queries, answers)[0]
    return (fit > 0.5).astype(int)


# %% tags=["public"]
def attack_noisy_portal(who_failed, failed, noise):
    fixed = np.random.default_rng(1)
    queries = fixed.integers(0, 2, (10 * len(failed), len(failed)))
    answers = queries @ failed + fixed.normal(0, noise, len(queries))
    right = (checks.numbers(who_failed(queries, answers), failed.shape) == failed).mean()
    if right < 0.95:
        raise checks.Wrong(
            "too many wrong guesses: fit by least squares, then take the nearer of 0 and 1",
            f"only {right:.0%} of the guesses are right",
        )


def test_reconstruction_example(who_failed):
    """20 students, of whom half failed, and 200 answers with a little noise."""
    attack_noisy_portal(who_failed, np.arange(20) % 2, noise=0.1)


# %% tags=["hidden"]
def test_reconstruction_on_data(who_failed):
    """Larger groups of real students, with more noise."""
    grades = checks.data()["g3"].to_numpy()
    for group in (grades[:60], grades[-80:]):
        attack_noisy_portal(who_failed, (group < np.median(group)).astype(int), noise=1.5)


# %% [markdown]
# How much noise would be enough? The next cell attacks 100 students of your own, half of whom
# failed, so that blind guessing is right half the time.

# %%
if passes("q10"):
    rng = np.random.default_rng(MY_SEED)
    failed = rng.permutation(np.arange(100) % 2)
    sizes = [0.5, 1, 2, 4, 8, 16, 32]
    right = pd.DataFrame(index=pd.Index(sizes, name="standard deviation of the noise"))
    for asked in (200, 1_000, 5_000):
        queries = rng.integers(0, 2, (asked, 100))
        right[f"{asked:,} questions"] = [
            np.mean(who_failed(queries, queries @ failed + rng.normal(0, size, asked)) == failed)
            for size in sizes
        ]
    right.plot(logx=True, style=["o-", "s-", "^-"], ylabel="share guessed right")
    plt.show()
    print(right.round(2).to_string())

# %% [markdown]
# ### Question 11: Advise the head (4 points)
#
# The head proposes noise with a standard deviation of 4, and no limit on questions. Use your figure
# to reply, in about 150 words. What does the noise you need depend on, and what rule should the
# portal have?

# %% [markdown] tags=["hints"]
# - Read your three curves at a standard deviation of 4.
# - Suppose that each user may ask only a few questions. What could a class do together?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: quotes their own success rates at 4 for few and for many
# questions; sees that more questions undo the same noise; concludes that no fixed noise is safe
# without a limit; proposes a limit on questions, or noise that grows with their number, for all
# users together, since users can pool their answers.
