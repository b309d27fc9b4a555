import datetime
import math
import re
import tomllib
from dataclasses import replace
from importlib.resources import files

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from dputil import stats
from dputil.budget import Ledger
from dputil.report import Plan, advice, invent_class, preview, release, to_html, write_report

COLUMNS = {"Final": (0, 100), "Section": ["A", "B"]}
PLAN = Plan(COLUMNS, 1.0, "Final", "Section")


def page(plan=PLAN, students=1000, rng=0, student="index", **options):
    frame = invent_class(plan, students, rng=0).reset_index()
    result = release(frame, plan, rng, student=student)
    return BeautifulSoup(to_html(result, **options), "html.parser")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_names_stay_text_and_nothing_is_loaded(language):
    name, section, title = '<img src="x"> $title {0} 期末', "<script>1</script>", "</title><b>&amp;"
    columns = {name: (0, 100), "<i>": [section, "<u>"]}
    frame = pd.DataFrame({name: [90, 30] * 500, "<i>": [section, "<u>"] * 500})
    result = release(frame, Plan(columns, 1.0, name, "<i>"), rng=0)
    soup = BeautifulSoup(to_html(result, title, language=language), "html.parser")
    assert not soup.select("script, img, link, b, i, u, [src], [href]")
    assert soup.h1.text == soup.title.text and soup.h1.text.endswith(title)
    heading, finding = {
        "en": (f"{name} by <i>", f"{section} has a higher mean than <u>."),
        "ja": (f"<i>別の平均：{name}", f"{section} の平均は <u> より高く"),
    }[language]
    assert heading in soup.text and finding in soup.text


def test_the_page_states_the_guarantee():
    text = " ".join(page(Plan(COLUMNS, 0.5, "Final", "Section")).text.split())
    assert "ε = 0.5 and δ = 0" in text
    assert "adding or removing one student" in text
    assert "so its ε is 1." in text
    assert "checked that none has two rows" in text and "curved grade" in text
    assert "histogram 0.1, means 0.15, sections 0.25" in text
    assert re.findall(r"at most (\d+)% sure", text) == ["63", "74"]  # 62.2 and 73.1, rounded up


def test_the_page_holds_no_count():
    text = page(students=2468).main.get_text(" ")
    numbers = re.findall(r"\d+(?:\.\d+)?", re.sub(r"Released on \S+", "", text))
    assert max(map(float, numbers)) == 100


def test_the_words_and_the_marks_show_the_release():
    result = release(invent_class(PLAN, 300, rng=0), PLAN, rng=0)
    row = BeautifulSoup(to_html(result), "html.parser").select(".row")[-1]
    estimate, low, high = map(float, re.findall(r"[\d.]+", row.span.text))
    true = result.sections.loc["B"]
    assert estimate == pytest.approx(true["estimate"], abs=0.05)
    assert true["low"] - 0.1 < low <= true["low"] < true["high"] <= high < true["high"] + 0.1
    assert [row.circle["cx"], row.line["x1"], row.line["x2"]] == [
        f"{number}%" for number in (estimate, low, high)
    ]


def test_each_warning_appears_only_when_it_is_due():
    assert not page(rng=None, students=5000).select(".warning")
    assert "do not share" in page().main.p.text and page().h1.text.startswith("REHEARSAL")
    assert "rehearsal" not in page(rng=None).text.lower()
    assert "No identifiers were checked" in page(student=None).select_one(".warning").text
    assert "Weak protection" in page(Plan(COLUMNS, 800, "Final", "Section")).text
    tiny = page(students=5)
    assert "too small" in tiny.text
    assert "too noisy to show" in tiny.text
    assert not re.search(r"\bnan\b", str(tiny))


def test_equal_sections_are_not_ranked():
    frame = pd.DataFrame({"Final": 70, "Section": ["A", "B"] * 200})
    pages = [to_html(release(frame, PLAN, rng=seed)) for seed in range(60)]
    assert sum("has a higher mean" in text for text in pages) <= 3


def test_a_release_without_noise_gets_no_page():
    with pytest.raises(ValueError, match="no noise"):
        page(Plan(COLUMNS, math.inf, "Final", "Section"))


def test_a_true_figure_put_into_a_release_gets_no_page():
    result = release(invent_class(PLAN, 100, rng=0), PLAN)
    with pytest.raises(ValueError, match="were changed"):
        to_html(replace(result, means=result.means.assign(estimate=70.0)))
    result.sections.loc["A", "estimate"] = 70.0
    with pytest.raises(ValueError, match="were changed"):
        to_html(result)


def test_the_page_rounds_up_and_counts_the_choice_of_its_bounds():
    bounds = stats.choose_bounds(range(100), 0.5, (0, 100), rng=0)
    text = page(Plan({"Final": bounds}, 1 / 3, "Final")).text
    assert "ε = 0.833334 and δ = 0" in text and "its ε is 1.66667" in text
    assert "choosing the scales 0.5" in text


def test_a_report_never_replaces_a_file(tmp_path):
    result = release(invent_class(PLAN, 100, rng=0), PLAN)
    path = write_report(result, tmp_path / "report.html", "数学")
    with pytest.raises(FileExistsError):
        write_report(result, path, "Another")
    assert path.read_text(encoding="utf-8") == to_html(result, "数学")


@pytest.mark.parametrize("epsilon, weak", [(1.5, False), (1.6, True), (3, True)])
def test_weak_protection_is_judged_by_a_classmates_loss(epsilon, weak):
    plan = Plan(COLUMNS, epsilon, "Final", "Section")
    text, verdict = page(plan).text, advice(preview(plan, 1000, runs=5, rng=0))
    assert ("Weak protection" in text) == ("weak protection" in verdict) == weak
    assert ("worth releasing" in verdict) != weak
    assert "100% sure" not in text
    assert "precision of the sampler" in text


def test_the_page_shows_its_date_and_all_that_was_spent(tmp_path):
    ledger = Ledger.start(tmp_path / "class.json", epsilon=2.0)
    ledger.record("midterm", 0.25, neighbors="add/remove")
    before = datetime.date.today()
    result = release(invent_class(PLAN, 300, rng=0), PLAN, ledger=ledger)
    assert before <= result.date <= datetime.date.today()
    assert f"Released on {result.date}" in to_html(result)
    assert "ε = 1.25 and δ = 0, for adding or removing" in to_html(result)
    assert "charged to no ledger" in page().text


def test_a_total_with_a_seeded_part_is_not_passed_off_as_a_promise(tmp_path):
    ledger = Ledger.start(tmp_path / "class.json", epsilon=2.0, rehearsal=True)
    frame = invent_class(PLAN, 300, rng=0)
    release(frame, PLAN, 0, ledger=ledger)
    assert "this total promises nothing" in to_html(release(frame, PLAN, ledger=ledger))


def test_a_release_with_no_date_claims_none():
    result = replace(release(invent_class(PLAN, 300, rng=0), PLAN), date=None, pooled=False)
    assert not re.search("Released on|combined|spent together", to_html(result))


def test_each_phrase_has_both_languages_with_the_same_blanks():
    phrases = tomllib.loads(files("dputil.report").joinpath("words.toml").read_text("utf-8"))
    for name, texts in phrases.items():
        assert list(texts) == ["en", "ja"], name
        english, japanese = (set(re.findall("{.*?}", text)) for text in texts.values())
        assert english == japanese, name


def test_the_japanese_page_has_the_same_figures_and_no_english():
    plan = Plan({"期末": (0, 100), "組": ["松", "竹"]}, 2.0, "期末", "組")
    english, japanese = page(plan, 40), page(plan, 40, language="ja")
    assert japanese.html["lang"] == "ja"
    assert set(re.findall("[A-Za-z]+", japanese.main.text)) == {"dputil"}
    assert japanese.select("svg") == english.select("svg")
    with pytest.raises(ValueError, match="language"):
        page(language="fr")


def test_one_small_section_among_large_ones_is_marked_by_its_own_margin():
    plan = Plan({"Final": (0, 100), "Section": list("ABCDE")}, 1.0, "Final", "Section")
    frame = invent_class(plan, 608, rng=0).assign(Section=list("ABC") * 200 + ["D"] * 8)
    with_a_figure = called_empty = 0
    for seed in range(40):
        soup = BeautifulSoup(to_html(release(frame, plan, seed)), "html.parser")
        *large, small, empty = soup.select(".row")[-5:]
        assert not any(row.mark for row in large)
        assert ("unreliable" if small.strong else "too noisy") in small.text
        with_a_figure += bool(small.strong)
        called_empty += "may be empty" in empty.text
    assert with_a_figure and called_empty >= 39
