"""See the exact tables of a release, and run it many times in one call."""

import numpy as np
import pandas as pd

from dputil.core.noise import add_geometric


def spy(monkeypatch, module, fixed=None):
    """Record (exact, noisy, ε for one count) for each table. ``fixed`` may replace a release."""
    seen = []

    def recorded(counts, epsilon, rng, sensitivity=1):
        noisy = add_geometric(counts, epsilon, rng, sensitivity)
        seen.append((np.asarray(counts), noisy, epsilon / sensitivity))
        return fixed(noisy) if fixed else noisy

    monkeypatch.setattr(module, "add_geometric", recorded)
    return seen


def copies(frame, trials):
    """Each copy is a group of its own, so its estimates are an independent release."""
    return pd.DataFrame({name: np.tile(frame[name], trials) for name in frame}).assign(
        trial=np.repeat(np.arange(trials), len(frame))
    )
