"""A progress bar that appears after three seconds, unless ``TQDM_DISABLE=1`` is set."""

from collections.abc import Collection, Iterator
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Collection[Item], what: str) -> Iterator[Item]:
    """Yield the items. The bar's total is on screen, so it must not be a private number."""
    return iter(tqdm(items, what, delay=3, leave=False))
