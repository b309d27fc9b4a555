"""An audit of the whole fit, and a test of the fit through mbi."""

from __future__ import annotations

import math
import pickle
from collections.abc import Callable, Iterator
from unittest import mock

import numpy as np
import pandas as pd

from benchmarks.synthetic import cohorts
from dputil import audit, synthetic
from dputil.synthetic import fitting, tables

TRIALS = 300
_NOISE = tables.add_geometric
SAMPLERS = {
    "as it is": _NOISE,
    "planted: each table gets all of ε": lambda exact, _, rng: _NOISE(exact, 1, rng),
}


def lower_bound(sampler: Callable) -> float:
    """One more student joins an empty cell. The audit sees the cell in every noisy table."""
    rng, columns = np.random.default_rng(0), {"gpa": (0, 4), "female": [0, 1]}
    data = pd.DataFrame({"gpa": [1.0] * 20, "female": 0})
    neighbor = pd.concat([data, pd.DataFrame({"gpa": [3.0], "female": 1})], ignore_index=True)

    def fit(frame: pd.DataFrame) -> float:
        model = synthetic.fit_marginals(frame, columns, 1.0, rng=rng, bins=2)
        return sum(min(max(m.counts[(1,) * len(m.names)], 0), 1) for m in model.measurements)

    with mock.patch.object(tables, "add_geometric", sampler):
        return audit.epsilon_lower_bound(fit, data, neighbor, TRIALS)


def audits() -> Iterator[list[str]]:
    yield ["mechanism", "claimed ε", "audit's lower bound"]
    for name, sampler in SAMPLERS.items():
        yield [name, "1", f"{lower_bound(sampler):.2f}"]


def little_room() -> Iterator[list[str]]:
    """Fit through mbi with room for the kept table alone, and add up what each draw was given."""
    frame, columns = cohorts.college()
    with (
        mock.patch.object(fitting.OwnSolver, "suits", return_value=False),
        mock.patch.object(fitting, "MAX_MBI_CELLS", 84),
        mock.patch.object(tables, "add_geometric", wraps=_NOISE) as noise,
    ):
        columns = {name: columns[name] for name in ("colgpa", "sat", "female")}
        model = synthetic.fit_marginals(frame, columns, 1.0, [("colgpa", "sat")], rng=0)
    spent = sum(call.args[1] for call in noise.call_args_list[: len(model.measurements)])
    spent += model.spent["numbers"]
    yield [
        "claimed ε",
        "pairs chosen",
        "tables measured",
        "ε of the tables' noise, and the numbers",
    ]
    yield ["1", str(len(model.chosen)), str(len(model.measurements)), f"{spent:.6f}"]


def solvers() -> Iterator[list[str]]:
    """Both solvers get the same exact tables, in a loop and with missing values."""
    frame, columns = cohorts.star()
    names = ["math3", "read3", "lunch3", "gender"]
    columns = {name: columns[name] for name in names}
    own = synthetic.fit_marginals(frame, columns, math.inf, rng=0)
    sizes = {name: len(own.levels[name].values) + (name in own.missing) for name in names}
    loop = [m for m in own.measurements if len(m.names) == 1 or "gender" not in m.names]
    ours = fitting.OwnSolver().fit(loop, sizes).marginal(names)
    theirs = pickle.loads(pickle.dumps(fitting.MbiSolver(sizes).fit(loop, sizes))).marginal(names)
    yield ["solvers", "students misplaced between them, %"]
    yield ["ours and mbi", f"{50 * np.abs(ours - theirs).sum():.2f}"]
