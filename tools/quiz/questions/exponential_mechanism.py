"""Numeric questions for *The exponential mechanism*."""

from math import exp, log

from tools.quiz.numeric import Problem, numeric, signed, steps


@numeric(6, decimals=1, epsilon=steps(0.3, 1.5, 0.1), second=range(1, 5), third=range(5, 10))
def chance_of_the_best(epsilon: float, second: int, third: int) -> Problem:
    def best(factor: float) -> float:
        return 100 / (1 + exp(-factor * second) + exp(-factor * third))

    return Problem(
        f"Three public candidates have the utilities 0, {signed(-second)} and {signed(-third)}. "
        "One student can move each utility up or down by at most 1. The exponential mechanism "
        f"runs at ε = {epsilon:g}. What is the chance, in percent, that it chooses the best "
        "candidate?",
        (
            best(epsilon / 2),
            "The weights are exp(εu/2). Divide the best one's weight, 1, by the sum of all three.",
        ),
        [
            (best(epsilon), "This leaves out the 2 in exp(εu/(2Δ))."),
            (best(-epsilon / 2), "This drops the minus signs, and so favors the worst candidate."),
            (100, "Always choosing the best candidate would not be private."),
        ],
    )


@numeric(6, decimals=1, files=range(50, 1001, 50), epsilon=steps(0.2, 1.6, 0.1))
def margin_of_a_choice(files: int, epsilon: float) -> Problem:
    return Problem(
        f"The exponential mechanism, with the 2, chooses one of {files:,} files at ε = "
        f"{epsilon:g}. A file's utility is its number of readers. In at least 95% of releases, the "
        "choice is within (2Δ/ε)(ln K + 3) readers of the best. How many readers is that?",
        (
            2 * (log(files) + 3) / epsilon,
            f"K = {files:,}, and Δ = 1 because a student adds at most 1 to any one file.",
        ),
        [
            (
                2 * files * (log(files) + 3) / epsilon,
                "Δ is the change in one candidate's utility, and not the total over all of them.",
            ),
            (2 * (log(files, 10) + 3) / epsilon, "Use the natural logarithm, and not base 10."),
            ((log(files) + 3) / epsilon, "This leaves out the 2."),
        ],
    )
