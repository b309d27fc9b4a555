"""Numeric questions for *Logistic regression*."""

from math import exp, log

from tools.quiz.numeric import Problem, numeric, steps


@numeric(20, decimals=2, safe="up", epsilon=steps(0.8, 3, 0.1), strength=steps(0.5, 5, 0.25))
def scale_of_the_tilt(epsilon: float, strength: float) -> Problem | None:
    cost = 2 * log(1 + 1 / (4 * strength))
    if epsilon < cost + 0.2:
        return None
    return Problem(
        "A logistic regression has one weight, and a feature between −1 and 1. You use objective "
        f"perturbation with λ = {strength:g}, at ε = {epsilon:g} for replacing one student. The "
        "curvature costs 2 ln(1 + 1/(4λ)). What is the scale of the Laplace tilt?",
        (
            2 / (epsilon - cost),
            f"The curvature costs {cost:.4f}. Replacing a student moves the sum of the gradients "
            "by at most 2, so divide 2 by what is left of ε.",
        ),
        [
            (2 / epsilon, "This leaves nothing to pay for the curvature."),
            (1 / (epsilon - cost), "A gradient of −1 can be replaced by +1, a change of 2."),
            (2 / (epsilon + cost), "The curvature's cost is taken from ε, and not added to it."),
        ],
    )


@numeric(20, decimals=2, x=steps(0.3, 1, 0.1), weight=steps(0.5, 3, 0.1), strength=(0.5, 1, 1.5, 2))
def tilt_behind_a_weight(x: float, weight: float, strength: float) -> Problem:
    passes = 1 / (1 + exp(weight * x))
    gradient = (passes - 1) * x
    return Problem(
        f"A logistic regression is trained on one student, who has x = {x:g} and passed (y = 1). "
        f"Its objective is her loss, plus λθ²/2 with λ = {strength:g}, plus a tilt rθ. The lowest "
        f"point is at θ = −{weight:g}, where the model gives her ŷ = {passes:.4f}. What is r?",
        (
            strength * weight - gradient,
            "At the lowest point the three slopes add up to zero: (ŷ − y)x + λθ + r = 0.",
        ),
        [
            (-gradient, "This leaves out the penalty's slope, λθ."),
            (strength * weight, "This leaves out her gradient, (ŷ − y)x."),
            (strength * weight - passes * x, "This would be the tilt if she had failed."),
        ],
    )
