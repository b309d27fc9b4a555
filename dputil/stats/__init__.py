"""Intervals and tests that account for both sampling error and privacy noise.

All are ε-differentially private for adding or removing one row, by default.

:func:`regression`, :func:`chi_square` and :func:`covariance` take a frame and a public schema. Name
the column of identifiers in ``student=``, and the guarantee is for a student.

So do :func:`quantiles` and :func:`survival`, which give percentiles and retention curves by group,
:func:`logistic`, which gives odds ratios, and :func:`items`, which analyzes a test.

:func:`choose_bounds` spends ε to narrow loose public limits. Its result can be passed wherever
bounds are needed, and brings its cost with it.

The other functions take the values themselves, so they can't check whose they are: give each
student one value, in at most one group. The bounds, the number of groups and what defines them are
public. ``neighbors`` says what else is:

``"add/remove"`` (the default)
    Neighbors differ by one student's whole record. Sizes, membership and which values are missing
    are all protected, and missing values (NaN) are skipped. Changing a student's value or moving
    them to another group is a removal and an addition, so it is protected at 2ε.

``"replace"``
    Neighbors differ in one student's *value*. The size of each group is public, and so is who
    belongs to it: **membership is not protected**. That suits class sections with known rosters. A
    missing value is an error, since dropping it would change a public size.

ε is the cost of the whole call, however many groups there are, and covers everything in the result.
Each call spends it anew. To ask several questions for one ε, call :func:`summarize` once and pass
its summaries to :func:`compare` and :func:`compare_many`.

The noise is Laplace noise on a fine grid, added in whole numbers, so the last digits of a result
give nothing away. A draw takes 53 random bits, so it is inexact in its far tails, as any sampler of
fixed precision is.

The privacy guarantee holds for any data. The error rates are approximate, as they are for the
ordinary t methods: they assume independent students and sample means that are close to normal. With
little or no noise, a small sample from a long-tailed population is covered less often than stated.
"""

from dputil.core.interval import Interval
from dputil.stats.bounds import Bounds, choose_bounds
from dputil.stats.chi_squared import ChiSquare, chi_square
from dputil.stats.covariances import Covariance, covariance
from dputil.stats.group_means import summarize
from dputil.stats.inference import (
    Anova,
    Comparison,
    anova,
    compare,
    compare_many,
    effect_size,
    mean_interval,
    t_test,
)
from dputil.stats.item_analysis import Items, items
from dputil.stats.linear_regression import regression
from dputil.stats.odds_ratios import Logistic, logistic
from dputil.stats.percentiles import quantiles
from dputil.stats.regression_table import Regression
from dputil.stats.retention import survival
from dputil.stats.summary import Summary

__all__ = [
    "Anova",
    "Bounds",
    "ChiSquare",
    "Comparison",
    "Covariance",
    "Interval",
    "Items",
    "Logistic",
    "Regression",
    "Summary",
    "anova",
    "chi_square",
    "choose_bounds",
    "compare",
    "compare_many",
    "covariance",
    "effect_size",
    "items",
    "logistic",
    "mean_interval",
    "quantiles",
    "regression",
    "summarize",
    "survival",
    "t_test",
]
