"""torch's functions that compute with tensors."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..arrays import functions, ufuncs
from ..arrays.array import as_array, cast, first_opaque, plain
from ..arrays.dtypes import I64
from ..errors import not_covered
from .tensor import Tensor, compute, sizes, wrap
from .torch_shapes import axis_of, gather
from .torch_types import nominal_of, result_type

Function = Callable[..., Any]


def add(left: Any, *given: Any, other: Any = None, alpha: Any = 1, ufunc: np.ufunc = np.add) -> Tensor:
    # torch still takes its old form, `add(alpha, other)`.
    alpha, right = given if len(given) > 1 else (alpha, given[0] if given else other)
    if isinstance(alpha, float) and result_type(left, right).kind != "f":
        raise RuntimeError("For integral input tensors, argument alpha must not be a floating point number.")
    return compute(ufunc, left, right if type(alpha) is int and alpha == 1 else right * alpha)


def div(left: Any, other: Any, *, rounding_mode: str | None = None) -> Tensor:
    if rounding_mode == "trunc":
        return wrap(as_array(compute(np.trunc, compute(np.divide, left, other)), result_type(left, other)))
    return compute(np.divide if rounding_mode is None else np.floor_divide, left, other)


def _binary(ufunc: np.ufunc) -> Function:
    return lambda left, other: compute(ufunc, left, other)


def rounded(tensor: Tensor, *, decimals: int = 0) -> Tensor:
    return (
        wrap(as_array(_numpy("round", tensor.array, decimals), tensor.array.dtype))
        if decimals
        else compute(np.rint, tensor)
    )


def clamp(tensor: Tensor, min: Any = None, max: Any = None) -> Tensor:
    tensor = tensor.data if min is None else compute(np.maximum, tensor, min)
    return tensor if max is None else compute(np.minimum, tensor, max)


def where(condition: Tensor, *choices: Any) -> Any:
    if not choices:
        return tuple(map(wrap, functions.OWN["where"](condition.array)))
    dtype = result_type(*choices)
    return wrap(
        as_array(functions.OWN["where"](condition.array, *(as_array(x, dtype) for x in choices)), dtype)
    )


def _axes(tensor: Tensor, dim: Any) -> tuple[int, ...] | None:
    if dim is None or not tensor.array.cells.ndim:
        return None
    return tuple(axis_of(tensor, one) for one in sizes((dim,))) or None


def _reduced(
    ufunc: np.ufunc, tensor: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Tensor:
    own = tensor.array.dtype
    nominal = nominal_of(dtype, I64 if own.kind != "f" and ufunc in (np.add, np.multiply) else own)
    total = ufuncs.reduce(ufunc, as_array(tensor, nominal), _axes(tensor, dim), keepdims=keepdim)
    return wrap(as_array(total, nominal))


def mean(tensor: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None) -> Tensor:
    nominal = nominal_of(dtype, tensor.array.dtype)
    if nominal.kind != "f":
        raise RuntimeError(
            "mean(): could not infer output dtype. Input dtype must be a floating point dtype."
        )
    total = _reduced(np.add, tensor, dim, keepdim, dtype=dtype)
    return compute(np.divide, total, tensor.array.cells.size // max(total.array.cells.size, 1))


def _running(ufunc: np.ufunc, tensor: Tensor, dim: int, *, dtype: Any = None) -> Tensor:
    nominal = nominal_of(dtype, tensor.array.dtype if tensor.array.dtype.kind == "f" else I64)
    return wrap(
        as_array(ufuncs.accumulate(ufunc, cast(tensor.array, nominal), axis_of(tensor, dim)), nominal)
    )


class Extremes(NamedTuple):
    values: Tensor
    indices: Tensor


def _extreme(
    ufunc: np.ufunc, tensor: Tensor, dim: Any = None, keepdim: bool = False, *, other: Any = None
) -> Any:
    if isinstance(dim, Tensor) or other is not None:
        return compute(ufunc, tensor, dim if other is None else other)
    values = _reduced(ufunc, tensor, dim, keepdim)
    if dim is None:
        return values
    return Extremes(values, _summary("argmax" if ufunc is np.maximum else "argmin", tensor, dim, keepdim))


def _numpy(name: str, *args: Any, **options: Any) -> Any:
    """NumPy's function of the same name, which on data gives something that can only be printed."""
    return functions.call(f"torch.{name}", getattr(np.linalg if name == "norm" else np, name), args, options)


def _summary(name: str, tensor: Tensor, dim: Any = None, keepdim: bool = False, **options: Any) -> Tensor:
    result = as_array(_numpy(name, tensor.array, axis=dim, keepdims=keepdim, **options))
    return wrap(
        as_array(
            result,
            I64 if name.startswith("arg") else tensor.array.dtype if result.dtype.kind == "f" else None,
        )
    )


def _spread(
    name: str,
    tensor: Tensor,
    dim: Any = None,
    unbiased: bool = True,
    keepdim: bool = False,
    correction: int = 1,
) -> Tensor:
    return _summary(name, tensor, dim, keepdim, ddof=correction if unbiased else 0)


def norm(tensor: Tensor, p: Any = None, dim: Any = None, keepdim: bool = False, *, ord: Any = None) -> Tensor:
    flat = tensor.viewing(tensor.array.cells.ravel()) if dim is None else tensor
    return _summary("norm", flat, dim, keepdim, ord=ord if p in (None, "fro") else p)


def _test(name: str, left: Tensor, other: Tensor, *args: Any, **options: Any) -> Any:
    return as_array(_numpy(name, left.array, other.array, *args, **options)).item()  # type: ignore[attr-defined]


def matmul(left: Tensor, other: Tensor) -> Tensor:
    return wrap(as_array(ufuncs.apply(np.matmul, (left.array, other.array)), left.array.dtype))


def index_add(tensor: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Any = 1) -> Tensor:
    result = tensor.array.copy()
    key = (*[slice(None)] * axis_of(tensor, dim), index.array)
    ufuncs.Ufunc(np.add).at(result, key, compute(np.multiply, source, alpha).array)
    return wrap(result)


def index_copy(tensor: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    result = wrap(tensor.array.copy())
    result[(*[slice(None)] * axis_of(tensor, dim), index)] = source
    return result


def index_put(tensor: Tensor, indices: Any, values: Tensor, accumulate: bool = False) -> Tensor:
    result = wrap(tensor.array.copy())
    if accumulate:
        ufuncs.Ufunc(np.add).at(result.array, tuple(indices), values.array)
    else:
        result[tuple(indices)] = values
    return result


def _scatter(is_adding: bool, tensor: Tensor, dim: int, index: Tensor, src: Any) -> Tensor:
    result, places = tensor.array.copy(), plain(index, "torch.scatter")
    key = list(np.indices(places.shape))
    values = src.array[tuple(key)] if isinstance(src, Tensor) else src
    key[dim] = places
    if is_adding:
        ufuncs.Ufunc(np.add).at(result, tuple(key), values)
    else:
        result[tuple(key)] = values
    return wrap(result)


def sort(tensor: Tensor, dim: int = -1, descending: bool = False, stable: bool = False) -> Extremes:
    values = plain(tensor, "torch.sort").astype(float)
    indices = wrap(as_array(np.argsort(-values if descending else values, dim, kind="stable"), I64))
    return Extremes(gather(tensor, dim, indices), indices)


def _ordinary(name: str, function: Function) -> Function:
    """A function that is only covered on ordinary numbers."""

    def call(tensor: Tensor, *args: Any, **options: Any) -> Tensor:
        if (opaque := first_opaque(tensor.array.cells)) is not None:
            raise opaque.refusal(f"torch.{name}")
        if args or options:
            raise not_covered(f"torch.{name}")
        return wrap(as_array(function(plain(tensor, name)), tensor.array.dtype if name == "diff" else I64))

    return call


BINARY_NAMES = {
    "mul": "multiply",
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
    "pow": "power",
    **{
        name: name
        for name in ("multiply", "floor_divide", "remainder", "fmod", "minimum", "maximum", "fmin", "fmax")
    },
    **{name: name for name in ("logical_and", "logical_or", "bitwise_and", "bitwise_or", "bitwise_xor")},
}
UNARY_NAMES = {
    "neg": "negative",
    "reciprocal": "reciprocal",
    **{
        name: name
        for name in ("negative", "abs", "sqrt", "square", "exp", "log", "log2", "log10", "sin", "cos")
    },
    **{
        name: name
        for name in ("tanh", "sign", "floor", "ceil", "trunc", "isnan", "isinf", "isfinite", "logical_not")
    },
}
# Each of these also has a form that works in place.
ELEMENTWISE: dict[str, Function] = {
    **{name: _binary(getattr(np, real)) for name, real in BINARY_NAMES.items()},
    **{name: partial(compute, getattr(np, real)) for name, real in UNARY_NAMES.items()},
    **dict.fromkeys(("sub", "subtract"), partial(add, ufunc=np.subtract)),
    **dict.fromkeys(("div", "divide", "true_divide"), div),
    **dict.fromkeys(("clamp", "clip"), clamp),
    "clamp_min": lambda tensor, min: clamp(tensor, min=min),
    "clamp_max": lambda tensor, max: clamp(tensor, max=max),
    "add": add,
    "round": rounded,
    "scatter": partial(_scatter, False),
    "scatter_add": partial(_scatter, True),
    "index_add": index_add,
    "index_copy": index_copy,
    "index_put": index_put,
}
REDUCING: dict[str, Function] = {
    "sum": partial(_reduced, np.add),
    "prod": partial(_reduced, np.multiply),
    "mean": mean,
    "norm": norm,
    "amin": partial(_reduced, np.minimum),
    "amax": partial(_reduced, np.maximum),
    "min": partial(_extreme, np.minimum),
    "max": partial(_extreme, np.maximum),
    "cumsum": partial(_running, np.add),
    "cumprod": partial(_running, np.multiply),
    **{name: partial(_summary, name) for name in ("all", "any", "argmin", "argmax", "count_nonzero")},
    **{name: partial(_spread, name) for name in ("std", "var")},
    "allclose": partial(_test, "allclose"),
    "equal": partial(_test, "array_equal"),
    **dict.fromkeys(("matmul", "mm", "mv", "dot"), matmul),
    **{name: _ordinary(name, real) for name, real in (("diff", np.diff), ("nonzero", np.argwhere))},
    "sort": sort,
    "argsort": lambda *args, **options: sort(*args, **options).indices,
    "isclose": lambda left, other, **options: wrap(
        as_array(_numpy("isclose", left.array, other.array, **options))
    ),
}
