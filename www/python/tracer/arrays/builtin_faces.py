"""The builtins and the `math` that programs see. They differ from Python's only on opaque elements."""

import copyreg
import logging
import math
import re
from collections.abc import Callable
from functools import partial, reduce
from types import ModuleType
from typing import Any

import numpy as np

from ..errors import not_covered
from ..stand_ins import StandInType, builtin
from . import algebra
from .array import Array, Holder, as_array, first_opaque, python_element
from .dtypes import I64, DType
from .memory import Memory
from .scalars import operate, scalar_type
from .symbols import Opaque, Symbol
from .ufuncs import Ufunc

CONVERSION = re.compile(
    r"%(?:\((?P<key>[^)]*)\))?[-#0 +]*(?P<sizes>\*?\d*(?:\.\*?\d*)?)[hlL]?(?P<type>.)", re.S
)
SYMBOLIC = re.compile(r"r\d+\[\d+\]")


def _opaque(value: Any) -> Opaque | None:
    """The opaque element that `value` is, or holds alone."""
    array = value.array if isinstance(value, Holder) else value
    if type(array) is Array:
        return first_opaque(array.cells) if array.cells.size == 1 else None
    return value if isinstance(value, Opaque) else None


class FloatType(StandInType):
    def __call__(cls, value: Any = 0.0, /) -> Any:
        if (opaque := _opaque(value)) is not None:
            return python_element(opaque, cls.dtype)
        if isinstance(value, str) and SYMBOLIC.search(value):
            raise not_covered("float(str(...))")
        return float(value)

    def __instancecheck__(cls, value: object) -> bool:
        return issubclass(scalar_type(value), float)


class IntType(StandInType):
    """`int` in a comparison."""

    @property
    def dtype(cls) -> DType:
        return I64

    def __eq__(cls, other: object) -> bool:
        return bool(other == (I64 if isinstance(other, np.dtype) else int))

    # NumPy would find the real one by its hash.
    __hash__ = type.__hash__


def _char(owner: Any) -> Any:
    """`owner.char`. C's `long` has 64 bits where programs really run."""
    return {"q": "l", "Q": "L"}.get(owner.char, owner.char) if isinstance(owner, np.dtype) else owner.char


class MemoryViewType(StandInType):
    def __call__(cls, value: Any) -> Any:
        if type(value) is Array:
            raise not_covered("memoryview")
        return memoryview(value)


def _call_int(function: Callable[[Any], Any], value: Any) -> Any:
    """`int(value)`, where the program may have given that name to another `function`."""
    if function is int and (opaque := _opaque(value)) is not None:
        return algebra.as_int(opaque)
    return function(value)


def _extreme(real: Callable[..., Any], ufunc: np.ufunc, /, *given: Any, **options: Any) -> Any:
    items = tuple(given[0]) if len(given) == 1 else given
    if not given or options.get("key") or all(type(item) is int or _opaque(item) is None for item in items):
        return real(items, **options) if given else real()
    if tensors := [item for item in items if isinstance(item, Holder)]:
        arrays = [as_array(item, tensors[0].array.dtype) for item in items]
        return tensors[0].holding(as_array(reduce(Ufunc(ufunc), arrays)))
    is_array = any(type(item) is Array for item in items)
    return reduce(Ufunc(ufunc) if is_array else partial(operate, ufunc), items)


def _isinstance(value: Any, classes: Any, /) -> bool:
    if type(value) is Memory:
        return issubclass(bytes if value.is_bytes else memoryview, classes)
    return isinstance(value, classes) or (type(value) is Symbol and issubclass(scalar_type(value), classes))


def percent(template: str, values: Any) -> str:
    """`template % values`, where an opaque element shows its text whatever the conversion."""
    given = list(values) if isinstance(values, tuple) else [values]
    position = 0

    def changed(match: re.Match[str]) -> str:
        nonlocal position
        if match["type"] == "%":
            return match[0]
        if match["key"] is not None:
            is_opaque = isinstance(values, dict) and _opaque(values.get(match["key"])) is not None
            return f"%({match['key']})s" if is_opaque else match[0]
        stars = match["sizes"].count("*")
        position += stars + 1
        if (
            match["type"] in "sra"
            or position > len(given)
            or (opaque := _opaque(given[position - 1])) is None
        ):
            return match[0]
        given[position - 1] = opaque
        return "%.0s" * stars + "%s"

    template = CONVERSION.sub(changed, template)
    return template % (tuple(given) if isinstance(values, tuple) else given[0])


class Record(logging.LogRecord):
    def getMessage(self) -> str:
        return percent(str(self.msg), self.args) if self.args else str(self.msg)


def _math_function(name: str, real: Callable[..., Any]) -> Callable[..., Any]:
    def function(*args: Any, **options: Any) -> Any:
        if name == "fsum" and args:
            terms = [FLOAT(term) for term in args[0]]
            return sum(terms) if any(isinstance(term, Opaque) for term in terms) else real(terms)
        opaques = [opaque for arg in args if (opaque := _opaque(arg)) is not None]
        return algebra.unknown(f"math.{name}", opaques) if opaques else real(*args, **options)

    return builtin(name, function)


def _math() -> ModuleType:
    module = ModuleType("math")
    for name, member in vars(math).items():
        # Python already leaves these to the element.
        is_fine = not callable(member) or name in ("floor", "ceil", "trunc", "prod")
        if not name.startswith("_"):
            setattr(module, name, member if is_fine else _math_function(name, member))
    vars(module)["__all__"] = [name for name in vars(math) if not name.startswith("_")]
    return module


FLOAT = FloatType("float", (), {"real": float, "__module__": __name__})
copyreg.pickle(FloatType, lambda _: "FLOAT")
INT = IntType("int", (), {"real": int})
MATH = _math()
BUILTINS: dict[str, Any] = {
    "float": FLOAT,
    "min": builtin("min", partial(_extreme, min, np.minimum)),
    "max": builtin("max", partial(_extreme, max, np.maximum)),
    "isinstance": _isinstance,
    "memoryview": MemoryViewType("memoryview", (), {"real": memoryview}),
    "__call_int__": _call_int,
    "__wide__": lambda value: INT if value is int else value,
    "__char__": _char,
    "__percent__": percent,
}
