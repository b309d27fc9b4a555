"""Where dputil's randomness comes from: a seed if the caller gives one, else a cipher."""

from __future__ import annotations

import secrets

import numpy as np
from randomgen import AESCounter

Seed = int | np.random.Generator | None


def generator(rng: Seed | np.random.RandomState = None) -> np.random.Generator:
    """Return the generator that ``rng`` stands for.

    With no seed this is AES in counter mode under a fresh key from the operating system. NumPy's
    default generator would not do: its next outputs can be worked out from its past ones.
    """
    if rng is None:
        return np.random.Generator(AESCounter(key=secrets.randbits(128)))
    if isinstance(rng, bool | np.bool_):
        raise ValueError(
            f"rng={rng} would be the fixed seed {int(rng)}. For a release, pass no rng or "
            "random_state at all."
        )
    if isinstance(rng, np.random.RandomState):
        rng = int.from_bytes(rng.bytes(16))
    return np.random.default_rng(rng)
