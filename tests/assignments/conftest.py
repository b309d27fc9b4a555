import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest

from tests.assignments.course import Course
from tools.assignments import build, checks, grade


@pytest.fixture(autouse=True)
def seeded_checks(monkeypatch):
    monkeypatch.setattr(checks, "rng", np.random.default_rng(0))


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    """Work where a notebook can write its checks and import them, and forget them afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(plt, "show", plt.close)
    yield
    for module in [name for name in sys.modules if name.split(".")[0] == "public_tests"]:
        del sys.modules[module]


@pytest.fixture
def course(tmp_path, monkeypatch):
    made = Course(tmp_path)
    monkeypatch.setattr(grade, "_run", made.run)
    monkeypatch.setattr(build, "write_bundle", lambda *_: None)
    return made
