"""With DPUTIL_LANGUAGE=ja the lessons' labs answer in Japanese, and the assignments don't.

``test_checks`` reads the Japanese verdict on each of the lessons' answers.
"""

import base64
import json
import re

import pytest

from dputil import language
from dputil.labs import diagnoses, page, running
from tests.labs.tried import ANSWERS, english_in
from tools.assignments.verdicts import Checks


@pytest.fixture(autouse=True)
def japanese(monkeypatch):
    monkeypatch.setenv("DPUTIL_LANGUAGE", "ja")


def run(name, code):
    return json.loads(page.run(name, "", code))


@pytest.mark.parametrize(
    "name", ["private_count", "private_mean", "randomize_answer", "private_leaf"]
)
def test_a_chart_is_labeled_in_japanese(name):
    verdict = run(name, f"def {name}(data, epsilon, rng): return int(np.sum(data) % 2)")
    svg = base64.b64decode(verdict["image"].partition(",")[2]).decode()
    assert 'lang="ja"' in svg and "あなたの関数の出力" in svg
    assert not re.search("[A-Za-z]", re.sub("<.*?>", "", svg) + verdict["alt"])


def test_a_table_has_japanese_headings():
    right = next(answer for answer in ANSWERS["fit_step"] if "says" not in answer)
    assert run("fit_step", right["code"])["table"].startswith("セル")


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("return ...", "空欄"),
        ("return score", "2 行目で"),
        ("return epsilon ^ 2", "べき乗"),
        ("import nonesuch\nimport nonesuch", "NumPy だけ"),
        ("pass\ndel private_count", "def private_count("),
        ("return 'eleven'", "最初のコード"),
        (
            "return (scores < 60).sum() + rng.laplace(0, 1 / epsilon)",
            "漏えいは見つかりませんでした",
        ),
    ],
)
def test_the_page_explains_in_japanese(body, says):
    code = f"def private_count(scores, epsilon, rng):\n    {body}"
    message = run("private_count", code)["message"]
    assert says in message and "安全" not in message and not english_in(message), message


def test_a_readers_own_text_is_neither_translated_nor_filled_in():
    for text in ("yes", "{result}"):
        seen = running.spoken(diagnoses.phrase("the result is {result}", result=text))
        assert seen == f"返された値は {text} です。"


def test_an_assignment_hands_back_the_same_english():
    source = 'def test_it():\n    """A count."""\n    checks.close(123, 7)'
    assert Checks(source).run("test_it", {}).message() == "Wrong value.\n  Input: A count."


def test_another_language_or_a_changed_message_is_english(monkeypatch):
    assert language.say("heads") == "表"
    assert language.say("heads, {n} times", n=2) == "heads, 2 times"
    assert language.translate("") == ""
    monkeypatch.setenv("DPUTIL_LANGUAGE", "fr")
    assert language.say("heads") == "heads"
