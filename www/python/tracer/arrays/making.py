"""NumPy's functions that make an array."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .array import (
    Array,
    as_array,
    filled,
    is_ours,
    leaves,
    packed,
    plain,
    python_element,
    stand_in,
)
from .dtypes import F64, dtype_of, is_numeric
from .symbols import UNWRITTEN

Function = Callable[..., Any]


def _array(
    object: Any, dtype: Any = None, *, copy: Any = True, order: Any = "K", ndmin: int = 0, **_: Any
) -> Any:
    dtype = None if dtype is None else dtype_of(dtype)
    if type(object) is not Array:
        if not any(map(is_ours, leaves(object))):
            values = np.array(object, dtype, ndmin=ndmin)
            if not is_numeric(values.dtype):
                return values
        elif dtype is not None and dtype.kind == "O" and np.array(stand_in(object), dtype).ndim == 1:
            return packed(list(object), (len(object),))
    array = as_array(object, None if dtype is None or dtype.kind == "O" else dtype)
    cells = np.array(array.cells, order=order, ndmin=ndmin) if copy else np.asarray(array.cells, order=order)
    if cells.ndim < ndmin:
        cells = cells[(None,) * (ndmin - cells.ndim)]
    return array if cells is array.cells else Array(cells, array.dtype)


def _asarray(a: Any, dtype: Any = None, order: Any = None, *, copy: Any = None, **_: Any) -> Any:
    return _array(a, dtype, copy=copy, order=order or "K")


def full(shape: Any, fill_value: Any, dtype: Any = None, order: Any = "C", **_: Any) -> Any:
    shape, dtype = plain(shape, "numpy.full"), None if dtype is None else dtype_of(dtype)
    if dtype is not None and not is_numeric(dtype):
        return np.empty(shape, dtype) if fill_value is UNWRITTEN else np.full(shape, fill_value, dtype)
    if dtype is not None and (fill_value is UNWRITTEN or (type(fill_value) is int and fill_value in (0, 1))):
        return Array(filled(shape, python_element(fill_value, dtype), order), dtype)
    value = as_array(fill_value)
    value = as_array(value, dtype)
    cells = np.empty(shape, object, order)
    cells[...] = value.cells
    return Array(cells, value.dtype)


def _new(value: Any, shape: Any, dtype: Any = None, order: Any = "C", **_: Any) -> Any:
    return full(shape, value, F64 if dtype is None else dtype, order)


def _full_like(
    a: Any, fill_value: Any, dtype: Any = None, order: Any = "K", subok: Any = True, shape: Any = None
) -> Any:
    like = as_array(a)
    is_fortran = order == "F" or (order != "C" and like.cells.flags.fnc)
    shape = like.cells.shape if shape is None else shape
    return full(shape, fill_value, like.dtype if dtype is None else dtype, "F" if is_fortran else "C")


def _like(value: Any, a: Any, *args: Any, **options: Any) -> Any:
    if type(a) is Array and a.cells.ndim == 1 and not args and not options:
        return Array(filled(a.cells.shape, python_element(value, a.dtype)), a.dtype)
    return _full_like(a, value, *args, **options)


def _fromiter(iter: Any, dtype: Any, count: int = -1) -> Array:
    return as_array(np.fromiter(iter, object, count).tolist(), dtype_of(dtype))


MAKERS: dict[str, Function] = {
    "array": _array,
    "asarray": _asarray,
    "asanyarray": _asarray,
    "ascontiguousarray": partial(_array, copy=False, order="C", ndmin=1),
    "asfortranarray": partial(_array, copy=False, order="F", ndmin=1),
    "full": full,
    "full_like": _full_like,
    **{name: partial(_new, value) for name, value in (("empty", UNWRITTEN), ("zeros", 0), ("ones", 1))},
    **{
        f"{name}_like": partial(_like, value)
        for name, value in (("empty", UNWRITTEN), ("zeros", 0), ("ones", 1))
    },
    "fromiter": _fromiter,
}
