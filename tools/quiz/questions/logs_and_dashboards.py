"""Numeric questions for *Logs and dashboards*."""

from math import sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    25,
    decimals=1,
    safe="up",
    groups=range(2, 9),
    rows=range(2, 13),
    pages=range(20, 81, 5),
    epsilon=steps(0.3, 2, 0.1),
)
def scale_for_a_log(groups: int, rows: int, pages: int, epsilon: float) -> Problem:
    return Problem(
        f"You release the number of views of each of {pages} pages on a public list. For each "
        f"student, you keep at most {groups} pages, and at most {rows} views of each. What scale "
        f"of Laplace noise does each count need at ε = {epsilon:g}, for adding or removing a "
        "student?",
        (
            groups * rows / epsilon,
            f"One student changes the counts by {groups} × {rows} in all. Divide that by ε.",
        ),
        [
            (rows / epsilon, "One student counts on several pages, so the pages are not disjoint."),
            (pages * rows / epsilon, f"The cap keeps her to {groups} of the pages."),
            (1 / epsilon, "This protects one view, and not a student."),
        ],
    )


@numeric(25, decimals=1, day=range(10, 100), rows=range(5, 41, 5), epsilon=steps(0.5, 2, 0.25))
def error_of_a_running_total(day: int, rows: int, epsilon: float) -> Problem:
    scale = rows / epsilon
    return Problem(
        f"A dashboard keeps at most {rows} rows of each student in a whole term. It adds Laplace "
        f"noise to each day's own count, with ε = {epsilon:g} in all for adding or removing a "
        "student, and shows the sum of the noisy counts so far. What is the standard deviation of "
        f"the noise in the total of day {day}?",
        (
            scale * sqrt(2 * day),
            f"Each day has the scale b = {rows}/{epsilon:g}, and the variance 2b². Add {day} such "
            "variances, and take the square root.",
        ),
        [
            (scale * sqrt(2), "This is the noise of one day."),
            (scale * sqrt(2) * day, "Variances add, but standard deviations don't."),
            (sqrt(2 * day) / epsilon, "This protects one row, and not a student."),
        ],
    )


@numeric(25, decimals=3, safe="up", factor=steps(1.1, 2.5, 0.01), limit=(2, 3))
def delta_of_a_threshold(factor: float, limit: int) -> Problem:
    weights = [factor ** (limit - abs(noise)) for noise in range(-limit, limit + 1)]
    return Problem(
        "Each student counts in one group. Its count gets whole-number noise that is truncated at "
        f"−{limit} and {limit}, and each step away from zero divides the probability by "
        f"{factor:g}. A group is shown if its noisy count is above {limit}. What is δ, the "
        "probability that a group of one student is shown?",
        (
            1 / sum(weights),
            f"She needs a noise of {limit}. With a weight of 1 for each end, the {len(weights)} "
            f"weights add up to {sum(weights):.3f}, and δ is 1 divided by that.",
        ),
        [
            (2 / sum(weights), "Only the upper end shows her group."),
            (1 / sum(weights[limit:]), "The negative values need weights too."),
            (1 / max(weights), "Divide by the sum of all the weights."),
        ],
    )
