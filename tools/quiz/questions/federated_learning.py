"""Numeric questions for *Federated learning*."""

from math import sqrt

from tools.quiz.numeric import Problem, numeric, signed, steps


@numeric(
    22,
    decimals=2,
    safe="up",
    schools=range(6, 31),
    colluders=range(2, 5),
    z=steps(2, 9, 0.5),
    clip=(0.5, 1, 1.5, 2),
)
def share_of_the_noise(schools: int, colluders: int, z: float, clip: float) -> Problem:
    sigma, honest = 2 * clip * z, schools - colluders
    return Problem(
        f"{schools} schools add their updates by a secure sum. For replacing one student, the "
        f"total needs Gaussian noise with σ = 2Cz, where C = {clip:g} and z = {z:g}. Every school "
        f"sends its update, but up to {colluders} of them may tell the server their own noise. "
        "What standard deviation must each school's noise have, so that the others alone add "
        "enough?",
        (
            sigma / sqrt(honest),
            f"Variances add, and only {honest} schools' noise is sure to stay "
            f"secret: {sigma:g}/√{honest}.",
        ),
        [
            (sigma / sqrt(schools), "The server can subtract any noise that it is told."),
            (sigma / honest, "Variances add, but standard deviations don't."),
            (sigma, "This is enough with no secure sum at all, and more than is needed here."),
        ],
    )


@numeric(
    22, decimals=1, error=steps(0.15, 0.85, 0.05), hours=steps(2, 20, 0.5), absences=range(1, 10)
)
def record_in_a_gradient(error: float, hours: float, absences: int) -> Problem:
    entries = ", ".join(signed(-error * value) for value in (1, hours, absences))
    return Problem(
        "In logistic regression, a student's gradient is her features times one number: the "
        "predicted probability minus her label. Her features are 1, her hours of study and her "
        f"absences. Her phone sends the exact gradient ({entries}). What are her hours of study?",
        (
            hours,
            f"The first feature is 1, so the number is {signed(-error)}. Divide the second "
            "entry by it.",
        ),
        [
            (error * hours, "This entry is still multiplied by the model's error."),
            (error * hours / (1 - error), "This divides by the probability, and not by the error."),
            (absences, "These are her absences, from the third entry."),
        ],
    )


@numeric(22, decimals=0, value=range(-40, 41), added=range(100, 450, 7), taken=range(520, 900, 9))
def behind_the_masks(value: int, added: int, taken: int) -> Problem:
    exact = value + added - taken
    return Problem(
        f"In a secure sum, the arithmetic wraps around at 1,000. A school's value is "
        f"{signed(value)}. It adds the mask {added}, which it shares with one school, and "
        f"subtracts the mask {taken}, which it shares with another. Which number does it send?",
        (
            exact % 1000,
            f"The result is {signed(exact)}, and adding 1,000 brings it onto the clock.",
        ),
        [
            (-exact, "A negative number wraps around. It doesn't just lose its sign."),
            ((value + added + taken) % 1000, "The second mask is subtracted, so that it cancels."),
            (value, "The masks cancel in the total of all schools, and not in one message."),
        ],
    )
