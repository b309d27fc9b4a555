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
# # 3. A grade histogram
#
# Mio, an invented student, is in a seminar of five. After the exam her teacher counts the students
# with each grade, adds Laplace noise to every count, and posts the chart. The bar for F, the lowest
# grade, has a height of 0.4, which could easily be pure noise.
#
# But Mio's four classmates have compared their grades, and none of them got an F. They also notice
# that the chart has no bar at all for D or E. Why would there be a bar for F, unless somebody earned
# one? **How can a teacher publish a grade chart safely, and at which ε is it still worth reading?**
#
# *About 75 minutes, with the exercises. You need [lesson 2](02_laplace.ipynb). Homework:
# [assignment 2](../book/assignments.md#assignment-2).*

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
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from diffprivlib.tools import histogram
from dputil import datasets, labs, plots
from dputil.budget import format_loss
from dputil.drawing import Drawing

# %% [markdown]
# ## The bar that should not be there
#
# A chart like this is a **histogram**: it counts the students in each of $K$ categories, and each
# student belongs to exactly one. The teacher counted with pandas' `value_counts`, as most of us
# would. That function lists only the values that it finds in the data.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two noisy charts side by side. Without Mio there are bars for A, B and C. With Mio there is also a short bar for F, marked as the leak. The heights differ at random, but only one chart can have an F bar."}}
# @title Code: draw the teacher's chart in two worlds
sheet = Drawing(height=50)
worlds = [
    (25, "without Mio", {"A": 1.7, "B": 1.2, "C": 0.8}),
    (75, "with Mio", {"A": 0.7, "B": 2.3, "C": 1.5, "F": 0.4}),
]
for middle, title, bars in worlds:
    sheet.region(middle, 25, 47, 48, title, "released")
    for place, (grade, height) in enumerate(bars.items()):
        x = middle - 15 + 10 * place
        color = plots.RED if grade == "F" else plots.BLUE
        sheet.ax.bar(x, -10 * height, 7, bottom=40, color=color)
        sheet.text(x, 37.5 - 10 * height, str(height))
        sheet.text(x, 44, grade, bold=True)
sheet.arrow(sheet.box(89, 14, "leak", "attack"), (90, 31), role="attack")
plt.show()

# %% [markdown]
# **Figure 3.1.** The teacher's method, in two neighboring worlds. Noise changes the heights of the
# bars, but not which bars there are.
#
# An F bar has probability 1 with Mio and 0 without her, so no ε holds, however large the noise. The
# repair is to **take the categories from a public list**, here the rules of the course. Every grade
# on the list gets a count, even if it is zero, and every count will get noise. The list also fixes
# the order of the bars, which `value_counts` would have sorted by their true heights.

# %%
GRADES = ["A", "B", "C", "D", "E", "F"]


def count(grades):
    return grades.value_counts().reindex(GRADES, fill_value=0).to_numpy()


# %% [markdown]
# ## How much noise do six counts need?
#
# Lesson 2 protected one number, and now we have six. You might expect to need six times the noise.
# To find out, look at what Mio's record does to all the counts together.

# %%
five = pd.Series({"Aiko": "A", "Ben": "B", "Chen": "B", "Dara": "C"})
without_mio = count(five)
five["Mio"] = "F"
print("Without Mio:", without_mio)
print("With Mio:   ", count(five))
print("Change:     ", count(five) - without_mio)

# %% [markdown]
# She changes one count by 1, and leaves the other five alone. For a query with several numbers, this
# *total* change is what the noise has to hide.
#
# > **Definition: sensitivity.** For a query with several numbers, the most that one privacy unit can
# > change them in total. Write $f(D)_v$ for the number in position $v$. Take the size of the change
# > in each position, and add up the sizes, which is what $\sum_v$ means:
# >
# > $$\Delta = \max_{\text{neighbors } D,\, D'} \sum_v \lvert f(D)_v - f(D')_v \rvert .$$
#
# This is called the **L1 sensitivity**, and for a single number it is the Δ of lesson 2. Any student
# who joins or leaves any class changes just one bar, so a histogram has Δ = 1, whether it has six
# bars or six hundred.
#
# > **Theorem: the Laplace mechanism for several numbers.** Suppose that a query gives a list of
# > numbers, and that which numbers are on the list is fixed and public. If its L1 sensitivity is Δ,
# > then adding an independent draw of Laplace noise of scale
# > $b = \Delta/\varepsilon$ to each number is ε-differentially private.
#
# The reason is that bars which Mio doesn't change give no evidence about her. The draws are
# independent, so the density of a whole chart is the product of its bars' densities. When we divide
# one world's density by the other's, five bars cancel. Only the F bar remains, and that is the
# single count of lesson 2.
#
# <details><summary>Proof</summary>
#
# Take any release. Let $x_v$ be the noise that produces position $v$ from $D$, and $x'_v$ the noise
# that produces it from $D'$. As in lesson 2, the ratio of their two densities is at most
# $e^{|x_v - x'_v|/b}$, and $|x_v - x'_v|$ is the change in that position's exact number.
#
# The ratio for the whole release is the product of these ratios. Multiplying adds the exponents, and
# the changes add up to at most Δ. The ratio is therefore at most $e^{\Delta/b} = e^\varepsilon$.
#
# </details>
#
# ## But they know that Mio is in the class
#
# Add/remove neighbors hide whether Mio's record is in the gradebook. Her classmates already know
# that it is, and they wonder what it *says*. Their question compares a different pair of worlds.
#
# > **Definition: replace neighbors.** Two data sets of the same size, in which one student's record
# > differs. The number of students, $n$, is then public.

# %%
if_she_passed = five.copy()
if_she_passed["Mio"] = "C"
change = count(five) - count(if_she_passed)
print("Change:", change, " Total:", abs(change).sum())

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (count(five) - without_mio).tolist() == [0, 0, 0, 0, 0, 1]
    assert change.tolist() == [0, 0, -1, 0, 0, 1]

# %% [markdown]
# Changing a grade lowers one bar and raises another, so under replace neighbors a histogram has
# Δ = 2. The same chart thus has two guarantees: noise of scale 2 gives ε = 0.5 for add/remove
# neighbors, and ε = 1 for replace neighbors. This is why an ε means little until you name the
# neighbors. We use add/remove for our experiments, with one student as the privacy unit, and double
# the ε when we return to Mio.

# %% [markdown] question="edges-from-data"
# > **Quick question.** An analyst spreads six equal bars from the lowest score in her class to the highest. Why can adding one student now change the counts by more than 1 in total?
# >
# > - (a) The edges can move, and others change bars.
# > - (b) A score on an edge is counted in two bars.
# > - (c) There are six bars, and she adds 1 to each.
# > - (d) Scores run to 100, so she can add up to 100.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. The categories come from the data, so a new lowest score shifts the edges. Fix them without looking at the scores.
#
# - Not (b). Each score goes into exactly one bar, even on an edge.
# - Not (c). She is counted in just one bar. The trouble is what happens to the other students.
# - Not (d). That is true of a sum of scores. A bar counts students, whatever they scored.
#
# </details>

# %% [markdown]
# ## Negative students
#
# Here is the repaired method at ε = 1, which needs noise of scale 1. So that you can follow with a
# pencil, we chose the six draws ourselves.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five students are counted into six grades. Each count gets its own noise. The one negative result is then raised to zero, which gives the chart. The chart shows 1.1 for D although nobody earned a D."}}
# @title Code: draw the three steps
true = count(five)
noise = np.array([0.4, -1.3, 0.2, 1.1, -0.8, -0.6])
chart = np.maximum(true + noise, 0)

sheet = Drawing(height=86)
for place, (name, grade) in enumerate(five.items()):
    sheet.student(12 + 19 * place, 6, f"{name}: {grade}")
for place, grade in enumerate(GRADES):
    sheet.text(24.5 + 13 * place, 27.5, grade, bold=True)
stages = [
    ("true", 33, "secret", true),
    ("noise", 51, "noise", noise),
    ("noisy", 58, "released", true + noise),
    ("chart", 79, "released", chart),
]
for label, y, role, values in stages:
    row = [f"{value:g}".replace("-", "−") for value in values.round(1)]
    sheet.text(9, y, label, bold=True)
    sheet.cells(57, y, [row], role, width=13)
sheet.arrow((24, 16), (24, 24), "1. count every listed grade")
sheet.arrow((24, 37), (24, 47), "2. add noise to every count", "noise")
sheet.arrow((24, 63), (24, 74), "3. raise negative counts to 0")
plt.show()

# %% [markdown]
# **Figure 3.2.** A private histogram. The F bar is 0.4 again, but now it proves nothing: the D bar
# is taller, and nobody earned a D.
#
# After step 2, the count for E is −0.8 students. Step 3 raises it to zero, which is called
# **clamping**. (The *clipping* of lesson 2 changes the data before the noise, while clamping comes
# after it.) Our theorem said nothing about a third step, so could it harm the guarantee?
#
# > **Theorem: post-processing.** If a release is ε-differentially private, then so is anything that
# > is computed from that release and public information alone, without another look at the data.
#
# The attacker could have clamped the counts himself, so doing it for him can't tell him anything
# new. The same holds for rounding the bars, turning them into percentages, or announcing the tallest
# one. We will use this theorem in almost every lesson: add the noise once, and then calculate freely.
#
# <details><summary>Proof</summary>
#
# Take any set $S$ of final results, and collect all the releases that the calculation turns into a
# result in $S$. The final result lands in $S$ exactly when the release lands in that collection. The
# calculation doesn't use the data, so the collection is the same for $D$ and $D'$. Differential
# privacy holds for every set of releases, including this one.
#
# If the calculation makes random choices of its own, the argument holds for each way that they can
# come out, and so also for their average.
#
# </details>
#
# Clamping costs no privacy, but it has another cost. Suppose that four classes have no F, and their
# noisy F counts are −3, −1, 1 and 3. These add up to the true total, 0. After clamping they are 0,
# 0, 1 and 3, and a school that adds them finds four failures that never happened. An error that
# doesn't average away is a **bias**. Clamp last, for display, and do any sums on the unclamped
# counts.
#
# ## How wrong is the chart?
#
# We want one number for the error of a whole chart. Write $c_v$ for the true count of category $v$,
# and $\hat c_v$ ("c hat") for its released count.
#
# > **Definition: mean squared error.** The mean of the squared errors, written MSE. For a chart of
# > $K$ bars,
# >
# > $$\mathrm{MSE} = \frac{1}{K}\sum_v (\hat c_v - c_v)^2 .$$
#
# Its square root, the **RMSE** (root mean squared error), is the typical error of a bar, in students.
# In figure 3.2, "chart" minus "true" gives the errors 0.4, −1.3, 0.2, 1.1, 0 and −0.6. Their squares
# add up to 3.46, so the MSE is $3.46/6 = 0.58$ and the RMSE is 0.76. That is a lot for bars of height
# 1 or 2.
#
# Two short functions do all that we did by hand. They also accept a table with one chart in each
# row, which lets us simulate many releases at once.


# %%
def release(counts, epsilon, rng):
    noise = rng.laplace(scale=1 / epsilon, size=np.shape(counts))
    return np.maximum(counts + noise, 0)


def mse(released, counts):
    return np.mean((released - counts) ** 2, axis=-1)  # over the bars


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(chart - true, [0.4, -1.3, 0.2, 1.1, 0, -0.6])
    assert np.isclose(6 * mse(chart, true), 3.46)
    assert round(np.sqrt(mse(chart, true)), 2) == 0.76

# %% [markdown]
# ## A course of 50
#
# Shimizu's study, which gave us the tables of [lesson 1](01_disclosure.ipynb), tries this mechanism
# on 50 math scores. They come from *Students Performance in Exams*, a fictional data set made by a
# program that Royce Kimmons wrote. Its first 50 rows match the four statistics that the paper
# prints, so we take them to be the paper's class.

# %%
exams = datasets.load_exam_scores()
scores = exams["math_score"].head(50)
EDGES = [0, 40, 50, 60, 70, 80, 100]  # public: where F to A begin and end
counts = np.histogram(scores, EDGES)[0][::-1]  # reversed, to put A first
print("True counts, A to F:", counts)

# %% [markdown]
# The paper shows one release at ε = 0.25, where the noise has scale 4. A single draw can be lucky or
# unlucky, so we make 20,001 releases, sort them by their MSE, and look at the one in the middle.

# %%
rng = np.random.default_rng(3)
copies = np.tile(counts, (20_001, 1))  # the same counts in every row
charts = release(copies, 0.25, rng)
errors = mse(charts, counts)
best_to_worst = np.argsort(errors, kind="stable")
typical = charts[best_to_worst[10_000]]

# %% tags=["hide-input", "shimizu-figure-2"] mystnb={"image": {"alt": "Paired bars for grades A to F: the true counts of 50 students beside a release of median error at epsilon 0.25. Some released bars miss the true ones by several students."}}
# @title Code: draw the release of median error
fig, ax = plt.subplots()
plots.paired_bars(ax, GRADES, counts, typical)
ax.set(xlabel="Grade", ylabel="Students")
ax.set_title("A release of median error, at ε = 0.25")
ax.yaxis.get_major_locator().set_params(integer=True)
plt.show()

# %% [markdown]
# **Figure 3.3.** Our version of Shimizu's Figure 2. Half of all releases are better than this one,
# and half are worse. It reports more Bs than Cs, which is the opposite of the truth.

# %% tags=["hide-input", "shimizu-figure-2"]
# @title Code: compare with the paper
described = scores.agg(["mean", "std", "min", "max"]).round(1)
compared = {
    "scores: mean, s.d.": ["62.8, 15.2", "{:g}, {:g}".format(*described[:2])],
    "lowest, highest": ["18, 97", "{:g}, {:g}".format(*described[2:])],
    "95% margin of a bar": ["12.0", f"{np.log(20) / 0.25:.1f}"],
    "largest ratio, exp(ε)": ["1.28", format_loss(np.exp(0.25), 2)],
    "MSE of the release": ["5.2", f"{mse(typical, counts):.1f}"],
}
print(f"Releases with MSE ≤ 5.2: {np.mean(errors <= 5.2):.0%}")
pd.DataFrame(compared, index=["paper", "ours"]).T

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = exams.attrs["source"] == "real"
    assert mse(typical, counts) == np.median(errors)
    if real:
        assert counts.tolist() == [6, 9, 14, 13, 6, 2]
        assert described.tolist() == [62.8, 15.2, 18, 97]
        assert typical[1] > typical[2]
        assert 4 < np.sqrt(mse(typical, counts)) < 4.5
        assert 0.065 < np.mean(errors <= 5.2) < 0.085

# %% [markdown]
# The margin, $3/\varepsilon$, and the largest ratio, $e^\varepsilon$, agree with the paper, except
# that we round the ratio up. The MSE differs because it depends on the draw. The paper's release is
# entirely possible, but fewer than one in ten is that good. A teacher should expect something more
# like ours, whose bars are typically wrong by about four students.
#
# ## Which ε is worth reading?
#
# That depends on what the reader wants to know. In this course 14 students got a C and 9 got a B.
# Move the slider, and find the ε from which nearly every chart shows that C is the more common.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw 40 releases for each ε
def c_above_b(charts):
    return np.mean(charts[:, 2] > charts[:, 1])


def draw(epsilon):
    same_draws = np.random.default_rng(3)  # only ε changes between frames
    charts = release(copies, epsilon, same_draws)
    places = np.arange(6) + np.linspace(-0.3, 0.3, 40)[:, None]
    fig, ax = plt.subplots()
    ax.bar(range(6), counts, color=plots.GRAY, alpha=0.4, label="true")
    ax.set_xticks(range(6), GRADES)
    ax.scatter(places, charts[:40], s=10, color=plots.BLUE, label="released")
    ax.set(xlabel="Grade", ylabel="Students", ylim=(-1, 36))
    ax.set_title(f"C is above B in {c_above_b(charts):.1%} of charts")
    ax.legend(loc="upper right", ncols=2)
    return fig


plots.slider(
    draw,
    [0.1, 0.25, 0.35, 0.5, 0.75, 1, 2],
    label="ε",
    alt="Forty releases as dots over the true bars. As epsilon grows, the dots move closer to the tops of the bars, and more charts put C above B.",
)

# %% [markdown]
# **Figure 3.4.** Each bar has 40 dots, one from each of 40 releases, and the title counts all 20,001.
# At ε = 0.1 the noise hides the shape, and a few dots are above the frame. From about ε = 1, a chart
# nearly always puts C above B.
#
# For a chart like this one, Shimizu proposes to tolerate an MSE of at most 16, which is an RMSE of
# 4 students.
# Like the paper, we try 20 values of ε from 0.05 to 1.

# %% tags=["hide-input", "shimizu-figure-1"] mystnb={"image": {"alt": "Mean MSE against epsilon, with a band holding 90 percent of releases. The band spans more than a factor of ten. The paper's release, 5.2 at epsilon 0.25, lies near its lower edge, and the mean falls below 16 at epsilon 0.35."}}
# @title Code: make 20,001 releases at each ε
epsilons = np.linspace(0.05, 1, 20).round(2)
runs = np.array([mse(release(copies, e, rng), counts) for e in epsilons])
first = np.argmax(runs.mean(axis=1) <= 16)
print(f"The mean MSE is below 16 from ε = {epsilons[first]}.")
print(f"There, {np.mean(runs[first] > 16):.0%} of releases are above 16.")

fig, ax = plt.subplots()
plots.band(ax, epsilons, runs, label="mean, and 90% of releases")
plots.baseline(ax, 16, label="tolerated: 16")
ax.plot(0.25, 5.2, "D", color=plots.ORANGE, label="the paper's release")
ax.set(xlabel="ε", ylabel="MSE", yscale="log")
ax.yaxis.set_major_formatter("{x:g}")
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    low, high = np.quantile(runs, [0.05, 0.95], axis=1)
    assert (high > 10 * low).all()
    assert (runs.mean(axis=1) < 1.02 * 2 / epsilons**2).all()
    assert (release(copies, 0.1, np.random.default_rng(3))[:40] > 36).any()
    assert format_loss(np.sqrt(2) / 4, 2) == "0.36"
    if real:
        assert epsilons[first] == 0.35
        assert 0.25 < np.mean(runs[first] > 16) < 0.35
        assert c_above_b(release(copies, 1, np.random.default_rng(3))) > 0.98

# %% [markdown]
# **Figure 3.5.** Our version of Shimizu's Figure 1, on a logarithmic axis. The error falls as ε
# grows, as the paper found. At every ε, an unlucky release has over ten times the MSE of a lucky one.
#
# On average Shimizu's limit is met from ε = 0.35, although more than a quarter of the releases there still
# break it. A teacher must not find her ε in this way, because a choice that depends on the true
# counts can leak them. Fortunately she doesn't need to. The noise in a bar has variance $2b^2$
# whatever the grades are, and clamping can only move a bar closer to its true count. Averaged over
# releases, the MSE is therefore at most $2/\varepsilon^2$, and
#
# $$\mathrm{RMSE} \le \frac{\sqrt{2}}{\varepsilon}.$$
#
# For an RMSE of 4, this asks for $\varepsilon = \sqrt{2}/4$, which rounds up to 0.36. That is almost
# the same answer, and it needed no data.

# %% [markdown] question="larger-course"
# > **Quick question.** Two grade histograms get Laplace noise at the same ε. Why is the one of 1,000 students so much more useful than the one of 50?
# >
# > - (a) Each of its students gets less protection.
# > - (b) The same errors sit on much taller bars.
# > - (c) A larger class needs less noise for each bar.
# > - (d) The noise of many students averages away.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. An error of 4 students ruins a bar of height 6, but can hardly be seen on a bar of height 120.
#
# - Not (a). The same ε gives each student the same promise.
# - Not (c). The scale is Δ/ε, and Δ doesn't depend on the size of the class.
# - Not (d). There is one draw for each bar, and not one for each student.
#
# </details>

# %% [markdown]
# ## What the teacher should publish
#
# She should publish no chart of the seminar, because any noise that hides Mio is as tall as its
# bars. Instead she can put ten seminars together, and publish one chart of 50 students at ε = 0.5.
# Its RMSE is then typically below 3 students, which shows the rough shape of the grades.
#
# For a real release she uses diffprivlib's `histogram` (Holohan and others, 2019), which adds the
# whole-number noise of lesson 2 and then clamps. It takes the scores, ε, the edges and the range.
# Here are four charts that it might give her. She calls it only once, and leaves out `random_state`.

# %%
state = np.random.RandomState(3)
for _ in range(4):
    f_to_a, _ = histogram(scores, 0.5, EDGES, (0, 100), random_state=state)
    print("A to F:", f_to_a[::-1])

# %% tags=["remove-cell"]
# @title Check
with claims():
    theirs = np.array(
        [
            histogram(scores, 0.5, EDGES, (0, 100), random_state=state)[0]
            for _ in range(1_000)
        ]
    )
    ours = mse(release(copies, 0.5, rng), counts).mean()
    assert abs(mse(theirs[:, ::-1], counts).mean() / ours - 1) < 0.12
    assert theirs.min() >= 0 and theirs.dtype.kind == "i"
    assert np.ceil(100 * np.e / (1 + np.e)) == 74

# %% [markdown]
# > **Caution.** The ε that you give to diffprivlib's `histogram` is for add/remove neighbors. To
# > promise an ε for replace neighbors, pass half of it. Always pass public edges and a public range
# > too, or it will take them from the data.
#
# Under the chart she can write: "Each bar has a margin of 6 students. The grades from A to F were
# listed in advance. This chart has ε = 0.5 for adding or removing one student, and ε = 1 for changing
# one student's grade." Classmates who know every other grade, and give Mio an even chance of an F,
# end up at most 74% sure.
#
# ## Summary
#
# - Take the categories from a public list, and add noise to every count, even a zero.
# - L1 sensitivity adds up one student's changes to all the numbers. A histogram has Δ = 1 for
#   add/remove neighbors, and Δ = 2 for replace neighbors.
# - Post-processing costs no privacy. Clamping is an example, but it biases small counts upward.
# - For add/remove neighbors, a bar's RMSE is at most $\sqrt{2}/\varepsilon$. A chart is worth reading
#   when the differences that matter are well above that.
#
# ## Exercises
#
# **1. By hand.** A school has ten clubs, and each student may join at most three. You publish the
# number of members of every club at ε = 0.5. Find Δ and the scale of the noise, first for add/remove
# neighbors and then for replace neighbors.
#
# <details><summary>Hint</summary>
#
# How many counts can a new student change? How many can change if she picks other clubs?
#
# </details>
#
# <details><summary>Solution</summary>
#
# A new student adds 1 to at most three counts, so Δ = 3 and the scale is $3/0.5 = 6$. Replacing her
# record can lower three counts and raise three others, so Δ = 6 and the scale is 12. The number of
# clubs, ten, is not the sensitivity.
#
# </details>
#
# **2. Lab: repair the chart.** This function gets an array of letters, and should return six noisy
# counts, from A to F. Mio's classmates know that she is in the class, so it must keep ε for *replace*
# neighbors. It has three mistakes. Run it, and repair them one at a time. You may clamp or round the
# counts.


# %% tags=["lab", "nbval-ignore-output"]
def private_chart(grades, epsilon, rng):
    bars = np.unique(grades)  # the letters found
    counts = [(grades == bar).sum() for bar in bars]
    noise = rng.laplace(scale=1 / epsilon)
    return np.array(counts) + noise


labs.check(private_chart)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Where does the list of bars come from? How many draws are there? What is Δ?
#
# </details>
#
# <details><summary>Hint</summary>
#
# `rng.laplace(scale=b, size=6)` makes six independent draws.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The bars must come from the public list, or a missing bar shows that nobody earned that grade. Each
# bar needs its own draw, or subtracting two bars gives their exact difference. Finally, replacing a
# grade changes two bars, so Δ = 2 and the scale is $2/\varepsilon$.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def private_chart(grades, epsilon, rng):
    bars = ["A", "B", "C", "D", "E", "F"]
    counts = [(grades == bar).sum() for bar in bars]
    noise = rng.laplace(scale=2 / epsilon, size=6)
    return np.array(counts) + noise


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(private_chart).passed

# %% [markdown]
# **3. Judge.** A teacher dislikes her first noisy chart, so she draws again until every bar is
# within one student of the truth. She posts only that chart, and says, "Choosing a chart is
# post-processing, so ε is still 0.25." Is she right?
#
# <details><summary>Hint</summary>
#
# What does she have to look at to decide whether to stop?
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. Her rule looks at the true counts again, so it isn't post-processing. An F bar of 2.5 is now
# possible when two students failed and impossible when one did, so no ε holds. She must publish her
# first draw.
#
# </details>
#
# ## References
#
# - Dwork, C. and Roth, A. (2014). The algorithmic foundations of differential privacy. *Foundations
#   and Trends in Theoretical Computer Science* 9(3–4). — Both theorems.
# - Holohan, N., Braghin, S., Mac Aonghusa, P. and Levacher, K. (2019). Diffprivlib: the IBM
#   differential privacy library. arXiv:1907.02444.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 3.1.1.
