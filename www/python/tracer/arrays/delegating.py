"""The ways to have real NumPy do a call: on the cells, or on real copies of ordinary numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..errors import not_covered
from . import ufuncs
from .array import (
    Array,
    as_array,
    element,
    first_opaque,
    from_numbers,
    is_ours,
    leaves,
    mapped,
    numbers,
    plain,
)
from .dtypes import I64, NDArray, dtype_of, is_numeric, widened
from .symbols import Opaque

Function = Callable[..., Any]


def opaque_in(value: Any) -> Opaque | None:
    for item in leaves(value):
        found = first_opaque(item.cells) if type(item) is Array else item
        if isinstance(found, Opaque):
            return found
    return None


def positions(value: Any, name: str) -> Any:
    """Indices, lengths and axes as this machine's NumPy wants them."""
    return mapped(
        plain(value, name), lambda x: x.astype(np.intp) if type(x) is np.ndarray and x.dtype == I64 else x
    )


def moved(name: str, real: Function, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    array = as_array(args[0])
    if "atleast" in name and len(args) > 1:
        return tuple(moved(name, real, (arg,), {}) for arg in args)
    result = real(
        array.cells, *positions(args[1:], name), **{k: positions(v, name) for k, v in options.items()}
    )
    if isinstance(result, list | tuple):
        return type(result)(Array(part, array.dtype) for part in result)
    return Array(result, array.dtype) if type(result) is np.ndarray else element(result, array.dtype)


def joined(real: Function, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    if len(args) > 2:
        return ufuncs.delivered(joined(real, args[:2], options), args[2])
    parts = [as_array(part) for part in args[0]]
    dtype = options.pop("dtype", None)
    if dtype is None:
        dtype = np.result_type(*{part.dtype for part in parts})
    options.pop("casting", None)
    return Array(real([as_array(part, dtype).cells for part in parts], *args[1:], **options), dtype)


def ordinary(name: str, real: Function, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Runs real NumPy on real copies, and copies back what it changed in them."""
    copies: list[tuple[Array, NDArray, bytes]] = []

    def copied(item: Any) -> Any:
        if type(item) is not Array:
            is_type = item is int or (isinstance(item, str) and item in ("int32", "i4", "<i4"))
            return dtype_of(item) if is_type else plain(item, name)
        values = numbers(item, name)
        if name == "numpy.bincount":
            values = positions(values, name)
        copies.append((item, values, values.tobytes()))
        return values

    def converted(value: Any) -> Any:
        # A list is passed as it is if it can be, since `shuffle` changes it.
        is_plain = isinstance(value, list) and ("shuffle" in name or not any(map(is_ours, leaves(value))))
        return value if is_plain else mapped(value, copied)

    real_args = [converted(arg) for arg in args]
    real_options = {key: converted(value) for key, value in options.items()}
    result = real(*real_args, **real_options)
    for array, values, before in copies:
        if values.tobytes() != before:
            array.cells[...] = values.astype(object)

    def wrapped(item: Any) -> Any:
        if isinstance(item, np.generic) and is_numeric(item.dtype):
            return item.astype(widened(item.dtype))
        if not isinstance(item, np.ndarray) or not is_numeric(item.dtype):
            return item
        for array, values, _ in copies:
            if item is values:
                return array
            if np.may_share_memory(item, values):
                raise not_covered(name)
        if type(item) is not np.ndarray or (name == "numpy.frombuffer" and item.flags.writeable):
            raise not_covered(name)
        return from_numbers(item)

    return mapped(result, wrapped) if isinstance(result, list | tuple) else wrapped(result)
