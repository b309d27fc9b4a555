"""Numeric questions for *Disclosure*."""

from tools.quiz.numeric import Problem, numeric, steps


@numeric(1, decimals=1, n=range(12, 41), mean=steps(50, 75, 0.5), rise=steps(0.2, 1.2, 0.1))
def differencing_two_means(n: int, mean: float, rise: float) -> Problem | None:
    after = mean + rise
    score = (n + 1) * after - n * mean
    if score > 100:
        return None
    return Problem(
        f"The mean score of {n} students is exactly {mean:g}. Hana takes the exam late, and the "
        f"mean of all {n + 1} is exactly {after:g}. What is her score?",
        (score, f"Subtract the two sums: {n + 1} × {after:g} − {n} × {mean:g}."),
        [
            (rise, "This subtracts the means. Turn each into a sum first."),
            (n * rise, f"This takes both sums over {n} students. The second has {n + 1}."),
            ((n + 1) * rise, "This is how far she is above the old mean. Add that mean."),
        ],
    )


@numeric(
    1,
    decimals=0,
    ana=range(30, 101),
    ben=range(30, 101),
    hidden=range(20, 101),
    first=range(400, 1000),
    second=range(400, 1000),
)
def what_a_secure_sum_reveals(ana: int, ben: int, hidden: int, first: int, second: int) -> Problem:
    total = ana + ben + hidden
    third = (total - first - second) % 1000
    announced = first + second + third
    return Problem(
        "Ana, Ben and Chen add up their scores, each from 0 to 100, with a secure sum. Every sum "
        "keeps only its remainder after dividing by 1,000. The three sums of shares that they "
        f"announce are {first}, {second} and {third}. Ana scored {ana} and Ben {ben}, and they "
        "tell each other. What is Chen's score?",
        (
            hidden,
            f"The announced sums add up to {announced}, so the total is {total}. Subtract "
            "the two known scores.",
        ),
        [
            (total, "This is the total of all three scores."),
            (announced - ana - ben, "Keep only the remainder after dividing by 1,000."),
            (third, "An announced sum is made of random shares. It is nobody's score."),
        ],
    )
