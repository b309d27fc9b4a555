"""Run with ``make benchmark ONLY=models``."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from benchmarks.marginals.__main__ import show
from benchmarks.synthetic import cohorts
from dputil import datasets
from dputil.models import DPSGDClassifier

STUDENTS, RUNS = 360, 10
LARGE = {"batch_size": STUDENTS // 4, "learning_rate": 3.0}
SETTINGS = {
    "default": {},
    "default, averaged": {"average": 0.5},
    "large batches": LARGE,
    "both": LARGE | {"average": 0.5},
}


def tasks() -> Iterator[tuple]:
    frame = datasets.load_lms_activity()
    counts = ["raised_hands", "visited_resources", "announcements_view", "discussion"]
    columns = dict.fromkeys(counts, (0, 100)) | {"student_absence_days": ["Under-7", "Above-7"]}
    yield f"xAPI ({frame.attrs['source']})", frame, columns, frame["class"], ["L", "M", "H"]
    frame, columns = cohorts.college()
    del columns["colgpa"]
    yield "college", frame, columns, frame["colgpa"] > 2.65, [False, True]


def accuracies() -> Iterator[list[str]]:
    yield ["data", "ε", *SETTINGS]
    for name, X, columns, y, classes in tasks():
        for epsilon in 0.5, 2.0:
            scores = np.empty((RUNS, len(SETTINGS)))
            for run in range(RUNS):
                train, test = np.split(np.random.default_rng(run).permutation(len(X)), [STUDENTS])
                public = {"classes": classes, "n_students": STUDENTS, "columns": columns}
                for i, settings in enumerate(SETTINGS.values()):
                    model = DPSGDClassifier(epsilon, **public, **settings, random_state=run)
                    model.fit(X.iloc[train], y.iloc[train])
                    scores[run, i] = 100 * model.score(X.iloc[test], y.iloc[test])
            errors = scores.std(axis=0, ddof=1) / np.sqrt(RUNS)
            cells = zip(scores.mean(axis=0), errors, strict=True)
            yield [name, f"{epsilon:g}", *(f"{mean:.1f} ± {error:.1f}" for mean, error in cells)]


if __name__ == "__main__":
    show("Accuracy on held-out students, %", accuracies())
