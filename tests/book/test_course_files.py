"""The site offers an instructor the decks and the question bank."""

from bs4 import BeautifulSoup

from tools import chapters


def test_the_instructors_page_links_a_deck_for_each_chapter(site):
    page = BeautifulSoup((site / "book" / "instructors.html").read_bytes(), "html.parser")
    links = [link["href"] for link in page.select('#slides a[href$=".pptx"][download]')]
    assert links == [f"../slides/{script.stem}.pptx" for script in chapters.scripts()]
    assert all((site / "book" / link).is_file() for link in links)


def test_the_site_holds_the_question_bank(site):
    names = {path.name for path in (site / "quiz").iterdir()}
    assert names >= {"bank.html", "canvas.zip", "moodle.xml"}
