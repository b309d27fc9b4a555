"""An instructor's plans fit their weeks, and set nothing before what it needs."""

import re

import pytest

from tools import chapters
from tools.address import ROOT

SCRIPTS = {chapters.number(script): script for script in chapters.scripts()}
INSTRUCTORS, ASSIGNMENTS = (
    (ROOT / "book" / f"{name}.md").read_text(encoding="utf-8")
    for name in ("instructors", "assignments")
)
PLANS = dict(re.findall(r"(?s)### ([^\n]+)\n[^#|]*\| Week [^\n]*\n[^\n]*\n(.*?)\n\n", INSTRUCTORS))
HOMEWORK = dict(re.findall(r"(?s)### Assignment (\d)\n(.*?)(?=\n##)", ASSIGNMENTS))
SET = r"#assignment-(\d)\)(, \w+ half)?(, lessons only)?"


def linked(text):
    return {int(number) for number in re.findall(r"[(/](\d\d)_\w+\.ipynb", text)}


def needs(number):
    """The chapters in the sentence that starts with "You need", but for the primer."""
    sentence = re.search(r"(?s)You need.*?\.[\s*]", chapters.prose(SCRIPTS[number]))[0]
    return linked(sentence) - {0}


def test_every_plan_and_assignment_is_found():
    assert len(PLANS) == INSTRUCTORS.count("| Week |") >= 3
    assert len(HOMEWORK) == len(list((ROOT / "assignments").glob("hw*")))


def test_the_first_screen_has_all_that_week_one_needs():
    opening = INSTRUCTORS.split("\n## ")[0]
    assert len(re.sub(r"<.*?>|\]\(.*?\)", "", opening).split()) <= 150
    assert f"../slides/{SCRIPTS[1].stem}.pptx" in opening and "{{ wheel }}" in opening
    assert re.search(r"\.\./assignments/\w+\.ipynb", HOMEWORK["1"])[0] in opening
    for name, weeks in PLANS.items():
        first = weeks.splitlines()[0]
        assert f"(#{name.lower().replace(' ', '-')})" in opening
        assert linked(first) <= linked(opening) and "#assignment-1" in first


@pytest.mark.parametrize("plan", PLANS)
def test_a_week_fits_six_hours_and_needs_only_what_was_read(plan):
    read = set()
    for week in PLANS[plan].splitlines():
        _, _, reading, homework, _ = week.split("|")
        read |= linked(reading)
        hours = sum(chapters.minutes(SCRIPTS[number]) for number in linked(reading)) / 60
        hours += sum(map(int, re.findall(r"(\d+) hours", homework)))
        for number, half, short in re.findall(SET, homework):
            hours += int(re.search(r"(\d+)\s+hours", HOMEWORK[number])[1]) / (2 if half else 1)
            needed = linked(HOMEWORK[number])
            assert needed & set(chapters.LESSONS) <= read if short else needed <= read, week
        assert 0 < hours <= 6, week
        assert all(needs(number) <= read for number in linked(reading)), week


@pytest.mark.parametrize("number", chapters.LESSONS)
def test_a_lessons_homework_names_it(number):
    named = re.findall(r"#assignment-(\d)", chapters.from_script(SCRIPTS[number]).cells[0].source)
    assert named and all(number in linked(HOMEWORK[assignment]) for assignment in named)
