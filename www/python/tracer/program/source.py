"""Compiles the program and its siblings, once for all ranks and traces."""

import ast
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType
from warnings import catch_warnings

from ..errors import PROGRAM, Stop
from ..ranks.failures import SIBLING, placed
from ..ranks.state import Haste
from ..words import Msg, msg
from .adapter import Adapter

# The builtin that names what must get past the program's handlers.
UNWINDING = "__unwinding__"


@dataclass(frozen=True, slots=True)
class Source:
    code: CodeType
    # The top-level names of the modules that it imports anywhere, and of those that it can do without.
    imports: frozenset[str]
    optional: frozenset[str]
    # How hasty its traces can be, by whether the ranks divide the count.
    haste: dict[bool, Haste] = field(default_factory=dict)


def _imported(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {node.module.partition(".")[0]} if node.module else {alias.name for alias in node.names}
    return names


def _compiled(text: str, file: str) -> Source:
    tree = ast.parse(text.removeprefix("\ufeff"), file)
    tree = Adapter().visit(tree)
    optional = set()
    for node in [node for node in ast.walk(tree) if isinstance(node, ast.Try) and node.handlers]:
        optional |= _imported(ast.Module(node.body, []))
        # Else a bare `except:` in a loop would keep a blocked rank going for ever.
        passing = ast.ExceptHandler(ast.Name(UNWINDING, ast.Load()), None, [ast.Raise()])
        node.handlers.insert(0, ast.fix_missing_locations(ast.copy_location(passing, node.handlers[0])))
    return Source(
        compile(tree, file, "exec", dont_inherit=True), frozenset(_imported(tree)), frozenset(optional)
    )


@lru_cache(maxsize=64)
def _attempt(text: str, file: str) -> Source | tuple[Msg, int]:
    try:
        with catch_warnings(action="ignore"):
            return _compiled(text, file)
    except SyntaxError as error:
        return msg("the program has a syntax error: {0}", error.msg), error.lineno or 0
    except ValueError as error:
        return msg("the program has a syntax error: {0}", error), 0
    except (RecursionError, MemoryError):
        return msg("the program's text nests too deeply"), 0


def program_source(text: str) -> Source:
    source = _attempt(text, PROGRAM)
    if isinstance(source, tuple):
        raise Stop("text", *source)
    return source


def sibling_source(path: str, text: str) -> Source:
    source = _attempt(text, SIBLING + path)
    if isinstance(source, tuple):
        raise Stop("text", placed(source[0], path, source[1]))
    return source


def sibling_imports(path: str, text: str) -> frozenset[str]:
    source = _attempt(text, SIBLING + path)
    return frozenset() if isinstance(source, tuple) else source.imports
