import pytest
from playwright.sync_api import expect

from tools import browser as chromium
from tools.address import ROOT

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 812}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site():
    folder = ROOT / "_build" / "html"
    assert (folder / "index.html").exists(), "build the site first: make book"
    return folder


@pytest.fixture(scope="session")
def wheel(site):
    return next(site.glob("dputil-*.whl"))


@pytest.fixture(scope="module")
def root(site):
    with chromium.served(site) as address:
        yield address


@pytest.fixture
def visit(browser, root):
    """Open a page. The test then fails on any console error or request to another host."""
    faults = []
    context = browser.new_context(has_touch=True, reduced_motion="reduce")
    context.set_default_timeout(90_000)
    context.route(
        lambda url: not url.startswith(root),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    context.on("weberror", lambda error: faults.append(error.error))
    context.on(
        "console", lambda line: line.type in ("error", "warning") and faults.append(line.text)
    )
    context.on("response", lambda reply: reply.ok or faults.append(reply.url))

    def visit(name, size=DESKTOP):
        page = context.new_page()
        page.set_viewport_size(size)
        page.goto(f"{root}/{name}.html")
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        return page

    yield visit
    context.close()
    assert not faults
