"""Run with ``make benchmark ONLY=marginals``."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.marginals import coverage, speed
from dputil import datasets


def show(title: str, rows: Iterator[list[str]]) -> None:
    header = next(rows)
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    # Memory comes first: a child process's peak starts from its parent's, which JAX would raise.
    show("CALM with 16 attributes", speed.scale())
    show("Maximum entropy from all pair tables", speed.solvers())

    from benchmarks.marginals import accuracy

    print(f"\nOULAD: {datasets.load_oulad_students().attrs['source']} data")
    show("Estimators on the same reports", accuracy.estimators())
    show("Coverage of 95% intervals", coverage.intervals())
    show("A gap between the sexes", coverage.gap_between_sexes())
    show("Baselines on OULAD", accuracy.against_baselines())
