"""``python -m dputil upgrade`` turns each release's pickles into files that run no code."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import dputil
from dputil.__main__ import main
from dputil.upgrade import unpickle
from tests.released import readings, samples

HERE = Path(__file__).parent
# Settings, a device's secrets and fitted estimators are not results.
NO_RESULTS = ("client", "survey", "plan", "statement", "guarantee", "forest", "network")


def stored(version):
    expected = json.loads((HERE / f"version_{version}" / "readings.json").read_text())
    objects = unpickle(HERE / f"version_{version}" / "objects.pickle")
    return {name: (thing, expected[name]) for name, thing in objects.items()}


@pytest.mark.parametrize("version, read", [(1, samples.read), (3, readings.read)])
def test_every_old_result_can_be_saved_and_loaded_with_its_numbers(version, read, tmp_path):
    for name, (thing, expected) in stored(version).items():
        if not name.endswith(NO_RESULTS):
            loaded = dputil.load(thing.save(tmp_path / name))
            assert read(loaded) == pytest.approx(expected, rel=1e-5, abs=1e-7, nan_ok=True), name
            assert loaded.guarantee == thing.guarantee, name


def test_only_a_release_from_a_log_goes_on_claiming_a_student():
    units = {
        name: thing.guarantee.unit
        for name, (thing, _) in stored(3).items()
        if name in ("interval", "tables", "regression", "release", "bounds", "counts", "calm tally")
    }
    assert {name for name, unit in units.items() if unit != "row"} == {"counts", "calm tally"}


def test_the_command_saves_a_result_whose_class_has_moved(tmp_path):
    old = HERE / "version_3" / "regression.pickle"
    command = [sys.executable, "-m", "dputil", "upgrade", old, tmp_path / "new.json"]
    assert "dputil.load" in subprocess.check_output(command, text=True)
    found = readings.read(dputil.load(tmp_path / "new.json"))
    assert found == pytest.approx(stored(3)["regression"][1])


def test_a_synopsis_of_format_2_can_be_saved(tmp_path):
    old = unpickle(HERE / "version_2" / "calm.pickle")
    loaded = dputil.load(old["synopsis"].save(tmp_path / "new.json"))
    assert loaded.marginal(list(samples.DOMAINS)).tolist() == pytest.approx(old["answer"], abs=1e-6)


@pytest.mark.parametrize("path", ["version_1/objects", "version_3/objects"])
def test_what_has_no_saved_format_becomes_a_pickle_that_opens_as_it_is(path, tmp_path, capsys):
    main(["upgrade", str(HERE / f"{path}.pickle"), str(tmp_path / "new")])
    assert "pickle.load" in capsys.readouterr().out
    new = pickle.loads((tmp_path / "new").read_bytes())
    old = unpickle(HERE / f"{path}.pickle")
    assert {name: type(x) for name, x in new.items()} == {name: type(x) for name, x in old.items()}


@pytest.mark.parametrize(
    "content", [b"", b"id,score\n1,70\n", pickle.dumps(list(range(99)))[:50], None]
)
def test_a_bad_file_is_one_message_and_writes_nothing(content, tmp_path, capsys):
    if content is not None:
        (tmp_path / "old").write_bytes(content)
    with pytest.raises(SystemExit) as stopped:
        main(["upgrade", str(tmp_path / "old"), str(tmp_path / "new")])
    assert stopped.value.code == 1 and str(tmp_path / "old") in capsys.readouterr().err
    assert not (tmp_path / "new").exists()
