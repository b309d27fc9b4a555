"""Run with ``make benchmark ONLY=synthetic``."""

from __future__ import annotations

from benchmarks.marginals.__main__ import show
from benchmarks.synthetic import accuracy, checks, findings, invented
from dputil import datasets

if __name__ == "__main__":
    print(f"OULAD: {datasets.load_oulad_students().attrs['source']} data")
    show("A program's effect", invented.programs())
    show("A count's mean", invented.counts())
    show("A regression with no noise", findings.regressions())
    show("A gap at ε = 1", findings.gaps())
    show("Audit", checks.audits())
    show("The two solvers", checks.solvers())
    show("No room for pairs", checks.little_room())
    show("Three-way marginals at ε = 1", accuracy.three_way())
