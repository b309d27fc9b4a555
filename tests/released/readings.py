"""The numbers that a user takes from what commit 3d069ef stored, by documented names alone."""

import numpy as np
import pandas as pd

from dputil import budget, local, models, stats, survey, synthetic, tables
from tests.released import samples

_rng = np.random.default_rng(0)
PUPILS = pd.DataFrame({"id": range(600), "before": _rng.uniform(20, 80, 600).round()})
PUPILS["score"] = (PUPILS["before"] + _rng.normal(5, 5, 600)).round().clip(0, 100)
PUPILS["school"], PUPILS["club"] = _rng.integers(1, 5, 600), _rng.choice(["art", "chess"], 600)
DAYS = {
    1: pd.DataFrame({"id": ["Mei", "Mei", "mei", 7]}),
    2: pd.DataFrame({"id": ["007", "Ana"]}),
    3: pd.DataFrame({"id": ["MEI", 7.0, "ana", "Ana"]}),
}


def read(thing):
    match thing:
        case local.Reports():
            return list(np.asarray(thing).tobytes()[:60])
        case stats.Bounds():
            return list(thing)
        case (stats.Summary(), *_):
            return [number for group in thing for number in read(group.interval())]
        case stats.Regression():
            return [thing.students, *read(thing.coefficients)]
        case stats.ChiSquare():
            return [thing.statistic, thing.pvalue, *read(thing.counts)]
        case stats.Covariance():
            return [*read(thing.matrix), *read(thing.correlations), *read(thing.alpha)]
        case tables.Plan():
            return [*thing.budget, *thing.errors()]
        case tables.Release():
            return [*read(thing.counts(["district", "club"])), *read(thing.means("score"))]
        case synthetic.MarginalModel():
            return [*thing.spent.values(), *read(thing.sample(10, rng=0)[["score", "school"]])]
        case budget.Statement():
            return [len(thing.unanswered), len(str(thing))]
        case budget.Guarantee():
            return [thing.epsilon, thing.delta]
        case survey.Survey():
            return [thing.guarantee.epsilon]
        case survey.Responses():
            return [thing.n, *read(thing.shares())]
        case models.RandomTrees(columns=dict()):
            return read(thing.predict_proba(PUPILS[:10]))
    return samples.read(thing)
