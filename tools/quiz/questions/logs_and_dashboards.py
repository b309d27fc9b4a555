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


@numeric(
    25,
    decimals=1,
    levels=(5, 6, 7),
    day=range(7, 128),
    rows=range(2, 7),
    epsilon=steps(0.5, 2, 0.25),
)
def error_of_a_running_total(levels: int, day: int, rows: int, epsilon: float) -> Problem | None:
    days, blocks, scale = 2**levels - 1, day.bit_count(), levels * rows / epsilon
    if day > days:
        return None
    lengths = " + ".join(str(1 << bit) for bit in reversed(range(levels)) if day >> bit & 1)
    return Problem(
        f"A binary tree mechanism runs for {days} days, with blocks of 1, 2, 4, …, "
        f"{2 ** (levels - 1)} days. It keeps at most {rows} rows of each student in all. Every "
        f"block gets Laplace noise of the same scale b, with variance 2b². The whole release has "
        f"ε = {epsilon:g}, for adding or removing a student. What is the standard deviation of the "
        f"noise in the total of day {day}?",
        (
            scale * sqrt(2 * blocks),
            f"A row lies in up to {levels} blocks, so b = {levels} × "
            f"{rows}/{epsilon:g}. The total uses {blocks} blocks, as {day} = {lengths}. Their "
            "variances add.",
        ),
        [
            (scale * sqrt(2), "This is the noise of one block."),
            (scale * sqrt(2) * blocks, "Variances add, but standard deviations don't."),
            (
                scale / levels * sqrt(2 * blocks),
                "A row lies in one block of each length, and the scale must cover them all.",
            ),
        ],
    )
