"""Plans, a ledger and its key of version 1, on invented students, still give the same releases."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

import dputil
from dputil.command.main import main


def figures(path):
    result = dputil.load(path)
    return pd.concat(result) if isinstance(result, dict) else result.means("score", "sex")


@pytest.mark.parametrize("name", ["card", "log"])
def test_a_rerun_is_still_recognized(name, tmp_path, monkeypatch):
    with zipfile.ZipFile(Path(__file__).with_name("command_1.zip")) as stored:
        stored.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    before = Path("cohort.json").read_bytes()
    main(f"release {name}.toml students.csv --ledger cohort.json --output {name}".split())
    assert figures(f"{name}/release.json").equals(figures(f"{name}.json"))
    assert Path("cohort.json").read_bytes() == before
