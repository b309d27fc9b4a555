"""The site offers an instructor the decks and the question bank."""

from bs4 import BeautifulSoup

from tools import chapters, slides


def test_the_instructors_page_lists_the_lectures_and_then_the_decks_of_figures(site):
    page = BeautifulSoup((site / "book" / "instructors.html").read_bytes(), "html.parser")
    lists = [
        [link["href"] for link in ul.select("a[download]")] for ul in page.select("#slides ul")
    ]
    expected = [[], []]
    for script in chapters.scripts():
        expected[not slides.lecture_path(script).exists()].append(f"../slides/{script.stem}.pptx")
    assert lists == expected
    links = lists[0] + lists[1]
    assert all((site / "book" / link).is_file() for link in links)


def test_the_site_holds_the_question_bank(site):
    names = {path.name for path in (site / "quiz").iterdir()}
    assert names >= {"bank.html", "canvas.zip", "moodle.xml"}
