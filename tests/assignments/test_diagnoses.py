"""The slips that beginners make in an assignment, and what they are told."""

import functools

import numpy as np
import pytest

from tools.assignments import checks, probes, source

pytestmark = pytest.mark.filterwarnings("ignore::dputil.datasets.StandInWarning")
read = functools.cache(source.read)
SEEDED = ("rng.", "np.random.default_rng(0).")

# For each question: text of its model answer, what the student wrote instead, and the reply.
PUBLIC = {
    ("hw2_first_release", "q2"): [
        ("scale=", "", "write scale="),
        ("1 / epsilon", "epsilon", "upside down"),
        ("np.count_nonzero(grades < 10) + ", "", "added to the exact answer"),
        ("1 / epsilon)", "1 / epsilon, size=len(grades)).sum()", "sum of many draws"),
        ("rng.laplace(scale=1 / epsilon)", "abs(rng.laplace(scale=1 / epsilon))", "one-sided"),
        ("rng.laplace", "rng.normal", "use rng.laplace"),
        ("return ", "_ = ", "return, and not print"),
        (*SEEDED, "fixed seed"),
    ],
    ("hw2_first_release", "q3"): [
        ("np.minimum(absences, cap).sum()", "min(absences.sum(), cap)", "check the exact answer"),
        ("cap / epsilon", "epsilon / cap", "upside down"),
    ],
    ("hw2_first_release", "q4"): [
        ("scale=", "", "write scale="),
        ("sensitivity / epsilon)", "20 / epsilon, size=20).mean()", "bell-shaped"),
        ("sensitivity / epsilon)", "sensitivity / epsilon) // 1", "always a whole number"),
    ],
    ("hw2_first_release", "q5"): [(", size=5", "", "size= missing")],
    ("hw2_first_release", "q10"): [("np.log", "np.log10", "natural")],
    ("hw2_first_release", "q9"): [
        ("return odds", "return 100 * odds", "percentage"),
    ],
    ("hw3_budget", "q3"): [
        ("epsilon / terms", "epsilon", "too little noise"),
        ("20 / n", "20 // n", "as // can make it"),
        ("scale=scale", "scale=1 / scale", "upside down"),
    ],
    ("hw3_budget", "q6"): [
        ("scale=", "", "write scale="),
        ("scale=sigma", "scale=sigma**2", "a variance"),
        ("rng.normal", "rng.laplace", "use rng.normal"),
    ],
    ("hw4_survey", "q2"): [("< p", "> p", "swapped chances")],
    ("hw4_survey", "q4"): [
        ("epsilon / 2", "epsilon", "must ε be halved"),
        ("random(bits.shape)", "random()", "one draw for all"),
        (*SEEDED, "fixed seed"),
    ],
    ("hw5_tables", "q7"): [("random(n) <", "random(n) >", "swapped chances")],
    ("hw6_early_warning", "q6"): [("scale=", "", "write scale=")],
    ("hw9_regression", "q1"): [
        ("scale=", "", "write scale="),
    ],
    ("hw9_regression", "q5"): [
        ("sums + rng.laplace(scale=scale, size=2)", "abs(sums + rng.laplace(0, scale, 2))", "abs"),
        ("sums + rng.laplace(scale=scale, size=2)", "rng.laplace(sums, scale).clip(0)", "pile up"),
    ],
}
# In the part of assignment 2's count that looks at the exact answer, and not at the noise.
HIDDEN = [
    ("scale=", "", "write scale="),
    ("1 / epsilon", "epsilon", "divide by ε"),
    ("1 / epsilon)", "1 / epsilon) // 1", "rounded down"),
    ("np.count_nonzero(grades < 10) + ", "", "added to the exact answer"),
    ("< 10", "<= 10", "which grades count as a fail"),
]


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(checks, "rng", np.random.default_rng(0))


def answer(name, number, old, new):
    (question,) = (each for each in read(name).coded if each.name == number)
    assert old in question.solution
    return probes.Probe(read(name), question, "a slip", question.solution.replace(old, new), 0)


@pytest.mark.parametrize(
    ("name", "number", "old", "new", "says"),
    [(*question, *slip) for question, slips in PUBLIC.items() for slip in slips],
)
def test_the_public_checks_name_a_slip(name, number, old, new, says):
    probe = answer(name, number, old, new)
    assert says in probe.scheme.public_failure(probe.answers()).diagnosis.casefold()


@pytest.mark.parametrize(("old", "new", "says"), HIDDEN)
def test_the_exact_answer_is_blamed_only_if_it_is_wrong(old, new, says):
    assert (
        says
        in answer("hw2_first_release", "q2", old, new).mark().parts["the count"].diagnosis.lower()
    )


@pytest.mark.parametrize("check", [checks.laplace, checks.gaussian])
@pytest.mark.parametrize("shift", [-30, 0, 5, 30])
@pytest.mark.parametrize("factor", [0.1, 0.5, 2, 10])
def test_a_diagnosis_agrees_with_the_figures_beside_it(check, shift, factor):
    draw = checks.rng.laplace if check is checks.laplace else checks.rng.normal
    with pytest.raises(checks.Wrong) as raised:
        check(draw(100 + shift, 3 * factor, 4000), 100, 3)
    diagnosis, detail = raised.value.diagnosis, raised.value.detail
    if shift:
        assert diagnosis.startswith("off center")
        center = float(detail.split("center on ")[1].split(",")[0])
        assert center == pytest.approx(100 + shift, abs=factor)
    else:
        assert diagnosis.startswith("too little" if factor < 1 else "too much")
        scale = float(detail.split("about ")[1].split(",")[0])
        assert scale == pytest.approx(3 * factor, rel=0.15)


def test_a_caret_for_a_power_is_named():
    probe = answer("hw2_first_release", "q2", "1 / epsilon", "epsilon ^ -1")
    assert "a power is written **" in probe.scheme.public_failure(probe.answers()).diagnosis
