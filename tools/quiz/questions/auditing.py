"""Numeric questions for *Auditing*."""

from math import exp, log

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    33,
    decimals=2,
    safe="down",
    many=range(2500, 6001, 50),
    few=range(300, 1501, 10),
    margin=range(1, 3),
)
def cautious_audit(many: int, few: int, margin: int) -> Problem:
    low, high = many / 100 - margin, few / 100 + margin
    return Problem(
        "An audit tests a claim with δ = 0. The confidence interval for the chance of one set of "
        f"outputs is {low:g}% to {many / 100 + margin:g}% on one data set. On its neighbor it is "
        f"{few / 100 - margin:g}% to {high:g}%. If both intervals hold, what lower bound on the "
        "true ε do they give?",
        (log(low / high), f"Use the two ends that give the smallest ratio: ln({low:g}/{high:g})."),
        [
            (log(many / few), "The middles of the intervals ignore the audit's own error."),
            (
                log((many / 100 + margin) / (few / 100 - margin)),
                "These ends give the largest ratio, and could accuse a correct mechanism.",
            ),
            (low / high, "This is the ratio. ε is its natural logarithm."),
        ],
    )


@numeric(
    33,
    decimals=2,
    safe="up",
    claimed=steps(0.2, 1.5, 0.1),
    assumed=range(10, 41, 5),
    clip=range(50, 151, 10),
)
def epsilon_of_a_bug(claimed: float, assumed: int, clip: int) -> Problem:
    return Problem(
        f"A program clips each student's value to the bounds 0 and {clip}, and releases the sum "
        f"with Laplace noise. It claims ε = {claimed:g}, but by mistake it sizes the noise for a "
        f"sensitivity of {assumed}. What is its true ε, for add/remove neighbors?",
        (
            claimed * clip / assumed,
            f"The scale is {assumed}/{claimed:g}. The true ε is the true "
            f"sensitivity, {clip}, divided by that scale.",
        ),
        [
            (claimed, "The claim holds only if the noise is sized to the true sensitivity."),
            (claimed * assumed / clip, "Too little noise makes ε larger, and not smaller."),
            (assumed / claimed, "This is the scale of the noise."),
        ],
    )


@numeric(33, decimals=1, safe="up", epsilon=steps(1, 3, 0.1), guesses=range(4, 15))
def perfect_guesses(epsilon: float, guesses: int) -> Problem:
    chance = exp(epsilon) / (1 + exp(epsilon))
    return Problem(
        f"Training has ε = {epsilon:g} and δ = 0, for add/remove neighbors. Each canary joins the "
        f"data by its own fair coin, and an auditor makes {guesses} guesses about them. At most "
        "how likely is it that all her guesses are right, in percent?",
        (
            100 * chance**guesses,
            f"Her odds on a canary reach at most exp({epsilon:g}), a probability of {chance:.4f}. "
            f"Multiply {guesses} of these.",
        ),
        [
            (100 * chance, "This is the limit for one guess."),
            (100 / 2**guesses, "This is blind guessing. A positive ε lets her do better."),
            (100 * (epsilon / (1 + epsilon)) ** guesses, "Her odds reach exp(ε), and not ε."),
        ],
    )
