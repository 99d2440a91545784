"""Datatypes, and the ways to name a buffer: `a`, `[a, MPI.FLOAT]`, `[a, counts, displacements, type]`."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ..errors import Stop, not_covered
from ..ranks.buffers import Buffer, buffer_of, empty_buffer
from ..uncovered import Uncovered, refuse_uncovered
from ..words import msg
from . import real
from .basics import Unhashable, error, integer

# As on a 64-bit machine, which WebAssembly is not.
_CHARS = {"int32": "i", "uint32": "I", "int64": "l", "uint64": "L"}


class Datatype(Unhashable):
    def __init__(self, name: str, dtype: str) -> None:
        self.name = f"MPI_{name}"
        self._dtype = np.dtype(dtype)
        self.size = self.extent = self._dtype.itemsize
        self.typechar = _CHARS.get(dtype, self._dtype.char)

    def Get_size(self) -> int:
        return self.size

    def Get_extent(self) -> tuple[int, int]:
        return 0, self.size

    def Get_name(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<{self.name}>"


# Some of these are called on the class.
for _name in real.DATATYPE:
    setattr(Datatype, _name, Uncovered(f"MPI.Datatype.{_name}"))

# The first name of each type is the one that mpi4py gives to NumPy's.
_NAMES = {
    "float16": "FLOAT16_T",
    "float32": "FLOAT REAL REAL4 FLOAT32_T",
    "float64": "DOUBLE DOUBLE_PRECISION REAL8 FLOAT64_T",
    "int8": "SIGNED_CHAR INT8_T CHAR",
    "int16": "SHORT INT16_T",
    "int32": "INT INT32_T INTEGER",
    "int64": "LONG LONG_LONG INT64_T AINT COUNT",
    "uint8": "UNSIGNED_CHAR UINT8_T BYTE",
    "uint16": "UNSIGNED_SHORT UINT16_T",
    "uint32": "UNSIGNED UNSIGNED_INT UINT32_T",
    "uint64": "UNSIGNED_LONG UNSIGNED_LONG_LONG UINT64_T",
    "bool": "C_BOOL BOOL",
    "complex64": "C_FLOAT_COMPLEX COMPLEX",
    "complex128": "C_DOUBLE_COMPLEX DOUBLE_COMPLEX",
}
DATATYPES = {name: Datatype(name, dtype) for dtype, names in _NAMES.items() for name in names.split()}
BYTE = DATATYPES["BYTE"]


def from_numpy_dtype(dtype: Any) -> Datatype:
    name = np.dtype(dtype).name
    if name not in _NAMES:
        raise not_covered(f"dtype({name})")
    return DATATYPES[_NAMES[name].split()[0]]


TYPE_CODES = {code: from_numpy_dtype(code) for code in "?bhqBHQefdFD"} | {
    code: from_numpy_dtype(dtype) for dtype, code in _CHARS.items()
}


class Spec(NamedTuple):
    buffer: Buffer
    # These two are in units of the datatype, and are numbers, lists of them or None.
    counts: Any
    displacements: Any
    datatype: Datatype | None

    @property
    def unit(self) -> int:
        return self.datatype.size if self.datatype else self.buffer.itemsize

    def units(self) -> int:
        count, rest = divmod(self.buffer.nbytes, self.unit)
        if rest:
            raise ValueError(
                f"message: cannot infer count, buffer length {self.buffer.nbytes} "
                f"is not a multiple of datatype extent {self.unit}"
            )
        return count

    def part(self, start: int, count: int) -> Buffer:
        if start < 0 or count < 0:
            raise ValueError(
                f"message: negative {'count' if count < 0 else 'displacement'} {min(start, count)}"
            )
        unit, buffer = self.unit, self.buffer
        if count and (start + count) * unit > buffer.nbytes:
            why = msg(
                "the call needs the first {0} bytes of a buffer that has only {1}",
                (start + count) * unit,
                buffer.nbytes,
            )
            raise Stop("exception", why)
        if count and (start * unit % buffer.itemsize or count * unit % buffer.itemsize):
            raise Stop(
                "not-covered", msg("the playground cannot trace a message that has part of an element")
            )
        return buffer.part(start * unit // buffer.itemsize, count * unit // buffer.itemsize)

    def whole(self) -> Buffer:
        start = integer(self.displacements or 0)
        return self.part(start, self.units() - start if self.counts is None else integer(self.counts))

    def blocks(self, number: int) -> list[Buffer]:
        """One of the same length for each rank."""
        start = integer(self.displacements or 0)
        count, rest = (
            divmod(self.units() - start, number) if self.counts is None else (integer(self.counts), 0)
        )
        if rest:
            raise ValueError(
                f"message: cannot infer count, number of entries {self.units()} "
                f"is not a multiple of required number of blocks {number}"
            )
        return [self.part(start + block * count, count) for block in range(number)]

    def pieces(self, number: int) -> list[Buffer]:
        """One for each rank, by the counts and the displacements."""
        if self.counts is None:
            each, extra = divmod(self.units(), number)
            counts = [each + (piece < extra) for piece in range(number)]
        else:
            counts = (
                integers(self.counts, number)
                if _is_sequence(self.counts)
                else [integer(self.counts)] * number
            )
        if self.displacements is None:
            starts = [0, *accumulate(counts)][:-1]
        elif _is_sequence(self.displacements):
            starts = integers(self.displacements, number)
        else:
            starts = [integer(self.displacements) * piece for piece in range(number)]
        return [self.part(start, count) for start, count in zip(starts, counts, strict=True)]


def _is_sequence(value: object) -> bool:
    return hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0


def integers(values: Sequence[Any], number: int) -> list[int]:
    if len(values) != number:
        raise ValueError(f"expecting {number} items, got {len(values)}")
    return [integer(value) for value in values]


def _datatype(given: Any) -> Datatype | None:
    refuse_uncovered(given)
    return given if given is None or isinstance(given, Datatype) else TYPE_CODES[given]


def spec_of(given: Any, is_written: bool, is_vector: bool = False) -> Spec:
    if not isinstance(given, list | tuple):
        buffer = buffer_of(given, is_written)
        if buffer is None:
            raise TypeError("message: expecting buffer or list/tuple")
        return Spec(buffer, None, None, None)
    if not 2 <= len(given) <= 4:
        raise ValueError("message: expecting 2 to 4 items")
    memory, *rest = given
    refuse_uncovered(rest[-1])
    buffer = empty_buffer() if memory is None else buffer_of(memory, is_written)
    if buffer is None:
        raise TypeError(f"a bytes-like object is required, not '{type(memory).__name__}'")
    datatype = _datatype(rest.pop()) if len(rest) > 1 or isinstance(rest[0], Datatype | str) else None
    if len(rest) == 1 and (isinstance(rest[0], tuple) or (isinstance(rest[0], list) and not is_vector)):
        rest = list(rest[0]) if len(rest[0]) == 2 or not is_vector else rest
    counts, displacements = [*rest, None, None][:2]
    return Spec(buffer, counts, displacements, datatype)


def whole(given: Any, is_written: bool) -> Buffer:
    """The buffer of one message."""
    buffer = buffer_of(given, is_written)
    return spec_of(given, is_written).whole() if buffer is None else buffer


def operand(given: Any, is_written: bool) -> Spec:
    """The buffer of a reduction, where the datatype says how to read it."""
    spec = spec_of(given, is_written)
    if spec.datatype is BYTE:
        raise error("ERR_OP")
    if spec.datatype and spec.datatype._dtype.name != spec.buffer.dtype.name:
        why = msg(
            "the call reduces an array of {0} as {1}, which gives garbage",
            spec.buffer.dtype.name,
            spec.datatype.name.replace("_", ".", 1),
        )
        raise Stop("exception", why)
    return spec
