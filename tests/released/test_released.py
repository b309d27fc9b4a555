"""What commit 66cf76c stored still opens."""

import json
import math
import pickle

import numpy as np
import pytest

from dputil import local, stats
from dputil.core.pickles import FORMAT
from dputil.upgrade import unpickle
from tests.released import samples

READINGS = json.loads((samples.FOLDER / "readings.json").read_text())


@pytest.fixture(scope="module")
def stored():
    return unpickle(samples.FOLDER / "objects.pickle")


@pytest.fixture(scope="module")
def remade():
    return samples.objects()


def same(found, expected):
    return found == pytest.approx(expected, rel=1e-5, abs=1e-7, nan_ok=True)


@pytest.mark.parametrize("name", READINGS)
def test_a_stored_object_gives_the_same_results_and_can_be_stored_again(name, stored):
    assert same(samples.read(pickle.loads(pickle.dumps(stored[name]))), READINGS[name])


@pytest.mark.parametrize("name, protocol", samples.protocols().items())
def test_saved_reports_are_read_and_join_new_ones(name, protocol):
    with np.load(samples.FOLDER / "reports.npz") as file:
        saved = file[name]

    def result(reports):
        if isinstance(protocol, local.HeavyHitters):
            return samples.read(protocol.find(reports, top=3))
        return samples.read(protocol.estimate(protocol.aggregate(reports)))

    with pytest.raises(ValueError, match="do not say which protocol"):
        result(saved)
    labeled = protocol.label(saved)
    assert same(result(labeled), READINGS[name])
    joined = np.concatenate([labeled, samples.reports(protocol)])
    assert result(joined) == result(protocol.label(np.asarray(joined)))


@pytest.mark.parametrize(
    "name, epsilon, model, seeded",
    [
        ("unary tally", 1, "local", None),
        ("calm tally", 1, "local", None),
        ("client", 1, "local", None),
        ("release", 1, "central", True),
        ("tree", 1, "central", None),
        ("exponential forest", 1, "central", True),
        ("network", 2, "central", True),
        ("federated", 1, "central", None),
        ("local model", 2, "local", None),
    ],
)
def test_a_stored_object_states_the_guarantee_that_it_shows(name, epsilon, model, seeded, stored):
    guarantee = getattr(stored[name], "guarantee_", None) or stored[name].guarantee
    assert math.isclose(guarantee.epsilon, epsilon, rel_tol=0.01)
    assert (guarantee.model, guarantee.seeded) == (model, seeded)


@pytest.mark.parametrize("name", ["synopsis", "local tree", "interval", "comparison"])
def test_a_stored_object_invents_no_guarantee(name, stored):
    assert stored[name].guarantee is None


def test_old_and_new_tallies_add(stored, remade):
    assert (stored["calm tally"] + remade["calm tally"]).n == 600


def test_a_later_format_is_refused():
    interval = stats.Interval(1, 0, 2)
    with pytest.raises(ValueError, match="newer dputil"):
        interval.__setstate__(interval.__getstate__() | {"_format": FORMAT + 1})
