"""What a run of ``grade`` leaves for ``merge``, and the roster that goes with it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from tools.assignments import roster, store
from tools.assignments.report import Row, rounded


@dataclass
class Options:
    """What the command was told. ``merge`` starts from those of the last run."""

    roster: str | None = None
    column: str | None = None
    encoding: str | None = None
    feedback: str | None = None
    rescale: bool = False


@dataclass
class Results:
    """What a finished run leaves for ``merge``."""

    assignment: str
    code_points: float
    written: dict[str, float]  # each written question's points
    options: Options
    rows: list[Row] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)  # the file of each key ever given out

    @property
    def out_of(self) -> float:
        return rounded(self.code_points + sum(self.written.values()))

    def save(self, folder: Path) -> None:
        rows = [replace(row, answers={}) for row in self.rows]
        store.save(folder / store.RESULTS, asdict(replace(self, rows=rows)))

    @classmethod
    def load(cls, folder: Path) -> Results:
        saved = store.load(folder / store.RESULTS)
        rows = [Row(**row) for row in saved["rows"]]
        return cls(**saved | {"options": Options(**saved["options"]), "rows": rows})


def read_roster(results: Results, folder: Path) -> roster.Roster | None:
    """Return the roster, if there is one and its marks are out of the assignment's points."""
    options = results.options
    if not options.roster:
        return None
    if Path(options.roster) in [(folder / name).resolve() for name in (store.IMPORT, store.TOTALS)]:
        raise ValueError(
            "--roster must be the file that you exported, not one that is written here"
        )
    found = roster.read(Path(options.roster), results.assignment, options.column, options.encoding)
    if found.out_of is None and options.rescale:
        raise ValueError(f"{found.system} doesn't say what to --rescale to: use the worksheet")
    if found.out_of not in (None, results.out_of) and not (options.rescale and found.out_of > 0):
        raise ValueError(
            f"in the roster {found.column!r} is out of {found.out_of:g}, but {results.assignment} "
            f"is out of {results.out_of:g}. Change its points and export again, or add --rescale"
        )
    return found
