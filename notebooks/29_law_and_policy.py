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
# # 29. Law and policy
#
# Tariq, an invented student, speaks for the students on his university's ethics committee. Today's
# proposal is a table for applicants, which shows how well the graduates of each program did on a
# national test. Its section on privacy is one sentence long: "The table is differentially private
# with ε = 1, so it is anonymous and needs no permission."
#
# Tariq's own program has about ten graduates a year. The lawyer beside him has found no ε in any law
# that she knows, and the chair is asking for a vote. **May a university publish a private table,
# and what must it show the committee first?**
#
# *About 75 minutes, with the exercises. You need lessons [1](01_disclosure.ipynb),
# [2](02_laplace.ipynb), [3](03_grade_histogram.ipynb), [4](04_composition.ipynb) and
# [15](15_your_gradebook.ipynb).*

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
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, plots, tables
from dputil.budget import Ledger, statement
from dputil.drawing import Drawing

# %% [markdown]
# > **Caution.** This chapter is not legal advice, and no lawyer has reviewed it. Laws change, and
# > other laws and contracts may also apply to you. We read unofficial copies of the laws, and the
# > references say where we read only a summary. Check the current text, and ask your institution's
# > lawyer or privacy officer before you use real records.
#
# ## Two questions in one
#
# "May we publish this?" holds two questions. May we *use* these records for this purpose? And does
# the *result* give a student away? Differential privacy helps only with the second, which is the
# first thing that the proposal gets wrong.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Records are collected, stored and counted inside the university, where the first question applies: may we use them? Noise is then added, and the second question applies to the published table: does it give a student away?"}}
# @title Code: draw the two questions
sheet = Drawing(height=68)
sheet.region(50, 15, 96, 26, "1. May we use these records?", "secret")
collect = sheet.box(17, 18, "collect", "secret")
store = sheet.box(50, 18, "store", "secret")
counted = sheet.box(83, 18, "count", "secret")
sheet.arrow(collect, store)
sheet.arrow(store, counted)
sheet.region(50, 54, 96, 24, "2. Does it give a student away?", "released")
table = sheet.box(83, 57, "noisy\ntable", "released")
sheet.arrow(counted, table, role="noise")
sheet.text(80, 35, "add noise", ha="right")
sheet.text(6, 57, "ε limits only what\nthis table shows", ha="left")
plt.show()

# %% [markdown]
# **Figure 29.1.** In the central model, the noise comes last. Every step before it handles true
# records, and the law must allow those steps however small ε is.
#
# ## What three laws ask
#
# Each law answers both questions. The numbers in parentheses are for your lawyer.
#
# | Law | To use or share records | A result is outside these rules if |
# | --- | --- | --- |
# | FERPA | consent to disclose, or an exception | identifying information is removed, and the school reasonably finds that nobody can be identified |
# | GDPR | a legal basis | it is anonymous |
# | APPI | a stated purpose, and usually consent to share | it is a statistic with no link to a person |
#
# ### The United States
#
# **FERPA**, the Family Educational Rights and Privacy Act, covers schools and universities that get
# money from the national Department of Education. They usually need written consent before they
# disclose *personally identifiable information* from a student's records (section 99.30 of its
# rules). There are exceptions, each with conditions, such as for some studies made for the school
# (99.31). A parent gives the consent until the student turns 18 or attends a college (99.3 and 99.5).
#
# Identifiable means more than a name. It includes information that would let "a reasonable person in
# the school community, who does not have personal knowledge of the relevant circumstances" identify
# the student "with reasonable certainty" (99.3).
#
# No consent is needed once all such information is removed. But the school must make "a reasonable
# determination" that no student can be identified, "whether through single or multiple releases, and
# taking into account other reasonably available information" (99.31(b)(1)). You know those words as
# the differencing and linkage attacks of lesson 1. The rule speaks of "records or information", so we
# read it as covering a table of statistics too.
#
# ### The European Union
#
# The **GDPR**, or General Data Protection Regulation, covers *personal data*: any information about a
# person who can be identified. Almost anything that you do with such data is *processing*, including
# storing and counting it (Article 4), and processing needs a legal basis.
#
# > **Definition: legal basis.** A reason that the law accepts for processing personal data. Article 6
# > of the GDPR lists six, including consent, a legal duty and a task in the public interest.
#
# The GDPR does not apply to anonymous information, but its test is strict. You must consider "all the
# means reasonably likely to be used" to identify a person, by you or by anyone else (Recital 26; the
# recitals explain the articles). And even when the result is anonymous, the GDPR applies to the work
# of making the statistics (Recital 162).
#
# Consent may look like the easy basis, but it must be freely given (Article 4). It should not be the
# basis where there is "a clear imbalance" of power (Recital 43). Can a student really say no to the
# teacher who grades her? She may also withdraw her consent at any time (Article 7), while a published
# table can't be taken back.
#
# ### Japan
#
# Under the **APPI**, the Act on the Protection of Personal Information (個人情報保護法), a business
# must specify why it uses personal information (Article 17). As a rule, it needs consent to go beyond
# that purpose, or to give personal data to someone outside (Articles 18 and 27). Some of the
# exceptions are for academic research. Government bodies mostly follow other articles, but a
# university that a local government runs follows most of the rules for a business (Article 58), so
# first ask which part applies to your school.
#
# Deleting names doesn't end all duties. *Pseudonymized* information (仮名加工情報), such as a gradebook
# with codes in place of names, may as a rule not be given to anyone outside (Article 41(6)). Even
# *anonymized* information (匿名加工情報) carries duties, such as following official standards (Article
# 43). The English words are our own.
# *Statistics* (統計情報) are not personal information, as long as their link to any particular
# person has been removed. That is the view of the commission that supervises the act, in answer 1-17
# of its questions and answers.
#
# A change to the act was passed in July 2026, and we have not read it. As proposed, it had a new
# exception to consent for making statistics (Mori Hamada, 2026), so check which text applies to you.
#
# ### What ε adds
#
# None of these passages gives an ε. Someone must judge whether a person can still be identified,
# and **differential privacy is evidence for that judgment**. Its
# promise holds whatever else the attacker knows, and composition keeps count
# over multiple releases. Nissim and others (2018) argue that it can be used to meet FERPA's demands.
# Wood and others (2021) add that more research is needed on such claims, and on choosing ε from a law.
#
# The words "differentially private" alone prove nothing, since a mechanism with ε = 50 has that name
# too. Nor does any ε prevent harm from a true finding. If a program's scores are low, employers may
# think less of Tariq, as they would if his record had been left out.

# %% [markdown] question="copied-records"
# > **Quick question.** A teacher in the European Union copies her school's health records, to publish one count with ε = 0.1. What does the copy need?
# >
# > - (a) A legal basis, whatever ε is.
# > - (b) Nothing, if she deletes the names.
# > - (c) Its own share of ε.
# > - (d) Nothing, if the count is anonymous.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. Copying and counting are processing, and come before any noise. Health data has stricter rules as well (Article 9).
#
# - Not (b). Students can be identified without their names, so the rows are still personal data.
# - Not (c). A copy has no noise, so no ε describes it.
# - Not (d). The GDPR still applies to the work of making the count.
#
# </details>

# %% [markdown]
# ## What others have chosen
#
# The closest case to this proposal is Post-Secondary
# Employment Outcomes (PSEO), in which the United States Census Bureau publishes what groups of
# graduates earn. It adds noise to a histogram of earnings with public bins, and reads the median and
# other percentiles from the noisy counts (Foote and others, 2019). It hides a group whose *noisy* size
# is below 30 (DAAF, 2026). In `dputil`, [`stats.quantiles`](../book/api/stats.md) releases percentiles
# from a noisy histogram too.
#
# | Who, and what | Privacy unit | Budget |
# | --- | --- | --- |
# | PSEO, two statistics | a person | ε = 3 in all |
# | Google, visits to places during COVID-19, as first designed | a person's day | ε = 2.64 |
# | Apple, emojis in 2017, with noise added on each phone | one use | ε = 4 |
#
# The figures are from two public lists (Desfontaines, 2025; OpenDP, 2026). Which row promises the
# most? Google's 2.64 is the smallest number, but it covers one day, and the days add up: by
# sequential composition, a week is promised only ε = 18.48. **Read the unit before the budget**, and don't copy
# either, since each was chosen for other data and other harms.
#
# Policy changes, too. In June 2026, the Department of Commerce ordered the Census Bureau not to add
# noise to its statistics (Desfontaines, 2026; Mather, 2026). We describe PSEO as it was designed,
# which may not be how it is made when you read this.
#
# ## Who bears the noise
#
# Now for the table in front of Tariq. For each program, it counts the graduates who scored below 150
# of 300 points, and those who scored 150 or more. The privacy unit is one student, with one program
# and one score, and neighbors add or remove a student. The list of programs, the line at 150 and the
# rule for hiding a program are public.
#
# > **Theorem: shares from a noisy table.** Suppose that each student is in at most one cell of a
# > table with public categories, and each cell gets independent Laplace or geometric noise of scale
# > $1/\varepsilon$. Then publishing each program's share of the noisy counts, and hiding programs
# > whose noisy total is below 30, is ε-differentially private for add/remove neighbors.
#
# The table is one histogram, and the rest is post-processing, as in lesson 3. Suppose that a program's
# true counts are 10 and 30, and the noise is 2 and −1. It then shows $29/41$, or 71%, where the truth
# is 75%. The same noise on counts of 1,000 and 3,000 would not change the printed share at all.


# %%
def share_high(low, high):
    total = low + high
    share = np.clip(100 * high / np.maximum(total, 1), 0, 100)
    return np.where(total < 30, np.nan, share)  # NaN means hidden


print(share_high(10 + 2, 30 - 1).round())

# %% [markdown]
# To see what that means for real programs, we use a public data set of engineering students in
# Colombia (Delahoz-Dominguez and others, 2020). We picked eight programs of very different sizes. A
# real release takes its list from the catalog, and keeps a program even if it has no graduates.

# %%
records = datasets.load_engineering_students()
names = records["academic_program"].str.removesuffix(" ENGINEERING")
students = pd.DataFrame({"id": records["cod_spro"]})
students["program"] = names.str.lower()
students["score"] = np.where(records["g_sc"] >= 150, "high", "low")
PROGRAMS = ["civil", "chemical", "electric", "mechatronics"]
PROGRAMS += ["aeronautical", "electromechanical", "control", "automation"]

# %% tags=["hide-input"] mystnb={"image": {"alt": "For eight programs, from the largest to the smallest, dots show the error of the released share in many releases. The dots of large programs sit on zero, and those of small programs spread over several points. The two smallest programs are nearly always hidden."}}
# @title Code: release the table 2,000 times, and draw the errors
if records.attrs["source"] != "real":
    invented = [3000, 1000, 300, 80, 45, 35, 20, 10]
    students["program"] = pd.Series(np.repeat(PROGRAMS, invented))

one_each = students.drop_duplicates("id")
true = pd.crosstab(one_each["program"], one_each["score"])
true = true.reindex(index=PROGRAMS, columns=["low", "high"], fill_value=0)
sizes = true.sum(axis=1)

# The difference of two geometric draws is whole-number noise with ε = 1.
rng = np.random.default_rng(27)
up, down = rng.geometric(1 - np.exp(-1), size=(2, 2_000, *true.shape))
noisy = true.to_numpy() + up - down
shares = pd.DataFrame(share_high(*noisy.T).T, columns=PROGRAMS)
errors = shares - 100 * true["high"] / sizes
hidden = shares.isna().mean()

fig, ax = plt.subplots(figsize=(5.6, 4.2))
for row, program in enumerate(PROGRAMS):
    heights = row + rng.uniform(-0.25, 0.25, 300)
    ax.plot(errors[program][:300], heights, ".", color=plots.BLUE, alpha=0.2)
ax.axvline(0, color=plots.BLACK, linewidth=1)
ax.set_yticks(range(8), [f"{size:,}" for size in sizes])
ax.set(xlabel="Error of the share (percentage points)", ylim=(7.6, -0.6))
ax.set(ylabel="Graduates in the program")
right = ax.secondary_yaxis("right")
right.set_yticks(range(8), [f"{part:.0%}" for part in hidden])
right.set_ylabel("Hidden")
plt.show()

# %% [markdown]
# **Figure 29.2.** Each dot is one of the first 300 releases at ε = 1, and the black line is the truth.
# The right side says how often the program is hidden, in 2,000 releases.

# %% tags=["hide-input"]
# @title Code: measure the margins of the programs that usually appear
margins = errors.loc[:, hidden < 0.5].abs().quantile(0.95)
burden = pd.DataFrame({"graduates": sizes, "95% margin": margins.round(1)})
burden.loc[margins.index]

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert share_high(12, 29).round() == 71 and np.isclose(7 * 2.64, 18.48)
    assert share_high(1_002, 2_999).round() == 75
    assert margins["civil"] < 0.1 and margins["electromechanical"] > 5
    assert (hidden[["control", "automation"]] > 0.98).all()
    assert np.mean(abs(up - down) <= 3) > 0.95

# %% [markdown]
# Every student gets the same ε, but not the same table. The largest program's share is right to a
# tenth of a point, while the smallest that usually appears can be wrong by more than five points. A
# program like Tariq's almost never appears, so applicants will learn nothing about it.
#
# Now imagine that the rows are students with a disability, or speakers of a minority language. They
# are the easiest to identify, so they need the protection most, and they also get the worst numbers
# or none. NIST, the United States' standards agency, warns that noise can create or enlarge such bias
# (Near and others, 2025). Report the error for each size of group, ask small groups what they need,
# and never rank or close a program because of a gap that noise could explain.

# %% [markdown] question="hiding-the-worst"
# > **Quick question.** The College Scorecard hides a noisy median that is too far from the true one (United States Department of Education, 2024). Why not copy that rule?
# >
# > - (a) It exactly doubles ε.
# > - (b) It makes the errors larger.
# > - (c) Any hiding breaks the guarantee.
# > - (d) It reads the true data again.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. It is not post-processing, so the ε of the noise alone doesn't cover it. The same goes for hiding a program by its true size.
#
# - Not (a). No such rule holds. It rules out some outputs for one data set that its neighbor allows.
# - Not (b). It removes the largest errors, which is why it is tempting.
# - Not (c). Hiding by the noisy counts alone is post-processing, and costs nothing.
#
# </details>

# %% [markdown]
# ## When not to use differential privacy
#
# Sometimes the committee's best answer is a different tool.
#
# - **The decision is about one student.** A grade or a scholarship needs her true record. Limit who
#   may see it.
# - **The number must be exact.** If a rule pays a school for each student, send the true count to the
#   office that pays, and don't publish it.
# - **The group is too small.** Put several years or programs together, or publish nothing. A huge ε
#   keeps the name of privacy and loses the protection.
# - **A few trusted researchers need the details.** A contract and a secure computer may serve better,
#   although what they publish still needs protection.
# - **The exact figures are already public.** Noise on a second copy hides nothing.
#
# ## One page for the committee
#
# Under FERPA the judgment belongs to the school or other party
# that releases the data. Under the GDPR, whoever decides why and how data is processed must study
# the effects on people in advance if a high risk is likely (Article 35).
#
# > **Definition: review board.** The group in your institution that approves a use of students' data
# > before it starts, such as an ethics committee.
#
# NIST's guide pictures a privacy claim as a pyramid, in which each level
# depends on those below it (Near and others, 2025).

# %% tags=["hide-input"] mystnb={"image": {"alt": "A pyramid of three levels. The top is the guarantee: epsilon, delta and the privacy unit. The middle is the algorithms: correctness, accuracy and bias. The base is the deployment: trust, security and collection."}}
# @title Code: draw the pyramid
sheet = Drawing(height=50)
levels = [
    ("The guarantee", "ε, δ and the privacy unit", "released", 54),
    ("The algorithms", "correctness, accuracy and bias", "noise", 74),
    ("The deployment", "trust, security and what is collected", "secret", 94),
]
for place, (name, topics, role, width) in enumerate(levels):
    y = 9 + 16 * place
    sheet.box(50, y, "", role, width=width, height=14)
    sheet.text(50, y - 2.7, name, bold=True)
    sheet.text(50, y + 2.7, topics)
plt.show()

# %% [markdown]
# **Figure 29.3.** Our short version of NIST's pyramid. The proposal gave only part of the top level.
# A small ε means little if the code is wrong, or if the records leak.
#
# The board needs its page *before* the real release, so the analyst rehearses on invented or
# published records. We plan the table with [`dputil.tables`](../book/api/tables.md). The `rules` keep
# one row for each student, and drop the programs that are not on the list.

# %%
columns = {"program": PROGRAMS, "score": ["low", "high"]}
plan = tables.Plan(columns, epsilon=1.0, tables=[("program", "score")])
rules = {"student": "id", "max_rows": 1, "unlisted": "drop"}

# %% [markdown]
# Our ledger is a rehearsal, in a temporary folder. A real release opens the students' lasting ledger
# and leaves out `rng`.

# %%
path = Path(tempfile.mkdtemp()) / "rehearsal.json"
ledger = Ledger.start(path, epsilon=1.0, rehearsal=True)
result = tables.release(students, plan, ledger=ledger, rng=27, **rules)

# %% [markdown]
# The function [`statement`](../book/api/budget.md) fills in what the ledger knows, and a person must
# answer the rest. The answers hold no exact figure from the records, since that would be one more
# release. Read the page as Tariq would, and look for reasons to vote no.

# %% tags=["settings"]
ANSWERS = {
    "purpose": "Each program's share of high scores, for applicants.",
    "unit": "One graduate. We keep one row for each identifier.",
    "why_epsilon": "A student's own record must not raise a belief "
    "about her score from 10% to above 50%.",
    "other_releases": "Exact program sizes were printed, outside the ledger.",
    "software": "dputil, a teaching library with no outside review.",
    "accuracy": "Each count has a 95% margin of 3 graduates.",
    "bias": "Small programs have larger errors in their shares. Those "
    "with a noisy size below 30 are hidden.",
    "trust": "Two analysts see the true records, and add the noise.",
}

# %% tags=["nbval-ignore-output"]
page = statement(ledger, "Scores by program", **ANSWERS)
page

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert page.unanswered == ("legal_basis", "security", "collection")
    assert "No guarantee" in dict(page.parts["From the ledger"])
    assert abs(plan.errors().iloc[0] - (up - down).std()) < 0.04
    released = result.counts(["program", "score"])["estimate"].unstack()
    assert (released - true).abs().max().max() < 10
    kept = Ledger.start(path.with_name("check.json"), epsilon=1.0)
    tables.release(students, plan, ledger=kept, **rules)
    assert (kept.spent.epsilon, kept.spent.unit) == (1, "student")
    promise = statement(kept, "Check").parts["From the ledger"]
    assert "at most 2.72" in dict(promise)["Guarantee"]
    assert np.exp(2) / 9 < 1

# %% [markdown]
# Because this is a rehearsal, the page claims no guarantee. From a real ledger it would say that
# adding or removing one student multiplies the probability of any set of results by at most 2.72.
# To finish the page, add `legal_basis`, `security` and `collection` to `ANSWERS`, and make it again
# after the real release.
#
# ## Tariq's vote
#
# He should vote "not yet". The legal basis, the security of the records and what is collected are all
# unanswered, and no ε can answer them. The software has had no outside review, which
# [lesson 15](15_your_gradebook.ipynb) warns against for an official release. And beside exact program
# sizes, like those in figure 29.2, the table can't hide who graduated. It then protects only a
# student's score, with 2ε, and the page must say so.
#
# When that is settled, the board has evidence for the judgment that the law asks for. Tariq should
# also ask to put several years of graduates together, so that programs like his appear too.
#
# ## Summary
#
# - Ask two questions: may we use the records, and does the result give a student away?
# - FERPA, the GDPR and the APPI ask whether a person can be identified. Differential privacy is
#   evidence about that, but doesn't by itself make a release lawful or anonymous.
# - A budget means nothing without its privacy unit.
# - Small groups bear the cost of the noise. Tell the review board that, and all that ε leaves out.
#
# ## Exercises
#
# **1. By hand.** One program has the true counts 9 low and 19 high, and the noise 1 and 2. Another has
# 11 low and 20 high, and the noise −2 and 0. What does the table show for each? The second program
# complains that it has more graduates than the first. May the analyst correct this?
#
# <details><summary>Hint</summary>
#
# The rule for hiding sees only the noisy counts.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The first has a noisy total of 31, and shows $21/31$, or 68%. The second has 29, and is hidden. The
# analyst may not correct it, because a choice made from the true sizes is not post-processing. She
# should explain beforehand that programs near 30 appear or not by chance.
#
# </details>
#
# **2. Code.** The board wants each program's margin without a look at the records. Complete this
# function, which finds the 95% margin of the share in an invented program where half score high. At
# ε = 1 it should give about 5 points for 40 graduates. What do five years together, 200 graduates,
# get?
#
# ```python
# def share_margin(size, epsilon, rng):
#     low, high = size / 2 + rng.laplace(scale=..., size=(2, 20_000))
#     return np.nanquantile(..., 0.95)
# ```
#
# <details><summary>Hint</summary>
#
# The true share is 50. Use `share_high`, and take the size of each error.
#
# </details>
#
# <details><summary>Solution</summary>
#
# About 1 point. The noise in the counts stays the same, so five times as many graduates have a fifth
# of the margin, at the same ε.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def share_margin(size, epsilon, rng):
    low, high = size / 2 + rng.laplace(scale=1 / epsilon, size=(2, 20_000))
    return np.nanquantile(abs(share_high(low, high) - 50), 0.95)


by_size = {size: share_margin(size, 1, rng) for size in [40, 200]}
for size, margin in by_size.items():
    print(f"{size} graduates: {margin:.1f} points")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert [round(margin) for margin in by_size.values()] == [5, 1]
    assert share_high(10, 21).round() == 68 and np.isnan(share_high(9, 20))

# %% [markdown]
# **3. Judge.** A company sells a study app. It writes: "We use differential privacy with ε = 2 for
# each student's day. That is stronger than PSEO's 3. So our data is anonymous under the GDPR, and
# schools need no legal basis to send us their records." Find three mistakes.
#
# <details><summary>Hint</summary>
#
# Read the unit, and then ask the two questions of figure 29.1.
#
# </details>
#
# <details><summary>Solution</summary>
#
# First, the units differ. Over a term of 100 days, adding up the days gives ε = 200 for one student.
# Second, no ε makes data anonymous under the GDPR by itself: someone must apply the test of Recital
# 26 to this release. Third, the schools send true records. Sending, storing and counting them is
# processing, which needs a legal basis whatever is published later.
#
# </details>
#
# ## References
#
# - DAAF (2026). LEHD methodology. github.com/DAAF-Contribution-Community/daaf. — A summary of PSEO's
#   technical documentation.
# - Delahoz-Dominguez, E., Zuluaga, R. and Fontalvo-Herrera, T. (2020). Dataset of academic performance
#   evolution for engineering students. *Data in Brief* 30.
# - Desfontaines, D. (2025). A list of real-world uses of differential privacy. *Ted is writing things*,
#   desfontain.es. — The version of August 2025.
# - Desfontaines, D. (2026). Banning noise will be a disaster for statistical data products. *Ted is
#   writing things*, desfontain.es.
# - European Union (2016). Regulation (EU) 2016/679, the General Data Protection Regulation.
# - Foote, A. D., Machanavajjhala, A. and McKinney, K. (2019). Releasing earnings distributions using
#   differential privacy: disclosure avoidance system for Post-Secondary Employment Outcomes (PSEO).
#   *Journal of Privacy and Confidentiality* 9(2). — We read its abstract and its code,
#   doi:10.5281/zenodo.2595287.
# - Japan (2003). 個人情報の保護に関する法律 [Act on the Protection of Personal Information]. Act No. 57
#   of 2003. — The Japanese text of June 2026. We read the Commission's answer 1-17, and its notice of
#   the amendment, as quoted by others.
# - Mather, M. (2026). Big news on disclosure avoidance. *Federal Data Users*,
#   federaldataforum.prb.org. — On the Department of Commerce's order DAO 216-26.
# - Mori Hamada (2026). Proposed amendments to Japan's Act on the Protection of Personal Information
#   (APPI). *Data Security Newsletter*. — We read its summary.
# - Near, J. P., Darais, D., Lefkovitz, N. and Howarth, G. S. (2025). Guidelines for evaluating
#   differential privacy guarantees. NIST Special Publication 800-226. — We read the opening of its 2023
#   draft, and summaries of the final text.
# - Nissim, K., Bembenek, A., Wood, A., Bun, M., Gaboardi, M., Gasser, U., O'Brien, D. R., Steinke, T.
#   and Vadhan, S. (2018). Bridging the gap between computer science and legal approaches to privacy.
#   *Harvard Journal of Law & Technology* 31(2). — As reported by Wood and others.
# - OpenDP (2026). *Differential privacy deployments registry*.
#   github.com/opendp/deployments-registry-data.
# - United States. Code of Federal Regulations, title 34, part 99. — FERPA's rules. We read a copy of
#   the electronic edition.
# - United States Department of Education (2024). *Technical documentation: College Scorecard data by
#   field of study*. — The version of June 2024, section "Privacy protection".
# - Wood, A., Altman, M., Nissim, K. and Vadhan, S. (2021). Designing access with differential privacy.
#   In *Handbook on Using Administrative Data for Research and Evidence-based Policy*.
