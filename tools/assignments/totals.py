"""Join the code marks, the written marks and the roster. Nothing here runs a notebook."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from pathlib import Path

from tools.assignments import marksheet, matching, report, roster, store
from tools.assignments.report import Row, as_text, no_formula, printable, rounded
from tools.assignments.results import Results
from tools.assignments.store import IMPORT, REVIEW, TOTALS
from tools.assignments.upload import Upload

_UNMATCHED = "Unmatched files, which are not in the import file"
_UNSURE = "No file was matched, but they may have handed one in"
_NOTHING = "Handed in nothing"
_TWICE = "Handed in twice"
_LATE = "Late, with no penalty taken"
_DRAFT = "Drafts that were never submitted, graded like the rest"
_NO_SCORE = "Files with no score"
_KEPT = "Marks that the import file leaves as they are"
_REPLACED = "Marks that the import file replaces"
_MISSED = "Marks of an earlier import file that have not arrived, and are in this one"
_LOOK = "Seeds and answers to look at"
_STALE = f"Rows of {marksheet.NAME} that don't count, as their file has changed or gone"
_LACKING = "Totals that lack written marks"
_THERE = "no: the roster has this mark"
_ORDER = (
    *(_UNMATCHED, _UNSURE, _NOTHING, _TWICE, _LATE, _DRAFT, _NO_SCORE),
    *(_KEPT, _REPLACED, _MISSED, _LOOK, _STALE, _LACKING),
)


class Totals:
    """Each file's student, written marks and total."""

    def __init__(
        self, results: Results, students: roster.Roster | None, encoding: str | None
    ) -> None:
        self.results, self.roster, self.encoding = results, students, encoding  # of the marks
        files = [row.file for row in results.rows]
        nobody = {file: matching.Match() for file in files}
        self.matches = matching.match(students, files) if students else nobody
        self.marked: dict[str, marksheet.Marked] = {}
        self.lists: dict[str, list[str]] = defaultdict(list)
        self.in_import: dict[str, str] = {}  # by file: "yes", or why not
        self.stopped = ""  # why there is no import file, and what to download

    def student(self, row: Row) -> str:
        return str(self.matches[row.file].student or "")

    def _who(self, row: Row) -> str:
        return self.student(row) or row.file

    def _marks(self, row: Row) -> dict[str, float]:
        return self.marked[row.key].marks if row.key in self.marked else {}

    def _lacks(self, row: Row) -> list[str]:
        return [name for name in self.results.written if name not in self._marks(row)]

    def _total(self, row: Row) -> float | None:
        return None if row.score is None else rounded(row.score + sum(self._marks(row).values()))

    def _choose(self, student: roster.Student, rows: list[Row]) -> Row | None:
        """Return the notebook that counts. Of two, that is the one that was given written marks."""
        notebooks = [row for row in rows if row.key or row.file.lower().endswith(".ipynb")]
        notebooks = [row for row in notebooks if row.status != "wrong assignment"]
        if len(notebooks) < 2:
            return next(iter(notebooks), None)
        marked = [row for row in notebooks if self._marks(row)]
        same = len({row.digest for row in notebooks}) == 1 and not marked
        chosen = marked[0] if len(marked) == 1 else notebooks[0] if same else None
        verdict = (
            f"{chosen.file} counts"
            if chosen
            else "Neither counts until you give written marks to just one, or remove the other"
        )
        self.lists[_TWICE].append(f"{student}: {', '.join(r.file for r in notebooks)}. {verdict}")
        self.in_import |= {row.file: "no: handed in twice" for row in notebooks}
        return chosen

    def _without_file(self, student: roster.Student) -> tuple[str, str]:
        """Return the list for a student with no matched file, and the entry in it."""
        files = [file for file, match in self.matches.items() if student in match.maybe]
        sent = student.status.casefold().startswith(("submitted", "draft"))
        has = f"has the mark {student.mark}" if student.has_mark else ""
        hint = f"see {', '.join(files[:3])}" if files else "download the submissions again" * sent
        entry = ": ".join(filter(None, [str(student), student.status, has, hint]))
        return _UNSURE if files or sent else _NOTHING, entry

    def _offer(self, upload: Upload, student: roster.Student, row: Row, overwrite: bool) -> None:
        """Put a notebook's total in the import file, or note why it stays out."""
        if (total := self._total(row)) is None:
            return
        out_of, final = self.results.out_of, not self._lacks(row)
        mark = rounded(total * (upload.roster.out_of or out_of) / out_of)
        if student.points == mark:
            self.in_import[row.file] = _THERE
        elif why := upload.held(student, mark, final, overwrite):
            old = student.mark or "no mark"
            self.lists[_KEPT].append(f"{student} has {old}, and would get {mark}: {why}")
            self.in_import[row.file] = f"no: {why}"
        else:
            if student.has_mark:
                self.lists[_REPLACED].append(f"{student}: {student.mark} becomes {mark}")
            if upload.missed(student, mark):
                self.lists[_MISSED].append(f"{student}: {mark}")
            upload.add(student, mark, final)
            self.in_import[row.file] = "yes"

    def _import(self, upload: Upload, overwrite: bool) -> None:
        """Gather the marks to import, and list the students who need a look."""
        files: dict[str, list[Row]] = defaultdict(list)
        for row in self.results.rows:
            match = self.matches[row.file]
            if match.student:
                files[match.student.id].append(row)
            else:
                self.lists[_UNMATCHED].append(f"{row.file}: {match.why_not}")
                self.in_import[row.file] = "no: unmatched"
        for student in upload.roster.students.values():
            rows = files[student.id]
            if not rows:
                title, entry = self._without_file(student)
                self.lists[title].append(entry)
                continue
            if late := max(self.matches[row.file].late for row in rows):
                self.lists[_LATE].append(str(student) + ("" if late == "late" else f": {late}"))
            if student.status.casefold().startswith("draft"):
                self.lists[_DRAFT].append(str(student))
            if chosen := self._choose(student, rows):
                self._offer(upload, student, chosen, overwrite)

    def _write_import(self, students: roster.Roster, folder: Path, overwrite: bool) -> list[str]:
        """Write the import file if the roster is fresh, and return the review's lines on it."""
        marks = [(row.file, row.score, self._marks(row)) for row in self.results.rows]
        upload = Upload(students, folder, hashlib.sha256(ascii(marks).encode()).hexdigest())
        self._import(upload, overwrite)
        self._list_files()
        self.stopped = upload.write()
        if self.stopped:
            for title in (_KEPT, _REPLACED, _MISSED):  # They would go by marks that may be gone.
                self.lists[title].clear()
            old = [file for file, answer in self.in_import.items() if answer in ("yes", _THERE)]
            self.in_import |= dict.fromkeys(old, "no: download the roster again")
            return []
        there = list(self.in_import.values()).count(_THERE)
        others = len(students.students) - len(upload.marks) - there
        lines = [
            f"{folder / IMPORT} has marks for {len(upload.marks)} of {len(students.students)} "
            f"students, for the column {students.column!r} in {students.system}. "
            f"Already there: {there}. Left out, as listed above: {others}."
        ]
        if students.out_of is None:
            lines.append(
                "This roster shows neither lateness nor the maximum. See that the assignment is "
                f"out of {self.results.out_of} in Moodle."
            )
        if self.final:
            lines += upload.advice() if upload.marks else ["There is nothing to upload."]
        return lines

    def _list_files(self) -> None:
        seeds: dict[str, dict[str, None]] = defaultdict(dict)
        for row in self.results.rows:
            if row.score is None:
                self.lists[_NO_SCORE].append(
                    ": ".join(filter(None, [self.student(row), row.file, row.status]))
                )
            elif (lacks := self._lacks(row)) and self._counts(row):
                twice = self.in_import.get(row.file) == "no: handed in twice"
                who = f"{self._who(row)}, {row.file}" if twice else self._who(row)
                self.lists[_LACKING].append(f"{who}: {', '.join(lacks)}")
            if row.flags:
                self.lists[_LOOK].append(f"{self._who(row)}: {'; '.join(row.flags)}")
            if row.seed and not any("MY_SEED" in flag for flag in row.flags):
                seeds[row.seed][self._who(row)] = None
        for seed, names in seeds.items():
            if len(names) > 1:
                self.lists[_LOOK].append(f"{' and '.join(names)}: the same MY_SEED, {seed}")
        current = {row.key for row in self.results.rows}
        for key, marked in self.marked.items():
            if key not in current and marked.marks:
                self.lists[_STALE].append(f"row {marked.number}: {self.results.keys[key]}")

    def _counts(self, row: Row) -> bool:
        """Say whether a file still needs marks: it doesn't once its twin has been chosen.

        Nor does an unmatched one, whose marks would stop counting when it was renamed.
        """
        if self.roster and not self.student(row):
            return False
        return self.in_import.get(row.file) != "no: handed in twice" or not any(
            self.student(other) == self.student(row) and self._marks(other)
            for other in self.results.rows
        )

    def _table(self) -> list[list]:
        results = self.results
        first = ["student", "id", "file", "status", "code", *results.written, "total", "out_of"]
        table: list[list] = [[*first, "total_lacks", "late", "flags", "in_import"]]
        for row in results.rows:
            match = self.matches[row.file]
            who = (match.student.name, match.student.id) if match.student else ("", "")
            marks = [self._marks(row).get(name) for name in results.written]
            table.append(
                [*map(no_formula, who), as_text(row.file), row.status, row.score]
                + [mark if mark is None else rounded(mark) for mark in marks]
                + [self._total(row), results.out_of]
                + [" ".join(self._lacks(row)) if row.key else "", no_formula(match.late)]
                + ["; ".join(row.flags), self.in_import.get(row.file, "no") if self.roster else ""]
            )
        seen = {match.student.id for match in self.matches.values() if match.student}
        for student in self.roster.students.values() if self.roster else ():
            if student.id not in seen:
                nothing = self._without_file(student)[0] == _NOTHING
                status = "handed in nothing" if nothing else "no file matched"
                start = [no_formula(student.name), no_formula(student.id), "", status]
                table.append(start + [""] * (len(table[0]) - len(start) - 1) + ["no"])
        return table

    def _feedback(self, row: Row) -> list[str]:
        if not row.key:
            return []
        results, marks = self.results, self._marks(row)
        lines = []
        if row.score is not None:
            lines.append(f"Code questions: {row.score} of {results.code_points:g}")
        for name, points in results.written.items():
            mark = f"{marks[name]:g} of {points:g}" if name in marks else "not marked yet"
            lines.append(f"Written question {name[1:]}: {mark}")
        if row.score is not None and not self._lacks(row):
            lines.append(f"Total: {self._total(row)} of {results.out_of}")
        if row.key in self.marked and self.marked[row.key].comment:
            lines.append(f"Comment: {self.marked[row.key].comment}")
        return lines

    def _read_marks(self, sheet: Path) -> None:
        """Read what has been typed, and give each new file a row."""
        results = self.results
        if not results.written:
            return
        if sheet.exists():
            self.marked = marksheet.read(sheet, results.written, results.keys, self.encoding)
        new = [row for row in results.rows if row.key and row.key not in self.marked]
        rows = [(row, self.student(row)) for row in new]
        marksheet.extend(sheet, results.written, rows, self.encoding)

    def write(self, folder: Path, overwrite: bool = False) -> str:
        """Write the totals, the import file, the feedback and the review. Return the review."""
        results = self.results
        self._read_marks(folder / marksheet.NAME)
        closing = []
        if self.roster:
            closing += self._write_import(self.roster, folder, overwrite)
        else:
            (folder / IMPORT).unlink(missing_ok=True)  # It would hold the marks of an earlier run.
            self._list_files()
        store.replace(folder / TOTALS, report.csv_text(self._table()), "utf-8-sig")
        if results.options.feedback:
            for row in results.rows:
                report.write_feedback(row, Path(results.options.feedback), self._feedback(row))
        if lacking := len(self.lists[_LACKING]):
            imported = [row for row in results.rows if self.in_import.get(row.file) == "yes"]
            too = ", in the import file too" if any(map(self._lacks, imported)) else ""
            closing.append(
                f"NOT FINAL: the written marks are missing from {lacking} of the totals{too}. "
                f"The code alone is worth {results.code_points:g} of {results.out_of} points."
            )
        closing += filter(None, [self.stopped])
        lines = []
        for title in _ORDER:
            if entries := self.lists[title]:
                lines += [f"{title} ({len(entries)})", *(f"  {entry}" for entry in entries), ""]
        review = "\n".join(map(printable, lines + closing))
        store.replace(folder / REVIEW, review + "\n")
        return review

    @property
    def final(self) -> bool:
        return not self.lists[_LACKING]
