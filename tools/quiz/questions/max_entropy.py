"""Numeric questions for *Maximum entropy*."""

from math import log

from tools.quiz.numeric import Problem, numeric


@numeric(9, decimals=3, first=range(10, 61), second=range(2, 21), third=range(2, 13))
def entropy_of_a_table(first: int, second: int, third: int) -> Problem:
    counts = (first, second, third)
    shares = [count / sum(counts) for count in counts]
    entropy = -sum(share * log(share) for share in shares)
    return Problem(
        f"The four cells of a joint table hold {first}, {second}, {third} and 0 students. What is "
        "its entropy, with natural logarithms?",
        (
            entropy,
            f"Divide by {sum(counts)} to get shares x, and add up −x ln x. An empty cell adds 0.",
        ),
        [
            (entropy / log(2), "This uses logarithms to base 2."),
            (entropy / log(10), "This uses logarithms to base 10."),
            (log(4), "This is the greatest possible entropy, for four equal cells."),
        ],
    )


@numeric(
    9,
    decimals=1,
    day=range(100, 201, 10),
    evening=range(50, 91, 5),
    day_jobs=range(10, 41),
    evening_jobs=range(25, 46),
    day_passes=range(70, 96),
    evening_passes=range(10, 36),
)
def cell_from_two_tables(
    day: int, evening: int, day_jobs: int, evening_jobs: int, day_passes: int, evening_passes: int
) -> Problem:
    by_day = day_jobs * day_passes / day
    jobs, passes = day_jobs + evening_jobs, day_passes + evening_passes
    return Problem(
        f"Of {day} day students, {day_jobs} have a job and {day_passes} passed. Of {evening} "
        f"evening students, {evening_jobs} have a job and {evening_passes} passed. You rebuild the "
        "joint table of all three attributes by maximum entropy. How many students in it both "
        "have a job and passed?",
        (
            by_day + evening_jobs * evening_passes / evening,
            "Jobs and passing are independent "
            f"within each group: {day_jobs} × {day_passes}/{day} + {evening_jobs} × "
            f"{evening_passes}/{evening}.",
        ),
        [
            (
                jobs * passes / (day + evening),
                "This merges the groups first, and so loses what the two tables say.",
            ),
            (by_day, "This is for the day students only."),
            ((day + evening) / 4, "Equal cells would not match the marginals."),
        ],
    )
