"""Numeric questions for *Neural networks with DP-SGD*."""

from math import exp, hypot

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    13,
    decimals=2,
    x=range(2, 10),
    y=range(2, 10),
    short=steps(0.2, 0.9, 0.1),
    clip=steps(1, 2.5, 0.5),
)
def clipped_sum(x: int, y: int, short: float, clip: float) -> Problem:
    length = hypot(x, y)
    return Problem(
        f"In a step of DP-SGD, two students have the gradients ({x}, {y}) and ({short:g}, 0). The "
        f"clipping norm is {clip:g}. What is the first entry of the sum of the clipped gradients, "
        "before the noise is added?",
        (
            x * clip / length + short,
            f"The first gradient has length {length:.4f}, so it is "
            f"multiplied by {clip:g}/{length:.4f}. The second is short, and is left alone.",
        ),
        [
            (min(x, clip) + short, "This clips each entry. Clipping shrinks the whole gradient."),
            (x * clip / length + clip, "A gradient that is shorter than C is not stretched."),
            ((x + short) * clip / hypot(x + short, y), "This clips the sum, and not each student."),
        ],
    )


@numeric(
    13,
    decimals=4,
    z=steps(0.8, 3, 0.1),
    clip=steps(1.5, 5, 0.5),
    n=range(1000, 5001, 500),
    rate=(0.01, 0.02, 0.04, 0.05),
)
def noise_in_a_step(z: float, clip: float, n: int, rate: float) -> Problem:
    batch = n * rate
    return Problem(
        f"DP-SGD has the noise multiplier {z:g}, the clipping norm {clip:g} and the sampling rate "
        f"{rate:g}. The public number of students is {n:,}. Each step divides the noisy sum by the "
        "expected size of a batch. What is the standard deviation of the noise in one entry of "
        "the result?",
        (
            z * clip / batch,
            f"The sum gets one draw with σ = {z:g} × {clip:g}. It is divided by "
            f"{rate:g} × {n:,} = {batch:g}.",
        ),
        [
            (z * clip, "This is the noise in the sum, before dividing."),
            (z / batch, "The noise is the multiplier times the clipping norm."),
            (z * clip / batch**0.5, "This adds noise for each student. The sum gets it only once."),
        ],
    )


@numeric(
    13,
    decimals=2,
    x=range(3, 10),
    total=steps(0.5, 2, 0.5),
    weight=steps(1, 3, 0.5),
    rate=(0.2, 0.4, 0.5),
)
def one_gradient_step(x: int, total: float, weight: float, rate: float) -> Problem:
    chance = 1 / (1 + exp(-total))
    slope = (chance - 1) * x
    return Problem(
        f"A logistic regression's first weight is {weight:g}. A student who passed (y = 1) has the "
        f"first feature {x}, and her weighted sum θ · x is {total:g}. You take one step of "
        f"gradient descent on her loss alone, with the learning rate {rate:g} and no clipping or "
        "noise. What is the new first weight?",
        (
            weight - rate * slope,
            f"The sigmoid gives {chance:.4f}, so the slope is ({chance:.4f} − 1) × {x}. "
            f"Subtracting {rate:g} times that raises the weight.",
        ),
        [
            (weight + rate * slope, "This steps along the gradient, and so raises the loss."),
            (weight - rate * slope / x, "The slope is the error times the feature."),
            (weight - slope, f"This subtracts the whole slope, and not {rate:g} times it."),
        ],
    )
