"""Numeric questions for *Random forests*."""

from math import exp, log

from tools.quiz.numeric import Problem, numeric, steps


@numeric(12, decimals=1, fails=range(2, 21), lead=range(1, 7), epsilon=steps(0.1, 1, 0.05))
def wrong_leaf(fails: int, lead: int, epsilon: float) -> Problem | None:
    behind = exp(-epsilon * lead)
    if behind < 0.08:
        return None
    return Problem(
        f"A leaf holds {fails + lead} students who passed and {fails} who failed. It draws its "
        f"label with the weights exp(ε × count), at ε = {epsilon:g}. What is the chance, in "
        "percent, that it says “fail”?",
        (
            100 * behind / (1 + behind),
            f"Subtract the larger count from both. “Pass” then has the weight 1, and “fail” has "
            f"exp(−{epsilon:g} × {lead}). Divide that by the sum of the two.",
        ),
        [
            (100 * behind, "This is the ratio of the weights. Divide a weight by their sum."),
            (100 / (1 + behind**-0.5), "These weights have no 2 in the exponent."),
            (
                100 * fails / (2 * fails + lead),
                "The chance depends on the lead, and not on the share who failed.",
            ),
        ],
    )


@numeric(12, decimals=2, safe="up", before=range(55, 86), after=range(80, 98))
def loss_of_a_leaf(before: int, after: int) -> Problem | None:
    if after < before + 5:
        return None
    return Problem(
        f"A leaf says either “pass” or “fail”. It says “pass” with probability {before}%. When "
        f"one student is added, that becomes {after}%. What is the smallest ε that holds for "
        "this pair of neighbors, with δ = 0?",
        (
            log((100 - before) / (100 - after)),
            "Check both outputs. “Fail” has the larger ratio, "
            f"{100 - before}/{100 - after}, and ε is its natural logarithm. Other pairs of "
            "neighbors may need a larger ε.",
        ),
        [
            (
                log(after / before),
                "This checks only “pass”. The rarer output has the larger ratio.",
            ),
            ((100 - before) / (100 - after), "This is the ratio. ε is its natural logarithm."),
            (
                log(after / (100 - after)),
                "Compare one output on two neighbors, and not two outputs.",
            ),
        ],
    )


@numeric(12, decimals=1, n=range(4_000, 20_001, 500), trees=range(5, 32, 2), depth=range(3, 8))
def students_in_a_leaf(n: int, trees: int, depth: int) -> Problem | None:
    each = n / trees / 2**depth
    if each < 2:
        return None
    return Problem(
        f"A private forest has {trees} trees, and every path in a tree has {depth} questions. Each "
        f"of {n:,} students is sent to one tree. How many students does a leaf hold, on average?",
        (each, f"Each question doubles the paths, so there are {trees} × {2**depth} leaves."),
        [
            (n / 2**depth, "This counts every student in every tree."),
            (n / trees, "This is the number in a whole tree."),
            (n / trees / (2 * depth), "Each question doubles the paths. It doesn't add two."),
        ],
    )
