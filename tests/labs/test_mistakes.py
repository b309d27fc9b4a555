"""The slips that beginners make in a lab, and what they are told."""

import json

import pytest

from dputil.labs import page

# A right answer to each lab: its arguments, and its body.
RIGHT = {
    "private_count": ("scores, epsilon, rng", "return (scores < 60).sum() + NOISE(0, 1 / epsilon)"),
    "private_total": (
        "posts, epsilon, rng",
        "return posts.clip(0, 20).sum() + NOISE(0, 20 / epsilon)",
    ),
    "private_dashboard": (
        "counts, budget, rng",
        "return counts + NOISE(0, counts.shape[1] / budget, counts.shape)",
    ),
    "private_chart": (
        "grades, epsilon, rng",
        "return ((grades[:, None] == [*'ABCDEF']).sum(0) + NOISE(0, 2 / epsilon, 6))",
    ),
    "private_leads": (
        "answers, epsilon, rng",
        "k = len(answers.T); return answers.sum(0) - answers.sum() / k + NOISE(0, k/2/epsilon, k)",
    ),
    "clip_and_noise": (
        "rows, C, z, rng",
        "total = (rows / np.maximum(1, (rows**2).sum(1)[:, None] ** 0.5 / C)).sum(0); "
        "return total + rng.normal(0, z * C, 3)",
    ),
    "randomize_answer": (
        "truth, epsilon, rng",
        "p = np.exp(epsilon) / (1 + np.exp(epsilon)); return truth ^ (rng.random() > p)",
    ),
}
MISTAKES = [
    ("private_count", "1 / epsilon", "epsilon", "upside down"),
    ("private_count", "NOISE(0, 1 / epsilon)", "abs(NOISE(0, 1 / epsilon))", "one-sided"),
    ("private_count", "NOISE(0,", "rng.uniform(-3 / epsilon, 2 / epsilon +", "tails are too light"),
    ("private_count", "(scores < 60).sum() + ", "", "added to the exact answer"),
    ("private_count", "return (scores < 60).sum() + NOISE", "print", "return, and not print"),
    ("private_count", "1 / epsilon", "epsilon ^ -1", "written **"),
    ("private_total", "20 / epsilon)", "20 / epsilon, 20).sum()", "sum of many draws"),
    ("private_total", "clip(0, 20).sum()", "sum().clip(0, 20)", "check the exact answer"),
    ("private_total", "NOISE(0, 20", "rng.exponential(60", "one-sided"),
    ("private_dashboard", "+ NOISE", "+ rng.normal", "use rng.laplace"),
    ("private_chart", "return ", "return np.abs", "abs turns"),
    ("private_chart", "6))", "6)).astype(int)", "rounded down"),
    ("private_leads", "0, k/2/epsilon, k", "k/2/epsilon, size=k", "write scale="),
    ("clip_and_noise", "z * C", "(z * C) ** 2", "a variance"),
    ("clip_and_noise", "total + ", "", "noise alone"),
    ("clip_and_noise", "rng.normal(0, z * C, 3)", "abs(rng.normal(0, z * C, 3))", "one-sided"),
    ("randomize_answer", " / (1 + np.exp(epsilon))", "", "not between 0 and 1"),
    ("randomize_answer", "np.exp(epsilon)", "np.e ^ epsilon", "written **"),
]


@pytest.mark.parametrize(("name", "old", "new", "says"), MISTAKES)
def test_a_slip_is_named(name, old, new, says):
    arguments, body = RIGHT[name]
    assert old in body
    body = body.replace(old, new).replace("NOISE", "rng.laplace")
    verdict = json.loads(page.run(name, "", f"def {name}({arguments}):\n    {body}"))
    assert not verdict["passed"] and says in verdict["message"].casefold(), verdict["message"]
