"""Numeric questions for *Accounting*."""

from math import exp, log, sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(30, decimals=2, safe="up", counts=range(5, 61), sigma=range(6, 26), power=range(5, 9))
def epsilon_from_rho(counts: int, sigma: int, power: int) -> Problem:
    def convert(rho: float) -> float:
        return rho + 2 * sqrt(rho * log(10**power))

    rho = counts / (2 * sigma**2)
    return Problem(
        f"You release {counts} counts, each with Gaussian noise of σ = {sigma}. Adding or removing "
        "a student can change every count by 1. Find the total ρ, and convert it by "
        f"ε = ρ + 2√(ρ ln(1/δ)). What is ε at δ = 1/{10**power:,}?",
        (convert(rho), f"Each count has ρ = 1/(2σ²), so the total is {counts}/{2 * sigma**2}."),
        [
            (counts * convert(rho / counts), "Add the ρ's first, and convert only once."),
            (convert(2 * rho), "This leaves out the 2 in ρ = Δ₂²/(2σ²)."),
            (rho, "This is ρ, which is not an ε."),
        ],
    )


@numeric(30, decimals=3, safe="up", p=steps(0.7, 0.95, 0.01), epsilon=steps(0.2, 1.5, 0.05))
def exact_delta(p: float, epsilon: float) -> Problem | None:
    delta = p - exp(epsilon) * (1 - p)
    if delta < 0.05:
        return None
    return Problem(
        f"A device reports a student's true yes/no answer with probability {p:g}, and the opposite "
        f"otherwise. Neighbors replace her answer. What is the smallest δ that holds at "
        f"ε = {epsilon:g}?",
        (
            delta,
            f"Only the true report has an excess above 0: {p:g} − exp({epsilon:g}) × {1 - p:g}.",
        ),
        [
            (p, "This chance of a privacy loss above ε is a safe δ, but not the smallest."),
            (2 * p - 1, "This is the δ at ε = 0."),
            (p - epsilon * (1 - p), "The factor is exp(ε), and not ε."),
        ],
    )
