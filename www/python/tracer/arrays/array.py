"""The array that programs see as `numpy.ndarray`, and conversions to and from it."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..errors import not_covered
from ..stand_ins import StandInType
from . import algebra
from .dtypes import (
    F64,
    I64,
    PYTHON_TYPES,
    DType,
    NDArray,
    data_dtype,
    dtype_of,
    is_numeric,
    rounded_to,
    storage,
    widened,
)
from .symbols import OPAQUE_TYPES, UNWRITTEN, Opaque, Symbol, inputs

MOST_SHOWN = 16
SIMPLE_KEYS = frozenset({slice, int, np.intc, np.intp, np.int64})
UFUNCS: dict[str, np.ufunc] = {"prod": np.multiply, "min": np.minimum, "max": np.maximum}


class Array:
    """`cells` is a real array of ordinary numbers and opaque elements. `dtype` is what it claims to hold.

    NumPy itself does all the indexing, so views alias as they really would. `methods.py` adds the methods.
    """

    __slots__ = ("__weakref__", "cells", "dtype")
    cells: NDArray
    dtype: DType

    def __init__(self, shape: Any, dtype: Any = float, buffer: Any = None, order: Any = "C") -> None:
        """Takes cells and their dtype, or what `np.ndarray` takes."""
        if type(shape) is np.ndarray:
            self.cells = shape
            self.dtype = dtype
        elif buffer is None:
            self.cells = filled(plain(shape, "numpy.ndarray"), UNWRITTEN, order)
            self.dtype = dtype_of(dtype)
        elif type(array := getattr(buffer, "array", buffer)) is Array and array.dtype == dtype_of(dtype):
            shape = plain(shape, "numpy.ndarray")
            self.cells = array.cells.ravel("A")[: np.prod(shape, dtype=np.intp)].reshape(shape, order=order)
            self.dtype = array.dtype
        else:
            raise not_covered("numpy.ndarray(buffer=...)")

    def __init_subclass__(cls) -> None:
        raise not_covered(f"class {cls.__name__}(numpy.ndarray)")

    def __class_getitem__(cls, item: object) -> type:
        return cls

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Any]:
        if not self.cells.ndim:
            raise TypeError("iteration over a 0-d array")
        return map(self.__getitem__, range(len(self.cells)))

    def __getitem__(self, key: Any) -> Any:
        part = self.cells[key if type(key) in SIMPLE_KEYS else plain(key, "[]")]
        if type(part) is np.ndarray:
            return Array(part, self.dtype)
        return part if type(part) is Symbol and part.kind is self.dtype else element(part, self.dtype)

    def __setitem__(self, key: Any, value: Any) -> None:
        if type(value) is Symbol and value.kind is self.dtype and type(key) in SIMPLE_KEYS:
            self.cells[key] = value
            return
        cells = (
            value if type(value) is Array and value.dtype is self.dtype else as_array(value, self.dtype)
        ).cells
        if type(key) is not slice and (key is not ... or not self.cells.ndim):
            key = plain(key, "[]")
            # An array of objects would take a whole array as one element.
            if cells.ndim and type(self.cells[key]) is not np.ndarray:
                # All but the newest NumPy take one element.
                if cells.size != 1:
                    stand_in(self)[key] = np.zeros(cells.shape)
                cells = cells.reshape(())
        self.cells[key] = cells if cells.ndim else cells[()]

    def copy(self, order: Any = "C") -> "Array":
        return Array(self.cells.copy(order), self.dtype)

    def __copy__(self) -> "Array":
        return self.copy("K")

    def __deepcopy__(self, memo: object) -> "Array":
        return self.copy("K")

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.cells.ravel().tolist(), self.cells.shape, self.dtype)

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray:
        return np.asarray(numbers(self, "numpy.asarray"), dtype)

    def __str__(self) -> str:
        return shown(self, " ") if first_opaque(self.cells) is not None else str(numbers(self, "str"))

    def __repr__(self) -> str:
        if first_opaque(self.cells) is None:
            return repr(numbers(self, "repr"))
        return f"array({shown(self, ', ')}, dtype={self.dtype})"


Array.__name__, Array.__module__ = "ndarray", "numpy"


class Holder:
    """Something that has an array inside, as a tensor has."""

    __slots__ = ()
    array: Array

    def holding(self, array: Array) -> "Holder":
        """Another of its kind."""
        raise NotImplementedError


def _unpickled(cells: list[Any], shape: tuple[int, ...], dtype: DType) -> Array:
    return Array(packed(cells, shape), dtype)


def input_array(rank: int, count: int) -> Array:
    """The `data` that `rank` is called with."""
    return Array(packed(inputs(rank, count), (count,)), data_dtype())


def combined(op_name: str, left: Any, right: Any) -> Any:
    """`left ⊕ right` under a scenario's `op`, for arrays, elements and numbers. `mean` and `concat` add."""
    return ufuncs.apply(UFUNCS.get(op_name, np.add), (left, right))


def packed(cells: list[Any], shape: tuple[int, ...]) -> NDArray:
    flat = np.fromiter(cells, object, len(cells))
    return flat if len(shape) == 1 else flat.reshape(shape).copy()


def filled(shape: Any, cell: Any, order: Any = "C") -> NDArray:
    cells = np.empty(shape, object, order)
    cells.fill(cell)
    return cells


def first_opaque(cells: NDArray) -> Opaque | None:
    if OPAQUE_TYPES.isdisjoint(map(type, cells.flat)):
        return None
    found: Opaque = next(cell for cell in cells.flat if type(cell) in OPAQUE_TYPES)
    return found


def element(cell: Any, dtype: DType) -> Any:
    """A cell as the scalar that indexing gives."""
    if type(cell) is Symbol:
        return cell if cell.kind is dtype else cell.typed(dtype)
    return cell if type(cell) in OPAQUE_TYPES else storage(dtype).type(cell)


def python_element(cell: Any, dtype: DType) -> Any:
    """A cell as the scalar that `item` gives."""
    kind = PYTHON_TYPES[dtype.kind]
    if type(cell) is Symbol:
        return cell.typed(kind)
    return cell if type(cell) in OPAQUE_TYPES else kind(cell)


def numbers(array: Array, call: str) -> NDArray:
    """A real copy of `array`, for `call`, which needs its values."""
    if (opaque := first_opaque(array.cells)) is not None:
        raise opaque.refusal(call)
    return array.cells.astype(storage(array.dtype))


def from_numbers(values: NDArray, dtype: DType | None = None) -> Array:
    dtype = widened(values.dtype) if dtype is None else dtype
    return Array(rounded_to(values, dtype).astype(object), dtype)


def cast(array: Array, dtype: DType) -> Array:
    """A copy of `array` with another type."""
    if not is_numeric(dtype):
        raise not_covered(f"astype({dtype})")
    if first_opaque(array.cells) is None:
        return from_numbers(array.cells.astype(storage(array.dtype)), dtype)
    cells = array.cells.ravel().tolist()
    for index, cell in enumerate(cells):
        if type(cell) is Symbol:
            cells[index] = algebra.converted(cell, dtype)
        elif type(cell) not in OPAQUE_TYPES:
            cells[index] = rounded_to(np.array(cell), dtype).item()
    return Array(packed(cells, array.cells.shape), dtype)


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """`value` with `change` applied to all that is in its lists and tuples, at any depth."""
    if isinstance(value, list):
        return [mapped(item, change) for item in value]
    if isinstance(value, deque):
        return mapped(list(value), change)
    if isinstance(value, tuple):
        items = [mapped(item, change) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    if type(value) is np.ndarray and value.dtype == object:
        return mapped(value.tolist(), change)
    return change(value.array if isinstance(value, Holder) else value)


def leaves(value: Any) -> list[Any]:
    found: list[Any] = []
    mapped(value, found.append)
    return found


def is_ours(item: Any) -> bool:
    return type(item) is Array or isinstance(item, Opaque)


def plain(value: Any, call: str) -> Any:
    """`value` with real arrays and types in place of ours."""
    if type(value) in SIMPLE_KEYS or (type(value) is tuple and SIMPLE_KEYS.issuperset(map(type, value))):
        return value

    def change(item: Any) -> Any:
        if type(item) is Array:
            return numbers(item, call)
        if isinstance(item, Opaque):
            raise item.refusal(call)
        return item.real if isinstance(item, StandInType) else item

    return mapped(value, change)


def stand_in(value: Any) -> Any:
    """`value` with ones for all its data, from which NumPy works out shapes, types and errors."""

    def change(item: Any) -> Any:
        if type(item) is Array:
            return np.ones(item.cells.shape, item.dtype)
        if isinstance(item, Opaque):
            kind = item.kind if type(item) is Symbol else data_dtype()
            return kind.type(1) if isinstance(kind, np.dtype) else kind(1)
        return item.real if isinstance(item, StandInType) else item

    return mapped(value, change)


def as_array(value: Any, dtype: DType | None = None) -> Array:
    """`value` itself if it is an array of that type, and else a new array of its elements."""
    if isinstance(value, Holder):
        value = value.array
    if type(value) is Array:
        return (
            value
            if dtype is None or dtype is value.dtype or _is_same(dtype, value.dtype)
            else cast(value, dtype)
        )
    if type(value) is Symbol and isinstance(value.kind, np.dtype):
        return as_array(Array(filled((), value), value.kind), dtype)
    if dtype is None and (type(value) is float or (type(value) is int and abs(value) < 2**63)):
        return Array(filled((), value), F64 if type(value) is float else I64)
    if not isinstance(value, list | tuple | str | bytes | np.ndarray) and hasattr(value, "__getitem__"):
        value = list(value) if hasattr(value, "__len__") else value
    if not any(type(item) is Array or isinstance(item, Opaque) for item in leaves(value)):
        values = np.asarray(value, None if dtype is None else storage(dtype))
        if not is_numeric(values.dtype):
            raise TypeError(f"expected numbers, not {type(value).__name__}")
        return from_numbers(values, dtype)
    model = np.array(stand_in(value))
    if not is_numeric(model.dtype):
        raise TypeError("expected numbers, not other objects among them")
    cells: list[Any] = []
    for item in leaves(value):
        cells += [item] if isinstance(item, Opaque) else as_array(item).cells.ravel().tolist()
    found = widened(model.dtype)
    return cast(Array(packed(cells, model.shape), found), found if dtype is None else dtype)


def _is_same(one: DType, other: DType) -> bool:
    return one == other and one.metadata == other.metadata


def shown(array: Array, separator: str) -> str:
    options: Any = {"formatter": {"all": str}, "threshold": MOST_SHOWN, "max_line_width": sys.maxsize}
    return np.array2string(array.cells, separator=separator, **options)


# These need `Array`, and it is not complete without them.
from . import methods, scalars, ufuncs  # noqa: E402, F401
