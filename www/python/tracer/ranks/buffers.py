"""Moves elements between the program's arrays and messages."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import accumulate
from operator import is_
from typing import Any

import numpy as np

from .. import recording
from ..arrays import ufuncs
from ..arrays.algebra import _is_identity
from ..arrays.array import Array, Holder, as_array, combined, packed
from ..arrays.dtypes import DType, NDArray, data_dtype
from ..arrays.memory import Memory
from ..arrays.symbols import NOT_ARRIVED, UNWRITTEN, Opaque, Symbol, read_too_early
from ..errors import Stop
from ..words import msg
from . import haste, transport
from .collectives import Wire
from .pending import Pending
from .state import Message, Mode, Payload, Receive, now

# A benchmark at the top level would use up the steps, and get a message about endless loops.
LONGEST_OF_DRIVER = 2**16


@dataclass(slots=True)
class Items:
    """A copy of some elements."""

    cells: list[Any]
    dtype: DType

    @property
    def nbytes(self) -> int:
        return len(self.cells) * self.dtype.itemsize

    def array(self) -> Array:
        return Array(packed(self.cells, (len(self.cells),)), self.dtype)

    def split(self, lengths: list[int]) -> list["Items"]:
        ends = zip(accumulate(lengths), lengths, strict=True)
        return [Items(self.cells[end - length : end], self.dtype) for end, length in ends]


@dataclass(slots=True)
class Parcel(Payload):
    items: Items


def _name(dtype: DType) -> str:
    return str(dtype.metadata["name"] if dtype.metadata else dtype.name)


class Buffer:
    """A flat window on the program's memory: an array's cells, or the numbers in a `bytearray` or such."""

    __slots__ = ("dtype", "flat")

    def __init__(self, flat: NDArray, dtype: DType) -> None:
        self.flat = flat
        self.dtype = dtype

    def __len__(self) -> int:
        return len(self.flat)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return len(self.flat) * self.dtype.itemsize

    def part(self, start: int, count: int) -> "Buffer":
        return Buffer(self.flat[start : start + count], self.dtype)

    def is_at(self, other: "Buffer") -> bool:
        return bool(np.may_share_memory(self.flat[:1], other.flat[:1]))

    def read(self) -> Items:
        return Items(self.flat.tolist(), self.dtype)

    def write(self, items: Items) -> None:
        """Fills its start. The items must fit."""
        cells = items.cells
        if items.dtype is not self.dtype or not self.flat.dtype.hasobject:
            cells = self._reinterpreted(items)
        self.flat[: len(cells)] = np.fromiter(cells, object, len(cells))

    def _reinterpreted(self, items: Items) -> list[Any]:
        """A library copies bytes, whatever their types."""
        is_same = _name(items.dtype) == _name(self.dtype)
        if is_same and self.flat.dtype.hasobject:
            return items.cells
        names = (_name(items.dtype), _name(self.dtype))
        if Symbol in map(type, items.cells):
            if is_same or self.itemsize == 1:
                why = msg(
                    "the playground cannot trace data that is received as raw bytes: receive it in an array"
                )
                raise Stop("not-covered", why)
            why = msg(
                "a message of {0} is received in a buffer of {1}, which gives garbage: "
                "make the buffer with the dtype of the data",
                *names,
            )
            raise Stop("exception", why)
        sent = np.array(
            [0 if isinstance(cell, Opaque) else cell for cell in items.cells], items.dtype
        ).tobytes()
        if any(sent) and not is_same and 1 not in (self.itemsize, items.dtype.itemsize):
            recording.warn(
                msg("a message of {0} is received in a buffer of {1}, which changes its numbers", *names)
            )
        cells: list[Any] = np.frombuffer(sent + bytes(-len(sent) % self.itemsize), self.dtype).tolist()
        return cells


def empty_buffer() -> Buffer:
    return Buffer(np.empty(0, object), np.dtype(np.uint8))


def buffer_of(given: Any, is_written: bool) -> Buffer | None:
    """None for what has no memory to give."""
    if type(given) is Array:
        cells, dtype = given.cells, given.dtype
    elif isinstance(given, Holder | Memory):
        return buffer_of(given.array, is_written)
    elif given is None or isinstance(given, list | tuple):
        return None
    elif isinstance(given, np.generic | Opaque):
        if type(given) is Symbol and isinstance(given.kind, type):
            return None
        if is_written:
            raise BufferError(
                "scalar buffer is readonly (an index gives a copy; a slice such as a[i:i + 1] does not)"
            )
        return buffer_of(as_array(given), False)
    else:
        try:
            cells = np.asarray(memoryview(given))
        except TypeError:
            return None
        dtype = cells.dtype
        if dtype.hasobject:
            raise KeyError("O")
    flags = cells.flags
    if not flags.forc:
        raise ValueError("ndarray is not contiguous")
    if is_written and not flags.writeable:
        raise BufferError("Object is not writable.")
    return Buffer(cells if cells.ndim == 1 else cells.ravel("A"), dtype)


def _is_padding(cell: Any) -> bool:
    if isinstance(cell, Opaque):
        return True
    op = recording.current.request["op"]
    return bool(
        cell == 0 or (cell == 1 if op == "prod" else op in ("min", "max") and _is_identity(op, cell, 1))
    )


def pack(items: Items) -> Parcel:
    cells, size = items.cells, items.dtype.itemsize
    if len(cells) > LONGEST_OF_DRIVER and now.run.is_loading:
        raise Stop("limit", msg("the program sends more than 65,536 elements at once"))
    values = [cell.number for cell in cells if type(cell) is Symbol]
    nbytes = len(cells) * size
    header = 0
    if len(values) < len(cells):
        others = [cell for cell in cells if type(cell) is not Symbol]
        if any(cell is NOT_ARRIVED for cell in others):
            raise Stop("wrong-result", read_too_early())
        if not values:
            return Parcel(values, 0, nbytes, nbytes, items)
        header = size * sum(not _is_padding(cell) for cell in others)
    data = data_dtype()
    if values and size < data.itemsize:
        why = msg(
            "the playground cannot trace data of {0} that is sent as {1}, which is narrower",
            _name(data),
            _name(items.dtype),
        )
        raise Stop("not-covered", why)
    return Parcel(values, nbytes - header - len(values) * data.itemsize, header, nbytes, items)


def unpack(parcel: Payload, first: int | None) -> Items:
    if not isinstance(parcel, Parcel):
        why = msg(
            "a pickled message is received in a buffer, which gives garbage: "
            "send goes with recv, and Send with Recv"
        )
        raise Stop("exception", why)
    items = parcel.items
    if first is None or not parcel.values:
        return items
    number = iter(range(first, first + len(parcel.values))).__next__
    return Items(
        [cell.arrived(number()) if type(cell) is Symbol else cell for cell in items.cells], items.dtype
    )


ELEMENTS = Wire(pack, unpack)


def folded(op: str | np.ufunc | Callable[[Array, Array], Any], left: Items, right: Items) -> Items:
    """`left ⊕ right` in a collective. `op` is the name of a scenario's, a ufunc, or a function of arrays."""
    if len(left.cells) != len(right.cells) or left.dtype != right.dtype:
        sides = (msg("{0} elements of {1}", len(side.cells), _name(side.dtype)) for side in (left, right))
        raise Stop("exception", msg("one rank gives this reduction {0}, and another {1}", *sides))
    operands = (left.array(), right.array())
    if isinstance(op, str):
        total = combined(op, *operands)
    else:
        total = ufuncs.apply(op, operands) if isinstance(op, np.ufunc) else op(*operands)
    return Items(as_array(total, right.dtype).cells.tolist(), right.dtype)


def _is_unchanged(now: list[Any], before: list[Any]) -> bool:
    if all(map(is_, now, before)):
        return True
    pairs = zip(now, before, strict=True)
    return all(a is b or not (isinstance(a, Opaque) or isinstance(b, Opaque) or a != b) for a, b in pairs)


class Sending(Pending):
    """A send whose buffer the program can change before it waits."""

    __slots__ = ("buffer", "cells")
    record: Message

    def __init__(self, buffer: Buffer, to: int, context: Hashable, tag: int, mode: Mode) -> None:
        items = buffer.read()
        Pending.__init__(self, transport.start_send(to, context, tag, pack(items), mode))
        self.buffer = buffer
        self.cells = items.cells

    @property
    def is_rewritten(self) -> bool:
        return not _is_unchanged(self.buffer.flat.tolist(), self.cells)

    def conclude(self) -> None:
        if self.is_rewritten and self.record.mode != "buffered":
            why = msg(
                "this send's buffer is rewritten before its wait, so a real library may send the new contents"
            )
            recording.warn(why, self.record.line)
        transport.finish_send(self.record)


# Makes the library's error from the bytes of a message and of its buffer.
TooLong = Callable[[int, int], BaseException]


def receive_into(buffer: Buffer, receive: Receive, too_long: TooLong) -> int:
    """Waits, and gives the number of elements that have arrived."""
    flat = buffer.flat
    if receive.message is None and flat.dtype.hasobject:
        guessed = haste.guess(transport.running(), receive, len(flat), buffer.dtype)
        if guessed is not None:
            buffer.write(Items(guessed, buffer.dtype))
            return len(flat)
    message, first = transport.finish_receive(receive)
    items = unpack(message.payload, first)
    size = buffer.dtype.itemsize
    if message.payload.nbytes > len(flat) * size:
        if message.payload.values and items.dtype != buffer.dtype:
            # The type is the cause, and this says so.
            buffer.write(items)
        raise too_long(message.payload.nbytes, buffer.nbytes)
    buffer.write(items)
    return message.payload.nbytes // size


class Filling(Pending):
    """A receive into a buffer, in which nothing can be relied on until the wait."""

    __slots__ = ("before", "buffer", "too_long")
    record: Receive

    def __init__(self, buffer: Buffer, receive: Receive, too_long: TooLong) -> None:
        Pending.__init__(self, receive)
        self.buffer = buffer
        self.too_long = too_long
        self.before = buffer.flat.tolist() if buffer.flat.dtype.hasobject else []
        if self.before:
            if any(cell is NOT_ARRIVED for cell in self.before):
                recording.warn(msg("another receive is still filling this buffer, so the two race"))
            buffer.flat.fill(NOT_ARRIVED)

    def conclude(self) -> None:
        flat, before = self.buffer.flat, self.before
        for at in range(receive_into(self.buffer, self.record, self.too_long), len(before)):
            if flat[at] is NOT_ARRIVED:
                flat[at] = UNWRITTEN if before[at] is NOT_ARRIVED else before[at]
