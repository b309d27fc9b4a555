"""Numeric questions for *Naive Bayes*."""

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    11,
    decimals=1,
    n=range(8, 31),
    mean=steps(55, 80, 0.5),
    fall=steps(0.5, 2.5, 0.1),
    others=range(20, 61),
)
def score_from_two_models(n: int, mean: float, fall: float, others: int) -> Problem | None:
    after = mean - fall
    score = (n + 1) * after - n * mean
    if score < 10:
        return None
    return Problem(
        f"An ordinary naive Bayes model has {others} students who passed, and {n} who failed. The "
        f"mean quiz score of those who failed is exactly {mean:g}. Ravi is added, and the model is "
        f"trained again. It then has {n + 1} who failed, with a mean of exactly {after:g}. What is "
        "his quiz score?",
        (
            score,
            f"Only his own group changes. Its sum goes from {n} × {mean:g} to {n + 1} × {after:g}.",
        ),
        [
            (mean - (n + others + 1) * fall, "The mean is over his group, and not all students."),
            (after, "This is the group's new mean. One student must be far below it to move it."),
            (mean - n * fall, f"The new mean is over {n + 1} students, and not {n}."),
        ],
    )


@numeric(11, decimals=0, safe="up", mean=range(20, 46), epsilon=steps(0.3, 3, 0.1))
def noise_of_the_squares(mean: int, epsilon: float) -> Problem:
    far = 100 - mean
    return Problem(
        "Private naive Bayes has one feature, with the public bounds 0 and 100. A group's count, "
        f"sum and sum of squares each get a third of ε = {epsilon:g}, for adding or removing a "
        f"student. The squares are measured from the noisy mean, {mean}. What is the scale of the "
        "Laplace noise on their sum?",
        (
            3 * far**2 / epsilon,
            f"The farthest possible score is {far} away, so the scale is {far}²/({epsilon:g}/3).",
        ),
        [
            (far**2 / epsilon, "This total gets only a third of ε."),
            (3 * mean**2 / epsilon, "A score of 100 is farther from the mean than a score of 0."),
            (3 * far / epsilon, "A student adds her squared distance, and not her distance."),
        ],
    )


@numeric(
    11,
    decimals=2,
    passed=range(30, 91, 5),
    failed=range(10, 26),
    quiz=steps(0.01, 0.03, 0.005),
    essay=steps(0.01, 0.04, 0.005),
)
def odds_of_a_pass(passed: int, failed: int, quiz: float, essay: float) -> Problem:
    fits = (quiz / 0.04, essay / 0.02)
    return Problem(
        f"A naive Bayes model has {passed} students who passed and {failed} who failed. A new "
        f"student's quiz score has the density {quiz:g} for “pass” and 0.04 for “fail”. Her essay "
        f"score has {essay:g} for “pass” and 0.02 for “fail”. What are the model's odds that she "
        "passes?",
        (
            passed / failed * fits[0] * fits[1],
            f"Divide the product for “pass”, {passed} × {quiz:g} × {essay:g}, by the product for "
            f"“fail”, {failed} × 0.04 × 0.02.",
        ),
        [
            (fits[0] * fits[1], "This leaves out the counts, which give the starting odds."),
            (passed / failed * (quiz + essay) / 0.06, "The densities are multiplied, not added."),
            (passed / failed, "These are the odds before her scores are seen."),
        ],
    )
