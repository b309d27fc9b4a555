"""Numeric questions for *Regression*."""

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


@numeric(
    26,
    decimals=3,
    items=range(4, 13),
    variance=steps(0.6, 1.6, 0.05),
    covariance=steps(0.1, 0.45, 0.01),
)
def alpha_from_covariances(items: int, variance: float, covariance: float) -> Problem:
    own, pairs = items * variance, items * (items - 1)
    total, factor = own + pairs * covariance, items / (items - 1)
    return Problem(
        f"A test has k = {items} items. In a private table of covariances, the items' variances "
        f"have the mean {variance:g}, and the covariances between different items have the mean "
        f"{covariance:g}. Cronbach's alpha is k/(k − 1) × (1 − S/T). S is the sum of the items' "
        "variances, and T is the variance of the total score. What is alpha?",
        (
            factor * (1 - own / total),
            f"S = {own:g}. T is the sum of the whole table: S + {pairs} × "
            f"{covariance:g} = {total:g}.",
        ),
        [
            (
                factor * (1 - own / (own + pairs * covariance / 2)),
                "Each pair of items is in the table twice.",
            ),
            (1 - own / total, "This leaves out the factor k/(k − 1)."),
            (covariance / variance, "This is roughly the correlation of two items, not alpha."),
        ],
    )
