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
# # 19. Your gradebook
#
# After the final exam, a teacher posts each section's mean and how many students took the exam. A
# week later Hana, an invented student, takes the exam late. The teacher updates the page. Anyone
# who kept the first page can now work out Hana's grade.
#
# This chapter takes you from the file that your gradebook exports to one page that you can post
# instead. The page shows a histogram, the means, and a comparison of the sections. It also tells
# students, in English or Japanese, how they are protected.
#
# **After this chapter you will be able to:**
#
# - work out a private mean by hand when even the number of grades is secret;
# - tell, before you spend any privacy, whether your class is large enough for a report;
# - check that every row of your file is one student, or was skipped for a good reason;
# - release a report once, and keep a record of what it cost.
#
# You need chapters 1 to 5, above all [chapter 3, Composition](03_composition.ipynb). The notebook
# runs on an invented gradebook. Run it that way first. To use your own, edit the settings in steps
# 1, 3 and 4. Nothing is released until you fill in `ROSTER`, so fill that in last.
#
# > **Caution.** Uploading a gradebook to Colab hands it to a third party. The file goes to Google's
# > computers with every name and grade in it, before any noise is added. Unless your institution
# > allows that, download this notebook and run it on your own computer. There, none of the steps
# > below sends your file anywhere.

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
import html
import sys
import tempfile
import textwrap
from dataclasses import replace
from datetime import date
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import gradebook, plots, report
from dputil.budget import Ledger, format_loss
from dputil.drawing import Drawing
from IPython.display import HTML

# %% [markdown]
# ## From a file to a page
#
# The work has four steps. The first is the *plan*: what the page will show, and at what ε. The order
# matters, because the plan must not depend on the grades.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Four steps from top to bottom. The plan and the preview use only public facts. Reading the file gives secret rows. The release adds noise, is charged to a ledger, and gives the page, which alone is shared."}}
# @title Code: draw the four steps
sheet = Drawing(height=84)
planned = sheet.box(27, 9, "1. Plan\nfrom the syllabus", width=38)
previewed = sheet.box(78, 9, "2. Preview on an\ninvented class", width=36)
sheet.region(50, 44, 96, 44, "", "secret")
sheet.text(95, 26, "Only you see this", bold=True, ha="right")
rows_read = sheet.box(
    27, 36, "3. Read the file:\none row per student", "secret", width=38
)
checked = sheet.box(
    78, 36, "Check against\nthe class list", "secret", width=32
)
released = sheet.box(
    27, 56, "4. Release once:\ntables + noise", "noise", width=38
)
charged = sheet.box(78, 56, "Ledger:\nε is recorded", width=32)
posted = sheet.box(27, 77, "The page: share it", "released", width=38)
sheet.arrow(planned, previewed)
sheet.arrow(planned, rows_read)
sheet.arrow(rows_read, checked)
sheet.arrow(rows_read, released, role="secret")
sheet.arrow(released, charged)
sheet.arrow(released, posted, role="released")
plt.show()

# %% [markdown]
# **Figure 19.1.** Steps 1 and 2 never open the gradebook, so you can repeat them freely. Only the
# page leaves the dashed box.
#
# First decide who is protected. The privacy unit is **one student**, with all of their grades. The
# neighbors are **add/remove**: the page must come out about the same with or without any one
# student's row. So the size of the class is secret, and so is the number of missing grades. That
# matters, because "29 of the 30 students took the final" is news about somebody.
#
# Classmates already know that a student is in the class. They wonder what her grade is. Changing a
# grade takes two steps: remove her row, and add another. So for their question the guarantee is 2ε.
#
# ## A class of five, by hand
#
# Here are five invented students. Dana is in no section, and Eli has no grade.

# %%
five = pd.DataFrame(
    {"Section": ["A", "A", "B", None, "B"], "Final": [80, 60, 90, 50, None]},
    index=["Aiko", "Ben", "Chen", "Dana", "Eli"],
)
five

# %% [markdown]
# The four grades add up to 280, so the true mean is 70.
#
# ### The plain way, and its flaw
#
# In chapter 2 we added noise to a mean, with a scale that depended on the number of students. That
# number was public. Here it is secret, so nothing may use it without noise.
#
# The plain repair is to make two releases: a noisy sum and a noisy count. Then divide one by the
# other. This is private. But each release gets only half of ε, so each needs twice the noise.
#
# ### Points earned and points missed
#
# There is a better way (Kulesza and others, 2024). Give each student one *token*: an amount of
# exactly 1, like a coin that can be cut into pieces. The student divides it among three *cells*, which
# here means three entries of a table: *earned*, *missed* and *no grade*.
#
# - Aiko has 80 out of 100. She puts 0.8 in *earned* and 0.2 in *missed*.
# - Eli has no grade. He puts his whole token in *no grade*.

# %%
fraction = five["Final"] / 100
tokens = pd.DataFrame({"earned": fraction, "missed": 1 - fraction}).fillna(0)
tokens["no grade"] = five["Final"].isna().astype(float)
tokens.round(1)

# %% [markdown]
# Every row adds up to 1. Now add up each column, to get one small table for the class.

# %%
table = tokens.sum()
print(table.round(1).to_string())

# %% [markdown]
# *Earned* plus *missed* is 2.8 + 1.2 = 4, the number of grades. So the table holds both the sum and
# the count, and the mean is 100 × 2.8 / 4 = 70. In general, for an exam out of 100,
#
# $$\text{mean} = 100 \times \frac{\text{earned}}{\text{earned} + \text{missed}}.$$
#
# Why is this better? Remove Aiko. *Earned* falls by 0.8, and *missed* falls by 0.2. Together the
# cells change by exactly 1, and the same is true for any other student. So the whole table has
# sensitivity 1, like the histogram of [chapter 4, A grade histogram](04_grade_histogram.ipynb). Each
# cell needs Laplace noise of scale $b = 1/\varepsilon$, and we don't have to divide ε.
#
# Let us add that noise, with ε = 1.

# %%
rng = np.random.default_rng(19)
noise = rng.laplace(0, 1 / 1.0, size=3)
noisy = table + noise
pd.DataFrame({"true": table, "noise": noise, "noisy": noisy}).round(2)

# %% [markdown]
# Next we put the noisy cells into the formula. That is post-processing, so it costs no privacy. We
# also try a class 40 times as large, with the very same noise.


# %%
def mean_of(cells):
    return 100 * cells["earned"] / (cells["earned"] + cells["missed"])


print(f"5 students:   {mean_of(table + noise):.1f}")
print(f"200 students: {mean_of(40 * table + noise):.1f}")

# %% [markdown]
# The true mean is 70 in both classes. Among five students, the noise moves it by many points. Among
# 200, the same noise hardly moves it. In a very small class, the noisy *earned* plus *missed* can be
# near zero, or below it. The page then says "too noisy to show" in place of a mean.
#
# > **Quick question.** Three students have 100, 40 and no grade. What is their table? The noise is
# > +0.6 for *earned* and −0.1 for *missed*. What mean is released?
#
# <details><summary>Answer</summary>
#
# *Earned* is 1.0 + 0.4 = 1.4, *missed* is 0 + 0.6 = 0.6, and *no grade* is 1. With noise, *earned*
# is 2.0 and *missed* is 0.5. The released mean is 100 × 2.0 / 2.5 = 80. The true mean is 70.
#
# </details>
#
# ### The histogram
#
# For the histogram, a student puts her whole token in the bin of her grade, or in *no grade*. So its
# sensitivity is 1 too. The class size is secret, so we divide by the sum of the *noisy* bins. Take two
# bins, "below 60" and "60 or more". Their true counts are 1 and 3. Suppose that the noise is +0.5 and
# −0.5. The page then shows 1.5 / (1.5 + 2.5) = 37.5% below 60, where the truth is 25%.
#
# ### Sections, and pooling
#
# To compare sections, we make the same sums for each section. Students with no section get a row
# too.

# %%
groups = five["Section"].fillna("none")
by_section = tokens[["earned", "missed"]].groupby(groups).sum()
by_section = by_section.reindex(["A", "B", "none"], fill_value=0)
by_section.round(1)

# %% [markdown]
# The list of rows comes from the timetable, so even an empty section has a row. Section A's mean is
# 100 × 1.4 / 2 = 70, and section B's is 90. Eli's token goes to one *no grade* cell, which all the
# sections share and which we haven't printed. Again each student adds 1 in all, so this table also has
# sensitivity 1.
#
# Now add up the columns. They give 2.8 and 1.2, the cells of the whole class. So the sections' table
# already holds the class mean. That works only because Dana has a row: without it, the mean would
# leave her out.
#
# > **Definition: pooling.** Combining noisy tables that measure the same thing, to get a more
# > accurate estimate. It is post-processing, so it costs no privacy.
#
# So the class mean doesn't need a table of its own. Take a larger course, with sections A, B and C.
# With the row "none", its table has four rows. Suppose that we have ε = 0.15 for the class mean and
# ε = 0.5 for the sections, as we will in step 1. We can spend all 0.65 on the sections' table, and add
# up its four rows.
#
# Which way puts less noise in the class's *earned*? One Laplace draw has variance $2b^2$, which is
# $2/\varepsilon^2$. The variances of four draws add up. The square root gives the standard deviation.

# %%
alone = np.sqrt(2 / 0.15**2)
pooled = np.sqrt(4 * 2 / 0.65**2)
print("Standard deviation of the noise")
print(f"a table of its own: {alone:.1f}")
print(f"four rows added up: {pooled:.1f}")

# %% [markdown]
# The class mean gets less than half the noise. The sections gain too, since their ε rose from 0.5
# to 0.65. The total ε is the same.
#
# The library does this when the sections are few. It also pools the totals. Thanks to the *no grade*
# cell, every table holds each student's whole token, so every true table adds up to the class size.
# Suppose that two equally noisy tables add up to 196 and 204. Their average, 200, is a better guess than
# either. The library moves the cells a little, until both tables add up to it.
#
# ### The library agrees
#
# A `Plan` takes the columns, the ε, the column of grades and the column of sections. With an infinite
# ε there is no noise, so we can compare the library's results with ours. `student=` names the column
# that tells students apart, so that the library can check that each has one row.

# %%
columns = {"Final": (0, 100), "Section": ["A", "B"]}
no_noise = report.Plan(columns, np.inf, grade="Final", sections="Section")
exact = report.release(five.reset_index(), no_noise, student="index")
print(exact.means["estimate"].to_string())
print(exact.sections["estimate"].to_string())

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(table, [2.8, 1.2, 1]) and np.allclose(
        tokens.sum(axis=1), 1
    )
    assert (
        abs(mean_of(noisy) - 70) > 5
        and abs(mean_of(40 * table + noise) - 70) < 1
    )
    assert np.allclose(by_section.sum(), table[:2]) and pooled < alone / 2
    assert np.isclose(exact.means.loc["Final", "estimate"], mean_of(table))
    assert np.allclose(exact.sections["estimate"], mean_of(by_section)[:2])

# %% [markdown]
# The class mean is 70, and the sections' means are 70 and 90, as we found by hand.
#
# For a real release, use the library and not our lines. NumPy's Laplace noise can leak through its
# last digits, as [chapter 16, Auditing](16_auditing.ipynb) shows. The library uses chapter 4's
# geometric noise (Ghosh and others, 2009), and counts a mean's tokens in very small whole steps.
#
# The library also gives each result a 95% interval, by a method for ratios (Fieller, 1954). The
# report describes the class that you taught, and not a larger population. So its intervals allow for
# the noise alone, unlike those of [chapter 5, Class statistics](05_class_statistics.ipynb).
#
# ## Step 1: Plan
#
# > **Definition: schema.** The list of a table's columns, with the bounds of each numeric column and
# > the categories of each other column. It is public.
#
# Everything in the next cell is treated as public, and appears on the page. Take it from the syllabus
# and the timetable, never from the grades. The bounds are what the exam allows, not the lowest and
# highest scores. The sections are those on the timetable, even an empty one.
#
# > **Caution.** Choose columns of raw scores. A rank depends on the whole class. So does a "curved"
# > grade, which is one that was adjusted to the class's results. One student then changes other
# > students' rows too, and the noise is too small to hide that.

# %% tags=["settings"]
COLUMNS = {
    "Midterm": (0, 100),  # a tuple: lowest and highest possible
    "Final": (0, 100),
    "Section": ["A", "B", "C"],  # a list: every category
}
GRADE = "Final"  # the column for the histogram and sections
SECTIONS = "Section"  # or None, for no comparison
BINS = 5  # or edges, such as [0, 60, 70, 80, 90, 100]
EPSILON = 1.0  # for the whole report
STUDENTS = 200  # rough and public, such as the room's size

# %% [markdown]
# The plan divides ε among the three parts of the report. A report compares only one column of
# categories, and warns you if `COLUMNS` has another.

# %%
plan = report.Plan(COLUMNS, EPSILON, GRADE, SECTIONS, bins=BINS)
print(plan.budget.map(format_loss).rename(None).to_string())
print(textwrap.fill(str(plan.guarantee), 42))

# %% [markdown]
# Every student is in all three parts, so their budgets add up to the report's ε. The two exams divide
# the means' 0.3, and each gets 0.15. The comparison gets the most, because each section has only
# some of the students. When the library pools, it moves the final's 0.15 to the sections' table, as
# we did above.
#
# You can give `Plan` other weights for the three parts. For example, `split=(1, 1, 2)` gives half of ε
# to the sections. With no sections, the third weight is ignored.
#
# ## Step 2: Preview
#
# You get one release, so find out beforehand whether it will be useful. The error depends mostly on
# the plan and the class size. So an invented class of about the right size tells you what to expect. A
# preview costs no privacy, and you can try as many plans as you like.
#
# The *margin* is half the width of an interval, as a percentage of the whole range, which the library
# calls "the scale". On an exam out of 100, a margin of 5 means "within about 5 points". In the histogram, it means "within about 5% of the
# class". We call a margin useful if it is at most 10, which is
# about one letter grade. The preview gives the widest margin in each part.

# %%
margins = report.preview(plan, STUDENTS, runs=500, rng=0)
print(margins.round(1).to_string())
print(textwrap.fill(report.advice(margins), 42))

# %% [markdown]
# For 200 students, every margin is about 7. Now see what such margins look like. Drag the slider to
# change the size of the invented class.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: try the plan on invented classes of several sizes
def rehearse(students):
    invented = report.invent_class(plan, students, rng=1)
    invented = invented.reset_index()
    exact = replace(plan, epsilon=np.inf)
    truth = report.release(invented, exact, student="index")
    noisy = report.release(invented, plan, rng=students, student="index")

    figure, (top, bottom) = plt.subplots(2, figsize=(5.6, 5.8))
    top.set(
        title="Histogram",
        xlabel="range of grades",
        ylabel="% of students",
        ylim=(0, 100),
    )
    part, each = (
        ("sections", "section") if plan.sections else ("means", "column")
    )
    bottom.set(
        title="Means",
        xlabel=f"{each}, in the plan's order",
        ylabel="mean grade",
    )
    limits = (
        [plan.bounds[plan.grade]]
        if plan.sections
        else list(plan.bounds.values())
    )
    bottom.set_ylim(np.min(limits), np.max(limits))
    for ax, name in [(top, "histogram"), (bottom, part)]:
        rows = getattr(noisy, name)
        places = np.arange(1, len(rows) + 1)
        ax.bar(
            places,
            getattr(truth, name)["estimate"],
            color="#C8C8C8",
            label="truth",
        )
        ax.vlines(
            places,
            rows["low"],
            rows["high"],
            color=plots.BLUE,
            label="95% interval",
        )
        ax.plot(
            places,
            rows["estimate"],
            "o",
            color=plots.BLUE,
            label="released",
            clip_on=False,
        )
        ax.set_xticks(
            places,
            rows.index.str.replace(" to ", "–") if ax is top else places,
        )
        ax.grid(axis="x", visible=False)
    figure.legend(
        *top.get_legend_handles_labels(), loc="outside upper center", ncols=3
    )
    return figure


plots.slider(
    rehearse,
    [15, 30, 60, 150, 400, 1000],
    label="students",
    start=150,
    alt="A released histogram and means with their intervals, over the true values of an invented "
    "class. The intervals fill the scale for the smallest class and shrink as it grows.",
)

# %% [markdown]
# **Figure 19.2.** One release for an invented class, with the truth in gray. Sections 1, 2 and 3 are A,
# B and C. For the smallest class, the intervals cover most of the range. Where a dot is absent, the page
# would say "too noisy to show".
#
# ### When the class is too small
#
# One release can be lucky. The next figure uses 100 releases at each class size. It follows the
# example plan: two exams, three sections and ε = 1.

# %%
columns = {"Midterm": (0, 100), "Final": (0, 100), "Section": ["A", "B", "C"]}
example = report.Plan(columns, 1.0, grade="Final", sections="Section")

# %% tags=["hide-input"] mystnb={"image": {"alt": "The margins of the histogram, the means and the section means against class size, on logarithmic axes. All three fall in proportion to the size, and reach the useful limit of 10 at about 150 students."}}
# @title Code: preview the example plan at each size, and draw the margins
sizes = [15, 30, 60, 150, 400, 1000, 10_000]
by_size = pd.DataFrame(
    {n: report.preview(example, n, runs=100, rng=n) for n in sizes}
).T

figure, ax = plt.subplots()
for part, marker in zip(by_size, "os^", strict=True):
    ax.loglog(sizes, by_size[part], marker=marker, label=part)
plots.baseline(ax, 10, label="useful below this")
ax.set(xlabel="students", ylabel="margin (% of range)")
ax.set_xticks([30, 150, 1000, 10_000], ["30", "150", "1,000", "10,000"])
ax.set_yticks([0.1, 1, 10, 50], ["0.1", "1", "10", "50"])
ax.legend()
plt.show()

by_size.loc[[30, 150, 1000, 10_000]].round(1).rename_axis("students")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (by_size.loc[30] > 35).all() and by_size.loc[150].between(
        9, 10.5
    ).all()
    assert (
        by_size.loc[1000].between(1.2, 1.7).all()
        and (by_size.loc[10_000] < 0.2).all()
    )
    assert (
        plan != example or STUDENTS != 200 or margins.between(6.5, 7.6).all()
    )

# %% [markdown]
# **Figure 19.3.** Twice as many students give half the margin. The three parts are about equally
# accurate, and they become useful at about 150 students. The table gives the margins at four sizes.
#
# For a **class of 30**, this report says almost nothing. That is the price of hiding one student among
# so few. You can report less (exercise 2), put several classes into one report, or tell the class how
# the exam went without numbers. For a **cohort of 1,000**, the margins are about 1.5 points. A
# **MOOC** can afford a smaller ε.
#
# The preview assumes equal sections and no missing grades. A section of half the usual size has about
# twice the margin.
#
# ## Step 3: Read the file
#
# Only now do we open the gradebook. It can be a CSV file or a workbook, from Canvas, Moodle,
# Blackboard, Brightspace, Google Classroom or your own spreadsheet. Put the file in the same folder
# as this notebook, and write its name in `GRADEBOOK`. Set `STUDENT_ID` to the heading of a column that
# differs for every student. If there are no IDs, the column of names will do. Leave the other settings
# until a message asks for one.

# %% tags=["settings"]
GRADEBOOK = None  # your file, such as "grades.csv"
STUDENT_ID = "ID"  # in Moodle, try "Email address"
SHEET = None  # a workbook's sheet, such as "Fall"
ENCODING = "utf-8-sig"  # or "cp932", "cp1252", "utf-16"
DECIMAL = None  # "." or ",", if 1,250 could mean either
MISSING = []  # your words for no grade: ["absent"]
LETTERS = {}  # from the syllabus: {"A": 95, "B": 85}
SKIP = []  # rows that are not students: [42]
KEEP = []  # rows that are students after all: [17]
OUTSIDE = "stop"  # or "clip", for bonus points over the top
UNLISTED = "stop"  # or "drop", to leave out other sections

# %% [markdown]
# Without a file of yours, the next cell writes one with 200 invented students, and shows how it starts.

# %%
path = GRADEBOOK
if GRADEBOOK is None:
    path = Path(tempfile.mkdtemp()) / "invented.csv"
    gradebook.write_example_gradebook(path, students=200, rng=19)
    print(*path.read_text().splitlines()[:5], sep="\n")

# %% [markdown]
# This is how Canvas lays out a file. Rows 2 and 3 are not students. The reader keeps only the columns
# of your schema, and leaves the names and IDs behind. It also gives an account of every row. (The `**`
# passes each entry of `options` as a named argument.)

# %%
book = students = None  # forget any file that was read before
options = {"sheet": SHEET, "decimal": DECIMAL, "missing": MISSING}
options.update(letters=LETTERS, skip=SKIP, keep=KEEP)
options.update(outside=OUTSIDE, unlisted=UNLISTED)
book = gradebook.read(path, COLUMNS, STUDENT_ID, ENCODING, **options)
print(book)

# %% [markdown]
# The reader found 200 students, and `Final` under the heading `Final (4102)`. A few students have no
# grade: an empty cell, Moodle's `-` and Canvas's `EX` are missing grades, not zeros. Three rows were
# skipped, each with its reason.
#
# With your own file, a line may start with "Note". It says what the reader did, such as clipping a
# grade. Your spreadsheet has the same row numbers, so you can look at each row that it names.
#
# Why does every row matter? Suppose that a row of averages is read as a student. Removing Hana then
# changes two rows: her own, and the averages. The tables can change by more than 1, but the noise
# hides only a change of 1. So the ε on the page would be false.
#
# The reader skips a row whose label is a known one, such as "Average". If a row only looks like
# totals, the reader stops and asks you. It never drops a row because of its numbers.
#
# > **Quick question.** Why not simply drop every row whose grade equals the mean of the others?
#
# <details><summary>Answer</summary>
#
# A real student can score exactly the mean. Whether Ben is dropped would then depend on Hana's grade.
# Adding Hana could change the tables by her token and by Ben's, which is again more than 1.
#
# </details>
#
# If the reader stops, nothing has been spent. The end of the error message says where and why. It writes
# a setting's name in small letters, so `sheet=` means `SHEET`.
#
# | The message says | What to do |
# | --- | --- |
# | no column is named … | Copy a name that it lists into `COLUMNS` or `STUDENT_ID`. If the file has no sections, take them out of `COLUMNS` and set `SECTIONS = None`. |
# | the sheets … all have these columns | Put one sheet's name in `SHEET`. |
# | … may be totals | Look at each row that it names. Put the row's number in `SKIP` or in `KEEP`. |
# | … a letter grade | Give each letter's points in `LETTERS`. |
# | … not a number | Correct the cell. Add a word to `MISSING` only if it means "no grade". |
# | … outside the bounds | Check the scale in `COLUMNS`. Put a code for "no grade", such as −99, in `MISSING`. For bonus points, set `OUTSIDE = "clip"`. |
# | … not in the public list | Correct the cell, or empty it. `UNLISTED = "drop"` leaves those students out. |
# | … appears twice | Merge the rows. Two rows would double that student's ε. |
# | … can't be read with encoding | Set `ENCODING`, or save the file as "CSV UTF-8". |
#
# > **Caution.** Never copy a section's name from the file into `COLUMNS` unless the public timetable
# > lists it. Suppose that one student is filed under "Resit (misconduct)". That name on the page tells
# > everyone that such a student exists, and no noise can hide it.
#
# ### Confirm the count
#
# The reader can't recognize every odd row, so you make the last check. Count the students on your class
# list, and enter that number. Don't copy it from the output above. A student who has withdrawn counts if
# her row is still in the file. With your own file, the notebook stops here until the two counts agree.
#
# > **Caution.** Once the counts agree, *Run all* goes on and spends ε. So first read the preview, and
# > fill in the settings of step 4.

# %% tags=["settings"]
ROSTER = None  # the number on your class list, such as 118

# %%
book.confirm(200 if GRADEBOOK is None else ROSTER)
students = book.identified  # a row number stands for each checked ID
print(f"Confirmed: {len(students)} students")

# %% [markdown]
# These counts are exact, and the account quotes the skipped rows. So **share the page, and never this
# notebook**.
#
# ## Step 4: Release, once
#
# Each group of students has one ledger, as in chapter 3. `CLASS` names that ledger, and `REPORT` names
# this release in it. `BUDGET` is the most that all releases about these students may ever spend. It
# must be at least `EPSILON`, and it is fixed when the ledger is started. Our 1.5 leaves 0.5 for a
# later, smaller report.
#
# The ledger must last as long as the grades do. Make a folder for it yourself, once, and write its
# full path in `FOLDER`. (`~` means your home folder.) Colab deletes its own files. There, connect your
# Drive, and use a path such as `"/content/drive/MyDrive/reports"`.
#
# Only you know whether these students already have a ledger. If they don't, write **today's date** in
# `FIRST_REPORT`. It is a date so that it stops working tomorrow. A forgotten "yes" would give these
# students a fresh budget on the day that their ledger goes missing.

# %% tags=["settings"]
CLASS = "Biology 2025"  # other students: another name
REPORT = "After the final"  # a new name spends ε again
BUDGET = 1.5  # for all releases about these students
FOLDER = "~/reports"  # keep it, and back it up
FIRST_REPORT = None  # or today's date, such as "2025-07-31"
TITLE = "Class report"
LANGUAGE = "en"  # or "ja", for Japanese

# %% [markdown]
# We check the settings before anything is spent. `CLASS` and `REPORT` become the name of a file.

# %%
ledger = result = text = None  # forget any earlier report
name = f"{CLASS} - {REPORT} ({LANGUAGE}).html"
if EPSILON > BUDGET:
    raise ValueError("EPSILON is above BUDGET. Lower EPSILON.")
if set(name) & set('/\\:*?"<>|') or len(name.encode()) > 200:
    raise ValueError("CLASS and REPORT must be short, with no / or :")
if LANGUAGE not in ("en", "ja"):
    raise ValueError('LANGUAGE must be "en" or "ja"')

# %% [markdown]
# The invented class is only a *rehearsal*, so it uses a temporary folder. Your own class needs the
# lasting one.

# %%
folder = Path(FOLDER).expanduser()
if GRADEBOOK is None:
    folder = Path(tempfile.mkdtemp())
elif not (folder.is_absolute() and folder.is_dir()):
    raise ValueError("FOLDER must be a folder's full path. Was it moved?")
elif "google.colab" in sys.modules and "MyDrive" not in folder.parts:
    raise ValueError("Colab will delete FOLDER. Choose one in your Drive.")

# %% [markdown]
# A ledger is started once. For a later report on your class, the next cell does nothing.

# %%
file, today = folder / f"{CLASS}.json", str(date.today())
if GRADEBOOK is None:
    Ledger.start(file, BUDGET, rehearsal=True)
elif today == FIRST_REPORT:
    Ledger.start(file, BUDGET)
elif FIRST_REPORT is not None:
    raise ValueError(f"FIRST_REPORT is neither None nor today, '{today}'")

# %% [markdown]
# Every report then opens the ledger. If you have already published a private report on your students
# without a ledger, enter it once with `ledger.record`, as chapter 3 shows.

# %%
ledger = Ledger(file, BUDGET)
print("A rehearsal" if ledger.rehearsal else ledger.path)
print(f"Spent so far: ε = {format_loss(ledger.spent.epsilon)}")

# %% [markdown]
# Now we release. Elsewhere in this book the noise has a seed, so that the text can be tested. Here we
# pass nothing: no seed and no generator. Anyone who had either could subtract the noise. So your page
# will differ from ours.

# %% tags=["nbval-ignore-output"]
result = report.release_once(
    students, plan, ledger, REPORT, student=STUDENT_ID
)
print(f"{CLASS}: released on {result.date}")
print(f"Left: ε = {format_loss(ledger.remaining.epsilon, limit=True)}")

# %% [markdown]
# `release_once` charged the ledger, drew the noise, and saved the noisy results inside the ledger. It
# refuses a name that is already there. So if you press *Run all* again with your own file, the notebook
# stops, and spends nothing.
#
# The last step turns the results into a page. That is post-processing, so it is free.

# %%
page = folder / name
text = report.to_html(result, TITLE, language=LANGUAGE)
page.write_text(text, encoding="utf-8")
print(page.name if GRADEBOOK is None else page)

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: show the page here
style = "width: 100%; height: 80vh; min-height: 600px; border: 1px solid #999"
HTML(
    f'<div><iframe title="The report" style="{style}" srcdoc="{html.escape(text)}"></iframe></div>'
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        not result.guarantee.seeded
        and str(result.date) in text
        and "<script" not in text
    )
    if GRADEBOOK is None:
        assert len(book.skipped) == 3 and 0 < students[GRADE].isna().sum() < 20
        assert ledger.spent.epsilon == EPSILON and ledger.rehearsal
    assert result.guarantee.unit == "student"

# %% [markdown]
# The frame above shows the page. For the invented class, it is marked as a rehearsal.
# Each line has a noisy result, with its 95% interval in parentheses.
# Where two sections' intervals overlap, the page doesn't say which mean is higher.
#
# That one file, in `FOLDER`, is what you share. It holds no student's row and no count, only noisy shares
# and means. It shows its date, and what these students have spent in all. If someone must approve the
# release, show them its last section. It answers the questions in the guidelines of NIST, the standards
# institute of the United States (Near and others, 2025).
#
# Keep the rest of the folder, but don't share it.
#
# ### The same report again
#
# You may lose the page, or want it in Japanese too. The ledger holds the results, so that costs nothing,
# and needs no gradebook. Run the set-up cell, and then these lines in a new cell, with your own names.
# They also help if the notebook stopped after the release, before it wrote the page.
#
# ```python
# from dputil import report
# from dputil.budget import Ledger
#
# ledger = Ledger("~/reports/Biology 2025.json")
# earlier = report.saved(ledger, "After the final")
# page = ledger.path.with_name("again.html")
# report.write_report(earlier, page, language="ja")
# ```
#
# ### The next report
#
# The ledger doesn't know who the students are. You tell it, with the two names.
#
# | You want | Change | It costs |
# | --- | --- | --- |
# | A second report on the same students | `REPORT`, and set `FIRST_REPORT = None` | ε again, if `BUDGET` allows |
# | A report on other students | `CLASS`, `FIRST_REPORT`, `ROSTER` and the settings of step 3 | ε, in their own ledger |
#
# If step 4 stops with one of these messages, nothing has been spent.
#
# | The message says | What to do |
# | --- | --- |
# | … exists already | This `CLASS` has a ledger. For the same students, set `FIRST_REPORT = None`. For others, change `CLASS`. |
# | FIRST_REPORT is neither … | If these students have had a report, set it to `None`. Don't move the date forward. |
# | … was released on … | This `REPORT` is used. Open it as above, or change a name as the last table says. |
# | there is no ledger at … | Check `FOLDER` and `CLASS`, or restore the folder from your backup. Set `FIRST_REPORT` only if these students never had a report. |
# | … a ledger of this name was used here | This `CLASS` had a ledger, which was moved or deleted. Put it back, and set `FIRST_REPORT = None`. For other students, change `CLASS`. |
#
# If a ledger is lost for good, the ε that it recorded is still spent. Start another with `Ledger.start`,
# under a new name, and set `CLASS` to that name. Enter each earlier page's ε with `ledger.record` before
# you release anything more.
#
# Never give the same students a new `CLASS` to get more budget. That only hides their true total. A
# student who is in two classes is charged in two ledgers, and her true total is their sum.
#
# ### The mistake people make: releasing again
#
# A bar looks wrong, so the teacher draws new noise until it looks right. She posts only the last page.
# But that page was chosen for being close to the truth, so the guarantee on it is false. Post the first
# draw, or nothing. Make that choice from the preview, and not by comparing the page with the grades.
#
# Keep the exact figures to yourself, too. If your course site already shows students the true mean, this
# page can't take that back.
#
# > **Quick question.** Hana takes the exam late, and you add her grade to the file. You press *Run
# > all*, and the notebook stops. Why doesn't it notice the change, and release again?
#
# <details><summary>Answer</summary>
#
# A new page would itself tell everyone that a grade had changed, and no noise hides that. Classmates
# who know that only Hana missed the exam would learn that she has now taken it. So the choice to
# release must never depend on the grades. Announce the report's date in advance, and choose a date
# after the last late exam.
#
# </details>
#
# ## Summary
#
# - Fix the schema and the budget from public facts, before you open the file.
# - Under add/remove, no true count may be shown or divided by. Each student divides one token among a
#   table's cells, so each table has sensitivity 1.
# - Pooling the noisy tables makes the results more accurate, and costs no privacy.
# - Preview on invented data. It is free, and it tells you when a class is too small.
# - Every row that is read must be one student. Check the account against your class list.
# - Release once, with no seed and no generator. Keep the ledger, and share only the page.
#
# ## Exercises
#
# These use invented classes, and spend nothing.
#
# **1. Predict.** The `example` plan has two exams and three sections. You add eight quizzes to it,
# which makes ten means in place of two. What happens to each of the three margins, for 1,000 students?
#
# <details><summary>Solution</summary>
#
# Ten means now divide the 0.3 that two did. Each gets 0.03 in place of 0.15, so the widest margin of
# the means is about five times as large. The histogram keeps its budget, and about the same margin.
#
# The sections' table had 0.5 + 0.15 = 0.65, and now has 0.5 + 0.03 = 0.53. So its margin grows by a
# factor of about 0.65 / 0.53, which is 1.2.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
quizzes = {f"Quiz {number}": (0, 10) for number in range(1, 9)}
longer = report.Plan({**columns, **quizzes}, 1.0, "Final", "Section")
before = report.preview(example, 1000, rng=1)
ratio = report.preview(longer, 1000, rng=1) / before
ratio.round(1).to_frame("times as large")

# %% [markdown]
# **2. Code.** You teach one class of 50. Find a plan with ε = 1 whose margins are all useful.
#
# <details><summary>Solution</summary>
#
# Ask for less, so that each table gets more of ε. Report one exam, with no comparison of sections. Use
# two bins, below and above the passing score. Give the histogram and the mean equal weights.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
modest = report.Plan(
    {"Final": (0, 100)}, 1.0, "Final", bins=[0, 60, 100], split=(1, 1, 1)
)
modest_margins = report.preview(modest, 50, runs=400, rng=2)
modest_margins.round(1).to_frame()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(ratio, [1, 5, 0.65 / 0.53], rtol=0.1)
    assert (modest_margins < 10).all()

# %% [markdown]
# **3. Judge.** A colleague finds percentages vague. She wants to add "Section B: 31 enrolled, 30
# graded" under your figure, since "it's only a count". What do you tell her?
#
# <details><summary>Solution</summary>
#
# The line has no noise, so the page would not be differentially private for any ε. The harm is real,
# too. Everyone now knows that exactly one student has no grade, and classmates who talk to each other
# can find out who. If the line later reads "31 graded", they know that she took the exam late.
#
# The enrollment alone is harmless if the timetable already publishes it. But the number graded comes
# from the gradebook.
#
# </details>
#
# **4. Judge.** The page says that section C has a higher mean than section A. Your dean asks whether
# C's teacher is better. What does the page let you say?
#
# <details><summary>Solution</summary>
#
# Only that, for these students, the gap is too large to be the noise. Whether other students would show
# the same gap is a question about sampling, for the tests of chapter 5. Give those tests the same
# ledger. Even they can't say why there is a gap, since students choose their sections.
#
# </details>
#
# ## References
#
# - Fieller, E. C. (1954). Some problems in interval estimation. *Journal of the Royal Statistical
#   Society, Series B*.
# - Ghosh, A., Roughgarden, T. and Sundararajan, M. (2009). Universally utility-maximizing privacy
#   mechanisms. *STOC*.
# - Kulesza, A., Suresh, A. T. and Wang, Y. (2024). Mean estimation in the add-remove model of
#   differential privacy. *ICML*.
# - Near, J. P., Darais, D., Lefkovitz, N. and Howarth, G. S. (2025). Guidelines for evaluating
#   differential privacy guarantees. NIST Special Publication 800-226.
