import numpy as np
import pytest

from dputil.labs import checks


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(checks, "rng", np.random.default_rng(0))
