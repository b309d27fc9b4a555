"""The decks: what a lecture can quote, how a deck is made, and the rules of docs/lectures.md."""

import functools
import io
import re
import textwrap
from dataclasses import replace

import pandas as pd
import pptx
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tools import chapters
from tools.slides import __main__ as command
from tools.slides import deck, equations, lecture_path, reference, source
from tools.slides.stored import Stored

(LAPLACE,) = chapters.scripts("02")
LECTURES = [script for script in chapters.scripts() if lecture_path(script).exists()]
OTHERS = [script for script in chapters.scripts() if script not in LECTURES]
each_lecture = pytest.mark.parametrize("script", LECTURES, ids=lambda script: script.stem)
MOST_WORDS, MOST_TITLE_LETTERS, SMALL = 65, 80, 20


def build(made):
    file = io.BytesIO()
    deck.write(made, file)
    return pptx.Presentation(file)


@functools.cache
def built(script):
    """Return a chapter's source and slides, with their equations as PowerPoint shows them."""
    made = source.read(script)
    slides = list(build(made).slides)
    for slide in slides:
        equations.unwrap(slide.element)
    return made, slides


def sample(markdown):
    return build(replace(built(LAPLACE)[0], markdown=markdown)).slides


def contents(slide):
    """Return the shapes between a slide's title and its footer."""
    edges = ("Title", "Label", "Footer", "Slide Number")
    return [shape for shape in slide.shapes if not shape.name.startswith(edges)]


def texts(slide):
    return [shape for shape in contents(slide) if shape.has_text_frame]


def overflows(slide):
    """Yield whatever is too large for its place on a slide."""
    title, bottom = slide.shapes.title, reference.BODY.top + reference.BODY.height + 5
    lines = textwrap.wrap(title.text, int(1.9 * title.width.pt / reference.TITLE_SIZE))
    if 1.2 * reference.TITLE_SIZE * len(lines) > title.height.pt:
        yield "the title"
    wide = slide.slide_layout.name == "Title and Content"
    for shape in contents(slide):
        height = shape.height.pt
        if shape.has_text_frame:
            height = deck.text_height(shape, reference.TEXT_SIZE if wide else reference.SIDE_SIZE)
            for paragraph in shape.text_frame.paragraphs:
                longest = max(map(len, deck.words(paragraph).split("\n")))
                size = paragraph.runs[0].font.size.pt if deck.is_code(paragraph) else 0
                if 0.6 * size * longest > shape.width.pt:
                    yield "a line of code"
        elif getattr(shape, "has_table", False):
            for row in shape.table.rows:
                for cell, column in zip(row.cells, shape.table.columns, strict=True):
                    words = deck.words(cell.text_frame.paragraphs[0])
                    if 0.48 * deck.TABLE_SIZE * len(words) + 14 > column.width.pt:
                        yield f"the table's width, at {words!r}"
        if (extra := shape.top.pt + height - bottom) > 0:
            yield f"{shape.name}, by {extra:.0f} points"


def numbers(text):
    text = text.replace("{,}", ",")
    found = re.findall(r"\d+(?:[,_]\d{3}(?!\d))*(?:\.\d+)?", text)
    return {float(re.sub("[,_]", "", number)) for number in found}


def strange_numbers(lecture, script):
    """Return the numbers typed in a lecture that its lesson doesn't show."""
    notebook = chapters.stored(script)
    stored = Stored(notebook)
    shown = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    shown += [*stored.sources, *stored.texts, *(one.alt for one in stored.figures.values())]
    shown += [" ".join(row) for rows, _ in stored.tables for row in rows]
    names = r"(?i)figures?[ -]\d+\.\d+"
    known = numbers(re.sub(names, "", "\n".join(shown)))
    typed = re.sub(r"\{\{.*?\}\}", lambda call: re.sub(r'".*?"', "", call[0]), lecture)
    return numbers(re.sub(names, "", typed)) - known - set(range(SMALL + 1))


@each_lecture
def test_a_lecture_has_20_to_25_slides_with_an_example_and_a_question(script):
    made, slides = built(script)
    kinds = [kind for _, kind in made.headings()]
    assert 20 <= len(slides) == len(kinds) + 1 <= 25
    assert {"example", "question"} <= set(kinds)
    assert all(kinds[n + 1] == "answer" for n, kind in enumerate(kinds) if kind == "question")
    assert source.IMAGE.search(made.markdown)


@each_lecture
def test_each_title_is_a_short_sentence(script):
    titles = built(script)[0].headings()
    assert len(dict(titles)) == len(titles)
    for title, kind in titles:
        assert len(title.split()) >= 4 and len(title) <= MOST_TITLE_LETTERS, title
        assert not re.search(r"^[a-z]|[.:]$|\$", title), title
        assert kind == "question" or not re.search(r"\?$|^(How|Why|What) ", title), title


@each_lecture
def test_the_notes_say_what_to_say_and_fill_a_class(script):
    minutes = 0
    for slide in built(script)[1]:
        notes = slide.notes_slide.notes_text_frame.text if slide.has_notes_slide else ""
        time = re.match(r"(\d+) min\.\s", notes)
        assert time and len(notes.split()) >= 12, slide.shapes.title.text
        minutes += int(time[1])
    assert 50 <= minutes <= 75


@each_lecture
def test_a_slide_has_few_words_and_they_fit(script):
    faults = []
    for number, slide in enumerate(built(script)[1][1:], 2):
        faults += [f"slide {number} overflows: {what}" for what in overflows(slide)]
        paragraphs = [p for shape in texts(slide) for p in shape.text_frame.paragraphs]
        prose = " ".join(p.text for p in paragraphs if not deck.is_code(p))
        if (count := len(re.findall(r"\S*\w\S*", prose))) > MOST_WORDS:
            faults.append(f"slide {number} has {count} words")
    assert not faults, "\n".join(faults)


@each_lecture
def test_formulas_are_equations(script):
    made, slides = built(script)
    shown = [p for slide in slides for p in slide.element.xpath("//*[local-name()='oMathPara']")]
    assert len(shown) == made.markdown.count("$$") / 2
    for notes in re.findall(r"(?s)::: notes(.*?):::", made.markdown):
        assert not re.search(r"(?<!\\)\$", notes), f"pandoc drops TeX from notes: {notes}"
    for slide in slides:
        assert not re.search(r"\\[a-z]{2}|:::", " ".join(slide.element.xpath("//a:t/text()")))


@each_lecture
def test_typed_numbers_are_the_lessons(script):
    assert not strange_numbers(lecture_path(script).read_text("utf-8"), script)


def test_the_rules_catch_a_wrong_number_and_a_full_slide():
    assert strange_numbers("0.61, 20,000 and 7, but 0.62 and {{ 0.77 / 2 }}", LAPLACE) == {
        0.62,
        0.77,
    }
    for body in ["A line.\n\n" * 9, f"```\n{'x' * 90}\n```", "| a |\n|--|\n" + "| 1 |\n" * 10]:
        assert list(overflows(sample(f"# A title\n\n{body}")[1]))


@pytest.mark.slow
@pytest.mark.parametrize("script", OTHERS, ids=lambda script: script.stem)
def test_a_chapter_without_a_lecture_gets_all_its_figures(script):
    slides = built(script)[1][1:]
    captions = re.findall(r"(?m)^\*\*(Figure \d+\.\d+)", chapters.prose(script))
    assert len(slides) == len(captions)
    for slide, caption in zip(slides, captions, strict=True):
        text, picture = contents(slide)
        assert (
            text.text.startswith(caption) and len(picture.element.nvPicPr.cNvPr.get("descr")) > 30
        )
        assert text.left + text.width < picture.left
        assert not list(overflows(slide)), caption


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\frac{a+b}{2c} \le \frac{1}{2} x", "(a + b)/(2c) ≤ (1/2)x"),
        (r"e^{-|x'|/b}", "e^[−|x′|/b]"),
        (r"\sqrt{n-1} + \sum_{i} x_i^2", "√(n − 1) + ∑_[i]x_[i]^[2]"),
        (r"\left(1 - p\right)^{k_1}", "(1 − p)^[k_1]"),
        (r"\hat{p} = \binom{n}{k}", "p̂ = ((n choose k))"),
        (r"\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}", "a = 1\nb = 2"),
    ],
)
def test_an_equation_has_a_copy_in_ordinary_text(tex, plain):
    slide = sample(f"# A title\n\n$${tex}$$")[1].element
    ((choice, fallback),) = slide.xpath("//*[local-name()='AlternateContent']")
    assert choice.find(equations.EQUATION) is not None
    assert fallback.find(equations.EQUATION) is None
    text = ""
    for run in fallback[0].xpath(".//a:r | .//a:br"):
        level = "".join(run.xpath("a:rPr/@baseline"))
        text += {"30000": "^[{}]", "-30000": "_[{}]"}.get(level, "{}").format(run.text)
    text = re.sub(r"\^(\[[^]]*\]\^)+\[[^]]*\]", lambda m: m[0].replace("]^[", ""), text)
    assert text.replace("\v", "\n").replace(" ", "") == plain.replace(" ", "")


def test_printed_output_keeps_its_lines():
    (shape,) = contents(sample("# A title\n\n```\none\n  two\n```")[1])
    (paragraph,) = shape.text_frame.paragraphs
    assert deck.is_code(paragraph) and paragraph.text == "one\v  two"


def test_text_may_stand_above_and_below_a_table():
    slide = sample("# A title\n\nAbove.\n\n| a |\n|--|\n| 1 |\n\nBelow.\n\n::: notes\nSay.\n:::")[1]
    above, table, below = contents(slide)
    assert (above.text, table.table.cell(1, 0).text, below.text) == ("Above.", "1", "Below.")
    assert above.top + above.height < table.top < table.top + table.height < below.top


@pytest.mark.parametrize(
    ("markdown", "message"),
    [
        ("# One\n\n![](figure-2.1)\n\nMore.", "after 'One' has no title"),
        ("# One\n\n![](figure-2.9)", "no figure-2.9: choose from figure-2.1"),
        ("# One {.exmaple}\n\nText.", "choose from example"),
        ("# One\n\n| a |\n|--|\n| $x$ |", "TeX in a table"),
        ("# One\n\n$$\\nonsense{x}$$", "nonsense"),
    ],
)
def test_a_mistake_in_a_source_stops_the_build(markdown, message):
    with pytest.raises(ValueError, match=message):
        sample(markdown)


def quote(text):
    printed = "ε = 0.1: at most 53%\nε = 1:   at most 74%\nNoise -1.3, of 20,000.\n"
    index = pd.MultiIndex.from_product([["F", "M"], ["old", "new"]], names=["who", "age"])
    frames = [pd.DataFrame({"paper": [1, 2, 3, n], "ours": 0.5}, index) for n in (4, 9)]
    cells = [
        new_code_cell(
            "def f(x):\n    return x\n\n\nprint(f(1))", outputs=[new_output("stream", text=printed)]
        )
    ]
    for name, frame in zip(["first", "second"], frames, strict=True):
        table = new_output("display_data", {"text/html": frame.to_html()})
        cells.append(new_code_cell(name, outputs=[table]))
    return source.fill(f"\n{{{{ {text} }}}}", LAPLACE, Stored(new_notebook(cells=cells))).strip()


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ('printed("1: at most #%")', "74"),
        ('printed("0.1: ... #%")', "53"),
        ('printed("Noise #")', "−1.3"),
        ('printed("of #")', "20,000"),
        ('entry("M, old", "paper")', "3"),
        ('entry("M, new", "paper", "second")', "9"),
        (
            'table("first", rows=["F, new"], columns=["ours"])',
            "| who, age | ours |\n| :-- | --: |\n| F, new | 0.5 |",
        ),
        ('code("f")', "```python\ndef f(x):\n    return x\n```"),
    ],
)
def test_a_lecture_quotes_its_lesson(call, result):
    assert quote(call) == result


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('printed("at most #")', "ambiguous: it matches '53' and '74'"),
        ('printed("at least #")', "matches nothing"),
        ('printed("Noise")', "needs one #"),
        ('entry("M, new", "paper")', "ambiguous"),
        ('table("paper")', "ambiguous"),
        ('table("first", columns=["theirs"])', "'theirs' matches nothing"),
        ('question("none")', "no question named"),
        ("prnted(1)", "'prnted' is undefined"),
        ("printed(", "unexpected"),
    ],
)
def test_a_quotation_that_fails_names_its_line(call, message):
    with pytest.raises(ValueError, match=f"02_laplace.lecture.md, line 2: .*{message}"):
        quote(call)


def test_a_slider_gives_its_first_view_and_each_frame():
    figures = Stored(chapters.stored(*chapters.scripts("03"))).figures
    frames = [figure for name, figure in figures.items() if "3.4-frame" in name]
    assert len({frame.name for frame in frames}) > 2 and figures["figure-3.4"] in frames


def test_the_command_writes_a_deck_and_refuses_an_unknown_chapter(tmp_path):
    command.main(["2", "--output", str(tmp_path)])
    cover = pptx.Presentation(tmp_path / "02_laplace.pptx").slides[0]
    assert cover.shapes.title.text == chapters.title(LAPLACE)
    assert cover.placeholders[1].text.strip() == chapters.question(LAPLACE)
    with pytest.raises(SystemExit):
        command.main(["99"])


def test_every_lesson_has_a_lecture():
    assert [chapters.number(script) for script in LECTURES] == list(chapters.LESSONS)
