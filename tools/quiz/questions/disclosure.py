"""Numeric questions for *Disclosure*."""

from tools.quiz.numeric import Problem, numeric, steps


@numeric(1, decimals=1, n=range(12, 41), mean=steps(50, 75, 0.5), rise=steps(0.2, 1.2, 0.1))
def differencing_two_means(n: int, mean: float, rise: float) -> Problem | None:
    after = mean + rise
    score = (n + 1) * after - n * mean
    if score > 100:
        return None
    return Problem(
        f"The mean score of {n} students is exactly {mean:g}. One more student joins, and the "
        f"mean of all {n + 1} is exactly {after:g}. What is her score?",
        (score, f"Subtract the two sums: {n + 1} × {after:g} − {n} × {mean:g}."),
        [
            (rise, "This subtracts the means. Turn each into a sum first."),
            (n * rise, f"This takes both sums over {n} students. The second has {n + 1}."),
            ((n + 1) * rise, "This is how far she is above the old mean. Add that mean."),
        ],
    )


@numeric(1, decimals=0, a_only=range(3, 20), both=range(2, 20), x_only=range(3, 20))
def failures_in_the_overlap(a_only: int, both: int, x_only: int) -> Problem:
    in_a, in_x, everyone = a_only + both, x_only + both, a_only + both + x_only
    return Problem(
        "Everyone in a course is in department A, in the dorm, or in both. A report says that "
        f"{everyone} failed in all, {in_a} in department A, and {in_x} in the dorm. How many of "
        "those who failed are in both groups?",
        (both, f"Adding the groups counts the overlap twice: {in_a} + {in_x} − {everyone}."),
        [
            (in_a + in_x, "This counts the overlap twice. Compare it with the count for everyone."),
            (a_only, "These are in department A and not in the dorm."),
            (x_only, "These are in the dorm and not in department A."),
        ],
    )
