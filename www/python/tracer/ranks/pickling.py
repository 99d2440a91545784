"""Messages of Python objects. They are really pickled, apart from the arrays and values in them."""

import io
import pickle
from dataclasses import dataclass
from typing import Any

from ..arrays.array import Array, packed
from ..arrays.symbols import NOT_ARRIVED, Symbol, read_too_early
from ..errors import Stop
from ..words import msg
from . import buffers, transport
from .buffers import Items, Parcel
from .collectives import Wire
from .state import Payload, Receive

# An array's elements with its shape and whether it is in Fortran's order, or a single value.
Part = tuple[Parcel, tuple[int, ...], bool] | Symbol


@dataclass(slots=True)
class Pickled(Payload):
    # None for a bare array.
    stream: bytes | None
    parts: list[Part]


def _part(index: int) -> Any:
    """Stands in a pickle for one of its message's parts."""
    return _arriving[-1][index]


_arriving: list[list[Any]] = []


class _Pickler(pickle.Pickler):
    parts: list[Part]

    def reducer_override(self, value: Any) -> Any:
        if type(value) is Array:
            self.parts.append(_array_part(value))
        elif type(value) is Symbol:
            self.parts.append(value)
        elif value is NOT_ARRIVED:
            raise Stop("wrong-result", read_too_early())
        else:
            return NotImplemented
        return _part, (len(self.parts) - 1,)


def _array_part(array: Array) -> Part:
    cells = array.cells
    return buffers.pack(Items(cells.ravel().tolist(), array.dtype)), cells.shape, cells.flags.fnc


def pack(value: Any) -> Pickled:
    stream = None
    if type(value) is Array:
        parts = [_array_part(value)]
    else:
        file = io.BytesIO()
        pickler = _Pickler(file, pickle.HIGHEST_PROTOCOL)
        parts = pickler.parts = []
        pickler.dump(value)
        stream = file.getvalue()
    length = len(stream or b"")
    pickled = Pickled([], 0, 0 if parts else length, length, stream, parts)
    for part in parts:
        if isinstance(part, Symbol):
            pickled.values.append(part.number)
        else:
            pickled.values += part[0].values
            pickled.padding += part[0].padding
            pickled.header += part[0].header
            pickled.nbytes += part[0].nbytes
    return pickled


def unpack(pickled: Payload, first: int | None) -> Any:
    if not isinstance(pickled, Pickled):
        why = msg("a buffer is received as a pickled object: send goes with recv, and Send with Recv")
        raise Stop("exception", why)
    arrived: list[Any] = []
    for part in pickled.parts:
        if isinstance(part, Symbol):
            arrived.append(part if first is None else part.arrived(first))
        else:
            items = buffers.unpack(part[0], first)
            cells = packed(items.cells, part[1])
            arrived.append(Array(cells.copy("F") if part[2] else cells, items.dtype))
        if first is not None:
            first += 1 if isinstance(part, Symbol) else len(part[0].values)
    if pickled.stream is None:
        return arrived[0]
    _arriving.append(arrived)
    try:
        return pickle.loads(pickled.stream)
    finally:
        _arriving.pop()


def received(receive: Receive) -> Any:
    message, first = transport.finish_receive(receive)
    return unpack(message.payload, first)


OBJECTS = Wire(pack, unpack)
