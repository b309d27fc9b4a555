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
# # 17. Synthetic data
#
# Imagine that a university runs a program for students who are close to failing. It gives
# researchers a "synthetic" copy of the program's records. To make the copy, someone changed a few
# answers in each row. Later, an employer sees the copy. He knows the age, the course and the
# neighborhood of Noor, an invented former student. He finds a row that is nearly hers, and
# concludes that she was in the program. He is right.
#
# Researchers like rows. They want to open a table and try things, without asking for a privacy
# budget each time. **Can we give them invented students who behave like the real ones, and reveal
# none of the real ones?**
#
# **After this chapter you will be able to:**
#
# - make a private synthetic record by hand, from a few noisy tables;
# - add up the ε of every step, including the choice of what to measure;
# - say which findings the records keep, and which they lose;
# - test synthetic records for accuracy and for leaks;
# - include numbers and missing values, and name the relations that must survive.
#
# The chapter builds on [chapter 3, Composition](03_composition.ipynb), the noisy counts of [chapter
# 4, A grade histogram](04_grade_histogram.ipynb), and the exponential mechanism of [chapter 5,
# Class statistics](05_class_statistics.ipynb). Later sections use [chapter 10, Maximum
# entropy](10_max_entropy.ipynb), [chapter 11,
# CALM](11_calm.ipynb), the classifiers of [chapter 12, Naive Bayes and logistic
# regression](12_naive_bayes.ipynb), and [chapter 15, Membership
# inference](15_membership_inference.ipynb).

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
import tempfile
import textwrap
from itertools import combinations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import audit, datasets, plots, synthetic
from dputil.budget import Ledger, format_loss
from dputil.drawing import Drawing
from dputil.local import project_counts
from dputil.marginals import Calm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

# %% [markdown]
# ## The idea
#
# The university started from real rows and changed them a little. We will never copy a row.
# Instead, we count the students in a few small tables, and add noise to the counts. From the noisy
# tables we build a *model*, which gives a probability to every possible record. Then we draw new
# records from the model.
#
# > **Definition: synthetic data.** Invented records that are drawn from a model of real ones. They
# > are private only if the model is private.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Three noisy steps read the real records: measure each column, choose pairs of columns, and measure those pairs. They feed a model. Any number of invented records are drawn from the model alone."}}
# @title Code: draw the four steps
sheet = Drawing(height=86)
sheet.region(50, 24, 98, 46, "Costs ε")
records = sheet.box(50, 11, "real records", "secret", width=34)
model_box = sheet.box(50, 59, "model: the noisy tables", "released", width=52)
steps = [
    "1. measure\neach column",
    "2. choose\npairs",
    "3. measure\nthe pairs",
]
for x, words in zip([18, 50, 82], steps, strict=True):
    step = sheet.box(x, 35, words, "noise", width=28)
    sheet.arrow(records, step, role="secret")
    sheet.arrow(step, model_box, role="released")
invented = sheet.box(
    50, 79, "invented records, as many as we like", "released"
)
sheet.arrow(model_box, invented, "4. draw (costs no ε)", "released")
plt.show()

# %% [markdown]
# **Figure 17.1.** Three steps read the real records, and each of them costs some ε. The fourth step
# reads only the model, so it is post-processing.
#
# ## A class of five
#
# Here are five invented students. Each answered three questions with Y (yes) or N (no). Did you
# post in the forum? Did you pass? Is this a *retake*, that is, a second or later attempt?

# %%
SMALL = {"forum": ["N", "Y"], "passed": ["N", "Y"], "retake": ["N", "Y"]}
five = pd.DataFrame(
    {"forum": list("YYYNN"), "passed": list("YYYNN"), "retake": list("NNNNY")},
    index=["Aiko", "Ben", "Chloe", "Dev", "Elena"],
)
five

# %% [markdown]
# Notice one relation: the students who posted are exactly the students who passed. Good synthetic
# records should keep it.
#
# The privacy unit is **one student**, and neighbors **add or remove** a student. The columns and
# their categories, listed in `SMALL`, are public. The number of students is not.
#
# We will use the data seven times: to measure three columns, to choose two pairs, and to measure
# those two pairs. We give each use ε = 1. A total of 7 is too much for a real release, but with
# less we would see only noise in so small a class.
#
# ### Step 1: measure each column
#
# To *measure* a table is to add noise to its counts. One student changes one count of a table by 1,
# so the sensitivity is 1. We add the geometric noise of chapter 4, which is a whole number. Then we
# raise any negative count to zero.
#
# You can make this noise with a coin whose chance of tails is $e^{-\varepsilon}$. Toss it until it
# shows heads, and count the tosses. NumPy's `geometric` does just that. Do it twice, and subtract
# the second number from the first. For example, one toss and then three tosses give the noise −2.
#
# Our seeds are fixed so that the book can be tested. For a real release, use the library and pass
# nothing: no seed and no generator.

# %%
small_rng = np.random.default_rng(170)


def measure(counts, epsilon=1.0):
    up = small_rng.geometric(1 - np.exp(-epsilon), counts.shape)
    down = small_rng.geometric(1 - np.exp(-epsilon), counts.shape)
    return (counts + up - down).clip(lower=0)


# %% [markdown]
# We measure each of the three columns. Every list below gives the count of N, then the count of Y.

# %%
noisy = {}
for name, categories in SMALL.items():
    counts = five[name].value_counts().reindex(categories, fill_value=0)
    noisy[name] = measure(counts)
    print(f"{name:7} true {counts.tolist()}  noisy {noisy[name].tolist()}")


# %% [markdown]
# The noise added three passes, and it removed Elena's retake. Next we turn each noisy column into
# shares. We also need the number of students. The true number is private, so we average the three
# noisy totals, and call the result $\hat n$.


# %%
def shares(counts):
    if counts.sum() == 0:  # the noise removed everyone: use equal shares
        counts = counts + 1
    return counts / counts.sum()


# %%
n_hat = np.mean([counts.sum() for counts in noisy.values()])
print(f"estimated students: {n_hat:.2f}")
for name in SMALL:
    print(f"{name:7} shares {shares(noisy[name]).round(2).tolist()}")

# %% [markdown]
# ### The plain way, and its flaw
#
# We could stop here, and draw each column separately from its shares. The columns would then be
# *independent*: one answer would say nothing about another. The chance of two answers together
# would be the product of their shares. Multiplying by $\hat n$ turns that chance into a predicted
# number of students. For example, the prediction for "did not post, but passed" is
# $5.67 \times 0.4 \times 0.75 = 1.7$. `np.outer` multiplies each share of one column by each share
# of the other, which gives the whole table.


# %%
def predicted(a, b):
    return n_hat * np.outer(shares(noisy[a]), shares(noisy[b]))


print(predicted("forum", "passed").round(2))

# %% [markdown]
# The rows are forum N and Y, and the columns are passed N and Y. Compare this with the true table.


# %%
def count_pair(frame, a, b, domains):
    table = pd.crosstab(frame[a], frame[b])
    return table.reindex(index=domains[a], columns=domains[b], fill_value=0)


count_pair(five, "forum", "passed", SMALL)

# %% [markdown]
# Independent columns predict 1.7 students who passed without posting. In truth there are none. The
# relation between posting and passing is lost.
#
# Why does `count_pair` call `reindex`? Look at what `pd.crosstab` alone does when Elena is absent.

# %%
four = five.drop("Elena")
for group in (five, four):
    plain_table = pd.crosstab(group["retake"], group["passed"])
    print(f"{len(group)} students: retake rows {plain_table.index.tolist()}")

# %% [markdown]
# Without Elena, the row for retakes disappears. So the *shape* of the table tells whether she is in
# the class, and no noise in the counts can hide that.
#
# > **Caution.** `pd.crosstab`, `value_counts` and `groupby` can leave out a category that nobody
# > has. Always reindex on a public list of categories, and add noise to every cell, even an empty
# > one.
#
# ### Step 2: choose pairs
#
# To keep a relation, we must measure the table of that *pair* of columns. Every table costs ε, and
# real data has many pairs. So we measure only the pairs that independent columns describe worst.
#
# We give each pair a utility $u$. Let $c_{vw}$ be the true number of students with category $v$ in
# the first column and $w$ in the second. In each cell, take the distance between that count and the
# prediction. Then add up the distances:
#
# $$u = \sum_{v, w} \bigl| c_{vw} - \text{predicted}_{vw} \bigr|.$$
#
# For forum and passed, the first cell has the true count 2 and the prediction 0.57, so its distance
# is 1.43. The four distances add up to $1.43 + 1.70 + 0.85 + 0.45 = 4.43$. The code does the same
# for all three pairs, which `combinations` lists.

# %%
utility = {}
for a, b in combinations(SMALL, 2):
    distances = abs(count_pair(five, a, b, SMALL) - predicted(a, b))
    utility[a, b] = distances.to_numpy().sum()
    print(f"{a:6} and {b:6}  u = {utility[a, b]:.2f}")

# %% [markdown]
# Forum and passed have the highest utility. But we may not simply take the highest. The utilities
# come from the true counts. If two pairs were nearly equal, one student could decide the winner,
# and the choice would reveal that student. **The choice must be private too.**
#
# The exponential mechanism of chapter 5 makes private choices. It gives each candidate the weight
# $e^{\varepsilon u / 2\Delta}$, and picks one with a chance in proportion to its weight. What is
# the sensitivity $\Delta$? The predictions come from step 1, so they are already private, and we
# treat them as fixed numbers. One student changes one true count by 1. That changes one distance by
# at most 1, so $\Delta = 1$. At ε = 1, forum and passed get the weight $e^{4.43/2}$, or about 9.2.


# %%
def choose(pairs, epsilon=1.0):
    weights = np.array([np.exp(epsilon * utility[pair] / 2) for pair in pairs])
    chances = weights / weights.sum()
    for (a, b), weight, chance in zip(pairs, weights, chances, strict=True):
        print(f"{a:6} {b:6} weight {weight:.2f}  chance {chance:.2f}")
    return pairs[small_rng.choice(len(pairs), p=chances)]


# %%
first = choose(list(utility))
print("chosen:", *first)

# %% [markdown]
# The best pair had the largest chance, and this time it won. Two pairs are enough to link three
# columns, so we choose once more, among the pairs that are left.

# %%
second = choose([pair for pair in utility if pair != first])
print("chosen:", *second)

# %% [markdown]
# Now passed is linked to forum, and forum is linked to retake. The third pair would lead from
# retake back to passed, and so close a *loop*. We leave it out, and step 4 will show why.
#
# > **Definition: tree of pairs.** Pairs that link all the columns together, with no loop. A tree on
# > $d$ columns has $d - 1$ pairs.
#
# This tree has nothing to do with the decision trees of chapter 13. With more columns, we keep
# choosing until all of them are linked. Before each choice, we remove from the candidates every
# pair that would close a loop. That rule looks only at the earlier choices, so it costs no privacy.
#
# ### Step 3: measure the chosen pairs
#
# We add noise to the two chosen tables, just as in step 1. The two pairs share one column, which we
# call the middle column. Here it is forum. (The code finds it with `&`, which keeps what two sets
# have in common.) We put its categories in the rows of both tables.

# %%
middle = (set(first) & set(second)).pop()
tables = {}
for name in [name for name in SMALL if name != middle]:
    true_table = count_pair(five, middle, name, SMALL)
    tables[name] = measure(true_table)
    print(f"{middle} (rows) by {name}")
    print("  true ", true_table.to_numpy().tolist())
    print("  noisy", tables[name].to_numpy().tolist())


# %% [markdown]
# Each inner list is one row: first the students who did not post, then those who did. The first
# table happened to come through unchanged. The second gained one student.
#
# The model is now complete. It is the noisy columns and these two noisy tables. We will not look at
# the five students again.
#
# ### Step 4: draw one record
#
# To draw one answer, we turn some noisy counts into shares. Then we draw a random number between 0
# and 1. If the number is below the share of N, the answer is N. Otherwise it is Y.


# %%
def draw(name, counts):
    share_of_no = shares(counts)["N"]
    number = small_rng.random()
    answer = "N" if number < share_of_no else "Y"
    print(f"{name:6} {counts.tolist()} share of N {share_of_no:.2f}")
    print(f"       drew {number:.2f}, so {answer}")
    return answer


# %% [markdown]
# We draw the middle column first, from its own noisy counts. That answer picks one row of each
# table. We draw each of the other columns from its row.

# %%
record = {middle: draw(middle, noisy[middle])}
for name, table in tables.items():
    record[name] = draw(name, table.loc[record[middle]])

# %% tags=["hide-input"] mystnb={"image": {"alt": "The forum answer is drawn first, from its noisy counts. It selects one row in each of two noisy tables, from which the passed and retake answers are drawn. The three answers make one invented record."}}
# @title Code: draw how the record was made
sheet = Drawing(height=82)
place = 1 + SMALL[middle].index(record[middle])
sheet.text(50, 3.5, f"first draw {middle}", bold=True)
counts = [SMALL[middle], noisy[middle].tolist()]
top = sheet.cells(
    50,
    12,
    counts,
    "released",
    marked={(1, place - 1): "good"},
    width=10,
    header=True,
)
answers = ", ".join(f"{name} {answer}" for name, answer in record.items())
result = sheet.box(50, 74, f"one invented student:\n{answers}", "released")
for x, (name, table) in zip([24, 76], tables.items(), strict=True):
    body = [[f"{middle} {answer}", *row] for answer, row in table.iterrows()]
    used = {(place, column): "good" for column in range(3)}
    grid = sheet.cells(
        x,
        45,
        [["", "N", "Y"], *body],
        "released",
        marked=used,
        width=[20, 10, 10],
        header=True,
    )
    sheet.text(x, 33, f"then draw {name}", bold=True)
    sheet.arrow(top, (x, 29))
    sheet.arrow(grid, result)
sheet.text(50, 27, f"{middle} = {record[middle]}")
plt.show()

# %% [markdown]
# **Figure 17.2.** The first answer picks the green row of each noisy table. The other two answers are
# drawn from those rows.
#
# Our invented student posted, passed, and is not on a retake. The chance of this record was
# $3/5 \times 3/3 \times 3/3 = 0.6$. In this model, everyone who posts also passes, so the relation
# has survived.
#
# Here is why we wanted a tree. Each new column is linked to exactly one column that we have already
# drawn, so exactly one row tells us how to draw it. With a loop, we would also have a table of
# passed by retake. Then forum's row and passed's row would each give a share for retake, and the
# two shares could disagree.
#
# A larger tree is drawn in the same way, moving outward from the first column. Suppose that a
# fourth column, late, were linked to retake. We would draw it last, from the row that the retake
# answer picks.
#
# > **Quick question.** What is the chance that this model draws a student who did not post, did not
# > pass, and is on a retake?
#
# <details><summary>Answer</summary>
#
# Forum N has the share $2/5$. Now use the first row of each noisy table. In the row `[2, 0]`,
# passed N has the share $2/2$. In the row `[2, 1]`, retake Y has the share $1/3$. The product is
# $2/15$, or about 0.13.
#
# </details>
#
# ### Why it is private
#
# We used the real records seven times: for three columns, two choices and two tables. Each use was
# private with ε = 1. Every student took part in every use, so by sequential composition the total
# is ε = 7. Step 4 read only noisy counts. It is post-processing, so a million records would cost no
# more than one.
#
# Our invented record happens to equal the records of Aiko, Ben and Chloe. That does not break the
# promise. The promise is that any output has a similar chance with and without any one student.
#
# We printed the true counts, the utilities and the weights only to teach. A real release contains
# the noisy tables, the chosen pairs and the invented records, and nothing else.
#
# ### The library agrees
#
# The library's `synthetic.fit_tree` does steps 1 to 3. To compare it with our work, we turn off its
# noise with an infinite ε. It should choose the pair with the highest utility first, and find that
# pair's true table. It stores a table as shares, so we multiply by five.

# %%
exact = synthetic.fit_tree(five, SMALL, epsilon=np.inf, rng=0)
best_pair = list(exact.pairs)[0]
print("chosen first:", *best_pair)
print(5 * exact.pairs[best_pair])

# %% [markdown]
# Both are as we found them. To check step 4, we put our own noisy tables into a library model, and
# ask it for the chance of our record.

# %% tags=["hide-input"]
# @title Code: put our noisy tables into a library model
ours = synthetic.Model(
    domains={middle: SMALL[middle]} | SMALL,
    columns={
        name: shares(counts).to_numpy() for name, counts in noisy.items()
    },
    pairs={
        (middle, name): shares(table.to_numpy())
        for name, table in tables.items()
    },
    spent={"columns": 3.0, "selection": 2.0, "pairs": 2.0},
)
by_hand = shares(noisy[middle])[record[middle]]
for name, table in tables.items():
    by_hand *= shares(table.loc[record[middle]])[record[name]]
by_library = ours.probability(pd.DataFrame([record]))[0]
print(f"by hand {by_hand:.2f}, library {by_library:.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert [counts.tolist() for counts in noisy.values()] == [
        [2, 3],
        [2, 6],
        [4, 0],
    ]
    assert (
        first
        == best_pair
        == max(utility, key=utility.get)
        == ("forum", "passed")
    )
    assert round(utility[first], 2) == 4.43 and second == ("forum", "retake")
    assert tables["passed"].to_numpy().tolist() == [[2, 0], [0, 3]]
    assert tables["retake"].to_numpy().tolist() == [[2, 1], [3, 0]]
    assert np.allclose(5 * exact.pairs[first], count_pair(five, *first, SMALL))
    assert record == five.loc["Aiko"].to_dict() and np.allclose(
        [by_hand, by_library], 0.6
    )
    assert plain_table.shape == (1, 2)
    assert count_pair(four, "retake", "passed", SMALL).shape == (2, 2)

# %% [markdown]
# The two agree. The library adds three refinements. None of them reads the real records again, so
# none of them costs ε.
#
# - For $\hat n$, it gives more weight to a column with few categories, whose total holds less noise.
# - It removes negative counts by the projection of chapter 7, with $\hat n$ as the total.
# - It lowers the utility of a pair with many cells, because a large table collects more noise.
#
# The steps come from the MST (maximum spanning tree) method of McKenna and others (2021). The idea
# of describing many columns by a tree of pairs is due to Chow and Liu (1968).
#
# ## Twenty thousand students
#
# Now we use the Open University's OULAD data (Kuzilek and others, 2017). The categories are public:
# they come from the data set's documentation. A *module* is a course, and *deprivation* says how
# poor the student's neighborhood is. (The sign `|` joins two dictionaries.)

# %%
EDUCATION = [
    "No Formal quals",
    "Lower Than A Level",
    "A Level or Equivalent",
    "HE Qualification",
    "Post Graduate Qualification",
]

# %%
YES_NO = ["disability", "retake", "passed"]
DOMAINS = {
    "module": ["AAA", "BBB", "CCC", "DDD", "EEE", "FFF", "GGG"],
    "gender": ["F", "M"],
    "age": ["0-35", "35-55", "55<="],
    "education": EDUCATION,
    "deprivation": ["high", "middle", "low", "unknown"],
} | {name: ["N", "Y"] for name in YES_NO}

# %% [markdown]
# We load the students, and build these eight columns from the data set's own. We keep one
# registration for each student. The guarantee needs that: for a student with three rows it would
# weaken to 3ε.

# %%
oulad = datasets.load_oulad_students().drop_duplicates("id_student")
NAMES = {"code_module": "module", "age_band": "age"}
students = oulad.rename(columns=NAMES | {"highest_education": "education"})
students["retake"] = np.where(oulad["num_of_prev_attempts"] > 0, "Y", "N")
passed = oulad["final_result"].isin(["Pass", "Distinction"])
students["passed"] = np.where(passed, "Y", "N")

# %% [markdown]
# The data set gives deprivation as a band such as "20-30%", in which a low number means a poorer
# neighborhood. We take the band's first number, and make three groups. `np.select` gives each
# student the group of the first test that is true, or "unknown" if the band is missing. The last
# two lines keep our eight columns, and attach the public categories to each.

# %%
band = pd.to_numeric(oulad["imd_band"].str.extract(r"^(\d+)")[0])
tests = [band < 30, band < 70, band >= 70]
groups = ["high", "middle", "low"]
students["deprivation"] = np.select(tests, groups, "unknown")
types = {name: pd.CategoricalDtype(DOMAINS[name]) for name in DOMAINS}
students = students[list(DOMAINS)].astype(types)

# %% [markdown]
# We take 20,000 students as the records to protect. The others are held out, to judge the results.
#
# > **Caution.** This split is for our experiment only. In a sample of a fixed size, one more student
# > can change who else is drawn, and the fit's ε does not cover that. With private records, fit on
# > all the students.

# %%
real = students.sample(20_000, random_state=17)
held_out = students.drop(real.index)
possible = np.prod([len(categories) for categories in DOMAINS.values()])
print(f"{len(real):,} to protect, {len(held_out):,} held out")
print(f"{possible:,} possible records")

# %% [markdown]
# We could measure one big table, with a cell for each of the 6,720 possible records. With so few
# columns that still works, as exercise 4 shows. But each new column multiplies the number of cells,
# and soon nearly all cells hold only noise. Small tables do not have this problem.
#
# > **Caution.** We will draw 20,000 records, because we chose that number ourselves. Under
# > add/remove neighbors, the number of students is private. So never draw `len(real)` records for a
# > release. Pick a round number in advance.
#
# ### Independent columns
#
# First we try the plain way, with a total ε of 1. Every student is in all eight columns, so each
# column gets ε = 1/8. For this quick trial we use Laplace noise, whose scale is then 8.

# %%
rng = np.random.default_rng(17)
plain = pd.DataFrame()
for name, categories in DOMAINS.items():
    counts = real[name].value_counts().reindex(categories, fill_value=0)
    counts = (counts + rng.laplace(0, 8, len(categories))).clip(lower=0)
    plain[name] = rng.choice(categories, size=20_000, p=shares(counts))


# %% [markdown]
# Do these records show that deprivation matters? We compare the pass rates, in percent.


# %%
def pass_rates(frame, column):
    passed = frame["passed"] == "Y"
    return 100 * passed.groupby(frame[column], observed=False).mean()


# %%
comparison = pd.DataFrame({"real": pass_rates(real, "deprivation")})
comparison["independent"] = pass_rates(plain, "deprivation")
comparison.loc[groups].round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    is_real = oulad.attrs["source"] == "real"
    assert students.notna().all().all()
    assert np.ptp(comparison.loc[groups, "independent"]) < 3
    if is_real:
        assert np.ptp(comparison.loc[groups, "real"]) > 14

# %% [markdown]
# In the real records, students from the most deprived neighborhoods pass far less often. In the
# synthetic records, the gap is gone. This is the flaw that we saw in the class of five. (The
# library's version of the plain way is `synthetic.fit_independent`. It uses geometric noise, which
# is the safer kind for a release.)
#
# ### A tree of pairs
#
# Now we fit a tree with the same total ε. With `student=`, the fit checks that no student has a second
# row. Without it, the guarantee is only for one *row*. The model states its own guarantee.

# %%
with_ids = real.assign(id=oulad["id_student"])
tree = synthetic.fit_tree(with_ids, DOMAINS, 1.0, student="id", rng=1)
print(textwrap.fill(str(tree.guarantee), 44))

# %% [markdown]
# The guarantee notices our seed, which a real release must not have. Here is where the budget went.
# Eight columns need seven choices and seven pair tables.

# %%
bill = pd.DataFrame({"ε": tree.spent})
bill["uses"] = [8, 7, 7]
bill["ε each"] = bill["ε"] / bill["uses"]
bill["ε each"] = bill["ε each"].map(lambda e: format_loss(e, 3))
bill

# %% [markdown]
# The three parts add up to ε = 1. Each single use has a very small ε. A pair's table gets noise of
# scale 7/0.5, which is 14 students in each cell. That is small when 20,000 students share a few
# cells. These are the pairs that were chosen.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The eight columns, joined by the seven pairs that the private fit chose. Passing is linked to education and to deprivation, and the module to gender."}}
# @title Code: draw the chosen pairs
places = {
    "retake": (14, 15),
    "module": (50, 6),
    "gender": (86, 15),
    "age": (12, 39),
    "education": (46, 30),
    "disability": (86, 39),
    "passed": (30, 56),
    "deprivation": (72, 62),
}

sheet = Drawing(height=68)
for a, b in tree.pairs:
    sheet.ax.plot(
        *np.transpose([places[a], places[b]]), color=plots.BLUE, zorder=0
    )
for name, (x, y) in places.items():
    sheet.box(x, y, name)
plt.show()

# %% [markdown]
# **Figure 17.3.** The seven pairs chosen at ε = 1. Passed is linked directly to education and to
# deprivation. It is not linked directly to retake.
#
# The records keep the relation between two columns that are joined by one line. A relation along a
# longer path can be much weaker, or lost. The tree is part of the private output, so you can publish it
# with the records. Step 4 is the method `sample`. Here is one invented student.

# %%
tree.sample(1, rng=2).T

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        np.isclose(bill["ε"].sum(), 1)
        and len(tree.pairs) == 7
        and len(tree.columns) == 8
    )
    assert tree.guarantee.epsilon == 1 and tree.guarantee.seeded
    assert tree.guarantee.unit == "student"
    if is_real:
        assert {("education", "passed"), ("deprivation", "passed")} <= set(
            tree.pairs
        )
        assert ("retake", "passed") not in tree.pairs

# %% [markdown]
# ### When nobody holds the records
#
# Both methods need a curator who sees every row. With CALM (Zhang and others, 2018), each student
# instead sends one randomized report about a few columns. The server combines the reports into a
# *synopsis*, from which it can estimate the table of any pair. We can build a tree from those
# estimates. In the local model the number of students is public, so we may pass it as `n_users`.


# %%
def fit_calm(frame, domains, epsilon, rng):
    calm = Calm(epsilon, domains, n_users=20_000, query_size=2)
    reports = calm.randomize(frame, rng)  # on the students' devices
    synopsis = calm.estimate(calm.aggregate(reports))
    return synthetic.from_synopsis(synopsis)


# %% [markdown]
# This time the server may simply take the best pairs, because it looks only at estimates that are
# already private. What guarantee do the records have?

# %%
local_tree = fit_calm(real, DOMAINS, epsilon=1.0, rng=3)
print(textwrap.fill(str(local_tree.guarantee), 44))

# %% tags=["remove-cell"]
# @title Check
with claims():
    promise = local_tree.guarantee
    assert (promise.epsilon, promise.model, promise.neighbors) == (
        1,
        "local",
        "replace",
    )

# %% [markdown]
# **The records carry the guarantee of the synopsis.** Building the tree added nothing to ε, but the
# students had already spent ε = 1 on their reports. So the records have ε = 1, and not ε = 0.
#
# This guarantee is of a different kind from the curator's. It is local, and its neighbors *replace*
# one student's row, so the server knows who took part. Remember this difference when the methods
# share a figure below.
#
# > **Quick question.** A colleague draws ten synthetic data sets from `tree`. Another calls
# > `fit_tree` ten times with ε = 1, and draws one data set from each fit. Each publishes all ten.
# > What ε has each colleague spent?
#
# <details><summary>Answer</summary>
#
# The first has spent only the ε = 1 of the one fit, because drawing is post-processing. The second
# has spent ε = 10, because every fit reads the real records again.
#
# </details>
#
# ## Are the records any good?
#
# We test the records in four ways. Every test compares them with the true records, so **the results
# of the tests are not private**. We can show them because OULAD is public. With your own data, try
# the methods on a public or invented data set. Then fit the real data once.
#
# ### Do the tables match?
#
# > **Definition: total variation distance.** The share of students who would have to move to
# > another cell, for one table of shares to match another.
#
# For example, let the real shares be 60% and 40%, and the synthetic shares 50% and 50%. Then 10% of
# the synthetic students must move. We call those students *misplaced*. With more cells, add up the
# distances between the two tables' shares, and halve the sum. We halve it because each student who
# moves leaves one cell and enters another. Here that gives $(10 + 10)/2 = 10$.
#
# We fit each of the three methods six times, at each of four values of ε. For each fit, we average
# the share of misplaced students over all pairs of columns, whether they are in the tree or not.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Error of two-column tables against epsilon. Independent columns stay level. The tree falls to about half their error by epsilon 1 and then levels off. CALM starts far higher and catches up with independent columns only at epsilon 3."}}
# @title Code: fit each method many times, and draw the errors
METHODS = {
    "independent": synthetic.fit_independent,
    "tree": synthetic.fit_tree,
    "CALM": fit_calm,
}
EPSILONS = [0.1, 0.3, 1, 3]
samples = {
    (method, e): [
        fit(real, DOMAINS, e, rng).sample(20_000, rng) for _ in range(6)
    ]
    for method, fit in METHODS.items()
    for e in EPSILONS
}


def pair_error(frame):
    return 100 * synthetic.marginal_errors(real, frame, DOMAINS, size=2).mean()


errors = {
    key: [pair_error(frame) for frame in frames]
    for key, frames in samples.items()
}
floor = pair_error(real.sample(20_000, replace=True, random_state=0))

figure, ax = plt.subplots()
for method, marker in zip(METHODS, "os^", strict=True):
    plots.band(
        ax,
        EPSILONS,
        [errors[method, e] for e in EPSILONS],
        method,
        marker=marker,
    )
plots.baseline(ax, floor, label="real rows, resampled")
ax.set(
    xscale="log",
    yscale="log",
    xlabel="ε, in all",
    ylabel="students misplaced (%)",
)
ax.set_xticks(EPSILONS, map(str, EPSILONS))
ax.set_yticks(
    [0.5, 1, 2, 5, 10, 20, 50], ["0.5", "1", "2", "5", "10", "20", "50"]
)
ax.minorticks_off()
ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% [markdown]
# **Figure 17.4.** The share of students misplaced; lower is better. The bands show the spread of
# the six fits. The dashed line is for rows drawn from the real records themselves, so it shows the
# error of drawing alone.
#
# The table gives the mean of the six fits, in percent.

# %% tags=["hide-input"]
# @title Code: the mean errors
mean_errors = (
    pd.Series(errors).map(np.mean).unstack(0)[list(METHODS)].rename_axis("ε")
)
mean_errors.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    if is_real:
        assert (
            mean_errors.loc[1, "tree"]
            < 0.6 * mean_errors.loc[1, "independent"]
        )
        assert (
            mean_errors.loc[0.1, "tree"] > mean_errors.loc[0.1, "independent"]
        )
        assert mean_errors.loc[3, "tree"] > max(
            0.85 * mean_errors.loc[1, "tree"], 2 * floor
        )
        assert mean_errors.loc[1, "CALM"] > mean_errors.loc[1, "independent"]
        assert (
            0.75
            < mean_errors.loc[3, "CALM"] / mean_errors.loc[3, "independent"]
            < 1.1
        )

# %% [markdown]
# At ε = 1, the tree has about half the error of independent columns. A larger budget hardly helps.
# The remaining error is not mainly noise. It comes from the pairs that a tree leaves out. At
# ε = 0.1 the tree is worse on average than independent columns, because it divides a small budget
# among many uses.
#
# CALM trusts no curator, and it needs more noise for that. At ε = 1 it does worse than the
# curator's independent columns. It needs about ε = 3 to match them.
#
# ### Can a classifier learn from them?
#
# A researcher might train a classifier on the synthetic records, and then use it on real students.
# We train a logistic regression to predict passing, and test it on the held-out students. Our
# measure is the *AUC*. Pick one student who passed and one who did not. The AUC is the chance that
# the classifier gives the first a higher score. Guessing gets 0.5, and a perfect classifier gets 1.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: train on synthetic records, and test on real ones
def auc(frame):
    cells = (
        frame.value_counts().loc[lambda counts: counts > 0].reset_index()
    )  # one row per kind
    features = pd.get_dummies(cells.drop(columns=["passed", "count"]))
    model = LogisticRegression(max_iter=300).fit(
        features, cells["passed"], cells["count"]
    )
    chances = model.predict_proba(
        pd.get_dummies(held_out.drop(columns="passed"))
    )[:, 1]
    return roc_auc_score(held_out["passed"] == "Y", chances)


aucs = pd.DataFrame(
    {
        method: [auc(frame) for frame in samples[method, 1]]
        for method in METHODS
    }
)
real_auc = auc(real)
print(f"trained on the real records: {real_auc:.2f}")
print("on synthetic records, at ε = 1:")
aucs.agg(["mean", "min", "max"]).T.round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    if is_real:
        assert 0.5 < (aucs["tree"].mean() - 0.5) / (real_auc - 0.5) < 0.85
        assert abs(aucs["independent"].mean() - 0.5) < 0.05
        assert aucs["CALM"].mean() < aucs["tree"].mean()

# %% [markdown]
# These columns predict passing only weakly, even in the real records. The tree keeps more than half
# of the gain over guessing. Independent columns keep none of it, and CALM keeps less than the tree.
#
# ### Does a finding survive?
#
# An average over all pairs can hide the one pair that matters. Suppose that a researcher asks two
# questions. How much less often do students pass if they come from the most deprived neighborhoods,
# compared with the least deprived? And how much less often do they pass on a retake, compared with
# a first attempt? Each answer is a gap between two pass rates.


# %%
def gaps(frame):
    by_area = pass_rates(frame, "deprivation")
    by_attempt = pass_rates(frame, "retake")
    return {
        "deprivation": by_area["low"] - by_area["high"],
        "retake": by_attempt["N"] - by_attempt["Y"],
    }


# %% [markdown]
# We fit the tree ten times, and work out both gaps from each fit's records.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Gaps in pass rate from ten synthetic releases, against the real gaps. For deprivation the dots cluster on the real gap. For retakes they cluster near zero, far from the real gap."}}
# @title Code: fit ten trees, and draw their gaps
releases = [
    synthetic.fit_tree(real, DOMAINS, 1.0, rng).sample(20_000, rng)
    for _ in range(10)
]
found, truth = pd.DataFrame(map(gaps, releases)), pd.Series(gaps(real))

figure, ax = plt.subplots(figsize=(5.6, 3))
heights = np.linspace(-0.2, 0.2, len(found))[:, None] + [0, 1]
ax.plot(
    found.to_numpy().ravel(),
    heights.ravel(),
    "o",
    alpha=0.7,
    label="synthetic, ε = 1",
)
ax.vlines(
    truth,
    [-0.35, 0.65],
    [0.35, 1.35],
    color=plots.GRAY,
    linestyle="--",
    label="real",
)
ax.set_yticks([0, 1], found.columns)
ax.set(xlabel="gap in pass rate (percentage points)", ylim=(1.5, -0.5))
ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% [markdown]
# **Figure 17.5.** Each dot is the researcher's answer from one fit. For deprivation, the dots
# gather at the real gap. For retakes, they gather near zero, far from the real gap.
#
# Here are the real gaps and the median of the dots, in percentage points.

# %% tags=["hide-input"]
# @title Code: the real and the synthetic gaps
pd.DataFrame({"real": truth, "synthetic, median": found.median()}).round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    if is_real:
        assert abs(found["deprivation"].median() - truth["deprivation"]) < 1.5
        assert (
            truth["retake"] > 10
            and found["retake"].median() < 0.3 * truth["retake"]
        )

# %% [markdown]
# The deprivation gap survives, because that pair is in the tree. The retake gap is nearly as large
# in the real records, yet it almost disappears. The reason is in step 2. The utility counts
# students, and few students are on a retake. So that pair has a low utility, and other pairs are
# chosen. **Findings about small groups are the first to be lost.**
#
# Nothing in the synthetic records warns the researcher. She has 20,000 tidy rows, a narrow
# confidence interval, and the wrong answer. After one more test, we will bring her gap back.
#
# ### Do they reveal anyone?
#
# Return to the program in our story. We take 400 students as candidates, and put a random half of
# them in the program. We release synthetic records of that half. The attacker knows every
# candidate's row, and wants to know who was in the program. This is membership inference. As in
# chapter 15, a *member* is a candidate who was in the program, and the attacker *accuses* those
# whom he believes to be members.
#
# He gives each candidate a score, which is high if many synthetic records look like that candidate.
# But a student with common answers always gets a high score. So, as in chapter 15, he also makes
# *shadow* releases of his own, from random halves of the candidates. They show him what each
# candidate's score looks like when that candidate is in, and when that candidate is out.
#
# We attack three releases. The first is the copy from our story, in which 15% of the answers are
# redrawn. The second is a tree with no noise. The third is a tree at ε = 1.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Members found against non-members wrongly accused, on logarithmic axes. When few are wrongly accused, the changed copy is far above the limit that epsilon 1 allows, the tree without noise is well above guessing, and the private tree lies along the line of guessing."}}
# @title Code: attack three releases, and draw the results
candidates = students.sample(400, random_state=1)
RATES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5]


def changed_copy(frame, rng):
    copy = frame.copy()
    for name in DOMAINS:
        redrawn = rng.random(len(copy)) < 0.15
        copy.loc[redrawn, name] = rng.choice(frame[name], redrawn.sum())
    return copy


def attack(make):
    def scores(is_member, rng):
        return synthetic.closeness(
            candidates, make(candidates[is_member], rng), DOMAINS
        )

    shadows = audit.train_shadows(scores, len(candidates), n_shadows=16, rng=1)
    targets = audit.train_shadows(
        scores, len(candidates), n_shadows=10, rng=2
    )  # fresh releases
    ratios = [
        shadows.likelihood_ratio(observed) for observed in targets.scores
    ]
    return audit.true_positive_rates(ratios, targets.is_member, RATES)


def tree_at(epsilon):
    return lambda frame, rng: synthetic.fit_tree(
        frame, DOMAINS, epsilon, rng
    ).sample(1000, rng)


makers = {
    "changed copy": changed_copy,
    "tree, no noise": tree_at(np.inf),
    "tree, ε = 1": tree_at(1),
}
caught = pd.DataFrame({name: attack(make) for name, make in makers.items()})
limit = audit.max_true_positive_rate(RATES, epsilon=1.0)
percent = 100 * np.array(RATES)

figure, ax = plt.subplots(figsize=(5.6, 4.2))
colors = [plots.RED, plots.PURPLE, plots.ORANGE]
for name, marker, color in zip(caught, "Dos", colors, strict=True):
    ax.loglog(
        percent, 100 * caught[name], marker=marker, color=color, label=name
    )
ax.plot(
    percent,
    100 * limit,
    color=plots.BLACK,
    linestyle=":",
    label="limit at ε = 1",
)
ax.plot(percent, percent, color=plots.GRAY, linestyle="--", label="guessing")
ax.set(xlabel="non-members accused (%)", ylabel="members found (%)")
ax.set_xticks(percent, [f"{rate:g}" for rate in percent])
ax.set_yticks([1, 3, 10, 30, 100], ["1", "3", "10", "30", "100"])
ax.minorticks_off()
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# **Figure 17.6.** A higher line means a larger leak. No attack on a release with ε = 1 can be above
# the dotted line, except by the luck of a small sample.
#
# Look at the left edge, where the attacker wrongly accuses only 1% of the non-members. By chapter
# 15, ε = 1 then lets him find at most $e \times 1\%$ of the members, which is just under 2.8%.

# %% tags=["hide-input"]
# @title Code: the left edge of the figure
print("With 1% of non-members accused,")
print("members found (%):")
print((100 * caught.loc[0.01]).round(1).to_string())
print(f"limit at ε = 1: {format_loss(100 * limit[0], 1)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (caught["tree, ε = 1"] < limit).all()
    if is_real:
        assert caught.loc[0.01, "changed copy"] > 2 * limit[0]
        assert caught.loc[0.1, "tree, no noise"] > 0.15
        above = caught["tree, no noise"] > limit
        assert above.tolist() == [True] + [False] * 5
        assert np.allclose(caught["tree, ε = 1"], RATES, atol=0.04)

# %% [markdown]
# The changed copy reveals more than twice as many members as that limit.
#
# The tree without noise copies no row, and it still leaks: its line is clearly above guessing. This
# attack passes the dotted line only at the left edge, but that tree has no guarantee at all. Think
# of Elena, the only student on a retake. Without noise, a synthetic retake can appear only if she
# is in the class.
#
# Against the private tree, this attack does about as well as guessing. With only 200 members, that tree
# is also very noisy. But the dotted line holds for a group of any size.
#
# A failed attack proves nothing, because a better attack may exist. The guarantee is the dotted
# line, and it limits every attack. **The noise protects the students. Being synthetic does not**
# (see Stadler and others, 2022).
#
# ## Numbers, and the relations that you choose
#
# The tree has two limits. It takes only categories, so it cannot hold a test score. And it decides
# for itself which relations to keep, so the retake gap vanished. Was that only the noise? We fit a
# tree with no noise at all, and look at its gaps.

# %%
noiseless = synthetic.fit_tree(real, DOMAINS, epsilon=np.inf, rng=0)
vanished = pd.DataFrame({"real": gaps(real)})
vanished["tree, no noise"] = gaps(noiseless.sample(100_000, rng=0))
vanished.round(1)

# %% [markdown]
# The retake gap is still gone, so a larger budget will not bring it back. The tree has room for
# only seven pairs, and retake with passed is not one of them. (The deprivation gap differs a little
# from the real one, because the records are drawn at random.)
#
# The researcher knew her questions before anyone opened the records. So she can name the pairs that
# she needs, and we can be sure to measure them. The drawing shows this method, which also takes
# numbers.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Real records are put into public bins. The named tables are measured with noise. One model is fitted to the noisy tables, and records are drawn from it."}}
# @title Code: draw the method with named pairs
sheet = Drawing(height=92)
source = sheet.box(26, 7, "real records", "secret", width=46)
in_bins = sheet.box(
    26, 26, "records in bins:\n82 becomes high", "secret", width=46
)
measuring = sheet.box(
    26, 46, "measure the named\ntables (costs ε)", "noise", width=46
)
one_model = sheet.box(
    26, 65, "fit one model to\nthe noisy tables", "released", width=46
)
invented = sheet.box(
    26, 84, "draw records:\nhigh becomes 75", "released", width=46
)
sheet.arrow(source, in_bins, role="secret")
sheet.arrow(in_bins, measuring, role="secret")
sheet.arrow(measuring, one_model, role="released")
sheet.arrow(one_model, invented, role="released")
sheet.arrow(sheet.box(80, 26, "public bins", width=36), in_bins)
sheet.arrow(sheet.box(80, 46, "pairs named\nin advance", width=36), measuring)
plt.show()

# %% [markdown]
# **Figure 17.7.** The bins and the pairs, on the right, are fixed without reading the records. So
# they cost no ε. The last two steps read only noisy tables.
#
# ### Five students with scores
#
# Return to the class of five. Four of them took a test, which is scored from 0 to 100. Elena has no
# score. To count scores in a table, we divide the public range into *bins*, as in chapter 4. We use
# two: "low" is below 50, and "high" is 50 or more. A third category, "missing", is for a student with
# no score.

# %%
scored = five.assign(points=[82, 64, 71, 35, np.nan])
tests = [scored["points"] < 50, scored["points"] >= 50]
scored["score"] = np.select(tests, ["low", "high"], "missing")
scored[["forum", "points", "score"]]

# %% [markdown]
# Each student's bin depends only on her own score. So she is still in exactly one cell of a table,
# and the sensitivity is still 1.
#
# > **Caution.** The bins must be public. `pd.cut(points, 2)` takes its edges from the students'
# > minimum and maximum, and `pd.qcut(points, 2)` also uses their median. Then one student can move
# > an edge, and push many others into another bin. Also keep the category "missing" even if nobody
# > is in it. Otherwise the shape of the table would tell whether Elena is in the class.
#
# Suppose that the teacher named two relations before the course began: forum with score, and forum
# with retake. Her choice read no record, so it costs no ε. We measure each of the two tables with
# ε = 1, so this release costs ε = 2. (If she also published our tree, the total would be 7 + 2 = 9.)

# %%
SCORED = SMALL | {"score": ["low", "high", "missing"]}
named = {}
for name in ["score", "retake"]:
    true_table = count_pair(scored, "forum", name, SCORED)
    named[name] = measure(true_table)
    print(f"forum (rows) by {name}")
    print("  true ", true_table.to_numpy().tolist())
    print("  noisy", named[name].to_numpy().tolist())

# %% [markdown]
# The two noisy tables disagree. How many students did not post? The first row of the score table
# says $1 + 3 + 2 = 6$. The first row of the retake table says $1 + 1 = 2$. No class can match both.
#
# The tree had such disagreements too. Its forum column counted 2 students who did not post, and its
# retake table counted 3. We simply used the first count. A better way is to *fit* one model to all
# the tables: to find one class that comes close to each of them.
#
# The simplest fit takes the average of 6 and 2, which is 4 students. Then it multiplies each table's
# row so that the row has that total. The score row is multiplied by $4/6$, and the retake row by
# $4/2$. For the students who posted, both tables say 5, so those rows stay as they are. The code turns
# each row into shares. Then `mul` with `axis=0` multiplies each row by its new total.

# %%
totals = (named["score"].sum(axis=1) + named["retake"].sum(axis=1)) / 2
fitted = {}
for name, table in named.items():
    fitted[name] = table.apply(shares, axis=1).mul(totals, axis=0)
    print(f"{name:6}", fitted[name].loc["N"].round(2).tolist())

# %% [markdown]
# Both rows now add up to 4, so the tables agree. The fit read only noisy counts, so it is
# post-processing.
#
# Now we draw a record, as in step 4. Suppose that our random numbers are 0.3, 0.4 and 0.8.
#
# 1. The fitted class has 4 students who did not post and 5 who did. So the share of forum N is $4/9$,
#    or 0.44. The number 0.3 is below that, so forum is N.
# 2. Divide the fitted score row by its total, 4. Low, high and missing get the shares $1/6$, $3/6$
#    and $2/6$. So a number below 0.17 gives low, one from 0.17 to 0.67 gives high, and a larger one
#    gives missing. The number 0.4 gives high.
# 3. Turn the bin back into a number, by taking its middle. High runs from 50 to 100, so the score
#    is 75.
# 4. In the fitted retake row, `[2, 2]`, the share of N is 0.5. The number 0.8 is not below that, so
#    retake is Y.
#
# Our invented student did not post, scored 75, and is on a retake.
#
# > **Quick question.** In this model, what is the mean score of the students who did not post, and
# > who have a score?
#
# <details><summary>Answer</summary>
#
# Low and high have the shares $1/6$ and $3/6$. So one quarter of these students score 25, and three
# quarters score 75. The mean is $25/4 + 3 \times 75/4 = 62.5$. The only real one is Dev, whose bin
# gives 25. In so small a class, the noise is larger than the counts.
#
# </details>
#
# The library's `synthetic.fit_marginals` does all of this. We describe the columns in a dictionary.
# There a tuple, in round brackets, gives the bounds of a number, and a list gives categories. The
# argument `keep` names the relations, and `bins=2` asks for two equal bins. An infinite ε turns off
# the noise, so the first table that the model measures should be the true table of forum by score.

# %%
COLUMNS = {"forum": ["N", "Y"], "points": (0, 100)}
small_model = synthetic.fit_marginals(
    scored, COLUMNS, np.inf, keep=[("forum", "points")], bins=2, rng=0
)
print(small_model.measurements[0].counts)
drawn = small_model.sample(20_000, rng=0)
print(f"mean score drawn: {drawn['points'].mean():.0f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert named["score"].to_numpy().tolist() == [[1, 3, 2], [0, 5, 0]]
    assert named["retake"].to_numpy().tolist() == [[1, 1], [3, 2]]
    assert (noisy["forum"]["N"], tables["retake"].loc["N"].sum()) == (2, 3)
    assert all(np.allclose(t.sum(axis=1), [4, 5]) for t in fitted.values())
    by_hand_table = count_pair(scored, "forum", "score", SCORED)
    assert np.allclose(small_model.measurements[0].counts[:2], by_hand_table)
    assert scored["points"].mean() == 63 and drawn["points"].nunique() > 2
    assert abs(drawn["points"].mean() - 63) < 1
    if is_real:
        assert vanished.loc["retake", "tree, no noise"] < 2
        assert {"retake", "passed"} not in map(set, noiseless.pairs)

# %% [markdown]
# The first two rows are our true table. The third row counts students whose forum answer is missing,
# and there are none. The library's scores are not only 25 and 75, and their mean is the real one, 63.
#
# The library goes further than we did, in four ways.
#
# - The middle of a bin can be far from its students. That shifts a mean, and in a regression it can
#   invent an effect. So the library spends 20% to 50% of ε on noisy sums of the numbers themselves. It
#   places each number in its bin so that the records have the same means, spreads and named linear
#   relations. A little of that ε finds out whether the numbers are whole.
# - Its fit gives more weight to a table with less noise. It builds one joint table of all the
#   columns, by the method of [chapter 10, Maximum entropy](10_max_entropy.ipynb), and draws whole
#   records from that table. So its pairs may form loops, which step 4 could not allow. Only the small
#   tables get noise, and the joint table is computed from them. If it has more than 250,000 cells, you
#   need one more package: `pip install "mbi>=2,<3"`. That replaces Colab's version of the package JAX,
#   so restart the notebook afterward.
# - It spends 60% of the tables' ε on the relations that you name, and on each column that is in none
#   of them. With the rest, it chooses and measures other pairs, as in steps 2 and 3.
# - It always measures the category "missing", but noise alone can put students there. So it draws
#   missing values only if their *noisy* count is large, and it can overlook a few. If the course's
#   rules say that the test is optional, pass `missing=["points"]` to allow them always. That list is
#   public, so never make it by looking for missing values in the records.
#
# ### The gap comes back
#
# We fit the 20,000 students again, with the same total ε of 1. This time we name the researcher's
# two questions.

# %%
KEEP = [("retake", "passed"), ("deprivation", "passed")]
chosen_model = synthetic.fit_marginals(real, DOMAINS, 1.0, KEEP, rng=1)
for step, cost in chosen_model.spent.items():
    print(f"{step:9} ε = {format_loss(cost, 1)}")
print(f"other pairs chosen: {len(chosen_model.chosen)}")

# %% [markdown]
# The part `kept` measured the two named pairs and the other five columns. The part `selection` chose
# more pairs, and `chosen` measured them. The three parts add up to ε = 1.
#
# We make four such fits, and compare their retake gaps with those of the ten trees. (Each fit costs
# its own ε. For a release, fit once, and pass no seed and no generator.)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Retake gaps from ten trees and from four fits that name the retake pair. The trees' dots gather near zero. The other dots gather at the real gap."}}
# @title Code: make four fits, and draw their retake gaps
fits = [chosen_model] + [
    synthetic.fit_marginals(real, DOMAINS, 1.0, KEEP, rng=seed)
    for seed in [2, 3, 4]
]
kept_samples = [fit.sample(20_000, rng=0) for fit in fits]
kept_gaps = pd.DataFrame(map(gaps, kept_samples))

figure, ax = plt.subplots(figsize=(5.6, 3))
for height, dots in enumerate([found["retake"], kept_gaps["retake"]]):
    ax.plot(dots, height + np.linspace(-0.2, 0.2, len(dots)), "o", alpha=0.7)
ax.axvline(truth["retake"], color=plots.GRAY, linestyle="--", label="real")
ax.set_yticks([0, 1], ["tree", "pair\nnamed"])
ax.set(xlabel="retake gap (percentage points)", ylim=(1.5, -0.5))
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# **Figure 17.8.** Each dot is one fit at ε = 1. The fits that name the pair gather around the real gap.
#
# Is this model worse than the tree as a whole? Here is the share of students misplaced, over all
# pairs.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: the errors over all pairs
kept_error = np.mean([pair_error(frame) for frame in kept_samples])
print(f"tree:        {mean_errors.loc[1, 'tree']:.1f}%")
print(f"pairs named: {kept_error:.1f}%")

# %% [markdown]
# Its error is lower than the tree's. With so many students, it can measure more pairs than the
# seven of a tree.
#
# ### A number among the columns
#
# OULAD also gives the *credits* that each student is studying, which measure the workload. Do
# students on a retake carry more? We set the bounds at 0 and 240. A few larger values count as 240. (If
# more than 1% were outside the bounds, the fit would stop, unless we passed `outside="clip"`.) The
# library makes eight bins unless we ask for another number, so each bin is 30 credits wide. This is
# a separate release, which costs another ε = 1. A real study would put all its columns in one fit.

# %%
loads = real.assign(credits=oulad["studied_credits"])
LOADS = {"credits": (0, 240), "retake": ["N", "Y"]}
load_model = synthetic.fit_marginals(
    loads, LOADS, 1.0, keep=[("credits", "retake")], rng=5
)

# %% [markdown]
# We compare the mean credits in three sets of records. The method `binned` moves each real number to
# the middle of its bin, and adds no noise. Its result is not private.

# %% tags=["nbval-ignore-output"]
versions = {"real": loads, "binned": load_model.binned(loads)}
versions["synthetic"] = load_model.sample(20_000, rng=0)
means = pd.DataFrame()
for name, frame in versions.items():
    means[name] = frame.groupby("retake", observed=False)["credits"].mean()
means.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(sum(chosen_model.spent.values()), 1)
    assert np.allclose(means["synthetic"], means["real"], atol=3)
    if is_real:
        assert np.allclose(kept_gaps["retake"], truth["retake"], rtol=0.3)
        assert 1.1 < kept_error < 1.7 < mean_errors.loc[1, "tree"]
        assert len(chosen_model.chosen) > 7
        assert (means["binned"] > means["real"] + 10).all()
        assert np.allclose(np.ptp(means, axis=0), np.ptp(means["real"]), 0.15)

# %% [markdown]
# Students on a retake carry more credits, and the synthetic records keep both means. The middle column
# shows what the bins alone would do. Many students take exactly 60 credits. That is the lower edge of
# the bin from 60 to 90, so they would all become 75. The noisy sums prevent that error. **But the shape
# inside a bin is invented.** A synthetic student may have 61 credits, even if no real one does.
#
# You can also give your own edges, from the lower bound to the upper one. Suppose that the
# university's catalog says that courses have 30 or 60 credits. Then
# `bins={"credits": [0, 45, 75, 105, 135, 240]}` gives 60, 90 and 120 a bin each.
#
# > **Caution.** Take the relations from your question, and the edges from a public source. We
# > compared our results with the real records only because OULAD is public. With private records,
# > don't fit, compare, and then change the pairs or the edges. That choice reads the data, and no ε
# > covers it.
#
# Name only the relations that you need, because each one makes the others noisier. A relation that
# you do not name can still vanish. So tell your readers which ones were measured.
#
# ### A real release
#
# For a release, we take all the students, with one row for each. The columns, their categories and the
# named pairs are fixed in advance. We fit once, with no seed, and draw a round number of records.
#
# **This is the function to copy.** It opens the students' ledger. Start that ledger once, in a lasting
# folder, as in chapter 3: `Ledger.start("<lasting folder>/cohort.json", epsilon=1.0)`.


# %%
def fit_for_release(frame, path):
    return synthetic.fit_marginals(
        frame, DOMAINS, 1.0, KEEP, student="id", ledger=Ledger(path)
    )


# %% [markdown]
# OULAD is public, so here we only rehearse, with a rehearsal ledger in a temporary folder.

# %%
path = Path(tempfile.mkdtemp(), "rehearsal.json")
Ledger.start(path, epsilon=1.0, rehearsal=True)
release = fit_for_release(students.assign(id=oulad["id_student"]), path)
to_publish = release.sample(20_000)

# %% tags=["nbval-ignore-output"]
print(textwrap.fill(str(release.guarantee), 44))
for pair in release.kept:
    print("named: ", *pair)
for pair in release.chosen:
    print("chosen:", *pair)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert release.guarantee.epsilon == 1 and not release.guarantee.seeded
    assert release.kept == KEEP and release.chosen
    assert release.guarantee.unit == "student"
    assert Ledger(path).spent.epsilon == 1 and len(students) == len(oulad)

# %% [markdown]
# Publish the records, the guarantee and this list of pairs. The list is part of the private output, and
# the chosen pairs will differ in your run.
#
# ## A class, a cohort, a MOOC
#
# Here is the share of students misplaced, in percent, for three sizes of group at ε = 1. Each number
# is the mean of four fits. The last column is a model that never saw the data, and gives all
# categories equal chances.

# %% tags=["hide-input"]
# @title Code: fit both methods to groups of three sizes
uniform = pd.DataFrame(
    {name: rng.choice(values, 5000) for name, values in DOMAINS.items()}
)


def errors_for(n):
    group = real.sample(n, random_state=rng)
    made = {
        m: METHODS[m](group, DOMAINS, 1.0, rng).sample(5000, rng)
        for m in ["independent", "tree"]
    }
    return {
        name: 100 * synthetic.marginal_errors(group, frame, DOMAINS).mean()
        for name, frame in (made | {"no data": uniform}).items()
    }


by_size = pd.DataFrame(
    {
        n: pd.DataFrame([errors_for(n) for _ in range(4)]).mean()
        for n in [30, 1000, 20_000]
    }
).T.rename_axis("students")
by_size.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    if is_real:
        assert by_size.loc[30, "tree"] > by_size.loc[30, "no data"]
        assert by_size.loc[1000, "independent"] < by_size.loc[1000, "tree"]
        assert by_size.loc[20_000, "tree"] < by_size.loc[20_000, "independent"]

# %% [markdown]
# For a **class of 30**, the tree is worse than not looking at the data at all. Each cell holds only
# a few students and gets noise of scale 14, so the model follows the noise. For a **cohort of
# 1,000**, independent columns still beat the tree. They make good test data for software, but they
# cannot show any relation. The tree is worth its cost at the size of a university or a **MOOC**. For a
# smaller group, name only a few pairs, and first try `fit_marginals` on invented data of your size.
#
# The mistake that people make here is to treat synthetic rows as a sample of real students. An
# ordinary confidence interval from such rows ignores the noise, and it ignores the pairs that the
# model left out. It even shrinks toward zero as you draw more rows. Use synthetic records to explore
# and to write your code. Then confirm each finding with its own private query, from budget that you
# saved for it.
#
# ## Summary
#
# - To make private synthetic data, measure the columns, choose pairs, measure those pairs, and draw.
# - The budget covers every step that reads the real records, including the choice of pairs. Drawing
#   costs nothing more, and the records carry the guarantee of their model.
# - The shape of every table must come from a public list of categories.
# - The records keep the relations that were measured, and can lose the others without warning.
#   Name the relations that you need before you look at the data. Publish the list of pairs with
#   the records.
# - A number is counted in public bins, and "missing" is one more category. The middles of the bins
#   would distort means and regressions, so the library also measures sums of the numbers.
# - Judge the records by their tables, by a classifier, by the findings that you care about, and by
#   an attack. These tests are not private, so run them on public or invented data. Then fit the real
#   records once.
# - Records that are only "synthetic", with no private model behind them, carry no guarantee.
#
# ## Exercises
#
# **1. By hand.** A class has two columns, *late* and *passed*. Step 1 gave the noisy counts
# `[6, 4]` for late and `[5, 5]` for passed. The true table, with late in the rows, is
# `[[1, 5], [3, 1]]`. What is this pair's utility? Step 3 then gives the noisy table
# `[[2, 6], [3, 1]]`. Draw one record, late first, with the random numbers 0.7 and 0.5.
#
# <details><summary>Solution</summary>
#
# Both noisy totals are 10, so $\hat n = 10$. The shares are 0.6 and 0.4 for late, and 0.5 and 0.5
# for passed. So the predicted table is `[[3, 3], [2, 2]]`, and $u = 2 + 2 + 1 + 1 = 6$.
#
# The share of N for late is 0.6. The number 0.7 is not below that, so late is Y. That answer picks
# the row `[3, 1]`, in which the share of N is 0.75. The number 0.5 is below that, so passed is N.
#
# </details>
#
# **2. Predict.** The researcher suspects that 20,000 synthetic rows are too few. She draws 500,000
# from the same tree. What happens to ε, and to the retake gap?
#
# <details><summary>Solution</summary>
#
# ε stays at 1, because drawing is post-processing. The gap stays wrong. More rows only describe the
# model more precisely, and this relation is not in the model.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
many = pd.Series(gaps(tree.sample(500_000, rng=3)))
pd.DataFrame({"real": gaps(real), "500,000 rows": many}).round(1)

# %% [markdown]
# **3. Code.** You knew from the start that the retake gap mattered. Save ε = 0.1 for it, which leaves
# 0.9 for the tree. Estimate the gap from one noisy table, and show its spread over many draws.
#
# <details><summary>Solution</summary>
#
# Count the students by retake and passed. Use `count_pair`, so that the table has all four cells
# whatever the data holds. A student is in exactly one cell, so the table has sensitivity 1. Measure
# it with ε = 0.1, and work out the two pass rates from the noisy counts.
#
# The estimates lie within about a point of the real gap. A tenth of the budget, spent on this one
# question, finds what the tree lost. We draw 1,000 noisy tables only to see the spread. A release
# draws one.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
retakes = count_pair(real, "retake", "passed", DOMAINS).to_numpy()
estimates = []
for _ in range(1000):
    up = rng.geometric(1 - np.exp(-0.1), retakes.shape)
    down = rng.geometric(1 - np.exp(-0.1), retakes.shape)
    first_try, retake = retakes + up - down
    estimates.append(100 * (shares(first_try)[1] - shares(retake)[1]))
low, high = np.quantile(estimates, [0.05, 0.95])
print(f"real gap: {gaps(real)['retake']:.1f}")
print(f"90% of the estimates: {low:.1f} to {high:.1f}")

# %% [markdown]
# **4. Code.** Spend ε = 1 on one big table, with a cell for every possible record, and draw from
# that table. Compare it with the tree. Then imagine three more columns with ten categories each.
# How many cells would there be?
#
# <details><summary>Solution</summary>
#
# List the cells from `DOMAINS`, and not from the data. Add noise to every cell, and use projection
# to remove the negative counts. Projection needs a total, so give it the noisy total, never the
# true one. Then draw cells in proportion to their noisy counts. The function `pair_error`, from the
# folded cell above Figure 17.4, gives the percentage misplaced.
#
# Here the big table is about as accurate as the tree, and it keeps most of the retake gap. With three
# more columns, there would be hundreds of cells for each student. Each cell would get its own noise,
# and the noise would hide the students.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
cells = pd.MultiIndex.from_product(DOMAINS.values(), names=list(DOMAINS))
big_table = real.value_counts().reindex(cells, fill_value=0)

results = []
for _ in range(3):
    up, down = rng.geometric(1 - np.exp(-1.0), (2, len(cells)))
    measured = big_table + up - down
    weights = project_counts(measured, total=float(measured.sum())).to_numpy()
    whole = cells.to_frame().sample(
        20_000, replace=True, weights=weights, random_state=rng
    )
    whole = whole.reset_index(drop=True)
    results.append([pair_error(whole), gaps(whole)["retake"]])
misplaced, gap = np.mean(results, axis=0)
print(f"misplaced: {misplaced:.1f}%, retake gap: {gap:.1f}")
print(f"with three more columns: {len(cells) * 10**3:,} cells")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert low < truth["retake"] < high and high - low < 4
    assert count_pair(
        real[real["retake"] == "N"], "retake", "passed", DOMAINS
    ).shape == (2, 2)
    if is_real:
        assert many["retake"] < 0.3 * truth["retake"]
        assert (
            0.8 < misplaced / mean_errors.loc[1, "tree"] < 1.25
            and gap > truth["retake"] / 2
        )

# %% [markdown]
# **5. Judge.** A vendor picks the best tree from the exact data, and measures its tables at ε = 1.
# Then, "to be safe", it deletes every synthetic row that equals a real row. Is the result private
# at ε = 1?
#
# <details><summary>Solution</summary>
#
# No, for two reasons. First, the choice of the tree is not private. When two pairs are nearly
# equal, one student can decide which is chosen, and the choice shows in the records.
#
# Second, the deletion reads the real rows again, so it is not post-processing. In a large sample,
# every likely record should appear. If one never appears, it was deleted, so it belongs to a real
# student. The step that was meant to protect the students reveals them.
#
# </details>
#
# **6. By hand.** Hours of study have the public bounds 0 and 20, and two equal bins. You named two
# tables, each with *club* (N, Y) in its rows, and measured each with ε = 0.5. The noisy table of
# hours (low, high, missing) is `[[3, 0, 1], [1, 2, 0]]`. The noisy table of *job* (N, Y) is
# `[[1, 1], [2, 3]]`. Fit them. Then draw club, hours and job, with the random numbers 0.2, 0.5 and
# 0.9. What is the total ε?
#
# <details><summary>Solution</summary>
#
# For club N, the two rows add up to 4 and 2, so the fit has 3 students. For club Y, they add up to 3
# and 5, so it has 4. The fitted rows for club N are `[2.25, 0, 0.75]` and `[1.5, 1.5]`.
#
# The share of club N is $3/7$, or 0.43, so 0.2 gives N. The share of low is $2.25/3 = 0.75$, so 0.5
# gives low. That bin runs from 0 to 10, so the student studies for 5 hours. The share of job N is
# 0.5, so 0.9 gives Y.
#
# The total is 0.5 + 0.5 = 1. The bins and the pairs were public, and the fit and the draws are
# post-processing.
#
# </details>
#
# ## References
#
# - Chow, C. K. and Liu, C. N. (1968). Approximating discrete probability distributions with dependence
#   trees. *IEEE Transactions on Information Theory*.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - McKenna, R., Miklau, G. and Sheldon, D. (2021). Winning the NIST contest: a scalable and general
#   approach to differentially private synthetic data. *Journal of Privacy and Confidentiality*. — Their
#   MST uses Gaussian noise, and reconciles the noisy tables where our tree uses each as it is.
# - Stadler, T., Oprisanu, B. and Troncoso, C. (2022). Synthetic data – anonymisation groundhog day.
#   *USENIX Security*.
# - Zhang, Z., Wang, T., Li, N., He, S. and Chen, J. (2018). CALM: consistent adaptive local marginal for
#   marginal release under local differential privacy. *CCS*.
