"""Numeric questions for *Class statistics*."""

from math import exp, sqrt

from tools.quiz.numeric import Problem, numeric, signed, steps


@numeric(5, decimals=1, epsilon=steps(0.3, 1.5, 0.1), second=range(1, 5), third=range(5, 10))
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


@numeric(5, decimals=2, n=range(20, 121, 5), spread=range(10, 21), epsilon=steps(0.3, 1, 0.1))
def noise_aware_error(n: int, spread: int, epsilon: float) -> Problem:
    sampling, scale = spread / sqrt(n), 100 / (n * epsilon)
    return Problem(
        f"The mean of {n} scores from 0 to 100 gets Laplace noise at ε = {epsilon:g}, for replace "
        f"neighbors. Noise of scale b has variance 2b². The population's standard deviation is "
        f"known to be {spread}. What is the standard error of the release, counting both the "
        "sampling error and the noise?",
        (
            sqrt(sampling**2 + 2 * scale**2),
            f"The scale is b = 100/({n} × {epsilon:g}). Variances "
            f"add, so take the square root of {spread}²/{n} + 2b².",
        ),
        [
            (sampling, "This is the sampling error alone."),
            (sqrt(2) * scale, "This is the noise alone."),
            (sampling + sqrt(2) * scale, "Variances add, but standard deviations don't."),
        ],
    )
