"""A survey's settings, its codes and its intervals."""

import dataclasses
import math
import re

import numpy as np
import pandas as pd
import pytest

from dputil.local import LocalHashing, RandomizedResponse, UnaryEncoding
from dputil.survey import Survey
from dputil.survey.__main__ import main

COINS = RandomizedResponse(math.log(3), ["no", "yes"])


def invented(survey, n):
    rng = np.random.default_rng(0)
    return pd.DataFrame({name: rng.choice(values, n) for name, values in survey.answers.items()})


@pytest.mark.parametrize("name", ["coins", "unary", "separate", "calm"])
def test_a_saved_page_reads_its_own_codes(name, surveys, tmp_path):
    survey = surveys[name]
    survey.save(tmp_path / "page.html")
    loaded = Survey.load(tmp_path / "page.html")
    assert loaded.to_html() == survey.to_html()
    lines = survey.simulate(invented(survey, 300), rng=1)
    assert len(set(map(len, lines))) == 1
    responses = loaded.count(lines)
    shares = responses.shares()
    assert responses.n == 300 and responses.set_aside.empty
    assert len(shares) == sum(map(len, survey.answers.values()))
    assert (shares["low"] <= shares["estimate"]).all() and (
        shares["estimate"] <= shares["high"]
    ).all()
    assert shares.guarantee.seeded and "REHEARSAL" in str(responses) and "REHEARSAL" in str(shares)


def test_separate_questions_add_their_epsilons(surveys):
    survey = surveys["separate"]
    assert survey.guarantee.epsilon == pytest.approx(math.log(3) + 1.5)
    assert "ε = 2.6," in survey.to_html() and "13.45 times" in survey.to_html()
    assert "ε = 1.3," in surveys["calm"].to_html()
    responses = survey.count(survey.simulate(invented(survey, 9)))
    assert responses.guarantee == dataclasses.replace(survey.guarantee, seeded=True)
    with pytest.raises(ValueError, match="one at a time"):
        responses.shares(["cheated", "hours"])
    with pytest.raises(ValueError, match="must be among"):
        responses.shares("year")


def test_the_promise_is_rounded_against_itself():
    def page(epsilon, **options):
        return Survey(RandomizedResponse(epsilon, [0, 1]), "?", title="t", **options).to_html()

    assert "more than 3 times" in page(math.log(3)) and "at most 43%." in page(math.log(3))
    assert "more than 7.39 times" in page(2) and "more than 1.65 times" in page(0.5)
    assert "at most 41%." in page(1)  # 40.46%
    assert "little noise" in page(3.5) and "little noise" not in page(3)
    assert "ε = 1.24," in page(1.231) and "ε = 0.01," in page(0.001)
    assert "ε = 1.09862>" in repr(Survey(COINS, "?", title="t"))
    assert "at most 100%." in page(5000)
    assert '<html lang="ja">' in page(2, language="ja") and "7.39 倍" in page(2, language="ja")


def test_only_codes_from_the_page_are_no_rehearsal():
    survey = Survey(COINS, "Have you cheated?", title="May")
    real = survey._codec.write(np.arange(9).repeat(9).reshape(9, 9) % ([32] * 8 + [2]), False)
    responses = survey.count(real)
    assert responses.guarantee == survey.guarantee
    assert "rehearsal" not in f"{responses} {responses.shares()}".lower()
    mixed = survey.count(real + survey.simulate(["yes"]))
    assert str(mixed).startswith("REHEARSAL") and "rehearsal: row 10." in str(mixed)
    assert "REHEARSAL" in mixed.shares().to_html()


def test_every_table_of_a_rehearsal_says_so(surveys):
    synopsis = (
        surveys["calm"].count(surveys["calm"].simulate(invented(surveys["calm"], 99))).synopsis
    )
    for table in (
        synopsis.marginal("year"),
        synopsis.tables[0],
        synopsis.gaps("year", "cheated", ["no", "yes"]),
    ):
        assert "REHEARSAL" in str(table)


def test_answers_follow_the_one_rule_of_spelling():
    survey = Survey(RandomizedResponse(1.0, ["No", "7"]), "?", title="May")
    assert survey.simulate([" no", "007", 7], rng=0) == survey.simulate(["No", "7", "7"], rng=0)


def test_two_surveys_with_one_protocol_refuse_each_others_codes():
    first = Survey(COINS, "Have you cheated?", title="May")
    lines = first.simulate(["yes"] * 3)
    assert Survey(COINS, "Have you cheated?", title="May", note="Paste it.").count(lines).n == 3
    for question, title in ("Have you cheated?", "June"), ("Have you lied?", "May"):
        with pytest.raises(ValueError, match="rows 1, 2, 3: is of another survey"):
            Survey(COINS, question, title=title).count(lines)
    with pytest.raises(ValueError, match="another survey"):
        first.count(COINS.to_text(COINS.randomize(["yes"])))
    assert first.fingerprint == "JD6KGT"  # Codes that were handed in hold it.


def test_saving_loses_no_other_survey(surveys, tmp_path):
    path = tmp_path / "page.html"
    surveys["coins"].save(path)
    surveys["coins"].save(path)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        surveys["unary"].save(path)
    assert Survey.load(path).fingerprint == surveys["coins"].fingerprint
    surveys["unary"].save(path, overwrite=True)
    assert Survey.load(path).fingerprint == surveys["unary"].fingerprint


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"epsilon": 1.5', '"epsilon": 2.5', "changed after"),
        ("paid work", "work", "changed after"),
        ('"dputil survey", "version": 1', '"dputil survey", "version": 2', "newer dputil"),
        ('"protocols"', '"other"', "damaged"),
        ('id="settings"', "", "not a survey's page"),
    ],
)
def test_a_changed_page_is_refused(old, new, message, surveys, tmp_path):
    (tmp_path / "page.html").write_text(surveys["unary"].to_html().replace(old, new), "utf-8")
    with pytest.raises(ValueError, match=message):
        Survey.load(tmp_path / "page.html")


@pytest.mark.parametrize(
    "protocol, questions, message",
    [
        (RandomizedResponse(math.inf, [0, 1]), "?", "no noise"),
        (LocalHashing(1.0, [0, 1]), "?", "must be a RandomizedResponse"),
        (COINS, {"a": "?", "b": "?"}, "one oracle asks one question"),
        ({"a": COINS, "b": COINS}, {"a": "?"}, "a text for each"),
        (COINS, " ", "must be some text"),
        (COINS, ["?"], "one text, or a dict"),
        (RandomizedResponse(1.0, [1, "1"]), "?", "no two alike"),
        (RandomizedResponse(1.0, ["yes"]), "?", "two or more"),
        (UnaryEncoding(1.0, range(10**8)), "?", "limit is 100"),
    ],
)
def test_a_bad_survey_is_refused(protocol, questions, message):
    with pytest.raises(ValueError, match=message):
        Survey(protocol, questions, title="May")


def test_the_interval_is_the_chapters_with_half_a_report_more():
    survey = Survey(COINS, "Cheated?", title="May")
    rows = np.column_stack([np.random.default_rng(0).integers(32, size=(1000, 8)), range(1000)])
    rows[:, -1] = rows[:, -1] < 358
    shares = survey.count(survey._codec.write(rows, seeded=False)).shares()
    margin = 1.96 * math.sqrt(0.75 * 0.25 / 1000) / 0.5 + 0.5 / 500
    expected = [0.216, 0.216 - margin, 0.216 + margin]
    assert shares.loc["yes"].tolist() == pytest.approx(expected, abs=1e-5)


def test_the_command_line_writes_a_page_and_reads_its_codes(tmp_path, capsys):
    page, export = str(tmp_path / "page.html"), tmp_path / "export.csv"
    words = ["--title", "May", "--question", "Cheated?", "--answers", "no", "yes"]
    main(["new", page, *words, "--epsilon", "20"])
    export.write_text(
        "\n".join(["Code", *Survey.load(page).simulate(["yes"] * 3 + ["no"], 0), "?"])
    )
    main(["read", page, str(export)])
    printed = capsys.readouterr().out
    assert "row 6: is not a code" in printed and re.search("yes +75.0%", printed)
    assert "\nREHEARSAL: not for release.\nCounted: 4." in printed
    another = ["new", page, *words, "--epsilon", "1"]
    with pytest.raises(SystemExit, match="pass --overwrite$"):
        main(another)
    main([*another, "--overwrite"])
    with pytest.raises(SystemExit, match="--encoding 'utf-32'"):
        main(["read", page, str(export), "--encoding", "utf-32"])
    for wrong in ["new", page, *words, "--epsilon", "-9999"], ["read", page, page + "x"]:
        with pytest.raises(SystemExit, match="error: "):
            main(wrong)
