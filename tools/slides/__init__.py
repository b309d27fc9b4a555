"""The decks: a written lecture for each lesson, and the figures of every other chapter."""

from __future__ import annotations

from pathlib import Path

from tools.address import ROOT

FOLDER = ROOT / "_build" / "slides"


def deck_path(script: Path, folder: Path = FOLDER) -> Path:
    """Return the file that holds a chapter's deck."""
    return folder / f"{script.stem}.pptx"


def lecture_path(script: Path) -> Path:
    """Return the file that holds the words of a chapter's lecture, if it has one."""
    return script.with_suffix(".lecture.md")
