"""Every private result of the local model comes back whole from ``dputil.load``."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import dputil
from dputil import local
from dputil.core import saving
from dputil.core.pickles import FORMAT
from dputil.marginals import Calm, baselines
from dputil.survey import Survey

DOMAINS = {"year": range(3), "job": [False, True], "grade": ["A", "B", 7]}
_rng = np.random.default_rng(0)
STUDENTS = pd.DataFrame(
    {k: [v[i] for i in _rng.integers(len(v), size=400)] for k, v in DOMAINS.items()}
)


@pytest.fixture
def again(tmp_path_factory):
    def reopen(result):
        loaded = dputil.load(result.save(tmp_path_factory.mktemp("saved") / "result.json"))
        assert type(loaded) is type(result) and loaded.guarantee == result.guarantee is not None
        return loaded

    return reopen


def same(first, second):
    pd.testing.assert_frame_equal(pd.DataFrame(first), pd.DataFrame(second), check_exact=True)
    assert (first.guarantee, first.attrs) == (second.guarantee, second.attrs)


def test_an_oracles_tables(protocol, again):
    oracle = protocol(1.0, DOMAINS["grade"])
    tally = oracle.aggregate(oracle.randomize(STUDENTS["grade"]))
    assert again(tally) == tally
    for method in "estimate", "intervals", "decode":
        if hasattr(oracle, method):
            same(again(table := getattr(oracle, method)(tally)), table)


@pytest.mark.parametrize("n", [0, 500])
def test_heavy_hitters(n, again):
    protocol = local.HeavyHitters(4.0, "びぶん", 3)
    reports = protocol.randomize(["びぶん"] * n)
    for table in protocol.find(reports), protocol.intervals(reports):
        same(again(table), table)


@pytest.mark.parametrize("estimator", ["traits", "published"])
def test_a_synopsis_and_its_tables(estimator, again):
    calm = Calm(1.0, DOMAINS, 400, views=[("year", "job"), ("job", "grade")])
    tally = calm.aggregate(calm.randomize(STUDENTS, rng=0))
    synopsis = calm.estimate(tally, estimator)
    loaded = again(synopsis)
    assert (loaded.n, loaded.domains) == (400, {k: list(v) for k, v in DOMAINS.items()})
    for ask in (
        lambda s: s.tables[1],
        lambda s: s.marginal(list(DOMAINS)),
        lambda s: s.intervals(["grade", "year"], confidence=0.9),
        lambda s: s.gaps("grade", "job", [True, False]),
    ):
        same(ask(loaded), ask(synopsis))
        same(again(ask(synopsis)), ask(synopsis))
    same(again(noisy := calm.noisy_tables(tally)[0]), noisy)


@pytest.mark.parametrize("name", baselines.__all__)
def test_a_baselines_answers(name, again):
    method = getattr(baselines, name)
    answers = method(DOMAINS) if name == "uniform" else method(STUDENTS, 2.0, DOMAINS)
    same(again(answers).marginal(["grade", "year"]), answers.marginal(["grade", "year"]))


@pytest.mark.parametrize("together", [False, True])
def test_a_survey_and_its_responses(together, again, tmp_path):
    oracles = {name: local.UnaryEncoding(1.0, values) for name, values in DOMAINS.items()}
    protocol = Calm(1.0, DOMAINS, 400) if together else oracles
    survey = Survey(protocol, {name: f"Your {name}?" for name in DOMAINS}, title="May")
    survey.save(tmp_path / "page.html")
    assert dputil.load(tmp_path / "page.html").to_html() == survey.to_html()
    (tmp_path / "replies.csv").write_text("\n".join(["Code", *survey.simulate(STUDENTS), "I did"]))
    responses = survey.read(tmp_path / "replies.csv")
    loaded = again(responses)
    assert repr(loaded) == repr(responses) and loaded.tallies == responses.tallies
    assert loaded.set_aside.equals(responses.set_aside) and loaded.headings == (1,)
    same(loaded.shares(confidence=0.9), responses.shares(confidence=0.9))
    same(again(responses.shares()), responses.shares())
    assert "I did" not in responses.save(tmp_path / "responses.json").read_text()
    if together:
        assert again(responses.synopsis).marginal(["job"]).name == "REHEARSAL"


def test_a_protocol_can_be_kept_with_its_tally(tmp_path):
    calm = Calm(1.0, DOMAINS, 400)
    kept = [calm, calm.aggregate(calm.randomize(STUDENTS))]
    protocol, tally = dputil.load(saving.save(kept, tmp_path / "both.json"))
    assert protocol.to_json() == calm.to_json() and protocol.estimate(tally).n == 400


each_reader = pytest.mark.parametrize("load", [local.Reports.load, dputil.load])
REPORTS = local.RandomizedResponse(1.0, range(3)).randomize(STUDENTS["year"], rng=0)


@each_reader
def test_damaged_reports_are_an_error_and_never_other_reports(load, tmp_path):
    path = REPORTS.save(tmp_path / "reports.npz")
    good, refused = path.read_bytes(), 0
    flipped = [good[:i] + bytes([good[i] ^ 5]) + good[i + 1 :] for i in range(0, len(good), 3)]
    for content in flipped + [good[:size] for size in range(0, len(good), 25)]:
        path.write_bytes(content)
        try:
            found = load(path)
        except ValueError as error:
            refused += 1
            assert "reports.npz is damaged" in str(error)
        else:  # A zip has bytes that don't matter, such as its dates.
            assert found.tolist() == REPORTS.tolist()
            assert (found.protocol, found.guarantee) == (REPORTS.protocol, REPORTS.guarantee)
    assert refused > len(flipped) / 2


@each_reader
def test_newer_reports_say_so_whatever_they_hold(load, tmp_path):
    content = io.BytesIO()
    np.savez(content, header=json.dumps({"version": FORMAT + 1, "guarantee": {"rho": 1}}))
    (tmp_path / "reports.npz").write_bytes(content.getvalue())
    with pytest.raises(ValueError, match="needs a newer dputil"):
        load(tmp_path / "reports.npz")
    with pytest.raises(FileNotFoundError):
        load(tmp_path / "absent.npz")
