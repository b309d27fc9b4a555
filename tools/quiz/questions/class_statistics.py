"""Numeric questions for *Class statistics*."""

from math import sqrt

from tools.quiz.numeric import Problem, numeric, steps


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


@numeric(5, decimals=2, low=range(6), hi=range(10, 21), over=range(5, 21), draw=range(3, 13))
def mean_from_two_draws(low: int, hi: int, over: int, draw: int) -> Problem:
    total = low + 6 + 8 + hi
    return Problem(
        f"Four students have {low}, 6, 8 and {hi + over} absences, and the public bounds are 0 and "
        f"{hi}. Their mean is released from a noisy sum and a noisy count. The sum's draw is "
        f"{draw}, and the count's is 1. What is published?",
        ((total + draw) / 5, f"The clipped sum is {total}, so divide {total + draw} by 4 + 1."),
        [
            ((total + over + draw) / 5, "Each value must be clipped before it is added."),
            ((total + draw) / 4, "This divides by the true count, and not by the noisy one."),
            (total / 4, "This is the clipped mean, with no noise."),
        ],
    )
