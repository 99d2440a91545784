"""Gives `Array` the operators, attributes and methods of `numpy.ndarray`."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ..errors import not_covered
from . import ufuncs
from .algebra import BINARY, COMPARISONS, UNARY
from .array import (
    Array,
    Holder,
    as_array,
    cast,
    element,
    filled,
    first_opaque,
    numbers,
    packed,
    plain,
    python_element,
    stand_in,
)
from .dtypes import dtype_of
from .symbols import Opaque

OPERANDS = (Array, Opaque, int, float, complex, list, tuple, range, np.generic, np.ndarray)
# These give away the memory, which holds no real numbers.
RAW = frozenset({"ctypes", "getfield", "setfield", "byteswap", "dump", "dumps", "tofile", "imag"})
# The flag of the buffer protocol.
WRITABLE = 1


class Flat:
    """`array.flat`."""

    def __init__(self, array: Array) -> None:
        self._array = array

    def __len__(self) -> int:
        return self._array.cells.size

    def __iter__(self) -> Iterator[Any]:
        return (element(cell, self._array.dtype) for cell in self._array.cells.flat)

    def __getitem__(self, key: Any) -> Any:
        part = self._array.cells.flat[plain(key, "flat")]
        return (Array if type(part) is np.ndarray else element)(part, self._array.dtype)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._array.cells.flat[plain(key, "flat")] = as_array(value, self._array.dtype).cells[()]


def _astype(
    self: Array, dtype: Any, order: Any = "K", casting: Any = "unsafe", *, copy: bool = True
) -> Array:
    dtype = dtype_of(dtype)
    if dtype == self.dtype:
        return self.copy(order) if copy else self
    np.empty(0, self.dtype).astype(dtype, casting=casting)
    return cast(self, dtype)


def _view(self: Array, dtype: Any = None) -> Array:
    if dtype is not None and dtype is not Array and dtype_of(dtype) != self.dtype:
        raise not_covered(f"ndarray.view({dtype_of(dtype)})")
    return Array(self.cells.view(), self.dtype)


def _tolist(self: Array) -> Any:
    return packed([python_element(cell, self.dtype) for cell in self.cells.flat], self.cells.shape).tolist()


def _resize(self: Array, *shape: Any, refcheck: bool = True) -> None:
    cells = filled(plain(shape[0] if len(shape) == 1 else shape, "ndarray.resize"), 0)
    if cells.size == self.cells.size:
        self.cells = self.cells.reshape(cells.shape)
        return
    if not self.cells.flags.owndata:
        raise ValueError("cannot resize this array: it does not own its data")
    kept = min(cells.size, self.cells.size)
    cells.reshape(-1)[:kept] = self.cells.ravel()[:kept]
    self.cells = cells


def _set_shape(self: Array, shape: Any) -> None:
    cells = self.cells.reshape(plain(shape, "ndarray.shape"))
    if cells.size and not np.may_share_memory(cells, self.cells):
        raise AttributeError("Incompatible shape for in-place modification. Use .reshape() to make a copy.")
    self.cells = cells


def _other(self: Array, name: str) -> Any:
    # These are built on the finished class.
    from . import functions
    from .memory import Memory, bytes_of

    if name.startswith("_") or not hasattr(np.ndarray, name):
        raise AttributeError(f"'numpy.ndarray' object has no attribute '{name}'")
    if name == "data":
        return Memory(self, "ndarray.data")
    if name == "tobytes" and first_opaque(self.cells) is not None:
        return partial(bytes_of, self)
    real = getattr(np.ndarray, name)
    if name in RAW or not callable(real):
        raise not_covered(f"ndarray.{name}")
    return lambda *args, **options: functions.call(f"ndarray.{name}", real, (self, *args), options)


def _conversion(convert: Callable[[Any], Any]) -> Callable[[Array], Any]:
    def method(self: Array) -> Any:
        # All but the newest NumPy take a buffer of one element for a number, and programs rely on it.
        if self.cells.size != 1 or convert is operator.index:
            convert(stand_in(self))
        return convert(element(self.cells.flat[0], self.dtype)) if self.cells.size else False

    return method


def _buffer(self: Array, flags: int) -> memoryview:
    if flags & WRITABLE:
        raise not_covered("memoryview")
    return numbers(self, "bytes").data.toreadonly()


def _from_real_ufunc(self: Array, ufunc: np.ufunc, method: str, *given: Any, **options: Any) -> Any:
    return getattr(ufuncs.Ufunc(ufunc), method)(*given, **options)


def _operators(name: str, ufunc: np.ufunc) -> dict[str, Callable[..., Any]]:
    def forward(self: Array, other: Any) -> Any:
        return ufuncs.apply(ufunc, (self, other)) if isinstance(other, OPERANDS) else NotImplemented

    def reflected(self: Array, other: Any) -> Any:
        return ufuncs.apply(ufunc, (other, self)) if isinstance(other, OPERANDS) else NotImplemented

    def in_place(self: Array, other: Any) -> Any:
        return (
            ufuncs.apply(ufunc, (self, other), self)
            if isinstance(other, (*OPERANDS, Holder))
            else NotImplemented
        )

    if name in COMPARISONS:
        return {f"__{name}__": forward}
    return {f"__{name}__": forward, f"__r{name}__": reflected, f"__i{name}__": in_place}


def _unary(ufunc: np.ufunc) -> Callable[[Array], Any]:
    return lambda self: ufuncs.apply(ufunc, (self,))


MEMBERS: dict[str, Any] = {
    "shape": property(lambda self: self.cells.shape, _set_shape),
    "size": property(lambda self: self.cells.size),
    "ndim": property(lambda self: self.cells.ndim),
    "flags": property(lambda self: self.cells.flags),
    "itemsize": property(lambda self: self.dtype.itemsize),
    "nbytes": property(lambda self: self.cells.size * self.dtype.itemsize),
    "strides": property(
        lambda self: tuple(s // self.cells.itemsize * self.itemsize for s in self.cells.strides)
    ),
    "base": property(lambda self: None if self.cells.base is None else Array(self.cells.base, self.dtype)),
    "T": property(lambda self: Array(self.cells.T, self.dtype)),
    "real": property(lambda self: self),
    "device": "cpu",
    "flat": property(Flat, lambda self, value: Flat(self).__setitem__(slice(None), value)),
    "astype": _astype,
    "view": _view,
    "tolist": _tolist,
    "resize": _resize,
    "item": lambda self, *index: python_element(self.cells.item(*index), self.dtype),
    "fill": lambda self, value: self.__setitem__(..., value),
    "setflags": lambda self, *args, **options: self.cells.setflags(*args, **options),
    "__getattr__": _other,
    "__array_ufunc__": _from_real_ufunc,
    "__buffer__": _buffer,
    "__hash__": None,
    "__contains__": lambda self, value: bool(as_array(self == value).any()),  # type: ignore[attr-defined]
    "__format__": lambda self, spec: format(self[()] if not self.cells.ndim else str(self), spec),
    "__divmod__": lambda self, other: (self // other, self % other),
    "__rdivmod__": lambda self, other: (other // self, other % self),
    "__bool__": _conversion(bool),
    "__int__": _conversion(int),
    "__float__": _conversion(float),
    "__index__": _conversion(operator.index),
    **{f"__{name}__": _unary(ufunc) for name, ufunc in UNARY.items()},
}
for _name, _ufunc in {**BINARY, **COMPARISONS, "matmul": np.matmul}.items():
    MEMBERS.update(_operators(_name, _ufunc))
for _name, _member in MEMBERS.items():
    setattr(Array, _name, _member)
