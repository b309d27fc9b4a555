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
# # 1. Disclosure
#
# Ren, an invented student, failed statistics and has told no one. The university is careful too. Its
# office publishes no names and no scores, only how many students passed and how many failed. Yet on
# the day that the report appears, a classmate tells Ren, "I'm sorry about your exam."
#
# He broke into no computer, and he was not guessing. **How can totals, with no names in them, give a
# student away?** In this lesson you are the detective. Each time that you find the secret, the office
# will change its rules, and you will try again.
#
# *About 75 minutes, with the exercises. You need notebooks and arrays from
# [the primer](00_primer.ipynb). Homework: [assignment 1](../book/assignments.md#assignment-1).*

# %% tags=["setup", "hide-cell"]
# @title Set-up: run this cell first
EXTRA_PACKAGES = []
REPOSITORY = ""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

if importlib.util.find_spec("dputil") is None:
    wheels = list(Path().glob("dputil-*.whl"))
    if not wheels and not REPOSITORY:
        raise ModuleNotFoundError(
            "Download dputil's wheel from the book's site, put it "
            "beside this notebook, and run this cell again."
        )
    package = f"git+{REPOSITORY}"
    with tempfile.TemporaryDirectory() as scratch:
        if wheels:
            # pip refuses a second download's name, "...-any (1).whl".
            wheel = max(wheels, key=lambda path: path.stat().st_mtime)
            proper_name = wheel.stem.split("-any")[0] + "-any.whl"
            package = shutil.copy(wheel, Path(scratch, proper_name))
        pip = [sys.executable, "-m", "pip", "install", "--quiet", package]
        pip_run = subprocess.run(pip, capture_output=True, text=True)
    if pip_run.returncode:
        raise RuntimeError(f"pip could not install dputil:\n{pip_run.stderr}")
    importlib.invalidate_caches()

from dputil.notebook import claims, prepare

prepare(EXTRA_PACKAGES)

# %%
import itertools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import audit, datasets, labs, plots, toys
from dputil.drawing import Drawing, tint

# %% [markdown]
# ## Three harmless totals
#
# Here is the whole report on Ren's course of 20 students. It counts the results for everyone, for
# department A, and for one year of study, called year x. The numbers are Table 1 of Shogo Shimizu's
# study of privacy in educational data, whose experiments this book repeats.

# %% tags=["shimizu-table-1"]
published = pd.DataFrame(
    {"passed": [15, 8, 7], "failed": [5, 3, 5]},
    index=["everyone", "department A", "year x"],
)
published

# %% [markdown]
# Every row has both passes and failures, so no row gives anyone away. But the classmate has two more
# clues, and neither is a secret. Everyone in the course is in department A, in year x, or in both.
# And Ren is in both.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two overlapping ovals, department A and year x, inside a frame for everyone. Each of the three has its published counts. The counts of the three parts, A only, both and x only, are question marks. Ren stands in the overlap."}}
# @title Code: draw the overlapping groups
from matplotlib.patches import Ellipse

counts = {
    name: f"{row.passed} passed, {row.failed} failed"
    for name, row in published.iterrows()
}
sheet = Drawing(height=72)
sheet.region(50, 36, 98, 70, f"everyone: {counts['everyone']}", "released")
ovals = [(35, 26, "department A", "-"), (65, 74, "year x", "-.")]
for x, label_x, name, line in ovals:
    oval = Ellipse((x, 46), 62, 44, linestyle=line, linewidth=2)
    oval.set(facecolor=(*tint("released", 1), 0.1), edgecolor=plots.BLUE)
    sheet.ax.add_patch(oval)
    sheet.text(label_x, 14.5, name, bold=True)
    sheet.text(label_x, 19.5, counts[name])
for x, name in [(20, "A only"), (50, "A and x"), (80, "x only")]:
    sheet.text(x, 35, name, bold=True)
    sheet.box(x, 44, "? passed\n? failed", "secret", width=21)
sheet.student(50, 55, "Ren")
plt.show()

# %% [markdown]
# **Figure 1.1.** All that the classmate knows. In this book's drawings, blue marks what is
# published and orange marks a secret. Try to fill in the middle box before you read on.
#
# Start with the failures. Department A has 3 and year x has 5, which makes 8, but only 5 students
# failed in all. The sum is too large because it counts everyone in the overlap twice. The overlap
# must therefore hold $3 + 5 - 5 = 3$ failures. The same step works for the passes.

# %%
in_a, in_x = published.loc["department A"], published.loc["year x"]
both = in_a + in_x - published.loc["everyone"]
print(f"In both: {both['passed']} passed, {both['failed']} failed")

# %% [markdown]
# Nobody in the overlap passed, and Ren is in the overlap. **Ren failed.** So did two other students,
# just as Shimizu concludes.

# %% tags=["hide-input", "shimizu-table-1"]
# @title Code: compare with the paper
pd.DataFrame(
    {"paper": [3, 3], "ours": [both.sum(), both["failed"]]},
    index=["students in both A and x", "of whom failed"],
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert both.tolist() == [0, 3]

# %% [markdown]
# > **Definition: disclosure.** Something that is published reveals a fact about one person that was
# > meant to stay private.
#
# We call whoever draws the conclusion the **attacker**, even if he is only a curious friend. What he
# knows apart from the report, such as Ren's department, is his **side knowledge**. The office could
# check its own tables, but it had no way to check what its readers already knew.
#
# ## The office publishes only large groups
#
# The trouble seems to be that the overlap was small. The office therefore removes the tables, and
# shows just one number for the whole course: the mean score. On Monday the page says 68.60. On
# Tuesday Ren leaves the course, and the page updates itself to 70.05.
#
# Can you find Ren's score? A mean times the number of students is their total score, and the two
# totals differ only by Ren.

# %%
monday, tuesday = 20 * 68.60, 19 * 70.05
print(f"Total of 20 students: {monday:.0f}")
print(f"Total of 19 students: {tuesday:.0f}")
print(f"Ren's score:          {monday - tuesday:.0f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(monday - tuesday) == 41 and round(1331 / 19, 2) == 70.05

# %% [markdown]
# The new rule made things worse, because now you know that Ren scored exactly 41.
#
# > **Definition: differencing attack.** Subtracting two statistics that differ by one student, to
# > learn that student's value.
#
# A larger group would not have helped: two exact totals of 100,000 and 99,999 students also differ
# by one score. And neither of our means reveals Ren's score alone, so an official who approves one
# number at a time will approve both.

# %% [markdown] question="blank-count"
# > **Quick question.** An office prints a blank in place of any count below 5. One line of its report reads “40 students: 38 passed, (blank) failed”. What does the blank hide?
# >
# > - (a) Which number from 1 to 4 it is.
# > - (b) The count, unless you know a student.
# > - (c) Nothing, because of the other numbers.
# > - (d) Whether anyone failed at all.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. 40 − 38 = 2. Hiding a number does nothing while it can be calculated from the numbers that remain.
#
# - Not (a). That would be so if the blank stood alone, but 40 − 38 = 2.
# - Not (b). No side knowledge is needed. The line itself gives 40 − 38 = 2.
# - Not (d). Only 38 of the 40 passed, so somebody failed.
#
# </details>

# %% [markdown]
# ## The office avoids every such pair
#
# Next, the office makes sure that no two of its groups differ by just one student. Now you need a
# detective's oldest method: list every suspect, and let each clue remove some of them. Your suspects
# are the possible *gradebooks*, the lists of who passed and who failed.
#
# Try it on Ren's lab group of five. The report says that 3 passed in all, 1 in department A, and 1
# in the dorm. You know who belongs to each group, and you mark its members with a 1.

# %%
groups = pd.DataFrame(
    [[1, 1, 1, 1, 1], [1, 1, 0, 0, 1], [0, 1, 1, 0, 1]],
    index=["everyone", "department A", "dorm"],
    columns=["Eli", "Fay", "Gus", "Ida", "Ren"],
)
report = pd.Series([3, 1, 1], index=groups.index)
groups

# %% [markdown]
# Each student passes or fails, so there are $2^5 = 32$ gradebooks. `itertools.product` lists each
# as a row with 1 for a pass and 0 for a failure. Then `possible @ members` counts the passes that
# each gradebook would give in one group, and we keep those that agree with the report. In figure
# 1.2, press each total in turn.

# %%
gradebooks = np.array(list(itertools.product([0, 1], repeat=5)))
possible, left = gradebooks, {}
for name, members in groups.iterrows():
    possible = possible[possible @ members.to_numpy() == report[name]]
    left[name] = possible
    print(f"After the count for {name}: {len(possible)} left")

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw the gradebooks that are left
sheet = Drawing(height=52)
for row, name in enumerate(groups.columns):
    sheet.text(8, 20 + 6.5 * row, name, ha="right", bold=name == "Ren")
clues = [(34, "3 passed in all"), (72, "1 in\ndept. A"), (92, "1 in\ndorm")]
for (x, clue), books in zip(clues, left.values(), strict=True):
    letters = np.where(books.T, "P", "F").tolist()
    fails = {tuple(place): "attack" for place in np.argwhere(books.T == 0)}
    sheet.box(x, 8, clue, "released", height=11)
    sheet.cells(x, 33, letters, marked=fails, width=4.7, height=6.5)
sheet.arrow((58, 33), (64.5, 33))
sheet.arrow((80.5, 33), (88.5, 33))
toys.show(
    "totals",
    sheet.figure,
    alt="Possible gradebooks as columns of P for pass and F for fail, with a row for each of five students. Ten fit the first count, three fit the first two, and one fits all three. In that one, Fay and Ren failed.",
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert [len(books) for books in left.values()] == [10, 3, 1]
    assert possible.tolist() == [[1, 0, 1, 1, 0]]
    assert left["department A"][:, 2:4].all()

# %% [markdown]
# **Figure 1.2.** Each column is a gradebook that is still possible, with P for a pass and F for a
# failure. The three exact counts leave only the true one.
#
# You can follow the same path by hand. Three passed, but only one of them in department A, so Gus
# and Ida both passed. Gus is then the dorm's one pass, which means that Fay and Ren failed. That
# leaves Eli as department A's pass. This time you have *everyone's* secret.
#
# > **Definition: reconstruction attack.** Treating published counts as equations, and solving them
# > for the records of individual students.
#
# A whole course may seem safer, because 20 students have $2^{20}$ possible gradebooks, over a
# million. We invent 100 such courses, and publish the passes in one group after another. Each group
# is a random half of the course, as a club or a section might be. Make a prediction: how many counts
# will it take to leave one gradebook?

# %% tags=["hide-input"] mystnb={"image": {"alt": "The number of possible gradebooks against the number of counts published, on a logarithmic axis, for 100 invented courses. Every line falls steadily from about a million to one, and half arrive within about ten counts."}}
# @title Code: remove gradebooks in 100 courses of 20
# A gradebook is a number of 20 binary digits; ones[i] counts the 1s in i.
ones = np.zeros(1, dtype=np.int8)
for _ in range(20):
    ones = np.concatenate([ones, ones + 1])

rng = np.random.default_rng(1)
remaining = np.full((100, 21), 2**20)
for course in remaining:
    truth, books = rng.integers(2**20), np.arange(2**20)
    for step in range(1, 21):
        half = np.sum(2 ** rng.choice(20, 10, replace=False))
        books = books[ones[books & half] == ones[truth & half]]
        course[step] = len(books)
middle = np.quantile(remaining, 0.5, axis=0, method="higher")
print(f"Half are solved within {np.argmax(middle == 1)} counts.")

fig, ax = plt.subplots()
lines = ax.plot(remaining.T, color=plots.BLUE, alpha=0.15, linewidth=1)
(median,) = ax.plot(middle, color=plots.BLACK)
ax.set(xlabel="Counts published", ylabel="Possible gradebooks")
ax.set(yscale="log", xlim=(0, 20), xticks=[0, 5, 10, 15, 20])
ax.yaxis.set_major_formatter("{x:,.0f}")
key = plt.Line2D([], [], color=plots.BLUE, linewidth=1)
ax.legend([key, median], ["one course", "median of 100 courses"])
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.argmax(middle == 1) == 10
    assert round((middle[0] / middle[6]) ** (1 / 6)) == 5

# %% [markdown]
# **Figure 1.3.** A million gradebooks shrink to one. The vertical axis is logarithmic, so a straight
# line means that each count divides their number by the same factor, here about five.
#
# Ten counts are typically enough, although each of them covers ten students and looks harmless.
# An ordinary annual report holds far more numbers than that. Dinur and Nissim (2003) proved that
# this is no accident: **if you publish enough counts, accurately enough, nearly all the records behind
# them can be rebuilt.**
#
# ## The office removes the names
#
# The office now gives up on totals. It shares the records themselves, one row for each student, with
# the names deleted. But you know that Ren is in department A, is in year x and lives in the dorm. If
# only one row fits all three facts, then that row is Ren's, and you can read the result in it.
#
# > **Definition: linkage attack.** Finding someone's row in a table by matching attributes that are
# > known from elsewhere.
#
# An ordinary attribute that helps in this way, such as age or region, is called a
# **quasi-identifier**. To see how often it works, we need real records. The Open University Learning
# Analytics Dataset, or **OULAD** (Kuzilek and others, 2017), has a row for each time that a student
# registered for a course. It holds no names, but it has the result and six facts about the student's
# background. One of them, `imd_band`, says how poor the student's neighborhood is.

# %%
oulad = datasets.load_oulad_students()
BACKGROUND = ["gender", "age_band", "disability"]
BACKGROUND += ["highest_education", "imd_band", "region"]
COURSE = ["code_module", "code_presentation"]  # the course, and its term
print(f"{len(oulad):,} rows")

# %% [markdown]
# A row is safer when other rows look the same, and a well-known rule asks for exactly that (Sweeney,
# 2002).
#
# > **Definition: k-anonymity.** A table has k-anonymity if every row shares its quasi-identifiers
# > with at least $k - 1$ other rows.
#
# The next cell groups the rows that look the same, and gives each row the size of its group. The
# smallest size is the table's $k$, and a size of 1 marks a unique row. We try it for a stranger who
# knows only your background, and then for a classmate, who also knows your course and term.

# %%
attackers = {"Stranger": BACKGROUND, "Classmate": COURSE + BACKGROUND}
for attacker, known in attackers.items():
    alike = oulad.groupby(known, dropna=False, observed=True)
    sizes = alike["id_student"].transform("size")
    print(f"{attacker}: k = {sizes.min()}, {(sizes == 1).mean():.1%} unique")

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = oulad.attrs["source"] == "real"
    if real:
        crowds = oulad.groupby(BACKGROUND, dropna=False, observed=True).size()
        assert (crowds.min(), sizes.min()) == (5, 1)
        assert round(100 * (sizes == 1).mean(), 1) == 28.7

# %% [markdown]
# Against the stranger, every group has at least five rows. Against the classmate, **more than a
# quarter of the rows are unique**. We have identified nobody, since that takes side knowledge about a
# real person. But the same table hides you from one reader and not from another, so to rely on
# k-anonymity you must predict what every reader will ever know.
#
# Even a correct prediction may not be enough. Imagine the course of figure 1.1 as a table whose only
# quasi-identifiers are the department and the year. Three rows then match Ren, and nobody can tell
# which is the right one. Nobody needs to, because all three say "failed". This is called the
# **homogeneity attack** (Machanavajjhala and others, 2007).
#
# ## The office adds noise
#
# All of your attacks relied on the same thing: the published facts were *exact*. That allowed you to
# subtract them, and to reject any gradebook that missed a count by one. The office's last idea is to
# make its counts a little wrong.
#
# > **Definition: noise.** A random error that is added on purpose, to hide what any one student
# > contributed.
#
# Go back to the lab group, and add noise in figure 1.2. The office adds −1, 0 or 1 to each count,
# at random. Suppose that it draws 0, 1 and 0, so that the report says 3, 2 and 1. You know the
# method but not the draws, so you must keep every gradebook whose counts are all within 1 of the
# report.

# %% tags=["remove-cell"]
# @title Check
with claims():
    noisy_report = pd.Series([3, 2, 1], index=groups.index)
    possible = gradebooks
    for name, members in groups.iterrows():
        miss = possible @ members.to_numpy() - noisy_report[name]
        possible = possible[abs(miss) <= 1]
    assert len(possible) == 21 and possible[:, 4].sum() == 11
    misses = abs(gradebooks @ groups.to_numpy().T - [4, 0, 0])
    assert gradebooks[misses.max(axis=1) <= 1].tolist() == [[1, 0, 1, 1, 0]]

# %% [markdown]
# That leaves 21, and Ren passed in 11. You are stuck.

# %% [markdown] question="one-draw-for-all"
# > **Quick question.** To save work, an office draws one secret random number and adds it to every count. Does that stop a differencing attack?
# >
# > - (a) Yes, if the number is large enough.
# > - (b) No: subtracting removes the noise.
# > - (c) Yes, while the number stays secret.
# > - (d) No: the number is easy to guess.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. Both counts hold the same draw, so their difference is exact. Each count needs a draw of its own.
#
# - Not (a). A large number cancels in a subtraction just as a small one does.
# - Not (c). The attacker doesn't need to know it. It cancels when he subtracts.
# - Not (d). It may be very hard to guess, but he doesn't have to. It cancels when he subtracts.
#
# </details>

# %% [markdown]
# The office was lucky, though. Had it drawn 1, −1 and −1, only the true gradebook would be left. For
# a fairer test we take 20 random classes of 30 real students from OULAD. The attacker knows their six
# background facts, and wants to know who passed. A *short report* counts the passes by each fact and
# by each pair of facts, such as region and gender. A *long report* also counts them by every three
# facts. Each count gets its own noise from a bell curve, whose standard deviation we vary.
#
# A class of 30 has too many gradebooks to list, so the attacker looks for the results that fit the
# counts best, by least squares as in regression. The function `audit.reconstruct` does this. It is
# part of `dputil`, this book's library, and is described in [the reference](../book/api/audit.md).

# %% tags=["hide-input"] mystnb={"image": {"alt": "The share of results guessed right against the size of the noise, for a short and a long report on real classes of 30. Both start near 100 percent and fall toward the level of a blind guess. The long report needs more noise to get there."}}
# @title Code: attack 20 real classes, with more and more noise
students = oulad.drop_duplicates("id_student")
passed = students["final_result"].isin(["Pass", "Distinction"]).astype(int)
levels = [0, 0.5, 1, 2, 4, 8, 16]
right = {"short report": [], "long report": []}
for _ in range(20):
    chosen = students.sample(30, random_state=rng)
    secret = passed[chosen.index].to_numpy()
    for kind, facts in zip(right, [2, 3], strict=True):
        rows = audit.table_queries(chosen[BACKGROUND], facts).to_numpy()
        noisy = [rows @ secret + rng.normal(0, sd, len(rows)) for sd in levels]
        guesses = np.array([audit.reconstruct(rows, one) for one in noisy])
        right[kind].append(100 * (guesses == secret).mean(axis=1))
blind = 100 * max(passed.mean(), 1 - passed.mean())

fig, ax = plt.subplots()
for (kind, runs), marker in zip(right.items(), "os", strict=True):
    plots.band(ax, range(len(levels)), np.transpose(runs), kind, marker=marker)
plots.baseline(ax, blind, label="blind guess")
ax.set_xticks(range(len(levels)), levels)
ax.set(xlabel="Standard deviation of the noise", ylabel="Guessed right (%)")
fig.legend(loc="outside upper center", ncols=3, columnspacing=1)
plt.show()

# %% [markdown]
# **Figure 1.4.** Noise brings the attack down toward a blind guess, which gives everyone the more
# common result. Each line is the mean of the 20 classes, and its band holds the middle 90% of them.

# %% tags=["hide-input"]
# @title Code: show three of the means
success = pd.DataFrame(
    {kind: np.mean(runs, axis=0) for kind, runs in right.items()}, levels
)
shown = success.loc[[0, 2, 16]].rename(index=int).round().astype(int)
shown.rename_axis(index="noise", columns="% right")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (success.loc[0] > 95).all() and (success.loc[16] < 66).all()
    assert success.loc[2, "long report"] > success.loc[2, "short report"] + 5
    if real:
        assert shown.loc[2].tolist() == [79, 91]

# %% [markdown]
# With exact counts, the attacker gets almost every real student right. At a standard deviation of 16
# he does little better than a blind guess, but that much noise also ruins a report on 30 students. In
# between, at 2, he gets 79% right from the short report but 91% from the long one. The long report
# counts each student more often, so more of the errors cancel. **The more you publish, the more noise
# you need.**
#
# ## What gave Ren away
#
# Every exact total is an equation about the students in it. The classmate had enough equations, and
# enough side knowledge, to solve for Ren. Large groups and deleted names didn't stop you from doing
# the same. Nor would encryption, even the kind that adds up records without showing them to anyone
# (*secure computation*), because the total comes out the same.
#
# Only noise worked, and we had to guess how much to add. Our experiment can't settle that question,
# because it tested one attack, and a cleverer detective may have a better one. What Ren needs is a
# promise that holds against every attack and all side knowledge. That promise is called differential
# privacy, and it is the subject of [lesson 2](02_laplace.ipynb).
#
# ## Summary
#
# - Two exact totals can expose a student by differencing, and a report can expose a whole class by
#   reconstruction.
# - Removing names leaves rows open to linkage. k-anonymity depends on what the attacker knows, and
#   may hide your row without hiding your secret.
# - Noise stops these attacks if there is enough of it for everything that you publish. An experiment
#   can't tell you how much is enough.
#
# ## Exercises
#
# **1. By hand.** In another course, everyone is again in department A, in year x, or in both. In
# all, 12 passed and 4 failed. Department A has 7 passes and 1 failure, and year x has 7 passes and 3
# failures. Fill in the three boxes of figure 1.1. Whose results are disclosed?
#
# <details><summary>Hint</summary>
#
# Find the overlap first, and then subtract it from each oval.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The overlap has $7 + 7 - 12 = 2$ passes and $1 + 3 - 4 = 0$ failures. That leaves 5 passes and 1
# failure in "A only", and 5 passes and 3 failures in "x only". The two students in the overlap are
# known to have passed. The others are safe for now, but if the five who passed in "A only" tell
# each other, they learn who failed.
#
# </details>
#
# **2. Lab: beat the portal.** The office opens a *portal*, a web page that answers questions. Give
# `portal` a list of names, and it returns their total score, but it refuses a group of fewer than 5.
# The list `others` names everyone except Ren, and has at least 11 names. Find Ren's score. The check
# tries your function on new secret gradebooks.


# %% tags=["lab", "nbval-ignore-output"]
def find_score(portal, others):
    return portal(["Ren"])


labs.check(find_score)

# %% [markdown]
# <details><summary>Hint</summary>
#
# You may ask more than once. `others + ["Ren"]` is a list of the whole course.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Ask for the whole course, and then for everyone except Ren. Both groups are large, and every score
# but Ren's cancels when you subtract. This is the differencing attack.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def find_score(portal, others):
    return portal(others + ["Ren"]) - portal(others)


# %% [markdown]
# **3. Lab: beat it again.** The office has seen your attack. Now the portal also refuses any group
# that is an earlier group with one student added or removed. Find Ren's score anyway.


# %% tags=["lab", "nbval-ignore-output"]
def find_score_again(portal, others):
    everyone = portal(others + ["Ren"])
    return ...


labs.check(find_score_again)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Look at figure 1.1. What if Ren were alone in the overlap?
#
# </details>
#
# <details><summary>Hint</summary>
#
# `others[:5]` is the first five names, and `others[5:]` is the rest.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Split the others into two groups, and put Ren in both. Adding the two totals counts Ren twice and
# everyone else once, so subtracting the whole course leaves Ren. You can also subtract the two groups,
# without Ren, from the whole course. Each new rule stops one attack, and leaves others open.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def find_score_again(portal, others):
    everyone = portal(others + ["Ren"])
    first = portal(others[:5] + ["Ren"])
    second = portal(others[5:] + ["Ren"])
    return first + second - everyone


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(find_score).passed
    assert labs.check(find_score_again).passed

# %% [markdown]
# **4. Judge.** A company says: "Our table of students is anonymous. It has no names, and it has
# k-anonymity with $k = 5$ for age and region." The table also shows each student's club and result.
# You know a friend's age, region and club. Is her result safe?
#
# <details><summary>Hint</summary>
#
# Which columns are quasi-identifiers for *you*?
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. At least five rows share her age and region, but she may be the only one of them in her club,
# and then linkage finds her row. Even if several rows remain, they may all show the same result,
# which is the homogeneity attack.
#
# </details>
#
# ## References
#
# - Dinur, I. and Nissim, K. (2003). Revealing information while preserving privacy. *PODS*.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Machanavajjhala, A., Kifer, D., Gehrke, J. and Venkitasubramaniam, M. (2007). ℓ-diversity:
#   privacy beyond k-anonymity. *ACM Transactions on Knowledge Discovery from Data* 1(1).
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness of applying differential
#   privacy to educational data analysis]. — Section 1.
# - Sweeney, L. (2002). k-anonymity: a model for protecting privacy. *International Journal of
#   Uncertainty, Fuzziness and Knowledge-Based Systems* 10(5).
