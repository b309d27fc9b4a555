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
# # 10. CALM
#
# Sam, an invented student, has a disability, is repeating a course and has just failed it again. His
# university sends out a questionnaire of eight yes-or-no questions, to learn which difficulties go
# together. Sam doesn't want those answers stored beside his name, so he closes the page.
#
# Randomized response could protect one answer. But the university wants tables that combine answers,
# and it doesn't yet know which ones. **How can a university get a table of any few answers, while each
# student spends ε only once?**
#
# *About 90 minutes, with the exercises. You need lessons [4](04_composition.ipynb),
# [7](07_randomized_response.ipynb), [8](08_rappor.ipynb) and [9](09_max_entropy.ipynb). Homework:
# [assignment 5](../book/assignments.md#assignment-5).*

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
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, labs, plots
from dputil.drawing import Drawing
from dputil.marginals import Calm

# %% [markdown]
# ## Split the students, not ε
#
# Say that there are 28,000 students, and that each will spend ε = 1. Eight attributes make 28 pairs,
# and as a start the university would like the table of every pair. Here are three plans. Which do
# you expect to have the least noise?
#
# 1. **Ask for the whole row.** There are $2^8 = 256$ possible rows, so each student sends 256 noisy
#    bits, one for each, as in lesson 8.
# 2. **Split ε.** Each student reports on all 28 pairs by randomized response, with ε/28 for each.
# 3. **Split the students.** Each student reports on just one pair, with the whole ε, so each table
#    hears from only 1,000 students.
#
# We can compare them without any data. In every plan, a report counts toward the true cell with
# probability $p$, and toward each other cell with probability $q$. For a cell that is really empty,
# each report is thus a coin with variance $q(1 - q)$, and the server's correction divides by
# $p - q$, as in lesson 7. That gives the standard error of the cell's share.


# %%
def standard_error(p, q, reports):
    return np.sqrt(q * (1 - q) / reports) / (p - q)


def four_answers(epsilon):
    q = 1 / (np.exp(epsilon) + 3)
    return np.exp(epsilon) * q, q


# %% [markdown]
# The first plan needs one more step. A pair table has four cells, so each is a sum of $256/4 = 64$
# noisy shares. Their variances add, which multiplies the standard error by $\sqrt{64}$.

# %%
flip = 1 / (np.exp(1 / 2) + 1)  # two rows differ in two bits: ε/2 each
whole_row = np.sqrt(64) * standard_error(1 - flip, flip, 28_000)
split_epsilon = standard_error(*four_answers(1 / 28), 28_000)
split_students = standard_error(*four_answers(1), 1_000)
print(f"Whole row:      {whole_row:.2f}")
print(f"Split ε:        {split_epsilon:.2f}")
print(f"Split students: {split_students:.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(split_epsilon / split_students) == 7
    assert 2 < whole_row / split_students < 3
    assert round(np.sqrt(28)) == 5

# %% [markdown]
# The plan that asks each student the least wins. Dividing the students by 28 multiplies the error by
# only $\sqrt{28}$, about 5. Dividing ε by 28 multiplies it by 28 or more, because $p - q$ shrinks
# along with ε. The whole row loses for another reason: its cells double with every attribute, and
# each cell brings its own noise.
#
# > **Definition: view.** A small set of attributes on which a student reports. The server estimates
# > one table for each view.
#
# > **Definition: CALM.** A method in the local model in which each student reports on one view, with
# > the whole ε. The server repairs the views' noisy tables, and builds other tables from them.
#
# The name is short for *consistent adaptive local marginal* (Zhang and others, 2018), and the method
# has six steps.

# %% tags=["hide-input"] mystnb={"image": {"alt": "CALM's six steps from top to bottom. The server chooses views A and B, and each student gets one. On the phone, a true cell is randomized into a report. The server then makes two estimates agree, raises a negative cell to zero, and builds a larger table from the views."}}
# @title Code: draw CALM's six steps
sheet = Drawing(height=140)
sheet.region(50, 22.5, 98, 43, "Before: no answers are used")
sheet.region(50, 62.5, 98, 27, "On each student's phone", "secret")
sheet.region(50, 110, 98, 58, "On the server: post-processing", "released")
steps = {
    15: "1. Choose\n    the views",
    33: "2. Give each\n    student one",
    65: "3. Send one\n    noisy report",
    97: "4. Make the\n    views agree",
    114: "5. Remove\n    negative cells",
    130: "6. Answer\n    any query",
}
for y, words in steps.items():
    sheet.text(3, y, words, ha="left")
for x, view, group in [(50, "A", ["Sam", "Ben"]), (82, "B", ["Chen", "Dara"])]:
    box = sheet.box(x, 15, f"view {view}", width=20)
    for shift, name in zip([-7, 7], group, strict=True):
        sheet.arrow(box, sheet.student(x + shift, 32, name))
true_cell = sheet.box(43, 65, "true\ncell", "secret", width=13)
coin = sheet.box(65, 65, "add\nnoise", "noise", width=14)
sent = sheet.box(88, 65, "report", "released", width=16)
sheet.arrow(true_cell, coin)
sheet.arrow(coin, sent)
sheet.arrow(sent, (88, 86), role="released")
for y, before, after in [
    (97, [["A: 16%"], ["B: 8%"]], [["A: 12%"], ["B: 12%"]]),
    (114, [[72, 16], [18, "−6"]], [[72, 13], [15, 0]]),
]:
    width = 20 / len(before[0])
    left = sheet.cells(48, y, before, "released", width=width)
    sheet.arrow(left, sheet.cells(84, y, after, "released", width=width))
left = sheet.cells(48, 130, [["A", "B"]], "released", width=10)
sheet.arrow(left, sheet.box(84, 130, "a larger\ntable", "released", width=20))
plt.show()

# %% [markdown]
# **Figure 10.1.** Only step 3 uses a student's answers, and it runs on his own phone. The numbers
# are percentages from the example that follows.
#
# ## Steps 1 to 3: Sam sends a report
#
# To work by hand, we keep three attributes, in which 1 means yes. **Step 1** chooses the views, and
# we take two: view A holds `disability` and `repeating`, and view B holds `disability` and `passed`.
#
# **Step 2** gives Sam one view at random. **Step 3** sends his cell in that view by randomized
# response. We choose ε = ln 3, about 1.1, because then $p = 3/6$ and $q = 1/6$.

# %%
views = {"A": ["disability", "repeating"], "B": ["disability", "passed"]}
cells = ["00", "01", "10", "11"]
p, q = four_answers(np.log(3))


# %%
def report(row, rng):
    view = rng.choice(list(views))
    true_cell = "".join(str(row[name]) for name in views[view])
    chances = [p if cell == true_cell else q for cell in cells]
    return f"view {view}, cell {rng.choice(cells, p=chances)}"


# %%
sam = {"disability": 1, "repeating": 1, "passed": 0}
print(report(sam, np.random.default_rng(11)))

# %% [markdown]
# That line is all that leaves the phone. Sam's true cell in view A is 11, so this report is false,
# as half of all reports are, and the server can't tell which half.
#
# The privacy unit is one student's **whole row**, and neighbors replace it with any other row. The
# questions, their possible answers, the views, and who reported on which view are public.
#
# > **Theorem: CALM.** Suppose that each student's view is chosen without looking at his row, and
# > that he sends one report on it through an ε-locally differentially private mechanism. Then CALM
# > is ε-locally differentially private for his whole row, however many attributes it has and
# > however many tables the server computes.
#
# The reason is that the choice of view says nothing about the row, so only the noisy cell can. Sam's
# report has probability $\frac12 p$ under some rows and $\frac12 q$ under all the others, and the
# ratio of the two is $3 = e^\varepsilon$. Everything that the server does next is post-processing.

# %% [markdown] question="choosing-a-view"
# > **Quick question.** To learn more about a rare group, a colleague changes CALM so that students who are repeating always get view A. The others get A or B at random. What happens to the guarantee?
# >
# > - (a) It is lost: view B proves a student isn't repeating.
# > - (b) It weakens to 2ε: one for the view, one for the cell.
# > - (c) It holds, if the phone itself picks the view.
# > - (d) It holds, because the cell is as noisy as before.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. The server sees the view, which gets no noise. View B is impossible under some rows and possible under others, so no ε holds.
#
# - Not (b). The view gets no noise. View B is impossible for some rows, so no ε is large enough.
# - Not (c). The result of the choice leaves the phone, and it depends on the secret.
# - Not (d). The guarantee must cover everything that the phone sends, including the name of the view.
#
# </details>

# %% [markdown]
# ## Step 4: make the views agree
#
# Suppose that each view gets 1,200 reports, with the counts below, which we invented. The server
# corrects them as in lesson 7: cell 00 of view A has 40% of the reports, so its estimate is
# $(0.4 - q)/(p - q) = 0.70$. In both tables, the second row holds the students with a disability.

# %%
A = (np.array([[480, 256], [280, 184]]) / 1200 - q) / (p - q)
B = (np.array([[368, 400], [224, 208]]) / 1200 - q) / (p - q)
print(A.round(2), B.round(2), sep="\n\n")

# %% [markdown]
# The tables have two faults. One share is negative, and they disagree: A says that 16% have a
# disability, while B says 8%. The university can't publish two answers to one question, so CALM
# repairs the views before anyone uses them.
#
# > **Definition: consistency.** Views are consistent when they give the same shares for the
# > attributes that they have in common.
#
# We trust A and B equally, so we take their average, 12%. This also reduces the noise, because the
# average of two independent estimates has half their variance. View A must now lose 0.04 from its
# second row. We don't know which cell was too high, so each loses 0.02, and each cell of the first
# row gains 0.02. View B does the opposite.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Views A and B as two by two tables, before and after they agree about disability. A's yes row adds to 0.16 and B's to 0.08. Each cell moves by 0.02, and afterwards both yes rows add to 0.12."}}
# @title Code: draw one step of consistency
sheet = Drawing(height=74)
for x, name, before, change in [(37, "A", A, 0.02), (79, "B", B, -0.02)]:
    after = before + np.array([[change], [-change]])
    sheet.text(x, 4, f"view {name}", bold=True)
    sheet.text(x, 10, views[name][1])
    sheet.text(x - 7, 15, "no")
    sheet.text(x + 7, 15, "yes")
    for y, table in [(25, before), (58, after)]:
        words = [[f"{v:.2f}".replace("-", "−") for v in row] for row in table]
        marked = {(1, 0): "released", (1, 1): "released"}
        sheet.cells(x, y, words, "released", marked=marked, width=14, height=7)
        sheet.text(x, y + 11, f"yes row: {table[1].sum():.2f}", bold=True)
    sheet.arrow((x, 39.5), (x, 49.5))
for y in (25, 58):
    sheet.text(21, y - 3.5, "no", ha="right")
    sheet.text(21, y + 3.5, "yes", ha="right")
sheet.text(21, 15, "disability", ha="right")
sheet.text(58, 44.5, "average: 0.12")
plt.show()

# %% [markdown]
# **Figure 10.2.** The views come to agree about disability. In each column one cell rises and one
# falls, so the column totals don't change, and we could repair another shared attribute next.


# %%
def agree(first, second):
    rows = [table.sum(axis=1, keepdims=True) for table in (first, second)]
    average = (rows[0] + rows[1]) / 2
    return first + (average - rows[0]) / 2, second + (average - rows[1]) / 2


# %% [markdown]
# A view of three attributes would add up four noisy cells for each row, and not two. That roughly
# doubles the variance, so CALM would give it half the weight in the average.
#
# ## Step 5: remove negative cells
#
# Cell 11 of view A is now −0.06. If we only raised it to zero, the table would add up to 1.06, and
# both disability and repeating would look 6 points more common. The amount has to come from
# somewhere.
#
# > **Definition: ripple.** Set a negative cell to zero, and take the amount in equal parts from the
# > cells that differ from it in one attribute. Repeat if that makes another cell negative.
#
# Cells 01 and 10 each give up 0.03. They are the right cells to ask, because each shares an answer
# with cell 11, and so cancels half of the rise in that answer. Cell 00 would cancel nothing.


# %%
def ripple(table):
    table = table.copy()
    while table.min() < -1e-9:
        row, column = np.argwhere(table == table.min())[0]
        table[1 - row, column] += table[row, column] / 2
        table[row, 1 - column] += table[row, column] / 2
        table[row, column] = 0
    return table.clip(min=0)


# %% [markdown]
# View A becomes 0.72, 0.13, 0.15 and 0. It now says that 15% have a disability, while B still says
# 12%, so CALM repeats steps 4 and 5 until the views settle.

# %%
fixed_A, fixed_B = A, B
for _ in range(10):
    fixed_A, fixed_B = agree(fixed_A, fixed_B)
    fixed_A, fixed_B = ripple(fixed_A), ripple(fixed_B)
print(fixed_A.round(2), fixed_B.round(2), sep="\n\n")

# %% tags=["remove-cell"]
# @title Check
with claims():
    from dputil.marginals.consistency import reconcile
    from dputil.marginals.tables import Table

    assert np.allclose([p, q], [1 / 2, 1 / 6])
    assert report(sam, np.random.default_rng(11)) == "view A, cell 10"
    assert np.allclose(A, [[0.70, 0.14], [0.20, -0.04]])
    assert np.allclose(agree(A, B)[0], [[0.72, 0.16], [0.18, -0.06]])
    assert np.allclose(ripple(agree(A, B)[0]), [[0.72, 0.13], [0.15, 0]])
    theirs = reconcile(
        [Table(tuple(views["A"]), A), Table(tuple(views["B"]), B)]
    )
    assert np.allclose([t.values for t in theirs], [fixed_A, fixed_B])
    assert np.allclose(fixed_A, [[0.73, 0.13], [0.14, 0]], atol=5e-3)
    assert np.allclose(fixed_B, [[0.39, 0.47], [0.09, 0.05]], atol=5e-3)

# %% [markdown]
# ## Step 6: answer any query
#
# The repaired tables are called the **synopsis**. The server publishes it, and answers every query
# from it. If one view holds all the attributes of a query, we add up that view's cells: 14% have a
# disability, by either view.
#
# If no view holds them all, we use maximum entropy, as in lesson 9. How many students have no
# disability, are repeating, and passed? View A says that 0.13 have no disability and are repeating.
# In view B, the first row adds up to 0.86, of which 0.47 passed. Maximum entropy gives the
# repeating ones that same pass rate, so the answer is $0.13 \times 0.47/0.86$, or about 0.07.
#
# Now ask for students like Sam. View A has 0 in cell 11, so the answer is 0, although Sam exists.
# **A zero in a synopsis doesn't mean that nobody is there**, only that the group may be too small to
# see through the noise.
#
# ## How CALM chooses its views
#
# We have left step 1 to the end, because it is a compromise. There are $m$ views of ℓ attributes
# each. A larger ℓ shows more associations, but doubles the cells with each attribute. A larger $m$
# covers more queries, but leaves fewer students for each view.
#
# Zhang and others start with pairs, and let ℓ grow while the noise stays small. They predict that
# noise from public numbers, as we did for our three plans, so the choice costs no privacy. Here is
# what their rule chooses for 65,536 students and eight attributes, when queries have three.

# %% tags=["hide-input"]
# @title Code: the choices of (ℓ, m) in Zhang and others' Table 2, and ours
from dputil.marginals import choose_views

table_2 = pd.DataFrame({"paper": {1.0: (2, 28), 1.6: (3, 56), 2.0: (4, 14)}})
chosen = [choose_views(e, [2] * 8, n_users=65_536) for e in table_2.index]
table_2["ours"] = [(len(blocks[0]), len(blocks)) for blocks in chosen]
table_2.rename_axis(index="ε", columns="(ℓ, m)")

# %% [markdown]
# A larger ε means less noise, so the views can grow. At ε = 2 their number falls, because 14
# well-chosen views of four attributes are enough to hold every set of three.
#
# ## CALM on real students
#
# We take eight yes-or-no attributes from OULAD (Kuzilek and others, 2017), and pretend that each row
# is only on its student's phone. Here `a_level` is the usual qualification for entering a British
# university, and `deprived` means living in a poor area.

# %%
rows = datasets.load_oulad_students().drop_duplicates("id_student")
students = pd.DataFrame({"disability": rows.disability == "Y"})
students["repeating"] = rows.num_of_prev_attempts > 0
students["passed"] = rows.final_result.isin(["Pass", "Distinction"])

# %%
below_a_level = ["Lower Than A Level", "No Formal quals"]
students["male"] = rows.gender == "M"
students["over_35"] = rows.age_band != "0-35"
students["a_level"] = ~rows.highest_education.isin(below_a_level)
students["deprived"] = rows.imd_band.isin(["0-10%", "10-20", "20-30%"])
students["heavy_load"] = rows.studied_credits > 60
students = students.astype(int)

# %% [markdown]
# [`Calm`](../book/api/marginals.md) in `dputil` takes all six steps. With `estimator="published"`
# it repairs the tables as in CALM's paper, and as we did. In a real survey, each phone calls
# `randomize` once, on its own row, and leaves out `rng`.

# %%
domains = {name: [0, 1] for name in students}
calm = Calm(1.0, domains, n_users=len(students), estimator="published")
reports = calm.randomize(students, rng=10)  # on the phones
synopsis = calm.estimate(calm.aggregate(reports))  # on the server
answer = synopsis.marginal(["disability", "repeating", "passed"])
print(synopsis)

# %% [markdown]
# The rule took all 28 pairs, as in our third plan. One answer could be lucky, so we repeat the whole
# survey 20 times at each of five values of ε. Move the slider, and look for the ε at which you can
# tell the small cells apart.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: repeat the survey, and draw Sam's table for each ε
rng = np.random.default_rng(10)
n, query = len(students), ("disability", "repeating", "passed")
epsilons = [0.2, 0.5, 1, 2, 4]


def true_table(attributes):
    shape = [2] * len(attributes)
    codes = np.ravel_multi_index(
        students[list(attributes)].to_numpy().T, shape
    )
    return np.bincount(codes, minlength=np.prod(shape)) / n


def survey(epsilon):
    protocol = Calm(epsilon, domains, n, estimator="published")
    tally = protocol.aggregate(protocol.randomize(students, rng))
    return protocol.estimate(tally)


synopses = {e: [survey(e) for _ in range(20)] for e in epsilons}
found = {
    e: np.array([s.marginal(query) for s in synopses[e]]) for e in epsilons
}


def draw(epsilon):
    fig, ax = plt.subplots()
    patterns = [f"{cell:03b}" for cell in range(8)]
    patterns[0b110] += "\nSam"
    ax.bar(patterns, 100 * true_table(query), color="0.8", label="true")
    places = np.arange(8) + np.linspace(-0.3, 0.3, 20)[:, None]
    dots = places.ravel(), 100 * found[epsilon].ravel()
    ax.plot(*dots, ".", alpha=0.6, clip_on=False, label="one survey")
    ax.set(xlabel="Disability, repeating, passed (1 is yes)")
    ax.set(ylabel="Students (%)", ylim=(0, 75))
    ax.legend(loc="upper right")
    return fig


plots.slider(
    draw,
    epsilons,
    label="ε",
    start=1,
    alt="True shares of eight cells as bars, with twenty estimates of each as dots. The dots settle onto the bars as epsilon grows, and the small cells are the last to become clear.",
)

# %% [markdown]
# **Figure 10.3.** All 20 surveys at each ε. At ε = 1 the two large cells are about right, while the
# small ones are off by as much as their own size.
#
# ## How large is the error?
#
# This is the last open question of the CALM report, the study that lesson 9 followed. To score a
# table, we square the error in each share and add up the squares, which gives the **sum of squared
# errors** (SSE). An error of one point in each of eight cells makes an SSE of 0.0008. We score every
# survey on eight random tables of three attributes, and run the two other plans as well.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Squared error against epsilon on log scales. All three plans improve as epsilon grows. CALM is lowest throughout, the whole row is next, and splitting epsilon is worst. At epsilon 0.2 only CALM is near or below the guess of equal cells."}}
# @title Code: score the three plans at each ε
from dputil.marginals import baselines
from dputil.marginals.consistency import reconcile
from dputil.marginals.synopsis import Synopsis
from dputil.marginals.tables import Table

triples = list(combinations(domains, 3))
pairs = list(combinations(domains, 2))
truths = {attributes: true_table(attributes) for attributes in triples + pairs}


def sse(source):
    queries = [triples[i] for i in rng.permutation(len(triples))[:8]]
    misses = [source.marginal(one).to_numpy() - truths[one] for one in queries]
    return np.mean([np.sum(miss**2) for miss in misses])


def share_epsilon(epsilon):
    """Everyone reports on all 28 pairs. Steps 4 to 6 are CALM's."""
    p, q = four_answers(epsilon / len(pairs))
    tables = []
    for pair in pairs:
        counts = np.rint(n * truths[pair]).astype(int)
        sent = rng.multinomial(counts, q + (p - q) * np.eye(4)).sum(axis=0)
        tables.append(Table(pair, ((sent / n - q) / (p - q)).reshape(2, 2)))
    labels = dict.fromkeys(domains, pd.Index([0, 1]))
    return Synopsis(labels, reconcile(tables), n, [])


def send_row(epsilon):
    return baselines.full_table(students, epsilon, domains, rng)


errors = {"CALM": [[sse(s) for s in synopses[e]] for e in epsilons]}
for name, plan in [("whole row", send_row), ("split ε", share_epsilon)]:
    errors[name] = [[sse(plan(e)) for _ in range(20)] for e in epsilons]
equal_cells = np.mean([np.sum((truths[one] - 1 / 8) ** 2) for one in triples])

fig, ax = plt.subplots(figsize=(5.6, 4.2))
for (name, runs), marker in zip(errors.items(), "os^", strict=True):
    plots.band(ax, epsilons, runs, name, marker=marker)
plots.baseline(ax, equal_cells, "guess equal cells")
ax.set(xscale="log", yscale="log", xlabel="ε", ylabel="Error (SSE)")
ax.set_xticks(epsilons, epsilons)
ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# **Figure 10.4.** Lines are means of 20 surveys, and bands hold the middle 90%. Above the dashed
# line, a survey is worse than asking nobody.
#
# CALM is the best of the three at every ε, and from ε = 0.5 its error becomes four or five times
# smaller each time ε doubles. At ε = 0.2, even CALM learns almost nothing from these students.
#
# Our second plan is not the best way to split ε, though. A method that sends each of the eight
# answers with ε/8 does about as well as CALM here up to ε = 1, and only then falls behind.

# %% tags=["remove-cell"]
# @title Check
with claims():
    means = pd.DataFrame(
        {k: np.mean(v, axis=1) for k, v in errors.items()}, epsilons
    )
    assert table_2["paper"].tolist() == table_2["ours"].tolist()
    assert synopsis.guarantee.epsilon == 1 and np.isclose(answer.sum(), 1)
    if rows.attrs["source"] == "real":
        assert calm.views == pairs
        assert (means.idxmin(axis=1) == "CALM").all()
        assert 4 < (means["CALM"][0.5] / means["CALM"][4]) ** (1 / 3) < 5.3
        assert means["CALM"][0.2] > equal_cells / 2
        each = baselines.expectation_maximization
        for e, low, high in [(0.5, 0.5, 1.7), (1, 0.5, 1.7), (2, 2, 10)]:
            tried = [sse(each(students, e, domains, rng)) for _ in range(10)]
            assert low < np.mean(tried) / means["CALM"][e] < high

# %% [markdown]
# ## What the university can learn from Sam
#
# Sam can open the page again. His phone sends one view and one noisy cell, and at ε = 1 no report is
# more than $e$ times as likely under his row as under any other. From such reports the university
# gets a table of any few answers, as often as it likes. But can it count the students like Sam?

# %% tags=["hide-input"]
# @title Code: Sam's cell in the middle 90% of the surveys
like_sam = n * truths[query][0b110]
print(f"Students like Sam: {like_sam:.0f}")
ranges = {e: np.quantile(n * found[e][:, 0b110], [0.05, 0.95]) for e in (1, 4)}
for epsilon, (low, high) in ranges.items():
    print(
        f"Estimates at ε = {epsilon}: {low.round(-1):.0f} to {high.round(-1):.0f}"
    )

# %% tags=["remove-cell"]
# @title Check
with claims():
    if rows.attrs["source"] == "real":
        assert round(like_sam) == 250
        assert ranges[1][0] < 10 and ranges[1][1] > 2 * like_sam
        assert np.ptp(ranges[4]) > like_sam / 2

# %% [markdown]
# Not at ε = 1, where the estimates run from nobody to over twice the truth. With tens of thousands
# of students CALM shows the large patterns, and with a class of 30 it shows nothing. A group as
# small as Sam's is blurred even at ε = 4. To count it well, the university must ask fewer
# questions, or earn his trust as a curator.
# [Elective 19, CALM's margins of error](19_calm_margins.ipynb) puts a margin on each answer.

# %% [markdown] question="second-opinion"
# > **Quick question.** A university doubts a table from its CALM survey. It could rebuild the table from the same reports in another way, or survey the same students again. Which of these spends further ε?
# >
# > - (a) The new survey, which reads their rows again.
# > - (b) Neither, if each student keeps the same view.
# > - (c) Both, because each publishes one more table.
# > - (d) The rebuilding, which may remove more noise.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. By sequential composition, each student has then spent 2ε. Rebuilding reads only the reports, so it is post-processing.
#
# - Not (b). A second report has new noise around the same cell, so it is new evidence.
# - Not (c). Only a new look at the true rows spends ε. Tables from the same reports are free.
# - Not (d). The guarantee already covers every calculation on the reports, however clever.
#
# </details>

# %% [markdown]
# ## Summary
#
# - CALM splits the students among small views. Each sends one report with the whole ε, which
#   protects his whole row as long as the view doesn't depend on it.
# - Consistency averages what the views share, ripple removes negative cells, and maximum entropy
#   answers queries that no view holds. All three are post-processing.
# - The squared error falls about as $1/\varepsilon^2$, and small groups stay hidden in it.
#
# ## Exercises
#
# **1. By hand.** Two views with equally many reports share their first attribute. Their cells 00,
# 01, 10 and 11 are estimated as (0.50, 0.30, 0.19, 0.01) and (0.45, 0.47, 0.03, 0.05). Do step 4
# once, and then step 5 once.
#
# <details><summary>Hint</summary>
#
# Cells 10 and 11 add up to the share of "yes". Move both views to the average of their two shares.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The shares of "yes" are 0.20 and 0.08, with an average of 0.14. Every cell moves by 0.03, which
# gives (0.53, 0.33, 0.16, −0.02) and (0.42, 0.44, 0.06, 0.08). Ripple then sets −0.02 to zero and
# takes 0.01 from each of cells 01 and 10, so the first view becomes (0.53, 0.32, 0.15, 0).
#
# </details>
#
# **2. Lab: make seven views agree.** In the real survey, seven of the 28 views hold `disability`.
# Write step 4 for any number of views. `views[0]` is a table like A, `views[1]` is the next, and all
# have disability in their rows. The check then measures how much noise your step removes.


# %% tags=["lab", "nbval-ignore-output"]
def agree_all(views):
    rows = views.sum(axis=2, keepdims=True)
    average = ...
    return ...


labs.check(agree_all)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `rows` holds each view's two row totals, and axis 0 runs through the views. How far must each row
# move, and how many cells share that move?
#
# </details>
#
# <details><summary>Solution</summary>
#
# Average the row totals over the views, and give each cell half of its row's change. The average of
# seven independent estimates has a seventh of their variance, so the error in the shared attribute
# becomes $\sqrt 7$ times smaller, which is about 2.6.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def agree_all(views):
    rows = views.sum(axis=2, keepdims=True)
    average = rows.mean(axis=0)
    return views + (average - rows) / 2


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(agree_all).passed
    assert np.allclose(agree_all(np.array([A, B])), agree(A, B))
    first = np.array([[0.50, 0.30], [0.19, 0.01]])
    second = np.array([[0.45, 0.47], [0.03, 0.05]])
    first, second = map(ripple, agree(first, second))
    assert np.allclose(first, [[0.53, 0.32], [0.15, 0]])
    assert np.allclose(second, [[0.42, 0.44], [0.06, 0.08]])

# %% [markdown]
# **3. Judge.** A dean runs CALM at ε = 1 on 300 students. Its views agree, no share is negative, and
# the cell for students with a disability who failed is 0. She writes: "The tables passed every
# check, and no student with a disability failed." Reply to her.
#
# <details><summary>Hint</summary>
#
# Could steps 4 and 5 ever return a table with a negative share?
#
# </details>
#
# <details><summary>Solution</summary>
#
# The checks show nothing, because steps 4 and 5 make even pure noise look tidy. If all 300 students
# had reported on that one pair, an empty cell would still have a standard error of about 7 points,
# or over 20 students. Her 0 is probably a negative estimate that ripple raised.
#
# </details>

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(standard_error(*four_answers(1), 300), 2) == 0.07

# %% [markdown]
# ## References
#
# - The CALM report: an unsigned, undated study in Japanese that reimplements CALM's maximum-entropy step.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Zhang, Z., Wang, T., Li, N., He, S. and Chen, J. (2018). CALM: consistent adaptive local marginal for
#   marginal release under local differential privacy. *CCS*.
