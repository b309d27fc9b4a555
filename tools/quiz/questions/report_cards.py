"""Numeric questions for *Report cards*."""

from math import sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    24, decimals=1, first=range(40, 121), second=range(40, 121), cells=range(3, 7), gap=range(4, 25)
)
def tables_that_agree(first: int, second: int, cells: int, gap: int) -> Problem:
    total = first + second
    return Problem(
        f"A school's noisy table by sex has two cells, {first} and {second}. Its noisy table by "
        f"year has {cells} cells, which add up to {total - gap}. Every cell has independent noise "
        "of the same size. Least squares makes the two tables agree. What is their common total?",
        (
            total - 2 * gap / (2 + cells),
            f"The gap of {gap} is shared equally among all "
            f"{2 + cells} cells. So the first table's total falls by 2 × {gap}/{2 + cells}.",
        ),
        [
            (total - gap / 2, "The plain mean ignores that a total of more cells is noisier."),
            (total - cells * gap / (2 + cells), "This trusts the noisier total more."),
            (total, "The second table also holds information about the total."),
        ],
    )


@numeric(24, decimals=1, first=steps(2, 9, 0.1), second=steps(1, 6, 0.1))
def margin_of_a_gap(first: float, second: float) -> Problem:
    error = sqrt(first**2 + second**2)
    return Problem(
        "A report card gives two groups' shares of proficient students. Their errors are "
        f"independent and about normal, with standard errors of {first:g} and {second:g} points. "
        "What is the 95% margin of the achievement gap, in points? Use 1.96 standard errors.",
        (1.96 * error, f"Variances add for a difference too: 1.96 × √({first:g}² + {second:g}²)."),
        [
            (1.96 * (first + second), "Variances add, but standard errors don't."),
            (1.96 * abs(first - second), "Subtracting the shares doesn't subtract their errors."),
            (error, "This is one standard error, and not the margin."),
        ],
    )


@numeric(24, decimals=1, years=range(3, 9), towns=range(3, 16), epsilon=steps(0.4, 1.2, 0.1))
def one_detailed_table(years: int, towns: int, epsilon: float) -> Problem:
    cell = 2 / epsilon**2
    return Problem(
        f"A school with {years} years and {towns} home towns measures one table of year and town, "
        f"with Laplace noise at ε = {epsilon:g} for add/remove neighbors. It adds up cells to "
        "count the first-year students. What is the variance of that count?",
        (
            towns * cell,
            f"It adds {towns} cells, each with a variance of 2/{epsilon:g}². Two separate tables "
            f"would give {4 * cell:.1f} before the repair, so with many towns they are better.",
        ),
        [
            (cell, "This is one cell. The count adds a cell for each town."),
            (years * towns * cell, "This adds up the whole table, and not just one year."),
            (towns**2 * cell, "Variances add, but standard deviations don't."),
        ],
    )
