"""The bank is complete, its choices give nothing away, and its numbers are fair for any seed."""

import itertools
import random
import re
from collections import Counter
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tools.quiz import bank, sources
from tools.quiz.numeric import Problem, Template, numeric

TEMPLATES = [source for source in bank.sources() if isinstance(source, Template)]
PUBLIC = [question for section in bank.public_bank() for question in section.questions]
CONCEPTS = [question for question in PUBLIC if not question.numeric]
HEDGES = r"\b(may|might|can|could|probably|usually|often|tends?|about)\b"
ABSOLUTES = r"\b(only|always|never|all|every|none|nothing|must|provided|any)\b"


def words(text):
    return set(re.findall(r"\w{4,}", text.lower()))


def test_every_chapter_has_questions_of_both_kinds():
    assert len(CONCEPTS) >= 120
    assert 0.28 < len(TEMPLATES) / len(PUBLIC) < 0.4
    kinds = Counter((question.chapter, question.numeric) for question in PUBLIC)
    for chapter in bank.chapter_titles():
        assert kinds[chapter, False] >= 4 and kinds[chapter, True] >= 2, chapter


def test_a_question_stands_alone_in_plain_text():
    assert len({question.text for question in PUBLIC}) == len(PUBLIC)
    for question in PUBLIC:
        texts = [answer.text for answer in question.answers]
        assert len(set(texts)) == len(texts) >= (3 if question.numeric else 4), question.key
        reasons = [answer.reason for answer in question.answers]
        assert all(reason.endswith((".", "”")) for reason in reasons), question.key
        everything = " ".join([question.text, *texts, *reasons])
        assert not re.search(r"[$\\^{}]|of the above|[Cc]hapter \d", everything), question.key


STRATEGIES = {
    "longest": lambda question, text: len(text),
    "shortest": lambda question, text: -len(text),
    "middle length": lambda q, text: -abs(len(text) - np.mean([len(a.text) for a in q.answers])),
    "hedged": lambda question, text: bool(re.search(HEDGES, text, re.I)),
    "not absolute": lambda question, text: not re.search(ABSOLUTES, text, re.I),
    "echoes the question": lambda question, text: len(words(text) & words(question.text)),
    "echoes the other choices": lambda q, text: sum(
        len(words(text) & words(other.text)) for other in q.answers if other.text != text
    ),
}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_student_who_knows_only_tricks_scores_under_a_third(strategy):
    marks = []
    for question in CONCEPTS:
        scores = np.array([STRATEGIES[strategy](question, a.text) for a in question.answers])
        right = np.array([answer.right for answer in question.answers])
        marks.append(right[scores == scores.max()].mean())
    assert np.mean(marks) < 1 / 3


def test_no_right_choice_stands_out_by_its_length():
    for question in CONCEPTS:
        lengths = [len(answer.text) for answer in question.wrong]
        assert 0.7 * min(lengths) <= len(question.right.text) <= 1.2 * max(lengths), question.key


def test_the_right_choice_is_in_every_position_about_as_often():
    places = [question.answers.index(question.right) for question in CONCEPTS]
    assert stats.chisquare(np.bincount(places, minlength=4)).pvalue > 0.01


@given(st.text())
def test_no_wrong_value_is_accepted_and_no_answer_is_the_public_one(seed):
    for template in TEMPLATES:
        public = sources.published(template)
        question = sources.draw(template, seed, unlike=public)
        values = [Decimal(answer.text) for answer in question.answers]
        for first, second in itertools.combinations(values, 2):
            assert abs(first - second) > 2 * question.tolerance, question
        right = Decimal(question.right.text)
        assert abs(right - Decimal(public.right.text)) > question.tolerance
        assert right > 10 * question.tolerance, question
        assert re.search(rf"up to {question.tolerance} is accepted|exact whole", question.text)
        assert not re.search(r"\d\.\d{7}|\de[-+]\d", question.text + question.right.reason)


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.name)
def test_a_question_has_many_forms_and_no_answer_worth_learning(template):
    rng = random.Random(0)
    drawn = [template.draw(rng) for _ in range(400)]
    assert len({question.text for question in drawn}) >= 150
    answers = np.array([float(question.right.text) for question in drawn])
    accepted = abs(answers[:, None] - answers) <= 1.001 * float(template.tolerance)
    assert accepted.mean(axis=1).max() < 0.15


def test_a_half_rounds_up_as_it_does_by_hand():
    @numeric(2, decimals=2, x=[2.675])
    def half(x):
        return Problem("?", (x, "Yes."), [(-1e-9, "No.")])

    assert [answer.text for answer in half.draw(random.Random(0)).answers] == ["2.68", "0.00"]


@pytest.mark.parametrize(
    "safe, value, shown",
    [
        ("up", 4.771, "4.78"),
        ("up", 0.1 + 0.2, "0.30"),
        ("down", 1.099, "1.09"),
        ("down", 0.7 + 0.1, "0.80"),
    ],
)
def test_a_privacy_claim_is_rounded_the_safe_way(safe, value, shown):
    @numeric(2, decimals=2, safe=safe, x=[value])
    def claim(x):
        return Problem("?", (x, "Yes."), [(9, "No.")])

    question = claim.draw(random.Random(0))
    assert question.right.text == shown
    assert f"rounded {safe} to 2" in question.text


def test_a_question_that_asks_for_a_guarantee_or_its_noise_has_a_safe_direction():
    asks = r"What (is )?(the |its )?(\w+ ){0,2}(ε|δ|σ|scale|lower bound)\b"
    claims = [t for t in TEMPLATES if re.search(asks, sources.published(t).text, re.I)]
    assert len(claims) >= 15
    assert [template.name for template in claims if not template.safe] == []


def test_a_wrong_value_that_is_always_accepted_is_an_error():
    @numeric(2, decimals=1, x=range(9))
    def too_close(x):
        return Problem("?", (x, "Yes."), [(x + 0.1, "No.")])

    with pytest.raises(ValueError, match="too-close: found no values"):
        too_close.draw(random.Random(0))


@pytest.mark.parametrize(
    "text, message",
    [
        ('[2.mine]\nask = "?"\nright = ["a", "b"]\nwrong = [["c"]]', r"\[2.mine\] needs"),
        ('[2.mine]\nask = "?"\nright = ["a", " "]\nwrong = [["c", "d"]]', r"\[2.mine\] needs"),
        ('[2.mine]\nask = "?"\nright = ["a", "b"]\nwrong = []', r"\[2.mine\] needs"),
        ('[mine]\nask = "?"', r"not \[mine\]"),
        ("[2.mine]\nask = ?", "line 2"),
    ],
)
def test_a_broken_question_is_named(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=f"mine.toml: .*{message}"):
        sources.read_concepts(tmp_path / "mine.toml")
