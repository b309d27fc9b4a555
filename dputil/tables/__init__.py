"""Many tables about the same students, such as a state's report card, on one budget.

The privacy unit is a student if ``student=`` names the identifiers, and otherwise a row. Neighbors
differ by adding or removing one, so the size of every group is protected too. Only the
:class:`Plan` is public.

The plan chooses what to measure before any data is seen. :func:`release` measures it with
whole-number noise, and least squares makes every table agree with every other.
"""

from dputil.tables.mechanism import release
from dputil.tables.page import to_html
from dputil.tables.plan import Plan
from dputil.tables.records import check
from dputil.tables.results import Release, reconcile
from dputil.tables.rounding import round_counts

__all__ = ["Plan", "Release", "check", "reconcile", "release", "round_counts", "to_html"]
