"""Things that users store, and what they read from each. All the students are invented.

The files in ``version_1`` were written by this script under commit 66cf76c, with
``PYTHONPATH=<a checkout of that commit> python tests/released/samples.py``. Never rewrite them
with later code: they stand for what users have on their disks.
"""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd

from dputil import local, marginals, models, report, stats, synthetic

FOLDER = Path(__file__).parent / "version_1"
PAGES = ["video", "quiz", "forum"]
DOMAINS = {"year": [1, 2], "tutored": ["no", "yes"], "grade": list("ABCDEFG")}
PLAN = {"columns": {"Final": (0, 100), "Section": ["A", "B"]}, "epsilon": 1.0, "grade": "Final"}

_rng = np.random.default_rng(0)
CLICKS = _rng.choice(PAGES, 200).tolist()
STUDENTS = pd.DataFrame({name: _rng.choice(values, 300) for name, values in DOMAINS.items()})
SCORES = _rng.uniform(0, 100, (300, 2))
X, PASSED = SCORES / 50 - 1, SCORES.sum(axis=1) > 100
GRADEBOOK = pd.DataFrame({"Final": SCORES[:, 0], "Section": ["A", "B"] * 150})


def protocols():
    return {
        "response": local.RandomizedResponse(1.0, PAGES),
        "unary": local.UnaryEncoding(1.0, PAGES),
        "hashing": local.LocalHashing(1.0, PAGES),
        "sketch": local.CountMeanSketch(1.0, PAGES, 4, 8),
        "rappor": local.Rappor(1.0, PAGES, 16, 2, 2, instantaneous=(0.25, 0.75)),
        "calm": marginals.Calm(1.0, DOMAINS, 3000, estimator="shrinkage"),
        "hitters": local.HeavyHitters(4.0, "defimoqruvz", 5),
    }


def reports(protocol):
    return protocol.randomize(STUDENTS if isinstance(protocol, marginals.Calm) else CLICKS, rng=1)


def objects():
    made = {}
    for name, protocol in protocols().items():
        made[name] = protocol
        if name != "hitters":
            made[f"{name} tally"] = protocol.aggregate(reports(protocol))
    made["client"] = local.RapporClient(made["rappor"], rng=2)
    made["client"].randomize(["quiz"], rng=3)
    made["synopsis"] = made["calm"].estimate(made["calm tally"])
    made["release"] = report.release(GRADEBOOK, report.Plan(**PLAN, sections="Section"), rng=4)
    groups = list(SCORES.T)
    made["interval"] = stats.mean_interval(groups[0], 1.0, (0, 100), rng=5)
    made["comparison"] = stats.t_test(*groups, 1.0, (0, 100), rng=6, neighbors="add/remove")
    made["anova"] = stats.anova(groups, 1.0, (0, 100), rng=7)
    made["independent"] = synthetic.fit_independent(STUDENTS, DOMAINS, 1.0, rng=8)
    made["tree"] = synthetic.fit_tree(STUDENTS, DOMAINS, 1.0, rng=9)
    made["local tree"] = synthetic.from_synopsis(made["synopsis"])
    for rule in ["noisy_counts", "exponential", "permute_and_flip"]:
        forest = models.RandomTrees(1.0, (-1, 1), [False, True], 10, n_estimators=3, leaf_rule=rule)
        made[f"{rule} forest"] = forest.fit(X, PASSED)
    made["network"] = models.DPSGDClassifier(
        2.0, classes=[False, True], n_students=300, hidden_layers=[3], epochs=1, random_state=11
    ).fit(X, PASSED)
    made["federated"] = models.train_federated([(X[i::3], PASSED[i::3]) for i in range(3)], rng=12)
    made["local model"] = models.train_local(X, PASSED, 2.0, rng=13)
    return made


def read(thing):
    """Return the numbers that a user would take from a stored thing."""
    match thing:
        case local.Tally():
            tallies = {p.aggregate([]).protocol: p for p in list(protocols().values())[:-1]}
            return read(tallies[thing.protocol].estimate(thing + thing))
        case local.HeavyHitters():
            return read(thing.find(reports(thing), top=3))
        case local.FrequencyOracle() | marginals.Calm():
            return read(thing.estimate(thing.aggregate(reports(thing))))
        case local.RapporClient():
            return read(thing.randomize(PAGES, rng=0))
        case marginals.Synopsis():
            return [thing.n, *read(thing.marginal(list(DOMAINS)))]
        case report.Release():
            return read(pd.concat([thing.histogram, thing.means, thing.sections]))
        case stats.Interval():
            return [thing.estimate, thing.low, thing.high]
        case stats.Comparison():
            return [thing.pvalue, *read(thing.interval()), *read(thing.effect_size())]
        case stats.Anova():
            return [thing.statistic, thing.pvalue, stats.compare(*thing.groups).pvalue]
        case synthetic.Model():
            return read(thing.probability(thing.sample(10, rng=0)))
        case models.FederatedModel():
            return [*read(thing.theta), thing.epsilon, thing.delta, *read(thing.predict(X[:10]))]
        case models.RandomTrees() | models.DPSGDClassifier():
            return read(thing.predict_proba(X[:10]))
    return np.asarray(thing, dtype=float).ravel().tolist()


def write_json(name, mapping):
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in mapping.items()]
    (FOLDER / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    made = objects()
    (FOLDER / "objects.pickle").write_bytes(pickle.dumps(made))
    np.savez_compressed(FOLDER / "reports", **{k: reports(p) for k, p in protocols().items()})
    write_json("readings.json", {name: read(thing) for name, thing in made.items()})
