"""Each numeric answer, found another way: by a library, by search or by simulation.

A function in ``answers`` has the name and the parameters of the question that it checks.
"""

import importlib
import random

import pytest

from tools.quiz import bank
from tools.quiz.numeric import Template

TEMPLATES = [source for source in bank.sources() if isinstance(source, Template)]
# The relative error that is allowed to a simulation: about five of its standard errors.
SIMULATED = {"error_of_a_mean": 0.025, "noise_in_a_step": 0.025, "wrong_leaf": 0.055}


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.name)
def test_the_answer_is_found_another_way(template):
    name = template.pose.__name__
    chapter = template.pose.__module__.rpartition(".")[2]
    answers = importlib.import_module(f"tests.quiz.answers.{chapter}")
    for seed in range(3):
        parameters = template.parameters(random.Random(seed))
        expected = getattr(answers, name)(**parameters)
        exact = template.pose(**parameters).right[0]
        assert exact == pytest.approx(expected, rel=SIMULATED.get(name, 1e-4)), parameters
        shown = float(template.draw(random.Random(seed)).right.text)
        low, high = {None: (-0.5, 0.5), "up": (0, 1), "down": (-1, 0)}[template.safe]
        assert low - 1e-6 <= (shown - exact) * 10**template.decimals <= high + 1e-6
