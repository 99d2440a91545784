"""A challenge's calling lines, which `www/tools/calling.ts` appends to the student's text."""

import ast
from functools import lru_cache
from traceback import walk_tb
from typing import Any
from warnings import catch_warnings

from ..errors import Stop
from ..ranks.failures import CALLING, SIBLING
from ..words import msg
from .source import Source

HEADING = "\n# --- The challenge's calling lines ---\n"
ENTRIES = ("allreduce", "allreduce_inter")


def _entries(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name in ENTRIES]


def _binds(node: ast.stmt, name: str) -> bool:
    if isinstance(node, ast.ImportFrom):
        return any((alias.asname or alias.name) == name for alias in node.names)
    if isinstance(node, ast.Assign):
        return any(isinstance(target, ast.Name) and target.id == name for target in node.targets)
    return isinstance(node, ast.FunctionDef) and node.name == name


def _is_copy(own: ast.FunctionDef, given: ast.FunctionDef, tree: ast.Module) -> bool:
    """Whether `own` does the job of `given`, and so hides the function that the challenge means to call."""
    if ast.dump(own) == ast.dump(given):
        return True
    earlier = [node for node in tree.body if node.lineno < own.lineno and _binds(node, given.name)]
    parameters = [
        [each.arg for each in node.args.args] if isinstance(node, ast.FunctionDef) else None
        for node in [given, own, *earlier[-1:]]
    ]
    return own.name == given.name and bool(earlier) and parameters[0] == parameters[1] != parameters[2]


@lru_cache(maxsize=4)
def split(text: str) -> tuple[str, str]:
    """The student's text without its own copy of the calling lines, and those lines if there are any."""
    own, found, calling = text.rpartition(HEADING)
    if not found:
        return text, ""
    try:
        with catch_warnings(action="ignore"):
            tree, given = ast.parse(own), _entries(ast.parse(calling))
        copies = [node for node in _entries(tree) if any(_is_copy(node, each, tree) for each in given)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # Compiling them says what is wrong.
        return own, calling
    lines = own.split("\n")
    for node in copies:
        first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        for at in range(first - 1, node.end_lineno or 0):
            lines[at] = ""
    return "\n".join(lines), calling


def entries_of(calling: Source, scope: dict[str, Any]) -> dict[str, Any]:
    """Runs the lines in the student's module, whose `allreduce` keeps its name, since it may call itself."""
    own = {name: scope[name] for name in ENTRIES if name in scope}
    exec(calling.code, scope)
    entries = {name: scope.pop(name) for name in ENTRIES if scope.get(name) is not own.get(name)}
    scope.update(own)
    return entries


def lack_of(error: NameError, calling: str) -> Stop | None:
    """What the student has yet to define, if it is the calling lines that miss a name."""
    *_, (frame, _) = walk_tb(error.__traceback__)
    if frame.f_code.co_filename != SIBLING + CALLING or not error.name:
        return None
    for node in ast.walk(ast.parse(calling)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == error.name:
            call = " ".join((ast.get_source_segment(calling, node) or "").split())
            return Stop("text", msg("define {0}, which the challenge calls as {1}", error.name, call), 0)
    return Stop("text", msg("define {0}, which the challenge's calling lines use", error.name), 0)
