"""MPI's reduction operators."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays.array import Array, Holder, combined
from ..arrays.memory import Memory
from ..arrays.symbols import Opaque
from ..errors import not_covered
from ..ranks.buffers import Items, folded
from .basics import Unhashable, error
from .specs import from_numpy_dtype, operand


def _extreme(name: str) -> Callable[[Any, Any], Any]:
    def choose(x: Any, y: Any) -> Any:
        if getattr(x, "size", 1) != 1 or getattr(y, "size", 1) != 1:
            raise ValueError(
                "The truth value of an array with more than one element is ambiguous "
                f"(on Python objects MPI.{name.upper()} compares them whole; np.{name}imum goes by elements)"
            )
        if any(isinstance(side, Opaque | Array | Holder) for side in (x, y)):
            return combined(name, x, y)
        return max(x, y) if name == "max" else min(x, y)

    return choose


class Op(Unhashable):
    def __init__(self, name: str, on_objects: Callable[[Any, Any], Any], on_elements: Any = None) -> None:
        self._name = name
        self._on_objects = on_objects
        # The name of a scenario's operator, a ufunc for ordinary numbers, or None.
        self._on_elements = on_elements
        self._function: Callable[[Any, Any, Any], Any] | None = None
        self.is_commutative = True
        self.is_predefined = True

    @classmethod
    def Create(cls, function: Callable[[Any, Any, Any], Any], commute: bool = False) -> "Op":
        op = cls("Op", lambda x, y: function(x, y, None))
        op._function = function
        op.is_commutative, op.is_predefined = bool(commute), False
        return op

    def __call__(self, x: Any, y: Any) -> Any:
        return self._on_objects(x, y)

    def __repr__(self) -> str:
        return f"<mpi4py.MPI.{self._name}>"

    def py2f(self) -> int:
        """Programs use this as a key, since the operator cannot be one."""
        return next((code for code, op in enumerate(OPS.values(), 1) if op is self), len(OPS) + 1)

    handle = property(py2f)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of a predefined operator is that operator."""
        return (
            (_named, (self._name,))
            if self._function is None
            else (Op.Create, (self._function, self.is_commutative))
        )

    def Free(self) -> None:
        if self.is_predefined:
            raise error("ERR_OP")

    def Is_commutative(self) -> bool:
        return self.is_commutative

    def Reduce_local(self, inbuf: Any, inoutbuf: Any) -> None:
        left, right = operand(inbuf, False).whole(), operand(inoutbuf, True).whole()
        if len(left) != len(right):
            raise ValueError(f"mismatch in inbuf count {len(left)} and inoutbuf count {len(right)}")
        if left.dtype != right.dtype:
            raise ValueError("mismatch in inbuf and inoutbuf MPI datatypes")
        right.write(self._fold(left.read(), right.read()))

    def _fold(self, left: Items, right: Items) -> Items:
        if self._function:
            return folded(self._apply_function, left, right)
        if self._on_elements is None:
            raise not_covered(f"MPI.{self._name}")
        return folded(self._on_elements, left, right)

    def _apply_function(self, left: Any, right: Any) -> Any:
        assert self._function
        self._function(Memory(left, "MPI.memory"), Memory(right, "MPI.memory"), from_numpy_dtype(right.dtype))
        return right


OPS = {
    op._name: op
    for op in [
        Op("SUM", operator.add, "sum"),
        Op("PROD", operator.mul, "prod"),
        Op("MIN", _extreme("min"), "min"),
        Op("MAX", _extreme("max"), "max"),
        Op("LAND", lambda x, y: x and y, np.logical_and),
        Op("LOR", lambda x, y: x or y, np.logical_or),
        Op("LXOR", lambda x, y: bool(x) != bool(y), np.logical_xor),
        Op("BAND", operator.and_, np.bitwise_and),
        Op("BOR", operator.or_, np.bitwise_or),
        Op("BXOR", operator.xor, np.bitwise_xor),
        Op("MAXLOC", lambda x, y: min(x, y, key=lambda pair: (-pair[0], pair[1]))),
        Op("MINLOC", min),
        Op("REPLACE", lambda x, y: y),
        Op("NO_OP", lambda x, y: x),
    ]
}
SUM = OPS["SUM"]

CONCAT = Op("CONCAT", lambda x, y: combined("concat", x, y), "concat")
CONCAT.is_commutative = CONCAT.is_predefined = False


def _named(name: str) -> Op:
    return OPS.get(name, CONCAT)


def scenario_op(name: str) -> Op:
    return CONCAT if name == "concat" else SUM if name == "mean" else OPS[name.upper()]
