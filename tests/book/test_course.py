"""The chapters make one course that fits its budget, as docs/writing-a-chapter.md describes it."""

import re

import pytest

from tools import cells, chapters

SCRIPTS = chapters.scripts()
LESSONS = [script for script in SCRIPTS if chapters.number(script) in chapters.LESSONS]
each_chapter = pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
each_lesson = pytest.mark.parametrize("script", LESSONS, ids=lambda path: path.stem)


def words(script):
    """The words outside folds and references. A formula counts as one."""
    text = chapters.prose(script).partition("\n## References")[0]
    text = re.sub(r"(?s)<details.*?</details>", "", text)
    return len(re.findall(r"[^\s|>#*-]\S*", re.sub(r"(?s)\$\$.*?\$\$|\$[^$\n]+\$", "x", text)))


def opening(script):
    """The paragraphs between the title and the set-up cell, each on one line."""
    paragraphs = chapters.from_script(script).cells[0].source.split("\n\n")
    return [" ".join(paragraph.split()) for paragraph in paragraphs[1:]]


def test_the_course_and_the_book_fit_their_budgets():
    assert len(LESSONS) == 15
    assert sum(map(words, LESSONS)) <= 37_500
    assert sum(map(words, SCRIPTS)) <= 90_000


@each_chapter
def test_it_takes_one_sitting(script):
    assert words(script) <= 3_000
    assert chapters.prose(script).count("**Caution") <= 2
    assert not re.search(r"(?m)^#+ .*\(optional\)", chapters.prose(script))


@each_chapter
def test_a_fold_holds_an_answer_a_hint_or_a_proof(script):
    folds = re.findall(r"<summary>(.*?)</summary>", chapters.prose(script))
    assert set(folds) <= {"Answer", "Hint", "Solution", "Proof"}


@each_chapter
def test_it_opens_with_one_question_and_its_time(script):
    *story, practical = opening(script)
    assert len(re.findall(r"\*\*[^*]+\?\*\*", " ".join(story))) == 1
    assert re.fullmatch(r"\*About \d+ minutes, with the exercises\. You need .*\*", practical)


@each_lesson
def test_a_lesson_links_its_assignment_and_needs_only_earlier_lessons(script):
    needs, homework = opening(script)[-1].split(" Homework: ")
    assert re.search(r"\(\.\./book/assignments\.md#assignment-\d\)", homework)
    named = re.findall(r"\b\d+\b|(?<=\()\d\d(?=_)", needs.partition("You need")[2])
    assert all(int(number) < chapters.number(script) for number in named)


@each_chapter
def test_the_papers_experiments_stand_in_lessons(script):
    tags = [tag for cell in chapters.from_script(script).cells for tag in cells.tags(cell)]
    assert script in LESSONS or not [tag for tag in tags if re.match("shimizu-|calm-", tag)]
