"""Numeric questions for *Naive Bayes*."""

from math import exp, log

from tools.quiz.numeric import Problem, numeric, signed, steps


@numeric(
    11,
    decimals=1,
    n=range(8, 31),
    mean=steps(55, 80, 0.5),
    fall=steps(0.5, 2.5, 0.1),
    others=range(20, 61),
)
def score_from_two_models(n: int, mean: float, fall: float, others: int) -> Problem | None:
    after = mean - fall
    score = (n + 1) * after - n * mean
    if score < 10:
        return None
    return Problem(
        f"An ordinary naive Bayes model has {others} students who passed, and {n} who failed. The "
        f"mean quiz score of those who failed is exactly {mean:g}. Ravi is added, and the model is "
        f"trained again. It then has {n + 1} who failed, with a mean of exactly {after:g}. What is "
        "his quiz score?",
        (
            score,
            f"Only his own group changes. Its sum goes from {n} × {mean:g} to {n + 1} × {after:g}.",
        ),
        [
            (mean - (n + others + 1) * fall, "The mean is over his group, and not all students."),
            (after, "This is the group's new mean. One student must be far below it to move it."),
            (mean - n * fall, f"The new mean is over {n + 1} students, and not {n}."),
        ],
    )


@numeric(
    11,
    decimals=3,
    up=steps(1, 3, 0.1),
    down=steps(0.5, 2, 0.1),
    first=steps(0.3, 0.8, 0.1),
    second=steps(0.1, 0.6, 0.1),
)
def loss_of_one_student(up: float, down: float, first: float, second: float) -> Problem:
    total = up * first - down * second
    passes = 1 / (1 + exp(-total))
    return Problem(
        f"A logistic regression has the weights {up:g} and {signed(-down)}, and no intercept. It "
        "gives “pass” the probability 1/(1 + exp(−s)), where s is the weighted sum. A student has "
        f"the features {first:g} and {second:g}, and she failed. What is the model's loss on her, "
        "with natural logarithms?",
        (
            -log(1 - passes),
            f"s = {signed(round(total, 6))}, so her true label, “fail”, gets the "
            f"probability {1 - passes:.4f}. The loss is minus its logarithm.",
        ),
        [
            (-log(passes), "This would be the loss if she had passed."),
            (passes, "This is the probability of “pass”, and not the loss."),
            (1 - passes, "This is the probability of her true label. Take minus its logarithm."),
        ],
    )
