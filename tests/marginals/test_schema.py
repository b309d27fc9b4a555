"""One rule reads every schema: a tuple of two numbers is bounds, and a list is categories."""

import math

import pandas as pd
import pytest

from dputil import synthetic
from dputil.core.schema import split_schema
from dputil.marginals import Calm, baselines

YEARS = pd.DataFrame({"year": [1, 4] * 10})
ONLY_CATEGORIES = {
    "Calm": lambda domains: Calm(1.0, domains, 100),
    "uniform": baselines.uniform,
    "full_table": lambda domains: baselines.full_table(YEARS, 1.0, domains),
    "fourier": lambda domains: baselines.fourier(YEARS, 1.0, domains),
    "unmixing": lambda domains: baselines.expectation_maximization(YEARS, 1.0, domains),
    "fit_tree": lambda domains: synthetic.fit_tree(YEARS, domains, 1.0),
    "fit_independent": lambda domains: synthetic.fit_independent(YEARS, domains, 1.0),
}


@pytest.mark.parametrize("use", ONLY_CATEGORIES.values(), ids=ONLY_CATEGORIES)
def test_bounds_are_refused_where_only_categories_will_do_and_the_advice_works(use):
    with pytest.raises(ValueError, match=r"'year' has the bounds.*\[1, 4\].*range\(1, 5\)"):
        use({"year": (1, 4)})
    for categories in [1, 4], range(1, 5):
        assert use({"year": categories}).guarantee


@pytest.mark.parametrize("use", [split_schema, ONLY_CATEGORIES["Calm"]])
@pytest.mark.parametrize("neither", [(4, 1), (False, True), (0, math.inf), (1, "4")])
def test_a_tuple_that_is_neither_is_refused_everywhere(use, neither):
    with pytest.raises(ValueError, match="write a list"):
        use({"year": neither})


def test_a_schema_is_split_by_the_rule():
    columns = {"a": (1, 4), "b": [1, 4], "c": ("x", "y"), "d": (1, 2, 3)}
    assert split_schema(columns) == ({"a": (1, 4)}, {"b": [1, 4], "c": ["x", "y"], "d": [1, 2, 3]})
