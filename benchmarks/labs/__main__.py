"""Time each lab's check of its model answer in Chromium, from the press of Run to the verdict."""

from __future__ import annotations

import time

from playwright.sync_api import Locator

from tools import browser, chapters, labs
from tools.address import ROOT


def seconds(box: Locator, code: str) -> float:
    box.locator("textarea").fill(code)
    start = time.monotonic()
    box.get_by_role("button", name="Run").click()
    box.locator(".reply[data-passed=true]").wait_for(timeout=120_000)
    box.get_by_role("button", name="Run").wait_for()
    return time.monotonic() - start


def main() -> None:
    site = ROOT / "_build" / "html"
    if not site.exists():
        raise SystemExit("build the site first: make book")
    print("| Lab | First run, s | Second run, s |\n| --- | ---: | ---: |")
    with browser.chromium() as chromium, browser.served(site) as root:
        page = chromium.new_page()
        for script in chapters.scripts():
            for place, lab in enumerate(labs.of_notebook(chapters.stored(script))):
                page.goto(f"{root}/notebooks/{script.stem}.html")
                box = page.locator(".lab").nth(place)
                first, second = (seconds(box, lab.solution) for _ in range(2))
                print(f"| {lab.name} | {first:.1f} | {second:.1f} |")


if __name__ == "__main__":
    main()
