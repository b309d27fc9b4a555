"""Numeric questions for *Law and policy*."""

from math import log

from tools.quiz.numeric import Problem, numeric


@numeric(
    27,
    decimals=1,
    low=range(10, 41),
    middle=range(25, 71),
    high=range(10, 41),
    percent=(40, 50, 60),
)
def percentile_from_bins(low: int, middle: int, high: int, percent: int) -> Problem | None:
    target = percent / 100 * (low + middle + high)
    if not low < target < low + middle:
        return None
    return Problem(
        f"The public bins 0–40, 40–70 and 70–100 have the noisy counts {low}, {middle} and {high}. "
        f"Assume that the scores are spread evenly inside each bin. What is the {percent}th "
        "percentile?",
        (
            40 + 30 * (target - low) / middle,
            f"{percent}% of the noisy total is {target:g}, which "
            f"falls in the second bin: 40 + 30 × ({target:g} − {low})/{middle}.",
        ),
        [
            (55, "This is the middle of the bin. Work out how far into the bin the target lies."),
            (40 + 30 * target / middle, "First subtract the students in the lower bin."),
            (30 * (target - low) / middle, "Add the bin's lower edge."),
        ],
    )


@numeric(27, decimals=2, safe="down", before=range(2, 21), after=range(25, 61))
def epsilon_from_the_harm(before: int, after: int) -> Problem:
    ratio = after / (100 - after) / (before / (100 - before))
    return Problem(
        f"An attacker knows every other record, and that Hana is in the data. He thinks that she "
        f"failed with probability {before}%. A review board decides that all releases together "
        f"must never raise this above {after}%. What is the largest total ε that promises this, "
        "for replace neighbors and δ = 0?",
        (
            log(ratio),
            f"His odds may grow from {before}/{100 - before} to {after}/{100 - after}. "
            "ε is the natural logarithm of their ratio.",
        ),
        [
            (log(after / before), "exp(ε) multiplies the odds. Using probabilities is too strict."),
            (ratio, "This is the ratio of the odds. ε is its natural logarithm."),
            (log(ratio) / 2, "Halving is for add/remove. A replacement is only one step here."),
        ],
    )
