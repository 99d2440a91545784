"""Makes a single opaque element behave as a number does."""

import dis
import numbers
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from . import algebra, ufuncs
from .algebra import BINARY, COMPARISONS, UNARY
from .array import as_array, python_element
from .symbols import Opaque, Symbol

SCALARS = (Opaque, int, float, complex, np.number, np.bool_)

BINARY_OP = dis.opmap["BINARY_OP"]
# The arguments of BINARY_OP for `%` and `%=`.
REMAINDERS = (6, 19)


def operate(ufunc: np.ufunc, *operands: Any) -> Any:
    """`ufunc` on scalars, as Python's operators apply it."""
    first, last = operands[0], operands[-1]
    if (
        type(first) is type(last) is Symbol
        and first.kind is last.kind
        and ufunc.__name__ in algebra.COMBINING
    ):
        return algebra.combine(algebra.COMBINING[ufunc.__name__], [first], [last])[0]
    result = ufuncs.apply(ufunc, operands)
    if any(
        isinstance(x, np.generic) or (type(x) is Symbol and isinstance(x.kind, np.dtype)) for x in operands
    ):
        return result
    return result.item()


def _binary(ufunc: np.ufunc, is_reflected: bool) -> Callable[[Any, Any], Any]:
    op = None if is_reflected else algebra.COMBINING.get(ufunc.__name__)

    def method(self: Any, other: Any) -> Any:
        if op and type(self) is type(other) is Symbol and self.kind is other.kind:
            return algebra.combine(op, [self], [other])[0]
        if not isinstance(other, SCALARS):
            return NotImplemented
        return operate(ufunc, other, self) if is_reflected else operate(ufunc, self, other)

    return method


def _unary(ufunc: np.ufunc) -> Callable[[Any], Any]:
    return lambda self: operate(ufunc, self)


def _is_formatting() -> bool:
    """Whether a number is wanted only for `text % values`. Our own `%` never converts its operands."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and str(frame.f_globals.get("__package__")).startswith("tracer"):
        frame = frame.f_back
    if frame is None:
        return False
    operation, argument = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return operation == BINARY_OP and argument in REMAINDERS


def _conversion(call: str, placeholder: float | None = None) -> Callable[[Opaque], Any]:
    def method(self: Opaque) -> Any:
        if placeholder is not None and _is_formatting():
            return placeholder
        raise self.refusal(call)

    return method


def _round(self: Opaque, digits: int | None = None) -> Any:
    return operate(np.rint, self) if digits is None else algebra.unknown("round", [self])


def _other(self: Opaque, name: str) -> Any:
    kind = self.kind if type(self) is Symbol else None
    real = kind if isinstance(kind, type) else np.float64
    if name.startswith("_") or not hasattr(real, name):
        raise AttributeError(f"'{real.__name__}' object has no attribute '{name}'")
    if not hasattr(np.ndarray, name):
        raise self.refusal(name)
    if name in ("astype", "copy"):
        return lambda *args: getattr(as_array(self), name)(*args)[()]
    return getattr(as_array(self), name)


def scalar_type(value: Any) -> type:
    """The class that `value` would really have."""
    if type(value) is not Symbol:
        return type(value)
    found: type = value.kind if isinstance(value.kind, type) else value.kind.type
    return found


MEMBERS: dict[str, Any] = {
    **{f"__{name}__": _binary(ufunc, False) for name, ufunc in (BINARY | COMPARISONS).items()},
    **{f"__r{name}__": _binary(ufunc, True) for name, ufunc in BINARY.items()},
    **{f"__{name}__": _unary(ufunc) for name, ufunc in UNARY.items()},
    **{f"__{name}__": _unary(getattr(np, name)) for name in ("floor", "ceil", "trunc")},
    "__round__": _round,
    "__divmod__": lambda self, other: (self // other, self % other),
    "__bool__": _conversion("bool"),
    "__hash__": _conversion("hash"),
    "__complex__": _conversion("complex"),
    "__index__": _conversion("int", 0),
    "__int__": _conversion("int", 0),
    "__float__": _conversion("float", float("nan")),
    "__getattr__": _other,
    "item": lambda self: python_element(self, np.dtype(self.kind)) if type(self) is Symbol else self,
}
for _name, _member in MEMBERS.items():
    setattr(Opaque, _name, _member)
numbers.Real.register(Opaque)
