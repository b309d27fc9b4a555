import pytest

# Mulberry32 in place of the browser's generator, so that every run sees the same draws.
SEEDED = """{
    let seed = 1;
    Math.random = () => {
        let t = (seed = (seed + 0x6d2b79f5) | 0);
        t = Math.imul(t ^ (t >>> 15), t | 1);
        t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
        return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
    };
}"""


@pytest.fixture(scope="module")
def tab(browser):
    """One page for many tests, and a list of its errors and requests."""
    page, faults = browser.new_page(has_touch=True), []
    page.set_default_timeout(20_000)
    page.route("**/*", lambda route: (faults.append(route.request.url), route.abort()))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: faults.append(line.text))
    return page, faults


@pytest.fixture
def visit(tab):
    """Show some HTML on a small phone. The test fails on any error or request."""
    page, faults = tab

    def visit(html=""):
        page.set_viewport_size({"width": 350, "height": 900})
        page.emulate_media(media="screen", color_scheme="light", reduced_motion="reduce")
        page.set_content(
            f"<!doctype html><script>{SEEDED}</script>"
            f'<body style="margin:24px;min-height:3000px"><main>{html}</main>'
        )
        return page

    faults.clear()
    yield visit
    assert not faults
