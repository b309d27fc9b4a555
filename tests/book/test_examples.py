"""Each example of the reference runs, as it is copied, after the install that the page gives."""

import importlib.metadata
import json
import subprocess
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from packaging.requirements import Requirement

from tools import contents

RUN_EXAMPLES = """
import contextlib, io, json, os, sys, tempfile
errors = {}
for name, code in json.load(sys.stdin):
    os.chdir(tempfile.mkdtemp(dir=sys.argv[1]))
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(code, {})
        shown = [line[2:].split() for line in code.splitlines() if line.startswith("# ")]
        assert printed.getvalue() or not shown, "it shows a result, and prints nothing"
    except Exception as error:
        errors[name] = repr(error)
print("\\n" + json.dumps(errors))
"""


def article(site, page):
    return BeautifulSoup((site / f"{page}.html").read_bytes(), "html.parser").article


@pytest.fixture(scope="module")
def examples(site):
    """Each example's code, with the name of the entry that it stands in, or else of its page."""
    found = []
    for page in contents.pages():
        for block in article(site, page).select("pre") if page.startswith("book/api") else []:
            entry = block.find_parent("dl", class_="py")
            found.append((entry.dt["id"] if entry else page, block.text))
    return found


@pytest.fixture(scope="module")
def needs(site):
    """For each extra in the page's table, the entries whose examples are said to need it."""
    rows = article(site, "book/api").select("#installing tbody tr")
    return {row.td.text.strip(): {a["href"].split("#")[1] for a in row("a")} for row in rows}


def required(distribution, extras, seen):
    """Yield every installed package that a package's metadata asks for, however indirectly."""
    for item in map(Requirement, distribution.requires or []):
        wanted = not item.marker or any(item.marker.evaluate({"extra": e}) for e in ["", *extras])
        if wanted and (key := (item.name, frozenset(item.extras))) not in seen:
            seen.add(key)
            yield (package := importlib.metadata.distribution(item.name))
            yield from required(package, item.extras, seen)


def errors(examples, wheel, folder, extras=(), alone=()):
    """Run examples where there is only the wheel and what it requires, linked from our own."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    zipfile.ZipFile(wheel).extractall(packages)
    (ours,) = importlib.metadata.distributions(path=[str(packages)])
    links = {}
    for package in [*required(ours, extras, set()), *map(importlib.metadata.distribution, alone)]:
        links |= {file.parts[0]: package for file in package.files}
    for name in links.keys() - {"..", "__pycache__"}:
        (packages / name).symlink_to(links[name].locate_file(name))
    command = [folder / "bin" / "python", "-I", "-c", RUN_EXAMPLES, folder]
    result = subprocess.run(command, input=json.dumps(examples), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def test_the_page_lists_every_extra(needs, wheel):
    (ours,) = importlib.metadata.distributions(path=[str(wheel)])
    assert set(needs) == set(ours.metadata.get_all("Provides-Extra"))


def test_after_a_plain_install_only_the_listed_examples_fail(examples, needs, wheel, tmp_path):
    found = errors(examples, wheel, tmp_path)
    assert set(found) == set().union(*needs.values()), found
    for extra, names in needs.items():
        assert all(f"[{extra}]" in found[name] for name in names), found


def test_with_its_extra_a_listed_example_runs(examples, needs, wheel, tmp_path):
    for extra, names in needs.items():
        if listed := [example for example in examples if example[0] in names]:
            alone = ["tensorflow-privacy"] if extra == "dp-sgd" else []
            assert errors(listed, wheel, tmp_path / extra, [extra], alone) == {}
