"""Numeric questions for *Randomized response*."""

from math import exp, log, sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(7, decimals=2, safe="up", answers=range(3, 11), p=steps(0.55, 0.9, 0.01))
def epsilon_of_a_survey(answers: int, p: float) -> Problem:
    q = (1 - p) / (answers - 1)
    return Problem(
        f"A question has {answers} possible answers. A device reports the true one with "
        f"probability {p:g}. Otherwise it reports one of the other {answers - 1}, each equally "
        "likely. What is ε, for replacing a student's answer?",
        (log(p / q), f"Each other answer has q = {1 - p:g}/{answers - 1}, and ε = ln(p/q)."),
        [
            (log(p / (1 - p)), "This is for two answers. Here 1 − p is shared among several."),
            (p / q, "This is the ratio. ε is its natural logarithm."),
            (log(p * answers / (1 - p)), "1 − p is shared among the other answers, and not all."),
        ],
    )


@numeric(7, decimals=1, n=range(300, 1001, 20), p=steps(0.6, 0.85, 0.05), yes=range(100, 451))
def estimate_from_reports(n: int, p: float, yes: int) -> Problem | None:
    q = 1 - p
    if not n * q + 5 < yes < n * p - 5:
        return None
    return Problem(
        f"In a yes/no survey, each of {n:,} students reports the truth with probability {p:g}, "
        f"and the opposite otherwise. {yes} report “yes”. What is the unbiased estimate of the "
        "number whose true answer is “yes”?",
        ((yes - n * q) / (p - q), f"It is ({yes} − {n:,} × {q:g})/({p:g} − {q:g})."),
        [
            (yes, "The reports include false answers of both kinds."),
            (yes - n * q, "After subtracting nq, divide by p − q."),
            (yes / p, "This forgets the “yes” reports from students whose answer is “no”."),
        ],
    )


@numeric(7, decimals=2, n=range(100, 2001, 50), epsilon=steps(0.5, 2, 0.1))
def error_of_a_share(n: int, epsilon: float) -> Problem:
    p = exp(epsilon) / (1 + exp(epsilon))
    raw = 100 * sqrt(p * (1 - p) / n)
    return Problem(
        f"{n:,} students answer a yes/no question by randomized response at ε = {epsilon:g}. The "
        "coins give the estimated count the variance npq/(p − q)², where q = 1 − p. What is the "
        "standard error of the estimated share, in percentage points?",
        (
            raw / (2 * p - 1),
            f"p = exp(ε)/(1 + exp(ε)) = {p:.4f}. Take the square root of the "
            "variance, divide by n, and multiply by 100.",
        ),
        [
            (raw, "This forgets to divide by p − q."),
            (raw / (2 * p - 1) * n / 100, "This is the error in students, and not in the share."),
            (100 * sqrt(2) / (epsilon * n), "This is the error of the central model."),
        ],
    )
