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
# # 23. Law and policy
#
# A university wants to show applicants how well its graduates do. For each *program*, a field of
# study such as chemistry, it publishes the median score on the final test. The table has no names,
# so nobody asks for permission.
#
# Hana (an invented student) finished a program with five graduates. Her classmates know that two of
# them did better than she did, and that two did worse. So they can read her exact score in the
# table: it is the median. She complains, and the university's lawyer asks the analyst: "Who decided
# that this was safe, and how?"
#
# **May I publish this, and what must I show to the people who decide?**
#
# **After this chapter you will be able to:**
#
# - say what three privacy laws ask of published statistics, and what differential privacy leaves open;
# - read the privacy unit and the budget of a real deployment;
# - work out a percentile from a noisy histogram by hand, and say why it is private;
# - choose ε from the harm that you fear and the accuracy that you need;
# - write a one-page statement for the people who review your plan.
#
# This chapter builds on [chapter 3, Composition](03_composition.ipynb) and
# [chapter 4, A grade histogram](04_grade_histogram.ipynb). It borrows the audit of
# [chapter 16, Auditing](16_auditing.ipynb) and the tables of
# [chapter 20, Report cards](20_report_cards.ipynb).
#
# > **Caution.** This chapter is not legal advice, and no lawyer has reviewed it. Laws change, and
# > other laws and contracts may also apply to you. We read unofficial copies of the laws, and the
# > references say where we read only a summary. Check the current text, and ask your institution's
# > lawyer or privacy officer before you use real records.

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
from dputil import audit, datasets, plots, tables
from dputil.budget import Ledger, format_loss, statement
from dputil.core import generator
from dputil.drawing import Drawing

# %% [markdown]
# ## Two questions, not one
#
# "May I publish this?" holds two questions. First, may I *use* these records for this purpose?
# Second, does the *result* give a student away, by revealing something about her? Differential
# privacy helps only with the second.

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
sheet.arrow(
    counted, sheet.box(83, 57, "noisy\ntable", "released"), "", "noise"
)
sheet.text(80, 35, "add noise", ha="right")
sheet.text(6, 57, "ε limits only what\nthis table shows", ha="left")
plt.show()

# %% [markdown]
# **Figure 23.1.** In the central model, the noise comes last. Every step before it handles true
# records. The law must allow those steps, however small ε is.
#
# ## What three laws ask
#
# ### The United States: FERPA
#
# > **Definition: FERPA.** The Family Educational Rights and Privacy Act, the United States' law on
# > education records. Its rules apply to schools and universities that get money from the national
# > Department of Education.
#
# The government collects its rules in the Code of Federal Regulations. FERPA's are in part 99 of its
# title 34, on education. The sign § means "section".
#
# **A school must usually ask first.** *Consent* is a person's permission. A school needs signed and
# dated written consent before it discloses *personally identifiable information* from a student's
# records (§ 99.30). There are exceptions, each with conditions. One covers school staff who need the
# records for their educational work. Another covers some studies made for the school (§ 99.31).
#
# **Identifiable means more than a name.** It includes information that would let "a reasonable
# person in the school community, who does not have personal knowledge of the relevant circumstances"
# identify the student "with reasonable certainty" (§ 99.3). Hana's classmates may count as having
# personal knowledge, so a lawyer would have to judge her case. Differential privacy protects her
# against them too.
#
# **De-identified data needs no consent.** To *de-identify* records, the school removes all
# personally identifiable information. It must also make "a reasonable determination", which means a
# careful judgment, that no student can be identified, "whether through single or multiple releases,
# and taking into account other reasonably available information" (§ 99.31(b)(1)).
#
# Those last words describe two attacks of [chapter 1](01_disclosure.ipynb). A differencing attack
# uses multiple releases. A linkage attack uses other information. This rule names no smallest group
# and no ε. Someone must judge. The rule speaks of "records or information", so we read it as
# covering a table of statistics too.
#
# ### The European Union: the GDPR
#
# > **Definition: GDPR.** The General Data Protection Regulation, the European Union's law on
# > *personal data*: any information about a person who is identified, or who can be identified.
#
# The GDPR has *articles*, which are its rules, and *recitals*, which explain them. Almost anything
# that you do with personal data is *processing*, including collecting, storing and using it
# (Article 4).
#
# > **Definition: legal basis.** A reason that the law accepts for processing personal data. Article 6
# > of the GDPR lists six. Consent, a legal duty and a task in the public interest are three of them.
#
# **The GDPR does not apply to anonymous information.** But the test is strict. You must consider
# "all the means reasonably likely to be used" to identify a person, by you or by anyone else
# (Recital 26). Cost, time and future technology all count. Records with a code in place of each name
# are still personal data if other information can link them to the students.
#
# **It does apply to making statistics.** Recital 162 expects the result to be "not personal data,
# but aggregate data", which means figures about groups. But it says that the GDPR applies to the
# processing that produces them. Article 89 requires measures that protect people during that
# processing. So you need a legal basis even if only noisy totals are published.
#
# Under the law that came before the GDPR, Europe's privacy authorities met as a group called the
# Article 29 Working Party (2014). Its written opinion treats making data anonymous as processing
# too. It asks three things of each method, including differential privacy. Can one person still be
# picked out from the rest? Can two records about one person be linked? Can a fact about one person
# be worked out?
#
# ### Japan: the APPI
#
# > **Definition: APPI.** The Act on the Protection of Personal Information (個人情報保護法), Japan's
# > law on information about identifiable people.
#
# A business must specify why it uses personal information (Article 17). As a rule, it needs consent
# to go beyond that purpose (Article 18), or to give personal data to a *third party*, meaning
# someone outside the business (Article 27). There are exceptions, and some are for academic
# research. Government bodies mostly follow other articles, such as Article 69. But a university that
# a local government runs follows most of the rules for a business (Article 58). So first ask which
# part of the act applies to your school.
#
# Three kinds of processed data matter here. The English words are our own.
#
# - **Pseudonymized information** (仮名加工情報) identifies nobody unless it is matched with other
#   information (Article 2(5)). Think of a gradebook with codes in place of names. As a rule, it may
#   not be given to a third party (Article 41(6)).
# - **Anonymized information** (匿名加工情報) identifies nobody, and the original can't be restored from it
#   (Article 2(6)). It still carries duties. A business that makes it must follow official standards,
#   and must announce which kinds of information the result contains. It must not match the result
#   with other data to identify anyone (Article 43).
# - **Statistics** (統計情報) are not personal information, as long as their link to any particular
#   person has been removed. This is the view of the Personal Information Protection Commission,
#   which supervises the act, in answer 1-17 of its questions and answers.
#
# Hana's median shows why that condition matters. A number can be called a statistic and still be
# about one person.
#
# A change to the act was passed in July 2026. Most of it takes effect within two years, and we have
# not read it. As proposed, it had a new exception to consent for making statistics (Mori Hamada,
# 2026). So check which text applies to you.
#
# ### What differential privacy settles, and what it doesn't
#
# All three laws ask whether a person can still be identified. That is our second question, and
# differential privacy gives *evidence* about it. Its promise holds whatever else the attacker knows,
# and composition keeps count over multiple releases. FERPA's rule asks you to consider both. Nissim
# and others (2018) argue that differential privacy can be used to meet FERPA's demands. Wood and
# others (2021) report that argument, and add that more research is needed on proving such claims and
# on choosing ε from a law. They advise asking a lawyer.
#
# It does **not** settle these things:
#
# - **Whether a release is lawful, or anonymous under a law.** None of the passages above gives an ε.
#   A mechanism with ε = 50 is differentially private, and it may protect nobody.
# - **Whether you may collect, link or keep the records.** That is the first question.
# - **Leaks of the records themselves**, or exact figures that someone publishes beside yours.
# - **Harm from a true finding.** If a program's scores are low, employers may think less of all its
#   graduates. They would do so even if Hana's record had been left out.
#
# ### Consent, and who decides
#
# Under FERPA, a parent gives consent. The right passes to the student at age 18, or when the student
# attends a college or university (§ 99.3 and § 99.5). The consent must name the records, the purpose
# and who will receive them (§ 99.30).
#
# Under the GDPR, consent must be freely given, specific, informed and clear (Article 4). It can be
# withdrawn at any time (Article 7). Recital 43 says that consent should not be the legal basis in a
# case of "a clear imbalance". That means that the organization has much more power than the person,
# as a public authority often has. Think of a student who is asked by the teacher who grades her. Can
# she really say no?
#
# Noise does not replace consent where consent is needed. And a published table can't be taken back.
# So tell students this before they agree.
#
# > **Caution.** Don't publish a new table *because* a student withdrew her consent. It would spend
# > the budget again. Worse, its date would show that someone had left the data, and no ε covers that
# > (chapter 3). Leave her out of every later release, on dates that were fixed in advance.
#
# The analyst should not decide alone. Under FERPA, the school or other party that releases the data
# must judge that it is de-identified. The GDPR gives duties to the *controller*, whoever decides why
# and how data is processed. If a high risk to people is likely, the controller must study the
# effects on them before it starts (Article 35).
#
# > **Definition: review board.** The group in your institution that approves a use of students' data
# > before it starts, such as an ethics committee. We advise including someone who speaks for the
# > students.
#
# > **Quick question.** A teacher in the European Union copies the school's health records for her
# > own study. She will publish only one count, with ε = 0.1. Does the small ε allow the copy?
#
# <details><summary>Answer</summary>
#
# No. Copying and counting are processing of personal data. They need a legal basis, and they happen
# before any noise is added. Health data has stricter rules as well (Article 9). The small ε says
# only that the published count shows little about any one student.
#
# </details>
#
# ## What others have chosen
#
# A *deployment* is a real use of differential privacy. We start with two from education.
#
# **Post-Secondary Employment Outcomes (PSEO).** The United States Census Bureau links college
# records to records of earnings. It then publishes what groups of graduates earn. The first release
# was in 2018, and it used ε = 1.5 (Wood and others, 2021). Desfontaines (2025) reports two
# statistics at ε = 1.5 each, so 3 in all, with one person as the privacy unit.
#
# **The College Scorecard.** This website of the Department of Education shows what college graduates
# earn, from tax records. Noise is added to its counts and to its median incomes, with two separate
# differentially private algorithms (United States Department of Education, 2024). Desfontaines
# (2025) reports that it used the library Tumult Analytics. Neither source gives its privacy unit or
# its ε.
#
# The Department's document also says that a noisy median is hidden if it is too far from the true
# one. That rule looks at the true data again, so it is not post-processing. Don't copy it: the ε of
# the noise alone would not cover it.
#
# The next three come from a public list of deployments (OpenDP, 2026).
#
# **The 2020 census** of the United States published tables that are used to divide the country into
# areas for elections. Neighbors replace one person's record. Some totals, such as each state's
# population, are exact. The budget is 2.63, including a small part for tables about homes. That
# number is not an ε. It is another measure, ρ (rho), which
# [chapter 24, Accounting](24_accounting.ipynb) explains. The census's other products have further
# budgets.
#
# **Apple** described in 2017 how it finds popular emojis. Each phone adds its own noise, which is
# called the local model. The budget is ε = 4 for one use of an emoji, and a phone reports a limited
# number of uses each day.
#
# **Google** published how visits to shops, parks and workplaces changed during the COVID-19
# pandemic. It used the central model, with ε = 2.64 for one person's data on one day. Later changes
# to the method spent more (Desfontaines, 2025).
#
# | Deployment | Unit | Budget |
# | --- | --- | --- |
# | PSEO | a person | ε = 3 |
# | Scorecard | not given | not given |
# | Census | a person | ρ = 2.63 |
# | Apple | one use | ε = 4 |
# | Google | a person's day | ε = 2.64 |
#
# **Read the unit before the budget.** Google's 2.64 looks smaller than PSEO's 3. But it covers one
# day, and the days add up. Do not copy a number from this table either. Each was chosen for other
# data and other harms.
#
# Policy changes, too. In June 2026, the United States Department of Commerce ordered the Census
# Bureau not to add noise to its statistics (Desfontaines, 2026; Mather, 2026). So we describe PSEO
# as it was designed, which may not be how it is made when you read this.
#
# ## PSEO's method: percentiles from a noisy histogram
#
# > **Definition: percentile.** The value below which a given share of the students lie. A quarter of
# > them are below the 25th percentile. The median is the 50th percentile.
#
# The plain way is to sort the scores and publish the middle one. That gave Hana away. Adding noise
# to the median works badly, because one student can move it across the whole scale
# ([chapter 5, Class statistics](05_class_statistics.ipynb)).
#
# PSEO adds the noise to a histogram, and reads the percentiles from the noisy counts (Foote,
# Machanavajjhala and McKinney, 2019). We follow the steps of the authors' published code, with test
# scores in place of earnings. First we say what our version promises.
#
# - The privacy unit is **one student**, who has one score and is in one program.
# - Neighbors **add or remove** one student. So the size of each program is protected too.
# - The list of programs, the edges of the bins and the rule for hiding a program are **public**.
#
# ### Eight students, by hand
#
# **Step 1: count.** Eight invented students took a test that is marked from 0 to 100. We fix four
# bins before we see the scores. A score on an edge goes into the higher bin, and 100 goes into the
# last.

# %%
class_scores = [20, 35, 45, 55, 60, 70, 72, 90]
class_edges = [0, 25, 50, 75, 100]
hand = pd.DataFrame(index=["0–25", "25–50", "50–75", "75–100"])
hand["true"], _ = np.histogram(class_scores, class_edges)
hand

# %% [markdown]
# **Step 2: add noise.** Each bin gets its own draw of geometric noise, the whole-number noise of
# chapter 4. Suppose that the draws are −2, +2, 0 and +2. We don't clamp a negative count, because we
# will add the counts up, and clamping would make the sums too large. The last column adds up the
# noisy counts from the lowest bin.

# %%
hand["noise"] = [-2, 2, 0, 2]
hand["noisy"] = hand["true"] + hand["noise"]
hand["so far"] = hand["noisy"].cumsum()
hand

# %% [markdown]
# **Step 3: find the bin.** From here on, we use only the noisy counts. They add up to 10. The median
# has half of the students below it, so our *target* is 5. The column "so far" first reaches 5 in the
# bin from 50 to 75.
#
# **Step 4: find the place in the bin.** The earlier bins hold 3 students, so we need 2 more. This
# bin holds 4. We assume that they are spread evenly, so we go 2/4 of the way through the bin. The
# bin is 25 points wide, so the median is 50 + 2/4 × 25 = 62.5.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A line joins the noisy number of students below each bin edge: 0, minus 1, 3, 7 and 10. An arrow goes across from the target of 5 to the line, and then down to the score 62.5."}}
# @title Code: draw how the median is read
so_far = [0, *hand["so far"]]
fig, ax = plt.subplots()
ax.plot(class_edges, so_far, "o-", color=plots.BLUE)
pointer = {"arrowstyle": "-|>", "color": plots.GRAY, "linewidth": 2}
ax.annotate("", (62.5, 5), (0, 5), arrowprops=pointer)
ax.annotate("", (62.5, -2), (62.5, 5), arrowprops=pointer)
ax.text(3, 5.4, "target: half of 10")
ax.text(64, -1.2, "median: 62.5")
ax.set(xlabel="Score", ylabel="Noisy count so far", ylim=(-2, 11))
ax.set(xticks=class_edges, yticks=[-1, 0, 3, 5, 7, 10])
plt.show()

# %% [markdown]
# **Figure 23.2.** The dots start at 0, and then follow the column "so far". The line falls in the
# first bin, whose noisy count is negative. Go across from the target to the line, and then down. The
# straight line inside each bin is the assumption that its students are spread evenly.
#
# ### The formula, and the code
#
# For any percentile, the target is its share times the noisy total. Find the first bin where the
# count so far reaches the target. The percentile is then
#
# $$\text{low} + \frac{\text{target} - \text{below}}{\text{count}} \times \text{width}.$$
#
# Here *low* is the bin's lower edge, *width* is its width and *count* is its noisy count. *Below* is
# the sum of the noisy counts in all earlier bins. This function does steps 3 and 4. It needs a noisy
# total above zero.


# %%
def percentile(noisy, edges, share):
    target, below = share * sum(noisy), 0
    for place, count in enumerate(noisy):
        if below + count >= target:
            width = edges[place + 1] - edges[place]
            return edges[place] + (target - below) / count * width
        below += count


# %% [markdown]
# It should give the answer that we found by hand.

# %%
print("Private median:", percentile(hand["noisy"], class_edges, 0.5))
print("True median:", np.median(class_scores))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert hand["true"].tolist() == [1, 2, 4, 1]
    assert so_far == [0, -1, 3, 7, 10]
    assert percentile(hand["noisy"], class_edges, 0.5) == 62.5
    assert np.median(class_scores) == 57.5
    assert percentile(hand["noisy"], class_edges, 0.25) == 46.875

# %% [markdown]
# It does. The true median is 57.5, so this draw is 5 points too high.
#
# > **Quick question.** What is the 25th percentile of the same noisy histogram? How much more of the
# > budget does it cost?
#
# <details><summary>Answer</summary>
#
# The target is 0.25 × 10 = 2.5. The count so far first reaches it in the bin from 25 to 50, which
# holds 4. The earlier bin holds −1. So the answer is 25 + (2.5 + 1)/4 × 25, or about 46.9. It costs
# nothing more, because it uses only the noisy counts.
#
# </details>
#
# The next function does steps 1 and 2. It first clips each score to the outer edges. A missing score
# falls into no bin.
#
# NumPy's `geometric` counts the flips of a coin until the first head. We give the coin a `chance` of
# heads of $1 - e^{-\varepsilon}$. Each extra flip needs one more tail, so it multiplies the
# probability by $e^{-\varepsilon}$. Our noise must fall by that factor in *both* directions. So we
# add one such draw, `up`, and subtract another, `down`. With no `rng`, the library's `generator`
# gives secure random numbers.


# %%
def noisy_histogram(scores, edges, epsilon, rng=None):
    inside = np.clip(scores, edges[0], edges[-1])
    counts, _ = np.histogram(inside, edges)
    chance = 1 - np.exp(-epsilon)
    up, down = generator(rng).geometric(chance, size=(2, len(counts)))
    return counts + up - down


# %% [markdown]
# **Step 5: hide what is too noisy.** According to a summary of its documentation, PSEO hides a group
# whose *noisy* total is below 30 (DAAF, 2026). The purpose is to avoid useless numbers, since the
# noise already gives the privacy. For any other group, we give the 25th, 50th and 75th percentiles,
# as PSEO's code does.


# %%
def summarize(noisy, edges):
    if sum(noisy) < 30:
        return [np.nan, np.nan, np.nan]
    return [percentile(noisy, edges, share) for share in (0.25, 0.5, 0.75)]


# %% [markdown]
# ### Why it is private
#
# 1. The edges are public. So adding or removing one student changes at most one count, in one
#    program's histogram, and changes it by 1.
# 2. Geometric noise takes the value $j$ with a probability proportional to $e^{-\varepsilon |j|}$.
#    To give the same noisy count on both neighbors, that one bin's noise must differ by 1. This
#    changes the probability by a factor of at most $e^\varepsilon$.
# 3. All other bins, in all programs, have the same true counts on both neighbors, and their noise is
#    independent. So all the noisy histograms together are ε-differentially private.
# 4. The total, the choice to hide a program and the percentiles use only the noisy counts and the
#    public edges. They are post-processing, so they cost nothing.
#
# One ε therefore pays for every percentile of every program.
#
# ### On real students
#
# We use engineering students in Colombia (Delahoz-Dominguez and others, 2020). The column `g_sc` is
# their overall score on a national test, on a scale from 0 to 300. The column `cod_spro` identifies
# a student. A few students have two rows, which our experiments ignore and our release will not.

# %%
records = datasets.load_engineering_students()
names = records["academic_program"].str.removesuffix(" ENGINEERING")
students = pd.DataFrame({"program": names.str.lower()})
students["score"] = records["g_sc"]
students["id"] = records["cod_spro"]

# %% [markdown]
# We picked eight programs of very different sizes for this lesson. A real release takes its list
# from a public catalog, and keeps a program even if it has no students. PSEO's bins grow wider at
# high earnings. Ours simply cut the scale into 20 bins of 15 points.

# %%
PROGRAMS = ["civil", "chemical", "electric", "mechatronics"]
PROGRAMS += ["aeronautical", "electromechanical", "control", "automation"]
EDGES = np.arange(0, 301, 15)

# %% tags=["hide-input"]
# @title Code: if the data is a stand-in, give it these programs
if records.attrs["source"] != "real":
    sizes = [3000, 1000, 300, 80, 45, 35, 20, 10]
    students["program"] = pd.Series(np.repeat(PROGRAMS, sizes))

# %% [markdown]
# Here is one program at PSEO's ε = 1.5. We fix a seed so that the page can be tested. A real release
# passes no seed and no generator.

# %%
rng = np.random.default_rng(23)
electric = students.loc[students["program"] == "electric", "score"]
noisy = noisy_histogram(electric, EDGES, 1.5, rng)
compared = pd.DataFrame(index=["25th", "50th", "75th"])
compared["true"] = np.percentile(electric, [25, 50, 75])
compared["private"] = summarize(noisy, EDGES)
compared.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = records.attrs["source"] == "real"
    assert (compared["true"] - compared["private"]).abs().max() < 5
    odd = noisy_histogram([np.nan, -5, 999], EDGES, np.inf)
    assert odd.tolist() == [1, *[0] * 18, 1]
    assert noisy_histogram([], EDGES, np.inf).tolist() == [0] * 20

# %% [markdown]
# The private percentiles are within a few points of the true ones. Part of the error comes from the
# noise. The rest comes from the bins, because students are not spread evenly inside a bin.
#
# ### The library agrees
#
# The histograms of all programs form one table, by program and bin. So chapter 20's `tables` can
# make them. We keep the students who have a score and a listed program. Then `np.digitize` gives
# each student the number of a bin, from 0 to 19. We give it only the inner edges, so a score outside
# the scale goes into the first or the last bin. `COLUMNS` lists the public categories, and `TABLES`
# names the one table that we want.

# %%
listed = students[students["program"].isin(PROGRAMS)].dropna()
listed = listed.assign(bin=np.digitize(listed["score"], EDGES[1:-1]))
COLUMNS = {"program": PROGRAMS, "bin": list(range(len(EDGES) - 1))}
TABLES = [("program", "bin")]

# %% [markdown]
# We compare the library with our function in two ways. Without noise, the counts should be equal. At
# ε = 1.5, our noise should have the standard deviation that the library states for its own.

# %% tags=["hide-input"]
# @title Code: compare the counts, and the size of the noise
exact = tables.release(listed, tables.Plan(COLUMNS, np.inf, TABLES))
theirs = exact.counts(["program", "bin"])["estimate"].loc["electric"]
same = np.allclose(theirs, noisy_histogram(electric, EDGES, np.inf))
draws = np.array([noisy_histogram([], EDGES, 1.5, rng) for _ in range(2000)])
library_sd = tables.Plan(COLUMNS, 1.5, TABLES).errors().iloc[0]
print("Same counts without noise:", same)
print(f"Our noise: {draws.std():.2f}. The library's: {library_sd:.2f}.")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert same and abs(draws.std() - library_sd) < 0.02
    steps = [np.mean(draws == j) for j in (0, 1)]
    assert abs(np.log(steps[0] / steps[1]) - 1.5) < 0.06

# %% [markdown]
# They agree. Each count is off by about one student.
#
# ### Two bugs, and an audit
#
# The proof used two facts that are easy to break. The first bug hides a program when its *true* size
# is below 30. This looks like the usual rule of hiding small groups. But any published percentile
# then says for certain that the program has at least 30 students. Someone who knows of 29 learns
# that there is one more.


# %%
def hides_by_true_size(scores):
    if len(scores) < 30:  # the bug
        return [np.nan, np.nan, np.nan]
    return summarize(noisy_histogram(scores, EDGES, 1.5, rng), EDGES)


# %% [markdown]
# The second bug spreads the bins from the lowest score to the highest. One student can then move
# every edge.


# %%
def bins_from_data(scores):
    edges = np.linspace(min(scores), max(scores), 21)  # the bug
    return summarize(noisy_histogram(scores, edges, 1.5, rng), edges)


# %% [markdown]
# An audit runs a mechanism many times on two neighbors. It returns a number that the true ε is at
# least, with 95% confidence. Our neighbors are 29 invented students with scores from 140 to 168,
# and the same students with one more, who scored 300. We audit both bugs, the correct method, and
# the noisy histogram alone.


# %% tags=["hide-input"]
# @title Code: audit four mechanisms that claim ε = 1.5
def histogram_alone(scores):
    return noisy_histogram(scores, EDGES, 1.5, rng)


def correct_method(scores):
    return summarize(histogram_alone(scores), EDGES)


smaller = np.arange(140, 169)
larger = np.append(smaller, 300)
bounds = pd.DataFrame(columns=["ε is at least"], dtype=float)
for mechanism in [
    histogram_alone,
    correct_method,
    hides_by_true_size,
    bins_from_data,
]:
    bound = audit.epsilon_lower_bound(mechanism, smaller, larger, trials=3000)
    bounds.loc[mechanism.__name__] = bound
bounds.map(format_loss, decimals=2, limit=True)

# %% tags=["remove-cell"]
# @title Check
with claims():
    found = bounds["ε is at least"]
    assert 1 < found["histogram_alone"] <= 1.5
    assert found["correct_method"] < found["histogram_alone"]
    assert min(found["hides_by_true_size"], found["bins_from_data"]) > 3

# %% [markdown]
# Both bugs give a bound far above 1.5, so their claim of ε = 1.5 is false. The histogram comes close
# to 1.5 and stays below it. For the correct method, the audit sees only three percentiles, and finds
# much less. That does not allow us to claim a smaller ε. An audit can show that a claim is false,
# but never that it is true.
#
# ## Choosing ε
#
# The laws gave us no ε, so we must argue for one. The harm sets the largest ε that we can accept.
# The accuracy that we need sets the smallest.
#
# ### From the harm
#
# Name a secret and an attacker. Suppose that an employer wants to know whether Hana's score is very
# low. He knows every other student's record, and he thinks that the chance is 10%. The review board
# decides that our releases must never raise his belief above 50%.
#
# A belief of 10% has odds of 1/9, and 50% has odds of 1. So the odds may grow by a factor of 9.
# [Chapter 2, The Laplace mechanism](02_laplace.ipynb) showed that a release multiplies the odds
# between two neighbors by at most $e^\varepsilon$.
#
# But "Hana scored low" and "Hana did not" are *two* steps apart. We remove one record and add
# another. So the factor is $e^{2\varepsilon}$, and we need $e^{2\varepsilon} \le 9$. We take the
# natural logarithm and divide by 2. The result is a limit on what we may spend, so we round it down.

# %%
before, after = 0.10, 0.50
factor = (after / (1 - after)) / (before / (1 - before))
largest = np.log(factor) / 2
print("ε may be at most", format_loss(largest, 2, limit=True))

# %% [markdown]
# This limit of 1.09 is for **all** releases about these students together. The 10% and the 50% are
# judgments, so the board should make them. A more harmful secret needs a stricter limit. Tell the
# board what the limit covers: what Hana's own record adds. An employer who learns that her whole
# program scores low may still become more sure.
#
# ### From the accuracy
#
# Ask the people who will use the table. Suppose that they need each median within 5 points, in 9 of
# 10 releases, for programs of 100 students or more.
#
# We *rehearse*: we try the method on invented scores. They have a mean of 150 points and a standard
# deviation of 30 points. Trying values of ε on the real records would make our choice depend on the
# students, and no budget pays for that.


# %% tags=["hide-input"] mystnb={"image": {"alt": "The error of the median against epsilon, for programs of 30, 100 and 1,000 students. A line marks the needed 5 points, and the region above epsilon 1.09 is shaded as too harmful. At epsilon 1, programs of 100 and 1,000 meet the need and a program of 30 does not."}}
# @title Code: rehearse on invented scores, and draw the errors
def rehearse(size, epsilon, edges=EDGES, runs=600):
    """The error that 9 of 10 published medians stay within."""
    errors = []
    for _ in range(runs):
        scores = rng.normal(150, 30, size)
        noisy = noisy_histogram(scores, edges, epsilon, rng)
        errors.append(abs(summarize(noisy, edges)[1] - np.median(scores)))
    return np.nanquantile(errors, 0.9)


rehearsal = pd.DataFrame(index=pd.Index([0.25, 0.5, 1, 1.5, 2], name="ε"))
fig, ax = plt.subplots()
for size, marker in [(30, "o"), (100, "s"), (1000, "^")]:
    rehearsal[size] = [rehearse(size, epsilon) for epsilon in rehearsal.index]
    ax.plot(rehearsal[size], marker=marker, label=f"{size:,} students")
plots.baseline(ax, 5, "needed")
ax.axvspan(largest, 2.1, color=plots.RED, alpha=0.08)
ax.text(1.6, 1, "too much harm", ha="center")
ax.set(xlabel="ε", ylabel="Error of the median (points)", xlim=(0.15, 2.1))
ax.set(yscale="log", ylim=(0.33, 200))
ax.set_yticks([1, 5, 20, 100], labels=["1", "5", "20", "100"])
ax.legend(loc="upper right", ncols=2)
plt.show()

# %% [markdown]
# **Figure 23.3.** Nine of ten published medians have an error below the curve. A good ε lies to the
# left of the shaded region, at a place where the curve is below the dashed line. The vertical
# axis has a logarithmic scale.
#
# Here are the same errors as numbers, with a column for each size of program. Hidden medians are
# left out, and a program of 30 is often hidden.

# %% tags=["hide-input"]
# @title Code: show the errors
rehearsal.round(1).rename_axis(columns="students")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 1.09 < largest < 1.10
    assert rehearsal.loc[1, 100] < 5 < rehearsal.loc[0.5, 100]
    assert (rehearsal.loc[:1.5, 30] > 5).all()
    assert rehearsal.loc[0.25, 1000] < 5

# %% [markdown]
# For 100 students, ε = 0.5 misses the need and ε = 1 meets it. That is below 1.09, so we choose
# **ε = 1**. It leaves almost nothing for another release about the same students.
#
# **A class, a cohort and a MOOC.** For a class of 30, no acceptable ε is accurate enough. Then
# change the question, and not the limit: put several years of graduates, or similar programs, into
# one group. A cohort of 1,000 meets the need even at ε = 0.25. A MOOC can meet it with an even
# smaller ε, and should choose one.
#
# ## Who bears the noise
#
# Every program gets the same amount of noise, but small programs *bear* more of its cost: their
# results suffer more. We repeat the release 500 times on the real programs, at ε = 1. This is an
# experiment on a public data set, and its table shows true sizes. The last column is the error that
# 9 of 10 published medians stay within.

# %% tags=["hide-input"]
# @title Code: release every program 500 times
burden = pd.DataFrame(columns=["size", "hidden %", "error"], dtype=float)
for program in PROGRAMS:
    scores = listed.loc[listed["program"] == program, "score"].to_numpy()
    runs = [noisy_histogram(scores, EDGES, 1, rng) for _ in range(500)]
    medians = pd.Series([summarize(run, EDGES)[1] for run in runs])
    error = (medians - np.median(scores)).abs().quantile(0.9)
    burden.loc[program] = [len(scores), 100 * medians.isna().mean(), error]
burden.round(1).astype({"size": int})

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert burden.loc["civil", "hidden %"] == 0
    assert burden.loc["automation", "hidden %"] > 95
    if real:
        assert burden.loc["civil", "error"] < 1
        assert burden.loc["control", "hidden %"] > 90
        assert burden.loc["electromechanical", "size"] == 34
        assert burden.loc["electromechanical", "error"] > 5
        assert 20 < burden.loc["electromechanical", "hidden %"] < 30

# %% [markdown]
# The largest program gets a median that is right within a point. The program of 34 students gets a
# much larger error, and it is hidden in more than one release in five, by chance alone. The two
# smallest programs seldom appear, so their errors are measured on very few releases.
#
# Now imagine that the groups are students with a disability, or speakers of a minority language.
# They are easiest to identify, so they need the protection most. They also get the worst numbers, or
# none. NIST, the United States' standards agency, warns that noise can create or enlarge such bias
# (Near and others, 2025).
#
# So report the errors for each size of group, and ask small groups what they need before you
# publish. Do not rank small programs, or close one, because of a gap that noise could explain.
#
# ## When not to use differential privacy
#
# - **The decision is about one student.** A grade, a scholarship or a warning to a student at risk
#   needs her true record. Limit who may see it.
# - **The number must be exact.** If a rule pays a school for each student, send the true count to
#   the office that pays, and do not publish it.
# - **The group is too small.** If no ε meets both needs, publish less. With a huge ε, a release is
#   called private but may protect nobody.
# - **A few trusted researchers need the details.** A contract and a secure computer may serve better.
#   What they later publish still needs protection.
# - **The exact figures are public already.** Noise on a second copy hides nothing.
# - **You may not use the records at all.** Noise does not repair that.
#
# ## A statement for the review board
#
# NIST's guide, Special Publication 800-226, pictures a privacy claim as a pyramid (Near and others,
# 2025). Each level depends on the levels below it.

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
# **Figure 23.4.** Our short version of NIST's pyramid. A ledger knows only part of the top level. A
# small ε means little if the code is wrong, or if the records leak.
#
# We now make the release itself, with chapter 3's ledger. With real students, get the board's
# approval first. Then start their ledger, once, in a lasting folder:
#
# `Ledger.start("<lasting folder>/graduates.json", epsilon=1.0)`
#
# **The next function is the one to copy**, together with `percentile`, `summarize` and the cell that
# makes `listed`. Use your own public programs and edges. It opens the ledger, and passes no seed and
# no generator.
#
# The `plan` says which table to make, and at what ε. With `student="id"` and `max_rows=1`, `release`
# keeps one row of each student. It then charges the ledger, counts the students and adds the noise.
# The column `estimate` holds the noisy counts.


# %%
def release_histograms(listed, path):
    plan = tables.Plan(COLUMNS, epsilon=1.0, tables=TABLES)
    result = tables.release(
        listed, plan, student="id", max_rows=1, ledger=Ledger(path)
    )
    return result.counts(["program", "bin"])["estimate"].round()


# %% [markdown]
# Our own run is a rehearsal, so its ledger is in a temporary folder.

# %%
path = Path(tempfile.mkdtemp()) / "rehearsal.json"
Ledger.start(path, epsilon=1.0, rehearsal=True)
histograms = release_histograms(listed, path)

# %% [markdown]
# The percentiles are post-processing of those histograms. We save them beside the ledger, because the
# budget can't pay for a second draw. A row of `NaN` is a hidden program. The numbers change on every
# run, and the noise sometimes lifts a very small program above 30.

# %% tags=["nbval-ignore-output"]
published = pd.DataFrame(columns=["25th", "50th", "75th"], dtype=float)
for program in PROGRAMS:
    published.loc[program] = summarize(histograms.loc[program], EDGES)
published.round().to_csv(path.parent / "percentiles.csv")
published.round()

# %% [markdown]
# The function `statement` fills in what the ledger knows. A person must answer the rest. The *trust
# model* is the answer to "who sees the true records?". These answers are for our invented
# university. They hold no exact figure from the records, since that would be one more release.

# %% tags=["settings"]
ANSWERS = {
    "purpose": "Percentiles of scores by program, for applicants.",
    "unit": "One graduate. We keep one row for each identifier.",
    "why_epsilon": "A student's own record must not raise a belief "
    "about her score from 10% to above 50%.",
    "other_releases": "These records are a public data set. The chapter "
    "also prints exact figures from them, outside this ledger.",
    "software": "dputil, a teaching library with no outside review.",
    "accuracy": "On invented scores, 9 of 10 medians were within 5 points "
    "for programs of 100 students.",
    "bias": "Small programs have larger errors. Those with a noisy size "
    "below 30 are hidden.",
    "trust": "Central model. Two analysts see the records and add the noise.",
}

# %% [markdown]
# We make the page, save it for printing, and show it here.

# %% tags=["nbval-ignore-output"]
page = statement(Ledger(path), "Scores by program", **ANSWERS)
(path.parent / "statement.html").write_text(page.to_html(), encoding="utf-8")
page

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert page.unanswered == ("legal_basis", "security", "collection")
    assert page.rehearsal and "No guarantee" in dict(
        page.parts["From the ledger"]
    )
    assert records["cod_spro"].duplicated().any() or not real
    kept = Ledger.start(path.with_name("check.json"), epsilon=1.0)
    release_histograms(listed, kept.path)
    assert (kept.spent.epsilon, kept.spent.unit, kept.spent.seeded) == (
        1,
        "student",
        False,
    )
    promise = statement(kept, "Check").parts["From the ledger"]
    assert "at most 2.72" in dict(promise)["Guarantee"]
    assert published.loc["civil"].is_monotonic_increasing

# %% [markdown]
# The first part comes from the ledger. Ours is a rehearsal ledger, so the page is marked, and it
# claims no guarantee. From a real ledger, it says that adding or removing one student multiplies the
# probability of any set of results by at most 2.72. "For one student" means that the release checked
# the identifiers, and "unseeded" means that we passed no seed.
#
# Three questions are marked as not answered. To answer them, add `legal_basis`, `security` and
# `collection` to `ANSWERS`. Until then, a board should not approve the plan. It should also read the
# line "Other releases": the ledger's ε does not cover the exact figures that we printed earlier.
#
# The board needs the page *before* the real release. To make that draft, rehearse the same plan on
# invented students. Afterward, make the page again from the real ledger, and keep it with the
# published table.
#
# > **Quick question.** An analyst passes a seed, `rng=7`, to the real release, so that the board
# > can repeat it. What happens?
#
# <details><summary>Answer</summary>
#
# The ledger refuses the release, and charges nothing. Whoever has the seed could remove the noise, so
# only a rehearsal ledger accepts one. To let the board check the work, give it the code and invented
# students.
#
# </details>
#
# ## When to move to an audited library
#
# Here *audited* means more than our experiment on two neighbors. It means that outside experts have
# examined the code. `dputil` is written for teaching, and has had no such review. It draws its own
# noise, with NumPy. The makers of diffprivlib, too, say that its public release is for research and
# education only. NIST advises using well-tested libraries in place of your own code (Near and others, 2025).
# Move to one when any of these is true:
#
# - a leak would seriously harm a student, as with health, discipline or family income;
# - the release is official, or a legal decision rests on its guarantee;
# - it runs again and again, with nobody checking each result;
# - people whom you don't trust can send queries. They can also watch error messages and running times.
#
# Three libraries to consider are OpenDP, Tumult Analytics and Google's. The College Scorecard used
# the second, and Google's reports on visits used the third (Desfontaines, 2025). We have not checked
# any audit of them. Ask who reviewed the version that you will run, and read its list of known
# problems. No library can choose your privacy unit, your ε or your legal basis.
#
# ## Summary
#
# - Ask two questions: may we use the records, and does the result give a student away?
# - FERPA, the GDPR and the APPI ask whether a person can be identified. Differential privacy is
#   evidence about that. It does not by itself make a release lawful or anonymous.
# - A budget means nothing without its privacy unit.
# - One noisy histogram with public bins gives every percentile. Hide a group by its noisy size.
# - The harm limits ε from above, and the accuracy from below. If no ε fits, change the question.
# - Small groups bear the noise. Tell the review board that, and what the ledger can't know.
#
# Next, [chapter 24, Accounting](24_accounting.ipynb) explains the census's ρ.
#
# ## Exercises
#
# **1. Predict.** A program has bins with the edges 0, 25, 50, 75 and 100. Its noisy counts are 6, −2,
# 20 and 16. Its true size is 28. Is it hidden? If not, what is its median?
#
# <details><summary>Solution</summary>
#
# It is not hidden. The noisy total is 40, and the true size plays no part in the rule. The target is
# 20. The counts so far are 6, 4, 24 and 40, so the median is in the third bin. It is
# 50 + (20 − 4)/20 × 25 = 70.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
summarize([6, -2, 20, 16], class_edges)[1]

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert summarize([6, -2, 20, 16], class_edges)[1] == 70

# %% [markdown]
# **2. Code.** Are more bins always better? On invented scores, find the error that 9 of 10 medians
# stay within, at ε = 1. Cut the scale from 0 to 300 into 3, 10, 20 and 100 equal bins. Try programs
# of 100 and of 5,000 students. Draw the scores with a standard deviation of 30 and a mean of 165, so
# that the median is not at the center of the scale.
#
# <details><summary>Solution</summary>
#
# No. With few bins, the assumption of an even spread is poor, and more students do not repair it.
# With many bins, each adds its own noise to the count so far. The small program does best with a
# middle number of bins. The large program can afford more. Choose the number on invented scores, as
# here, and never by trying it on the real ones.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
by_bins = pd.DataFrame(index=pd.Index([3, 10, 20, 100], name="bins"))
for size in [100, 5000]:
    for bins in by_bins.index:
        edges, errors = np.linspace(0, 300, bins + 1), []
        for _ in range(300):
            scores = rng.normal(165, 30, size)
            noisy = noisy_histogram(scores, edges, 1, rng)
            median = summarize(noisy, edges)[1]
            errors.append(abs(median - np.median(scores)))
        by_bins.loc[bins, size] = np.nanquantile(errors, 0.9)
by_bins.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert by_bins[100].idxmin() in (10, 20)
    assert by_bins[5000].idxmin() in (20, 100)
    assert by_bins.loc[3].min() > 5

# %% [markdown]
# **3. Judge.** A company sells a study app. It writes: "We use differential privacy with ε = 2 for
# each student's day. That is stronger than PSEO's 3. So our data is anonymous under the GDPR, and
# schools need no legal basis to send us their records." Find three mistakes.
#
# <details><summary>Solution</summary>
#
# First, the units differ. Over a term of 100 days, adding up the days gives ε = 200 for one student.
# Second, no ε makes data anonymous under the GDPR by itself. Someone must apply the test of
# Recital 26 to this release. Third, the schools send true records. Sending, storing and counting them
# is processing, which needs a legal basis whatever is published later.
#
# </details>
#
# **4. Judge.** For a survey about cheating, a board decides that a belief of 5% about a student's
# answer must stay below 20%. The results will be published twice, with equal budgets and add/remove
# neighbors. What is the largest ε for each release?
#
# <details><summary>Solution</summary>
#
# The odds may grow from 1/19 to 1/4, which is a factor of 4.75. Two different answers are two steps
# apart, so the total ε may be at most half of the logarithm of 4.75. Rounded down, that is 0.779.
# Each release gets half of it, or 0.389. Next, rehearse on invented answers to see whether that is
# accurate enough.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
total = np.log((0.20 / 0.80) / (0.05 / 0.95)) / 2
print("In all:", format_loss(total, 3, limit=True))
print("Each:", format_loss(total / 2, 3, limit=True))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 0.779 < total < 0.78 and 0.389 < total / 2 < 0.39

# %% [markdown]
# ## References
#
# - Article 29 Working Party (2014). Opinion 05/2014 on anonymisation techniques. — As summarized by
#   Van Bael & Bellis and others.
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
