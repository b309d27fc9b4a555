"""``sources.zip`` holds the two sources of commit 3d069ef whose checks use a ledger."""

import zipfile
from pathlib import Path

import pytest

from tools.assignments import probes, source


@pytest.mark.parametrize("name", ["hw8_report_card", "hw9_regression"])
def test_the_last_model_answer_of_an_old_source_earns_its_points(name, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("sources.zip")) as archive:
        archive.extractall(tmp_path)
    variant = source.read(tmp_path / name)
    last = variant.coded[-1]
    assert variant.format == 2 and "ledger" in last.solution
    assert probes.Probe(variant, last, "model", last.solution, 0).mark().points == last.points
