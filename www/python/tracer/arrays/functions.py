"""Calls any function or method of NumPy on our arrays."""

from functools import partial
from typing import Any

import numpy as np

from ..errors import not_covered
from . import ufuncs
from .array import (
    Array,
    Holder,
    as_array,
    cast,
    first_opaque,
    is_ours,
    leaves,
    mapped,
    plain,
    stand_in,
)
from .delegating import Function, joined, moved, opaque_in, ordinary, positions
from .dtypes import F64, I64, dtype_of, widened
from .memory import Memory
from .symbols import UNWRITTEN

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
# NumPy does these by the methods of what it is given, so a tensor gives tensors.
KEEPING = frozenset(["split", "array_split", "hsplit", "vsplit", "reshape", "squeeze", "swapaxes"])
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
    if short in MOVING and args and (type(args[0]) is Array or any(map(is_ours, leaves(args)))):
        result = moved(name, real, args, options)
        return mapped(result, args[0].holding) if isinstance(args[0], Holder) and short in KEEPING else result
    if short in JOINING and args and (type(args[0]) is Array or any(map(is_ours, leaves(args[0])))):
        return joined(real, args, options)
    if short in DESCRIBING:
        return real(*stand_in(args), **options)
    given = [args, list(options.values())]
    if (opaque := opaque_in(given)) is None:
        return ordinary(name, real, args, options)
    if short in SHOWING:
        return SHOWING[short](args[0])
    if short not in SUMMARISING:
        raise opaque.refusal(name)
    with np.errstate(all="ignore"):
        model = real(*stand_in(args), **{key: stand_in(value) for key, value in options.items()})
    return ufuncs.scalar_or(
        ufuncs.unknown_like(name, model, [as_array(x) for x in leaves(given) if is_ours(x)])
    )


def _copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    if type(dst) is not Array:
        raise TypeError(f"copyto() argument 1 must be a numpy.ndarray, not {type(dst).__name__}")
    if type(src) is not Array or src.dtype is not dst.dtype:
        np.copyto(stand_in(dst), stand_in(src), casting)
    np.copyto(dst.cells, as_array(src, dst.dtype).cells, where=plain(where, "numpy.copyto"))


def _append(arr: Any, values: Any, axis: Any = None) -> Any:
    return joined(np.concatenate, ([arr, values],), {"axis": axis})


def _insert(arr: Any, obj: Any, values: Any, axis: Any = None) -> Array:
    array = as_array(arr)
    return Array(
        np.insert(array.cells, positions(obj, "numpy.insert"), as_array(values, array.dtype).cells, axis),
        array.dtype,
    )


def _put(a: Array, ind: Any, v: Any, mode: Any = "raise") -> None:
    a.cells.put(positions(ind, "numpy.put"), as_array(v, a.dtype).cells, mode)


def _pad(array: Any, pad_width: Any, mode: Any = "constant", **options: Any) -> Any:
    if mode not in ("constant", "empty", "edge", "wrap", "reflect", "symmetric") or "reflect_type" in options:
        return ordinary("numpy.pad", np.pad, (array, pad_width, mode), options)
    array = as_array(array)
    if mode in ("constant", "empty"):
        value = options.get("constant_values", 0 if mode == "constant" else UNWRITTEN)
        mode, options["constant_values"] = "constant", as_array(value, array.dtype).cells
    return Array(np.pad(array.cells, positions(pad_width, "numpy.pad"), mode, **options), array.dtype)


def _where(condition: Any, *choices: Any) -> Any:
    if not choices:
        return ordinary("numpy.where", np.where, (condition,), {})
    model = np.where(*stand_in((condition, *choices)))
    if opaque_in(condition) is not None:
        return ufuncs.unknown_like("numpy.where", model, [as_array(condition)])
    dtype = widened(model.dtype)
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
        return ufuncs.delivered(as_array(ordinary("numpy.mean", np.mean, (array, axis, dtype), options)), out)
    if dtype is None:
        dtype = array.dtype if array.dtype.kind == "f" else F64
    total = as_array(ufuncs.reduce(np.add, array, axis, dtype, **options), dtype_of(dtype))
    mean = ufuncs.elementwise(np.divide, [total, as_array(array.cells.size // total.cells.size)], F64)
    return ufuncs.delivered(cast(mean, total.dtype), out)


def _average(a: Any, axis: Any = None, weights: Any = None, **options: Any) -> Any:
    if weights is None and not options:
        return _mean(a, axis)
    return call("numpy.lib.average", np.average, (a, axis, weights), options)


def _frombuffer(buffer: Any, dtype: Any = F64, count: int = -1, offset: int = 0) -> Any:
    """A program's own MPI operator reads its operands with this."""
    if isinstance(buffer, Memory):
        buffer = buffer.array
    if type(buffer) is not Array:
        return ordinary("numpy.frombuffer", np.frombuffer, (buffer, dtype, count, offset), {})
    if (
        dtype_of(dtype) != buffer.dtype
        or offset % buffer.dtype.itemsize
        or not buffer.cells.flags.c_contiguous
    ):
        raise not_covered(f"numpy.frombuffer(dtype={dtype_of(dtype)})")
    cells = buffer.cells.reshape(-1)[offset // buffer.dtype.itemsize :]
    if count > len(cells):
        raise ValueError("buffer is smaller than requested size")
    return Array(cells if count < 0 else cells[:count], buffer.dtype)


def _sharing(test: Function, a: Any, b: Any, **_: Any) -> Any:
    return test(as_array(a).cells, as_array(b).cells)


OWN: dict[str, Function] = {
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
    "frombuffer": _frombuffer,
    "shares_memory": partial(_sharing, np.shares_memory),
    "may_share_memory": partial(_sharing, np.may_share_memory),
}
