"""The published estimator: make noisy views agree, and remove their negative cells.

Steps 4 and 5 of CALM (Zhang, Wang, Li, He and Chen, 2018). Both are post-processing.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import numpy as np

from dputil.marginals.tables import Attributes, Table


def overlaps(views: Sequence[Attributes]) -> list[tuple[Attributes, list[int]]]:
    """List each set of attributes that views share, smaller sets first, with who shares it."""
    names = list(dict.fromkeys(name for view in views for name in view))
    sets = [frozenset(map(names.index, view)) for view in views]
    shared: set[frozenset[int]] = set()
    for i, view in enumerate(sets):
        shared |= {view & other for other in (*sets[:i], *shared)}
    return [
        (tuple(names[j] for j in part), [i for i, view in enumerate(sets) if view.issuperset(part)])
        for part in sorted(map(sorted, shared - {frozenset()}), key=lambda part: (len(part), part))
    ]


@functools.lru_cache(maxsize=8)
def _shared_last(views: tuple[Attributes, ...]) -> list[tuple[int, dict[int, list[int]]]]:
    """For each overlap: its size, and the order of each member's axes that puts it at the end."""
    plan = []
    for shared, members in overlaps(views):
        orders = {}
        for i in members:
            others = [name for name in views[i] if name not in shared]
            orders[i] = [views[i].index(name) for name in (*others, *shared)]
        plan.append((len(shared), orders))
    return plan


def make_consistent(
    views: Sequence[Table], variances: Sequence[float] | None = None
) -> list[Table]:
    """Make every view sum to 1, and agree with the others about the attributes that they share.

    Where j cells of a view add up to one shared cell, their sum has j times the variance. So the
    view gets weight 1/j in the average, and each of the j cells takes 1/j of the correction. If the
    views' cells have unequal ``variances``, each weight is also divided by its view's.
    """
    result = [view.values + (1 - view.values.sum()) / view.values.size for view in views]
    for size, orders in _shared_last(tuple(view.attributes for view in views)):
        members = [result[i].transpose(order) for i, order in orders.items()]  # not copies
        shape = members[0].shape[-size:]
        cells = math.prod(shape)
        opinions = np.array([values.reshape(-1, cells).sum(axis=0) for values in members])
        weights = np.array([cells / values.size for values in members])
        trust = weights if variances is None else weights / [variances[i] for i in orders]
        agreed = trust @ opinions / trust.sum()
        corrections = (agreed - opinions) * weights[:, None]
        for values, correction in zip(members, corrections.reshape(-1, *shape), strict=True):
            values += correction
    return [Table(view.attributes, values) for view, values in zip(views, result, strict=True)]


def ripple(view: Table) -> Table:
    """Zero each negative cell, and take the amount evenly from the cells one attribute away.

    That can push those below zero, so it repeats. The view must sum to 1, and still does after.
    """
    return ripple_all([view])[0]


def ripple_all(views: Sequence[Table]) -> list[Table]:
    """Apply :func:`ripple` to each view. Those of one shape are stacked, and done together."""
    result = list(views)
    for shape in {view.values.shape for view in views}:
        alike = [i for i, view in enumerate(views) if view.values.shape == shape]
        stack = np.stack([views[i].values for i in alike], axis=-1)
        adjacent = sum(size - 1 for size in shape)
        for _ in range(1000):
            debt = np.minimum(stack, 0)
            if debt.min() > -1e-9:
                break
            along_axes = sum(debt.sum(axis, keepdims=True) for axis in range(len(shape)))
            stack += (along_axes - len(shape) * debt) / adjacent - debt
        stack = np.maximum(stack, 0)  # what debt is left, all the other cells share
        stack /= stack.sum(axis=tuple(range(len(shape))))
        for i, values in zip(alike, np.moveaxis(stack, -1, 0).copy(), strict=True):
            result[i] = Table(views[i].attributes, values)
    return result


def reconcile(views: Sequence[Table], rounds: int = 10) -> list[Table]:
    """Alternate consistency and ripple, until both hold or ``rounds`` are over.

    Ripple comes last, so each view is a distribution. Where noise swamps the data, views can be
    left in slight disagreement.
    """
    for _ in range(rounds):
        consistent = make_consistent(views)
        views = ripple_all(consistent)
        if min(view.values.min() for view in consistent) > -1e-7:
            break
    return list(views)
