"""Whatever is put into a page stays text, unless it is marked as HTML."""

from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dputil.core.pages import Html, Words, fill, page


@given(st.text("<>&\"'${}a; "))
def test_text_stays_text_however_deeply_it_is_filled_in(text):
    inner = fill("$text", text=text)
    outer = fill("$items", items=[inner, None, [text]])
    assert not set(outer) & set("<>\"'")
    assert unescape(outer) == 2 * text


def test_a_page_escapes_its_title_and_is_plain_text():
    whole = page("<b>", [Html("<p>"), "<i>"], "a > b {}")
    assert "<title>&lt;b&gt;</title>" in whole and "<p>&lt;i&gt;" in whole and "a > b" in whole
    assert type(whole) is str


def test_words_escape_their_values_and_know_their_languages():
    assert Words("dputil.report", "ja")("range", low=1.0, high="<") == "1〜&lt;"
    with pytest.raises(ValueError, match="language"):
        Words("dputil.report", "fr")
