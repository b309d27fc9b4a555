"""Numeric questions for *Sensitivity*."""

from tools.quiz.numeric import Problem, numeric, steps


@numeric(30, decimals=0, median=range(45, 66), below=range(1, 31), above=range(1, 31))
def local_sensitivity_of_a_median(median: int, below: int, above: int) -> Problem:
    scores = [median - below - 9, median - below, median, median + above, median + above + 4]
    return Problem(
        f"Five students have the scores {', '.join(map(str, scores))}, within the public bounds 0 "
        "and 100. Neighbors replace one student's score. What is the local sensitivity of the "
        "median?",
        (
            max(below, above),
            "One replacement can move the median to the next score on either "
            f"side. The larger of the two gaps, {below} and {above}, counts.",
        ),
        [
            (min(below, above), "This is the smaller gap. Sensitivity is the largest change."),
            (below + above, "One replacement moves the median in just one direction."),
            (100, "This is the sensitivity over all data sets, and not for this one."),
        ],
    )


@numeric(
    30,
    decimals=2,
    safe="up",
    blocks=range(10, 61, 5),
    size=range(10, 41, 5),
    hi=range(20, 101, 10),
    epsilon=steps(0.3, 1.5, 0.1),
)
def scale_for_blocks(blocks: int, size: int, hi: int, epsilon: float) -> Problem:
    return Problem(
        f"Sample-and-aggregate puts {blocks * size:,} students into {blocks} separate blocks, "
        f"by a separate random draw for each student. Each block's answer is clipped to the "
        f"bounds 0 and {hi}. The mean of the answers gets Laplace noise at ε = {epsilon:g}, for "
        "replace neighbors. What is the scale of the noise?",
        (
            hi / (blocks * epsilon),
            f"One student can move one block's answer by {hi}, and so the "
            f"mean by {hi}/{blocks}. Divide that by ε.",
        ),
        [
            (
                hi / (blocks * size * epsilon),
                "One student can move her block's whole answer, so "
                "divide by the number of blocks, and not of students.",
            ),
            (hi / epsilon, "This is for the sum of the answers, and not for their mean."),
            (hi / (size * epsilon), "This divides by the mean size of a block."),
        ],
    )
