"""The types that arrays claim to have. They are NumPy's own, as on a 64-bit machine."""

from typing import Any

import numpy as np

from .. import recording
from ..stand_ins import StandInType

DType = np.dtype[Any]
NDArray = np.ndarray[Any, Any]

# NumPy has no bfloat16, so it passes for the other float of its size.
BF16: DType = np.dtype(np.float16, metadata={"name": "bfloat16"})
BOOL: DType = np.dtype(np.bool_)
# C's `int`. In WebAssembly `np.int32` is C's `long`, as the default integer is, and this tells the two apart.
I32: DType = np.dtype(np.intc)
I64: DType = np.dtype(np.int64)
F32: DType = np.dtype(np.float32)
F64: DType = np.dtype(np.float64)
DTYPES: dict[str, DType] = {
    "u8": np.dtype(np.uint8),
    "i32": I32,
    "i64": I64,
    "f16": np.dtype(np.float16),
    "bf16": BF16,
    "f32": F32,
    "f64": F64,
}

WIDE_NAMES = frozenset({"int", "int_", "intp", "long", "l", "p", "n"})
PYTHON_TYPES: dict[str, type] = {"b": bool, "i": int, "u": int, "f": float, "c": complex}


def data_dtype() -> DType:
    return DTYPES[recording.current.request.get("dtype", "f32")]


def dtype_of(given: Any) -> DType:
    """The type that a `dtype=` argument names."""
    if isinstance(given, StandInType):
        given = given.real
    if given is int or (isinstance(given, str) and given in WIDE_NAMES):
        return I64
    found: DType = given if isinstance(given, np.dtype) else np.dtype(given)
    return I32 if found.char == "l" and found == I32 else found


def widened(dtype: DType) -> DType:
    """The default integer has 32 bits in WebAssembly, but 64 where programs really run."""
    return I64 if dtype.char == "l" else dtype


def is_numeric(dtype: DType) -> bool:
    return dtype.kind in PYTHON_TYPES


def storage(dtype: DType) -> DType:
    """The type in which NumPy computes with ordinary numbers of `dtype`."""
    return F32 if dtype.metadata else dtype


def rounded_to(values: NDArray, dtype: DType) -> NDArray:
    """`values` as `dtype` holds them."""
    if not dtype.metadata:
        return values.astype(dtype, copy=False)
    bits = values.astype(F32).reshape(-1).view(np.uint32)
    nearest = (bits + 0x7FFF + ((bits >> 16) & 1)) & 0xFFFF0000
    return nearest.astype(np.uint32).view(F32).reshape(values.shape)


def extremes(dtype: DType) -> tuple[float, float]:
    """The least and the greatest finite value."""
    if dtype.metadata:
        return -(2 - 2**-7) * 2.0**127, (2 - 2**-7) * 2.0**127
    if dtype.kind == "f":
        return float(np.finfo(dtype).min), float(np.finfo(dtype).max)
    return np.iinfo(dtype).min, np.iinfo(dtype).max
