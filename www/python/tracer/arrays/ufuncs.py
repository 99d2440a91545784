"""NumPy's element-wise functions and their reductions, on our arrays."""

from collections.abc import Sequence
from types import NoneType
from typing import Any

import numpy as np

from ..errors import not_covered
from . import algebra
from .array import (
    Array,
    Holder,
    as_array,
    cast,
    element,
    filled,
    first_opaque,
    from_numbers,
    numbers,
    packed,
    plain,
    stand_in,
)
from .dtypes import I64, DType, NDArray, dtype_of, rounded_to, storage, widened
from .symbols import Symbol

# Beyond this many single elements, a reduction goes pairwise, which takes far fewer events.
LONGEST_CHAIN = 64
NUMBERS = (bool, int, float, complex)


def elementwise(ufunc: np.ufunc, operands: Sequence[Array], dtype: DType) -> Array:
    """`ufunc` on arrays whose types have been checked, giving one of type `dtype`."""
    grids = [operand.cells for operand in operands]
    shape = grids[0].shape
    if grids[-1].ndim and grids[-1].shape != shape:
        grids = list(np.broadcast_arrays(*grids))
        shape = grids[0].shape
    columns = [grid.ravel().tolist() if grid.ndim else [grid[()]] * grids[0].size for grid in grids]
    cells = algebra.apply(ufunc.__name__, columns)
    if NoneType in map(type, cells):
        _fill_in(cells, ufunc, columns, operands, dtype)
    return Array(packed(cells, shape), dtype)


def _fill_in(
    cells: list[Any], ufunc: np.ufunc, columns: list[list[Any]], operands: Sequence[Array], dtype: DType
) -> None:
    """Has real NumPy compute the cells whose operands are all ordinary numbers."""
    ordinary = [index for index, cell in enumerate(cells) if cell is None]
    parts = [
        np.array([column[index] for index in ordinary], storage(operand.dtype))
        for column, operand in zip(columns, operands, strict=True)
    ]
    for index, value in zip(ordinary, rounded_to(ufunc(*parts), dtype).tolist(), strict=True):
        cells[index] = value


def scalar_or(array: Array) -> Any:
    return array if array.cells.ndim else element(array.cells[()], array.dtype)


def quickly(name: str, left: Any, right: Any) -> NDArray | None:
    """The cells of `left ⊕ right` for two vectors of one type and length, which is the usual case."""
    if not (type(left) is type(right) is Array and left.dtype is right.dtype and name in algebra.COMBINING):
        return None
    a, b = left.cells, right.cells
    if a.ndim != 1 or a.shape != b.shape:
        return None
    columns = [a.tolist(), b.tolist()]
    cells = algebra.combine(algebra.COMBINING[name], *columns)
    if NoneType in map(type, cells):
        _fill_in(cells, getattr(np, name), columns, (left, right), left.dtype)
    return np.fromiter(cells, object, len(cells))


def apply(ufunc: np.ufunc, given: Sequence[Any], out: Any = None, **options: Any) -> Any:
    """What calling `ufunc` does."""
    left = given[0]
    is_fitting = (
        out is None
        or out is left
        or (
            type(out) is type(left) is Array
            and out.dtype is left.dtype
            and out.cells.shape == left.cells.shape
        )
    )
    if not is_fitting or options or (cells := quickly(ufunc.__name__, left, given[-1])) is None:
        return _apply_checked(ufunc, given, out, options)
    if out is None:
        return Array(cells, left.dtype)
    out.cells[...] = cells
    return out


def _apply_checked(ufunc: np.ufunc, given: Sequence[Any], out: Any, options: dict[str, Any]) -> Any:
    name = f"numpy.{ufunc.__name__}"
    if out is not None and type(out) is not Array:
        raise (
            not_covered(f"{name}(out=...)")
            if isinstance(out, np.ndarray)
            else TypeError("return arrays must be of ArrayType")
        )
    options = {
        key: dtype_of(value) if key == "dtype" else plain(value, name)
        for key, value in options.items()
        if value is not None
    }
    operands = [as_array(operand) for operand in given]
    # Python's own numbers take the type of the array that they meet.
    is_weak = [
        type(item) in NUMBERS or (type(item) is Symbol and isinstance(item.kind, type)) for item in given
    ]
    if all(is_weak):
        is_weak = [False] * len(given)
    is_ordinary = all(first_opaque(operand.cells) is None for operand in operands)
    models = [
        stand_in(item) if weak else numbers(operand, name) if is_ordinary else stand_in(operand)
        for item, operand, weak in zip(given, operands, is_weak, strict=True)
    ]
    mask = options.pop("where", True)
    with np.errstate(all=None if is_ordinary else "ignore"):
        model = ufunc(*models, **options)
        if out is not None:
            ufunc(*models, out=stand_in(out), **options)
    if ufunc.nout > 1:
        if not is_ordinary:
            raise not_covered(name)
        return tuple(scalar_or(from_numbers(np.asarray(part))) for part in model)
    if is_ordinary:
        result = from_numbers(np.asarray(model))
    elif ufunc.signature:
        result = unknown_like(name, model, operands)
    else:
        result = elementwise(ufunc, operands, widened(model.dtype))
    if out is None:
        return scalar_or(result)
    np.copyto(out.cells, as_array(result, out.dtype).cells, where=mask)
    return out


def unknown_like(call: str, model: Any, operands: Sequence[Array]) -> Array:
    """The result of a call that cannot be traced, with the shape and type of `model`."""
    cell = algebra.unknown(call, (cell for operand in operands for cell in operand.cells.flat))
    model = np.asarray(model)
    return Array(filled(model.shape, cell), widened(model.dtype))


def _rows(array: Array, axes: Sequence[int]) -> Array:
    """`array` with `axes` made into its first."""
    moved = np.moveaxis(array.cells, axes, range(len(axes)))
    length = int(np.prod(moved.shape[: len(axes)]))
    return Array(moved.reshape((length, *moved.shape[len(axes) :])), array.dtype)


def axes_of(array: Array, axis: Any) -> list[int]:
    if axis is None or not array.cells.ndim:
        return list(range(array.cells.ndim))
    return sorted(int(one) % array.cells.ndim for one in (axis if isinstance(axis, tuple | list) else [axis]))


def fold(ufunc: np.ufunc, array: Array, axes: Sequence[int]) -> Array:
    """Combines along `axes`, which are not empty of elements, keeping the order of the operands."""
    cells, dtype = _rows(array, axes).cells, array.dtype
    while cells.size == len(cells) > LONGEST_CHAIN:
        even = len(cells) // 2 * 2
        pairs = elementwise(ufunc, [Array(cells[0:even:2], dtype), Array(cells[1:even:2], dtype)], dtype)
        cells = np.concatenate([pairs.cells, cells[even:]])
    total = Array(cells[0, ...].copy(), dtype)
    for index in range(1, len(cells)):
        total = elementwise(ufunc, [total, Array(cells[index, ...], dtype)], dtype)
    return total


def running(ufunc: np.ufunc, array: Array, axis: int) -> Array:
    result = array.copy()
    rows = np.moveaxis(result.cells, axis, 0)
    for index in range(1, len(rows)):
        pair = [Array(rows[index - 1, ...], array.dtype), Array(rows[index, ...], array.dtype)]
        rows[index, ...] = elementwise(ufunc, pair, array.dtype).cells
    return result


def _accumulator(ufunc: np.ufunc, array: Array, dtype: Any) -> DType | None:
    if dtype is not None:
        return dtype_of(dtype)
    if ufunc in (np.add, np.multiply) and array.dtype.kind in "biu":
        return np.dtype(np.uint64) if array.dtype.kind == "u" else I64
    return None


def delivered(result: Array, out: Any) -> Any:
    """`result`, or `out` with the result in it."""
    if out is None:
        return scalar_or(result)
    if out.cells.shape != result.cells.shape:
        raise ValueError(
            f"the output has shape {out.cells.shape}, but the result has shape {result.cells.shape}"
        )
    out[...] = result
    return out


def reduce(
    ufunc: np.ufunc,
    array: Any,
    axis: Any = 0,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    **more: Any,
) -> Any:
    name = f"numpy.{ufunc.__name__}.reduce"
    array, axis = as_array(array), plain(axis, name)
    dtype = _accumulator(ufunc, array, dtype)
    if first_opaque(array.cells) is None:
        more = {key: plain(value, name) for key, value in more.items()}
        values = ufunc.reduce(numbers(array, name), axis, dtype, keepdims=keepdims, **more)
        return delivered(from_numbers(np.asarray(values)), out)
    model = np.asarray(ufunc.reduce(stand_in(array), axis, dtype, keepdims=keepdims))
    if ufunc.__name__ not in algebra.COMBINING or "where" in more:
        return delivered(unknown_like(name, model, [array]), out)
    total = fold(ufunc, as_array(array, model.dtype), axes_of(array, axis))
    if more.get("initial") is not None:
        total = elementwise(ufunc, [as_array(more["initial"], model.dtype), total], model.dtype)
    return delivered(Array(total.cells.reshape(model.shape), model.dtype), out)


def accumulate(ufunc: np.ufunc, array: Any, axis: Any = 0, dtype: Any = None, out: Any = None) -> Any:
    array = as_array(array)
    dtype = _accumulator(ufunc, array, dtype)
    if first_opaque(array.cells) is None:
        return delivered(from_numbers(ufunc.accumulate(numbers(array, "accumulate"), axis, dtype)), out)
    model = ufunc.accumulate(stand_in(array), axis, dtype)
    return delivered(running(ufunc, cast(array, model.dtype), axis), out)


class Ufunc:
    """A ufunc as programs see it."""

    def __init__(self, real: np.ufunc) -> None:
        self._real = real

    def __call__(self, *given: Any, out: Any = None, **options: Any) -> Any:
        count = self._real.nin
        if not count <= len(given) <= count + 1:
            raise TypeError(f"{self._real.__name__}() takes {count} operands, but {len(given)} were given")
        out = given[count] if len(given) > count else out
        result = apply(self._real, given[:count], out[0] if type(out) is tuple else out, **options)
        if out is None and self._real.nout == 1:
            # A tensor wraps the result again.
            for operand in given:
                if isinstance(operand, Holder):
                    return operand.holding(as_array(result))
        return result

    def reduce(self, *args: Any, **options: Any) -> Any:
        return reduce(self._real, *args, **options)

    def accumulate(self, *args: Any, **options: Any) -> Any:
        return accumulate(self._real, *args, **options)

    def outer(self, left: Any, right: Any, **options: Any) -> Any:
        left, right = as_array(left), as_array(right)
        return self(left[(..., *[None] * right.cells.ndim)], right, **options)

    def at(self, array: Array, indices: Any, *others: Any) -> None:
        places = np.asarray(np.arange(array.cells.size).reshape(array.cells.shape)[plain(indices, "at")])
        columns = [
            Array(np.broadcast_to(other.cells, places.shape).ravel(), other.dtype)
            for other in map(as_array, others)
        ]
        flat, targets = Array(array.cells.flatten(), array.dtype), places.ravel()
        # An index that occurs twice must see what its first turn left.
        is_distinct = len(set(targets.tolist())) == len(targets)
        for turn in [slice(None)] if is_distinct else [slice(at, at + 1) for at in range(len(targets))]:
            flat[targets[turn]] = self(flat[targets[turn]], *(column[turn] for column in columns))
        array.cells[...] = flat.cells.reshape(array.cells.shape)

    def reduceat(self, array: Any, indices: Any, *args: Any, **options: Any) -> Any:
        name = f"numpy.{self._real.__name__}.reduceat"
        return from_numbers(self._real.reduceat(plain(array, name), plain(indices, name), *args, **options))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Ufunc, (self._real,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ufunc) and other._real is self._real

    def __hash__(self) -> int:
        return hash(self._real)

    def __repr__(self) -> str:
        return repr(self._real)
