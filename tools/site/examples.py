"""Show each docstring's example as a program that runs as it is copied.

A doctest has prompts, and borrows the names of the module that it stands in. Here the prompts go,
the results are printed and stand as comments, and the imports are written out.
"""

from __future__ import annotations

import ast
import builtins
import doctest
import importlib
import inspect
import itertools
import sys
from types import ModuleType
from typing import Any

from sphinx.application import Sphinx


def rewrite(app: Sphinx, what: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    """Replace each run of doctest lines in a docstring by a block of code."""
    rewritten, earlier = [], []
    for _, group in itertools.groupby(lines, key=lambda line: bool(line.strip())):
        paragraph = list(group)
        if not paragraph[0].lstrip().startswith(">>>"):
            rewritten += paragraph
            continue
        # A later block may use what an earlier one made, so it repeats it.
        earlier += doctest.DocTestParser().get_examples("\n".join(paragraph))
        module = inspect.getmodule(thing.fget if isinstance(thing, property) else thing)
        code = program(earlier, module or sys.modules[name])
        rewritten += [".. code-block:: python", "   :class: example", ""]
        rewritten += [f"   {line}" for line in code.splitlines()]
    lines[:] = rewritten


def program(examples: list[doctest.Example], module: ModuleType) -> str:
    """Return a docstring's examples as a script, with the imports that they need."""
    body = ""
    for example in examples:
        code, result = _printing(example.source.partition("  # doctest:")[0].rstrip(), example.want)
        body += code + "\n" + "".join(f"# {line}\n" for line in result.splitlines())
    tree = ast.parse(body)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    own |= {node.asname or node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    borrowed = {node.id for node in names} & set(vars(module)) - own - set(dir(builtins))
    imports = sorted((_import(name, module) for name in borrowed), key=lambda x: (x[0] == "f", x))
    return "\n".join([*imports, "", body]).lstrip()


def _printing(code: str, result: str) -> tuple[str, str]:
    """Return code that prints the result which a prompt would show, and what it prints."""
    statement = ast.parse(code).body[-1]
    if not result or not isinstance(statement, ast.Expr) or code.startswith("print("):
        return code, result
    value = ast.get_source_segment(code, statement)
    comment = code.removeprefix(value)
    if isinstance(statement.value, ast.Tuple):
        value = f"({value})"
    try:
        return f"print({value}){comment}", str(ast.literal_eval(result))
    except (ValueError, SyntaxError):
        is_table = len(result.splitlines()) > 1 and not result.startswith("array(")
        return f"print({value if is_table else f'repr({value})'}){comment}", result


def _import(name: str, module: ModuleType) -> str:
    thing = vars(module)[name]
    if isinstance(thing, ModuleType):
        return f"import {thing.__name__}" + (f" as {name}" if name != thing.__name__ else "")
    package = ".".join(module.__name__.split(".")[:2])
    for home in ["dputil.budget", package]:
        if getattr(importlib.import_module(home), name, None) is thing:
            return f"from {home} import {name}"
    return f"from {module.__name__} import {name}"
