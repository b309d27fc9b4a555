"""Numeric questions for *Regression*."""

from statistics import stdev

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    26,
    decimals=3,
    n=steps(96, 104, 0.1),
    x=range(40, 61),
    y=range(45, 66),
    xx=range(42, 51),
    xy=range(30, 41),
)
def slope_from_noisy_sums(n: float, x: int, y: int, xx: int, xy: int) -> Problem | None:
    above, below = n * xy - x * y, n * xx - x * x
    if not 0.1 < above / below < 1 or xx > x:
        return None
    return Problem(
        f"A private release gives these noisy sums: n = {n:g}, Σx = {x}, Σy = {y}, Σx² = {xx} and "
        f"Σxy = {xy}. Use them in place of the true sums. What is the least squares slope of y on "
        "x, for a line with an intercept?",
        (above / below, f"The slope is (nΣxy − ΣxΣy)/(nΣx² − (Σx)²) = {above:g}/{below:g}."),
        [
            (xy / xx, "This is for a line with no intercept."),
            (y / x, "This is the ratio of the two means."),
            (above / (n * xx), "The denominator must subtract (Σx)²."),
        ],
    )


@numeric(26, decimals=2, low=range(1, 7), middle=range(7, 12), high=range(12, 25))
def clustered_error(low: int, middle: int, high: int) -> Problem:
    gains = [low, middle, middle + 1, high]
    spread = stdev(gains)
    return Problem(
        f"In four schools of 100 pupils each, small classes gain {low}, {middle}, {middle + 1} and "
        f"{high} points. These gains have a standard deviation of {spread:.3f}. What is the "
        "clustered standard error of the mean gain?",
        (spread / 2, "The sample is four schools, so divide by √4."),
        [
            (spread / 20, "This counts 400 independent pupils, but there are only four schools."),
            (spread, "This is the spread of single schools, and not of their mean."),
            (spread / 4, "Divide by the square root of the number of schools."),
        ],
    )
