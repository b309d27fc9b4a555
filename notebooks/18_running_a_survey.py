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
# # 18. Running a survey
#
# A lecturer wants to know how many of his students skip meals to save money, so he shows a link to an
# anonymous form. Elif, an invented student, arrives twenty minutes late, apologizes, and answers "yes".
# The form keeps no names, as promised. But it keeps the time of each reply, and that evening the
# lecturer sees 299 replies from 10:05 and one from 10:25.
#
# He didn't want to know, and with the randomized response of lesson 7 he couldn't have been sure.
# **How do we run a survey on real phones, so that nobody ever holds Elif's true answer?**
#
# *About 75 minutes, with the exercises. You need [lesson 7](07_randomized_response.ipynb), and
# [lesson 10](10_calm.ipynb) for the section on several questions.*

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
from dputil import plots
from dputil.drawing import Drawing
from dputil.local import RandomizedResponse
from dputil.marginals import Calm
from dputil.survey import Survey

# %% [markdown]
# ## Toss the coins before the form
#
# Real coins work, but some students will misread the instructions. A web page can toss the coins for
# them, on their own phones. It needs no server of its own to collect the reports, because the lecturer
# already has a form.
#
# > **Definition: survey code.** A student's noisy report, written as a line of letters and digits that
# > she can paste into any form.

# %% tags=["hide-input"] mystnb={"image": {"alt": "On Elif's phone, her true answer passes through coin tosses and becomes a code. She pastes the code into an ordinary form, which also records the time. The lecturer downloads the form's file and estimates the share."}}
# @title Code: draw the path of one answer
sheet = Drawing(height=74)
sheet.region(50, 17, 97, 31, "Elif's phone", "secret")
answer = sheet.box(17, 20, "true answer:\nyes", "secret", width=25)
tossed = sheet.box(50, 20, "the page\ntosses coins", "noise", width=25)
code = sheet.box(83, 20, "code:\nDP1-…", "released", width=22)
pasted = sheet.box(73, 50, "an ordinary form:\ncode, time", "released")
saved = sheet.box(22, 50, "its CSV file", "released")
share = sheet.box(22, 68, "share, with a margin", "released")
sheet.arrow(answer, tossed, role="secret")
sheet.arrow(tossed, code, role="noise")
sheet.arrow((83, 26), (83, 44), role="released")
sheet.text(81, 38, "she pastes it", ha="right")
sheet.arrow(pasted, saved, role="released")
sheet.arrow(saved, share, role="released")
plt.show()

# %% [markdown]
# **Figure 18.1.** The true answer never leaves the phone. The form may still show which code is Elif's,
# but it holds only what the coins produced.
#
# The privacy unit is one student's answer, and neighbors replace it by any other answer. The question
# is public, and so are *who took part and when*. We simply assume that the lecturer can tell whose code
# is whose.
#
# ## How many students do you need?
#
# Work out the margin first, because a survey that is too small spends the students' privacy and learns
# nothing. The phone reports the truth with probability $p$, and the other answer with probability
# $q = 1 - p$. By lesson 7, the estimated share among $n$ students has the 95% margin
#
# $$t = \frac{1.96}{p - q} \sqrt{\frac{p\,q}{n}}.$$
#
# At ε = ln 3, we have $p = 3/4$ and $q = 1/4$. For 300 students, the square root is 0.025, and the
# margin is $3.92 \times 0.025$, or about 10 percentage points.


# %%
def margin(n, epsilon):
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    q = 1 - p
    return 1.96 / (p - q) * np.sqrt(p * q / n)


# %%
for n in [30, 300, 3000]:
    print(f"{n:>5,} students: ±{100 * margin(n, np.log(3)):.0f} points")

# %% tags=["hide-input"] mystnb={"image": {"alt": "The margin of the estimated share against the number of replies, for three values of epsilon. A margin of 10 points takes about 1,500 replies at epsilon 0.5, about 300 at ln 3, and about 70 at epsilon 2."}}
# @title Code: draw the margin for three values of ε
replies = np.geomspace(30, 10_000, 100)
fig, ax = plt.subplots()
for epsilon, label, style in [
    (0.5, "ε = 0.5", ":"),
    (np.log(3), "ε = ln 3", "-"),
    (2, "ε = 2", "-."),
]:
    ax.plot(replies, 100 * margin(replies, epsilon), style, label=label)
plots.baseline(ax, 10, "10 points")
ax.set(xscale="log", xlabel="Replies", ylabel="95% margin (points)")
ax.set(ylim=(0, 40))
ax.set_xticks([30, 300, 3000], ["30", "300", "3,000"])
ax.legend()
plt.show()

# %% [markdown]
# **Figure 18.2.** Half the margin takes four times the replies. A smaller ε takes many more.
#
# A full lecture hall can tell a share of 20% from 50%, but not from 25%. That is enough for our
# lecturer, who wants to know whether the problem is rare or common. A class of 30 would learn almost
# nothing, and shouldn't be asked.
#
# ## Write the page
#
# To run your own survey, edit the next cell. Put the course and the date in the title, so that next
# year's survey counts as a different one.

# %% tags=["settings"]
TITLE = "Statistics 1, lecture of 10 May 2027"
QUESTION = "Have you skipped meals this term to save money?"
EPSILON = np.log(3)
FOLDER = None  # "." saves the page beside this notebook
EXPORT = None  # after the lecture: "replies.csv"

# %% [markdown]
# `dputil`'s [`Survey`](../book/api/survey.md) joins a mechanism to a question, and `save` writes the
# page as one file. While `FOLDER` is `None`, it goes to a temporary folder.

# %%
coins = RandomizedResponse(EPSILON, domain=["no", "yes"])
lecture = Survey(coins, QUESTION, title=TITLE)
folder = Path(FOLDER or tempfile.mkdtemp())
lecture.save(folder / "survey.html")
lecture

# %% [markdown]
# This is the page that your students see, and it works here too. Choose an answer, and make your code.
# If you are on the book's site, now reload the chapter. The page shows the same code and doesn't ask
# again, because your browser saved the code, though not your answer.
#
# > **Theorem: one code.** Suppose that a student hands in the first code that the page makes, and
# > nothing else. Suppose also that whether and when she replies depends on neither her answer nor
# > her code. Then her reply has ε-local differential privacy for her answer, even if it carries her
# > name.
#
# The reason is that the code is lesson 7's report, written out with some characters that don't depend
# on her answer. That is post-processing. At ε = ln 3, any code is at most 3 times as likely with one
# answer as with the other, so a belief of 20% that Elif skips meals can rise to at most 43%.

# %% [markdown] question="second-code"
# > **Quick question.** A survey page makes codes at ε = ln 3. A colleague adds a button that makes a new code, for students who tapped the wrong answer. Elif presses it, keeps her answer, and hands in both codes. What is her ε?
# >
# > - (a) ln 6, as the two ratios of 3 add up.
# > - (b) ln 3, as only the later code is counted.
# > - (c) ln 3, as both codes hide the same answer.
# > - (d) ln 9, as each code has its own coins.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. Two “yes” reports are 3 × 3 times as likely if her answer is “yes” as if it is “no”. This is why the page has no such button.
#
# - Not (a). The ratios multiply, and their logarithms add.
# - Not (b). The lecturer has seen both, whichever he counts.
# - Not (c). New coins give new evidence about that answer. Only a repeat of the same code is free.
#
# </details>

# %% [markdown]
# ## Rehearse
#
# Try everything before the lecture, since you can ask only once. We invent a hall of 300 students,
# of whom 60 skip meals. `simulate` makes the code that the page might show to each, and here are
# six, each after its true answer.

# %%
hall = ["yes"] * 60 + ["no"] * 240
codes = lecture.simulate(hall, rng=18)
for place in [0, 1, 2, 297, 298, 299]:
    code = codes[place]
    print(f"{hall[place]:>3}  {code}  report {code[-6]}")

# %% [markdown]
# Every code has the same start, which names this survey. Random characters follow, which tell two
# equal reports from one code pasted twice, and the last four characters catch typing errors. The
# report, which we printed again on the right, is the character before the last hyphen: `J` for
# "yes" and `2` for "no". So a code is not encrypted. Anyone can read it, and only the coins protect
# the student.
#
# Real replies are never all correct. We add a code that was sent twice, a code that lost its last
# character, and a student who typed her answer, and we save the replies as a form would.

# %%
mistakes = [codes[0], codes[1][:-1], "no"]
form = pd.DataFrame({"Time": "10:05", "Your code": codes + mistakes})
form.to_csv(folder / "rehearsal.csv", index=False)

# %% [markdown]
# To read the replies, we need only the saved page and the form's file.

# %%
saved = Survey.load(folder / "survey.html")
responses = saved.read(EXPORT or folder / "rehearsal.csv")
print(responses)
responses.shares().round(2)

# %% [markdown]
# The 300 good codes count, and the three bad replies are listed by their rows in the file, where
# row 1 holds the headings. They are never quoted, because one of them holds a true answer. The
# interval for "yes" reaches about 10 points to each side, as we planned, and holds the true 20%. To
# see how often it does, we rehearse many times.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Forty estimates of the share who skip meals, each with its interval, around a line at the true 20 percent. The estimates range over about 10 points to each side, and nearly all of the intervals cross the line."}}
# @title Code: rehearse 400 times, and draw the first 40
rng = np.random.default_rng(18)
rehearsals = [lecture.count(lecture.simulate(hall, rng)) for _ in range(400)]
estimate, low, high = 100 * np.transpose(
    [counted.shares().loc["yes"] for counted in rehearsals]
)
covered = (low <= 20) & (high >= 20)
fig, ax = plt.subplots()
first = np.arange(40)
colors = np.where(covered[first], plots.BLUE, plots.RED)
ax.vlines(first + 1, low[first], high[first], colors=colors)
ax.plot(first + 1, estimate[first], "o", label="estimate and interval")
plots.baseline(ax, 20, "true share")
ax.set(xlabel="Rehearsal", ylabel="Skip meals (%)", ylim=(0, 50))
fig.legend(loc="outside upper center", ncols=2)
plt.show()
print(f"Intervals that hold the truth: {covered.mean():.0%}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(100 * margin(300, np.log(3))) == 10
    if EXPORT is None and np.log(3) == EPSILON:
        assert "3 times" in lecture.to_html() and "43%" in lecture.to_html()
        marks = [code[-6] for code in codes]
        counted = responses.tallies[0].counts.tolist()
        assert counted == [marks.count("2"), marks.count("J")]
        assert responses.n == 300 and len(responses.set_aside) == 3
        found, _, top = responses.shares().loc["yes"]
        assert abs(found - 0.2) < top - found
        assert abs(top - found - 0.1) < 0.005 and covered.mean() > 0.93

# %% [markdown]
# **Figure 18.3.** The first 40 of 400 rehearsals with the same hall, in red where the interval
# misses. A real survey gives you just one of these lines, so always publish the interval with the estimate.
#
# The interval describes the students who replied. If those who skip meals also miss more lectures, the
# share in the whole course is higher, and no formula for the noise can tell you so.
#
# ## What the form can still leak
#
# The theorem has conditions that no program can enforce, and the least obvious one is about taking
# part. Suppose that students learn to read their codes. Those who skip meals get nervous when they see a
# `J`, and don't hand it in, while everyone else replies. Before you read on, guess what the lecturer
# learns.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A table of 300 students. Of the 240 whose answer is no, 180 hand in a no and 60 a yes, and none is missing. Of the 60 whose answer is yes, 15 hand in a no, and 45 hand in nothing. So every missing reply is a true yes."}}
# @title Code: draw the replies when students hold codes back
sheet = Drawing(height=50)
sheet.text(64, 4, "What the form receives", bold=True)
rows = [
    ["", "“no”", "“yes”", "nothing"],
    ["240 true no", 180, 60, 0],
    ["60 true yes", 15, 0, 45],
]
marks = {(1, 3): "attack", (2, 3): "attack"}
style = {"width": [28, 21, 21, 21], "height": 7, "header": True}
sheet.cells(50, 18, rows, "secret", marked=marks, **style)
leak = sheet.box(62, 43, "No reply? Then the answer is yes.", "attack")
sheet.arrow((85, 29), (85, 39), role="attack")
plt.show()

# %% [markdown]
# **Figure 18.4.** The expected replies from our hall, if students who skip meals hold back a code
# that says so. The coins give a `J` to three quarters of those 60, and to one quarter of the other
# 240.
#
# A missing reply now comes only from a true "yes". If the form records names, the 45 students who tried
# hardest to hide have told the lecturer their answers, and ε doesn't limit that at all. They have also
# ruined the estimate, since only 60 of the 255 remaining reports say "yes".

# %%
reported = 60 / 255
print(f"Estimate: {(reported - 1 / 4) / (3 / 4 - 1 / 4):.0%}")

# %% [markdown]
# The lecturer might conclude that nobody goes hungry. Making new codes until one looks harmless
# breaks the promise too. So explain the coins beforehand: a `J` proves nothing, because one student
# in four whose answer is "no" gets one too. Ask everyone to decide whether to take part *before*
# seeing a code.
#
# > **Caution.** The page protects only the answer that goes through it. Ask for nothing but the code in
# > the form, where any other answer gets no noise. Invite everyone, because a link "for students who
# > skip meals" makes each reply a confession. Ask only once: a second device, or a corrected title or
# > question, makes a second code and spends ε again.
#
# Some risks are in the room. The next seat can see the screen, so let students answer later, and a
# shared computer shows the saved code to its next user. Students must also trust that the page does
# what it says, although anyone can read its source to check.

# %% [markdown] question="why-anonymous"
# > **Quick question.** A survey code keeps its ε even when the form records names. Why make the form anonymous anyway?
# >
# > - (a) It makes the coins unnecessary.
# > - (b) It helps when students break the rules.
# > - (c) It makes the margin of error smaller.
# > - (d) It lets each student safely send two codes.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. Without names, it is harder to see who held a code back, or to put one student's two codes together. The price is that one person can send many codes.
#
# - Not (a). A form without names can still give a student away, for example by the time of her reply.
# - Not (c). The margin depends on ε and the number of replies.
# - Not (d). The times of the replies may still link the two codes, and then their ε's add.
#
# </details>

# %% [markdown]
# ## Several questions, one code
#
# The student union hears of the result, and wants to ask all 2,000 first-year students whether
# those with a job, or those who live alone, skip meals more often. Separate coins for three
# questions would cost three times the ε. With lesson 10's CALM, the page asks every question but
# reports on only one *view*, here a pair of questions. It draws the view at random, and sends the
# pair of answers by randomized response, so each student spends ε once.
#
# We choose one view for each comparison that the union needs. The ε of 2 protects less than the
# lecturer's did: a belief of 20% can now rise to 65%.

# %%
questions = {
    "meals": "Have you skipped meals this term to save money?",
    "job": "Do you have a paid job this term?",
    "alone": "Do you live alone?",
}
choices = {name: ["no", "yes"] for name in questions}
views = [("meals", "job"), ("meals", "alone")]

# %% [markdown]
# Again we plan first. The union cares about a *gap*: the share who skip meals among students with a
# job, minus that share among the others. `gap_margins` predicts its margin.

# %%
for n in [300, 2000]:
    plan = Calm(2.0, choices, n, views=views)
    width = plan.gap_margins("meals", "job", ["yes", "no"])["yes"]
    print(f"{n:>5,} students: ±{100 * width:.0f} points")

# %% [markdown]
# One lecture hall would learn very little, even at this larger ε, because each view gets half of the
# students and each group about half of those. With 2,000, the union can expect to see a gap of 20 points.
# We keep that plan and rehearse it. Half of our invented students have a job, and 40% of those skip
# meals, against 10% of the others.

# %%
job = np.repeat(["yes", "no"], 1000)
meals = np.repeat(["yes", "no", "yes", "no"], [400, 600, 100, 900])
alone = np.tile(["yes", "no"], 1000)
year = pd.DataFrame({"meals": meals, "job": job, "alone": alone})

# %%
union = Survey(plan, questions, title="First-year survey, June 2027")
union.save(folder / "questionnaire.html")
answered = union.count(union.simulate(year, rng=18))
gaps = answered.synopsis.gaps("meals", "job", ["yes", "no"])
gaps.loc[["yes"]].round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(100 * (reported - 1 / 4) / (1 / 2)) == -3
    assert union.epsilon == 2 and round(width, 1) == 0.1
    assert np.ceil(100 * np.exp(2) / (np.exp(2) + 4)) == 65
    assert gaps["low"].iloc[1] < 0.3 < gaps["estimate"].iloc[1] - 0.05

# %% [markdown]
# This estimate is rather far above the true gap of 0.30, but its interval has the margin that we
# planned, and holds the truth. The real codes are read from the saved page just as before. A gap
# doesn't show that jobs cause hunger, of course, and students who answer both surveys spend both
# values of ε.
#
# ## On the day
#
# 1. Set `FOLDER = "."`, run the notebook, and **keep `survey.html`**, which you need to read the codes.
# 2. Put that file on a web site, and try the link on your own phone. Some course systems show a preview
#    that can't run the page.
# 3. Make a form with one text box. Explain the coins, say that taking part is voluntary, and show both
#    links.
# 4. Download the form's CSV file, put its name in `EXPORT`, and run the notebook again with the other
#    settings unchanged.
#
# Elif can now arrive as late as she likes. The lecturer may see that the reply from 10:25 has a
# `J`, but the coins give a `J` to many students who don't skip meals, so he must never judge or
# contact anyone because of a code. What he learns is how common the problem is, and he can tell the
# whole hall where to find help.
#
# ## Summary
#
# - Work out the margin before you ask. One yes-or-no question needs hundreds of replies, and a gap between
#   groups needs thousands.
# - The page adds the noise on the student's phone, so an ordinary form can collect the codes.
# - The promise covers one code for each student. It doesn't cover who takes part, a code that is held back,
#   or anything else that the form asks.
# - Rehearse the whole path on invented students, and publish each estimate with its interval.
#
# ## Exercises
#
# **1. By hand.** At ε = ln 3, you receive 1,200 codes, and 420 of them say "yes". Find the estimate and its
# margin. Can you say that more than 10% of these students skip meals?
#
# <details><summary>Hint</summary>
#
# Subtract $q$ from the share of "yes" reports, and divide by $p - q$. There are four times as many replies
# as in our hall.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The reports are 35% "yes", so the estimate is $(0.35 - 0.25)/0.5$, or 20%. Four times the replies halve
# the margin, to about 5 points. The interval from 15% to 25% lies above 10%, so you can.
#
# </details>
#
# **2. Code.** Complete this function, which says how many students to invite if only a part of them will
# reply. For a margin of 0.05 at ε = ln 3, when 40% reply, it should give 2,882.
#
# ```python
# def invitations(wanted, epsilon, reply_rate):
#     replies = (margin(1, epsilon) / ...) ** ...
#     return int(np.ceil(...))
# ```
#
# <details><summary>Hint</summary>
#
# The margin for $n$ replies is the margin for one reply divided by $\sqrt{n}$.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Divide the margin for one reply by the wanted margin, and square the result, which gives a little over
# 1,152 replies. Then divide by the reply rate. The margin covers only the noise, and the 60% who stay
# silent may differ from those who reply.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def invitations(wanted, epsilon, reply_rate):
    replies = (margin(1, epsilon) / wanted) ** 2
    return int(np.ceil(replies / reply_rate))


print(invitations(0.05, np.log(3), 0.4))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert invitations(0.05, np.log(3), 0.4) == 2882
    assert round(100 * margin(1200, np.log(3))) == 5

# %% [markdown]
# **3. Judge.** To be helpful, the lecturer adds a second box to the form: "Tick here if you would like a
# meal voucher." He says that the survey still has ε = ln 3, since the page hasn't changed. Is he right?
#
# <details><summary>Hint</summary>
#
# Who will tick the box, and which coins does the tick pass through?
#
# </details>
#
# <details><summary>Solution</summary>
#
# The code still has that ε, but the reply doesn't. The tick gets no noise and says almost the same thing as
# the true answer, so Elif's reply from 10:25 exposes her again. He should tell everyone where to get a
# voucher, from an office that has nothing to do with the survey.
#
# </details>
#
# ## References
#
# - Warner, S. L. (1965). Randomized response: a survey technique for eliminating evasive answer bias.
#   *Journal of the American Statistical Association* 60(309).
