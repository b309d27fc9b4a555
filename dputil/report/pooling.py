"""Make the noisy tables agree, and read the results from them. This is post-processing.

Several tables measure the same thing: each adds up to the number of students, for one. Moving the
cells as little as their noise allows until the tables agree (weighted least squares) averages those
measurements. The result is still a weighted sum of the noise, so its variance is known.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from dputil.core.interval import BETA, ratio_interval
from dputil.report.plan import Plan
from dputil.tables.least_squares import Agreement, sums

Tables = dict[str, np.ndarray]


def own_tables(plan: Plan) -> list[str]:
    """Return the columns whose mean gets a table of its own.

    The sections' table gives the mean of ``plan.grade`` too. With few sections it is better to add
    that mean's ε to theirs, for the mean as well as for the sections. With K sections and a row
    for no section, the mean's precision is then (s + m)² / (K + 1), against s² / (K + 1) + m².
    """
    names = list(plan.bounds)
    for_mean, for_sections = plan.split[1] / len(names), plan.split[2]
    if plan.sections and len(plan.section_names) * for_mean <= 2 * for_sections:
        names.remove(plan.grade)
    return names


def table_epsilons(plan: Plan) -> dict[str, float]:
    """Return the ε of one table of each part, for one row.

    A student is in the table of every mean, so the means divide their budget. A student is in one
    section only, so the sections don't.
    """
    epsilons = (plan.budget / plan.max_rows).to_dict()
    epsilons["means"] /= len(plan.bounds)
    if plan.grade not in own_tables(plan):
        epsilons["sections"] += epsilons["means"]
    return epsilons


def shares(noisy: Mapping[str, np.ndarray], plan: Plan) -> Tables:
    """Return (estimate, low, high) of each share. Leading axes may hold repeated releases."""
    epsilons, own = table_epsilons(plan), own_tables(plan)
    runs = noisy["histogram"].shape[:-1]
    flat = {part: noisy[part].reshape(*runs, -1) for part in epsilons}
    cells = np.concatenate(list(flat.values()), axis=-1)
    variance = np.concatenate([np.full(flat[p].shape[-1], 2 / epsilons[p] ** 2) for p in flat])

    # Name each cell by its place in ``cells``. A table's last cell counts those with no grade.
    ends = np.cumsum([table.shape[-1] for table in flat.values()])
    histogram, means, sections = np.split(np.arange(ends[-1]), ends[:2])
    tables: dict[str, Any] = dict(zip(own, means.reshape(-1, 3)[:, :, None], strict=True))
    equal = [(histogram, table.ravel()) for table in tables.values()]
    if plan.sections:
        summed = [sections[:-1:2], sections[1:-1:2], sections[-1:]]
        if plan.grade in tables:
            equal += zip(tables[plan.grade], summed, strict=True)
        else:
            equal.append((histogram, sections))
            tables[plan.grade] = summed
    equal.append((histogram[-1:], tables[plan.grade][-1]))

    ratios = {
        "histogram": [([cell], histogram[:-1]) for cell in histogram[:-1]],
        "means": [(tables[name][0], np.concatenate(tables[name][:2])) for name in plan.bounds],
        "sections": [(pair[:1], pair) for pair in sections[:-3].reshape(-1, 2)],
    }
    left, right = (sums(side, len(variance)) for side in zip(*equal, strict=True))
    agreement = Agreement(variance, left - right)
    pooled = agreement.adjust(cells)

    results = {}
    for name in epsilons:
        part, whole = (sums(side, len(variance)) for side in zip(*ratios[name], strict=True))
        pairs = [(part, part), (part, whole), (whole, whole)]
        covariance = np.array([agreement.covariance(a, b) for a, b in pairs])
        beta = BETA / len(plan.section_names) if name == "sections" else BETA
        results[name] = ratio_interval(pooled @ part.T, pooled @ whole.T, covariance, beta)
    return results
