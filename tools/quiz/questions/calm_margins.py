"""Numeric questions for *CALM's margins of error*."""

from math import sqrt

from tools.quiz.numeric import Problem, numeric


@numeric(19, decimals=1, students=range(4_000, 20_001, 500), views=range(3, 11), ratio=(2, 3, 5))
def margin_of_a_gap(students: int, views: int, ratio: int) -> Problem:
    plain = 196 * sqrt(views / students)
    margin = plain * (ratio + 3) / (ratio - 1)
    return Problem(
        f"A CALM survey divides {students:,} students equally among {views} views of two yes/no "
        f"attributes. Its randomized response has p = {ratio}/{ratio + 3} and q = 1/{ratio + 3}. "
        "What is the 95% margin of a gap between two equal groups, in percentage points? Use 1.96 "
        "standard errors.",
        (margin, f"The margin is 1.96/(p − q) × √({views}/{students:,}), times 100 for points."),
        [
            (plain, "This is the margin without noise. Divide by p − q."),
            (margin / sqrt(views), f"Only one student in {views} reports on this view."),
            (margin / 2, "This is for the matching share. The gap moves twice as far."),
        ],
    )


@numeric(19, decimals=1, gap=range(10, 31), error=range(6, 13), squares=range(160, 401, 20))
def shrunk_gap(gap: int, error: int, squares: int) -> Problem:
    noise = error**2
    return Problem(
        f"Many views each show a gap, with a standard error of {error} points. The mean of the "
        f"squared gaps is {squares}. You shrink them toward zero, with the weight "
        f"signal/(signal + noise). What does a gap of {gap} points become?",
        (
            gap * (squares - noise) / squares,
            f"The noise is {error}² = {noise}, so the signal is {squares} − {noise} = "
            f"{squares - noise}, and the weight is {squares - noise}/{squares}.",
        ),
        [
            (gap * noise / squares, "This is the part that shrinkage removes."),
            (gap * squares / (squares + noise), "The mean square already includes the noise."),
            (gap * (squares - error) / squares, "The noise is the square of the standard error."),
        ],
    )
