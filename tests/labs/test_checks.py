"""Each lab passes right answers and diagnoses wrong ones, and any code gets a clear reply."""

import json
import re
import subprocess
import sys
from concurrent.futures import Future

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dputil import labs
from dputil.labs import checks, page, running
from tests.labs.tried import ANSWERS, english_in

RIGHT = "def private_count(scores, epsilon, rng):\n    {}\n    return {}"
COUNT = "(scores < 60).sum() + rng.laplace(scale=1 / epsilon)"


def run(code, name="private_count"):
    return json.loads(page.run(name, "", code))


def once(check):
    """Return a check that runs only once, and then repeats its verdict or its error."""
    outcome = Future()

    def repeat(function):
        if not outcome.done():
            try:
                outcome.set_result(check(function))
            except Exception as error:
                outcome.set_exception(error)
        return outcome.result()

    return repeat


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        pytest.param(name, answer, id=f"{name}-{place}")
        for name, answers in ANSWERS.items()
        for place, answer in enumerate(answers)
    ],
)
def test_an_answer_gets_its_verdict(name, answer, monkeypatch):
    check = running.labs()[name]
    repeated = {name: once(check)}
    monkeypatch.setattr(running, "labs", lambda: repeated)
    verdict = run(answer["code"], name)
    assert verdict["passed"] == ("says" not in answer), verdict["message"]
    assert answer.get("says", "").casefold() in verdict["message"].casefold()
    if not check.__module__.endswith(("dropout", "test_items")):  # The electives stay in English.
        monkeypatch.setenv("DPUTIL_LANGUAGE", "ja")
        message = run(answer["code"], name)["message"]
        assert re.search("[ぁ-ん]", message) and not english_in(message), message


@pytest.mark.parametrize("name", running.labs())
def test_a_lab_is_tried_on_right_and_wrong_answers(name):
    wrong = ["says" in answer for answer in ANSWERS[name]]
    assert wrong[0] and sum(wrong) >= 3 and not all(wrong)


def test_a_pass_finds_no_leak_and_never_says_private():
    verdict = run(RIGHT.format("", COUNT))
    assert verdict["message"].startswith("No leak found.")
    assert "private" not in verdict["message"].casefold()
    assert 0.5 < float(verdict["message"].split("at least ")[1][:4]) <= 1
    assert "shaded" not in verdict["alt"]


def test_a_leak_is_bounded_from_below_and_marked():
    verdict = run(RIGHT.format("", COUNT.replace("=1 /", "=0.5 /")))
    assert 1 < float(verdict["message"].split("at least ")[1][:4]) <= 2
    assert "shaded" in verdict["alt"]


@pytest.mark.parametrize(
    ("code", "line", "says"),
    [
        (RIGHT.format("x = (", COUNT), 2, "SyntaxError on line 2"),
        (RIGHT.format("x = score", COUNT), 2, "NameError on line 2"),
        (RIGHT.format("np.clip()", COUNT), 2, "TypeError on line 2"),
        (RIGHT.format("raise SystemExit", COUNT), 2, "SystemExit on line 2"),
        (RIGHT.format("private_count(scores, epsilon, rng)", COUNT), 2, "RecursionError"),
        ("\nimport nonesuch", 2, "only NumPy"),
        (RIGHT.format("", "..."), None, "blank"),
        (RIGHT.format("scale = ...", "rng.laplace(scale=scale)"), None, "blank"),
        (RIGHT.format("", "None"), None, "No result"),
        (RIGHT.format("", "scores"), None, "Wrong shape"),
        (RIGHT.format("", "np.nan"), None, "NaN"),
        (RIGHT.format("", "'eleven'"), None, "starter"),
        ("def private_count(scores): return 1", None, "starter"),
        ("def mine(): pass", None, "def private_count("),
        ("", None, "def private_count("),
    ],
)
def test_a_mistake_is_explained_at_its_line(code, line, says):
    verdict = run(code)
    assert (verdict["passed"], verdict["line"]) == (False, line)
    assert says in verdict["message"]


def test_a_notebook_shows_the_start_of_what_is_printed_as_text():
    def private_count(scores, epsilon, rng):
        print("<b>")
        return 0

    verdict = labs.check(private_count)
    assert verdict.printed == "<b>\n" * (running.MAX_PRINTED // 4)
    assert "<b>" not in verdict._repr_html_()


def test_an_unknown_function_is_refused():
    with pytest.raises(ValueError, match="no lab"):
        labs.check(len)


def test_the_labs_need_only_numpy():
    program = (
        "import sys; before = set(sys.modules); from dputil.labs import page, running; "
        "running.labs(); print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    outside = {name for name in loaded if "cython" not in name} - sys.stdlib_module_names
    assert outside <= {"dputil", "numpy", "_cyutility"}


@given(st.integers(1, 5_000), st.floats(0, 1))
def test_the_binomial_test_agrees_with_scipys(trials, chance):
    hits = np.arange(trials + 1)
    exact = np.minimum(
        stats.binom.cdf(hits, trials, chance), stats.binom.sf(hits - 1, trials, chance)
    )
    assert (checks.rejects(hits, trials, chance, chance) == (exact < checks.ALPHA / 2)).all()
