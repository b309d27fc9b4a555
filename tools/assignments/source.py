"""An assignment's one source: a notebook in percent format whose cell tags say who sees what."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from tools import chapters
from tools.address import ROOT

FOLDER = ROOT / "assignments"
# Version 2 added hints, parts and UNTESTED. A source that names no FORMAT is of version 1.
# Version 4 added ELECTIVES.
FORMAT = 4
# Version 3 is written for dputil 0.2. The code of an earlier source is read with these changes.
_SINCE_VERSION_2 = {
    # A ledger is started by its own call. An assignment's ledgers are all for practice.
    r"\bLedger\(((?:[^()]|\([^()]*\))+)\)": r"Ledger.start(\1, rehearsal=True)",
    # Assignment 9's invented pupils had over 1% of their scores outside the bounds.
    r"(?m)^    reading = .*fixed\.normal\(0, 80, 600\)$": (
        r"\g<0>\n    reading[60:] = reading[60:].clip(350, 700)"
    ),
}
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_PAIRING = {
    "formats": "ipynb,py:percent",
    "notebook_metadata_filter": "-jupytext.text_representation",
}
HEADING = re.compile(r"### Question (\d+): .+ \((\d+) points?\)")
_QUESTION_TAGS = ("hints", "starter", "solution", "public", "hidden")
_TAGS = ("setup", "checks", *_QUESTION_TAGS)


def tag(cell: NotebookNode) -> str | None:
    """Return a cell's role. An unknown tag is an error, since a misspelled one could leak."""
    tags = cell.metadata.get("tags", [])
    if len(tags) > 1 or not set(tags) <= set(_TAGS):
        raise ValueError(f"a cell has the tags {tags}; it may have one of {', '.join(_TAGS)}")
    return tags[0] if tags else None


@dataclass
class Part:
    """Points that an answer earns by passing all of some hidden checks."""

    title: str
    points: float
    tests: list[str] = field(default_factory=list)


@dataclass
class Question:
    """A question's cells by tag. It is a written one if its solution is a Markdown cell."""

    name: str
    points: int
    cells: dict[str, NotebookNode] = field(default_factory=dict)
    electives: list[int] = field(default_factory=list)  # the numbers of those that it needs

    @property
    def written(self) -> bool:
        return self.cells["solution"].cell_type == "markdown"

    @property
    def solution(self) -> str:
        return self.cells["solution"].source

    @property
    def function(self) -> ast.FunctionDef:
        """The one function that the question asks for."""
        match ast.parse(self.solution).body:
            case [ast.FunctionDef() as function] if ast.get_docstring(function):
                return function
        raise ValueError(f"the solution of {self.name} must be one function with a docstring")

    @property
    def starter(self) -> str:
        """What the student starts from: given code, else the solution up to its docstring."""
        if "starter" in self.cells:
            return self.cells["starter"].source
        head = self.solution.splitlines()[
            self.function.lineno - 1 : self.function.body[0].end_lineno
        ]
        return "\n".join([*head, "    ..."])

    @property
    def hints(self) -> list[str]:
        """The items of the list in its "hints" cell, from the gentlest on."""
        text = self.cells["hints"].source if "hints" in self.cells else ""
        return [" ".join(item.split()) for item in re.split(r"(?m)^- ", text) if item.strip()]

    def tests(self, role: str) -> list[ast.FunctionDef]:
        """Return the checks in its "public" or its "hidden" cell."""
        return [
            node
            for node in ast.parse(self.cells[role].source).body
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test_")
        ]

    @property
    def parts(self) -> list[Part]:
        """What the points are given for. Without ``@checks.part`` there is one part."""
        parts: dict[str, Part] = {}
        for test in self.tests("hidden"):
            title, points = _part_of(test) or ("the whole answer", self.points)
            part = parts.setdefault(title, Part(title, points))
            if points != part.points or points <= 0 or points * 2 % 1:
                raise ValueError(
                    f'"{title}" in {self.name} must have one number of points, a multiple of 0.5'
                )
            part.tests.append(test.name)
        if sum(part.points for part in parts.values()) != self.points:
            raise ValueError(
                f"the parts of {self.name} must add up to {self.points} points, "
                "and each of its hidden checks must name one"
            )
        return list(parts.values())


def _part_of(test: ast.FunctionDef) -> tuple[str, float] | None:
    for decorator in test.decorator_list:
        match decorator:
            case ast.Call(
                ast.Attribute(attr="part"),
                [ast.Constant(str(title)), ast.Constant(int(points) | float(points))],
            ):
                return title, points
            case ast.Call(ast.Attribute(attr="part")):
                raise ValueError(f'{test.name} needs the form @checks.part("the noise", 2)')
    return None


@dataclass
class Assignment:
    """A source, and how it is set. No source can say that its handout gives anything away."""

    script: Path
    notebook: NotebookNode
    questions: list[Question]
    format: int = FORMAT
    left_out: list[str] = field(default_factory=list)  # the names of questions that are not set
    full_checks: bool = False  # whether the handout can run the hidden checks
    guides: bool = False  # whether it has the marking guides

    @property
    def name(self) -> str:
        return self.script.stem

    @property
    def coded(self) -> list[Question]:
        return [question for question in self.questions if not question.written]

    @property
    def data_sets(self) -> list[str]:
        """The names of the loaders that it calls, without ``load_``."""
        code = "\n".join(cell.source for cell in self.notebook.cells if cell.cell_type == "code")
        return sorted(set(re.findall(r"datasets\.load_(\w+)", code)))


def folders() -> list[Path]:
    """Return the folders of the book's own assignments."""
    return sorted(path for path in FOLDER.iterdir() if (path / f"{path.name}.py").is_file())


def published(assignment: Assignment) -> bool:
    """Say whether it is one that the book's page offers, and not a variant kept beside them."""
    page = (ROOT / "book" / "assignments.md").read_text(encoding="utf-8")
    return assignment.script.parent in folders() and f'/{assignment.name}.ipynb"' in page


def read(name: str | Path) -> Assignment:
    """Return an assignment, given the path of its folder or the name of one of the book's."""
    for folder in (Path(name).resolve(), FOLDER / name):
        script = folder / f"{folder.name}.py"
        if script.is_file():
            break
    else:
        raise ValueError(
            f"{name} is neither a folder that holds {script.name} nor one of the book's "
            f"assignments: {', '.join(path.name for path in folders())}"
        )
    notebook = jupytext.read(script, fmt="py:percent")
    notebook.metadata = nbformat.from_dict({"jupytext": _PAIRING, "kernelspec": KERNEL})
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    try:
        version = _format(notebook)
        for cell in notebook.cells if version < 3 else []:
            for old, new in _SINCE_VERSION_2.items() if cell.cell_type == "code" else []:
                cell.source = re.sub(old, new, cell.source)
        questions = _questions(notebook)
        _mark_electives(notebook, questions)
        return Assignment(script, notebook, questions, version)
    except (ValueError, SyntaxError) as error:
        raise ValueError(f"{script}: {error}") from None


def _format(notebook: NotebookNode) -> int:
    cells = [cell for cell in notebook.cells if "checks" in cell.metadata.get("tags", [])]
    named = re.search(r"(?m)^FORMAT = (\d+)", "\n".join(cell.source for cell in cells))
    version = int(named[1]) if named else 1
    if version > FORMAT:
        raise ValueError(f"it has format {version}, and this copy of the book reads up to {FORMAT}")
    return version


def _mark_electives(notebook: NotebookNode, questions: list[Question]) -> None:
    """Read ``ELECTIVES = {30: [5]}``, which says that question 5 needs elective 30."""
    (cell,) = (cell for cell in notebook.cells if tag(cell) == "checks")
    if not (found := re.search(r"(?m)^ELECTIVES\b[^=]*=\s*(\{[^}]*\}|.*)", cell.source)):
        return
    known = [n for n in map(chapters.number, chapters.scripts()) if n > chapters.LESSONS[-1]]
    by_number = dict(enumerate(questions, 1))
    try:
        for elective, numbers in sorted(ast.literal_eval(found[1]).items()):
            for number in numbers:
                by_number[number].electives.append(known[known.index(elective)])
    except (ValueError, SyntaxError, TypeError, KeyError, AttributeError):
        raise ValueError(
            f"ELECTIVES must give each elective ({known[0]} to {known[-1]}) a list of questions "
            f"(1 to {len(questions)}), as in {{30: [5]}}"
        ) from None


def _questions(notebook: NotebookNode) -> list[Question]:
    questions: list[Question] = []
    for cell in notebook.cells:
        role = tag(cell)
        if cell.cell_type == "markdown":
            for number, points in HEADING.findall(cell.source):
                if int(number) != len(questions) + 1:
                    raise ValueError(f"question {number} should be number {len(questions) + 1}")
                questions.append(Question(f"q{number}", int(points)))
        if role is None and re.search(r"(?m)^def test_", cell.source):
            raise ValueError('a cell defines a test_ function but has no tag: "public" or "hidden"')
        if role in _QUESTION_TAGS:
            if not questions or role in questions[-1].cells:
                raise ValueError(
                    f'a "{role}" cell follows no heading like "### Question 1: Title (2 points)"'
                )
            questions[-1].cells[role] = cell
    roles = [tag(cell) for cell in notebook.cells]
    if [role for role in roles if role in ("setup", "checks")] != ["setup", "checks"]:
        raise ValueError('there must be one "setup" cell, and one "checks" cell after it')
    for question in questions:
        _validate(question)
    return questions


def _validate(question: Question) -> None:
    if "solution" not in question.cells:
        raise ValueError(f'{question.name} has no "solution" cell')
    if "hints" in question.cells and question.cells["hints"].cell_type != "markdown":
        raise ValueError(f'the "hints" cell of {question.name} must be a Markdown list')
    if question.written:
        return
    for role in ("public", "hidden"):
        if role not in question.cells or not question.tests(role):
            raise ValueError(f'{question.name} has no "{role}" cell with a test_ function')
    names = [test.name for test in question.tests("hidden")]
    if len(question.parts) > 1 and len(set(names)) < len(names):
        raise ValueError(f"two hidden checks of {question.name} have the same name")
    if f"def {question.function.name}(" not in question.starter:
        raise ValueError(f"the starter of {question.name} doesn't define {question.function.name}")


def write_pair(assignment: Assignment) -> None:
    """Write the script's paired notebook. It never holds outputs."""
    nbformat.write(assignment.notebook, assignment.script.with_suffix(".ipynb"))
