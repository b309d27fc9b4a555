"""Numeric questions for *Running a survey*."""

from math import sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(18, decimals=2, invited=range(200, 2001, 50), rate=range(30, 81, 10), ratio=range(2, 6))
def margin_of_a_survey(invited: int, rate: int, ratio: int) -> Problem:
    p, q, n = ratio / (ratio + 1), 1 / (ratio + 1), invited * rate // 100
    margin = 196 / (p - q) * sqrt(p * q / n)
    return Problem(
        f"You invite {invited:,} students to a yes/no survey at ε = ln {ratio}, and {rate}% hand "
        "in a code. What is the 95% margin of the estimated share among those who replied, in "
        "percentage points? Use 1.96 standard errors.",
        (
            margin,
            f"Here p = {ratio}/{ratio + 1}, q = 1/{ratio + 1} and n = {n:,}. The margin is "
            "1.96 × √(pq/n)/(p − q), times 100.",
        ),
        [
            (margin * sqrt(rate / 100), "Only the students who reply count toward n."),
            (margin * (p - q), "This forgets to divide by p − q."),
            (margin / 1.96, "This is one standard error."),
        ],
    )


@numeric(18, decimals=1, n=range(200, 801, 20), p=steps(0.7, 0.85, 0.05), yes=range(60, 301))
def share_from_codes(n: int, p: float, yes: int) -> Problem | None:
    q, repeats = 1 - p, n // 10
    if not q + 0.05 < yes / n < 0.6:
        return None
    return Problem(
        f"A survey page reports the true answer, yes or no, with probability {p:g}. The form holds "
        f"{n + repeats} replies, of which {repeats} repeat an earlier code. Of the different "
        f"codes, {yes} report “yes”. What is the estimated share of “yes”, in percent?",
        (
            100 * (yes / n - q) / (p - q),
            f"Set the repeats aside, which leaves {n}. The share is ({yes}/{n} − {q:g})/{p - q:g}.",
        ),
        [
            (100 * (yes / (n + repeats) - q) / (p - q), "A repeated code is not another student."),
            (100 * yes / n, "This is the share of the reports. Correct it for the coins."),
            (100 * (yes / n - q), "After subtracting q, divide by p − q."),
        ],
    )
