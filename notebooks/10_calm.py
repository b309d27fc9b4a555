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
# # 11. CALM
#
# Sam (an invented student) has a disability, is repeating a course and is about to fail it again. The
# university wants to know how many students are in that position, so it sends out a questionnaire. Sam
# doesn't want those three answers stored beside his name, so he closes the page.
#
# **Can a university get tables of many attributes without holding anyone's record?** It doesn't even know yet which
# tables it will want. CALM does this with one short, noisy report from each student. The name is short for
# *consistent adaptive local marginal* (Zhang and others, 2018). It collects marginals in the local model, adapts their size to the survey, and makes them agree.
#
# **After this chapter you will be able to:**
#
# - follow one student through CALM, and say why his whole row is protected;
# - repair noisy tables by hand, so that they agree and have no negative cells;
# - reduce the error further by shrinkage, and say what it hides;
# - put an interval around a share or a gap, and plan its width before you collect;
# - run a questionnaire that asks several questions for one ε.
#
# You need [chapter 3, Composition](03_composition.ipynb), [chapter 6, Randomized response](06_randomized_response.ipynb),
# [chapter 7, Frequency oracles](07_frequency_oracles.ipynb) and
# [chapter 10, Maximum entropy](10_max_entropy.ipynb). [The primer](00_primer.ipynb) reviews variance and standard error.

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

# %% [markdown]
# We will build each step ourselves, and then compare it with one of these tools from the library.

# %%
import tempfile
from itertools import combinations
from pathlib import Path
from textwrap import fill

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, plots
from dputil.drawing import Drawing
from dputil.local import RandomizedResponse, UnaryEncoding
from dputil.marginals import Calm, baselines, choose_views, max_entropy
from dputil.marginals.consistency import make_consistent, reconcile, ripple
from dputil.marginals.covering import covering_design
from dputil.marginals.tables import Table
from dputil.marginals.views import noise_error
from dputil.survey import Survey

# %% [markdown]
# ## Two plain plans, and a better one
#
# The questionnaire has $d = 8$ yes-or-no attributes. The privacy unit is **one student's whole row** of eight answers, and neighbors **replace** it with any other row. The
# questions, their possible answers and who took part are **public**. Every ε in this chapter is all that one student spends in one collection.
#
# The first plain plan is to send the whole row through a frequency oracle. There are $2^8 = 256$ possible rows, so the joint table has 256 cells. Let us see how noisy the estimated share of one cell would be, with 30,000 students and ε = 1.

# %%
whole_row = UnaryEncoding(epsilon=1.0, domain=range(256))
error = np.sqrt(whole_row.variance(30_000)) / 30_000
print(f"average share of a cell: {1 / 256:.3f}")
print(f"standard error of one:   {error:.3f}")

# %% [markdown]
# The noise is about three times as large as the average share. The second plain plan is to send each answer separately, by randomized response. The ε's of the eight answers add up, so each answer gets only ε/8.

# %%
one_answer = RandomizedResponse(epsilon=1 / 8, domain=[0, 1])
print(f"chance of a true answer: {one_answer.p:.2f}")

# %% [markdown]
# Each answer is now almost a fair coin. A table that combines three such answers is very noisy.
#
# CALM divides the students instead of the budget. Each student reports on only a few attributes, and uses the whole ε for them.
#
# > **Definition: view.** A small set of attributes on which a student reports. The server estimates one table for each view.
#
# > **Definition: CALM.** A method in the local model, in which each student reports on one view. The server repairs the views' noisy tables, and builds other tables from them.

# %% tags=["hide-input"] mystnb={"image": {"alt": "CALM's six steps from top to bottom. The server chooses views A, B and C, and gives each student one. On the phone, a true cell is randomized into a report. The server then makes two estimates agree, raises a negative cell to zero, and builds a larger table from the views."}}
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
for x, view, name in [(46, "A", "Sam"), (66, "B", "Mei"), (86, "C", "Raj")]:
    box = sheet.box(x, 15, f"view {view}", width=17)
    sheet.arrow(box, sheet.student(x, 32, name))
true_cell = sheet.box(43, 65, "true\ncell", "secret", width=13)
coin = sheet.box(65, 65, "add\nnoise", "noise", width=14)
report = sheet.box(88, 65, "report", "released", width=16)
sheet.arrow(true_cell, coin)
sheet.arrow(coin, report)
sheet.arrow(report, (88, 86), role="released")
for y, before, after in [
    (97, [["A: 16%"], ["B: 8%"]], [["A: 12%"], ["B: 12%"]]),
    (114, [[70, 18], [16, "−4"]], [[70, 16], [14, 0]]),
]:
    width = 20 / len(before[0])
    left = sheet.cells(48, y, before, "released", width=width)
    sheet.arrow(left, sheet.cells(84, y, after, "released", width=width))
left = sheet.cells(48, 130, [["A", "B", "C"]], "released", width=20 / 3)
sheet.arrow(left, sheet.box(84, 130, "a larger\ntable", "released", width=20))
plt.show()

# %% [markdown]
# **Figure 11.1.** The six steps of CALM, with three invented students. Only step 3 uses a student's answers, and it runs on the student's own phone. Only the noisy report goes to the server.
#
# In this chapter, a *query* asks for the marginal table of some attributes. The next sections take the six steps one at a time. They also explain the numbers in the figure, which are shares in percent.
#
# ## Steps 1 to 3: Sam sends a report
#
# To work by hand, we shorten the questionnaire to three attributes. We choose ε = ln 3, which is about 1.1, because it gives simple numbers.
#
# **Step 1 is to choose the views.** We take all three pairs of attributes, and call them A, B and C. Here they are, with Sam's true answers. A 1 means yes.

# %%
views = {
    "A": ("disability", "repeating"),
    "B": ("disability", "passed"),
    "C": ("repeating", "passed"),
}
sam = {"disability": 1, "repeating": 1, "passed": 0}

# %% [markdown]
# **Step 2 is to give each student one view**, at random. The choice must not depend on the student's answers. Here Sam's phone draws the view, and then finds his cell in it. We write a cell as two digits, one for each answer.

# %%
phone = np.random.default_rng(11)  # a seed only so that this page repeats
his_view = phone.choice(["A", "B", "C"])
first, second = views[his_view]
true_cell = f"{sam[first]}{sam[second]}"
print(f"view {his_view}: {first}, {second}")
print(f"true cell: {true_cell}")

# %% [markdown]
# **Step 3 is to send the cell through a frequency oracle.** A view has four cells, so we use randomized response. With $e^\varepsilon = 3$, chapter 6 gives these probabilities for the true cell and for each other cell:
#
# $$p = \frac{3}{3 + 3} = \frac12, \qquad q = \frac{1}{3 + 3} = \frac16.$$

# %%
cells = ["00", "01", "10", "11"]
p, q = 1 / 2, 1 / 6
chances = [p if cell == true_cell else q for cell in cells]
for cell, chance in zip(cells, chances, strict=True):
    print(f"chance of sending {cell}: {chance:.3f}")
sent_cell = phone.choice(cells, p=chances)
print(f"report: view {his_view}, cell {sent_cell}")

# %% [markdown]
# The last line is all that leaves the phone. This time the phone sent 10, although Sam's true cell is 11. The server can't tell a true report from a false one.
#
# Why is Sam's whole row protected? Take any report, which is a view and a cell. The chance of that view is 1/3, whatever his row is. The chance of that cell is then either $p$ or $q$. So if we replace his row
# by any other row, the chance of the report changes by a factor of at most
#
# $$\frac{\frac13 \cdot p}{\frac13 \cdot q} = 3 = e^\varepsilon.$$
#
# That is local differential privacy, as chapter 6 defined it. The answer outside his view was not used at all. The same argument holds with eight attributes, or with eighty.
#
# ### The server's first estimate
#
# Suppose that 3,600 students report, so that each view gets 1,200 reports. The server counts them. We invented these counts.

# %%
counts = pd.DataFrame(index=cells)
counts["A"] = [480, 256, 280, 184]
counts["B"] = [368, 400, 224, 208]
counts["C"] = [360, 368, 248, 224]
counts

# %% [markdown]
# The server corrects for the noise as in chapter 6. It takes a cell's share of the reports, subtracts $q$, and divides by $p - q$. For cell 00 of view A, that is $(0.4 - 1/6) \times 3 = 0.70$.

# %%
estimates = (counts / 1200 - q) / (p - q)
estimates.round(2)

# %% [markdown]
# Each column is the estimated table of one view. The tables have two faults.
#
# - **They disagree.** Cells 10 and 11 hold the students with a disability, in both A and B. In A they add up to 0.16, and in B to 0.08.
# - **One share is negative.** Cell 11 of view A is −0.04.
#
# We could give them directly to the fit of chapter 10, with slack. But then a query that reads view A would say that 16% have a disability, and a query that reads view B would say 8%. So CALM repairs the views once, before any query.
#
# ## Step 4: make the views agree
#
# > **Definition: consistency.** Views are consistent when they give the same shares for the attributes that they have in common.
#
# A says that 0.16 of the students have a disability, and B says 0.08. Both had 1,200 reports, so we trust them equally and take the average, 0.12. The average of two independent estimates also has half their variance.
#
# Now A must lose 0.04 from its two "yes" cells. We don't know which cell was wrong, so we take 0.02 from each. We add 0.02 to each "no" cell, so that the table still adds up to 1. View B does the opposite.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Views A and B as two by two tables, before and after they agree about disability. A's yes row adds to 0.16 and B's to 0.08. Each cell moves by 0.02, and afterwards both yes rows add to 0.12."}}
# @title Code: draw one step of consistency
sheet = Drawing(height=74)
for x, name, change in [(37, "A", 0.02), (79, "B", -0.02)]:
    before = estimates[name].to_numpy().reshape(2, 2)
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
# **Figure 11.2.** Views A and B come to agree about disability. Every cell moves by 0.02. In each column one cell rises and one falls, so the shares of `repeating` and `passed` don't change. We can therefore repair one attribute at a time.
#
# For the code, we label each table with its attributes, as in chapter 10. A small function prints the three tables side by side.

# %%
tables = {}
for view, attributes in views.items():
    index = pd.MultiIndex.from_product([[0, 1], [0, 1]], names=attributes)
    tables[view] = estimates[view].set_axis(index)


def show(tables):
    return pd.DataFrame({v: tables[v].to_numpy() for v in tables}, cells)


# %% [markdown]
# We need two operations on a table. The first selects the two cells in which an attribute is 1, and adds them up. The second moves that share to a target.
# It adds half of the change to each "yes" cell, and subtracts half from each "no" cell.


# %%
def yes_share(table, attribute):
    return table.xs(1, level=attribute).sum()


def move_share(table, attribute, target):
    change = target - yes_share(table, attribute)
    is_yes = table.index.get_level_values(attribute) == 1
    return table + np.where(is_yes, change / 2, -change / 2)


# %% [markdown]
# Now we go through the attributes. For each one, we find the views that hold it, average their shares, and move each view to the average.

# %%
agreed = dict(tables)
for attribute in ["disability", "repeating", "passed"]:
    holders = [view for view in views if attribute in views[view]]
    shares = np.array([yes_share(agreed[v], attribute) for v in holders])
    print(f"{attribute}: {shares.round(2)} -> {shares.mean():.2f}")
    for view in holders:
        agreed[view] = move_share(agreed[view], attribute, shares.mean())

# %% [markdown]
# Each attribute now has a single share. Every view has moved twice, once for each of its attributes. For example, cell 11 of view A fell to −0.06 in Figure 11.2.
# Then A's share of `repeating` rose from 0.10 to 0.14, which raised that cell by 0.02. These are the three tables.

# %%
show(agreed).round(2)


# %% [markdown]
# The library's `make_consistent` does this step. It works on the library's own `Table` objects, so we convert ours first.


# %%
def as_table(series):
    return Table(tuple(series.index.names), series.to_numpy().reshape(2, 2))


consistent = make_consistent([as_table(tables[view]) for view in views])
for view, table in zip(views, consistent, strict=True):
    print(view, table.values.flatten().round(2))

# %% [markdown]
# Each printed row is one of our columns, so the library agrees.
#
# In general, views can have different sizes. Suppose that one view adds up two cells to get a share, and another adds up four. Variances add, so the second sum has about twice the variance. CALM then gives it half the weight in the average. If the first view says 0.10 and the second 0.16, they agree on $(2 \times 0.10 + 0.16)/3 = 0.12$. Each view again divides its change equally among the cells that it added up.
#
# ## Step 5: remove negative cells
#
# Cell 11 of view A is still −0.04. The plain way is to clamp it, which means raising it to zero. But then the table adds up to 1.04, and the shares of both attributes have risen by 0.04. We must take that amount from somewhere.
#
# > **Definition: ripple.** Set a negative cell to zero, and subtract the amount that you added, in equal parts, from the *adjacent* cells. These are the cells that differ from it in one attribute.
#
# The cells adjacent to 11 are 01 and 10. Each gives up 0.02.

# %%
rippled = agreed["A"].copy()
amount = -rippled[1, 1]
rippled[1, 1] += amount
rippled[0, 1] -= amount / 2
rippled[1, 0] -= amount / 2
print("before: ", agreed["A"].to_numpy().round(2))
print("by hand:", rippled.to_numpy().round(2))
print("library:", ripple(as_table(agreed["A"])).values.flatten().round(2))

# %% [markdown]
# The library agrees, and the table adds up to 1. Why do we take from adjacent cells? Clamping alone would raise the share with a disability from 0.12 to 0.16. Cell 10 also holds students with a disability, so
# its loss brings that share back to 0.14. Cell 01 does the same for `repeating`. Taking from cell 00 would help neither share. If an adjacent cell becomes
# negative, we ripple that cell too.
#
# > **Quick question.** A view has the shares 0.50, −0.06, 0.36 and 0.20, in cells 00, 01, 10 and 11. What are they after ripple?
#
# <details><summary>Answer</summary>
#
# They are 0.47, 0, 0.36 and 0.17. The cells adjacent to 01 are 00 and 11, and each gives up 0.03. Cell 10 differs from 01 in both attributes, so it doesn't change.
#
# </details>
#
# Ripple has disturbed the agreement a little. View A now gives 0.14 for disability, while B still gives 0.12. So CALM repeats steps 4 and 5, in turn. The library's `reconcile` runs up to ten rounds of both.

# %%
repaired = {}
for view, table in zip(views, reconcile(consistent), strict=True):
    repaired[view] = pd.Series(table.values.flatten(), tables[view].index)
show(repaired).round(3)

# %% [markdown]
# No cell is negative. Cells 10 and 11 add up to the same share in A and in B.
#
# ## Step 6: answer queries
#
# > **Definition: synopsis.** The repaired tables of all the views. The server publishes it, and answers every query from it.
#
# If one view holds all the attributes of a query, we add up that view's cells. For example, view A answers a query about `disability` alone: "yes" is 0.133 + 0 = 0.133.
#
# If no view holds them all, we rebuild the table by maximum entropy, with a little slack.
# No view holds all three of Sam's attributes, so his table must be rebuilt.

# %%
joint = max_entropy(repaired.values(), solver="ipf", slack=1e-5)
joint.unstack().round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 2.5 < error * 256 < 3.5
    assert (his_view, true_cell, sent_cell) == ("A", "11", "10")
    assert (counts.sum() == 1200).all()
    assert np.allclose(estimates.A, [0.70, 0.14, 0.20, -0.04])
    assert np.allclose(agreed["A"], [0.70, 0.18, 0.16, -0.04])
    for view, table in zip(views, consistent, strict=True):
        assert np.allclose(agreed[view], table.values.flatten())
    assert np.allclose(rippled, [0.70, 0.16, 0.14, 0])
    assert np.allclose(rippled, ripple(consistent[0]).values.flatten())
    asked = ripple(as_table(rippled * 0 + [0.5, -0.06, 0.36, 0.2]))
    assert np.allclose(asked.values.flatten(), [0.47, 0, 0.36, 0.17])
    shares = [yes_share(repaired[view], "disability") for view in "AB"]
    assert np.ptp(shares) < 0.0005 and show(repaired).min(axis=None) >= 0
    assert joint[1, 1, 0] < 0.001
    small = Calm(np.log(3), dict.fromkeys(sam, [0, 1]), n_users=3600)
    assert small.views == list(views.values())
    assert np.allclose([small.oracles[0].p, small.oracles[0].q], [p, q])

# %% [markdown]
# We can check the last two rows by hand. View A has 0 in cell 11, so the last row must be all zero. View B's students with a disability, 0.097 and 0.037, must then all go in the row above it.
#
# Sam's cell is in the last row, where `passed` is 0. Its estimate is zero, although Sam exists. **A zero in a synopsis doesn't mean that nobody is there.** The group may just be too small to see through the noise.
#
# Steps 4 to 6 used only the reports. They are post-processing, so we can ask any number of queries and ε stays the same.
#
# ## CALM on real students
#
# Now we ask all eight questions. We use OULAD, the Open University's data (Kuzilek and others, 2017), and pretend that each row is only on that student's phone. A student can have several registrations, so we keep the first one listed.

# %%
records = datasets.load_oulad_students()
rows = records.drop_duplicates("id_student")
students = pd.DataFrame(index=rows.index)
students["disability"] = rows.disability == "Y"
students["repeating"] = rows.num_of_prev_attempts > 0
students["passed"] = rows.final_result.isin(["Pass", "Distinction"])

# %% [markdown]
# We add five more attributes. `a_level` means that the student has at least the usual qualification for entering a British university. `deprived` means that the student lives in a poor area. `heavy_load` means that the student takes more than 60 credits at once.

# %%
below_a_level = ["Lower Than A Level", "No Formal quals"]
students["male"] = rows.gender == "M"
students["over_35"] = rows.age_band != "0-35"
students["a_level"] = ~rows.highest_education.isin(below_a_level)
students["deprived"] = rows.imd_band.isin(["0-10%", "10-20", "20-30%"])
students["heavy_load"] = rows.studied_credits > 60

# %% [markdown]
# We write the answers as 0 and 1, and list those two values as each attribute's public domain. Because we hold the rows, we can compare our estimates with the truth. A real server could not.

# %%
students = students.astype(int)
domains = {attribute: [0, 1] for attribute in students}
n = len(students)
print(f"{n:,} students")
students.mean().round(2).to_frame("true share")

# %% [markdown]
# The class `Calm` does step 1 for us, by a rule from CALM's authors. The rule makes two choices.
#
# - **How many attributes in a view?** A larger view shows more associations. But each added attribute doubles its cells, and so it is noisier. The rule starts with pairs, and allows larger views only when ε and $n$ are large enough.
# - **How many views?** We call their number $m$. More views cover more queries, but each view gets fewer students. The rule tries to keep at least 1,000 students for each view. But it always takes enough views to include every attribute.
#
# We tell it how many students we expect, and that a typical query has three attributes. It uses only public numbers, so the choice costs no privacy.

# %%
calm = Calm(epsilon=1.0, domains=domains, n_users=n, query_size=3)
per_view = n / len(calm.views)
print(f"{len(calm.views)} views, {per_view:,.0f} students each")
print("first view:", calm.views[0])
print("its oracle:", type(calm.oracles[0]).__name__)

# %% [markdown]
# Eight attributes make 28 pairs, and the rule takes them all. For each view it also picks the oracle with less variance, as in chapter 7. That is randomized response if the view has fewer than $3e^\varepsilon + 2$ cells, and unary encoding otherwise.
#
# `randomize` does steps 2 and 3 for every student. `aggregate` counts the reports, and `estimate` does steps 4 and 5. An *estimator* is a way to turn reports into estimates, and the library has three. We ask for the one that we have just built. It is called `"published"`, because its steps are those that CALM's authors published.

# %%
rng = np.random.default_rng(11)  # for this simulation only
reports = calm.randomize(students, rng)  # on the phones
tally = calm.aggregate(reports)  # on the server
published = calm.estimate(tally, estimator="published")
print(fill(str(published.guarantee), width=40))

# %% [markdown]
# The synopsis carries its guarantee. It protects a whole row, as we showed for Sam, here with ε = 1. It also warns us that we used a seed.
#
# > **Caution.** In a real collection, each phone calls `randomize` on its own single row, and the rows never come together.
# > Pass nothing for `rng`: no seed and no generator. Anyone who has either can remove the noise. And collect only once. We repeat collections
# > to measure the error, but a student who reports twice spends ε twice.
#
# Let us look inside. We select the reports on the first view, count each cell's reports with `np.bincount`, and correct them with our own formula. The library's `noisy_tables` does that calculation for all 28 views.

# %%
p, q = calm.oracles[0].p, calm.oracles[0].q
sent = reports["cell"][reports["view"] == 0]
by_hand = (np.bincount(sent, minlength=4) / len(sent) - q) / (p - q)
noisy = calm.noisy_tables(tally)
print("by hand:", by_hand.round(3))
print("library:", noisy[0].to_numpy().round(3))

# %% [markdown]
# They agree. But about 1,000 reports make a noisy table. Step 4 helps, because `disability` is paired with each of the seven other attributes. So seven views estimate its share.

# %%
agreed_28 = make_consistent([as_table(table) for table in noisy])
seven = [table for table in noisy if "disability" in table.index.names]
before = [yes_share(table, "disability") for table in seven]
after = agreed_28[0].values[1, :].sum()  # the first view's "yes" row
print(f"seven views: {min(before):.2f} to {max(before):.2f}")
print(f"their average: {np.mean(before):.3f}")
print(f"after step 4:  {after:.3f}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Seven views give scattered estimates of the share with a disability. Their average is nearer the true share than the worst of them, but still below it."}}
# @title Code: draw the seven estimates
fig, ax = plt.subplots(figsize=(5.6, 3.4))
partners = [view[1] for view in calm.views[:7]]
ax.plot(before, partners, "o", markersize=8, label="one view")
ax.axvline(after, color=plots.GREEN, label="agreed")
ax.axvline(students.disability.mean(), color=plots.GRAY, ls="--", label="true")
ax.set(xlabel="share with a disability", ylabel="paired with")
ax.locator_params(axis="x", nbins=5)
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# **Figure 11.3.** Seven views estimate the same share, and step 4 replaces them by their average. The average has a seventh of the variance. But agreeing is not the same as being right: in this collection, most of the views were too low.
#
# For step 6, we ask the synopsis for Sam's table. We also rebuild it ourselves from the three pairs, as we did above.

# %%
query = ["disability", "repeating", "passed"]
answer = published.marginal(query)
parts = [published.marginal(pair) for pair in combinations(query, 2)]
rebuilt = max_entropy(parts, solver="ipf", slack=1e-5)
print(f"largest difference: {(answer - rebuilt).abs().max():.4f}")

# %% [markdown]
# The two are the same. How close are they to the truth?

# %% tags=["hide-input"] mystnb={"image": {"alt": "True and estimated shares for the eight combinations of disability, repeating and passed. The two large cells are close; the small ones are off by as much as their own size."}}
# @title Code: draw the estimated table beside the true one


def true_table(query):
    cell = students[list(query)].to_numpy() @ [4, 2, 1]
    return np.bincount(cell, minlength=8) / n


truth = true_table(query)
print(f"students like Sam, true:      {n * truth[0b110]:,.0f}")
print(f"students like Sam, estimated: {n * answer[1, 1, 0]:,.0f}")
patterns = [f"{cell:03b}" for cell in range(8)]
fig, ax = plt.subplots()
plots.paired_bars(ax, patterns, truth, answer, ("true", "CALM, ε = 1"))
ax.set(xlabel="disability, repeating, passed (1 is yes)", ylabel="share")
plt.show()

# %% [markdown]
# **Figure 11.4.** The two large cells are about right. The small cells are not: 100, for example, is
# missed completely. Sam's cell, 110, is much smaller than the noise, so its estimate is useless. It
# holds 250 students, and the synopsis finds almost none.

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = records.attrs["source"] == "real"
    assert np.isclose(p, np.e / (np.e + 3)) and np.isclose(p / q, np.e)
    assert np.allclose(by_hand, noisy[0])
    assert published.guarantee.epsilon == 1 and published.guarantee.seeded
    exact = np.bincount(2 * students.disability + students.repeating) / n
    assert np.abs(noisy[0] - exact).max() < 0.2
    for table in agreed_28[:7]:
        assert abs(table.values[1].sum() - np.mean(before)) < 1e-9
    assert np.allclose(answer, rebuilt, atol=1e-4)
    if real:
        assert calm.views == list(combinations(domains, 2))
        assert min(table.values.min() for table in agreed_28) < 0
        assert np.abs(answer - truth).max() < 0.06
        assert round(n * truth[0b110]) == 250 and n * answer[1, 1, 0] < 10
        assert np.median(before) < students.disability.mean()

# %% [markdown]
# ## Shrinkage: believe only part of an association
#
# Steps 4 and 5 believe every association that a view shows. But noise creates associations too, even between independent attributes. A better estimator believes only a part of each association. It uses the same reports.
#
# > **Definition: shrinkage.** Moving noisy estimates toward a simple guess, here independence. The noisier they are, the further we move them.
#
# ### How strong is an association?
#
# First we need a number for an association. Take view B of our small example, after step 4. It says that 0.12 of the students have a disability, and that 0.50 passed. If the two attributes were
# independent, cell 11 would hold $0.12 \times 0.50 = 0.06$. It holds 0.03. We call the difference, −0.03, the table's **departure** from independence.


# %%
def departure(table):
    table = np.asarray(table).reshape(2, 2)
    return table[1, 1] - table[1, :].sum() * table[:, 1].sum()


seen = np.array([departure(agreed[view]) for view in views])
print("departures of A, B, C:", seen.round(3))

# %% [markdown]
# All three departures are negative. But each one is a true departure plus noise.
#
# ### How much of it is noise?
#
# A departure mixes a cell with two totals, so its variance is hard to find directly. We use a simpler number that moves with it. The *matching share* is cell 00 plus cell 11: the students whose two answers are the same. We find its variance first, and then the departure's. Our small example has $n = 3{,}600$ students and $m = 3$ views.
#
# 1. **The reports.** A report names 00 or 11, or it doesn't. That is a coin flip, whose variance is at most 1/4. A view has $n/m = 1{,}200$ reports. So the matching share of its reports has a variance of about $0.25/1200 = 0.00021$.
# 2. **The correction.** The server divides by $p - q = 1/3$. That multiplies the variance by $3^2 = 9$, which gives 0.0019.
# 3. **Making the views agree.** This moves cells 00 and 11 in opposite directions, so the matching share doesn't change. It also makes the row and column totals more accurate. For simplicity, we treat those totals as exact.
# 4. **The departure.** Suppose that noise raises cell 11 by 0.01. To keep the totals, cells 01 and 10 must fall by 0.01, and cell 00 must rise by 0.01. The matching share has risen by 0.02, but the departure by only 0.01. Half the change means a quarter of the variance, which gives 0.00047.
#
# In symbols, we multiplied $m/(4n)$ by $1/(p - q)^2$ and by 1/4. So the noise in a departure has a variance of about
#
# $$\text{noise} = \frac{m}{16\, n\, (p - q)^2}.$$
#
# Next we measure how far the departures really spread around zero. Their *spread* is the mean of their squares. Noise explains a part of it. The rest must come from the students, and we call it the *signal*.
# The *weight* is the signal's share of the whole. (If the spread is less than the noise, we say that the signal is 0.)

# %%
noise = 3 / (16 * 3600 * (1 / 2 - 1 / 6) ** 2)
spread = np.mean(seen**2)
signal = max(spread - noise, 0)
weight = signal / (signal + noise)
print(f"spread {spread:.5f}, noise {noise:.5f}")
print(f"signal {signal:.5f}, weight {weight:.2f}")

# %% [markdown]
# The signal is 69% of the spread, so we keep 69% of each departure.
#
# ### Why is that the right amount?
#
# Multiplying a departure by a weight $w$ leaves two errors. We lose the part $1 - w$ of the true departure, and we keep the part $w$ of the noise.
# The two errors are independent, so their variances add. The mean squared error is
#
# $$(1 - w)^2 \cdot \text{signal} + w^2 \cdot \text{noise}.$$
#
# Let us try some weights.

# %%
for w in [0, 0.5, 0.69, 0.9, 1]:
    squared_error = (1 - w) ** 2 * signal + w**2 * noise
    print(f"weight {w:.2f}: {squared_error:.5f}")

# %% [markdown]
# Our weight, 0.69, is better than believing nothing, and better than believing everything. In general, the best weight is
#
# $$w = \frac{\text{signal}}{\text{signal} + \text{noise}}.$$
#
# With no noise the weight is 1, and we believe the table. With no signal the weight is 0, and we answer that the attributes are independent.
# Learning the weight from the estimates themselves, as we did, is called *empirical Bayes*.
#
# Now we shrink view B. We remove the part of its departure that we don't believe. Cells 00 and 11 move one way, and cells 01 and 10 move the other way, so the totals stay the same.

# %%
remove = (1 - weight) * departure(agreed["B"])
shrunk = agreed["B"] - remove * np.array([1, -1, -1, 1])
show({"B": agreed["B"], "shrunk": shrunk}).round(3)

# %% [markdown]
# We keep $0.69 \times (-0.03) = -0.021$ of the departure. Independence would put 0.06 in cell 11, so that cell becomes $0.06 - 0.021 = 0.039$. It has risen by 0.009, and the other cells move by as much. We shrink A and C with the same weight. **Shrinkage comes between steps 4 and 5**, so
# ripple then removes any cell that is still negative, and step 6 is unchanged.
#
# The library's estimator `"shrinkage"` refines this rule. Most importantly, it gives each view its own weight, so that one strong association can survive among many weak ones. And if two attributes both go with a third, it expects some association between those two.
#
# ### A better guess: hidden traits
#
# Independence is a poor guess when the answers have a common cause. Suppose that the eight attributes are right or wrong answers in a quiz. Half of the students are well prepared, and get each
# answer right with probability 0.8. For the other half it is 0.2.
#
# > **Definition: hidden trait.** Something that we don't measure, such as preparation, but that affects several of a student's answers.
#
# Take any two questions. The share who get both right is
#
# $$0.5 \times 0.8^2 + 0.5 \times 0.2^2 = 0.34.$$
#
# Independence would give $0.5 \times 0.5 = 0.25$. So one trait gives all 28 pairs the same departure, 0.09.
#
# Now suppose that one noisy view shows a departure of only 0.01. The server sees that the other 27 are scattered around 0.09. So 0.09 is a better guess than zero. We start from the guess, and believe only a part of the difference:
#
# $$\text{guess} + w \cdot (\text{measured} - \text{guess}).$$
#
# Plain shrinkage is this rule with a guess of zero. The weight is found as before, from the spread around the guess. If it is 0.25, we get $0.09 + 0.25 \times (0.01 - 0.09) = 0.07$.
#
# In real data the pairs are not all alike, so each pair needs its own guess. The library's default estimator, `"traits"`, gets the guesses from a *model*. A model lists some types of students, and each type's chance of answering yes to each question. Our quiz is a model with two types and one trait. The estimator does four things.
#
# 1. It tries many models. Each has 16 types of students, who differ in four hidden traits.
# 2. Each model gives a departure for every pair, as the quiz gave 0.09. The guess is the average over the models. A model counts for more if it fits the noisy views well.
# 3. It shrinks each measured pair toward its guess.
# 4. All the models may be wrong. So the final answer is 3/4 of this result, plus 1/4 of the result of plain shrinkage.
#
# The traits are only a tool for guessing. They have no names, and no student gets a score. We get this estimator by leaving out `estimator`.

# %%
synopsis = calm.estimate(tally)

# %% [markdown]
# To compare the three estimators, we look at the correlations of all 28 pairs. (A pair's correlation is its departure, divided by the two attributes' standard deviations.) We use two groups of the same size: our real students, and invented students who take that quiz. We also try simply answering zero for every pair.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Estimated against true correlation for OULAD's 28 pairs. The published estimates scatter widely. The default estimator's lie in a narrow band near zero."}}
# @title Code: compare the estimated correlations with the true ones
pairs = list(combinations(domains, 2))


def correlations(source):
    a, b, c, d = np.transpose([source.marginal(pair) for pair in pairs])
    return (a * d - b * c) / np.sqrt((a + b) * (c + d) * (a + c) * (b + d))


def true_correlations(frame):
    return np.array([frame[a].corr(frame[b]) for a, b in pairs])


def correlation_errors(frame, rng):
    """The RMSE of each estimator's correlations, over eight collections."""
    true, squares = true_correlations(frame), []
    for _ in range(8):
        collected = calm.aggregate(calm.randomize(frame, rng))
        found = {"always zero": 0}
        for name in ["published", "shrinkage", "traits"]:
            found[name] = correlations(calm.estimate(collected, name))
        squares.append({k: np.mean((r - true) ** 2) for k, r in found.items()})
    return np.sqrt(pd.DataFrame(squares).mean())


trials = np.random.default_rng(11)
chance_right = trials.choice([0.8, 0.2], size=(n, 1))
quiz = pd.DataFrame(trials.random((n, 8)) < chance_right, columns=[*domains])
r_error = pd.DataFrame({"OULAD": correlation_errors(students, trials)})
r_error["quiz"] = correlation_errors(quiz.astype(int), trials)
print("typical error in a correlation (RMSE),")
print("over eight collections")
print(r_error.round(3))

true_r = true_correlations(students)
fig, ax = plt.subplots(figsize=(5.6, 3.8))
for name, source, marker, color in [
    ("published", published, "s", plots.ORANGE),
    ("traits", synopsis, "o", plots.BLUE),
]:
    ax.plot(true_r, correlations(source), marker, color=color, label=name)
ax.axline((0, 0), slope=1, color=plots.GRAY, linestyle="--", label="exact")
ax.set(xlabel="true correlation, in OULAD", ylabel="estimated, at ε = 1")
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# **Figure 11.5.** Each point is one pair in our first collection from OULAD. A perfect estimate would lie on the dashed line. The published steps find strong associations that don't exist. The default estimator removes those, but it removes most of the real ones too.

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(weight, 2) == 0.69 and round(shrunk[1, 1], 3) == 0.039
    assert np.isclose(departure(shrunk), weight * seen[1])
    assert (seen < 0).all() and np.isclose(noise, 0.25 / 1200 * 9 / 4)
    tried = np.linspace(0, 1, 101)
    losses = (1 - tried) ** 2 * signal + tried**2 * noise
    assert np.isclose(tried[losses.argmin()], 0.69)
    assert calm.estimator == "traits"
    assert abs(true_correlations(quiz).mean() / 4 - 0.09) < 0.005
    assert r_error.OULAD.traits < r_error.OULAD.published
    if real:
        better = r_error.loc[["shrinkage", "traits"]]
        assert better.idxmin().tolist() == ["traits", "shrinkage"]
        assert (better / r_error.loc["published"]).max(axis=None) < 0.6
        assert (better.quiz < r_error.quiz["always zero"] / 5).all()
        assert 0.6 < r_error.OULAD.traits / r_error.OULAD["always zero"] < 1

# %% [markdown]
# Now read the table above the figure. Both ways of shrinking have about half the error of the published steps. The traits do a little better on OULAD, and plain shrinkage does a little better on the quiz. No estimator is best on all data. The traits are the default because they did better in most of the tests that we ran on six data sets, real and invented.
#
# The quiz's strong associations survive, with far less error than answering zero. OULAD's are weak, and there even the default is only a little better than answering zero.
#
# So shrinkage lowers the variance, but it adds **bias**: here its associations are too weak on average. Never take a table after shrinkage as evidence that two things are unrelated.
#
# > **Quick question.** Shrinkage gives more accurate tables. Does it therefore raise ε?
#
# <details><summary>Answer</summary>
#
# No. It uses only the reports and the public numbers $n$, $m$, $p$ and $q$, so it is post-processing. The promise of step 3 already allows for anything that anyone might compute from the reports.
#
# </details>
#
# Move the slider to see the published and the default estimator answer Sam's query. Each position is a new collection at that ε.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: a slider for ε


def draw(epsilon):
    protocol = Calm(epsilon, domains, n)
    sent = protocol.randomize(students, rng=int(100 * epsilon))
    collected = protocol.aggregate(sent)
    fig, ax = plt.subplots()
    ax.bar(patterns, truth, color="#C8C8C8", label="true")
    for name, shift, marker, color in [
        ("published", -0.17, "s", plots.ORANGE),
        ("traits", 0.17, "o", plots.BLUE),
    ]:
        shares = protocol.estimate(collected, name).marginal(query)
        style = {"color": color, "ms": 8, "label": name, "clip_on": False}
        ax.plot(np.arange(8) + shift, shares, marker, **style)
    m, size = len(protocol.views), len(protocol.views[0])
    ax.set(title=f"{m} views of {size} attributes", ylim=(0, 0.65))
    ax.set(xlabel="disability, repeating, passed (1 is yes)", ylabel="share")
    ax.legend(loc="upper right")
    return fig


plots.slider(
    draw,
    [0.1, 0.5, 1, 2, 3],
    label="ε",
    start=0.5,
    alt="True shares of eight cells as bars, with both estimates as dots "
    "that settle onto them as epsilon grows",
)

# %% [markdown]
# **Figure 11.6.** As ε grows, both estimates come close to the true bars, and step 1 chooses larger views.
#
# ## How far can I trust this answer?
#
# A synopsis always looks reasonable. Its shares are not negative and they add up to 1, even from a dozen students. A real server can't compare them with the truth, so it needs intervals.
#
# ### A share, by hand
#
# Shrinkage and ripple add bias, so we go back to the server's first estimate, which has none. Suppose that a share $r$ of a view's reports name a cell. Each report is like a coin flip, with variance $r(1 - r)$.
# The server divides by $p - q$. So, much as in chapter 6, the cell's 95% margin is
#
# $$\frac{1.96}{p - q} \sqrt{\frac{r(1 - r)}{\text{reports on the view}}}.$$
#
# In view A of our small example, 480 of the 1,200 reports named cell 00. So $r = 0.4$, and the margin is $1.96 \times 3 \times \sqrt{0.24/1200} = 0.083$. Here are all four cells.

# %%
r = counts["A"] / 1200
margin = 1.96 / (1 / 2 - 1 / 6) * np.sqrt(r * (1 - r) / 1200)
pd.DataFrame({"estimate": estimates["A"], "margin": margin}).round(3)

# %% [markdown]
# Cell 00 lies between 0.62 and 0.78. Cell 11 is $-0.04 \pm 0.06$, and a share can't be negative, so its interval is 0 to 0.02. That says more than the zero in the synopsis.
#
# The library's `intervals` starts from the same idea. It first averages what the views share, as in step 4, which makes the margins smaller. We ask it about two attributes of the real students.

# %%
synopsis.intervals(["a_level", "passed"]).round(2)

# %% [markdown]
# Each interval is about 12 points wide. The `estimate` has been shrunk and the interval has not, so the estimate is often off center. If it would fall outside, the library widens the interval to hold it.
#
# The intervals are for a large population, of which the students who reported are a random sample. They can't allow for students who stay away or answer falsely. And each is a 95% interval on its own: among many, expect one in twenty to miss.
#
# What about Sam's cell? We multiply its shares by $n$, to get numbers of students.

# %%
like_sam = n * synopsis.intervals(query).loc[1, 1, 0]
like_sam.round().astype(int).to_frame("students")

# %% [markdown]
# The interval holds the true 250. It is wide, for two reasons. The first is noise. The second is that no view holds all three attributes. Even an exact table of `disability` and `repeating` would not say how many of the students with both had passed.
# The estimate fills in that answer with the guess of maximum entropy. The interval doesn't guess: it allows any table that fits the pairs. More students would reduce the noise, but only a view with all three attributes removes the second doubt.
#
# ### A gap between two groups
#
# A *gap* is one group's rate minus another group's. Take view B of our small example, after step 4. Of the 0.12 with a disability, 0.03 passed, so their pass rate is $0.03/0.12 = 0.25$. The others' rate is $0.47/0.88 = 0.53$. The gap is $0.25 - 0.53 = -0.28$.
#
# Do real students with the usual entry qualification pass more often than the others? The plain way is to do the same calculation on the synopsis's table. In the code, `table[1]` holds the two cells of group 1.


# %%
def gap_in(table):
    return table[1, 1] / table[1].sum() - table[0, 1] / table[0].sum()


two = ["a_level", "passed"]
true_gap = gap_in(students.value_counts(two))
print(f"gap in the synopsis: {gap_in(synopsis.marginal(two)):.3f}")
print(f"true gap:            {true_gap:.3f}")

# %% [markdown]
# The synopsis shows almost no gap, and the true gap is nearly 15 points. An analyst who reported "no difference" would be wrong. So the synopsis also keeps the tables from before shrinkage and ripple. Its method `gaps` uses those, and gives an interval. We give it the outcome, the attribute that makes the groups, and the two groups. Here `[1, 0]` means group 1 minus group 0.

# %%
synopsis.gaps("passed", "a_level", [1, 0]).round(2)

# %% [markdown]
# The row for `passed` = 1 is the gap in pass rates. It may be anything from −17 to 25 points. So the honest answer is "this survey can't tell". Let us repeat the survey 200 times, each time with a new random sample of the students, and count how often the interval holds the true gap.
# [Chapter 5, Class statistics](05_class_statistics.ipynb) calls that share the *coverage*.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Twenty collections. The gaps read from the synopsis mostly lie below the true gap of 15 points. The intervals are about 40 points wide, and nearly all hold the true gap."}}
# @title Code: repeat the survey, and draw the first 20 intervals
runs, in_table = [], []
for run in range(200):
    sample = students.iloc[trials.integers(n, size=n)]
    collected = calm.aggregate(calm.randomize(sample, trials))
    # This interval is the same with any estimator, so we use the quickest.
    source = calm.estimate(collected, "published")
    runs.append(source.gaps("passed", "a_level", [1, 0]).iloc[1])
    if run < 20:
        in_table.append(gap_in(calm.estimate(collected).marginal(two)))
runs = pd.DataFrame(runs)
covered = (runs.low <= true_gap) & (true_gap <= runs.high)
print(f"mean gap in 20 synopses:  {np.mean(in_table):.3f}")
print(f"mean of 200 from gaps():  {runs.estimate.mean():.3f}")
print(f"their mean margin:        {(runs.high - runs.low).mean() / 2:.3f}")
print(f"their coverage:           {covered.mean():.1%}")

fig, ax = plt.subplots(figsize=(5.6, 3.8))
shown, places = 100 * runs.iloc[:20], np.arange(1, 21)
ax.vlines(places, shown.low, shown.high, color=plots.SKY, lw=3)
ax.plot(places, shown.estimate, "o", color=plots.SKY, ms=7, label="gaps()")
points = 100 * np.array(in_table)
ax.plot(places, points, "x", color=plots.BLACK, mew=2, label="synopsis")
plots.baseline(ax, 100 * true_gap, "true gap")
ax.set(xlabel="collection", ylabel="gap (points)", xticks=[1, 5, 10, 15, 20])
fig.legend(loc="outside upper center", ncols=3, columnspacing=1)
plt.show()

# %% [markdown]
# **Figure 11.7.** The crosses are the gaps read from the synopsis. On average they are about half of the true gap. The dots, from `gaps`, vary more, but they are about right on average. About 95% of their intervals hold the true gap. Report a gap from `gaps`, and always with its interval.
#
# ### Plan the margin before you collect
#
# We could have known that this survey was too weak. Suppose that the two groups are equally large, and that their pass rates are $a$ and $b$. Cell 11 then holds $a/2$ of the students. The overall pass rate is $(a + b)/2$, so independence would put $(a + b)/4$ there.
# The departure is the difference, $(a - b)/4$. So **the gap is four times the departure**. For example, rates of 0.6 and 0.4 put 0.30 in cell 11, where independence would put 0.25. The departure is 0.05, and the gap is 0.20.
#
# We found that a departure's variance is about $m/(16\,n\,(p - q)^2)$. We take its square root, and multiply by 4 and by 1.96. So with views of two yes-or-no attributes, the margin of the gap is about
#
# $$\frac{1.96}{p - q} \sqrt{\frac{m}{n}}.$$
#
# This uses no answers at all. The library's `gap_margins` does the same job, and `margins` does it for the cells of a table. It gives a margin for each value of `passed`, and we keep the larger. For our formula, we take $p$ and $q$ from the oracle at ε = 1.

# %%
p, q = calm.oracles[0].p, calm.oracles[0].q
planned = calm.gap_margins("passed", "a_level", [1, 0]).max()
print(f"by hand: {1.96 / (p - q) * np.sqrt(28 / n):.3f}")
print(f"library: {planned:.3f}")

# %% [markdown]
# Both are close to the mean margin that we measured. How small must a margin be? We see a gap when its interval doesn't hold zero. The estimate may be too low by one margin, and the interval reaches one margin lower still. So **plan a margin of half the gap that you want to see**. For a gap of 15 points, 20 is far too wide.
#
# The formula shows a remedy that costs no privacy: use fewer views. If we care only about what goes with passing, we need only the seven pairs that include `passed`. If we have just one question, one view is enough.

# %%
with_passed = [(name, "passed") for name in domains if name != "passed"]
seven_views = Calm(1.0, domains, n_users=n, views=with_passed)
one_view = Calm(1.0, {"a_level": [0, 1], "passed": [0, 1]}, n)
for plan in [seven_views, one_view]:
    width = plan.gap_margins("passed", "a_level", [1, 0]).max()
    print(f"m = {len(plan.views)}: margin {width:.3f}")

# %% [markdown]
# Suppose that the university had chosen the last plan instead. It has the same students and the same ε.

# %%
collected = one_view.aggregate(one_view.randomize(students, rng=11))
focused = one_view.estimate(collected).gaps("passed", "a_level", [1, 0])
focused.round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert margin.round(3)[["00", "11"]].tolist() == [0.083, 0.061]
    assert round(gap_in(agreed["B"]), 2) == -0.28
    assert 0.92 < covered.mean() < 0.98
    assert abs(runs.estimate.mean() - true_gap) < 0.02
    assert np.isclose(planned, 1.96 / (p - q) * np.sqrt(28 / n), rtol=0.05)
    gaps = [x.gaps("passed", "a_level", [1, 0]) for x in (synopsis, published)]
    assert np.allclose(*gaps)
    if real:
        ends = synopsis.intervals(two)
        assert ((ends.high - ends.low) / 2).round(2).eq(0.06).all()
        assert like_sam.low < 250 < like_sam.high / 2
        assert abs(gap_in(synopsis.marginal(two))) < 0.02
        assert round(true_gap, 2) == 0.15
        assert gaps[0].iloc[1, 1:].round(2).tolist() == [-0.17, 0.25]
        assert 0.35 < np.mean(in_table) / true_gap < 0.65
        assert abs((runs.high - runs.low).mean() / 2 - planned) < 0.02
        assert 0.05 < focused.low.iloc[1] < true_gap < focused.high.iloc[1]

# %% [markdown]
# This interval is narrow and far from zero, and it holds the true gap. **If you know your question beforehand, choose the views for it.** Choose before you collect, because asking the same students again spends ε again.
#
# Some view must hold both attributes of a gap, or the reports don't measure it. These plans also assume groups of equal size. A small group has a much wider margin, as exercise 4 shows.
#
# > **Quick question.** A survey has 4 views of two yes-or-no attributes, 3,600 students and ε = ln 3. What is the margin of a gap between two equal groups? How many students would halve it?
#
# <details><summary>Answer</summary>
#
# Here $p - q = 1/3$, so the margin is $1.96 \times 3 \times \sqrt{4/3600} = 0.196$, or about 20 points. Halving it takes four times as many students, which is 14,400. Using only one view would also halve it.
#
# </details>
#
# ## How large is the error?
#
# One collection could be lucky, so we repeat it. To score an estimated table, we subtract the true share from each cell, square the differences and add them up. This is the **sum of squared errors** (SSE). For a table of eight cells,
# an error of one percentage point in each gives an SSE of $8 \times 0.01^2 = 0.0008$, or about 0.001.
#
# Each run is a new collection, scored on eight random queries of three attributes. CALM gets eight runs at each ε, and its estimators read the same reports. We compare it with the two plain plans from the start of the chapter, which get three runs.
# We also compare it with the *uniform* guess, which asks nobody and calls all cells equal.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Squared error against epsilon on log scales. The errors mostly fall as epsilon grows. The default estimator is lowest throughout. Sending the whole row is worse than both CALM estimators, and sending each answer falls behind from epsilon 2."}}
# @title Code: repeat the collection at five values of ε, and draw the errors
ESTIMATORS = ["traits", "published"]
BASELINES = {
    "whole row": baselines.full_table,
    "all triples": baselines.all_marginals,
    "Fourier": baselines.fourier,
    "each answer": baselines.expectation_maximization,
}
STYLES = {
    "traits": (plots.BLUE, "o"),
    "published": (plots.ORANGE, "s"),
    "whole row": (plots.GREEN, "^"),
    "each answer": (plots.SKY, "x"),
}
triples = list(combinations(domains, 3))
truths = {triple: true_table(triple) for triple in triples}


def some_triples():
    return [triples[i] for i in rng.permutation(len(triples))[:8]]


def sse(source, queries):
    misses = [source.marginal(q).to_numpy() - truths[q] for q in queries]
    return np.mean([np.sum(miss**2) for miss in misses])


def calm_trial(frame, epsilon):
    protocol = Calm(epsilon, dict.fromkeys(frame, [0, 1]), len(frame))
    queries = some_triples()
    tally = protocol.aggregate(protocol.randomize(frame, rng))
    return {e: sse(protocol.estimate(tally, e), queries) for e in ESTIMATORS}


def baseline_trial(frame, epsilon, rivals):
    public, queries = dict.fromkeys(frame, [0, 1]), some_triples()
    return {
        name: sse(BASELINES[name](frame, epsilon, public, rng), queries)
        for name in rivals
    }


def sweep(run, values, runs):
    results = {v: pd.DataFrame([run(v) for _ in range(runs)]) for v in values}
    return pd.concat(results)


def compare(setting, values, rivals=BASELINES):
    """Score every method. `setting(value)` gives the students and their ε."""
    ours = sweep(lambda v: calm_trial(*setting(v)), values, 8)
    rest = sweep(lambda v: baseline_trial(*setting(v), rivals), values, 3)
    return ours.join(rest)


def draw_sweep(results, xlabel, ticks=None):
    fig, ax = plt.subplots(figsize=(5.6, 4.4))
    values = results.index.unique(0)
    for name in results:
        color, marker = STYLES[name]
        ours = name in ESTIMATORS
        style = {"color": color, "marker": marker, "lw": 2.5 if ours else 1.2}
        runs = results[name].dropna().unstack()
        plots.band(ax, values, runs, name, coverage=int(ours), **style)
    ax.set(xscale="log", yscale="log", xlabel=xlabel, ylabel="error (SSE)")
    ax.set_xticks(values, ticks or [f"{value:g}" for value in values])
    ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    return fig, ax


by_epsilon = compare(lambda e: (students, e), [0.25, 0.5, 1, 2, 4])
uniform_error = sse(baselines.uniform(domains), triples)
fig, ax = draw_sweep(
    by_epsilon[[*ESTIMATORS, "whole row", "each answer"]], "ε"
)
plots.baseline(ax, uniform_error, "uniform")
fig.legend(loc="outside upper center", ncols=3, columnspacing=1)
plt.show()

# %% [markdown]
# **Figure 11.8.** Lower is better. Lines are means, and bands show the range of CALM's eight runs. The default estimator, `"traits"`, has the least error at every ε.
#
# Each time ε doubles, the error of the published steps becomes about four times smaller, and the default's about three times. At ε = 0.5, the default has less than half the error of the published steps. At ε = 0.25, sending the whole row is worse than asking nobody.
#
# Sending each answer separately does better than you might expect. At ε = 1 it is about as good as the published steps. The reason is the server that we gave it. That server starts from equal cells, and moves only part of the way toward what the noisy reports say. This is a kind of shrinkage too. At a larger ε that server moves further, and so shrinks less. From ε = 2, the plan falls clearly behind.

# %% tags=["remove-cell"]
# @title Check
with claims():
    means = by_epsilon.groupby(level=0).mean()
    ratios = means.div(means.published, axis=0)
    if real:
        assert (means.idxmin(axis=1) == "traits").all()
        assert means.traits.is_monotonic_decreasing
        assert round((means.traits[0.25] / means.traits[4]) ** 0.25) == 3
        assert ratios.traits[0.5] < 1 / 2
        assert ratios["all triples"][1] > 5
        weakest = means.loc[0.25, ["whole row", "all triples"]]
        assert weakest.min() > uniform_error
        separately = ratios["each answer"]
        assert separately.loc[:1].max() < 2 < separately[2]
        assert 0.5 < separately[1] < 1.5
        assert len(Calm(3, domains, n).views[0]) > len(calm.views[0])
        others = means.drop(columns="traits").loc[2:]
        assert (others.idxmin(axis=1) == "published").all()
        assert 2.5 < (means.published[0.25] / means.published[4]) ** 0.25 < 6

# %% [markdown]
# ## The size of a view (optional)
#
# Did step 1 choose a good size for the views? We can set the views ourselves, and try the published steps with each size. For sizes 1, 2 and 3 we take every possible view. Size 8 is the whole row.
#
# For size 4 there are 70 possible views, but we don't need them all. Just 14 well-chosen views are enough for any three attributes to appear together in one view. Such a set of views is called a *covering design*.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Squared error against the size of a view, for three values of epsilon. The best size is one attribute at epsilon 0.5, a few at epsilon 2, and all eight at epsilon 6."}}
# @title Code: vary the size of the views


def sized_trial(size):
    blocks = covering_design(8, min(size, 3), size, limit=56)
    chosen = [students.columns[list(block)] for block in blocks]
    queries, errors = some_triples(), {}
    for epsilon in (0.5, 2, 6):
        protocol = Calm(epsilon, domains, n, views=chosen)
        tally = protocol.aggregate(protocol.randomize(students, rng))
        source = protocol.estimate(tally, "published")
        errors[f"ε = {epsilon}"] = sse(source, queries)
    return errors


view_sizes = [1, 2, 3, 4, 8]
by_size = sweep(sized_trial, view_sizes, runs=8)
fig, ax = plt.subplots(figsize=(5.6, 3.8))
for name, marker in zip(by_size, "os^", strict=True):
    runs = by_size[name].unstack()
    plots.band(ax, view_sizes, runs, name, coverage=1, marker=marker)
plots.baseline(ax, uniform_error, "uniform")
ax.set(yscale="log", xlabel="attributes in a view", ylabel="error (SSE)")
fig.legend(loc="outside upper center", ncols=4, columnspacing=1)
plt.show()

# %% [markdown]
# **Figure 11.9.** The best size grows with ε. At ε = 6 there is so little noise that everyone should send the whole row. At ε = 2 the small sizes are about equal.
#
# At ε = 0.5 the best views are single attributes, which measure no associations at all. Step 1 never considers that size. Shrinkage has a similar effect, and we don't have to choose it beforehand.

# %% tags=["remove-cell"]
# @title Check
with claims():
    best = by_size.groupby(level=0).mean().idxmin()
    assert len(covering_design(8, 3, 4, 56)) == 14
    if real:
        assert best["ε = 0.5"] == 1 and best["ε = 2"] < 8
        assert best["ε = 6"] == 8

# %% [markdown]
# ## A class, a cohort, a MOOC
#
# How many students does CALM need? We draw groups of each size from OULAD, and run CALM at ε = 1. (A row may be drawn more than once, so a group can be larger than OULAD.) We score the answers against OULAD's own tables.
#
# We compare with two guesses that need no survey. One is the uniform guess. The other is the *independence* guess. It knows each attribute's true share, as a university often does, and assumes that there are no associations.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Squared error against cohort size. CALM clearly beats the uniform guess from about a thousand students, and the independence guess only at tens of thousands."}}
# @title Code: vary the number of students


def independence_sse(query):
    a, b, c = ([1 - share, share] for share in students[list(query)].mean())
    return np.sum((np.einsum("i,j,k", a, b, c).ravel() - truths[query]) ** 2)


def cohort(size):
    return students.sample(size, replace=True, random_state=rng), 1.0


independence_error = np.mean([independence_sse(t) for t in triples])
sizes = [30, 300, 1_000, 3_000, 10_000, 30_000, 100_000]
by_n = compare(cohort, sizes, rivals=["all triples", "Fourier"])

ticks = ["30", "300", "1k", "3k", "10k", "30k", "100k"]
fig, ax = draw_sweep(by_n[ESTIMATORS], "students (k is 1,000), ε = 1", ticks)
plots.baseline(ax, uniform_error, "uniform")
plots.baseline(ax, independence_error, "independence", ls=":", c=plots.BLACK)
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 11.10.** The dashed line is the uniform guess. Below it, CALM has learned something. The dotted line is the independence guess. Below it, CALM does better than knowing each attribute's share.
#
# In a **class of 30**, the default estimator is hardly better than asking nobody, and the published steps are worse.
#
# In a **cohort of 1,000**, it clearly beats the uniform guess. But step 1 chooses only four views, the fewest that include all eight attributes. So CALM learns little more than how common each attribute is.
#
# CALM comes near the independence guess at 30,000 students. Only a **MOOC** does better. The published steps gain little between 10,000 and 30,000 students. Step 1 uses the extra students to go from 10 views to 28. Each view still has about 1,000 students, so each is as noisy as before.
#
# So with associations as weak as these, and ε = 1, CALM needs tens of thousands of students. It needs fewer if the associations are stronger, the attributes fewer or ε larger. To count a group as small as Sam's, the university needs
# a curator whom Sam trusts, as in [chapter 4, A grade histogram](04_grade_histogram.ipynb). There the noise is a few students, whatever the size of the cohort.
#
# The mistake to avoid is to trust a table because it looks reasonable. Work out the margins before you collect, and publish the intervals afterwards.

# %% tags=["remove-cell"]
# @title Check
with claims():
    means = by_n.groupby(level=0).mean()
    for size, m in [(1_000, 4), (10_000, 10), (30_000, 28)]:
        assert len(Calm(1.0, domains, size).views) == m
    if real:
        assert means.traits[30] > 0.7 * uniform_error
        assert means.published[30] > uniform_error
        assert independence_error * 5 < means.traits[1_000]
        assert means.traits[1_000] < uniform_error / 2
        assert means.traits.loc[:10_000].min() > independence_error
        assert independence_error > means.traits[100_000]
        assert means.published[30_000] > means.published[10_000] / 2
        assert 0.6 < means.traits[30_000] / independence_error < 2

# %% [markdown]
# ## A questionnaire to run
#
# [Chapter 6, Randomized response](06_randomized_response.ipynb) ended with a web page that asks one question. It showed each student a *code*, which she pasted into an ordinary form. The same page can run CALM.
# It asks every question, draws one view, and makes one code. So a student spends ε once, however many questions there are.
#
# ### Plan it, and write the page
#
# A teacher wants to know whether students with a job, or with little sleep, are more often behind. She expects 2,000 first-year students to reply. To run your own questionnaire, change the next cell. Each answer is "no" or "yes".

# %% tags=["settings"]
TITLE = "First-year questionnaire, May 2027"
QUESTIONS = {
    "behind": "Are you behind in your courses?",
    "job": "Do you have a paid job this term?",
    "tired": "Do you usually sleep under six hours?",
}
VIEWS = [("behind", "job"), ("behind", "tired")]
OUTCOME, GROUP = "behind", "job"  # the gap that matters most
EPSILON = 2.0
STUDENTS = 2_000  # how many replies you expect
FOLDER = None  # "." saves the page beside this notebook
EXPORT = None  # after the survey: "replies.csv"

# %% [markdown]
# She chose ε = 2, which protects less than chapter 6's coins. One report can be $e^2 = 7.4$ times as likely under one row as under another. So a belief of 20% about a student can rise to 65%. First we check what margin that gives, for her students and for smaller groups.

# %%
choices = {name: ["no", "yes"] for name in QUESTIONS}
for size in [30, 300, STUDENTS]:
    plan = Calm(EPSILON, choices, size, views=VIEWS)
    width = plan.gap_margins(OUTCOME, GROUP, ["yes", "no"]).max()
    print(f"{size:>5,} students: margin {width:.2f}")

# %% [markdown]
# A class of 30 would learn nothing about the gap, and a hall of 300 very little. (Our formula gives somewhat less for these two. The library also allows for the noise in each group's size, which matters when students are few.) With 2,000 students the margin is 10 points, so she can expect to see a gap of 20. We keep that last plan, and write its page.

# %%
questionnaire = Survey(plan, QUESTIONS, title=TITLE)
folder = Path(FOLDER or tempfile.mkdtemp())
questionnaire.save(folder / "questionnaire.html")
questionnaire

# %% [markdown]
# The page works here too. Answer the three questions, and you get one code. It holds a view and a noisy cell, like Sam's report.
#
# ### Rehearse, and read the replies
#
# We invent the students. Half have a job. Their chance of being behind is 50%, and for the others it is 20%. So the true gap, in the population that they come from, is 30 points.

# %%
rehearsal = np.random.default_rng(11)  # only a rehearsal has a seed
invented = pd.DataFrame(index=range(STUDENTS))
for name in QUESTIONS:
    invented[name] = rehearsal.choice(["no", "yes"], STUDENTS)
chance = np.where(invented[GROUP] == "yes", 0.5, 0.2)
invented[OUTCOME] = np.where(rehearsal.random(STUDENTS) < chance, "yes", "no")

# %% [markdown]
# `simulate` makes the code that the page might show to each. We add a code that was sent twice and a typed answer, and save the replies as a form would.

# %%
codes = questionnaire.simulate(invented, rng=rehearsal)
form = pd.DataFrame({"Time": "10:15", "Your code": [*codes, codes[0], "no"]})
form.to_csv(folder / "rehearsal.csv", index=False)
form.head(3)

# %% [markdown]
# To read the replies, we need only the saved page and the form's file.

# %%
saved = Survey.load(folder / "questionnaire.html")
responses = saved.read(EXPORT or folder / "rehearsal.csv")
print(responses)
responses.shares().round(3)

# %% [markdown]
# The two bad replies are set aside. `behind` is in both views, so its interval is the narrowest. Next, we ask the synopsis for the teacher's gap.

# %%
job_gap = responses.synopsis.gaps(OUTCOME, GROUP, ["yes", "no"])
job_gap.round(3)

# %% [markdown]
# The row "yes" is the gap in being behind, and its margin is the 10 points that we planned. But the interval just misses the true 30 points. The interval for `job` also just misses the true 50%. Is something wrong, or was this rehearsal unlucky? We repeat it with new students and new noise.

# %% tags=["hide-input"]
# @title Code: repeat the rehearsal 200 times
hits, job_hits = [], []
for _ in range(200):
    drawn = rehearsal.choice(["no", "yes"], invented.shape)
    others = pd.DataFrame(drawn, columns=invented.columns)
    risk = np.where(others[GROUP] == "yes", 0.5, 0.2)
    others[OUTCOME] = np.where(rehearsal.random(STUDENTS) < risk, "yes", "no")
    collected = plan.aggregate(plan.randomize(others, rehearsal))
    source = plan.estimate(collected, "published")
    _, low, high = source.gaps(OUTCOME, GROUP, ["yes", "no"]).iloc[1]
    hits.append(low <= 0.3 <= high)
    _, low, high = source.intervals([GROUP]).iloc[1]
    job_hits.append(low <= 0.5 <= high)
print(f"coverage of the gap:   {np.mean(hits):.1%}")
print(f"coverage of the share: {np.mean(job_hits):.1%}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert questionnaire.epsilon == responses.guarantee.epsilon == 2
    assert responses.n == 2_000 and len(responses.set_aside) == 2
    yes = responses.shares().iloc[1::2]
    assert 0.5 < yes.low.iloc[1] < 0.51
    assert (yes.high - yes.low).argmin() == 0
    _, low, high = job_gap.iloc[1]
    assert 0.3 < low < 0.31 and 0.92 < np.mean(hits) < 0.98
    assert 0.92 < np.mean(job_hits) < 0.98
    assert round(np.exp(2) / (np.exp(2) + 4), 2) == 0.65
    assert round(plan.oracles[0].p, 1) == 0.7
    assert round(width, 1) == 0.1 and abs((high - low) / 2 - width) < 0.01

# %% [markdown]
# Both coverages are near 95%, so our rehearsal was unlucky. About one 95% interval in twenty misses, and in a real survey you can't know which. Remember also that a gap doesn't show that the job is the cause.
#
# ### On the day
#
# Set `FOLDER = "."`, run the notebook, and **keep `questionnaire.html`**. Put it on a web site, and try the link on your own phone. Tell the students what the page promises, and that taking part is voluntary. Afterwards, set `EXPORT` to the name of the form's CSV file. Leave the other settings as they were, even if fewer students replied, and run the notebook again. The shares and the gap then come from your students' codes, although our text still describes the rehearsal.
#
# > **Caution.** The page protects only the answers that go through it.
# >
# > - Ask for nothing but the code in the form. A question such as "Do you have a job?" would get no noise there. The form may record who replied, so make it anonymous if you can.
# > - Give everyone the same page. Never choose a student's page or view by what you know about her.
# > - Ask once. A new title, question, ε or set of views makes a new survey, and a student who answers both spends both values of ε. A second code from another device also spends ε again.
# > - Never collect true answers in order to pass them to `simulate`. You would then hold every student's record.
# > - Never judge or contact a student because of her code. Even at ε = 2, about three codes in ten name a false cell.
#
# You may ask the synopsis as many questions as you like, and publish the answers with their intervals. That is post-processing.
#
# ## Beside the papers (optional)
#
# Two papers are behind this chapter. Zhang and others (2018) designed CALM. *The CALM report* is a short, unsigned report in Japanese that reimplements its last step. The report ends by asking how the error changes with ε, and Figure 11.8 is our answer.
#
# ### The authors' rule for step 1
#
# Suppose that a view has $\ell$ attributes, and so $L = 2^\ell$ cells. There are $d$ attributes in all, and $n$ students. For queries of $k$ attributes, the authors measure the noise by
#
# $$k \cdot V \cdot \frac{L}{\ell} \cdot \frac{d}{n}.$$
#
# The noise grows with the $L$ cells that a view adds up. It falls with $n\ell/d$, the number of students whose view holds a given attribute.
# $V$ is the variance that one report adds, with the better of the two oracles of chapter 7:
#
# $$V = \frac{\min(4e^\varepsilon,\; L - 2 + e^\varepsilon)}{(e^\varepsilon - 1)^2}.$$
#
# Their rule starts with pairs. It lets the views grow as long as this measure stays under 0.001. These are its values for our students.

# %% tags=["hide-input"]
# @title Code: the authors' measure of noise
measure = {
    f"ε = {e}": {s: 3 * noise_error(e, [2] * 8, n, s) for s in (2, 3, 4)}
    for e in (1, 2, 4)
}
pd.DataFrame(measure).rename_axis("ℓ").round(5)

# %% [markdown]
# At ε = 1 even pairs are over the limit, so the rule stays with pairs. At ε = 2 it allows three attributes. Among the sizes that are allowed, it takes the one that best balances noise against the number of views.
#
# The authors' Table 2 gives the choices of $(\ell, m)$ for eight attributes and 65,536 users. Ours are the same. With that many users the noise is smaller, so ε = 2 allows four attributes.

# %% tags=["hide-input"]
# @title Code: the authors' Table 2, and our choices


def choice(epsilon):
    chosen = choose_views(epsilon, [2] * 8, n_users=65_536)
    return len(chosen[0]), len(chosen)


paper = {1.0: (2, 28), 1.4: (2, 28), 1.6: (3, 56), 1.8: (3, 56), 2.0: (4, 14)}
table_2 = pd.DataFrame({"paper": paper})
table_2["ours"] = [choice(epsilon) for epsilon in paper]
table_2.rename_axis("ε")

# %% [markdown]
# ### The authors' comparisons
#
# The authors compare CALM with four other methods. The first two are the plain plans from the start of this chapter.
#
# - **Whole row**: send the row through one oracle.
# - **Each answer**: send every answer with ε/8. The server's adjustment is called expectation maximization, as in LoPub (Ren and others, 2018).
# - **All triples**: divide the students among all 56 sets of three attributes, and estimate each table alone.
# - **Fourier**: each student sends one noisy bit. The bit says whether up to three of her answers add up to an even number.
#
# We don't have the authors' data, so these are the mean errors on our students, from the runs of Figure 11.8. Each is the mean of only a few runs. The first line says how uncertain such a mean is, as a share of its size.

# %% tags=["hide-input"]
# @title Code: the errors of all six methods
grouped = by_epsilon.groupby(level=0)
doubt = (grouped.sem() / grouped.mean()).stack().median()
print(f"SSE; typical standard error {doubt:.0%}")
grouped.mean().loc[[0.25, 1, 4]].rename_axis("ε").T.round(4)

# %% [markdown]
# And these are the errors for groups of different sizes, from the runs of Figure 11.10.

# %% tags=["hide-input"]
# @title Code: the errors by the number of students
chosen = by_n.groupby(level=0).mean().loc[[1_000, 10_000, 100_000]]
chosen.rename_axis("students").T.round(4)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert table_2.paper.tolist() == table_2.ours.tolist()
    if real:
        assert measure["ε = 1"][2] > 0.001
        assert measure["ε = 2"][3] < 0.001 < measure["ε = 2"][4]
        assert (chosen.published < chosen.Fourier).all()

# %% [markdown]
# Like the authors, we find that CALM does better than the Fourier method, and much better than estimating each triple alone. But up to ε = 1, sending each answer is about as good as the published steps. Shrinkage, the traits and the intervals are this book's additions to their method.
#
# In a copy of the book's source, the command `make benchmark` repeats the comparison with more runs. It adds another estimator for the same reports, from the library mbi (McKenna and others, 2019). It also measures the intervals' coverage on several cohorts.
#
# ## Summary
#
# - Each student gets one view at random, and reports on it with the whole ε. That protects the student's entire row.
# - Consistency averages what the views share. Ripple removes negative cells. Maximum entropy answers queries that no view holds.
# - Those steps are post-processing, so any number of queries costs no more privacy.
# - The default estimator shrinks each association toward a guess from hidden traits. It lowers the error, but it can make real associations look weaker.
# - Report a share or a gap with its interval, which is not shrunk. Plan the margin first: fewer views make it smaller.
# - At ε = 1, learning how these attributes go together takes tens of thousands of students.
# - A questionnaire page asks several questions, and spends ε once.
#
# ## Exercises
#
# **1. By hand.** A survey has two views, with equally many reports. They share their first attribute. Their cells 00, 01, 10 and 11 are estimated as (0.50, 0.30, 0.19, 0.01) and (0.45, 0.47, 0.03, 0.05). Do step 4 once, and then step 5 once.
#
# <details><summary>Solution</summary>
#
# The two shares of "yes" are 0.20 and 0.08, so their average is 0.14. In the first view, each "yes" cell loses 0.03 and each "no" cell gains 0.03. That gives (0.53, 0.33, 0.16, −0.02). The second view moves the other way, to (0.42, 0.44, 0.06, 0.08).
#
# Ripple then sets −0.02 to zero, and takes 0.01 from each of cells 01 and 10. The first view becomes (0.53, 0.32, 0.15, 0).
#
# </details>
#
# **2. Predict.** To get more data, the university asks each student to report on all 28 pairs, each at ε = 1.
# What does a student spend? And if each report used ε = 1/28, would the estimates be better or worse than ours?
# (By chapter 7, a report on four cells has the variance $(e^\varepsilon + 2)/(e^\varepsilon - 1)^2$.)
#
# <details><summary>Solution</summary>
#
# By composition, the guarantee is only ε = 28. With 1/28 for each report it is ε = 1 again, and each view has 28 times as many
# reports. But the variance of a report rises from 1.6 to about 2,300, which is about 1,400 times as much. Having 28 times the reports divides that by only 28.
# The estimates would have about 50 times the variance. Divide the students, not the budget.
#
# </details>
#
# **3. Code.** Attributes need not be yes-or-no. Collect `gender`, `age_band` and `final_result` from `rows` at
# ε = 1, and estimate the table of result by gender. Don't read the domains from the data. OULAD's public
# values are `F` and `M`; `0-35`, `35-55` and `55<=`; and `Withdrawn`, `Fail`, `Pass` and `Distinction`.
#
# <details><summary>Solution</summary>
#
# Only the domains change. Three attributes need only three views, so each view has many students, and the shares come out close to the truth.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
public = {
    "gender": ["F", "M"],
    "age_band": ["0-35", "35-55", "55<="],
    "final_result": ["Withdrawn", "Fail", "Pass", "Distinction"],
}
wanted = ["final_result", "gender"]
survey = Calm(1.0, public, n, query_size=2)
collected = survey.aggregate(survey.randomize(rows, rng))
table = survey.estimate(collected).marginal(wanted)
counted = rows.value_counts(wanted).reindex(table.index, fill_value=0) / n
pd.DataFrame({"true": counted, "estimated": table}).round(3)

# %% [markdown]
# **4. Code.** About one student in ten has a disability. Plan a survey of the gap in passing between them and the others, with our $n$ students and ε = 1. Find its margin with all 28 views, and with one view.
# `gap_margins` assumes equal groups, unless you pass a table of students as `guess=`. It uses only that table's shares, so a few rows are enough. May you pass the students' real rows?
#
# <details><summary>Solution</summary>
#
# No. The rows of `guess` get no noise, so they must be invented or public. We invent 20 rows, of which two have a disability.
#
# With 28 views the margin is over 50 points, so the survey is useless. With one view it is about 12 points. That is about three times the margin for equal groups, because the same noise is divided by a much smaller group.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
guess = pd.DataFrame({name: [0, 1] * 10 for name in domains})
guess["disability"] = [1] * 2 + [0] * 18
only_two = Calm(1.0, {"disability": [0, 1], "passed": [0, 1]}, n)
widths = []
for design in [calm, only_two]:
    margins = design.gap_margins("passed", "disability", [1, 0], guess=guess)
    widths.append(margins.max())
    print(f"m = {len(design.views)}: margin {margins.max():.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert len(survey.views) == 3 and (table - counted).abs().max() < 0.06
    equal = only_two.gap_margins("passed", "disability", [1, 0]).max()
    assert round(widths[1] / equal) == 3
    if real:
        assert widths[0] > 0.5 and round(widths[1], 2) == 0.12
    each = [RandomizedResponse(e, range(4)).variance(1) for e in (1, 1 / 28)]
    assert round(each[0], 1) == 1.6 and round(each[1], -2) == 2300

# %% [markdown]
# **5. Judge.** A colleague wants to learn more from rare answers. She suggests that the phones of students with a disability
# should always pick a view that includes `disability`. The oracle stays the same. Does the report still have the same ε?
#
# <details><summary>Solution</summary>
#
# No. The server sees which view a report is about. A view without `disability` would now prove that its sender has
# no disability. The chance of that report is zero for one row and above zero for another, so no ε holds. The view must be chosen without looking at the row.
#
# </details>
#
# ## References
#
# - The CALM report: an unsigned, undated study in Japanese that reimplements CALM's maximum-entropy step.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - McKenna, R., Sheldon, D. and Miklau, G. (2019). Graphical-model based estimation and inference for
#   differential privacy. *ICML*.
# - Ren, X., Yu, C.-M., Yu, W., Yang, S., Yang, X., McCann, J. A. and Yu, P. S. (2018). LoPub: high-dimensional
#   crowdsourced data publication with local differential privacy. *IEEE Transactions on Information Forensics
#   and Security*.
# - Zhang, Z., Wang, T., Li, N., He, S. and Chen, J. (2018). CALM: consistent adaptive local marginal for
#   marginal release under local differential privacy. *CCS*.
