"""What a result promises each person in the data."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Literal

from dputil.core.checks import check_choice, check_epsilon
from dputil.core.codec import stored_as
from dputil.core.pickles import Versioned
from dputil.core.rounding import format_loss

Neighbors = Literal["add/remove", "replace"]
NEIGHBORS = ("add/remove", "replace")


@stored_as("Guarantee")
@dataclass(frozen=True)
class Guarantee(Versioned):
    """A claim of differential privacy, with all that is needed to judge it. Print it to read it.

    It is the claim of the mathematics. Samplers have a fixed precision, so outputs far out in the
    tails are not drawn quite as often as they should be, and "δ = 0" holds only up to that.

    Attributes
    ----------
    epsilon, delta : float
        The bound on the privacy loss. ``epsilon=math.inf`` promises nothing.
    unit : str
        What is protected. A central release says ``"student"`` only if it checked identifiers.
        Otherwise it says ``"row"``, and protects a student only if she has one row. A local
        protocol may protect a single reported ``"value"``.
    neighbors : {"add/remove", "replace"}
        The change to one unit that is hidden.
    model : {"central", "local"}
        Who adds the noise: a trusted curator, or each device.
    seeded : bool or None
        Whether the caller supplied the randomness, as a seed or as a generator of any kind. The
        claim is then void against whoever has it. ``None`` means that this was not recorded.
    public : str
        What the claim does not hide.
    caps : str
        The limits on what one student contributes. The result describes only the rows they keep.
    is_limit : bool
        Whether this is what may be spent, and not what was. A limit is printed rounded down.

    Examples
    --------
    >>> print(Guarantee(0.5, public="the bounds"))  # doctest: +NORMALIZE_WHITESPACE
    Differentially private with ε = 0.5 and δ = 0, for adding or removing one student
    (central model). Public: the bounds.
    """

    epsilon: float
    delta: float = 0.0
    unit: str = "student"
    neighbors: Neighbors = "add/remove"
    model: Literal["central", "local"] = "central"
    seeded: bool | None = False
    public: str = ""
    caps: str = ""
    is_limit: bool = field(default=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.epsilon != 0 or self.epsilon is False:
            check_epsilon(self.epsilon)
        if isinstance(self.delta, bool) or not (
            isinstance(self.delta, Real) and 0 <= self.delta <= 1
        ):
            raise ValueError(f"delta must be a number from 0 to 1, not {self.delta!r}")
        check_choice(self.neighbors, "neighbors", NEIGHBORS)
        check_choice(self.model, "model", ("central", "local"))
        object.__setattr__(self, "epsilon", float(self.epsilon))
        object.__setattr__(self, "delta", float(self.delta))

    def for_replacing(self) -> Guarantee:
        """Return what this promises when one unit is replaced: a removal, and then an addition.

        >>> Guarantee(0.5).for_replacing().epsilon
        1.0
        """
        if self.neighbors == "replace":
            return self
        delta = min(self.delta * (1 + math.exp(min(self.epsilon, 709))), 1)
        return replace(self, epsilon=2 * self.epsilon, delta=delta, neighbors="replace")

    def __add__(self, other: Guarantee) -> Guarantee:
        """Return the guarantee of two releases about the same people: their costs add."""
        if not isinstance(other, Guarantee):
            return NotImplemented
        units = {self.unit, other.unit}
        if len(units) > 1 and units != {"student", "row"}:
            raise ValueError(f"guarantees for a {self.unit} and for a {other.unit} do not add")
        if self.neighbors != other.neighbors:
            return self.for_replacing() + other.for_replacing()
        return replace(
            self,
            epsilon=self.epsilon + other.epsilon,
            delta=min(self.delta + other.delta, 1),
            unit="row" if "row" in units else self.unit,
            model=self.model if self.model == other.model else "central",
            seeded=any_seeded(self.seeded, other.seeded),
            public=joined([self.public, other.public]),
            caps=joined([self.caps, other.caps]),
        )

    def amounts(self) -> str:
        """Return ε and δ in words, rounded so that they claim no more than is true."""
        epsilon, delta = (format_loss(x, limit=self.is_limit) for x in (self.epsilon, self.delta))
        return f"ε = {epsilon} and δ = {delta}"

    def __str__(self) -> str:
        if self.epsilon == math.inf or self.delta == 1:
            return f"Not private: nothing limits what this shows about one {self.unit}."
        change = "replacing" if self.neighbors == "replace" else "adding or removing"
        if self.is_limit:
            return f"A budget of {self.amounts()}, for {change} one {self.unit}."
        # Under a cap, removing one of a student's rows could let another in, which is two changes.
        unit = "student's only row" if self.unit == "row" and self.caps else self.unit
        sentence = (
            f"Differentially private with {self.amounts()}, "
            f"for {change} one {unit} ({self.model} model)."
        )
        if self.caps:
            sentence += f" Caps: {self.caps}."
        if self.public:
            sentence += f" Public: {self.public}."
        if self.seeded:
            sentence += " Seeded, so not for release: whoever has the seed can remove the noise."
        elif self.seeded is None:
            sentence += " Whether it was seeded is not recorded."
        return sentence


def counted(number: int, thing: str) -> str:
    """Return such words as "1 row" and "5 rows"."""
    return f"{number:,} {thing}" + ("" if number == 1 else "s")


def joined(texts: Iterable[str]) -> str:
    """Join what several guarantees say, each thing once."""
    return "; ".join(dict.fromkeys(part for text in texts for part in text.split("; ") if part))


def any_seeded(*flags: bool | None) -> bool | None:
    """Say whether any part of a result was seeded, or ``None`` if that can't be known."""
    return True if any(flags) else None if None in flags else False
