"""Calls any function or method of NumPy on our arrays."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from . import ufuncs
from .array import (
    Array,
    as_array,
    cast,
    element,
    filled,
    first_opaque,
    from_numbers,
    leaves,
    mapped,
    numbers,
    packed,
    plain,
    stand_in,
    widened,
)
from .dtypes import F64, I32, I64, IS_NARROW, NDArray, dtype_of, is_numeric
from .errors import not_covered
from .symbols import UNWRITTEN, Opaque

Function = Callable[..., Any]

# These only move the elements of their first argument, so they run on its cells and their views stay views.
MOVING = frozenset(
    [
        "reshape",
        "ravel",
        "flatten",
        "transpose",
        "permute_dims",
        "matrix_transpose",
        "swapaxes",
        "moveaxis",
        "rollaxis",
        "squeeze",
        "expand_dims",
        "flip",
        "fliplr",
        "flipud",
        "roll",
        "rot90",
        "tile",
        "repeat",
        "take",
        "take_along_axis",
        "delete",
        "resize",
        "split",
        "array_split",
        "hsplit",
        "vsplit",
        "dsplit",
        "unstack",
        "broadcast_to",
        "diagonal",
        "diag",
        "tril",
        "triu",
        "copy",
        "atleast_1d",
        "atleast_2d",
        "atleast_3d",
        "real",
        "sliding_window_view",
    ]
)
JOINING = frozenset(
    ["concatenate", "concat", "stack", "hstack", "vstack", "dstack", "column_stack", "row_stack"]
)
# These look at shapes and types alone.
DESCRIBING = frozenset(
    [
        "shape",
        "size",
        "ndim",
        "result_type",
        "can_cast",
        "isscalar",
        "iscomplexobj",
        "isrealobj",
        "iterable",
        "common_type",
    ]
)
# The shape of what these give does not depend on the values, so it can at least be printed.
SUMMARISING = frozenset(
    [
        "norm",
        "vector_norm",
        "std",
        "var",
        "median",
        "percentile",
        "quantile",
        "ptp",
        "average",
        "allclose",
        "isclose",
        "array_equal",
        "array_equiv",
        "all",
        "any",
        "dot",
        "vdot",
        "inner",
        "outer",
        "tensordot",
        "einsum",
        "trace",
        "round",
        "around",
        "clip",
        "where",
        "diff",
        "count_nonzero",
        "nansum",
        "nanmean",
        "nanmin",
        "nanmax",
        "nan_to_num",
        "argmax",
        "argmin",
        "argsort",
    ]
)
FIRST_NAMES = ("a", "ary", "array", "arr", "m", "A", "x", "arrays", "tup")
SHOWING: dict[str, Function] = {"array2string": str, "array_str": str, "array_repr": repr}


def call(name: str, real: Function, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Calls `real`, whose dotted name is `name`."""
    short = name.rpartition(".")[2]
    if not args and (first := next((key for key in FIRST_NAMES if key in options), None)):
        args = (options.pop(first),)
    if options.get("dtype") is not None:
        options["dtype"] = dtype_of(options["dtype"])
    elif short == "randint" and len(args) < 4:
        options["dtype"] = I64
    if short in OWN and name.count(".") == 1:
        return OWN[short](*args, **options)
    if (out := options.pop("out", None)) is not None:
        return ufuncs.delivered(as_array(call(name, real, args, options)), out)
    if short in MOVING and args and (type(args[0]) is Array or any(map(_is_ours, leaves(args)))):
        return _moved(name, real, args, options)
    if short in JOINING and args and (type(args[0]) is Array or any(map(_is_ours, leaves(args[0])))):
        return _joined(real, args, options)
    if short in DESCRIBING:
        return real(*stand_in(args), **options)
    given = [args, list(options.values())]
    if (opaque := _opaque_in(given)) is None:
        return _ordinary(name, real, args, options)
    if short in SHOWING:
        return SHOWING[short](args[0])
    if short not in SUMMARISING:
        raise opaque.refusal(name)
    with np.errstate(all="ignore"):
        model = real(*stand_in(args), **{key: stand_in(value) for key, value in options.items()})
    return ufuncs.scalar_or(
        ufuncs.unknown_like(name, model, [as_array(x) for x in leaves(given) if _is_ours(x)])
    )


def _is_ours(item: Any) -> bool:
    return type(item) is Array or isinstance(item, Opaque)


def _opaque_in(value: Any) -> Opaque | None:
    for item in leaves(value):
        found = first_opaque(item.cells) if type(item) is Array else item
        if isinstance(found, Opaque):
            return found
    return None


def _positions(value: Any, name: str) -> Any:
    """Indices, lengths and axes as this machine's NumPy wants them."""
    return mapped(
        plain(value, name), lambda x: x.astype(np.intp) if type(x) is np.ndarray and x.dtype == I64 else x
    )


def _moved(name: str, real: Function, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    array = as_array(args[0])
    if "atleast" in name and len(args) > 1:
        return tuple(_moved(name, real, (arg,), {}) for arg in args)
    result = real(
        array.cells, *_positions(args[1:], name), **{k: _positions(v, name) for k, v in options.items()}
    )
    if isinstance(result, list | tuple):
        return type(result)(Array(part, array.dtype) for part in result)
    return Array(result, array.dtype) if type(result) is np.ndarray else element(result, array.dtype)


def _joined(real: Function, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    if len(args) > 2:
        return ufuncs.delivered(_joined(real, args[:2], options), args[2])
    parts = [as_array(part) for part in args[0]]
    dtype = options.pop("dtype", None)
    if dtype is None:
        dtype = np.result_type(*{part.dtype for part in parts})
    options.pop("casting", None)
    return Array(real([as_array(part, dtype).cells for part in parts], *args[1:], **options), dtype)


def _ordinary(name: str, real: Function, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Runs real NumPy on real copies, and copies back what it changed in them."""
    copies: list[tuple[Array, NDArray, bytes]] = []

    def copied(item: Any) -> Any:
        if type(item) is not Array:
            return I64 if item is int else plain(item, name)
        values = numbers(item, name)
        if name == "numpy.bincount":
            values = _positions(values, name)
        copies.append((item, values, values.tobytes()))
        return values

    def converted(value: Any) -> Any:
        # A list is passed as it is if it can be, since `shuffle` changes it.
        is_plain = isinstance(value, list) and ("shuffle" in name or not any(map(_is_ours, leaves(value))))
        return value if is_plain else mapped(value, copied)

    real_args = [converted(arg) for arg in args]
    real_options = {key: converted(value) for key, value in options.items()}
    result = real(*real_args, **real_options)
    for array, values, before in copies:
        if values.tobytes() != before:
            array.cells[...] = values.astype(object)
    given = [args, list(options.values())]
    if IS_NARROW:
        given.append(
            [I32 for item in leaves(given) if isinstance(item, str) and item in ("i", "i4", "int32")]
        )

    def wrapped(item: Any) -> Any:
        if isinstance(item, np.generic) and is_numeric(item.dtype):
            return item.astype(widened(item.dtype, given))
        if not isinstance(item, np.ndarray) or not is_numeric(item.dtype):
            return item
        for array, values, _ in copies:
            if item is values:
                return array
            if np.may_share_memory(item, values):
                raise not_covered(name)
        if type(item) is not np.ndarray or (name == "numpy.frombuffer" and item.flags.writeable):
            raise not_covered(name)
        return from_numbers(item, widened(item.dtype, given))

    return mapped(result, wrapped) if isinstance(result, list | tuple) else wrapped(result)


def _array(
    object: Any, dtype: Any = None, *, copy: Any = True, order: Any = "K", ndmin: int = 0, **_: Any
) -> Any:
    dtype = None if dtype is None else dtype_of(dtype)
    if type(object) is not Array:
        if not any(map(_is_ours, leaves(object))):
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


def _full(shape: Any, fill_value: Any, dtype: Any = None, order: Any = "C", **_: Any) -> Any:
    shape, dtype = plain(shape, "numpy.full"), None if dtype is None else dtype_of(dtype)
    if dtype is not None and not is_numeric(dtype):
        return np.empty(shape, dtype) if fill_value is UNWRITTEN else np.full(shape, fill_value, dtype)
    if fill_value is UNWRITTEN and dtype is not None:
        return Array(filled(shape, UNWRITTEN, order), dtype)
    value = as_array(fill_value)
    value = as_array(value, dtype)
    cells = np.empty(shape, object, order)
    cells[...] = value.cells
    return Array(cells, value.dtype)


def _new(value: Any, shape: Any, dtype: Any = None, order: Any = "C", **_: Any) -> Any:
    return _full(shape, value, F64 if dtype is None else dtype, order)


def _full_like(
    a: Any, fill_value: Any, dtype: Any = None, order: Any = "K", subok: Any = True, shape: Any = None
) -> Any:
    like = as_array(a)
    is_fortran = order == "F" or (order != "C" and like.cells.flags.fnc)
    shape = like.cells.shape if shape is None else shape
    return _full(shape, fill_value, like.dtype if dtype is None else dtype, "F" if is_fortran else "C")


def _like(value: Any, a: Any, *args: Any, **options: Any) -> Any:
    return _full_like(a, value, *args, **options)


def _copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    if type(dst) is not Array:
        raise TypeError(f"copyto() argument 1 must be a numpy.ndarray, not {type(dst).__name__}")
    if type(src) is not Array or src.dtype is not dst.dtype:
        np.copyto(stand_in(dst), stand_in(src), casting)
    np.copyto(dst.cells, as_array(src, dst.dtype).cells, where=plain(where, "numpy.copyto"))


def _append(arr: Any, values: Any, axis: Any = None) -> Any:
    return _joined(np.concatenate, ([arr, values],), {"axis": axis})


def _insert(arr: Any, obj: Any, values: Any, axis: Any = None) -> Array:
    array = as_array(arr)
    return Array(
        np.insert(array.cells, _positions(obj, "numpy.insert"), as_array(values, array.dtype).cells, axis),
        array.dtype,
    )


def _put(a: Array, ind: Any, v: Any, mode: Any = "raise") -> None:
    a.cells.put(_positions(ind, "numpy.put"), as_array(v, a.dtype).cells, mode)


def _pad(array: Any, pad_width: Any, mode: Any = "constant", **options: Any) -> Any:
    if mode not in ("constant", "empty", "edge", "wrap", "reflect", "symmetric") or "reflect_type" in options:
        return _ordinary("numpy.pad", np.pad, (array, pad_width, mode), options)
    array = as_array(array)
    if mode in ("constant", "empty"):
        value = options.get("constant_values", 0 if mode == "constant" else UNWRITTEN)
        mode, options["constant_values"] = "constant", as_array(value, array.dtype).cells
    return Array(np.pad(array.cells, _positions(pad_width, "numpy.pad"), mode, **options), array.dtype)


def _where(condition: Any, *choices: Any) -> Any:
    if not choices:
        return _ordinary("numpy.where", np.where, (condition,), {})
    model = np.where(*stand_in((condition, *choices)))
    if _opaque_in(condition) is not None:
        return ufuncs.unknown_like("numpy.where", model, [as_array(condition)])
    dtype = widened(model.dtype, choices)
    return Array(
        np.where(plain(condition, "numpy.where"), *(as_array(x, dtype).cells for x in choices)), dtype
    )


def _total(ufunc: np.ufunc, a: Any, axis: Any = None, *args: Any, **options: Any) -> Any:
    if hasattr(a, "__next__") and ufunc is np.add:
        return sum(a)
    return ufuncs.reduce(ufunc, a, axis, *args, **options)


def _extreme(ufunc: np.ufunc, a: Any, axis: Any = None, *args: Any, **options: Any) -> Any:
    return ufuncs.reduce(ufunc, a, axis, None, *args, **options)


def _running(ufunc: np.ufunc, a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
    array = as_array(a)
    return ufuncs.accumulate(
        ufunc, Array(array.cells.ravel(), array.dtype) if axis is None else array, axis or 0, dtype, out
    )


def _mean(a: Any, axis: Any = None, dtype: Any = None, out: Any = None, **options: Any) -> Any:
    array = as_array(a)
    if first_opaque(array.cells) is None:
        return ufuncs.delivered(
            as_array(_ordinary("numpy.mean", np.mean, (array, axis, dtype), options)), out
        )
    if dtype is None:
        dtype = array.dtype if array.dtype.kind == "f" else F64
    total = as_array(ufuncs.reduce(np.add, array, axis, dtype, **options), dtype_of(dtype))
    mean = ufuncs.elementwise(np.divide, [total, as_array(array.cells.size // total.cells.size)], F64)
    return ufuncs.delivered(cast(mean, total.dtype), out)


def _average(a: Any, axis: Any = None, weights: Any = None, **options: Any) -> Any:
    if weights is None and not options:
        return _mean(a, axis)
    return call("numpy.lib.average", np.average, (a, axis, weights), options)


def _fromiter(iter: Any, dtype: Any, count: int = -1) -> Array:
    return as_array(np.fromiter(iter, object, count).tolist(), dtype_of(dtype))


def _sharing(test: Function, a: Any, b: Any, **_: Any) -> Any:
    return test(as_array(a).cells, as_array(b).cells)


OWN: dict[str, Function] = {
    "array": _array,
    "asarray": _asarray,
    "asanyarray": _asarray,
    "ascontiguousarray": partial(_array, copy=False, order="C", ndmin=1),
    "asfortranarray": partial(_array, copy=False, order="F", ndmin=1),
    "full": _full,
    "full_like": _full_like,
    **{name: partial(_new, value) for name, value in (("empty", UNWRITTEN), ("zeros", 0), ("ones", 1))},
    **{
        f"{name}_like": partial(_like, value)
        for name, value in (("empty", UNWRITTEN), ("zeros", 0), ("ones", 1))
    },
    "copyto": _copyto,
    "append": _append,
    "insert": _insert,
    "put": _put,
    "pad": _pad,
    "where": _where,
    "sum": partial(_total, np.add),
    "prod": partial(_total, np.multiply),
    **dict.fromkeys(("min", "amin"), partial(_extreme, np.minimum)),
    **dict.fromkeys(("max", "amax"), partial(_extreme, np.maximum)),
    "cumsum": partial(_running, np.add),
    "cumprod": partial(_running, np.multiply),
    "mean": _mean,
    "average": _average,
    "fromiter": _fromiter,
    "shares_memory": partial(_sharing, np.shares_memory),
    "may_share_memory": partial(_sharing, np.may_share_memory),
}
