"""Numeric questions for *CALM*."""

from tools.quiz.numeric import Problem, numeric, signed


@numeric(10, decimals=1, small=range(20, 61), large=range(20, 61), attributes=(3, 4))
def agreeing_views(small: int, large: int, attributes: int) -> Problem | None:
    if abs(small - large) < 6:
        return None
    cells = 2 ** (attributes - 1)
    return Problem(
        f"In CALM, a view of 2 yes/no attributes says that {small}% of the students have a job. A "
        f"view of {attributes} yes/no attributes says {large}%. Every cell has the same noise, and "
        "each view adds up to 100%. Consistency weights each view by 1 over the number of cells "
        "that it adds up to get this share. What share do they agree on, in percent?",
        (
            (small / 2 + large / cells) / (1 / 2 + 1 / cells),
            f"The views add up 2 and {cells} "
            f"cells. So take the mean with the weights 1/2 and 1/{cells}.",
        ),
        [
            ((small + large) / 2, "The plain mean ignores that a sum of more cells is noisier."),
            ((2 * small + cells * large) / (2 + cells), "This favors the noisier view."),
            (small / 2 + large / cells, "Divide by the sum of the weights."),
        ],
    )


@numeric(10, decimals=1, low=range(3, 16), adjacent=range(15, 46), other=range(15, 41))
def cell_after_ripple(low: int, adjacent: int, other: int) -> Problem:
    opposite = 100 + low - adjacent - other
    return Problem(
        f"A view of two yes/no attributes has the shares {signed(-low)}%, {adjacent}%, {other}% "
        f"and {opposite}% in the cells 00, 01, 10 and 11. After ripple, what is the share in cell "
        "01, in percent?",
        (
            adjacent - low / 2,
            f"Cell 00 rises by {low} to zero. Cells 01 and 10 each give half of that.",
        ),
        [
            (adjacent - low / 3, "Cell 11 differs from 00 in two attributes, so it gives nothing."),
            (adjacent, "Without subtracting, the shares would add up to more than 100%."),
            (adjacent - low, "The amount is shared between cells 01 and 10."),
        ],
    )
