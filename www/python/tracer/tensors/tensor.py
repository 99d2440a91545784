"""`torch.Tensor`: an array with torch's rules for indexing and arithmetic. `torch_methods.py` adds to it."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import ufuncs
from ..arrays.algebra import COMPARISONS
from ..arrays.array import (
    Array,
    Holder,
    as_array,
    filled,
    first_opaque,
    from_numbers,
    numbers,
    plain,
    python_element,
    shown,
)
from ..arrays.dtypes import BOOL, DType, NDArray
from ..arrays.scalars import SCALARS
from ..arrays.symbols import UNWRITTEN
from ..errors import not_covered
from .torch_types import CPU, Size, TorchDType, check_cast, default_dtype, result_type, torch_dtype

OPERANDS = (Holder, Array, *SCALARS)
TESTS = {
    *COMPARISONS.values(),
    np.isnan,
    np.isinf,
    np.isfinite,
    np.logical_and,
    np.logical_or,
    np.logical_not,
}
FRACTIONAL = {np.divide, np.sqrt, np.exp, np.log, np.log2, np.log10, np.sin, np.cos, np.tanh, np.reciprocal}
# What programs try on a tensor by mistake, or to tell it from an array or a list. torch lacks these too.
NOT_TORCH = frozenset(
    {"array", "astype", "copy", "fill", "flags", "flat", "strides", "tobytes", "append", "extend", "length"}
)


class Tensor(Holder):
    """`wrap` makes one from an array. Calling the class is `torch.Tensor(...)`."""

    # Makes NumPy's scalars leave `2 * x` to us.
    __array_ufunc__ = None
    device = CPU
    grad: Any = None
    grad_fn = None
    requires_grad = False
    layout = "strided"
    is_cuda = is_mps = is_xpu = is_sparse = is_meta = is_quantized = False
    is_cpu = is_leaf = True

    def __init__(self, *given: Any, device: Any = None) -> None:
        self.array = legacy_array(default_dtype(), given)

    def __init_subclass__(cls) -> None:
        raise not_covered(f"class {cls.__name__}(torch.Tensor)")

    def holding(self, array: Array) -> "Tensor":
        return wrap(array)

    def viewing(self, cells: NDArray) -> "Tensor":
        return wrap(Array(cells, self.array.dtype))

    @property
    def dtype(self) -> TorchDType:
        return torch_dtype(self.array.dtype)

    @property
    def shape(self) -> Size:
        return Size(self.array.cells.shape)

    @property
    def data(self) -> "Tensor":
        return self.viewing(self.array.cells)

    @data.setter
    def data(self, other: "Tensor") -> None:
        self.array = Array(other.array.cells, other.array.dtype)

    def item(self) -> Any:
        cells = self.array.cells
        if cells.size != 1:
            raise RuntimeError(f"a Tensor with {cells.size} elements cannot be converted to Scalar")
        return python_element(cells.flat[0], self.array.dtype)

    def __len__(self) -> int:
        if not self.array.cells.ndim:
            raise TypeError("len() of a 0-d tensor")
        return len(self.array.cells)

    def __iter__(self) -> Iterator["Tensor"]:
        if not self.array.cells.ndim:
            raise TypeError("iteration over a 0-d tensor")
        return map(self.__getitem__, range(len(self)))

    def __reversed__(self) -> "Tensor":
        return self.viewing(self.array.cells[::-1].copy())

    def __getitem__(self, key: Any) -> "Tensor":
        array = self.array
        is_simple = type(key) is int or (type(key) is slice and key.step is None)
        return wrap(Array(array.cells[(key, ...) if is_simple else _key(key)], array.dtype))

    def __setitem__(self, key: Any, value: Any) -> None:
        if not isinstance(value, (Holder, *SCALARS)):
            raise TypeError(f"can't assign a {type(value).__name__} to a torch.{self.dtype.legacy}Tensor")
        key, cells = _key(key), as_array(value, self.array.dtype).cells
        target = self.array.cells[key]
        while cells.ndim > target.ndim and len(cells) == 1:
            cells = cells[0, ...]
        _check_fit(target, cells)
        _check_overlap(target, cells)
        self.array.cells[key] = cells

    def __bool__(self) -> bool:
        if self.array.cells.size != 1:
            amount = "more than one value" if self.array.cells.size else "no values"
            raise RuntimeError(f"Boolean value of Tensor with {amount} is ambiguous")
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __index__(self) -> int:
        if self.array.dtype.kind == "f" or self.array.cells.size != 1:
            raise TypeError("only integer tensors of a single element can be converted to an index")
        return operator.index(self.item())

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray:
        return self.array.__array__(dtype)

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if not self.array.cells.ndim else format(str(self), spec)

    def __repr__(self) -> str:
        is_ordinary = first_opaque(self.array.cells) is None
        text = (
            np.array2string(numbers(self.array, "repr"), precision=4, separator=", ")
            if is_ordinary
            else shown(self.array, ", ")
        )
        return (
            f"tensor({text})"
            if self.dtype.name in ("float32", "int64", "bool")
            else f"tensor({text}, dtype={self.dtype})"
        )

    def __copy__(self) -> "Tensor":
        return self.data

    def __deepcopy__(self, memo: object) -> "Tensor":
        return wrap(self.array.copy("K"))

    def __reduce__(self) -> tuple[Any, ...]:
        return wrap, (self.array,)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in NOT_TORCH:
            raise AttributeError(f"'Tensor' object has no attribute '{name}'")
        raise not_covered(f"Tensor.{name}")


def wrap(array: Array) -> Tensor:
    tensor = object.__new__(Tensor)
    tensor.array = array
    return tensor


def legacy_array(dtype: DType, given: tuple[Any, ...]) -> Array:
    """What `torch.FloatTensor(...)` and its like hold, given sizes or elements."""
    if len(given) == 1 and not isinstance(given[0], int | np.integer | Size):
        array = as_array(given[0], dtype)
        return Array(array.cells, dtype)
    return Array(filled(sizes(given or (0,)), UNWRITTEN), dtype)


def sizes(given: tuple[Any, ...]) -> tuple[int, ...]:
    """Sizes, given one by one or as a sequence."""
    if len(given) == 1 and isinstance(given[0], tuple | list):
        given = tuple(given[0])
    return tuple(map(operator.index, given))


def _key(key: Any) -> tuple[Any, ...]:
    """An index for the cells that always gives an array, since a single element is a view too."""
    parts: list[Any] = []
    for part in key if type(key) is tuple else (key,):
        if type(part) is slice:
            if part.step is not None and operator.index(part.step) <= 0:
                raise ValueError("step must be greater than zero")
            parts.append(part)
        elif isinstance(part, Tensor) and not part.array.cells.ndim and part.array.dtype.kind in "iu":
            parts.append(operator.index(part))
        else:
            parts.append(part if type(part) is int else plain(part, "[]"))
    return tuple(parts) if any(part is ... for part in parts) else (*parts, ...)


def broadcast_shape(one: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    if one == other:
        return one
    for back, (a, b) in enumerate(zip(reversed(one), reversed(other), strict=False), 1):
        if a != b and 1 not in (a, b):
            where = f"at non-singleton dimension {max(len(one), len(other)) - back}"
            raise RuntimeError(f"The size of tensor a ({a}) must match the size of tensor b ({b}) {where}")
    return np.broadcast_shapes(one, other)


def _check_fit(target: NDArray, source: NDArray) -> None:
    shape = broadcast_shape(target.shape, source.shape)
    if shape != target.shape:
        raise RuntimeError(
            f"output with shape {list(target.shape)} doesn't match the broadcast shape {list(shape)}"
        )


def _check_overlap(target: NDArray, source: NDArray) -> None:
    if source is target or not np.may_share_memory(target, source):
        return
    is_same = target.size == source.size and np.may_share_memory(
        target.reshape(-1)[:1], source.reshape(-1)[:1]
    )
    if target.flags.c_contiguous and source.flags.c_contiguous and not is_same:
        raise RuntimeError(
            "unsupported operation: some elements of the input tensor and the written-to tensor refer to a "
            "single memory location. Please clone() the tensor before performing the operation."
        )


def write(target: Tensor, value: Any, *read: Any) -> Tensor:
    """Copies `value`, which was made from `read`, into `target`."""
    cells, into = as_array(value, target.array.dtype).cells, target.array.cells
    if into.shape != cells.shape:
        _check_fit(into, cells)
    for source in read:
        if type(source) is Tensor:
            _check_overlap(into, source.array.cells)
    if not into.flags.writeable:
        raise RuntimeError(
            "unsupported operation: more than one element of the written-to tensor refers to a single "
            "memory location. Please clone() the tensor before performing the operation."
        )
    into[...] = cells
    return target


def update(target: Tensor, result: Tensor, *read: Any) -> Tensor:
    """Ends an operation in place."""
    if result.array.dtype is not target.array.dtype:
        check_cast(result.array.dtype, target.array.dtype)
    return write(target, result, *read)


def compute(ufunc: np.ufunc, *operands: Any) -> Tensor:
    """An element-wise operation."""
    left, right = operands[0], operands[-1]
    if (
        type(left) is type(right) is Tensor
        and (cells := ufuncs.quickly(ufunc.__name__, left.array, right.array)) is not None
    ):
        return wrap(Array(cells, left.array.dtype))
    for operand in operands:
        if not isinstance(operand, OPERANDS):
            raise TypeError(f"{ufunc.__name__}(): an argument must be Tensor, not {type(operand).__name__}")
    dtype = result_type(*operands)
    if ufunc in FRACTIONAL and dtype.kind != "f":
        dtype = default_dtype()
    # A number keeps all its digits, so that a factor such as 1/3 is recognised.
    arrays = [
        as_array(x, dtype if isinstance(x, Holder | Array) or ufunc in TESTS else None) for x in operands
    ]
    broadcast_shape(arrays[0].cells.shape, arrays[-1].cells.shape)
    dtype = BOOL if ufunc in TESTS else dtype
    with np.errstate(all="ignore"):
        if all(first_opaque(array.cells) is None for array in arrays):
            return wrap(from_numbers(np.asarray(ufunc(*(numbers(array, "") for array in arrays))), dtype))
        return wrap(ufuncs.elementwise(ufunc, arrays, dtype))
