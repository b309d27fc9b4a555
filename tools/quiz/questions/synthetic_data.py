"""Numeric questions for *Synthetic data*."""

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    21,
    decimals=1,
    first=range(30, 51),
    second=range(15, 31),
    up=range(2, 16),
    more=range(2, 13),
    down=range(1, 9),
)
def distance_between_tables(
    first: int, second: int, up: int, more: int, down: int
) -> Problem | None:
    real = [10, 90 - first - second, first, second]
    gaps = [up, more, down - up - more, -down]
    if gaps[2] >= 0:
        return None
    synthetic = [share + gap for share, gap in zip(real, gaps, strict=True)]
    listed = [", ".join(f"{share}%" for share in table) for table in (real, synthetic)]
    return Problem(
        f"The real shares of four grades are {listed[0]}. In synthetic records they are "
        f"{listed[1]}, in the same order. What is the total variation distance, in percent?",
        (up + more, "Add up the sizes of the four differences, and halve the sum."),
        [
            (2 * (up + more), "This counts each moved student twice: leaving, and arriving."),
            (max(map(abs, gaps)), "This is only the largest difference."),
            ((up + more) / 2, "This is the mean difference in a cell."),
        ],
    )


@numeric(
    21,
    decimals=1,
    safe="up",
    columns=range(4, 16),
    budget=steps(0.5, 3, 0.25),
    percent=range(30, 71, 10),
)
def scale_for_each_pair(columns: int, budget: float, percent: int) -> Problem:
    part = budget * percent / 100
    return Problem(
        f"A synthetic model of {columns} columns has the budget ε = {budget:g}, for add/remove "
        f"neighbors. It spends {percent}% of that on measuring a tree of pairs, in equal parts for "
        "each pair's table of counts. What scale of Laplace noise does each cell need?",
        (
            (columns - 1) / part,
            f"The tree has {columns - 1} pairs, and every student is in every "
            f"table. Each table has sensitivity 1, and gets ε = {part:g}/{columns - 1}.",
        ),
        [
            (1 / part, "The tables are about the same students, so they must share the ε."),
            (columns / part, "A tree on d columns has d − 1 pairs."),
            ((columns - 1) / budget, "This spends the whole budget on the pairs."),
        ],
    )


@numeric(
    21,
    decimals=1,
    high=range(70, 96, 5),
    low=range(30, 56, 5),
    few=range(5, 21, 5),
    many=range(30, 61, 5),
)
def rate_through_a_tree(high: int, low: int, few: int, many: int) -> Problem:
    return Problem(
        "A synthetic model links passing to posting, and having a job to posting. Half of its "
        f"students post. Of those, {high}% pass and {few}% have a job. Of the others, {low}% pass "
        f"and {many}% have a job. What percentage of its students with a job pass?",
        (
            (few * high + many * low) / (few + many),
            f"Among students with a job, {few} post for every {many} who don't. Take the mean of "
            f"{high} and {low} with those weights.",
        ),
        [
            ((high + low) / 2, "This is for all students. Those with a job post less often."),
            (low, "Some students with a job do post."),
            ((few * high + many * low) / 200, "Divide by the share who have a job."),
        ],
    )
