"""CALM's protocols, tallies and synopses of formats 1 and 2 open whole.

``version_2/calm.pickle`` was written by this script under commit 5300bb0, with
``PYTHONPATH=<a checkout of that commit> python tests/released/test_synopses.py``. Never rewrite it
with later code. All the students are invented.
"""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dputil.marginals import Calm
from dputil.upgrade import unpickle

HERE = Path(__file__).parent
QUERY = ["year", "tutored", "grade"]


def load(path):
    return unpickle(HERE / path)


def test_a_synopsis_of_format_2_keeps_its_answers_and_its_guarantee():
    stored = load("version_2/calm.pickle")
    synopsis, remade = stored["synopsis"], stored["calm"].estimate(stored["calm tally"])
    assert (synopsis.n, synopsis.guarantee.epsilon, synopsis.guarantee.seeded) == (300, 1, True)
    for source in (synopsis, remade):
        assert source.marginal(QUERY).tolist() == pytest.approx(stored["answer"], abs=1e-6)


@pytest.mark.parametrize("path", ["version_1/objects.pickle", "version_2/calm.pickle"])
def test_an_older_synopsis_says_how_to_get_intervals_and_that_works(path):
    stored = load(path)
    for synopsis in (stored["synopsis"], pickle.loads(pickle.dumps(stored["synopsis"]))):
        with pytest.raises(ValueError, match="again from its tally"):
            synopsis.intervals(QUERY)
        with pytest.raises(ValueError, match="again from its tally"):
            synopsis.gaps("tutored", "year", [1, 2])
    rows = stored["calm"].estimate(stored["calm tally"]).intervals(QUERY)
    assert rows.estimate.tolist() == pytest.approx(synopsis.marginal(QUERY).tolist(), abs=1e-6)


if __name__ == "__main__":
    domains = dict(zip(QUERY, [[1, 2], ["no", "yes"], list("ABCDEFG")], strict=True))
    rng, calm = np.random.default_rng(0), Calm(1.0, domains, 3000)
    students = pd.DataFrame({name: rng.choice(values, 300) for name, values in domains.items()})
    tally = calm.aggregate(calm.randomize(students, rng=1))
    made = {"calm": calm, "calm tally": tally, "synopsis": calm.estimate(tally)}
    made["answer"] = made["synopsis"].marginal(QUERY).tolist()
    (HERE / "version_2" / "calm.pickle").write_bytes(pickle.dumps(made))
