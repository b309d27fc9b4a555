"""Everything about a set of tables that is public, fixed before any student is looked at."""

from __future__ import annotations

import copy
import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from dputil.core.bounds import chosen_among
from dputil.core.checks import check_count, check_epsilon, check_limit, check_positive, shown
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.ledger import with_bounds
from dputil.core.noise import check_noise
from dputil.core.pickles import Versioned
from dputil.core.saving import Saveable
from dputil.core.schema import Schema, check_cells
from dputil.core.settings import FixedSettings
from dputil.tables.estimator import Estimator
from dputil.tables.layout import MAX_CELLS, Layout, Names, Table
from dputil.tables.strategy import choose, estimator_for, sensitivity

MAX_COLUMNS = 10
PUBLIC = "the list of tables, and their categories and bounds"
Weights = Mapping[Any, float]


@stored_as("tables.Plan")
class Plan(FixedSettings, Versioned, Saveable):
    """The tables that you want, and the tables that will be measured in order to get them.

    Parameters
    ----------
    columns
        The public schema: a list of categories, or a tuple of bounds, for each column. Never read
        either from the students' records.
    epsilon
        The budget of all the tables together, for adding or removing one student.
    tables
        The wanted tables, each a tuple of columns. ``()`` is the number of students. A table may
        have one numeric column, and then gives that column's mean in each group of the others.
    weights
        For some of the tables, how much a squared error in one of its cells counts. The default is
        1, which neglects tables with few cells, such as the state's own.
    nesting
        A public directory with a row for each school, and columns such as ``school`` and
        ``district``. A student's district is then read from it, and never from the student's row.
    measure
        The tables to measure, each with its weight in the budget, in place of the plan's choice.

    Examples
    --------
    >>> columns = {"school": range(50), "sex": ["F", "M"], "proficient": [False, True]}
    >>> plan = Plan(columns, 1.0, [("school", "sex", "proficient"), ("sex", "proficient")])
    >>> plan.errors().round(1).tolist()
    [1.6, 6.8]
    >>> plan = Plan(columns, 1.0, plan.tables, weights={("sex", "proficient"): 50})
    >>> plan.errors().round(1).tolist()
    [2.8, 2.8]
    """

    _epsilons: dict[Table, float]
    estimator: Estimator
    max_rows: int
    """The rows of one student that the noise allows for: see :meth:`for_rows`."""

    def __init__(
        self,
        columns: Schema,
        epsilon: float,
        tables: Sequence[Sequence[str]],
        *,
        weights: Weights | None = None,
        nesting: pd.DataFrame | None = None,
        measure: Weights | None = None,
    ) -> None:
        self.epsilon, self.max_rows = check_epsilon(epsilon), 1
        self.layout = Layout(columns, nesting)
        if not (isinstance(tables, list | tuple) and tables) or str in map(type, tables):
            example = "[('school', 'sex'), ('sex',)]"
            raise ValueError(
                f"tables must list tuples of columns, as in {example}, not {shown(tables)}"
            )
        self.tables = tuple(self.layout.check_names(names) for names in tables)
        wanted = dict.fromkeys(map(self._checked, self.tables), 1.0)
        if len(wanted) < len(self.tables):
            raise ValueError("tables lists the same table twice: use weights to favor a table")
        for table, weight in self._weights({} if weights is None else weights, "weights").items():
            if table not in wanted:
                raise ValueError(f"weights names {self.layout.names(table)}, which tables lacks")
            wanted[table] = weight

        if measure is None:
            check_noise(self.epsilon)
            shares = choose(self.layout, wanted, self.epsilon)
        else:
            shares = self._weights(measure, "measure")
            for names, table in zip(self.tables, wanted, strict=True):
                if not any(table <= measured for measured in shares):
                    raise ValueError(f"measure has no table of which {names} is a sum")
        total = sum(shares.values())
        self._divide({table: self.epsilon * (w / total) for table, w in shares.items()})

    def _divide(self, epsilons: dict[Table, float]) -> None:
        for table, share in epsilons.items():
            check_noise(share, sensitivity(self.layout, table), "each table's epsilon must be")
        vars(self).update(_epsilons=epsilons, estimator=estimator_for(self.layout, epsilons))

    def for_rows(self, max_rows: int) -> Plan:
        """Return the plan that a release with this ``max_rows`` follows, to see its errors.

        It measures the same tables for the same ε, so each row gets that much less of it.
        """
        if check_count(max_rows, "max_rows") == self.max_rows:
            return self
        plan, ratio = copy.copy(self), self.max_rows / max_rows
        vars(plan)["max_rows"] = int(max_rows)
        plan._divide({table: ratio * share for table, share in self._epsilons.items()})
        return plan

    @property
    def epsilons(self) -> dict[Table, float]:
        """The ε of each measured table for one row, as the mechanism reads it."""
        return dict(self._epsilons)

    @property
    def budget(self) -> pd.Series:
        """The tables that will be measured, with the ε of each. They add up to ``epsilon``."""
        names = [self.layout.names(table) for table in self._epsilons]
        return _by_table([self.max_rows * e for e in self._epsilons.values()], names, "epsilon")

    @property
    def guarantee(self) -> Guarantee:
        """What a release of this plan promises, given ``student=`` and no seed."""
        own = Guarantee(self.epsilon, public=PUBLIC)
        return with_bounds(own, chosen_among(self.layout.bounds.values()))

    def errors(self) -> pd.Series:
        """Return each wanted table's standard error, in students. It needs no data.

        This is the root mean square over the table's cells. Divide it by a group's size for the
        rough error of a share, or of a mean as a fraction of its scale.
        """
        variances = [self.estimator.mean_variance(self.layout.table(t)) for t in self.tables]
        return _by_table(list(map(math.sqrt, variances)), self.tables, "standard error")

    def check_planned(self, names: str | Sequence[str]) -> Names:
        """Return the columns of a wanted table or of a sum of one, and refuse any other table."""
        found = self.layout.check_names(names)
        if not any(self.layout.table(found) <= self.layout.table(t) for t in self.tables):
            raise ValueError(
                f"{found} is neither a planned table nor a sum of one: the plan has {self.tables}"
            )
        return found

    def _checked(self, names: Names) -> Table:
        table = self.layout.table(names)
        if len(self.layout.numeric(table)) > 1:
            raise ValueError(f"the table {names} has several numeric columns: give each its own")
        check_cells(self.layout.shape(table), MAX_CELLS)
        check_limit(len(names), MAX_COLUMNS, "columns in one table", "use several smaller tables")
        return table

    def _weights(self, weights: Weights, what: str) -> dict[Table, float]:
        if not isinstance(weights, Mapping):
            raise ValueError(f"{what} must map tables to numbers, not {weights!r}")
        found = {
            self._checked(self.layout.check_names(names, what)): check_positive(weight, what)
            for names, weight in weights.items()
        }
        if len(found) < len(weights):
            raise ValueError(f"{what} names the same table twice")
        return found

    def _to_parts(self) -> dict[str, Any]:
        layout = self.layout
        parts = {"columns": layout.bounds | layout.categories, "nesting": layout.nesting()}
        measured = {layout.names(table): epsilon for table, epsilon in self._epsilons.items()}
        settings = {name: getattr(self, name) for name in ("epsilon", "tables", "max_rows")}
        return parts | settings | {"measured": measured}

    @classmethod
    def _from_parts(
        cls, columns: Schema, nesting: Any, measured: dict[Names, float], **settings: Any
    ) -> Plan:
        plan = cls.__new__(cls)  # What was measured must not be chosen again.
        vars(plan).update(settings, layout=Layout(columns, nesting))
        plan._divide({plan.layout.table(names): epsilon for names, epsilon in measured.items()})
        return plan

    def __repr__(self) -> str:
        return f"Plan(epsilon={self.epsilon:g}, tables={list(self.tables)})"


def check_kind(value: Any, kind: type) -> None:
    """Refuse all but this kind of plan or release. ``tables`` and ``report`` each have one."""
    name = kind.__name__
    ours, theirs = (".".join(k.__module__.split(".")[:2]) for k in (kind, type(value)))
    if isinstance(value, kind):
        return
    if type(value).__name__ == name and theirs.startswith("dputil."):
        raise ValueError(
            f"this is a {theirs}.{name}, and {ours} needs a {ours}.{name}. Give it to the "
            f"functions of {theirs} instead."
        )
    raise ValueError(f"{name.lower()} must be a {ours}.{name}, not a {type(value).__name__}")


def _by_table(values: list[float], names: Sequence[Names], what: str) -> pd.Series:
    return pd.Series(values, pd.Index(list(names), tupleize_cols=False, name="table"), name=what)
