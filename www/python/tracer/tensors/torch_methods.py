"""Gives `Tensor` its operators and methods, most of which are also functions of `torch`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays.algebra import BINARY, COMPARISONS, UNARY
from ..arrays.array import Array, as_array
from . import torch_makers, torch_math, torch_shapes
from .tensor import OPERANDS, Tensor, compute, legacy_array, update, wrap, write
from .torch_shapes import axis_of, resize_, view
from .torch_types import TORCH_DTYPES, TorchDType, nominal_of

Function = Callable[..., Any]

OTHER_NAMES = {"axis": "dim", "keepdims": "keepdim"}
ALIASES = {
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "short": "int16",
    "int": "int32",
    "long": "int64",
}


def public(name: str, function: Function) -> Function:
    """`function` with what all of torch's take: `input=`, `out=` and NumPy's names for arguments."""

    def call(*args: Any, **options: Any) -> Any:
        if not options:
            return function(*args)
        options = {OTHER_NAMES.get(key, key): value for key, value in options.items()}
        if "input" in options:
            args = (options.pop("input"), *args)
        out = options.pop("out", None)
        result = function(*args, **options)
        return result if out is None else _delivered(result, out, args)

    call.__name__ = call.__qualname__ = name
    return call


def _delivered(result: Any, out: Any, read: tuple[Any, ...]) -> Any:
    if isinstance(result, tuple):
        return type(result)(*(_delivered(part, into, ()) for part, into in zip(result, out, strict=True)))
    if out.shape != result.shape:
        resize_(out, result.shape)
    return update(
        out, result, *(tensor for tensor in read if isinstance(tensor, Tensor) and tensor.shape == out.shape)
    )


def _in_place(function: Function) -> Function:
    return lambda self, *args, **options: update(self, function(self, *args, **options), *args[:1])


def _reshaped_in_place(function: Function) -> Function:
    def method(self: Tensor, *args: Any, **options: Any) -> Tensor:
        self.data = function(self, *args, **options)
        return self

    return method


def _operators(name: str, function: Function) -> dict[str, Function]:
    def forward(self: Tensor, other: Any) -> Any:
        return function(self, other) if isinstance(other, OPERANDS) else NotImplemented

    def reflected(self: Tensor, other: Any) -> Any:
        return function(other, self) if isinstance(other, OPERANDS) else NotImplemented

    def in_place(self: Tensor, other: Any) -> Any:
        return update(self, function(self, other), other) if isinstance(other, OPERANDS) else NotImplemented

    if name in COMPARISONS:
        return {f"__{name}__": forward}
    return {f"__{name}__": forward, f"__r{name}__": reflected, f"__i{name}__": in_place}


def _computing(ufunc: np.ufunc) -> Function:
    return lambda *operands: compute(ufunc, *operands)


def _to(self: Tensor, *given: Any, dtype: Any = None, copy: bool = False, **_: Any) -> Tensor:
    for item in given:
        if isinstance(item, Tensor | TorchDType | type):
            dtype = item.dtype if isinstance(item, Tensor) else item
    array = as_array(self, nominal_of(dtype, self.array.dtype))
    return wrap(array) if array is not self.array else wrap(array.copy()) if copy else self


def _type(self: Tensor, dtype: Any = None, **_: Any) -> Any:
    if dtype is None:
        return f"torch.{self.dtype.legacy}Tensor"
    if isinstance(dtype, str):
        dtype = next(
            (known for known in TORCH_DTYPES.values() if dtype.endswith(f".{known.legacy}Tensor")), dtype
        )
    return _to(self, dtype=dtype.dtype if isinstance(dtype, type) and hasattr(dtype, "dtype") else dtype)


def _converter(dtype: TorchDType) -> Function:
    return lambda self: _to(self, dtype)


def _numpy(self: Tensor, force: bool = False) -> Array:
    if self.array.dtype.metadata:
        raise TypeError("Got unsupported ScalarType BFloat16")
    return Array(self.array.cells, self.array.dtype)


def _copy(self: Tensor, other: Any, non_blocking: bool = False) -> Tensor:
    if not isinstance(other, OPERANDS) or isinstance(other, Array):
        raise TypeError(f"copy_(): argument 'other' must be Tensor, not {type(other).__name__}")
    return write(self, other, other)


def _stride(self: Tensor, dim: Any = None) -> Any:
    strides = tuple(stride // self.array.cells.itemsize for stride in self.array.cells.strides)
    return strides if dim is None else strides[dim]


def _address(self: Tensor) -> int:
    cells = self.array.cells
    return int(cells.__array_interface__["data"][0] // cells.itemsize * self.array.dtype.itemsize)


def _maker(name: str) -> Function:
    make = torch_makers.MAKERS[name]
    return lambda self, *args, dtype=None, **options: make(*args, dtype=dtype or self.dtype, **options)


def _same(self: Tensor, *args: Any, **options: Any) -> Tensor:
    return self


FUNCTIONS: dict[str, Function] = {
    name: public(name, function)
    for name, function in {
        **{name: getattr(torch_shapes, name) for name in torch_shapes.__all__},
        **torch_math.ELEMENTWISE,
        **torch_math.REDUCING,
        "numel": lambda tensor: tensor.array.cells.size,
        "detach": lambda tensor: tensor.data,
        "is_floating_point": lambda tensor: tensor.dtype.is_floating_point,
        "is_complex": lambda tensor: False,
    }.items()
}
MEMBERS: dict[str, Any] = {
    **FUNCTIONS,
    **{f"{name}_": _in_place(function) for name, function in torch_math.ELEMENTWISE.items()},
    **{
        f"{name}_": _reshaped_in_place(FUNCTIONS[name]) for name in ("squeeze", "unsqueeze", "t", "transpose")
    },
    **{f"new_{name}": _maker(name) for name in ("empty", "zeros", "ones", "full", "tensor")},
    **{alias: _converter(TORCH_DTYPES[name]) for alias, name in ALIASES.items()},
    **{dtype.legacy.lower(): _converter(dtype) for dtype in TORCH_DTYPES.values()},
    **dict.fromkeys(("cpu", "cuda", "pin_memory", "share_memory_", "requires_grad_", "detach_"), _same),
    **dict.fromkeys(("dim", "ndimension"), lambda self: self.array.cells.ndim),
    **{f"__{name}__": _computing(ufunc) for name, ufunc in UNARY.items()},
    "ndim": property(lambda self: self.array.cells.ndim),
    "itemsize": property(lambda self: self.array.dtype.itemsize),
    "nbytes": property(lambda self: self.array.nbytes),
    "T": property(torch_shapes.t),
    "size": lambda self, dim=None: self.shape if dim is None else self.shape[axis_of(self, dim)],
    "nelement": FUNCTIONS["numel"],
    "element_size": lambda self: self.array.dtype.itemsize,
    "is_pinned": lambda self: False,
    "get_device": lambda self: -1,
    "stride": _stride,
    "data_ptr": _address,
    "new": lambda self, *given: wrap(legacy_array(self.array.dtype, given)),
    "is_contiguous": lambda self, memory_format=None: self.array.cells.flags.c_contiguous,
    "contiguous": lambda self, memory_format=None: self if self.is_contiguous() else wrap(self.array.copy()),
    "view": view,
    "view_as": lambda self, other: view(self, other.shape),
    "reshape_as": lambda self, other: self.reshape(other.shape),
    "expand": torch_shapes.broadcast_to,
    "expand_as": lambda self, other: self.expand(other.shape),
    "repeat": torch_shapes.tile,
    "resize_": resize_,
    "resize_as_": lambda self, other: resize_(self, other.shape),
    "set_": _reshaped_in_place(lambda self, source: source),
    "to": _to,
    "type": _type,
    "type_as": _to,
    "numpy": _numpy,
    "tolist": lambda self: self.array.tolist(),
    "copy_": _copy,
    "fill_": lambda self, value: write(self, value.item() if isinstance(value, Tensor) else value),
    "zero_": lambda self: write(self, 0),
    "uniform_": lambda self, a=0, b=1: write(self, torch_makers.dice().uniform(a, b, self.shape)),
    "normal_": lambda self, mean=0, std=1: write(self, torch_makers.dice().normal(mean, std, self.shape)),
    "where": lambda self, condition, other: torch_math.where(condition, self, other),
    "masked_fill": lambda self, mask, value: torch_math.where(mask, value, self),
    "masked_fill_": lambda self, mask, value: write(self, self.masked_fill(mask, value)),
    "__contains__": lambda self, value: bool((self == value).any()),
    **_operators("matmul", torch_math.matmul),
}
for _name, _ufunc in (BINARY | COMPARISONS).items():
    MEMBERS.update(_operators(_name, _computing(_ufunc)))
for _name, _member in MEMBERS.items():
    setattr(Tensor, _name, _member)
