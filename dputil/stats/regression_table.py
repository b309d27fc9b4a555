"""The result of a regression, and its printed table. All of this is post-processing."""

from __future__ import annotations

import math
import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.optimize
import scipy.special
from numpy.typing import ArrayLike

from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.results import Private, attach
from dputil.stats._errors import Estimates


@stored_as("stats.Regression")
@dataclass(frozen=True, eq=False, repr=False)
class Regression(Private):
    """A fitted regression. Print it for a table, with its ``guarantee``.

    Attributes
    ----------
    coefficients : DataFrame
        A row for each coefficient, named as statsmodels' formulas name them. The columns are
        ``estimate``, ``low``, ``high``, ``pvalue``, ``std_error`` and ``noise_share``, which is the
        part of the squared error that comes from the noise and the clipping. ``std_error`` includes
        the most bias that clipping can have caused. A bias is no random error, so it widens an
        interval by less than the usual multiple.
    students : float
        The noisy number of complete rows. With ``max_rows``, a student may have several.
    outcome, school, school_effects, confidence
        As they were asked for.
    outliers : bool
        Whether some intervals are much wider because of rows that lie far from the others.
    by_student : bool
        Whether the errors are clustered by student.
    """

    coefficients: pd.DataFrame
    students: float
    outcome: str
    school: str | None
    school_effects: bool
    confidence: float
    outliers: bool = False
    by_student: bool = False

    def summary(self) -> str:
        """Return the table that ``print`` shows."""
        rows, tail = self.coefficients, (1 - self.confidence) / 2
        table = pd.DataFrame(
            {
                "coef": rows["estimate"].map("{:.4g}".format),
                "std err": rows["std_error"].map("{:.3g}".format),
                "t": (rows["estimate"] / rows["std_error"]).map("{:z.2f}".format),
                "P>|t|": rows["pvalue"].map("{:.3f}".format),
                f"[{tail:g}": rows["low"].map("{:.4g}".format),
                f"{1 - tail:g}]": rows["high"].map("{:.4g}".format),
            }
        ).to_string()
        noisy = self.guarantee is None or self.guarantee.epsilon < math.inf
        cluster = "student" if self.by_student else self.school
        errors = "robust" if cluster is None else f"clustered by {cluster}"
        heading = [
            f"Dep. Variable: {self.outcome}",
            f"No. Observations: {self.students:,.0f} rows" + " (noisy)" * noisy,
            f"Covariance Type: {errors}" + ", with the noise" * noisy,
            *[f"Fixed effects: {self.school}"] * self.school_effects,
        ]
        lost = np.isinf(rows["std_error"])
        notes = []
        if lost.any():
            cause = "The noise leaves nothing" if noisy else "The data says nothing"
            notes.append(
                f"{cause} about: {', '.join(rows.index[lost])}. Don't use these estimates."
            )
        if self.outliers:
            notes.append(
                "Some rows seem to lie far from the line, or from the others. They were clipped, "
                "so the estimates describe the others best. The intervals allow for them."
            )
        elif (mostly := ~lost & (rows["noise_share"] > 0.75)).any():
            names = ", ".join(rows.index[mostly])
            notes.append(f"Wide mostly because of the noise, which grows with the bounds: {names}.")
        width = table.index("\n")
        notes = [textwrap.fill(note, width) for note in [*notes, str(self.guarantee)]]
        return "\n".join([*heading, "=" * width, table, "=" * width, *notes])

    __repr__ = summary


def tabulate(
    estimates: Estimates,
    names: list[str],
    outcome: str,
    school: str | None,
    school_effects: bool,
    confidence: float,
    guarantee: Guarantee,
    by_student: bool = False,
) -> Regression:
    """Turn estimates and their variances into intervals and p-values."""
    values, bias, degrees = estimates.values, estimates.bias, estimates.degrees
    spread = np.sqrt(estimates.sampling + estimates.noise)
    error = np.hypot(spread, bias)
    with np.errstate(divide="ignore", invalid="ignore"):  # A perfect fit has no error.
        distance, shift = np.nan_to_num(np.abs(values) / spread), np.nan_to_num(bias / spread)
        share = np.nan_to_num(1 - estimates.sampling / error**2)
    pvalue = _beyond(distance, shift, degrees)
    margin = spread * [
        _critical(1 - confidence, *each) for each in zip(shift, degrees, strict=True)
    ]
    columns = {"estimate": values, "low": values - margin, "high": values + margin}
    table = pd.DataFrame(
        columns | {"pvalue": pvalue, "std_error": error, "noise_share": share}, index=names
    )
    students = float(estimates.students)
    asked = outcome, school, school_effects, confidence
    result = Regression(attach(table, guarantee), students, *asked, estimates.outliers, by_student)
    return attach(result, guarantee)


def _beyond(distance: ArrayLike, shift: ArrayLike, degrees: ArrayLike) -> np.ndarray:
    """Return the chance that Student's t, moved by ``shift``, lies over ``distance`` from zero."""
    ends = np.subtract(shift, distance), -np.add(shift, distance)
    return scipy.special.stdtr(degrees, ends[0]) + scipy.special.stdtr(degrees, ends[1])


def _critical(chance: float, shift: float, degrees: float) -> float:
    """Return the distance that is passed with this chance. A smaller shift passes it less often."""
    most = shift - 2 * scipy.special.stdtrit(degrees, chance / 4)
    return float(scipy.optimize.brentq(lambda d: _beyond(d, shift, degrees) - chance, 0, most))
