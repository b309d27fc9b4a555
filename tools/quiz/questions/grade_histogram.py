"""Numeric questions for *A grade histogram*."""

from math import exp

from tools.quiz.numeric import Problem, numeric, steps


@numeric(3, decimals=1, bins=range(4, 13), epsilon=steps(0.3, 1.2, 0.05), margin=range(2, 9))
def every_bar_close(bins: int, epsilon: float, margin: int) -> Problem | None:
    miss = exp(-epsilon * margin)
    if not 0.02 < miss < 0.3:
        return None
    return Problem(
        f"A histogram with {bins} bars gets Laplace noise at ε = {epsilon:g}, for add/remove "
        f"neighbors, with no clamping. What is the exact chance, in percent, that every bar is "
        f"within {margin} of its true count?",
        (
            100 * (1 - miss) ** bins,
            f"One bar misses with chance exp(−{epsilon:g} × {margin}). The "
            f"bars are independent, so raise 1 minus that to the power {bins}.",
        ),
        [
            (100 * (1 - miss), "This is for one bar, and not for all of them."),
            (
                100 * (1 - exp(-epsilon * margin / bins)) ** bins,
                "The scale is 1/ε for any number of bars.",
            ),
            (100 * (1 - bins * miss), "Adding the chances of a miss gives only a lower bound."),
        ],
    )


@numeric(3, decimals=1, empty=range(8, 81), epsilon=steps(0.2, 1.5, 0.1))
def bias_of_clamping(empty: int, epsilon: float) -> Problem:
    return Problem(
        f"A histogram gets Laplace noise at ε = {epsilon:g}, for add/remove neighbors. Negative "
        f"counts are then clamped to zero. {empty} of its bars are truly empty. On average, how "
        "many students do those bars show in all?",
        (
            empty / epsilon / 2,
            f"Half of the draws become 0, and the others average b = "
            f"1/{epsilon:g}. So each of the {empty} bars shows b/2 on average.",
        ),
        [
            (0, "The noise averages zero only before clamping."),
            (
                empty / epsilon,
                "A draw averages b only when it is positive, which is half the time.",
            ),
            (empty * epsilon / 2, "The scale is 1/ε, and not ε."),
        ],
    )


@numeric(
    3, decimals=1, safe="up", clubs=range(11, 25), most=range(2, 6), epsilon=steps(0.2, 2, 0.1)
)
def scale_for_clubs(clubs: int, most: int, epsilon: float) -> Problem:
    return Problem(
        f"A school has {clubs} clubs, and its rules let a student join at most {most}. You publish "
        f"the number of members of every club with Laplace noise, at ε = {epsilon:g} for replace "
        "neighbors. What is the scale?",
        (
            2 * most / epsilon,
            f"She can leave {most} clubs and join {most} others, so Δ = {2 * most}.",
        ),
        [
            (most / epsilon, "This is for add/remove neighbors."),
            (clubs / epsilon, "One student can't change the count of every club."),
            (1 / epsilon, "Δ = 1 is for adding a student who is in just one count."),
        ],
    )
