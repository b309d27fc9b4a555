"""What must hold of every chapter as it is committed. nbval does the running."""

import re

import pytest
from matplotlib.figure import Figure

from dputil import toys
from tools import chapters, contents
from tools.site import bibliography

each_chapter = pytest.mark.parametrize("script", chapters.scripts(), ids=lambda path: path.stem)


def cells(script, kind):
    return [cell for cell in chapters.stored(script).cells if cell.cell_type == kind]


def outputs(script):
    return [(cell, output) for cell in cells(script, "code") for output in cell.outputs]


def test_the_contents_list_exactly_the_chapters():
    listed = [page for page in contents.pages() if page.startswith("notebooks/")]
    assert listed == [f"notebooks/{script.stem}" for script in chapters.scripts()]
    notebooks = chapters.scripts()[0].parent.glob("*.ipynb")
    assert sorted(path.with_suffix(".py") for path in notebooks) == chapters.scripts()


@each_chapter
def test_the_pair_is_in_sync_and_has_the_current_setup_cell(script):
    def text(notebook):
        return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    assert text(chapters.from_script(script)) == text(chapters.stored(script))
    setup = cells(script, "code")[0]
    assert "setup" in setup.metadata.tags
    assert setup.source in script.read_text(encoding="utf-8")


@each_chapter
def test_the_outputs_come_from_one_clean_run(script):
    counts = [cell.execution_count for cell in cells(script, "code")]
    assert counts == list(range(1, len(counts) + 1))
    for cell, output in outputs(script):
        assert output.output_type != "error"
        assert "remove-cell" not in cell.metadata.get("tags", []), "a check prints nothing"
        assert output.get("name") != "stderr"
        text = output.get("text", "") + output.get("data", {}).get("text/plain", "")
        assert not re.search(r"/(home|Users|root|tmp|work)/|Installing ", text)


@each_chapter
def test_every_figure_has_its_own_alt_text(script):
    figures = [cell for cell, output in outputs(script) if "image/png" in output.get("data", {})]
    alts = [cell.metadata["mystnb"]["image"]["alt"] for cell in figures]
    assert alts
    assert len(set(alts)) == len(alts)
    assert min(map(len, alts)) > 30


@pytest.mark.parametrize("name", toys.NAMES)
def test_every_figure_to_play_with_stands_in_a_lesson_with_its_current_script(name):
    lessons = [script for script in chapters.scripts() if 1 <= int(script.stem[:2]) <= 15]
    stored = [
        html
        for lesson in lessons
        for _, output in outputs(lesson)
        if f'data-toy="{name}"' in (html := output.get("data", {}).get("text/html", ""))
    ]
    assert stored, f"no lesson shows {name}"
    current = toys.show(name, Figure(), alt="A blank still.").html
    up_to_date = len({re.sub("<img [^>]*>", "", html) for html in [current, *stored]}) == 1
    assert up_to_date, f"{name} has changed: run its lesson again"


@each_chapter
def test_the_chapter_has_its_parts_and_plain_markdown(script):
    prose = "\n".join(cell.source for cell in cells(script, "markdown"))
    assert prose.startswith(f"# {int(script.stem[:2])}. ")
    assert re.findall(r"(?m)^## (.*)", prose)[-3:] == ["Summary", "Exercises", "References"]
    assert not re.search(r"```\{|:::|\{[a-z:]+\}`", prose), "Colab can't show MyST"
    code = [cell.source for cell in cells(script, "code")]
    solutions = prose.count("<summary>") + sum("@title Solution" in source for source in code)
    assert solutions >= 3
    assert any("assert " in source for source in code)


def test_a_work_is_cited_the_same_way_in_every_chapter():
    def first_author_and_title(work):
        return re.match(r"\w+", work)[0], work.split("). ", 1)[-1].casefold()[:40]

    works = bibliography.works()
    keys = [first_author_and_title(work) for work in works]
    assert [work for work, key in zip(works, keys, strict=True) if keys.count(key) > 1] == []
    assert {script for scripts in works.values() for script in scripts} == set(chapters.scripts())
