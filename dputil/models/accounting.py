"""The ε of repeated Gaussian noise on sampled sums, as in DP-SGD, and the noise for a target ε.

Each of ``steps`` steps takes every student independently with probability γ (*Poisson sampling*),
sums their contributions, each of L2 norm at most C, and adds Gaussian noise of standard deviation
zC to every coordinate. The privacy unit is whoever makes one contribution, and neighbors *add or
remove* one. γ, z, C and the number of steps are public; who was sampled, and how many, is secret.

If the attacker may know who took part, use ``sampling_rate=1`` and count the steps in which one
student can appear. The same goes for shuffled batches of a fixed size, which are not Poisson
samples. But there, removing a student would shift others between batches, so the ε is for neighbors
that set one student's contribution to zero. If neighbors *replace* a student, the sum moves by up
to 2C: use ``sampling_rate=1`` and half the noise multiplier.

A student who makes up to k contributions (``max_rows``) is covered by *group privacy*. If one
contribution costs (ε/k, δ′), then k of them cost ε and δ = δ′ (e^ε − 1) / (e^(ε/k) − 1).

The arithmetic is dp-accounting's. TensorFlow is not needed.
"""

from __future__ import annotations

import functools
import math
from types import ModuleType

from scipy.optimize import brentq

from dputil.core.checks import check_count, check_epsilon, check_positive, check_probability

# Whole orders only: at fractional ones dp-accounting's series can fail to converge, and says so.
_RENYI_ORDERS = (2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128, 256)
_LEAST_NOISE, _MOST_NOISE = 2.0**-10, 2.0**20
_MOST_STEPS = 1_000_000
_LEAST_DELTA = 1e-300


def dp_sgd_epsilon(
    noise_multiplier: float, *, sampling_rate: float, steps: int, delta: float, max_rows: int = 1
) -> float:
    """Return an ε for which all the steps together are (ε, δ)-differentially private.

    This is an upper bound, from the privacy loss distribution. It is usually about a tenth below
    the Rényi bound that TensorFlow Privacy prints for Poisson sampling without microbatches.

    Parameters
    ----------
    noise_multiplier
        z, the standard deviation of the noise divided by the clipping norm. 0 gives ``math.inf``.
    sampling_rate
        γ, the probability that a student is in a step: above 0 and at most 1.
    steps
        The number of noisy sums, from 0 to a million.
    delta
        δ, which should be well below one over the number of students.
    max_rows
        The most contributions of one student. Each is sampled by a coin of its own.

    Examples
    --------
    >>> from dputil.budget import format_loss
    >>> format_loss(dp_sgd_epsilon(1.1, sampling_rate=0.1, steps=200, delta=1e-5), 1)
    '8.4'
    """
    _check_schedule(sampling_rate, steps, delta, fewest_steps=0)
    k = check_count(max_rows, "max_rows")
    if noise_multiplier != 0:
        check_positive(noise_multiplier, "noise_multiplier")
    if steps == 0:
        return 0.0
    if noise_multiplier < _LEAST_NOISE:
        return math.inf
    noise = float(min(noise_multiplier, _MOST_NOISE))
    run = functools.partial(_epsilon, noise, float(sampling_rate), int(steps))
    if k == 1:
        return run(float(delta))
    # A row's δ depends on the ε that we seek. Raise a guess until it covers its own cost.
    guess = 1e-9
    while (small := _row_delta(guess, delta, k)) > _LEAST_DELTA:
        if (cost := k * run(small)) <= guess:
            return cost
        guess = 1.0001 * cost
    return math.inf


def noise_for_epsilon(
    epsilon: float, *, sampling_rate: float, steps: int, delta: float, max_rows: int = 1
) -> float:
    """Return the least noise multiplier, to 0.1%, whose :func:`dp_sgd_epsilon` is at most ε.

    The other arguments are those of :func:`dp_sgd_epsilon`. ``epsilon=math.inf`` gives 0.

    Examples
    --------
    >>> 3.7 < noise_for_epsilon(1.0, sampling_rate=1.0, steps=1, delta=1e-5) < 3.8
    True
    """
    epsilon = check_epsilon(epsilon)
    _check_schedule(sampling_rate, steps, delta, fewest_steps=1)
    k = check_count(max_rows, "max_rows")
    if epsilon == math.inf:
        return 0.0
    small = _row_delta(epsilon, delta, k)
    if k > 1 and small <= _LEAST_DELTA:
        raise ValueError(f"epsilon={epsilon!r} is too large to share among max_rows={k} rows")

    def excess(noise: float) -> float:
        return k * _epsilon(noise, float(sampling_rate), int(steps), small) - epsilon

    noise = 1.0
    while excess(noise) > 0 and noise <= _MOST_NOISE:
        noise *= 2
    while excess(noise / 2) <= 0 and noise >= _LEAST_NOISE:
        noise /= 2
    if not _LEAST_NOISE <= noise <= _MOST_NOISE:
        raise ValueError(
            f"epsilon={epsilon!r} is out of reach: it needs a noise multiplier outside "
            f"{_LEAST_NOISE:.0e} to {_MOST_NOISE:.0e}"
        )
    noise = brentq(excess, noise / 2, noise, rtol=2e-4)
    while excess(noise) > 0:  # The root may lie a hair on the wrong side.
        noise *= 1.0002
    return float(noise)


def _row_delta(epsilon: float, delta: float, k: int) -> float:
    """Return the δ′ of one row at ε/k that gives k rows (ε, δ). Nothing here can overflow."""
    share = math.exp(epsilon / k - epsilon) * math.expm1(-epsilon / k) / math.expm1(-epsilon)
    return float(delta) * share


def _check_schedule(sampling_rate: float, steps: int, delta: float, fewest_steps: int) -> None:
    if check_positive(sampling_rate, "sampling_rate") > 1:
        raise ValueError(f"sampling_rate must be at most 1, not {sampling_rate!r}")
    if check_count(steps, "steps", fewest_steps) > _MOST_STEPS:
        raise ValueError(f"steps must be at most {_MOST_STEPS:,}, not {steps:,}")
    check_probability(delta, "delta")


@functools.lru_cache(maxsize=1024)
def _epsilon(noise: float, sampling_rate: float, steps: int, delta: float) -> float:
    accounting = _dp_accounting()
    step = accounting.GaussianDpEvent(noise)
    if sampling_rate < 1:
        step = accounting.PoissonSampledDpEvent(sampling_rate, step)
    run = accounting.SelfComposedDpEvent(step, steps)

    # Both accountants give upper bounds. The quick, loose one sets the grid of the tight one, whose
    # fixed default grid is slow for a large ε and coarse for a small one. Any grid is safe.
    loose = float(accounting.rdp.RdpAccountant(_RENYI_ORDERS).compose(run).get_epsilon(delta))
    if not 0 < loose < 10_000:
        return loose
    points = min(max(1_000, 100 * math.sqrt(steps)), 20_000)
    grid = 2.0 ** math.floor(math.log2(max(loose / points, 1e-4 / noise)))
    tight = accounting.pld.PLDAccountant(value_discretization_interval=grid)
    return min(loose, float(tight.compose(run).get_epsilon(delta)))


def _dp_accounting() -> ModuleType:
    try:
        import dp_accounting
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"Accounting needs dputil's extra [accounting] ({error}). In a notebook, run "
            'dputil.notebook.prepare(["dp-accounting"]); elsewhere, pip install dp-accounting.'
        ) from error
    return dp_accounting
