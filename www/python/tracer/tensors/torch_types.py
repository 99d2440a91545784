"""torch's dtypes, devices and sizes, and its rules for the type of a result."""

import math
from typing import Any

import numpy as np

from .. import recording
from ..arrays.array import Array, Holder
from ..arrays.dtypes import BF16, BOOL, F32, I64, DType, dtype_of
from ..arrays.scalars import scalar_type
from ..arrays.symbols import Opaque
from ..errors import not_covered
from ..stand_ins import StandInType

CATEGORIES = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}


class TorchDType:
    def __init__(self, name: str, nominal: Any, legacy: str) -> None:
        self.name = name
        self.nominal: DType = dtype_of(nominal)
        # As in `FloatTensor`, and in torch's messages.
        self.legacy = legacy
        self.itemsize = self.nominal.itemsize
        self.is_floating_point = self.nominal.kind == "f"
        self.is_signed = self.nominal.kind in "if"
        self.is_complex = False

    def __repr__(self) -> str:
        return f"torch.{self.name}"

    def __reduce__(self) -> tuple[Any, ...]:
        return torch_dtype, (self.nominal,)


TORCH_DTYPES = {
    name: TorchDType(name, nominal, legacy)
    for name, nominal, legacy in (
        *(("float16", "f2", "Half"), ("bfloat16", BF16, "BFloat16"), ("float32", "f4", "Float")),
        *(
            ("float64", "f8", "Double"),
            ("uint8", "u1", "Byte"),
            ("int8", "i1", "Char"),
            ("int16", "i2", "Short"),
        ),
        *(("int32", "i4", "Int"), ("int64", "i8", "Long"), ("bool", "?", "Bool")),
    )
}
BY_NOMINAL = {known.nominal: known for known in TORCH_DTYPES.values() if known.nominal is not BF16}


def torch_dtype(nominal: DType) -> TorchDType:
    if nominal.metadata:
        return TORCH_DTYPES["bfloat16"]
    if nominal not in BY_NOMINAL:
        raise not_covered(f"torch.{nominal}")
    return BY_NOMINAL[nominal]


def default_dtype() -> DType:
    found: DType = recording.current.kept.get("torch.dtype", F32)
    return found


def nominal_of(given: Any, otherwise: DType) -> DType:
    """The type that a `dtype=` argument names."""
    if given is None:
        return otherwise
    if isinstance(given, TorchDType):
        return given.nominal
    if given in (float, int, bool) and isinstance(given, type | StandInType):
        return dtype_of(given)
    if isinstance(given, type) and given.__name__.startswith("torch."):
        raise not_covered(given.__name__)
    raise TypeError(f"argument 'dtype' must be torch.dtype, not {type(given).__name__}")


def promoted(one: DType, other: DType) -> DType:
    if CATEGORIES[one.kind] != CATEGORIES[other.kind]:
        return one if CATEGORIES[one.kind] > CATEGORIES[other.kind] else other
    if one == other:
        return one if one.metadata == other.metadata else F32
    return dtype_of(np.promote_types(one, other).str)


def result_type(*operands: Any) -> DType:
    """Tensors with dimensions decide, then those without, then numbers. The later only raise the category."""
    tiers: dict[int, DType] = {}
    for operand in operands:
        array = operand.array if isinstance(operand, Holder) else operand
        if type(array) is Array:
            tier, dtype = int(not array.cells.ndim), array.dtype
        else:
            kind = scalar_type(operand)
            is_whole = issubclass(kind, int | np.integer | Opaque)
            tier, dtype = 2, BOOL if kind in (bool, np.bool_) else I64 if is_whole else default_dtype()
        tiers[tier] = promoted(tiers.get(tier, dtype), dtype)
    return max((tiers[tier] for tier in sorted(tiers)), key=lambda dtype: CATEGORIES[dtype.kind])


def check_cast(source: DType, target: DType) -> None:
    if CATEGORIES[source.kind] > CATEGORIES[target.kind]:
        names = torch_dtype(source).legacy, torch_dtype(target).legacy
        raise RuntimeError("result type {} can't be cast to the desired output type {}".format(*names))


class Size(tuple[int, ...]):
    __slots__ = ()

    def numel(self) -> int:
        return math.prod(self)

    def __getitem__(self, key: Any) -> Any:
        return Size(super().__getitem__(key)) if isinstance(key, slice) else super().__getitem__(key)

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"


class Device:
    """Any device can be named, and every tensor is on the CPU."""

    def __init__(self, type: Any, index: int | None = None) -> None:
        name, _, number = (f"cuda:{type}" if isinstance(type, int) else str(type)).partition(":")
        self.type = name
        self.index = int(number) if number else index

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        return f"device(type='{self.type}'{'' if self.index is None else f', index={self.index}'})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


CPU = Device("cpu")
