"""Numeric questions for *Your gradebook*."""

from math import log

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    15,
    decimals=1,
    earned=steps(40, 90, 0.1),
    missed=steps(12, 40, 0.1),
    blank=steps(3, 12, 0.1),
    top=(40, 50, 60, 80),
)
def mean_from_a_table(earned: float, missed: float, blank: float, top: int) -> Problem:
    return Problem(
        f"An exam is scored from 0 to {top}. A student with a grade divides her 1 between "
        "“earned” and “missed”, in proportion to her points. Any other student puts it in “no "
        f"grade”. The noisy cells are {earned:g} earned, {missed:g} missed and {blank:g} no grade. "
        "What mean score is released for the students who have a grade?",
        (
            top * earned / (earned + missed),
            f"Earned plus missed is the noisy number of grades. The "
            f"mean is {top} × {earned:g}/{earned + missed:g}.",
        ),
        [
            (top * earned / (earned + missed + blank), "This counts a missing grade as a zero."),
            (100 * earned / (earned + missed), f"This is a percentage. The top score is {top}."),
            (top * missed / (earned + missed), "This is the mean number of points missed."),
        ],
    )


@numeric(
    15,
    decimals=2,
    safe="down",
    budget=steps(3, 6, 0.5),
    reports=range(2, 5),
    each=steps(0.1, 0.35, 0.05),
    mean=steps(0.1, 0.9, 0.05),
)
def left_in_the_ledger(budget: float, reports: int, each: float, mean: float) -> Problem | None:
    left = budget - 2 * reports * each - mean
    if left < 0.2:
        return None
    return Problem(
        f"A ledger has the budget ε = {budget:g}, for replace neighbors. It is charged for "
        f"{reports} reports, each with ε = {each:g} for add/remove neighbors. It is also charged "
        f"for one mean, with ε = {mean:g} for replace neighbors. All are about the same students. "
        "How much of the budget is left?",
        (
            left,
            f"An add/remove ε counts twice for replace neighbors: {budget:g} − {reports} × 2 × "
            f"{each:g} − {mean:g}.",
        ),
        [
            (budget - reports * each - mean, "Convert the reports to replace neighbors first."),
            (left - mean, "The mean is already for replace neighbors, so it isn't doubled."),
            (budget - left, "This is what has been spent."),
        ],
    )


@numeric(15, decimals=2, safe="down", before=range(2, 21), after=range(25, 61))
def epsilon_from_the_harm(before: int, after: int) -> Problem:
    ratio = after / (100 - after) / (before / (100 - before))
    return Problem(
        "A classmate knows every other grade, and that Priya is in the class. He thinks that she "
        f"failed with probability {before}%. Your releases together must never raise this above "
        f"{after}%. What is the largest total ε that promises this, for add/remove neighbors?",
        (
            log(ratio) / 2,
            f"His odds may grow from {before}/{100 - before} to {after}/{100 - after}. His two "
            "worlds are two steps apart, so ε is half the natural logarithm of that factor.",
        ),
        [
            (log(after / before) / 2, "The limit is on his odds, and not on his probability."),
            (ratio, "This is the factor by which his odds may grow."),
            (log(ratio), "Changing her grade takes two steps: remove her row, and add another."),
        ],
    )
