"""No copy of a model shares its noise, and no pickle of a fitted one can draw it again."""

import copy
import pickle
import pickletools

import joblib
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.multioutput import MultiOutputClassifier

from dputil.budget import Ledger
from dputil.models import DPSGDClassifier, RandomTrees
from dputil.upgrade import unpickle
from tests.released import samples

X = np.random.default_rng(0).uniform(-1, 1, size=(200, 2))
Y = (X.sum(axis=1) > 0).astype(int)
SEED = 987_654_321


def forest(state=SEED, **options):
    return RandomTrees(1.0, (-1, 1), [0, 1], state, n_estimators=3, **options)


def network(state=SEED):
    settings = {"classes": [0, 1], "n_students": 200, "batch_size": 200, "epochs": 1}
    return DPSGDClassifier(noise_multiplier=1.0, random_state=state, **settings)


def drawn(model):
    """Random numbers of a fit that don't depend on the rows."""
    is_forest = isinstance(model, RandomTrees)
    return (model.thresholds_ if is_forest else model.checkpoints_[0]).tobytes()


def reload(model):
    return pickle.loads(pickle.dumps(model))


each_model = pytest.mark.parametrize("build", [forest, network])
each_seed = pytest.mark.parametrize("make", [int, np.random.default_rng, np.random.RandomState])


@each_model
@each_seed
def test_a_fitted_models_pickle_holds_no_seed(build, make):
    for model in build(make(SEED)), clone(build(make(SEED))):
        stored = pickle.dumps(model.fit(X, Y))
        contents = {str(argument) for _, argument, _ in pickletools.genops(stored)}
        assert not contents & {str(SEED), "OwnSeeds", "PCG64", "MT19937", "_copies"}
        assert model.random_state is not None
        for twin in pickle.loads(stored), copy.deepcopy(model), copy.copy(model):
            assert twin.random_state is None and twin.guarantee_.seeded
            np.testing.assert_array_equal(twin.predict_proba(X), model.predict_proba(X))
            assert drawn(twin.fit(X, Y)) != drawn(model) and not twin.guarantee_.seeded


@each_model
@each_seed
def test_no_two_of_a_family_share_noise_and_the_family_repeats(build, make):
    def family():
        members = [build(make(SEED))]
        for _ in range(2):
            ways = [clone, clone, copy.deepcopy, copy.copy, reload]
            members += [way(member) for member in members for way in ways]
        assert all(member.fit(X, Y).guarantee_.seeded for member in members)
        return [drawn(member) for member in members]

    first = family()
    assert len(set(first)) == 36 and first == family()


def test_a_stored_search_cannot_draw_its_models_noise_again():
    search = reload(GridSearchCV(forest(), {"max_depth": [2]}, cv=2).fit(X, Y))
    template = search.estimator.set_params(max_depth=2)
    assert template.random_state != SEED and search.best_estimator_.random_state is None
    tries = [model.fit(X, Y) for _ in range(9) for model in (clone(template), copy.copy(template))]
    assert drawn(search.best_estimator_) not in map(drawn, tries)


def test_pickling_a_model_does_not_change_its_next_clone():
    """While cross_validate makes clones, another thread pickles their parent inside the scorer."""
    alone, pickled = forest(), forest()
    reload(pickled)
    assert drawn(clone(pickled).fit(X, Y)) == drawn(clone(alone).fit(X, Y))


def test_other_processes_repeat_an_experiment_share_no_noise_and_charge_the_ledger(tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 100.0, rehearsal=True)

    def folds(n_jobs):
        model = forest(ledger=ledger)
        fits = cross_validate(model, X, Y, cv=3, n_jobs=n_jobs, return_estimator=True)["estimator"]
        return [drawn(fit) for fit in fits]

    with joblib.parallel_config("loky"):
        assert folds(1) == folds(2) and len(set(folds(2))) == 3
        # This tool makes its clones in the workers, from pickles of one parent.
        several = MultiOutputClassifier(forest(), n_jobs=2).fit(X, np.column_stack([Y] * 4))
    assert len(set(map(drawn, several.estimators_))) == 4
    assert ledger.spent.epsilon == 9


@pytest.mark.parametrize("name", ["exponential forest", "network"])
def test_a_released_pickle_loses_its_seed_and_can_be_fitted_again(name):
    model = unpickle(samples.FOLDER / "objects.pickle")[name]
    assert model.random_state is None and model.guarantee_.seeded
    assert drawn(clone(model).fit(samples.X, samples.PASSED)) != drawn(model)
