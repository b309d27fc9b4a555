"""The decks: what they show of a chapter, and that all of it fits and can be read."""

import functools
import io
import itertools
import re

import pandas as pd
import pptx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.util import Pt

from tools import chapters
from tools.slides import deck, fitting, lecture, mathematics, reading, template, wording
from tools.slides.__main__ import main
from tools.slides.parts import Code, Formula, Group, Paragraph, Picture, Table, plain

each_chapter = pytest.mark.parametrize("script", chapters.scripts(), ids=lambda path: path.stem)
FRONT = "# 7. Coins\n\nA story.\n\n*About 5 minutes.*"


@functools.cache
def planned(script):
    blocks = reading.blocks(chapters.stored(script))
    return blocks, lecture.plan(blocks)


def plan(*cells):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in (FRONT, *cells)]
    return lecture.plan(reading.blocks(new_notebook(cells=cells)))


def words(parts):
    return " ".join(
        part.latex if isinstance(part, Formula) else part.text
        for part in parts
        if isinstance(part, Paragraph | Formula | Code)
    )


@each_chapter
def test_a_deck_is_a_lecture_with_notes(script):
    _, slides = planned(script)
    titles = [slide.title.text for slide in slides]
    assert 20 <= len(slides) <= 59
    assert titles[0].startswith(f"{int(script.stem[:2])}. ")
    assert {"The story", "Summary", "Answer"} <= set(titles)
    assert titles[-1].startswith("Exercise")
    assert len(set(titles)) == len(titles)
    for slide in slides:
        assert words(slide.notes).strip(), slide.title.text
        prose = [p for p in [slide.title, *slide.parts, *slide.notes] if isinstance(p, Paragraph)]
        for run in (run for part in prose for run in part.runs if not run.code):
            assert not re.search(r"\\|\*\*|`|\]\(|</\w|[_^]\{|\$[^\d]", run.text)


@each_chapter
def test_definitions_theorems_and_cautions_are_whole_and_each_on_one_slide(script):
    blocks, slides = planned(script)
    shown = [words(slide.parts) for slide in slides if slide.layout in ("Definition", "Caution")]
    boxes = [one for one in blocks if isinstance(one, Group) and one.kind == "quote"]
    assert boxes
    for first, *rest in (box.parts for box in boxes):
        if first.opening.startswith(("Definition", "Theorem", "Caution")):
            text = words(wording.pointed([first.after(len(first.opening)), *rest]))
            assert any(text in slide for slide in shown), text
    defined = [box for box in boxes if box.parts[0].opening.startswith(("Definition", "Theorem"))]
    assert sum(slide.layout == "Definition" for slide in slides) == len(defined)


@pytest.mark.parametrize(("times", "layouts"), [(2, []), (22, ["Content"])])
def test_a_long_remark_on_a_definition_gets_its_own_slide(times, layouts):
    remark = "The rule is free. " * times
    slides = plan(f"## Rules\n\n> **Definition: rule.** Free.\n\n{remark}")[2:]
    assert [slide.layout for slide in slides] == ["Definition", *layouts]
    assert remark.strip() in words(slides[-1].parts)


@each_chapter
def test_every_figure_is_shown(script):
    blocks, slides = planned(script)
    figures = [part for part in reading.flat(blocks) if isinstance(part, Picture)]
    assert [slide.parts[0] for slide in slides if slide.layout == "Figure"] == figures


@each_chapter
def test_nothing_overlaps_or_leaves_its_slide(script):
    for slide in planned(script)[1]:
        placed = fitting.arrange(slide.parts)
        assert all(one.size >= 18 for one in placed if not isinstance(one.content, Picture))
        boxes = [template.LAYOUTS[slide.layout][1], *(one.box for one in placed)]
        assert all(box.left + box.width <= 960 and box.top + box.height <= 510 for box in boxes)
        for a, b in itertools.combinations(boxes if slide.layout != "Title" else [], 2):
            apart = a.left + a.width <= b.left or b.left + b.width <= a.left
            assert apart or a.top + a.height <= b.top, slide.title.text


def test_the_command_writes_an_editable_deck(tmp_path):
    main(["2", "--output", str(tmp_path / "new")])
    (path,) = (tmp_path / "new").iterdir()
    assert path.name == "02_laplace.pptx"
    file = pptx.Presentation(path)
    assert file.slide_width * 9 == file.slide_height * 16
    names = set()
    for slide in file.slides:
        assert slide.shapes.title.text and slide.notes_slide.notes_text_frame.text
        assert len({shape.shape_id for shape in slide.shapes}) == len(slide.shapes)
        for shape in slide.shapes:
            names.add(shape.name)
            if shape.name in ("Figure", "Formula", "Table"):
                assert " " in shape.element.xpath(".//p:cNvPr/@descr")[0]
            else:
                assert shape.text_frame.text
    assert {"Figure", "Formula", "Table", "Code", "Output"} <= names
    story = file.slides[1].placeholders[1]
    assert story.placeholder_format.type == PP_PLACEHOLDER.BODY
    assert story.text_frame.paragraphs[0].runs[0].font.size >= Pt(18)


def test_an_unknown_chapter_is_named_and_nothing_is_written(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["02", "99", "--output", str(tmp_path)])
    assert "'99'" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_an_answer_is_on_the_next_slide_and_a_solution_only_in_the_notes():
    fold = "<details><summary>Answer</summary>\n\n{}\n\n</details>"
    *_, question, answer, exercise = plan(
        "## Tossing\n\n> **Quick question.** Which side?\n\n" + fold.format("Heads."),
        "## Exercises\n\n**1. Judge.** Is it fair?\n\n" + fold.format("It is bent."),
    )
    assert [words(one.parts) for one in (question, answer)] == ["Which side?", "Which side? Heads."]
    assert (exercise.title.text, words(exercise.parts)) == ("Exercise 1: Judge", "Is it fair?")
    assert "It is bent." in words(exercise.notes)


def test_seeded_code_carries_the_warning_and_checks_are_left_out():
    output = new_output("stream", text="0.3\n")
    slides = plan(
        "## By hand\n\nWe draw.",
        new_code_cell("print(np.random.default_rng(2).random())", outputs=[output]),
        new_code_cell("assert True", metadata={"tags": ["remove-cell"]}),
    )
    assert words(slides[-1].parts) == (
        f"We draw. print(np.random.default_rng(2).random()) 0.3 {lecture.SEEDED}"
    )


def test_a_definition_keeps_its_conditions_however_long_the_chapter(monkeypatch):
    monkeypatch.setattr(lecture, "LENGTH", 0)
    slides = plan(
        "## Rule\n\n> **Definition: rule.** Free.\n\nA tale.\n\nIt holds only if we wait."
    )
    assert [words(slide.parts) for slide in slides[2:]] == ["Free.", "It holds only if we wait."]


def test_a_definition_brings_the_formula_of_its_term(monkeypatch):
    monkeypatch.setattr(lecture, "LENGTH", 0)
    slides = plan(
        "## Rule\n\nThe *spread* is\n\n$$a - b$$\n\n$$c$$\n\nWhile\n\n> A tale.\n\n"
        "Unused is\n\n$$d$$\n\n> **Definition: calm.** A limit on the spread.",
        "## By hand",
        new_code_cell("1", outputs=[new_output("stream", text="1")]),
    )
    shown = [words(slide.parts) for slide in slides[2:-1]]
    assert shown == ["The spread is a - b c", "A limit on the spread."]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Pass no seed. We show how below.", "Pass no seed. We show how in the chapter."),
        ("Run the attack\nabove.", "Run the attack in the chapter."),
        ("The loss is never above ε, or below.", "The loss is never above ε, or below."),
        ("It keeps the function below 1.", "It keeps the function below 1."),
    ],
)
def test_only_a_place_on_the_page_is_reworded(text, shown):
    last = plan(f"## Coins\n\n> **Caution.** {text}")[-1]
    assert (last.title.text, words(last.parts)) == ("Caution", shown)
    assert text.replace("\n", " ") in words(last.notes)


@pytest.mark.parametrize(
    ("remark", "stays"),
    [
        ("`//` divides.", False),
        ("`mean` is right only if we wait.", True),
        ("`n` is public.", True),
    ],
)
def test_a_remark_on_python_goes_to_the_notes_unless_it_is_a_condition(remark, stays):
    last = plan(
        f"## By hand\n\n{'We count them all. ' * 16}({remark})",
        new_code_cell("1", outputs=[new_output("stream", text="1")]),
    )[-1]
    assert (remark.replace("`", "") in words(last.parts)) == stays
    assert remark.replace("`", "") in words(last.notes)


@pytest.mark.parametrize(("opening", "count"), [("Next", 2), ("But", 1), ("where", 1)])
def test_a_wordy_slide_is_divided_but_not_before_a_reservation(opening, count):
    parts = [plain("It is so. " * 15 + "Yes."), Formula("x"), plain(opening + " it is so." * 15)]
    pages = wording.divided(parts)
    assert pages == ([parts[:2], parts[1:]] if count == 2 else [parts])


def test_long_steps_of_a_proof_get_a_slide_each():
    steps = [Paragraph(plain("It is so. " * 19 + "Yes.").runs, marker=n) for n in "123"]
    assert wording.divided(steps) == [[step] for step in steps]


def test_a_figure_fills_its_place_without_its_white_margins():
    image, file = Image.new("RGB", (400, 400), "white"), io.BytesIO()
    image.paste("black", (152, 102, 248, 298))
    image.save(file, "png")
    (placed,) = fitting.arrange([Picture(file.getvalue(), "A bar")])
    height = fitting.FIGURE.height
    assert placed.box[2:] == pytest.approx((height / 2, height))


def test_a_plain_quotation_is_not_called_a_caution():
    last = plan("## Methods\n\nWrite this.\n\n> We ran it once.")[-1]
    assert (last.title.text, words(last.parts)) == ("Methods", "Write this. We ran it once.")


def test_scripts_are_real_and_markup_in_text_stays_text(tmp_path):
    deck.write(plan("## R\n\n> **Caution.** If `a<b & c`, use $e^{x}$ and $c_v$."), tmp_path / "a")
    runs = pptx.Presentation(tmp_path / "a").slides[2].placeholders[1].text_frame.paragraphs[0].runs
    rises = {run.text: int(run.font._element.get("baseline", 0)) for run in runs}
    assert rises["x"] > rises["a<b & c"] == 0 > rises["v"]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"e^{\varepsilon/2} \le 1 - \delta", "e^{ε/2} ≤ 1 − δ"),
        (r"\frac{1}{2b} e^x", "(1/(2b)) e^{x}"),
        (r"p = \frac{a + b}{c - 1}", "p = (a + b)/(c − 1)"),
        (r"\frac12 e^{-c_v/b}", "½ e^{−c}^_{v}^{/b}"),
        (r"\sqrt{9 + 16} = \sqrt{25}", "√(9 + 16) = √25"),
        (r"e^{-x^2/(2\sigma^2)}", "e^{−x²/(2σ²)}"),
        (r"\hat y_0 \times \ln\frac{1}{\beta}", "ŷ_{0} × ln (1/β)"),
        (r"\Pr[M(D') \in S]", "Pr[M(D′) ∈ S]"),
    ],
)
def test_a_formula_in_a_line_keeps_its_meaning(latex, text):
    groups = itertools.groupby(mathematics.inline(latex), lambda run: run.script)
    pieces = [(script, "".join(run.text for run in runs)) for script, runs in groups]
    written = "".join(f"{script}{{{piece}}}" if script else piece for script, piece in pieces)
    assert " ".join(written.split()) == text


@pytest.mark.parametrize("convert", [mathematics.inline, mathematics.displayed])
def test_unknown_latex_is_refused_by_name(convert):
    with pytest.raises(ValueError, match="nonesuch"):
        convert(r"a \nonesuch b")


def test_a_data_frame_becomes_a_table():
    index = pd.MultiIndex.from_tuples([("A", "x"), ("A", "y")], names=["school", "year"])
    html = pd.DataFrame({"n": [3, 4]}, index=index).to_html()
    cell = new_code_cell("t", outputs=[new_output("display_data", {"text/html": html})])
    table = reading.blocks(new_notebook(cells=[cell]))[0].parts[-1]
    rows = [[cell.text for cell in row] for row in table.rows]
    assert (table.headers, rows) == (1, [["school", "year", "n"], ["A", "x", "3"], ["", "y", "4"]])


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 60), st.integers(1, 40), st.integers(1, 40))
def test_long_parts_go_on_more_slides_and_lose_nothing(sentences, lines, rows):
    prose = plain(" ".join(f"This is sentence number {n} of many." for n in range(sentences)))
    code = Code("\n".join(f"x = {n}" for n in range(lines)))
    table = Table(tuple((plain(str(n)),) for n in range(rows + 1)))
    pages = fitting.pages([prose, code, table])
    parts = [part for page in pages for part in page]
    assert all(map(fitting.arrange, pages))
    assert words(parts).split() == words([prose, code]).split()
    tables = [part for part in parts if isinstance(part, Table)]
    assert tuple(row for part in tables for row in part.rows[1:]) == table.rows[1:]
