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
def recall_of_a_search(common: int, missed: int, false: int) -> Problem:
    found = common - missed
    announced = found + false
    return Problem(
        f"There are {common} words that a private search should find. It announces {announced} "
        f"words, and {found} of them are right. What is its recall, in percent?",
        (
            100 * found / common,
            f"Recall is the share of the common words that were announced: {found}/{common}.",
        ),
        [
            (100 * found / announced, "This is the share of the announcements that are right."),
            (100 * announced / common, "This counts the false discoveries as found."),
        ],
    )


@numeric(17, decimals=1, rounds=range(3, 7), size=range(1200, 6001, 300), extra=range(40, 181))
def count_from_a_round(rounds: int, size: int, extra: int) -> Problem:
    support = size // 3 + extra
    return Problem(
        f"In the prefix extending method, {rounds * size:,} students are divided at random among "
        f"{rounds} rounds. A report supports its true prefix with probability 2/3, and any other "
        f"with probability 1/3. Of one round's {size:,} reports, {support:,} support “ma”. What is "
        "the estimated count of “ma” among all the students?",
        (
            3 * extra * rounds,
            f"In the round it is ({support} − {size // 3})/(1/3). The round is a random sample, so "
            f"multiply by {rounds}.",
        ),
        [
            (3 * extra, "This counts only the students of one round."),
            (extra * rounds, "After subtracting the chance support, divide by p − q."),
            (support * rounds, "A third of the other reports support it by chance."),
        ],
    )
