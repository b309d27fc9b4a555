"""Invented records that follow a private model of the real ones.

Fitting a model spends the budget. Sampling from it is post-processing, so any number of records
may be drawn. The columns' categories and bounds are public. :func:`fit_marginals`, :func:`fit_tree`
and :func:`fit_independent` are central, for adding or removing a row, or a student if ``student=``
names the column of identifiers. Only the first takes numbers, and keeps the relations that you
name. :func:`from_synopsis` inherits the local guarantee of the synopsis that it is given.

An association that was not measured can vanish, first for small groups, so publish the list of
measured tables with the records. An ordinary confidence interval from the records ignores both that
and the noise. Changing the settings after comparing a fit with the real records reads those
records, and no ε covers it.
"""

from dputil.synthetic.judge import closeness, marginal_errors
from dputil.synthetic.local import from_synopsis
from dputil.synthetic.marginal_fit import fit_marginals
from dputil.synthetic.mixed_model import MarginalModel
from dputil.synthetic.model import Model
from dputil.synthetic.tree_fit import fit_independent, fit_tree

__all__ = [
    "MarginalModel",
    "Model",
    "closeness",
    "fit_independent",
    "fit_marginals",
    "fit_tree",
    "from_synopsis",
    "marginal_errors",
]
