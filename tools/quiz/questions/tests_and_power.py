"""Numeric questions for *Tests and power*."""

from math import sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(23, decimals=2, n=range(30, 151, 10), spread=range(10, 19), epsilon=steps(0.3, 1, 0.1))
def error_of_a_gap(n: int, spread: int, epsilon: float) -> Problem:
    sampling, scale = spread**2 / n, 100 / (n * epsilon)
    return Problem(
        f"Two public groups of {n} students have scores from 0 to 100, with a known standard "
        f"deviation of {spread}. Each mean gets Laplace noise at ε = {epsilon:g}, for replace "
        "neighbors. What is the standard error of the gap between the two noisy means?",
        (
            sqrt(2 * (sampling + 2 * scale**2)),
            f"The scale is b = 100/({n} × {epsilon:g}). Each mean has the variance "
            f"{spread}²/{n} + 2b². Double that, and take the square root.",
        ),
        [
            (sqrt(2 * sampling), "This leaves out the noise, as the usual t-test does."),
            (sqrt(sampling + 2 * scale**2), "This is for one mean, and a gap has two."),
            (sqrt(2 * (sampling + scale**2)), "Laplace noise has the variance 2b², and not b²."),
        ],
    )


@numeric(23, decimals=1, sampling=steps(1, 3, 0.1), noise=steps(1, 5, 0.1))
def detectable_gap(sampling: float, noise: float) -> Problem:
    error = sqrt(sampling**2 + noise**2)
    return Problem(
        f"In a planned study, sampling gives the gap between two means a standard deviation of "
        f"{sampling:g}, and the privacy noise alone gives it one of {noise:g}. By the rule for a "
        "normal curve, how large must a real gap be for a power of 80%?",
        (2.8 * error, "Add the two variances and take the square root. Then multiply by 2.8."),
        [
            (2.8 * sampling, "This leaves out the noise."),
            (1.96 * error, "A real gap of 1.96 standard errors is found only half of the time."),
            (2.8 * (sampling + noise), "Variances add, but standard deviations don't."),
        ],
    )
