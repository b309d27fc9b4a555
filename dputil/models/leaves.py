"""How a leaf of a tree turns the class counts of the students in it into a private vote.

Every rule but ``"smooth"`` is ε-differentially private when neighbors add or remove one row, which
adds 1 to one count, and so 2ε-private when a row is replaced. ``"smooth"`` is not private. It is
here to reproduce published results, so it runs only in a seeded experiment.

The votes are computed from whole numbers alone, noisy counts or a chosen class, so their last
bits give nothing away as those of Laplace noise do. The random draws still have finite precision:
probabilities are right only up to rounding, and outcomes rarer than about 1e-16 may never occur.

A forest has thousands of leaves, so the rules draw for all of them at once rather than call a
diffprivlib mechanism for each.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dputil.core.checks import check_choice, check_epsilon
from dputil.core.guarantee import Guarantee
from dputil.core.inputs import as_numbers
from dputil.core.ledger import Ledger, charge
from dputil.core.noise import check_noise, geometric_noise
from dputil.core.randomness import Seed, generator
from dputil.core.results import PrivateArray, attach
from dputil.core.selection import choose_each

LEAF_RULES = ("noisy_counts", "permute_and_flip", "exponential", "smooth")


def leaf_votes(
    counts: ArrayLike,
    epsilon: float,
    leaf_rule: str = "noisy_counts",
    rng: Seed = None,
    *,
    ledger: Ledger | None = None,
) -> NDArray[np.float64]:
    """Share out each leaf's vote among the classes, privately.

    The privacy unit is one row, counted once in ``counts``, and neighbors add or remove a row. That
    protects a student who is counted once, which counts can't show. The leaves and the classes are
    public, so pass every leaf, the empty ones too.

    Parameters
    ----------
    counts
        Numbers of students. The last axis is the class, and any axes before it index the leaves.
    epsilon
        The privacy loss of all the votes together. ``math.inf`` means no noise.
    leaf_rule
        ``"noisy_counts"`` adds two-sided geometric noise to the counts and splits the vote by the
        result, so that a nearly empty leaf nearly abstains. The others give the whole vote to one
        class: ``"exponential"`` with weights exp(ε · count), ``"permute_and_flip"`` by the
        mechanism of McKenna and Sheldon (2020), and ``"smooth"`` by the rule of Smooth Random
        Trees (Fletcher and Islam, 2016), which is **not** private. It is refused without ``rng``,
        its guarantee promises nothing, and no ledger takes it.
    rng
        A seed or a generator, for experiments. Leave it out for a release.
    ledger
        The budget to charge.

    Returns
    -------
    numpy.ndarray
        Shaped like ``counts``. Each leaf's shares add up to 1. It has a ``guarantee``.

    Examples
    --------
    >>> leaf_votes([[40, 2], [0, 35]], epsilon=1.0, leaf_rule="exponential", rng=0)
    array([[1., 0.],
           [0., 1.]])
    """
    guarantee = leaf_guarantee(epsilon, leaf_rule, rng)
    table, random = as_numbers(counts, "counts"), generator(rng)
    if table.ndim == 0 or table.shape[-1] < 2:
        raise ValueError("counts must have at least two classes on its last axis")
    # Whole-number noise would leave the fractional part of a count in plain view.
    if not (np.isfinite(table) & (table >= 0) & (table == np.floor(table))).all():
        raise ValueError("counts must be whole numbers, none of them negative")
    charge(ledger, "models.leaf_votes", guarantee)
    if leaf_rule == "noisy_counts":
        votes = _split_vote(table, float(epsilon), random)
    else:
        chosen = _choose_class(table, float(epsilon), leaf_rule, random)
        votes = (chosen[..., np.newaxis] == np.arange(table.shape[-1])).astype(float)
    votes.flags.writeable = False  # or true counts could be put under this guarantee
    return attach(votes.view(PrivateArray), guarantee)


def leaf_guarantee(epsilon: float, leaf_rule: str, rng: object) -> Guarantee:
    """Check ε and the rule, and return what they promise. The smooth rule promises nothing."""
    check_choice(leaf_rule, "leaf_rule", LEAF_RULES)
    check_noise(check_epsilon(epsilon))
    if leaf_rule == "smooth" and rng is None:
        raise ValueError(
            "leaf_rule='smooth' is not differentially private, so it can't make a release: choose "
            "another rule. To reproduce published results in an experiment, pass a seed."
        )
    return Guarantee(
        math.inf if leaf_rule == "smooth" else epsilon,
        unit="row",
        seeded=rng is not None,
        public="the classes and the trees' questions",
    )


def _split_vote(counts: NDArray, epsilon: float, rng: np.random.Generator) -> NDArray:
    noisy = counts + geometric_noise(counts.shape, epsilon, rng)
    # Post-processing: imaginary students in every class, enough to outweigh typical noise.
    padded = np.maximum(noisy, 0) + 1 + 4 / epsilon
    return padded / padded.sum(axis=-1, keepdims=True)


def _choose_class(counts: NDArray, epsilon: float, rule: str, rng: np.random.Generator) -> NDArray:
    behind = counts.max(axis=-1, keepdims=True) - counts
    with np.errstate(over="ignore", invalid="ignore"):
        if rule == "smooth":
            gap = np.sort(behind, axis=-1)[..., 1:2]
            penalty = epsilon * np.exp(gap * epsilon) / 2
        else:
            # No factor of 1/2: a new student raises one count and never lowers another.
            penalty = epsilon * behind
    log_weights = -np.where(behind > 0, penalty, 0)
    return choose_each(log_weights, rng, permute_and_flip=rule == "permute_and_flip")
