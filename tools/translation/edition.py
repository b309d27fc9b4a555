"""Write the translated pages as a book of their own, and build it into the site's ``ja/``."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from tools.address import CONFIG, ROOT
from tools.translation import FOLDER, LANGUAGE, PAGES, WELCOME, catalogs, links, pages, source

BOOK = ROOT / "_build" / LANGUAGE


def text(page: str) -> str:
    """Return a page's file in Japanese."""
    say = catalogs.speaker(page)
    translated = pages.translate(page, say)
    if page != WELCOME:
        return translated
    title, _, body = translated.partition("\n")
    own = (FOLDER / "welcome.md").read_text(encoding="utf-8")
    own = links.mark_english(own, page, say(" (in English)"))
    return f"{title}\n\n{own.replace('{{ translation }}', body)}"


def build(site: Path = ROOT / "_build" / "html") -> None:
    """Add the edition to a built site, whose library, Python and English pages it links to."""
    os.environ["DPUTIL_LANGUAGE"] = LANGUAGE
    shutil.rmtree(BOOK, ignore_errors=True)
    for page in PAGES:
        file = BOOK / source(page).relative_to(ROOT)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text(page), encoding="utf-8")
    for name, settings in [("_config.yml", _config()), ("_toc.yml", _contents())]:
        (BOOK / name).write_text(yaml.safe_dump(settings), encoding="utf-8")
    program = Path(sys.executable).with_name("jupyter-book")
    options = ["--warningiserror", "--keep-going", "--quiet"]
    subprocess.run([program, "build", BOOK, *options], check=True)
    shutil.rmtree(site / LANGUAGE, ignore_errors=True)
    shutil.move(BOOK / "_build" / "html", site / LANGUAGE)


def _config() -> dict:
    config, say = yaml.safe_load(CONFIG.read_text(encoding="utf-8")), catalogs.speaker()
    config |= {"title": say(config["title"]), "author": say(config["author"])}
    config["html"]["extra_footer"] = say(config["html"]["extra_footer"])
    config["html"]["favicon"] = str(ROOT / config["html"]["favicon"])
    config["sphinx"]["local_extensions"] = {"tools.site": str(ROOT)}
    sphinx = config["sphinx"]["config"]
    sphinx["html_static_path"] = [str(ROOT / folder) for folder in sphinx["html_static_path"]]
    sphinx["html_css_files"].append("japanese.css")
    # The site's search divides Japanese itself, and wants English stems. tools/site/edition.py
    # resolves the links, since some lead out of this book to the English one.
    sphinx |= {"language": LANGUAGE, "html_search_language": "en", "myst_all_links_external": True}
    return config


def _contents() -> dict:
    say = catalogs.speaker()
    root, *course, papers = PAGES
    parts = [("The course", course), ("Reference", [papers])]
    return {
        "format": "jb-book",
        "root": root,
        "parts": [
            {"caption": say(caption), "chapters": [{"file": page} for page in listed]}
            for caption, listed in parts
        ],
    }
