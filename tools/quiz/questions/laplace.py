"""Numeric questions for *The Laplace mechanism*."""

from math import exp

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    2, decimals=1, safe="up", lo=range(10, 41, 5), hi=range(50, 201, 5), epsilon=steps(0.2, 2, 0.1)
)
def scale_for_a_sum(lo: int, hi: int, epsilon: float) -> Problem:
    return Problem(
        f"Each student's score is clipped to the public bounds {lo} and {hi}. You release the sum "
        f"with the Laplace mechanism at ε = {epsilon:g}, for add/remove neighbors. What is the "
        "scale of the noise?",
        (hi / epsilon, f"A new student can add {hi} to the sum, so the scale is {hi}/{epsilon:g}."),
        [
            (
                (hi - lo) / epsilon,
                "This uses the width of the bounds, but a new student adds her whole score.",
            ),
            (hi * epsilon, "Divide by ε. A smaller ε needs more noise."),
            (1 / epsilon, "A sensitivity of 1 is for a count, and this is a sum."),
        ],
    )


@numeric(2, decimals=1, cap=range(2, 13), epsilon=steps(0.2, 1.5, 0.1), margin=range(3, 31))
def chance_of_a_large_error(cap: int, epsilon: float, margin: int) -> Problem | None:
    scales = margin * epsilon / cap
    if not 0.3 < scales < 3.2:
        return None
    return Problem(
        f"A sum has sensitivity {cap}, and is released with the Laplace mechanism at "
        f"ε = {epsilon:g}. What is the chance, in percent, that the release is more than {margin} "
        "away from the true sum, in either direction?",
        (
            100 * exp(-scales),
            f"The scale is b = {cap}/{epsilon:g}, and the chance is exp(−{margin}/b).",
        ),
        [
            (50 * exp(-scales), "This counts only one direction."),
            (100 - 100 * exp(-scales), "This is the chance of staying within the margin."),
            (100 * exp(-margin * epsilon), "This uses the scale 1/ε, and forgets the sensitivity."),
        ],
    )


@numeric(
    2, decimals=2, count=range(10, 60), epsilon=steps(0.5, 2.5, 0.1), part=steps(0.6, 0.9, 0.05)
)
def output_between_neighbors(count: int, epsilon: float, part: float) -> Problem:
    loss = epsilon * (2 * part - 1)
    return Problem(
        f"A count is {count} without Hana and {count + 1} with her. It gets Laplace noise at "
        f"ε = {epsilon:g}, for add/remove neighbors. The release is {count + part:g}. How many "
        "times as likely is this release with her as without her?",
        (
            exp(loss),
            f"The two distances are {1 - part:g} and {part:g}. The ratio of the densities is "
            f"exp({epsilon:g} × ({part:g} − {1 - part:g})).",
        ),
        [
            (exp(epsilon), "This is the limit. An output between the two counts doesn't reach it."),
            (loss, "This is the privacy loss, which is the logarithm of the ratio."),
            (exp(-loss), "This is upside down. The release is nearer the count with her."),
        ],
    )


@numeric(
    2, decimals=1, safe="up", lectures=range(10, 31), most=range(3, 8), epsilon=steps(0.4, 2, 0.2)
)
def missed_lectures(lectures: int, most: int, epsilon: float) -> Problem:
    return Problem(
        f"A course has {lectures} lectures, and no student missed more than {most}. You publish "
        f"the total number of missed lectures with Laplace noise at ε = {epsilon:g}. What is the "
        "scale?",
        (
            lectures / epsilon,
            f"A new student could miss every lecture, so Δ = {lectures}, and the scale is Δ/ε.",
        ),
        [
            (most / epsilon, f"The number {most} comes from the data, so it must play no part."),
            (lectures * epsilon, "Divide by ε. A smaller ε needs more noise."),
            (1 / epsilon, "A sensitivity of 1 is for a count of students, and this is a sum."),
        ],
    )
