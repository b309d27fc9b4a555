"""Write the chapters' decks."""

from __future__ import annotations

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools import chapters
from tools.slides import FOLDER, deck, deck_path, source


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.slides", description=__doc__)
    parser.add_argument("chapters", nargs="*", metavar="NN", help="such as 04; all by default")
    parser.add_argument("--output", type=Path, default=FOLDER, metavar="FOLDER")
    options = parser.parse_args(arguments)
    try:
        scripts = chapters.scripts(*(number.zfill(2) for number in options.chapters))
        options.output.mkdir(parents=True, exist_ok=True)
    except (ValueError, OSError) as error:
        parser.error(str(error))

    def write(script: Path) -> None:
        try:
            deck.write(source.read(script), deck_path(script, options.output))
        except (ValueError, OSError) as error:
            raise SystemExit(f"No deck for {script.stem}: {error}") from error

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, scripts))
    print(f"Wrote {len(scripts)} of the decks to {options.output}")


if __name__ == "__main__":
    main()
