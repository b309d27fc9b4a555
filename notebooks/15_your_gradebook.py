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
# # 15. Your gradebook
#
# Priya, an invented student, panicked in her biology exam and walked out after twenty minutes, in
# front of everyone. A week later her teacher posted the summary that the gradebook offers: mean 71,
# highest 98, lowest 12. Nobody had to ask whose 12 it was. The teacher has posted nothing since,
# although her students still want to know how the class did.
#
# In this last lesson you are that teacher. The notebook runs on an invented gradebook, and when you
# edit its settings it runs on yours. **How do you get from a real gradebook to a page that helps the
# class and protects Priya?**
#
# *About 90 minutes, with the exercises. You need [lesson 2](02_laplace.ipynb),
# [lesson 3](03_grade_histogram.ipynb), [lesson 4](04_composition.ipynb) and
# [lesson 5](05_class_statistics.ipynb). Homework:
# [assignment 7](../book/assignments.md#assignment-7).*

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
from contextlib import chdir
from dataclasses import replace
from datetime import date
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import gradebook, labs, plots, report
from dputil.budget import Ledger, format_loss
from dputil.command.main import main
from dputil.drawing import Drawing
from IPython.display import HTML

# %% [markdown]
# ## Decide first, and look last
#
# Our page will show a histogram, each exam's mean, and the mean of each section. Noise protects
# those numbers, but it doesn't protect your *decisions*. If you add a bin for "below 20" because you
# saw Priya's 12, the bin itself gives her away. So we make every decision before we open the file.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Four steps. Planning and choosing epsilon use only public facts. Reading the file gives secret rows. The release adds noise, is charged to a ledger, and gives the page, which alone is shared."}}
# @title Code: draw the four steps
sheet = Drawing(height=84)
planned = sheet.box(25, 9, "1. Plan, from\nthe syllabus", width=36)
chosen = sheet.box(73, 9, "2. Choose ε, on\ninvented classes", width=42)
sheet.region(50, 44, 96, 44, "Only you see this", "secret")
read = sheet.box(73, 36, "3. Read the file:\none row per student", "secret")
noisy = sheet.box(73, 56, "4. Release once:\ntables + noise", "noise")
charged = sheet.box(23, 56, "Ledger:\nε is recorded", width=32)
posted = sheet.box(73, 77, "The page: share it", "released")
sheet.arrow(planned, chosen)
sheet.arrow(chosen, read)
sheet.arrow(read, noisy, role="secret")
sheet.arrow(noisy, charged)
sheet.arrow(noisy, posted, role="released")
plt.show()

# %% [markdown]
# **Figure 15.1.** Steps 1 and 2 never open the gradebook, so you can repeat them freely. Only the
# page leaves the dashed box.
#
# The privacy unit is one student with all her grades, and neighbors add or remove her. Even the
# number of grades is therefore secret, as it should be: "29 of 30 took the final" is news about
# somebody.
#
# Every part of the page comes from a table to which each student adds exactly 1, so that its
# sensitivity is 1. In the histogram she adds it to one bin. For a mean she *divides* it between points
# earned and points missed (Kulesza and others, 2024), so that Priya's 12 out of 100 becomes 0.12 and
# 0.88. Eli has no grade, which is not the same as a zero, so his 1 goes to a third cell.

# %%
grades = pd.Series({"Aiko": 80, "Ben": 68, "Chen": 90, "Priya": 12})
five = pd.DataFrame({"earned": grades / 100, "missed": 1 - grades / 100})
five["no grade"] = 0.0
five.loc["Eli"] = [0, 0, 1]
five.loc["total"] = five.sum()
five

# %% [markdown]
# The mean is $100 \times 2.5/(2.5 + 1.5)$, or 62.5. Lesson 5 had to divide ε between a sum and a count,
# but this one table holds both. We add noise to its totals and then use the same formula, which is
# post-processing. Suppose that the noise is +1 for *earned* and −1 for *missed*, a usual size when a
# table gets ε = 1. We try it on this class, and on one that is 40 times as large.

# %%
for copies in [1, 40]:
    earned, missed, _ = copies * five.loc["total"] + [1, -1, 0]
    mean = 100 * earned / (earned + missed)
    print(f"{5 * copies} students: mean {mean:.1f}")

# %% [markdown]
# The same noise moves the small class's mean by 25 points, and the large one's by less than 1. To
# compare sections, we keep such totals for each one, so the smallest section will matter most.
#
# > **Theorem: the class report.** Suppose that the plan is public, and that each student has one row,
# > which depends on her alone and adds at most 1 in all to each table. If each table gets noise for
# > sensitivity 1 and its own share of ε, the whole page is ε-differentially private for adding or
# > removing a student.
#
# The reason is that removing a student changes a table's cells by 1 in total, as in lesson 3, and the
# shares add up to ε by lesson 4's sequential composition. `dputil`'s
# [`report`](../book/api/report.md) does this part, with whole-number noise. The theorem's conditions
# are your part.
#
# ## Step 1: Plan
#
# > **Definition: schema.** The public list of a table's columns, with the bounds of each numeric
# > column and the categories of each other column.
#
# Take the schema from the syllabus and the timetable. The bounds are what the exam allows, and the
# sections are those on the timetable, even an empty one. Never copy a name from the file: a section
# called "Resit (misconduct)" tells everyone that such a student exists, whatever the noise.

# %% tags=["settings"]
COLUMNS = {
    "Midterm": (0, 100),  # a tuple: lowest and highest possible
    "Final": (0, 100),
    "Section": ["A", "B", "C"],  # a list: every category
}
GRADE = "Final"  # the column for the histogram and sections
SECTIONS = "Section"  # or None, for no comparison
BINS = 5  # or edges, such as [0, 60, 70, 80, 90, 100]
STUDENTS = 200  # rough and public, such as the room's size

# %% [markdown]
# > **Caution.** Choose columns of raw scores. A rank, or a grade that was adjusted to the class's
# > results, depends on the other students. One student then changes many rows, and the noise is too
# > small to hide her.
#
# ## Step 2: Choose ε
#
# No formula gives the right ε, but two arguments narrow it down. The harm that you can accept sets
# the largest value, and the accuracy that you need sets the smallest.
#
# **Start from the harm.** Name a secret and an attacker. A classmate knows every other grade, and
# sees a 10% chance that Priya scored below 20. You might decide that your releases must never take
# him above 50%. His odds may then grow from 1/9 to 1, which is a factor of 9.
#
# He already knows that she is in the class, so his two worlds are two steps apart: remove her row,
# and add a different one. His odds can therefore grow by $e^{2\varepsilon}$, and we need
# $e^{2\varepsilon} \le 9$.

# %%
before, after = 0.10, 0.50
factor = (after / (1 - after)) / (before / (1 - before))
largest = np.log(factor) / 2
print("ε may be at most", format_loss(largest, 2, limit=True))

# %% [markdown]
# This limit is for *all* releases about these students together, so it sets their budget, which we
# round down to 1. The 10% and the 50% are judgments. Make them with whoever is responsible for the
# records, and be stricter for a more harmful secret. We try spending the whole budget on this report.

# %% tags=["settings"]
BUDGET = 1.0  # for all releases about these students, ever
EPSILON = 1.0  # for this report

# %%
plan = report.Plan(COLUMNS, EPSILON, GRADE, SECTIONS, bins=BINS)
print(plan.budget.map(format_loss).rename(None).to_string())

# %% [markdown]
# The plan divides ε among its three parts, and the two exams share the part for means. The sections
# get the most, because each has only some of the students.
#
# **Then check the accuracy.** We call the page useful if every 95% margin is at most 10% of the
# scale: 10 points for a mean, which is about one letter grade, or 10% of the class for a bar. The
# margins depend mostly on the plan and the class size, so `preview` can measure them on an invented
# class, at no cost in privacy.

# %%
margins = report.preview(plan, STUDENTS, runs=500, rng=0)
print(margins.round(1).to_string())
print(textwrap.fill(report.advice(margins), 42))

# %% [markdown]
# For 200 students, every margin is about 7. Would a smaller ε do? And would any ε do for a class of
# 30? The figure puts both arguments together.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The widest margin of the report against epsilon, for 30, 200 and 1,000 students. A dashed line marks a margin of 10, and epsilon above 1.09 is shaded as too harmful. The curve for 200 students falls below the line just before the shaded region. The curve for 30 never does."}}
# @title Code: preview the plan at several sizes and values of ε
widest = pd.DataFrame(index=[0.1, 0.25, 0.5, 0.75, 1, 1.5, 2])
fig, ax = plt.subplots(figsize=(5.6, 4.2))
for size, marker in zip(sorted({30, STUDENTS, 1000}), "os^", strict=False):
    widest[size] = [
        report.preview(replace(plan, epsilon=epsilon), size, rng=0).max()
        for epsilon in widest.index
    ]
    ax.plot(widest[size], marker=marker, label=f"{size:,} students")
plots.baseline(ax, 10, "useful below this")
ax.axvspan(largest, 2.1, color=plots.RED, alpha=0.08)
ax.text(1.6, 53, "too much harm", ha="center")
ax.set(xlabel="ε", ylabel="Widest margin (% of scale)")
ax.set(xlim=(0, 2.1), ylim=(0, 59))
fig.legend(loc="outside upper center", ncols=2, columnspacing=1)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(five.loc["total"], [2.5, 1.5, 1])
    assert 0 < mean - 62.5 < 1 and 1.09 < largest < 1.10
    usual = {"Midterm": (0, 100), "Final": (0, 100), "Section": list("ABC")}
    if STUDENTS == 200 and plan == report.Plan(usual, 1, "Final", "Section"):
        assert margins.between(6.5, 7.6).all() and (widest[30] > 20).all()
        assert abs(widest.loc[0.75, 200] - 10) < 1
        assert widest.loc[0.25, 1000] < 10 < widest.loc[0.5, 200]

# %% [markdown]
# **Figure 15.2.** A good ε lies left of the red region, where the curve is below the dashed line.
# Each point is a median over 100 releases. A margin of 50 means an interval from 0 to 100.
#
# For 200 students the two arguments leave a narrow range, from about 0.75 to 1.09. We keep ε = 1,
# because missing grades and unequal sections will widen the real margins. A course of 1,000 needs only
# 0.25, and should save the rest.
#
# For 30 students no ε satisfies both. Then change the question, and leave the limit alone: report
# less, combine several classes, or publish no numbers. A huge ε would let you call the page private
# while it protects almost nobody. Move the slider down to 30 to see what such a class would get.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw a typical histogram for each class size
def draw(size):
    invented = report.invent_class(plan, size, rng=1).reset_index()
    exact = replace(plan, epsilon=np.inf)
    truth = report.release(invented, exact, student="index").histogram
    runs = [
        report.release(invented, plan, rng=seed, student="index").histogram
        for seed in range(21)
    ]
    errors = [
        (run - truth)["estimate"].abs().fillna(100).mean() for run in runs
    ]
    shown = runs[np.argsort(errors, kind="stable")[10]]
    places = np.arange(len(shown))
    fig, ax = plt.subplots()
    ax.bar(places, truth["estimate"], color="#C8C8C8", label="true")
    blue = {"color": plots.BLUE, "clip_on": False}
    ax.plot(places, shown["estimate"], "o", label="released", **blue)
    ax.vlines(places, shown["low"], shown["high"], label="interval", **blue)
    ax.set_xticks(places, shown.index.str.replace(" to ", "–"))
    ax.set(xlabel="Grade", ylabel="Students (%)", ylim=(0, 100))
    ax.grid(axis="x", visible=False)
    fig.legend(loc="outside upper center", ncols=3)
    return fig


plots.slider(
    draw,
    [30, 60, 100, 200, 1000],
    label="students",
    start=200,
    alt="A released histogram with its intervals, over the true bars of an invented class. The intervals cover most of the scale for 30 students, and shrink as the class grows.",
)

# %% [markdown]
# **Figure 15.3.** The histogram of an invented class, with 95% intervals. Each frame shows the release
# of median error among 21.
#
# Reporting less can rescue a class of 50. This plan keeps just the final's mean and two bars, failed
# and passed, and its `split` gives them equal shares of ε.

# %%
only_final = {"Final": (0, 100)}
modest = report.Plan(
    only_final, 1.0, "Final", bins=[0, 60, 100], split=(1, 1, 1)
)
modest_margins = report.preview(modest, 50, runs=400, rng=2)
print(modest_margins.round(1).to_string())

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (modest_margins < 10).all()

# %% [markdown]
# Both margins are below 10, with a quarter of our students.

# %% [markdown] question="page-that-looks-right"
# > **Quick question.** A teacher makes five private pages from her real gradebook, each with ε = 1. She posts only the one that is closest to the true grades. Does it have ε = 1?
# >
# > - (a) Yes: choosing is post-processing.
# > - (b) No: five pages share it, so it has ε = 0.2.
# > - (c) No: her choice used the true grades.
# > - (d) Yes: nobody sees the other four.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. Her ε of 1 doesn't cover that choice, and it removes much of the noise. Decide from a preview on invented students, and post the first draw.
#
# - Not (a). Post-processing may use only the noisy pages. She compared them with the truth.
# - Not (b). More draws never make a release safer.
# - Not (d). Readers don't see them, but they do see a page that was picked for having little noise.
#
# </details>

# %% [markdown]
# ## When to use an audited library
#
# One decision remains, which is whose code to trust. `dputil` is written for teaching, and no outside
# expert has examined it. The makers of diffprivlib also say that it is for research and education. The
# US standards institute, NIST, advises well-tested libraries over your own code (Near and others,
# 2025). Move to an *audited* one, whose code outside experts have reviewed, if:
#
# - a leak would seriously harm a student, as with health, discipline or family income;
# - the release is official, or a legal decision rests on its guarantee;
# - it runs again and again, with nobody checking each result; or
# - people whom you don't trust can send queries, and watch the errors and running times.
#
# Three to consider are OpenDP, Tumult Analytics and Google's library. We have not checked any audit of
# them, so ask who reviewed the version that you will run. No library can choose your ε for you, or give you
# permission to use the records, which is the subject of
# [elective 29, Law and policy](29_law_and_policy.ipynb).
#
# ## Step 3: Read the file
#
# > **Caution.** Uploading a gradebook to Colab hands every name and grade to Google, before any noise
# > is added. Unless your institution allows that, run this notebook on your own computer. Afterward it
# > holds exact counts, so share only the page, and never the notebook.
#
# Put your CSV file or workbook beside the notebook, and set the first two lines below. Leave the
# others until an error asks for one. [Reading a gradebook](../book/api/gradebook.md) explains each
# message.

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
# Without a file of yours, we invent one, laid out as the course system Canvas would export it.

# %%
path = GRADEBOOK
if GRADEBOOK is None:
    path = Path(tempfile.mkdtemp()) / "invented.csv"
    gradebook.write_example_gradebook(path, students=200, rng=15)

# %%
book = students = None  # forget any file that was read before
options = {"sheet": SHEET, "decimal": DECIMAL, "missing": MISSING}
options.update(letters=LETTERS, skip=SKIP, keep=KEEP)
options.update(outside=OUTSIDE, unlisted=UNLISTED)
book = gradebook.read(path, COLUMNS, STUDENT_ID, ENCODING, **options)
print(book)

# %% [markdown]
# Three rows of this file are not students, and such rows can break the theorem. If a row of averages
# were read as a student, removing Priya would change two rows, hers and the averages, while the noise
# hides only one.
#
# No program recognizes every odd row, so you make the last check. Count the students on your class
# list, including any who withdrew but are still in the file, and don't copy the number above. With
# your own file, the notebook stops here until the counts agree. **Fill in `ROSTER` last**, after the
# settings of step 4, because *Run all* then goes on and spends ε.

# %% tags=["settings"]
ROSTER = None  # the number on your class list, such as 118

# %%
book.confirm(200 if GRADEBOOK is None else ROSTER)
students = book.identified  # grades and row numbers, with no names
print(f"Confirmed: {len(students)} students")

# %% [markdown] question="row-of-averages"
# > **Quick question.** A gradebook may hold a row of class averages. Why not find it automatically, by dropping any row whose grade equals the mean of the others?
# >
# > - (a) A dropped row must be paid for with some of the ε.
# > - (b) The row is harmless, since an average is nobody's grade.
# > - (c) The noise would hide which row equals the mean.
# > - (d) One student could decide whether another is dropped.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. A real student can score exactly the mean. Adding Priya could then change a table by her 1 and by his too, which is more than the noise hides.
#
# - Not (a). Dropping is free if the rule looks at that row alone. This rule looks at all the others.
# - Not (b). It depends on every student. Left in, it lets one student change two rows.
# - Not (c). The rows are exact. Noise is added later, to the tables.
#
# </details>

# %% [markdown]
# ## Step 4: Release, once
#
# The ledger of lesson 4 holds these students' budget, so it must last as long as their grades do.
# Make a folder for it, and write its full path in `FOLDER`. In Colab, choose one in your Drive.
#
# Only you know whether these students already have a ledger. If they don't, write today's date in
# `FIRST_REPORT`, and set it back to `None` afterward. We ask for a date because it stops working
# tomorrow, while a forgotten "yes" could start a fresh budget whenever the ledger went missing.

# %% tags=["settings"]
CLASS = "Biology 2025"  # other students: another name
REPORT = "After the final"  # a new name spends ε again
FOLDER = "~/reports"  # keep it, and back it up
FIRST_REPORT = None  # or today's date, such as "2025-07-31"
TITLE = "Class report"
LANGUAGE = "en"  # or "ja", for Japanese

# %% [markdown]
# The invented class is only a rehearsal, so it gets a temporary folder. The folded cell then stops at
# any mistake in these settings, while nothing has been spent.

# %%
ledger = result = text = None  # forget any earlier report
name = f"{CLASS} - {REPORT} ({LANGUAGE}).html"
folder = Path(FOLDER).expanduser()
if GRADEBOOK is None:
    folder = Path(tempfile.mkdtemp())

# %% tags=["hide-input"]
# @title Code: stop at a mistake in the settings
if EPSILON > BUDGET:
    raise ValueError("EPSILON is above BUDGET. Lower EPSILON.")
if set(name) & set('/\\:*?"<>|') or len(name.encode()) > 200:
    raise ValueError("CLASS and REPORT must be short, with no / or :")
if LANGUAGE not in ("en", "ja"):
    raise ValueError('LANGUAGE must be "en" or "ja"')
if not (folder.is_absolute() and folder.is_dir()):
    raise ValueError("FOLDER must be a folder's full path. Was it moved?")
in_colab = "google.colab" in sys.modules
if GRADEBOOK is not None and in_colab and "MyDrive" not in folder.parts:
    raise ValueError("Colab will delete FOLDER. Choose one in your Drive.")

# %% [markdown]
# A first report starts the ledger, which fixes `BUDGET` for good.

# %%
file, today = folder / f"{CLASS}.json", str(date.today())
if GRADEBOOK is None:
    Ledger.start(file, BUDGET, rehearsal=True)
elif today == FIRST_REPORT:
    Ledger.start(file, BUDGET)
elif FIRST_REPORT is not None:
    raise ValueError(f"FIRST_REPORT is neither None nor today, '{today}'")

# %% [markdown]
# Now we open the ledger and release. This call has no seed, so nobody can predict its noise, and your
# page will differ from ours.

# %% tags=["nbval-ignore-output"]
ledger = Ledger(file, BUDGET)
result = report.release_once(
    students, plan, ledger, REPORT, student=STUDENT_ID
)
print(f"Left: ε = {format_loss(ledger.remaining.epsilon, limit=True)}")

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
    assert not result.guarantee.seeded and result.guarantee.unit == "student"
    assert str(result.date) in text and "<script" not in text
    if GRADEBOOK is None:
        assert len(book.skipped) == 3
        assert ledger.spent.epsilon == EPSILON and ledger.rehearsal

# %% [markdown]
# ## The page that you post
#
# That one file is your release. It tells the class how the exam went, gives every number an interval
# for its noise, and explains the promise to students. It has no lowest score and no exact count.
# Priya's classmates may still suspect a very low score, because they saw her leave, but her record
# can't confirm it: odds of 1/9 grow by at most $e^2$, so a belief of 10% stays below 46%. That holds
# only if you keep the exact figures to yourself, so turn off the summary that your course site shows
# to students.
#
# Go through [Before you publish](../book/before-you-publish.md), and post the page on a date that you
# announced in advance. If you press *Run all* again with your own file, the notebook stops, because
# the ledger knows this report's name. It also keeps the noisy results, so a lost page or a Japanese
# copy costs nothing:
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
# ## The same tables every year
#
# An office that publishes every year can write its decisions in a short file, which a colleague reads
# before anyone opens the grades. This `plan.toml` asks for the midterm's mean, and for the final's mean
# in each section. In a terminal, the `dputil` command does the rest.

# %% tags=["settings"]
PLAN = """
title = "Biology"
student = "ID"
epsilon = 1.0
tables = [["Midterm"], ["Section", "Final"]]

[columns]
Midterm = { bounds = [0, 100] }
Final = { bounds = [0, 100] }
Section = ["A", "B", "C"]
"""
COMMANDS = """
dputil ledger start class.json --epsilon 1 --rehearsal
dputil release plan.toml grades.csv --ledger class.json --output 2027
"""

# %% tags=["hide-input"]
# @title Code: run the commands on an invented class
exams = {"Midterm": (0, 100), "Final": (0, 100), "Section": ["A", "B", "C"]}
practice = report.Plan(exams, 1.0, "Final", "Section")
office = Path(tempfile.mkdtemp())
with chdir(office):
    report.invent_class(practice, 200, 0).to_csv(
        "grades.csv", index_label="ID"
    )
    Path("plan.toml").write_text(PLAN, encoding="utf-8")
    for line in COMMANDS.strip().splitlines():
        main(line.split()[1:])

# %% tags=["remove-cell"]
# @title Check
with claims():
    from contextlib import redirect_stdout

    published = (office / "2027" / "index.html").read_bytes()
    with chdir(office), redirect_stdout(None):
        main(line.split()[1:])
    assert (office / "2027" / "index.html").read_bytes() == published
    assert Ledger(office / "class.json").spent.epsilon == 1
    assert len(list(office.glob("2027/*.csv"))) == 2

# %% [markdown]
# The folder `2027` now holds the page, the tables as CSV files, and a statement for a review board.
# Running the release again gives the same numbers, and spends nothing.
#
# A real ledger leaves out `--rehearsal`, and students who already have one must keep it. The command
# knows less about gradebooks than step 3 does, so give it a file in which every row is a student. To
# begin, `dputil new example` writes a plan with comments.
#
# ## Summary
#
# - Fix the schema, the plan and ε from public facts, before you open the file.
# - The harm sets the largest ε, and a preview on invented students shows the smallest. If no ε fits
#   both, publish less.
# - Check that each row is one student, release once, keep the ledger, and share only the page.
# - When much is at stake, use a library that outside experts have reviewed.
#
# ## Exercises
#
# **1. By hand.** A stricter school wants a classmate's belief of 20% never to rise above 50%. Find the
# largest ε. By figure 15.2, can its course of 200 publish our report? Can a course of 1,000?
#
# <details><summary>Hint</summary>
#
# A belief of 20% has odds of 1/4. The classmate knows that the student is in the class.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The odds may grow by a factor of 4, so $e^{2\varepsilon} \le 4$ and ε is at most $\ln 2$, or 0.69.
# The course of 200 just misses, since it needs about 0.75, and should report a little less. The course
# of 1,000 has room for two such reports at 0.25 each.
#
# </details>
#
# **2. Lab: review a colleague's report.** A colleague has written the modest report of step 2
# himself, and wants to post it today. Scores should lie between 0 and 100, though one may be
# mistyped, and a score below 60 fails. One
# table counts failed and passed, the other earned and missed, and they should get equal shares of ε.
# Every number looks noisy, yet he has made three mistakes. Try to find them by reading, and then let
# the check show you those that are left.


# %% tags=["lab", "nbval-ignore-output"]
def private_report(scores, epsilon, rng):
    def noisy(exact):
        return exact + rng.laplace(scale=1 / epsilon)

    failed = noisy((scores < 60).sum())
    passed = len(scores) - failed
    part = scores / scores.max()
    earned = noisy(part.sum())
    missed = noisy((1 - part).sum())
    return failed, passed, earned, missed


labs.check(private_report)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Go through the theorem's conditions. Does every cell get its own noise? Does a student's part depend
# on her alone, and is it always between 0 and 1? What do the tables' ε's add up to?
#
# </details>
#
# <details><summary>Solution</summary>
#
# First, `failed + passed` is the exact size of the class, because the noise cancels. Count those who
# passed, and give that count its own draw, as in lesson 3.
#
# Second, each table spends the whole ε, so by lesson 4 the report costs 2ε. Half for each means a
# scale of $2/\varepsilon$.
#
# Third, dividing by the best score lets one student change everyone's part. Divide by the public 100,
# and clip first as in lesson 2, so that a mistyped 720 still adds only 1.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def private_report(scores, epsilon, rng):
    def noisy(exact):
        return exact + rng.laplace(scale=2 / epsilon)

    failed = noisy((scores < 60).sum())
    passed = noisy((scores >= 60).sum())
    part = np.clip(scores, 0, 100) / 100
    earned = noisy(part.sum())
    missed = noisy((1 - part).sum())
    return failed, passed, earned, missed


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(private_report).passed
    assert np.ceil(100 * np.exp(2) / (np.exp(2) + 9)) == 46

# %% [markdown]
# **3. Judge.** After the resit, a colleague wants a second report on the same students, but the ledger
# refuses. "Just set `CLASS` to Biology 2025b," he says, "and the notebook runs." Is he right?
#
# <details><summary>Hint</summary>
#
# The ledger doesn't know who the students are. What can a classmate who reads both pages learn?
#
# </details>
#
# <details><summary>Solution</summary>
#
# The notebook runs, but the students have then spent ε = 2, while each page tells them that their
# total is 1. A classmate's odds can grow by $e^4$, or about 55, which takes 10% to 86%. Two reports
# had to be planned from the start, with shares that add up to the budget.
#
# </details>
#
# ## References
#
# - Kulesza, A., Suresh, A. T. and Wang, Y. (2024). Mean estimation in the add-remove model of
#   differential privacy. *ICML*.
# - Near, J. P., Darais, D., Lefkovitz, N. and Howarth, G. S. (2025). Guidelines for evaluating
#   differential privacy guarantees. NIST Special Publication 800-226.
