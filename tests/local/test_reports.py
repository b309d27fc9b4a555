"""Reports carry their protocol, and a protocol's settings stay as they were built."""

import math
import pickle
import warnings

import numpy as np
import pytest

from dputil import local
from dputil.marginals import Calm
from tests.released.samples import DOMAINS, PAGES, protocols, reports

OTHERS = [
    ("calm", Calm(1.0, DOMAINS, 2000)),
    ("calm", Calm(1.1, DOMAINS, 3000)),
    ("response", local.RandomizedResponse(2.0, PAGES)),
    ("response", local.RandomizedResponse(1.0, PAGES[::-1])),
    ("unary", local.UnaryEncoding(1.0, PAGES, optimized=False)),
    ("hashing", local.LocalHashing(1.1, PAGES)),
    ("sketch", local.CountMeanSketch(1.0, PAGES, 4, 8, hash_seed=1)),
    ("rappor", local.Rappor(1.0, PAGES, 16, 2, 2)),
    ("hitters", local.HeavyHitters(4.0, "zefimoqruvd", 5)),
]


def serve(protocol, batch):
    return protocol.aggregate(batch) if hasattr(protocol, "aggregate") else protocol.find(batch)


def journeys(batch, folder):
    batch.save(folder / "reports.npz")
    yield batch
    yield batch[np.arange(len(batch)) % 2 == 0].copy()
    yield np.concatenate([batch[:5], batch[5:]])
    yield np.delete(batch, 3, axis=0)
    yield [batch[0], *batch[1:200]]
    yield pickle.loads(pickle.dumps(list(batch[:200])))
    yield pickle.loads(pickle.dumps(batch))
    yield local.Reports.load(folder / "reports.npz")


@pytest.mark.parametrize("name, other", OTHERS)
def test_only_their_own_protocol_reads_reports(name, other, tmp_path):
    own = protocols()[name]
    for batch in journeys(reports(own), tmp_path):
        with pytest.raises(ValueError, match="these reports are from"):
            serve(other, batch)
        with pytest.raises(ValueError, match="these reports are from"):
            other.label(batch)
        with warnings.catch_warnings(action="error"):
            assert serve(own, batch).guarantee.seeded


def test_a_mixture_is_refused():
    first, second = (local.UnaryEncoding(epsilon, PAGES) for epsilon in (1, 2))
    for mixed in np.vstack([reports(first), reports(second)]), [*reports(first), *reports(second)]:
        with pytest.raises(ValueError, match="a mixture"):
            first.aggregate(mixed)


@pytest.mark.parametrize("name, protocol", protocols().items())
def test_bare_numbers_are_refused_until_someone_vouches_for_them(name, protocol, tmp_path):
    batch = reports(protocol)
    np.save(tmp_path / "old.npy", batch)
    stored = np.load(tmp_path / "old.npy")
    for bare in stored, np.concatenate([batch, stored]), [batch[0], stored[1]]:
        for use in protocol.to_text, lambda numbers: serve(protocol, numbers):
            with pytest.raises(ValueError, match="may be true answers.*label"):
                use(bare)
    vouched = serve(protocol, protocol.label(stored))
    assert np.all(vouched == serve(protocol, batch)) and vouched.guarantee.seeded is None


def test_true_answers_are_not_written_as_codes():
    with pytest.raises(ValueError, match="may be true answers"):
        local.RandomizedResponse(1.0, [0, 1]).to_text([1, 0, 0, 1])


def test_a_single_report_is_still_a_number():
    oracle = local.RandomizedResponse(math.inf, PAGES)
    sent = [oracle.randomize([PAGES[place]])[0] for place in (2, 0, 2)]
    assert oracle.aggregate(sent).counts.tolist() == [1, 0, 2]
    assert repr(sent) == "[2, 0, 2]" and set(sent) == {0, 2} and oracle.domain[sent[0]] == PAGES[2]
    with pytest.raises(ValueError, match="may be true answers"):
        oracle.aggregate([report - 0 for report in sent])


def test_arithmetic_on_reports_gives_plain_numbers():
    batch = reports(protocols()["unary"])
    assert type(batch.sum(axis=0)) is type(batch ^ 1) is np.ndarray
    assert isinstance(batch.mean(), float)
    assert repr(batch[:2]) == repr(np.asarray(batch[:2]))


def test_saving_replaces_no_file(tmp_path):
    np.save(tmp_path / "old.npy", [1, 2])
    with pytest.raises(FileExistsError):
        reports(protocols()["unary"]).save(tmp_path / "old.npy")
    with pytest.raises(ValueError, match="numpy.load"):
        local.Reports.load(tmp_path / "old.npy")


@pytest.mark.parametrize("protocol", protocols().values())
def test_no_setting_can_be_changed(protocol):
    settings = [name for name in vars(protocol) if name[0] != "_" and name != "estimator"]
    assert "epsilon" in settings
    for name in settings:
        with pytest.raises(AttributeError, match="build a new"):
            setattr(protocol, name, 0.1)
