"""Numeric questions for *Law and policy*."""

from tools.quiz.numeric import Problem, numeric, steps


@numeric(29, decimals=1, low=range(10, 31), high=range(22, 51), up=range(1, 5), down=range(1, 5))
def share_that_is_shown(low: int, high: int, up: int, down: int) -> Problem | None:
    total = low + up + high - down
    if total < 30:
        return None
    return Problem(
        f"A program has {low} graduates with a low score and {high} with a high one. The two "
        f"counts get the noise +{up} and −{down}. The table hides a program whose noisy total is "
        "below 30, and neighbors add or remove a student. What share of high scores does it show, "
        "in percent?",
        (100 * (high - down) / total, f"It uses only the noisy counts: {high - down}/{total}."),
        [
            (100 * high / (low + high), "This is the true share, which stays secret."),
            (100 * (high - down) / (low + high), "The true total is a secret too."),
            (100 * (low + up) / total, "This is the share of low scores."),
        ],
    )


@numeric(29, decimals=1, safe="up", daily=steps(0.2, 3, 0.1), days=range(2, 6), weeks=range(8, 17))
def budget_for_a_term(daily: float, days: int, weeks: int) -> Problem:
    return Problem(
        f"A study app promises ε = {daily:g} for adding or removing one student's day. A student "
        f"uses it on {days} days a week for {weeks} weeks. What ε does that promise for all of her "
        "activity?",
        (daily * days * weeks, f"She has {days} × {weeks} privacy units, and their ε's add up."),
        [
            (daily, "This covers just one of her days."),
            (daily * days, "This covers one week."),
            (daily * weeks, "The unit is a day, and she has several in each week."),
        ],
    )
