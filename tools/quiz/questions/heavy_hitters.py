"""Numeric questions for *Heavy hitters*."""

from math import sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(17, decimals=2, n=range(20, 61, 5), larger=range(80, 501, 20), share=steps(2, 8, 0.1))
def smallest_share(n: int, larger: int, share: float) -> Problem:
    return Problem(
        f"With {n},000 students, the rarest word that a search for heavy hitters can find is held "
        f"by {share:g}% of them. ε and all other settings stay the same. What is that share, in "
        f"percent, with {larger},000 students?",
        (
            share * sqrt(n / larger),
            "The noise in a count grows like √n, so the share shrinks like "
            f"1/√n: {share:g} × √({n}/{larger}).",
        ),
        [
            (share * n / larger, "This keeps the smallest count fixed, but the noise grows."),
            (share * sqrt(larger / n), "The count grows like √n. The share shrinks."),
            (share, "The noise grows more slowly than the number of students."),
        ],
    )


@numeric(17, decimals=1, common=range(20, 61), missed=range(3, 16), false=range(1, 13))
def precision_of_a_search(common: int, missed: int, false: int) -> Problem:
    found = common - missed
    announced = found + false
    return Problem(
        f"There are {common} words that a private search should find. It announces {announced} "
        f"words, and {found} of them are right. What is its precision, in percent?",
        (
            100 * found / announced,
            f"Precision is the right share of what was announced: {found}/{announced}.",
        ),
        [
            (100 * found / common, "This is the recall."),
            (100 * false / announced, "This is the share of false discoveries."),
        ],
    )
