"""Numeric questions for *Dropout*."""

from tools.quiz.numeric import Problem, numeric


@numeric(
    27,
    decimals=1,
    n=range(40, 81, 5),
    first=range(4, 13),
    censored=range(8, 17),
    second=range(4, 11),
)
def still_there(n: int, first: int, censored: int, second: int) -> Problem:
    at_risk = n - first - censored
    return Problem(
        f"Of {n} students, {first} leave in week 1. The records of {censored} others end after "
        f"that week, while they are still enrolled. In week 2, {second} more leave. What "
        "percentage is still there after week 2, by the Kaplan-Meier estimate?",
        (
            100 * (1 - first / n) * (1 - second / at_risk),
            f"In week 2, {at_risk} are at risk. Multiply {n - first}/{n} by "
            f"{at_risk - second}/{at_risk}.",
        ),
        [
            (100 * (n - first - second) / n, "This counts the censored students as staying."),
            (100 * (at_risk - second) / n, "This counts the censored students as leaving."),
            (100 * (1 - second / at_risk), "This is the share that stays in week 2 alone."),
        ],
    )


@numeric(
    27,
    decimals=2,
    left=range(30, 61),
    stayed=range(70, 121, 5),
    others_left=range(40, 81, 5),
    others_stayed=range(250, 401, 10),
)
def odds_ratio_of_leaving(left: int, stayed: int, others_left: int, others_stayed: int) -> Problem:
    ratio = left / stayed / (others_left / others_stayed)
    return Problem(
        f"A noisy table says that {left} part-time students left and {stayed} stayed, and that "
        f"{others_left} full-time students left and {others_stayed} stayed. What is the odds ratio "
        "of leaving, for part-time against full-time students?",
        (ratio, f"Divide the odds {left}/{stayed} by the odds {others_left}/{others_stayed}."),
        [
            (
                left / (left + stayed) / (others_left / (others_left + others_stayed)),
                "This divides the two chances of leaving, and not the two odds.",
            ),
            (1 / ratio, "This is the ratio for full-time against part-time students."),
            (left / stayed, "These are the odds of the part-time students alone."),
        ],
    )
