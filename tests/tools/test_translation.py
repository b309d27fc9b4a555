"""The Japanese catalogs, and the pages that are made from them."""

import ast
import re

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools import cells, chapters
from tools.site import glossary
from tools.translation import PAGES, catalogs, edition, faults, links, pages, paragraphs, source
from tools.translation.__main__ import main

LESSONS = [page for page in PAGES if page.startswith("notebooks/")]
each_lesson = pytest.mark.parametrize("page", LESSONS)
each_catalog = pytest.mark.parametrize("path", catalogs.files(), ids=lambda path: path.stem)
MARKDOWN = """\
# A title

Thirty students took
an exam.

> **Definition: noise.** Some words
> on two lines.
>
> $$\\max_{\\text{neighbors } D} x$$

1. An item
   that wraps.

| Name | $x$ |
| --- | --- |
| A cell | 0.5 |

<details><summary>Hint</summary>

```python
code = "stays"
```

</details>

## References

- Dwork, C. (2006). A title. — A remark."""


def test_words_are_replaced_and_everything_around_them_stays():
    assert paragraphs.translate(MARKDOWN, str.upper) == (
        "# A TITLE\n\nTHIRTY STUDENTS TOOK AN EXAM.\n\n"
        "> **DEFINITION: NOISE.** SOME WORDS ON TWO LINES.\n>\n"
        "> $$\\max_{\\text{NEIGHBORS } D} x$$\n\n1. AN ITEM THAT WRAPS.\n\n"
        "| NAME | $x$ |\n| --- | --- |\n| A CELL | 0.5 |\n\n"
        '<details><summary>HINT</summary>\n\n```python\ncode = "stays"\n```\n\n</details>\n\n'
        "## REFERENCES\n\n- Dwork, C. (2006). A title. — A REMARK."
    )


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.sampled_from([" ", "\n"]), min_size=4, max_size=4), st.sampled_from(["", "> "]))
def test_wrapping_a_paragraph_differently_outdates_nothing(breaks, marks):
    wrapped = "One{}of{}them{}has{}failed.".format(*breaks).replace("\n", f"\n{marks}")
    known = {"One of them has failed.": "一人が不合格でした。"}
    assert paragraphs.translate(marks + wrapped, known.get) == marks + "一人が不合格でした。"


def test_a_changed_paragraph_shows_in_english_until_it_is_translated(tmp_path, monkeypatch, capsys):
    page, english = "book/before-you-publish", tmp_path / "page.md"
    monkeypatch.setattr(pages, "source", lambda page: english)
    monkeypatch.setattr(catalogs, "FOLDER", tmp_path)
    monkeypatch.setattr(catalogs, "english", catalogs.english.__wrapped__)
    monkeypatch.chdir(tmp_path)
    path = catalogs.of_page(page)
    path.write_text(
        'msgid "Pass a seed."\nmsgstr "シードを渡します。"\n\n'
        'msgid "Pass it."\nmsgstr "渡します。"\n',
        encoding="utf-8",
    )
    english.write_text("Pass a seed.\n\nPass it.")
    assert edition.text(page) == "シードを渡します。\n\n渡します。"

    english.write_text("Pass no seed.\n\nPass it.")
    for action in ("status", "update", "update"):
        main([action, "before"])
        assert (
            "needs translating: Pass no seed.\nParagraphs that need work: 1"
            in capsys.readouterr().out
        )
        assert edition.text(page) == "Pass no seed.\n\n渡します。"
    kept = path.read_text(encoding="utf-8")
    assert '#, fuzzy\nmsgid "Pass no seed."\nmsgstr "シードを渡します。"' in kept

    path.write_text(
        kept.replace("#, fuzzy\n", "").replace("シードを渡します", "シードは渡しません"),
        encoding="utf-8",
    )
    assert edition.text(page) == "シードは渡しません。\n\n渡します。"


@each_catalog
def test_every_translation_keeps_its_numbers_formulas_and_links(path):
    known = catalogs.current(path)
    assert known
    assert {old: wrong for old, new in known.items() if (wrong := faults.of(old, new))} == {}


ENGLISH = "**Caution.** Thirty get $e^x$ at ε = −0.5 or 95%, in [lesson 2](a.ipynb), by `f({n})`."
JAPANESE = (
    "**注意** [第 2 章](a.ipynb)では、`f({n})` により、ε = −0.5 か 95% で 30 人が $e^x$ を得ます。"
)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("−0.5", "0.5", "numbers"),
        ("95%", "95", "numbers"),
        ("30 人", "40 人", "numbers"),
        ("30 人", "数人", "numbers"),
        ("30 人", "7 組の 30 人", "numbers"),
        ("e^x", "e^{2x}", "formulas"),
        ("a.ipynb", "b.ipynb", "links"),
        ("f(", "g(", "code"),
        ("ε", "δ", "symbols"),
        ("**注意** [", "**注意。**次の[", "asterisks"),
        ("注意", "警告", "should open"),
    ],
)
def test_a_planted_slip_is_found(old, new, fault):
    assert faults.of(ENGLISH, JAPANESE) == []
    assert fault in " ".join(faults.of(ENGLISH, JAPANESE.replace(old, new)))


def program(cell):
    """What a cell does, without the words that only a person reads."""
    tree = ast.parse(cell.source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("toys.show", "plots.slider"):
            node.keywords = [one for one in node.keywords if one.arg not in ("alt", "label")]
    return ast.dump(tree)


@each_lesson
def test_a_japanese_notebook_has_the_same_code_and_results(page):
    english = nbformat.read(source(page), as_version=4)
    japanese = nbformat.reads(edition.text(page), as_version=4)
    nbformat.validate(japanese)
    for old, new in zip(english.cells, japanese.cells, strict=True):
        if old.cell_type == "markdown":
            assert not re.search(r"```\{|:::", new.source), "Colab can't show MyST"
        elif not {"setup", cells.LAB} & set(cells.tags(old)):
            assert program(new) == program(old)
            for before, after in zip(old.outputs, new.outputs, strict=True):
                if "dputil-" not in before.get("data", {}).get("text/html", ""):
                    assert after == before


def test_a_lesson_has_one_title():
    listed = catalogs.current(catalogs.of_page("book/index"))
    for page in LESSONS:
        script, own = source(page).with_suffix(".py"), catalogs.current(catalogs.of_page(page))
        number, title = chapters.number(script), chapters.title(script)
        if title in listed and f"{number}. {title}" in own:
            assert own[f"{number}. {title}"] == f"{number}. {listed[title]}"


@each_lesson
def test_a_term_is_defined_with_the_glossarys_japanese_and_its_english(page):
    known, wrong = catalogs.current(catalogs.of_page(page)), []
    for entry in glossary.entries():
        defining = [
            new
            for old, new in known.items()
            if entry.japanese and page.endswith(entry.chapter)
            if any(glossary.is_term(bold, entry) for bold in re.findall(r"\*\*(.+?)\*\*", old))
        ]
        for new in defining[:1]:
            if not (entry.pattern.search(new) and any(name in new for name in entry.japanese)):
                wrong.append((entry.name, entry.japanese, new))
    assert wrong == []


@pytest.mark.parametrize(
    ("address", "on_site", "mark"),
    [
        (
            "../notebooks/02_laplace.ipynb#the-promise",
            "../notebooks/02_laplace.html#the-promise",
            "",
        ),
        ("#calm-table-7", "../notebooks/09_max_entropy.html#calm-table-7", ""),
        ("glossary.md", "../../book/glossary.html", "!"),
        ("../notebooks/26_regression.ipynb", "../../notebooks/26_regression.html", "!"),
        ("https://example.org/a", "https://example.org/a", ""),
    ],
)
def test_a_link_stays_in_japanese_or_says_that_it_does_not(address, on_site, mark):
    assert links.on_site("book/papers", address) == on_site
    assert links.mark_english(f"[a]({address})", "book/papers", "!") == f"[a{mark}]({address})"
