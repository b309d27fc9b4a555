import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dputil.budget import Guarantee, format_loss


@given(st.floats(1e-300, 1e9), st.none() | st.integers(0, 4))
def test_a_loss_goes_up_and_a_limit_down_by_at_most_the_last_digit(value, decimals):
    down, up = (float(format_loss(value, decimals, limit=limit)) for limit in (True, False))
    assert down <= value * (1 + 1e-12) and value * (1 - 1e-12) <= up
    assert up - down <= 1.001 * (value * 1e-5 if decimals is None else 10.0**-decimals)


@pytest.mark.parametrize(
    "value, text", [(0.1 + 0.2, "0.3"), (1, "1"), (0, "0"), (1e-6, "1e-06"), (math.inf, "inf")]
)
def test_a_round_number_stays_as_it_is(value, text):
    assert format_loss(value) == format_loss(value, limit=True) == text


def test_a_guarantee_rounds_both_of_its_numbers_up():
    assert "ε = 1.09862 and δ = 3.33334e-07" in str(Guarantee(math.log(3), 1e-6 / 3))
