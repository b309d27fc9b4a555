"""Numeric questions for *Sensitivity*."""

from math import exp

from tools.quiz.numeric import Problem, numeric, steps


@numeric(32, decimals=0, median=range(45, 66), below=range(1, 31), above=range(1, 31))
def local_sensitivity_of_a_median(median: int, below: int, above: int) -> Problem:
    scores = [median - below - 9, median - below, median, median + above, median + above + 4]
    return Problem(
        f"Five students have the scores {', '.join(map(str, scores))}, within the public bounds 0 "
        "and 100. Neighbors replace one student's score. What is the local sensitivity of the "
        "median?",
        (
            max(below, above),
            "One replacement can move the median to the next score on either "
            f"side. The larger of the two gaps, {below} and {above}, counts.",
        ),
        [
            (min(below, above), "This is the smaller gap. Sensitivity is the largest change."),
            (below + above, "One replacement moves the median in just one direction."),
            (100, "This is the sensitivity over all data sets, and not for this one."),
        ],
    )


@numeric(32, decimals=1, safe="up", median=range(50, 66), gap=range(2, 9), epsilon=steps(1, 2, 0.1))
def smooth_sensitivity(median: int, gap: int, epsilon: float) -> Problem:
    # The class is 10, median - gap, median, median + 1 and 80.
    widest = [gap, median - 10, median, 70, 90, 100]

    def largest(rate: float) -> float:
        return max(exp(-rate * k) * value for k, value in enumerate(widest))

    return Problem(
        "For a median of five scores, the largest local sensitivities within 0, 1, 2, 3, 4 and 5 "
        f"replacements are {', '.join(map(str, widest))}. Each replacement is discounted by a "
        f"factor of exp(−ε/2), with ε = {epsilon:g}. What is the smooth sensitivity?",
        (
            largest(epsilon / 2),
            "Multiply the value for k steps by exp(−kε/2), and take the largest.",
        ),
        [
            (gap, "This is the local sensitivity, which ignores the nearby classes."),
            (largest(epsilon), "This discounts each step by exp(−ε), which is too much."),
            (100, "This is the global sensitivity, with no discount."),
        ],
    )
