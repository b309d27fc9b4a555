"""A progress bar that appears after three seconds, unless ``TQDM_DISABLE=1`` is set."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Collection[Item], what: str) -> Iterator[Item]:
    """Yield the items. The bar's total is on screen, so it must not be a private number."""
    return iter(tqdm(items, what, delay=3, leave=False))


@contextmanager
def waiting(what: str) -> Iterator[None]:
    """Show the time that a step has taken, for one whose parts can't be counted."""
    done = threading.Event()
    with tqdm(desc=what, delay=3, leave=False, miniters=0, bar_format="{desc}: {elapsed}") as bar:

        def tick() -> None:
            while not done.wait(1):
                bar.update(0)

        clock = threading.Thread(target=tick, daemon=True)
        clock.start()
        try:
            yield
        finally:
            done.set()
            clock.join()
