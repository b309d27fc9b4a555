"""Numeric questions for *Random forests*."""

from math import exp, log

from tools.quiz.numeric import Problem, numeric, steps


@numeric(12, decimals=1, fails=range(2, 21), lead=range(1, 7), epsilon=steps(0.1, 1, 0.05))
def wrong_leaf(fails: int, lead: int, epsilon: float) -> Problem | None:
    stop = exp(-epsilon * lead)
    if stop < 0.08:
        return None
    return Problem(
        f"A leaf holds {fails + lead} students who passed and {fails} who failed. Permute-and-flip "
        "visits the two labels in random order. It always stops at the leader. At a label that is "
        f"j students behind, it stops with probability exp(−εj). At ε = {epsilon:g}, what is the "
        "chance, in percent, that the leaf says “fail”?",
        (
            50 * stop,
            f"“Fail” must come first, with chance 1/2, and then stop the visit, with "
            f"chance exp(−{epsilon:g} × {lead}).",
        ),
        [
            (100 * stop, "Half of the time the leader comes first, and “fail” is never visited."),
            (
                100 * stop / (1 + stop),
                "This is the exponential mechanism with weights exp(ε × count).",
            ),
            (
                100 * fails / (2 * fails + lead),
                "The rule uses the gap, and not the share who failed.",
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
