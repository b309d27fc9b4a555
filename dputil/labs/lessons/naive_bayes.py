"""The guess of a naive Bayes model, which is post-processing of its statistics."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dputil.labs import checks
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying

_Model = tuple[np.ndarray, np.ndarray, np.ndarray]
_CLASS, _MODELS = 100, 15


def _guess(function: Callable, scores: np.ndarray, model: _Model) -> float:
    result = checks.returned(function(scores.copy(), *(part.copy() for part in model)))
    if np.size(result) != 1 or np.ravel(result)[0] not in range(len(model[0])):
        raise checks.Wrong(
            phrase(
                "not a row's number: find one product for each row, and return where the largest "
                "is. np.argmax gives the place, and np.max the product itself"
            ),
            phrase("the result is {result}", result=result),
        )
    return float(np.ravel(result)[0])


def _products(scores: np.ndarray, model: _Model) -> dict[str, np.ndarray]:
    """Return the right products under ``""``, and those of each mistake under its diagnosis."""
    counts, means, sds = model
    density = np.exp(-(((scores - means) / sds) ** 2) / 2) / sds
    right = counts * density.prod(axis=1)
    mistakes = {
        phrase("the counts are left out: a large group is more likely"): right / counts,
        phrase("the densities are added: multiply them"): counts * density.sum(axis=1),
        phrase("the count is used once for each feature: use it once"): right
        * counts ** (len(scores) - 1),
        phrase("only one feature is used: multiply all of a row's densities"): counts
        * density[:, 0],
        phrase("the smallest product wins: take the largest"): -right,
    }
    if len(counts) == len(scores):
        wrong_axis = phrase("the product runs down the columns: a group is a row, so use axis=1")
        mistakes[wrong_axis] = counts * density.prod(axis=0)
    return {"": right, **mistakes}


def _compare(function: Callable, groups: int, features: int, rng: np.random.Generator) -> None:
    cases, guesses = [], []
    for _ in range(60):
        shape = (groups, features)
        counts = rng.choice(np.arange(2.0, 60), groups, replace=False)
        model = counts, rng.uniform(40, 70, shape).round(), rng.uniform(8, 20, shape).round()
        scores = rng.uniform(30, 80, features).round()
        lists = [part.astype(int).tolist() for part in (scores, *model)]
        words = phrase(
            "scores {scores}, counts {counts}, means {means}, sds {sds}.",
            scores=lists[0],
            counts=lists[1],
            means=lists[2],
            sds=lists[3],
        )
        with trying(words):
            guesses.append(_guess(function, scores, model))
        cases.append((words, _products(scores, model)))
    expected = {name: [found[name].argmax() for _, found in cases] for name in cases[0][1]}
    diagnosis = next(
        (name for name in expected if expected[name] == guesses),
        phrase("wrong guess: multiply each row's densities together, and then by the row's count"),
    )
    for (words, _), guess, right in zip(cases, guesses, expected[""], strict=True):
        if guess != right:
            with trying(words):
                raise checks.Wrong(
                    diagnosis,
                    phrase(
                        "you guess row {guess:g}, and row {right} wins", guess=guess, right=right
                    ),
                )


def _train(groups: np.ndarray, noise: Callable[[np.ndarray], np.ndarray]) -> _Model:
    """Take the lesson's three steps at ε = 1, on scores by group, student and feature."""
    labels, size, features = groups.shape
    counts = np.maximum(size + noise(np.full(labels, 3.0)), 1)
    sums = groups.sum(axis=1) + noise(np.full((labels, features), 300.0 * features))
    means = np.clip(sums / counts[:, None], 0, 100)
    squares = ((groups - means[:, None]) ** 2).sum(axis=1)
    squares += noise(3 * features * np.maximum(means, 100 - means) ** 2)
    return counts, means, np.sqrt(np.maximum(squares / counts[:, None], 1))


def check_bayes_guess(function: Callable) -> Verdict:
    """The row with the largest product of its count and its densities."""
    rng = np.random.default_rng(11)
    for groups, features in [(3, 3), (2, 4), (4, 1)]:
        _compare(function, groups, features, rng)
    centers = np.array([[[62, 60]], [[45, 45]]])
    training, held_out = np.clip(rng.normal(centers, 12, (2, 2, _CLASS // 2, 2)), 0, 100)

    def accuracy(model: _Model) -> float:
        with trying(phrase("a model of invented students.")):
            guesses = [[_guess(function, row, model) for row in group] for group in held_out]
        return float(np.mean(np.equal(guesses, [[0], [1]])))

    exact = accuracy(_train(training, np.zeros_like))
    noisy = [
        accuracy(_train(training, lambda scale: rng.laplace(scale=scale))) for _ in range(_MODELS)
    ]
    return Verdict(
        True,
        phrase(
            "Every guess is right. We then trained on {size} invented students, and tried your "
            "function on {size} held-out ones, with a baseline of 0.50. Its accuracy is "
            "{exact:.2f} with the exact statistics, and from {low:.2f} to {high:.2f} with "
            "{models} noisy models at ε = 1.",
            size=_CLASS,
            exact=exact,
            low=min(noisy),
            high=max(noisy),
            models=_MODELS,
        ),
    )
